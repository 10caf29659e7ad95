/* SPDX-License-Identifier: BSD-2-Clause */
/* The kernel modules that are installed, whether or not they are loaded. For messages only. */
#pragma once

#include <stdbool.h>

#include "base/compiler.h"

enum { MODULE_NAME_SIZE = 64 };

bool module_is_loaded(const char *module) cold_path;
bool module_is_installed(const char *module) cold_path;

enum module_evidence { MODULE_NOT_FOUND, MODULE_LIKELY, MODULE_CERTAIN };

/*
 * Finds a module that is not loaded and defines `symbol`. Only exported symbols are indexed; others
 * are sought in the modules whose name shares a word with the start of `name`.
 */
enum module_evidence module_guess_unloaded(const char *symbol, const char *name,
					   char module[MODULE_NAME_SIZE]) cold_path;

/* The same, for a module that certainly defines it. */
static inline bool module_find_unloaded(const char *symbol, char module[MODULE_NAME_SIZE])
{
	return module_guess_unloaded(symbol, symbol, module) == MODULE_CERTAIN;
}
