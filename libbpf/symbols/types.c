/* SPDX-License-Identifier: BSD-2-Clause */
/* Resolves, measures, searches and spells source types. */
#include "symbols/types.h"

#include <inttypes.h>
#include <stdio.h>

#include "base/text.h"

static bool is_alias(const struct type_facts *facts)
{
	return facts->class == TYPE_TYPEDEF || facts->class == TYPE_QUALIFIER;
}

struct type_facts type_resolve(struct source_type *type)
{
	for (int depth = 0; depth < TYPE_DEPTH_LIMIT; depth++) {
		struct type_facts facts = type_describe(type);

		if (!is_alias(&facts))
			return facts;
		*type = facts.target;
	}
	return (struct type_facts){ .class = TYPE_OTHER, .name = "" };
}

bool type_is_called(struct source_type type, const char *name)
{
	for (int depth = 0; depth < TYPE_DEPTH_LIMIT; depth++) {
		struct type_facts facts = type_describe(&type);

		if (text_equal(facts.name, name))
			return true;
		if (!is_alias(&facts))
			break;
		type = facts.target;
	}
	return false;
}

uint64_t type_size(struct source_type type)
{
	uint64_t count = 1;

	for (int depth = 0; depth < TYPE_DEPTH_LIMIT; depth++) {
		struct type_facts facts = type_resolve(&type);

		if (__builtin_mul_overflow(
			    count, facts.class == TYPE_ARRAY ? facts.length : facts.size, &count))
			break;
		if (facts.class != TYPE_ARRAY)
			return count;
		type = facts.target;
	}
	return 0;
}

struct member_search {
	const char *name;
	struct type_part *member;
	struct suggestion *suggestion;
	int depth;
	unsigned int budget; /* how many more anonymous members may be searched */
};

static int check_member(const struct type_part *part, void *context)
{
	struct member_search *search = context;
	struct source_type inner = part->type;
	struct type_facts facts;
	int found;

	if (text_equal(part->name, search->name)) {
		*search->member = *part;
		return 1;
	}
	if (*part->name) {
		suggestion_consider(search->suggestion, part->name);
		return 0;
	}
	if (search->depth == TYPE_DEPTH_LIMIT || !search->budget)
		return 0;
	search->budget--;
	search->depth++;
	facts = type_resolve(&inner);
	found = type_is_record(&facts) && type_for_each_part(&inner, check_member, search);
	search->depth--;
	if (found)
		search->member->bit_offset += part->bit_offset;
	return found;
}

bool type_find_member(struct source_type type, const char *name, struct type_part *member,
		      struct suggestion *suggestion)
{
	struct member_search search = { name, member, suggestion, .budget = 4096 };

	return type_for_each_part(&type, check_member, &search);
}

struct enum_walk {
	struct enumerator_search *search;
	const struct source_type *type;
};

static int check_enumerator(const struct type_part *part, void *context)
{
	const struct enum_walk *walk = context;
	struct enumerator_search *search = walk->search;
	uint64_t value = part->value;
	struct type_facts facts;

	if (!text_equal(part->name, search->name))
		return 0;
	facts = type_describe(walk->type);
	if (facts.size < sizeof(value))
		value = facts.is_signed ? (uint64_t)(int32_t)value : (uint32_t)value;
	search->is_ambiguous |= search->is_found && value != search->value;
	search->is_found = true;
	search->value = value;
	return 1;
}

void enumerator_search_in(struct enumerator_search *search, struct source_type type)
{
	type_for_each_part(&type, check_enumerator, &(struct enum_walk){ search, &type });
}

static void append(char text[TYPE_NAME_SIZE], const char *more)
{
	size_t length = strlen(text);

	text_copy(text + length, TYPE_NAME_SIZE - length, more);
}

static void spell(const struct source_type *type, char text[TYPE_NAME_SIZE], int depth);

static void spell_array(struct type_facts facts, char text[TYPE_NAME_SIZE], int depth)
{
	char lengths[TYPE_NAME_SIZE] = "", length[24];
	struct source_type element = facts.target;

	for (; facts.class == TYPE_ARRAY && depth < TYPE_DEPTH_LIMIT; depth++) {
		snprintf(length, sizeof(length), "[%.0" PRIu64 "]", facts.length);
		append(lengths, length);
		element = facts.target;
		facts = type_describe(&element);
	}
	spell(&element, text, depth);
	append(text, lengths);
}

static void spell(const struct source_type *type, char text[TYPE_NAME_SIZE], int depth)
{
	static const char *const keywords[TYPE_OTHER + 1] = {
		[TYPE_STRUCT] = "struct ", [TYPE_UNION] = "union ", [TYPE_ENUM] = "enum "
	};
	struct type_facts facts = type_describe(type);

	if (depth >= TYPE_DEPTH_LIMIT) {
		append(text, "...");
	} else if (facts.class == TYPE_POINTER) {
		spell(&facts.target, text, depth + 1);
		append(text, text_ends_with(text, "*") ? "*" : " *");
	} else if (facts.class == TYPE_ARRAY) {
		spell_array(facts, text, depth);
	} else if (facts.class == TYPE_QUALIFIER) {
		if (*facts.name && type_describe(&facts.target).class != TYPE_POINTER) {
			append(text, facts.name);
			append(text, " ");
		}
		spell(&facts.target, text, depth + 1);
	} else if (facts.class == TYPE_VOID || facts.class == TYPE_FUNCTION) {
		append(text, facts.class == TYPE_VOID ? "void" : "function");
	} else {
		append(text, keywords[facts.class] ?: "");
		append(text, *facts.name ? facts.name : "{...}");
	}
}

const char *type_spell(struct source_type type, char text[TYPE_NAME_SIZE])
{
	*text = '\0';
	spell(&type, text, 0);
	return text;
}

static void describe_made(const struct source_type *type, struct type_facts *facts)
{
	*facts = *(const struct type_facts *)type->entry.words[0];
}

static int has_no_parts(const struct source_type *type maybe_unused,
			type_part_visitor visit maybe_unused, void *context maybe_unused)
{
	return 0;
}

struct source_type type_make(struct arena *arena, struct type_facts facts)
{
	static const struct type_reader reader = { describe_made, has_no_parts };
	void *copy = arena_copy(arena, &facts, sizeof(facts));

	return (struct source_type){ .reader = copy ? &reader : NULL, .entry.words[0] = copy };
}
