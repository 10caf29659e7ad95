/* SPDX-License-Identifier: BSD-2-Clause */
/* The kernel modules that are installed, whether or not they are loaded. */
#pragma once

#include <stdbool.h>

#include "base/compiler.h"

enum { MODULE_NAME_SIZE = 64 };

bool module_is_loaded(const char *module);
bool module_is_installed(const char *module) cold_path;

/* Finds a module that is not loaded and defines the symbol. For messages: it may miss one. */
bool module_find_unloaded(const char *symbol, char module[MODULE_NAME_SIZE]) cold_path;
