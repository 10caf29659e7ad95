/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * An index of the object's BTF declaration tags. BPF C uses them to tell the loader about a
 * function or a parameter, as in __arg_ctx and __exception_cb().
 */
#pragma once

#include "load/load.h"

struct function_tag {
	uint32_t function_id; /* of a FUNC */
	int parameter; /* -1 for the function itself */
	uint32_t text; /* the offset of the tag's string in the object's BTF */
};

struct function_tags {
	struct function_tag *items;
	size_t count;
};

/* Fills `load->tags`, unless an earlier call has. */
int tags_collect(struct load *load);

struct function_tags tags_of(const struct load *load, uint32_t function_id);

/* The ID of a function's FUNC, or 0 if it has no function record. */
uint32_t function_type_id(const struct function *function);

/* Stores the function that a program's exception_callback tag names, or NO_INDEX. */
int find_exception_callback(struct load *load, const struct function *program, uint32_t *callback);
