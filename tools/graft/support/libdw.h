/* SPDX-License-Identifier: BSD-2-Clause */
/* libdw, opened on first need: most runs have none, and it brings several libraries with it. */
#pragma once

#ifndef GRAFT_NO_DWARF

#include <dwarf.h>
#include <elfutils/libdwfl.h>

/* clang-format off */
#define LIBDW_FUNCTIONS(X)                                                                         \
	X(dwarf_attr_integrate) X(dwarf_bytesize) X(dwarf_child) X(dwarf_decl_file)                \
	X(dwarf_diename) X(dwarf_formref_die) X(dwarf_formudata) X(dwarf_hasattr)                  \
	X(dwarf_siblingof) X(dwarf_tag) X(dwfl_begin) X(dwfl_end) X(dwfl_module_addrinfo)          \
	X(dwfl_module_build_id) X(dwfl_module_getelf) X(dwfl_module_nextcu)                        \
	X(dwfl_offline_section_address) X(dwfl_report_end) X(dwfl_report_offline)                  \
	X(dwfl_standard_find_debuginfo)
/* clang-format on */

/* Usable once module_open() has given a module. */
extern struct libdw {
#define X(name) __typeof__(name) *(name);
	LIBDW_FUNCTIONS(X)
#undef X
} dw;

/* An ELF file, together with its debug file if this machine has one. */
struct module {
	Dwfl *session;
	Dwfl_Module *handle; /* NULL if the file cannot be read, or libdw is not installed */
};

struct module module_open(const char *path);
void module_close(struct module *module);

#endif
