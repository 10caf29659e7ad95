/* SPDX-License-Identifier: BSD-2-Clause */
/* Looks at the kernel modules that are installed, whether or not they are loaded. */
#pragma once

#include <limits.h>
#include <stdbool.h>

#include "base/compiler.h"

enum { MODULE_NAME_SIZE = 64 };

/* The path of a file in /lib/modules/RELEASE. */
void module_folder_path(char path[PATH_MAX], const char *file);

/*
 * Finds a module's file in that folder, such as "kernel/drivers/net/dummy.ko.xz". Returns 1, 0 if
 * it is not installed, or an error if memory or descriptors ran out.
 */
int module_find_file(const char *module, char file[PATH_MAX]);

bool module_is_loaded(const char *module) cold_path;
bool module_is_installed(const char *module) cold_path;

enum module_evidence { MODULE_NOT_FOUND, MODULE_LIKELY, MODULE_CERTAIN };

/*
 * Finds a module that is not loaded and defines `symbol`. depmod indexes only exported symbols. For
 * others, this examines the modules whose names contain the first word of `name`.
 */
enum module_evidence module_guess_unloaded(const char *symbol, const char *name,
					   char module[MODULE_NAME_SIZE]) cold_path;

/* Like module_guess_unloaded(), but accepts only a module that certainly defines the symbol. */
static inline bool module_find_unloaded(const char *symbol, char module[MODULE_NAME_SIZE])
{
	return module_guess_unloaded(symbol, symbol, module) == MODULE_CERTAIN;
}
