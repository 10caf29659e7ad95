/* SPDX-License-Identifier: BSD-2-Clause */
/* Opens the FILE of `run`, `show` and `check`, which is an object file or C source to compile. */
#pragma once

#include "compile/scratch.h"
#include "options.h"

struct input {
	const char *object_path;
	struct scratch scratch; /* made if the file is C or a pipe */
};

/* Opens the first operand, and compiles it if it is C. Returns NULL after printing the error. */
struct bpf_object *input_open(struct input *input, const struct options *options);

/* Removes the temporary files. Afterwards `object_path` may no longer exist. */
void input_release(struct input *input);
