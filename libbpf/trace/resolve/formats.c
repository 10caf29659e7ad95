/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * Turns an operand into a finished value. Its type, or the ":TYPE" that the user gave, decides
 * whether it is passed as a number or copied as data, and in which format. styles.c adds the finer
 * points of how to print it.
 */
#include "base/text.h"
#include "symbols/types.h"
#include "trace/resolve/values.h"

enum { IPV4_SIZE = 4, IPV6_SIZE = 16, UNBOUNDED = INT32_MAX };

/* No type says that a number or a byte array is an IP address, so we go by its name. */
static bool is_named_as_address(const struct operand *operand)
{
	const char *name = operand->name;

	return strstr(name, "addr") || text_ends_with(name, "ip") || text_equal(name, "src") ||
	       text_equal(name, "dst");
}

/*
 * A pointer to unsigned char mostly points to bytes, but the kernel also uses it for file names, so
 * one whose name ends in "name" counts as text.
 */
bool operand_points_to_text(const struct operand *operand)
{
	struct source_type type = operand->variable.type;
	struct type_facts facts = type_resolve(&type);

	return facts.class == TYPE_POINTER && (type_is_called(facts.target, "char") ||
					       (type_is_called(facts.target, "unsigned char") &&
						text_ends_with(operand->name ?: "", "name")));
}

static enum graft_format format_of_integer(const struct operand *operand, bool is_signed)
{
	struct source_type type = operand->variable.type;

	if (type_is_called(type, "in_addr_t") ||
	    (type_is_called(type, "__be32") && is_named_as_address(operand)))
		return GRAFT_FORMAT_IPV4;
	if (type_is_called(type, "__be16") || type_is_called(type, "__be32") ||
	    type_is_called(type, "__be64") || type_is_called(type, "in_port_t"))
		return GRAFT_FORMAT_BIG_ENDIAN;
	return is_signed ? GRAFT_FORMAT_SIGNED : GRAFT_FORMAT_UNSIGNED;
}

struct enumerator_list {
	struct enumerator *items; /* NULL during the first pass, which only counts */
	size_t count;
	struct arena *arena;
	struct type_facts type;
};

static int add_enumerator(const struct type_part *part, void *context)
{
	struct enumerator_list *list = context;
	unsigned int spare = 64 - 8 * list->type.size;
	uint64_t top = part->value << spare;

	if (list->items) {
		list->items[list->count] = (struct enumerator){
			arena_strdup(list->arena, part->name),
			list->type.is_signed ? (uint64_t)((int64_t)top >> spare) : top >> spare
		};
		if (!list->items[list->count].name)
			return -ENOMEM;
	}
	list->count++;
	return 0;
}

static int copy_enumerators(struct source_type type, struct arena *arena, struct graft_value *value)
{
	struct enumerator_list list = { .arena = arena, .type = type_resolve(&type) };

	type_for_each_part(&type, add_enumerator, &list);
	value->enumerator_count = list.count;
	value->enumerators = list.items = arena_new(arena, struct enumerator, list.count);
	list.count = 0;
	return list.items ? type_for_each_part(&type, add_enumerator, &list) : -ENOMEM;
}

static void set_number(struct graft_value *value, const struct operand *operand,
		       enum graft_format format, const struct type_facts *facts,
		       struct arena *arena)
{
	value->format = format;
	value->size = facts->size;
	value->expression = operand_read(operand, facts->size, facts->is_signed, arena);
}

/* The size is not yet limited: the caller does that with value_limit_size(). */
static void set_data(struct graft_value *value, const struct operand *operand,
		     enum graft_format format, uint64_t size, struct arena *arena)
{
	value->format = format;
	value->size = MIN(size, UNBOUNDED);
	value->expression = operand_address(operand, arena);
}

/*
 * A string may fill its array without a terminator, so the copy needs one byte more. An array of
 * length 0 or 1 is a flexible array.
 */
static uint64_t string_size(const struct type_facts *array)
{
	return array->length > 1 ? array->length + 1 : UNBOUNDED;
}

/* Chooses the format of a struct, a union, an array, or a number of over 64 bits. */
static void set_aggregate(struct graft_value *value, const struct operand *operand,
			  struct type_facts facts, struct arena *arena)
{
	bool is_array = facts.class == TYPE_ARRAY;
	bool may_be_address =
		is_array && type_size(facts.target) == 1 && is_named_as_address(operand);

	facts.size = type_size(operand->variable.type);
	if (is_array && type_is_called(facts.target, "char"))
		set_data(value, operand, GRAFT_FORMAT_STRING, string_size(&facts), arena);
	else if (facts.size == IPV4_SIZE && (may_be_address || text_equal(facts.name, "in_addr")))
		set_number(value, operand, GRAFT_FORMAT_IPV4, &facts, arena);
	else if (facts.size == IPV6_SIZE && (may_be_address || text_equal(facts.name, "in6_addr")))
		set_data(value, operand, GRAFT_FORMAT_IPV6, IPV6_SIZE, arena);
	else if (facts.size && facts.size <= 8 && !is_array)
		set_number(value, operand, GRAFT_FORMAT_HEX, &facts, arena);
	else
		set_data(value, operand, GRAFT_FORMAT_BYTES, facts.size ?: 1, arena);
	if (!facts.size && value->format == GRAFT_FORMAT_BYTES)
		value->expression =
			expression_unknown(arena, "its size is not known; give an index");
}

static int count_member(const struct type_part *part, void *context)
{
	struct type_part *only = context;
	bool is_second = only->name != NULL;

	*only = *part;
	return is_second;
}

/* Replaces a struct that only wraps one number, such as kuid_t or atomic_t, by that number. */
static void unwrap(struct operand *operand)
{
	for (int depth = 0; depth < TYPE_DEPTH_LIMIT; depth++) {
		struct source_type type = operand->variable.type;
		struct type_facts facts = type_resolve(&type);
		struct type_part only = {};

		if (!type_is_record(&facts) || facts.size > 8 ||
		    text_equal(facts.name, "in_addr") ||
		    type_for_each_part(&type, count_member, &only) || !only.name || only.bit_size ||
		    only.bit_offset)
			return;
		operand->variable.type = only.type;
	}
}

int value_set_by_type(struct graft_value *value, struct operand *operand, struct arena *arena)
{
	struct source_type type;
	struct type_facts facts;

	unwrap(operand);
	type = operand->variable.type;
	facts = type_resolve(&type);
	if (facts.class == TYPE_FLOAT &&
	    (facts.size == sizeof(float) || facts.size == sizeof(double)))
		set_number(value, operand, GRAFT_FORMAT_FLOAT, &facts, arena);
	else if (facts.size == sizeof(long double) && text_equal(facts.name, "long double"))
		set_data(value, operand, GRAFT_FORMAT_LONG_DOUBLE, facts.size, arena);
	else if (type_is_record(&facts) || facts.class == TYPE_ARRAY || facts.size > 8)
		set_aggregate(value, operand, facts, arena);
	else if (facts.class == TYPE_INTEGER)
		set_number(value, operand, format_of_integer(operand, facts.is_signed), &facts,
			   arena);
	else if (facts.class == TYPE_BOOL)
		set_number(value, operand, GRAFT_FORMAT_BOOL, &facts, arena);
	else if (facts.class == TYPE_ENUM && facts.size)
		set_number(value, operand, GRAFT_FORMAT_ENUM, &facts, arena);
	else
		set_number(value, operand, GRAFT_FORMAT_HEX, &facts, arena);
	return value->format == GRAFT_FORMAT_ENUM ? copy_enumerators(type, arena, value) : 0;
}

/* As in C, a number is first extended by its own sign, and then truncated to the new size. */
static void cast_to_number(struct graft_value *value, const struct operand *operand,
			   const struct cast *cast, struct arena *arena)
{
	struct source_type type = operand->variable.type;
	struct type_facts facts = type_resolve(&type);
	uint64_t size = MIN(type_size(type) ?: cast->size, cast->size);
	bool is_signed = cast->format == GRAFT_FORMAT_SIGNED;

	value->size = cast->size;
	if (size == cast->size && !operand->bit_size)
		value->expression = operand_read(operand, size, is_signed, arena);
	else
		value->expression =
			expression_bits(arena, operand_read(operand, size, facts.is_signed, arena),
					0, 8 * cast->size, is_signed);
}

int value_set_string(struct graft_value *value, const struct operand *operand, struct arena *arena,
		     struct diag *diag)
{
	struct source_type type = operand->variable.type;
	struct type_facts facts = type_resolve(&type);
	char name[TYPE_NAME_SIZE];
	struct sequence text;

	if (sequence_find(operand, arena, &text) && type_size(text.element) == 1) {
		value->format = GRAFT_FORMAT_STRING;
		value->size = UNBOUNDED;
		value->expression = expression_make(
			arena, (struct expression){ EXPRESSION_COUNTED,
						    .operands = { text.address, text.length } });
		return 0;
	}
	if (facts.class == TYPE_ARRAY) {
		set_data(value, operand, GRAFT_FORMAT_STRING, string_size(&facts), arena);
		return 0;
	}
	if (facts.class != TYPE_POINTER && (facts.class != TYPE_INTEGER || facts.size != 8))
		return diag_fail(diag, -EINVAL, "'%s' is no string: its type is '%s'",
				 operand->name, type_spell(operand->variable.type, name));
	value->format = GRAFT_FORMAT_STRING;
	value->size = UNBOUNDED;
	value->expression = operand_read(operand, facts.size, false, arena);
	return 0;
}

/*
 * Handles :bytes(N) and :ustrings. The data is the array or struct itself, or what a pointer or a
 * slice points to.
 */
static int cast_to_data(const struct value_source *source, const struct value_request *request,
			const struct operand *operand, struct graft_value *value, struct diag *diag)
{
	struct source_type type = operand->variable.type;
	struct type_facts facts = type_resolve(&type);
	struct arena *arena = source->resolver->results;
	struct number length = { .value = NULL };
	struct sequence sequence;

	if (request->length && number_find(source, request->length, &length, diag))
		return diag->code;
	if (sequence_find(operand, arena, &sequence))
		value->expression = sequence.address;
	else if (facts.class == TYPE_ARRAY || type_is_record(&facts))
		value->expression = operand_address(operand, arena);
	else
		value->expression =
			operand_read(operand, source->site->is_32_bit ? 4 : 8, false, arena);
	value->size = source->data_limit;
	if (length.value && length.value->kind == EXPRESSION_CONSTANT) {
		value->size = MIN(length.value->number, UNBOUNDED);
		return (int64_t)length.value->number > 0
			       ? 0
			       : diag_fail(diag, -EINVAL, "bytes() takes a length above 0");
	}
	if (source->destination != TO_SAMPLE)
		return diag_fail(diag, -EINVAL,
				 "its length varies, so it can only be printed for each hit");
	value->format = length.value ? GRAFT_FORMAT_BUFFER : GRAFT_FORMAT_STRINGS;
	value->length = length.value;
	if (length.value && !expression_is_known(length.value))
		value->expression = length.value;
	return 0;
}

static int set_by_cast(const struct value_source *source, const struct value_request *request,
		       const struct operand *operand, struct graft_value *value, struct diag *diag)
{
	struct arena *arena = source->resolver->results;
	const struct cast *cast = request->cast;
	uint64_t size = type_is_word(operand->variable.type) ? sizeof(int)
							     : type_size(operand->variable.type);

	value->format = cast->format;
	if (cast->format == GRAFT_FORMAT_STRING)
		return value_set_string(value, operand, arena, diag);
	if (value_is_data(value))
		return cast_to_data(source, request, operand, value, diag);
	cast_to_number(value, operand, cast, arena);
	if (cast->format != GRAFT_FORMAT_ENUM)
		return 0;
	value->expression = operand_read(operand, MIN(size ?: 8, 8), true, arena);
	return value_name_numbers(value, cast->name, operand->name, arena) ? diag_no_memory(diag)
									   : 0;
}

/*
 * Go and Rust pass whole structs in registers, such as an interface value. Data is fetched by
 * address, so this makes the operand refer to a copy of those words in scratch memory.
 */
static void gather_words(struct operand *operand, struct arena *arena)
{
	struct source_type type = operand->variable.type;
	struct type_facts facts = type_resolve(&type);
	const struct expression *words = NULL;
	struct operand part = *operand;

	if (facts.class != TYPE_STRUCT || !facts.is_foreign || facts.size <= 8 || facts.size % 8 ||
	    facts.size / 8 > MAX_PIECES || expression_is_known(operand_address(operand, arena)))
		return;
	for (uint64_t i = 0; i < facts.size / 8; i++, part.bit_offset += 64)
		words = expression_make(
			arena,
			(struct expression){
				EXPRESSION_WORDS, .may_be_kernel = true, .number = i,
				.operands = { operand_read(&part, 8, false, arena), words } });
	if (!words || !expression_is_known(words))
		return;
	variable_set(&operand->variable, true, words);
	operand->bit_offset = 0;
}

/*
 * Sets a value that has no ":TYPE". In a row, such as the key of a total, a char pointer stands for
 * its string. A sample has both the pointer and the string (see styles.c).
 */
static int set_plainly(const struct value_source *source, struct operand *operand,
		       struct graft_value *value, struct diag *diag)
{
	struct arena *arena = source->resolver->results;
	struct sequence sequence;
	uint64_t size;

	if (operand->model) {
		*value = *operand->model;
		return 0;
	}
	if (source->destination == TO_ROW && operand_points_to_text(operand))
		return value_set_string(value, operand, arena, diag);
	if (complete_size(source, &operand->variable.type, &size, diag))
		return diag->code;
	if (sequence_find(operand, arena, &sequence)) {
		if (sequence.is_text)
			return value_set_string(value, operand, arena, diag);
		if (source->destination == TO_SAMPLE)
			return value_set_elements(source, &sequence, value) ? diag_no_memory(diag)
									    : 0;
	}
	gather_words(operand, arena);
	if (value_set_by_type(value, operand, arena) || value_set_style(source, operand, value))
		return diag_no_memory(diag);
	/* Arithmetic on untyped words has no known sign either, so it is shown as bits too. */
	if (operand->doubt)
		value->format = GRAFT_FORMAT_HEX;
	return 0;
}

int value_find(const struct value_source *source, const struct value_request *request,
	       struct graft_value *value, struct source_type *type, struct diag *diag)
{
	const struct cast *cast = request->cast;
	struct operand operand = {};
	char name[TYPE_NAME_SIZE];

	if (operand_find(source, request->operand, &operand, diag))
		return diag->code;
	if (operand.text && (cast || !operand.model))
		return diag_fail(diag, -EINVAL,
				 "a string that is known is no value; compare it with ==, != or ~");
	type_spell(operand.variable.type, name);
	if (cast ? set_by_cast(source, request, &operand, value, diag)
		 : set_plainly(source, &operand, value, diag))
		return diag->code;
	*type = cast ? (struct source_type){} : operand.variable.type;
	value->type_name = cast ? cast->name : arena_strdup(source->resolver->results, name);
	value->memory = cast && cast->in_user_memory && !value->expression->may_be_kernel
				? MEMORY_USER
				: source->site->memory;
	value_limit_size(value, source->data_limit);
	return value->type_name ? 0 : diag_no_memory(diag);
}
