/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * Resolves indirect functions (IFUNC). Such a symbol points to a resolver, which runs once in each
 * process and picks the implementation that suits the processor. A probe on the resolver would see
 * no calls, so we ask our own dynamic linker which implementation it picked.
 */
#include "elf/functions.h"

#include <dlfcn.h>
#include <link.h>

#include "base/log.h"
#include "base/text.h"

enum { NAME_SIZE = 256 };

/*
 * This works only for a file that our process has already loaded. Loading another one would run its
 * code.
 */
static bool chosen_address(const struct binary *binary, const char *name, const char *version,
			   uint64_t *address)
{
	void *handle = dlopen(binary->location.path, RTLD_LAZY | RTLD_NOLOAD);
	struct link_map *loaded = NULL;
	void *code;

	if (!handle)
		return false;
	code = version ? dlvsym(handle, name, version) : dlsym(handle, name);
	if (code && dlinfo(handle, RTLD_DI_LINKMAP, &loaded) == 0)
		*address = (uintptr_t)code - loaded->l_addr;
	dlclose(handle);
	return loaded != NULL;
}

int binary_resolve_indirect(struct binary *binary, const struct binary_function *function,
			    uint64_t *offset, struct diag *diag)
{
	char name[NAME_SIZE];
	uint64_t address = 0;

	text_copy_n(name, sizeof(name), function->name, function->name_length);
	errno = 0;
	if (chosen_address(binary, name, function->version, &address) &&
	    binary_file_offset(binary, address, offset)) {
		if (!binary->skips_indirect_warning)
			log_warn(
				"'%s' in '%s' is an indirect function (IFUNC): probing the code that it picks on this processor, at offset %#llx, which other functions may share",
				name, binary->location.name, (unsigned long long)*offset);
		binary->skips_indirect_warning = true;
		return 0;
	}
	if (is_shortage(-errno))
		return diag_system(diag, -errno, "cannot look up '%s'", name);
	return binary_refuse_indirect(binary, name, diag);
}

int binary_refuse_indirect(const struct binary *binary, const char *name, struct diag *diag)
{
	diag_fail(
		diag, -ENOENT,
		"cannot probe '%s' in '%s': it is an indirect function (IFUNC), whose code each process picks as it starts",
		name, binary->location.name);
	return diag_hint(diag, "probe its implementations, which '*%s_*' usually matches", name);
}
