/* SPDX-License-Identifier: BSD-2-Clause */
/* The user's config file, which has defaults for compiling. */
#pragma once

#include "support/common.h"

struct config {
	const char *clang_path; /* NULL if the file names none */
	word_list *arguments; /* for clang */
};

/* Sets the path and appends the arguments. Only a file that $GRAFT_CONFIG names has to exist. */
int read_config(struct config *config);
