/* SPDX-License-Identifier: BSD-2-Clause */
/* The FILE of `run`, `show` and `check`: an object, or C that is compiled to one. */
#pragma once

#include "compile/scratch.h"
#include "options.h"

struct input {
	const char *object_path;
	struct scratch scratch; /* made if the file is C or a pipe */
};

/* NULL after saying why not. */
struct bpf_object *input_open(struct input *input, const struct options *options);

/* Removes what compiling made. */
void input_release(struct input *input);
