/* SPDX-License-Identifier: BSD-2-Clause */
/* Opens libdw, and files through it. */
#include "support/libdw.h"

#include <dlfcn.h>

#include "support/messages.h"

#ifndef GRAFT_NO_DWARF

struct libdw dw;

static bool find_functions(void)
{
	void *library = dlopen("libdw.so.1", RTLD_LAZY | RTLD_LOCAL);
	bool found = library;

#define X(name) found = found && (dw.name = dlsym(library, #name));
	LIBDW_FUNCTIONS(X)
#undef X
	return found;
}

static bool have_libdw(void)
{
	static bool tried, found;

	if (tried)
		return found;
	tried = true;
	/*
	 * Distributions set this for everyone, and libdw would then wait for those servers. The
	 * traced command and the compiler have been started by now, so they keep it.
	 */
	unsetenv("DEBUGINFOD_URLS");
	found = find_functions();
	if (!found)
		notice("user frames and records may lack names: %s; install libdw (libdw1 or elfutils-libs)",
		       dlerror());
	return found;
}

struct module module_open(const char *path)
{
	static Dwfl_Callbacks callbacks;
	struct module module = {};

	if (!have_libdw())
		return module;
	callbacks.find_debuginfo = dw.dwfl_standard_find_debuginfo;
	callbacks.section_address = dw.dwfl_offline_section_address;
	module.session = checked(dw.dwfl_begin(&callbacks));
	module.handle = dw.dwfl_report_offline(module.session, path, path, -1);
	dw.dwfl_report_end(module.session, NULL, NULL);
	return module;
}

void module_close(struct module *module)
{
	if (module->session)
		dw.dwfl_end(module->session);
}

#endif
