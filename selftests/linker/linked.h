/* SPDX-License-Identifier: BSD-2-Clause */
/* Compiling and linking small sources, and looking into the result. Trouble fails the test. */
#pragma once

#include <bpf/btf.h>
#include <bpf/libbpf.h>

#include "elf/reader.h"
#include "harness/test.h"

struct linked {
	const char *path;
	struct elf_file elf;
	struct btf *btf; /* either may be NULL */
	struct btf_ext *ext;
};

/*
 * The path of an object, named 1.o, 2.o and so on. The source may use SEC(), WEAK, and USE(name),
 * which refers to a symbol from code.
 */
const char *compiled(const char *source);
const char *compiled_with(const char *flags, const char *source);

/* Links the objects at these paths, and returns 0 or the first failure. */
#define try_link(output, ...) try_link_all(output, (const char *const[]){ __VA_ARGS__, NULL })
int try_link_all(const char *output, const char *const *inputs);

#define link_objects(...) link_all((const char *const[]){ __VA_ARGS__, NULL })
const struct linked *link_all(const char *const *inputs);
const struct linked *read_linked(const char *path);

/* first.bpf.c and second.bpf.c, linked. */
const struct linked *link_halves(void);

const struct elf_section *linked_section(const struct linked *linked, const char *name);

/* The last symbol of that name. */
struct elf_symbol linked_symbol(const struct linked *linked, const char *name);

/* A line for each entry of the DATASEC: "NAME OFFSET SIZE". */
const char *linked_variables(const struct linked *linked, const char *section);
