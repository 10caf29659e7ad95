/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * Recognises the strings and slices of Go, Rust and C++, which are structs that hold an address and
 * a length, so that they can be printed, compared and indexed.
 */
#include "base/text.h"
#include "symbols/types.h"
#include "trace/resolve/values.h"

/*
 * `type` is a glob for the struct's name. It is empty for Go, where a string or slice type can have
 * any name, so only the members identify it.
 */
static const struct layout {
	char type[28];
	char address[2][12]; /* the member with the address, and its own member if it is a struct */
	char length[17];
	bool is_text;
} layouts[] = {
	{ "", { "str" }, "len", true },
	{ "", { "array" }, "len", false },
	{ "&*str", { "data_ptr" }, "length", true },
	{ "&*[*]", { "data_ptr" }, "length", false },
	{ "basic_string_view<char,*", { "_M_str" }, "_M_len", true },
	{ "basic_string<char,*", { "_M_dataplus", "_M_p" }, "_M_string_length", true },
};

/* Narrows the operand to its member `name`. Returns false if there is none. */
static bool enter(struct operand *operand, const char *name)
{
	struct suggestion unused = suggestion_for("");
	struct source_type type = operand->variable.type;
	struct type_part member;

	type_resolve(&type);
	if (!type_find_member(type, name, &member, &unused))
		return false;
	operand->variable.type = member.type;
	operand->bit_offset += member.bit_offset;
	return true;
}

bool sequence_find(const struct operand *operand, struct arena *arena, struct sequence *sequence)
{
	struct source_type type = operand->variable.type;
	struct type_facts facts = type_resolve(&type);

	if (facts.class != TYPE_STRUCT || !facts.is_foreign)
		return false;
	for (const struct layout *layout = layouts; layout < layouts + ARRAY_SIZE(layouts);
	     layout++) {
		struct operand address = *operand, length = *operand;
		struct type_facts pointer;

		if (!(*layout->type ? glob_matches(layout->type, facts.name) : facts.is_builtin) ||
		    !enter(&length, layout->length) || !enter(&address, layout->address[0]) ||
		    (*layout->address[1] && !enter(&address, layout->address[1])))
			continue;
		pointer = type_resolve(&address.variable.type);
		*sequence =
			(struct sequence){ operand_read(&address, pointer.size, false, arena),
					   operand_read(&length, type_size(length.variable.type),
							true, arena),
					   pointer.target, layout->is_text };
		return pointer.class == TYPE_POINTER;
	}
	return false;
}
