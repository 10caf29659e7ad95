/* SPDX-License-Identifier: BSD-2-Clause */
/* Finds the tags of functions, and the exception callback that one of them may name. */
#include "load/tags.h"

#include "base/suggest.h"
#include "base/text.h"
#include "btf/types.h"

static int compare_tags(const void *left, const void *right)
{
	const struct function_tag *a = left, *b = right;

	return COMPARE(a->function_id, b->function_id);
}

int tags_collect(struct load *load)
{
	const struct btf *btf = load->description->btf;
	auto_vector VECTOR(struct function_tag) found = {};
	struct function_tags *tags;

	if (load->tags)
		return 0;
	for (uint32_t id = 1; btf && id < btf_count(btf); id++) {
		const struct btf_type *tag = btf_own_type(btf, id);

		if (btf_is_decl_tag(tag) &&
		    vector_push(&found,
				(struct function_tag){ tag->type, btf_decl_tag(tag)->component_idx,
						       tag->name_off }))
			return diag_no_memory(load->diag);
	}
	vector_sort(&found, compare_tags);
	tags = arena_new(&load->arena, struct function_tags, 1);
	if (tags)
		tags->items =
			arena_copy(&load->arena, found.items, found.count * sizeof(*found.items));
	if (!tags || !tags->items)
		return diag_no_memory(load->diag);
	tags->count = found.count;
	load->tags = tags;
	return 0;
}

struct function_tags tags_of(const struct load *load, uint32_t function_id)
{
	struct function_tag *tags = load->tags->items;
	size_t first = PARTITION_POINT(i, load->tags->count, tags[i].function_id < function_id);
	size_t end = PARTITION_POINT(i, load->tags->count, tags[i].function_id <= function_id);

	return (struct function_tags){ tags + first, function_id ? end - first : 0 };
}

uint32_t function_type_id(const struct function *function)
{
	const struct records *records = &function->records[FUNCTION_RECORDS];

	return records->count ? ((const struct bpf_func_info *)records->items)->type_id : 0;
}

static int find_callback_named(struct load *load, const char *name, uint32_t *callback)
{
	struct suggestion suggestion = suggestion_for(name);

	vector_for_each(function, &load->description->functions) {
		if (function->is_program || !text_equal(function->name, name))
			continue;
		if (!function->is_global || function->is_hidden)
			return diag_fail(
				load->diag, -EINVAL,
				"exception callback '%s' is %s: it must be a plain global function",
				name, function->is_hidden ? "hidden" : "static");
		*callback = function - load->description->functions.items;
		return 0;
	}
	vector_for_each(function, &load->description->functions)
		suggestion_consider(&suggestion, function->name);
	diag_fail(load->diag, -ENOENT, "exception callback '%s' is no subprogram of this object",
		  name);
	return diag_suggest(load->diag, &suggestion);
}

int find_exception_callback(struct load *load, const struct function *program, uint32_t *callback)
{
	struct function_tags tags = tags_of(load, function_type_id(program));

	*callback = NO_INDEX;
	/* A second such tag is the verifier's to refuse. */
	vector_for_each(tag, &tags) {
		const char *text = btf_name(load->description->btf, tag->text);
		const char *name = text_after(text, "exception_callback:");

		if (name && tag->parameter == -1)
			return find_callback_named(load, name, callback);
	}
	return 0;
}
