/* SPDX-License-Identifier: BSD-2-Clause */
/* The declaration tags of functions and their parameters, by which BPF C speaks to the loader. */
#pragma once

#include "load/load.h"

struct function_tag {
	uint32_t function_id; /* of a FUNC */
	int parameter; /* -1 for the function itself */
	uint32_t text; /* an offset in the object's BTF */
};

struct function_tags {
	struct function_tag *items;
	size_t count;
};

/* Fills `load->tags`, once. */
int tags_collect(struct load *load);

struct function_tags tags_of(const struct load *load, uint32_t function_id);

/* The ID of a function's FUNC, or 0 if it has no function record. */
uint32_t function_type_id(const struct function *function);

/* Stores the function that a program's exception_callback tag names, or NO_INDEX. */
int find_exception_callback(struct load *load, const struct function *program, uint32_t *callback);
