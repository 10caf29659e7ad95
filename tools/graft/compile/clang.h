/* SPDX-License-Identifier: BSD-2-Clause */
/* Finding the compiler and its default arguments. */
#pragma once

#include "options.h"

/*
 * Chooses by --clang-path, then $CLANG, then the config file, then PATH. Appends the config file's
 * arguments and then the command line's. NULL after saying why there is none that will do.
 */
const char *clang_choose(const struct options *options, word_list *arguments);
