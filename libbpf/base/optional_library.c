/* SPDX-License-Identifier: BSD-2-Clause */
/* Opens a library at run time and looks its functions up. */
#include "base/optional_library.h"

#include <dlfcn.h>
#include <pthread.h>
#include <string.h>

static int load_functions(const struct optional_library *library, struct diag *diag)
{
	char *slot = library->table;
	void *handle;

	errno = 0;
	handle = dlopen(library->file, RTLD_LAZY | RTLD_LOCAL);
	if (!handle && is_shortage(-errno))
		return diag_system(diag, -errno, "cannot load %s", library->file);
	if (!handle)
		return diag_fail(diag, -EOPNOTSUPP, "cannot %s: %s; install %s", library->purpose,
				 dlerror(), library->package);
	for (const char *name = library->names; *name; name += strlen(name) + 1) {
		void *function = dlsym(handle, name);

		if (!function) {
			dlclose(handle);
			return diag_fail(diag, -EOPNOTSUPP,
					 "cannot %s: %s lacks %s; install a newer %s",
					 library->purpose, library->file, name, library->package);
		}
		slot = mempcpy(slot, &function, sizeof(function));
	}
	if (library->start)
		library->start();
	return 0;
}

int optional_library_open(struct optional_library *library, struct diag *diag)
{
	static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
	int err;

	pthread_mutex_lock(&lock);
	err = library->is_open ? 0 : load_functions(library, diag);
	library->is_open = !err;
	pthread_mutex_unlock(&lock);
	return err;
}
