/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * Finds the types and constants that a query or a tracepoint's format names. C's own types are
 * built here; others come from a user program's DWARF or from the kernel's BTF.
 */
#include <limits.h>

#include "base/error_text.h"
#include "base/text.h"
#include "btf/types.h"
#include "symbols/types.h"
#include "trace/resolve/values.h"

#define WORD_NAME "x64"

/* These cover nearly all fields of tracepoints, so the kernel's BTF seldom has to be read. */
static const struct {
	char name[10];
	uint8_t size;
	bool is_signed;
} integers[] = {
	{ "u8", 1, false },	  { "u16", 2, false },	    { "u32", 4, false },
	{ "u64", 8, false },	  { "s8", 1, true },	    { "s16", 2, true },
	{ "s32", 4, true },	  { "s64", 8, true },	    { "uint8_t", 1, false },
	{ "uint16_t", 2, false }, { "uint32_t", 4, false }, { "uint64_t", 8, false },
	{ "int8_t", 1, true },	  { "int16_t", 2, true },   { "int32_t", 4, true },
	{ "int64_t", 8, true },	  { "pid_t", 4, true },	    { "size_t", 8, false },
	{ "ssize_t", 8, true },
};

int type_new(const struct value_source *source, struct type_facts facts, struct source_type *type,
	     struct diag *diag)
{
	facts.name = facts.name ?: "";
	*type = type_make(&source->resolver->catalog.arena, facts);
	return type->reader ? 0 : diag_no_memory(diag);
}

int integer_type(const struct value_source *source, uint64_t size, bool is_signed,
		 struct source_type *type, struct diag *diag)
{
	const char *name = size > 4    ? "unsigned long"
			   : size == 4 ? "unsigned int"
			   : size == 2 ? "unsigned short"
				       : "unsigned char";

	return type_new(source,
			(struct type_facts){ TYPE_INTEGER,
					     is_signed ? text_after(name, "unsigned ") : name, size,
					     .is_signed = is_signed },
			type, diag);
}

static uint64_t word_size(const struct value_source *source)
{
	return source->site && source->site->is_32_bit ? sizeof(uint32_t) : sizeof(uint64_t);
}

int word_type(const struct value_source *source, struct source_type *type, struct diag *diag)
{
	return type_new(source, (struct type_facts){ TYPE_POINTER, .size = word_size(source) },
			type, diag)
		       ?: type_new(source,
				   (struct type_facts){ TYPE_TYPEDEF, WORD_NAME, .target = *type },
				   type, diag);
}

bool type_is_word(struct source_type type)
{
	return text_equal(type_describe(&type).name, WORD_NAME);
}

/* What the words of a type name say, up to its first '*'. */
struct type_words {
	struct type_facts facts; /* an integer's size, or the class and name of any other type */
	bool is_unsigned, is_signed;
	unsigned int longs;
};

static void read_word(struct type_words *words, const char *word)
{
	static const struct {
		char word[7];
		uint8_t class, size;
	} keywords[] = {
		{ "char", TYPE_INTEGER, 1 },  { "short", TYPE_INTEGER, 2 },
		{ "int", TYPE_INTEGER, 0 },   { "long", TYPE_INTEGER, 8 },
		{ "bool", TYPE_BOOL, 1 },     { "_Bool", TYPE_BOOL, 1 },
		{ "struct", TYPE_STRUCT, 0 }, { "union", TYPE_UNION, 0 },
		{ "enum", TYPE_ENUM, 0 },     { "void", TYPE_VOID, 0 },
	};
	struct type_facts *facts = &words->facts;

	words->longs += text_equal(word, "long");
	for (size_t i = 0; i < ARRAY_SIZE(keywords); i++) {
		if (text_equal(word, keywords[i].word)) {
			facts->class = keywords[i].class;
			facts->size = keywords[i].size ?: facts->size;
			return;
		}
	}
	if (text_equal(word, "unsigned") || text_equal(word, "signed")) {
		facts->class = TYPE_INTEGER;
		*(*word == 'u' ? &words->is_unsigned : &words->is_signed) = true;
	} else if (!text_equal(word, "const") && !text_equal(word, "volatile")) {
		facts->name = word;
	}
}

/* Looks a type up by its class and name. Leaves `*type` unchanged if there is none. */
static int look_up(const struct value_source *source, const struct type_facts *wanted,
		   struct source_type *type, struct diag *diag)
{
	static const uint8_t kinds[] = { [TYPE_STRUCT] = BTF_KIND_STRUCT,
					 [TYPE_UNION] = BTF_KIND_UNION,
					 [TYPE_ENUM] = BTF_KIND_ENUM,
					 [TYPE_TYPEDEF] = BTF_KIND_TYPEDEF };
	struct kernel_type found;
	int result;

	if (has_own_types(source))
		return debug_find_type(source->draft->image->debug, wanted->class, wanted->name,
				       type, diag);
	if (source->site->is_in_process)
		return 0;
	result = kernel_types_find(source->resolver->catalog.types, NULL, wanted->name,
				   kinds[wanted->class], &found, diag);
	if (result > 0)
		*type = type_from_btf(found.btf, found.id);
	return is_shortage(result) ? result : 0;
}

static int type_of_name(const struct value_source *source, struct type_facts facts, bool loosely,
			struct source_type *type, struct diag *diag)
{
	for (size_t i = 0; facts.class == TYPE_TYPEDEF && i < ARRAY_SIZE(integers); i++)
		if (text_equal(integers[i].name, text_after(facts.name, "__") ?: facts.name))
			return type_new(source,
					(struct type_facts){ TYPE_INTEGER, facts.name,
							     integers[i].size,
							     .is_signed = integers[i].is_signed },
					type, diag);
	facts.is_incomplete = true;
	if (loosely && type_is_record(&facts))
		return type_new(source, facts, type, diag);
	if (look_up(source, &facts, type, diag))
		return diag->code;
	if (type->reader || loosely)
		return 0;
	return diag_fail(diag, -ENOENT, "there is no one type '%s' in %s", facts.name,
			 source->site->is_in_process ? "the program's DWARF" : "the kernel's BTF");
}

static int type_of_words(const struct value_source *source, char *text, bool loosely,
			 struct source_type *type, struct diag *diag)
{
	struct type_words words = { .facts.class = TYPE_TYPEDEF };
	struct type_facts *facts = &words.facts;

	for (char *word, *rest; (word = strtok_r(text, " \t\r\n", &rest)); text = NULL)
		read_word(&words, word);
	if (words.longs == 1)
		facts->size = word_size(source);
	if (facts->name && facts->class > TYPE_BOOL)
		return type_of_name(source, *facts, loosely, type, diag);
	if (facts->name || facts->class > TYPE_BOOL)
		return loosely ? 0 : diag_fail(diag, -EINVAL, "that is no type");
	if (facts->class == TYPE_BOOL)
		return type_new(source, (struct type_facts){ TYPE_BOOL, "bool", .size = 1 }, type,
				diag);
	if (facts->size == 1 && !words.is_unsigned && !words.is_signed)
		return type_new(
			source,
			(struct type_facts){ TYPE_INTEGER, "char", 1, .is_signed = CHAR_MIN < 0 },
			type, diag);
	return facts->class ? integer_type(source, facts->size ?: sizeof(int), !words.is_unsigned,
					   type, diag)
			    : 0;
}

int type_from_text(const struct value_source *source, const char *text, bool loosely,
		   struct source_type *type, struct diag *diag)
{
	char *words = arena_copy(&source->resolver->catalog.arena, text, strcspn(text, "*"));

	*type = (struct source_type){};
	if (words ? type_of_words(source, words, loosely, type, diag) : diag_no_memory(diag))
		return diag->code;
	for (const char *star = text; (star = strchr(star, '*')); star++)
		if (type_new(source,
			     (struct type_facts){ TYPE_POINTER, .size = word_size(source),
						  .target = *type },
			     type, diag))
			return diag->code;
	return 0;
}

static int find_kernel_enumerator(const struct value_source *source,
				  struct enumerator_search *search, struct diag *diag)
{
	struct kernel_type any;
	int found = kernel_types_find(source->resolver->catalog.types, "vmlinux", "int",
				      BTF_KIND_INT, &any, diag);
	const struct btf_type *type;

	for (uint32_t id = 1; found > 0 && (type = btf_type_at(any.btf, id)); id++)
		if (btf_is_any_enum(type))
			enumerator_search_in(search, type_from_btf(any.btf, id));
	return is_shortage(found) ? found : 0;
}

static int errno_named(const char *name)
{
	char buffer[ERROR_NAME_SIZE];

	for (int code = 1; *name == 'E' && code <= KERNEL_ENOTSUPP; code++)
		if (text_equal(name, error_name(code, buffer)))
			return code;
	return text_equal(name, "EWOULDBLOCK") ? EWOULDBLOCK
	       : text_equal(name, "ENOTSUP")   ? ENOTSUP
					       : 0;
}

int constant_find(const struct value_source *source, const char *name, struct number *number,
		  struct diag *diag)
{
	struct enumerator_search search = { name, .value = errno_named(name) };
	int err = 0;

	if (search.value || text_equal(name, "NULL"))
		search.is_found = true;
	else if (has_own_types(source))
		err = debug_find_enumerator(source->draft->image->debug, &search, diag);
	else if (!source->site->is_in_process)
		err = find_kernel_enumerator(source, &search, diag);
	if (err || !search.is_found)
		return err;
	if (search.is_ambiguous)
		return diag_fail(diag, -EINVAL,
				 "several enumerators are called '%s'; write the number", name);
	*number = (struct number){
		expression_constant(source->resolver->results, search.value),
		(int64_t)search.value == (int32_t)search.value || search.value <= UINT32_MAX
			? sizeof(int)
			: 8,
		.is_signed = (int64_t)search.value <= INT32_MAX || search.value > UINT32_MAX
	};
	return 1;
}
