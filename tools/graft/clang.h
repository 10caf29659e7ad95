/* SPDX-License-Identifier: BSD-2-Clause */
/* Finding the compiler and its default arguments, and running it. */
#pragma once

#include "options.h"

/*
 * Chooses by --clang-path, then $CLANG, then the config file, then PATH. Appends the config file's
 * arguments and then the command line's. NULL after saying why there is none that will do.
 */
const char *clang_choose(const struct options *options, word_list *arguments);

/* Runs a program with its output in a file. Returns its status as a shell has it, or -1. */
int run_into(const char *const *argv, const char *output_path);
