/* SPDX-License-Identifier: BSD-2-Clause */
/* Finding the compiler and its default arguments. */
#pragma once

#include "options.h"

/*
 * Returns the path of the clang that --clang-path, $CLANG, the config file or PATH gives, in that
 * order of preference. It appends the config file's arguments to `arguments`, and then those of the
 * command line. Returns NULL after printing the error if there is no usable compiler.
 */
const char *clang_choose(const struct options *options, word_list *arguments);
