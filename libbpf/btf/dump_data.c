/* SPDX-License-Identifier: BSD-2-Clause */
/* Printing a value of a BTF type, much as a C initialiser: `(struct point){.x = (int)1,}`. */
#include "btf/dump.h"

#include <inttypes.h>
#include <limits.h>

#include "base/bytes.h"
#include "base/cursor.h"
#include "base/options.h"
#include "btf/kinds.h"

enum {
	INDENT_LIMIT = 31, /* the most characters of the `indent_str` option that are used */
	STEPS_PER_BYTE = 256, /* on top of DUMP_STEP_LIMIT: large values take long to print */
};

struct printer {
	struct btf_dump *dump;
	struct btf_dump_type_data_opts options;
	const uint8_t *data;
	size_t size;

	int level; /* of braces and brackets */
	bool in_array; /* at any depth: there are no casts, and zeros are shown */
	/*
	 * Set once an array of characters has been met. For the rest of the value, libbpf's format
	 * quotes every printable byte, and leaves out zeros inside arrays as it does outside.
	 */
	bool textual;
};

struct value {
	uint32_t id;
	uint64_t offset; /* in bits */
	uint32_t width; /* of a bit-field, or 0 */
};

static void print_value(struct printer *printer, struct value value, const char *name);

static bool is_scalar(const struct btf_type *type)
{
	return btf_is_int(type) || btf_is_float(type) || btf_is_ptr(type) || btf_is_any_enum(type);
}

static bool is_character(const struct btf *btf, uint32_t id)
{
	const struct btf_type *type = btf_skip(btf, id, NULL);

	return btf_is_int(type) && type->size == 1;
}

static bool is_printable(uint64_t character)
{
	return character >= ' ' && character <= '~';
}

static uint32_t scalar_size(const struct printer *printer, const struct btf_type *type)
{
	return btf_is_ptr(type) ? printer->dump->pointer_size : type->size;
}

/* NULL if the data ends too soon. */
static const uint8_t *scalar_bytes(const struct printer *printer, struct value value,
				   const struct btf_type *type)
{
	uint64_t size =
		value.width ? (value.offset % 8 + value.width + 7) / 8 : scalar_size(printer, type);

	if (!range_within(value.offset / 8, size, printer->size))
		return NULL;
	return printer->data + value.offset / 8;
}

/* Reads a bit-field of up to 64 bits. Big-endian machines count bits from the top of each byte. */
static uint64_t read_bit_field(const uint8_t *bytes, struct value value)
{
	uint64_t number = 0;

	for (uint32_t i = 0; i < value.width; i++) {
		uint32_t bit = value.offset % 8 + i;

		if (HOST_IS_BIG_ENDIAN)
			number = number << 1 | (bytes[bit / 8] >> (7 - bit % 8) & 1);
		else
			number |= (uint64_t)(bytes[bit / 8] >> bit % 8 & 1) << i;
	}
	return number;
}

/* Reads an integer of 1, 2, 4 or 8 bytes. */
static uint64_t read_number(const uint8_t *bytes, uint32_t size, bool is_signed)
{
	uint64_t number = 0, sign = UINT64_C(1) << (8 * size - 1);

	memcpy((char *)&number + (HOST_IS_BIG_ENDIAN ? sizeof(number) - size : 0), bytes, size);
	return is_signed ? (number ^ sign) - sign : number;
}

static struct value member_of(struct value whole, const struct btf_type *type, uint32_t index)
{
	return (struct value){ .id = btf_members(type)[index].type,
			       .offset = whole.offset + btf_member_bit_offset(type, index),
			       .width = btf_member_bitfield_size(type, index) };
}

/* btf_size_of() has already checked the array's size, so this cannot overflow. */
static struct value element_of(struct value whole, const struct btf_type *type, uint64_t size,
			       uint32_t index)
{
	return (struct value){ .id = btf_array(type)->type,
			       .offset = whole.offset + 8 * size * index };
}

static bool is_blank(struct printer *printer, struct value value);

static bool is_blank_array(struct printer *printer, struct value value, const struct btf_type *type)
{
	const struct btf *btf = printer->dump->btf;
	const struct btf_array *array = btf_array(type);
	int64_t size = btf_size_of(btf, array->type, NULL);
	/* A string that starts with its terminator is empty, whatever follows. */
	uint32_t count = is_character(btf, array->type) ? MIN(array->nelems, 1) : array->nelems;

	if (btf_size_of(btf, value.id, NULL) < 0)
		return false;
	for (uint32_t i = 0; i < count && size > 0; i++)
		if (!is_blank(printer, element_of(value, type, size, i)))
			return false;
	return true;
}

/* Whether the value is all zeros. A value that cannot be read does not count as blank. */
static bool is_blank(struct printer *printer, struct value value)
{
	const struct btf_type *type = btf_skip(printer->dump->btf, value.id, NULL);
	bool blank = btf_is_composite(type);

	if (!dump_enter(printer->dump, value.id))
		return false;
	if (is_scalar(type)) {
		const uint8_t *bytes = scalar_bytes(printer, value, type);

		if (bytes && value.width <= 64)
			blank = value.width ? !read_bit_field(bytes, value)
					    : all_zero(bytes, scalar_size(printer, type));
	} else if (btf_is_array(type)) {
		blank = is_blank_array(printer, value, type);
	} else {
		for (uint32_t i = 0; blank && i < btf_vlen(type); i++)
			blank = is_blank(printer, member_of(value, type, i));
	}
	dump_leave(printer->dump);
	return blank;
}

static bool is_left_out(struct printer *printer, struct value value)
{
	return !printer->options.emit_zeroes && (!printer->in_array || printer->textual) &&
	       is_blank(printer, value);
}

static void indent(struct printer *printer)
{
	const char *text = printer->options.indent_str ?: "\t";
	int64_t count = (int64_t)printer->options.indent_level + printer->level;

	for (; count > 0 && !printer->options.compact; count--)
		dump_bytes(printer->dump, text, strnlen(text, INDENT_LIMIT));
}

static void open_list(struct printer *printer, const char *bracket)
{
	dump_text(printer->dump, bracket);
	dump_text(printer->dump, printer->options.compact ? "" : "\n");
	printer->level++;
}

static void close_list(struct printer *printer, const char *bracket)
{
	printer->level--;
	indent(printer);
	dump_text(printer->dump, bracket);
}

static void refuse_size(struct printer *printer, const struct btf_type *type)
{
	dump_fail(printer->dump, -EINVAL, "%s '%s' has %u bytes, which no such type of C has",
		  btf_kind_name(btf_kind(type)), btf_name(printer->dump->btf, type->name_off),
		  type->size);
}

static bool is_register_size(uint32_t size)
{
	return size == 1 || size == 2 || size == 4 || size == 8;
}

static void print_128_bits(struct btf_dump *dump, const uint8_t *bytes)
{
	uint64_t high = read_number(bytes + (HOST_IS_BIG_ENDIAN ? 0 : 8), 8, false);
	uint64_t low = read_number(bytes + (HOST_IS_BIG_ENDIAN ? 8 : 0), 8, false);

	if (high)
		dump_format(dump, "0x%" PRIx64 "%016" PRIx64, high, low);
	else
		dump_format(dump, "0x%" PRIx64, low);
}

static void print_integer(struct printer *printer, const struct btf_type *type,
			  const uint8_t *bytes)
{
	bool quoted = printer->textual && type->size == 1;
	struct btf_dump *dump = printer->dump;

	if (type->size == 16)
		print_128_bits(dump, bytes);
	else if (!is_register_size(type->size))
		refuse_size(printer, type);
	else if (quoted && !*bytes)
		dump_text(dump, "'\\0'");
	else if (quoted && is_printable(*bytes))
		dump_bytes(dump, (char[]){ '\'', (char)*bytes, '\'' }, 3);
	else if (btf_int_encoding(type) & BTF_INT_SIGNED)
		dump_signed(dump, (int64_t)read_number(bytes, type->size, true));
	else
		dump_unsigned(dump, read_number(bytes, type->size, false));
}

static void print_float(struct printer *printer, const struct btf_type *type, const uint8_t *bytes)
{
	union {
		float single;
		double twice;
		long double extended;
	} number = {};

	memcpy(&number, bytes, MIN(type->size, sizeof(number)));
	if (type->size == sizeof(float))
		dump_format(printer->dump, "%f", number.single);
	else if (type->size == sizeof(double))
		dump_format(printer->dump, "%f", number.twice);
	else if (type->size == sizeof(long double))
		dump_format(printer->dump, "%Lf", number.extended);
	else
		refuse_size(printer, type);
}

static void print_pointer(struct btf_dump *dump, const uint8_t *bytes)
{
	uint64_t address = read_number(bytes, dump->pointer_size, false);

	if (!address && dump->pointer_size == sizeof(void *))
		dump_text(dump, "(nil)");
	else
		dump_format(dump, "0x%" PRIx64, address);
}

static void print_enum(struct btf_dump *dump, const struct btf_type *type, uint64_t number)
{
	for (uint32_t i = 0; i < btf_vlen(type); i++) {
		if (btf_enumerator_value(type, i) == number) {
			dump_text(dump, btf_name(dump->btf, btf_enumerator_name_off(type, i)));
			return;
		}
	}
	dump_enum_constant(dump, type, number);
}

static void print_scalar(struct printer *printer, struct value value, const struct btf_type *type)
{
	const uint8_t *bytes = scalar_bytes(printer, value, type);
	struct btf_dump *dump = printer->dump;

	if (value.width > 64)
		dump_fail(dump, -EINVAL, "a bit-field has %u bits, and 64 is the most",
			  value.width);
	else if (value.width && btf_is_any_enum(type))
		print_enum(dump, type, read_bit_field(bytes, value));
	else if (value.width)
		dump_format(dump, "0x%" PRIx64, read_bit_field(bytes, value));
	else if (btf_is_int(type))
		print_integer(printer, type, bytes);
	else if (btf_is_float(type))
		print_float(printer, type, bytes);
	else if (btf_is_ptr(type))
		print_pointer(dump, bytes);
	else if (is_register_size(type->size))
		print_enum(dump, type, read_number(bytes, type->size, btf_kflag(type)));
	else
		refuse_size(printer, type);
}

static void print_members(struct printer *printer, struct value value, const struct btf_type *type)
{
	struct btf_dump *dump = printer->dump;

	open_list(printer, "{");
	for (uint32_t i = 0; i < btf_vlen(type) && !dump_failed(dump); i++) {
		struct value member = member_of(value, type, i);

		if (!is_left_out(printer, member))
			print_value(printer, member,
				    btf_name(dump->btf, btf_members(type)[i].name_off));
	}
	close_list(printer, "}");
}

/* Returns false, having printed nothing, unless the array holds a terminator. */
static bool print_string(struct printer *printer, struct value value, uint32_t capacity)
{
	uint64_t start = value.offset / 8;
	const uint8_t *text;

	if (start >= printer->size)
		return false;
	text = printer->data + start;
	if (!memchr(text, '\0', MIN(capacity, printer->size - start)))
		return false;
	dump_text(printer->dump, "\"");
	for (; *text && dump_step(printer->dump); text++) {
		if (is_printable(*text))
			dump_bytes(printer->dump, (const char *)text, 1);
		else
			dump_format(printer->dump, "\\x%02x", *text);
	}
	dump_text(printer->dump, "\"");
	return true;
}

static void refuse_short_data(struct printer *printer)
{
	dump_fail(printer->dump, -E2BIG, "the data ends after %zu bytes", printer->size);
}

static bool is_past_the_data(const struct printer *printer, struct value value)
{
	const struct btf_type *type = btf_skip(printer->dump->btf, value.id, NULL);

	return is_scalar(type) && !scalar_bytes(printer, value, type);
}

/*
 * Prints an array of characters without its NULs. With `emit_zeroes`, the first NUL is printed and
 * ends the list. This function and the next return false if the data ends between two elements.
 */
static bool print_characters(struct printer *printer, struct value value,
			     const struct btf_type *type)
{
	printer->textual = true;
	for (uint32_t i = 0; i < btf_array(type)->nelems && !dump_failed(printer->dump); i++) {
		struct value element = element_of(value, type, 1, i);
		bool terminator = is_blank(printer, element);

		if (is_past_the_data(printer, element))
			return false;
		if (!terminator || printer->options.emit_zeroes)
			print_value(printer, element, "");
		if (terminator && printer->options.emit_zeroes)
			break;
	}
	return true;
}

/* Elements are printed without indices, so only zeros at the end can be left out. */
static bool print_elements(struct printer *printer, struct value value, const struct btf_type *type,
			   uint64_t size)
{
	uint32_t count = btf_array(type)->nelems, next_shown = 0;

	for (uint32_t i = 0; i < count && !dump_failed(printer->dump); i++) {
		next_shown = MAX(next_shown, i);
		while (next_shown < count &&
		       is_left_out(printer, element_of(value, type, size, next_shown)))
			next_shown++;
		if (next_shown == count)
			break;
		if (is_past_the_data(printer, element_of(value, type, size, i)))
			return false;
		print_value(printer, element_of(value, type, size, i), "");
	}
	return true;
}

static void print_array(struct printer *printer, struct value value, const struct btf_type *type)
{
	const struct btf_array *array = btf_array(type);
	const struct btf *btf = printer->dump->btf;
	int64_t size = btf_size_of(btf, array->type, NULL);
	bool characters = is_character(btf, array->type), was_in_array = printer->in_array;
	bool complete;

	if (size <= 0) {
		dump_fail(printer->dump, -EINVAL, "the elements of array %u have no size",
			  value.id);
		return;
	}
	if (characters && printer->options.emit_strings &&
	    print_string(printer, value, array->nelems))
		return;
	open_list(printer, "[");
	printer->in_array = true;
	complete = characters ? print_characters(printer, value, type)
			      : print_elements(printer, value, type, size);
	printer->in_array = was_in_array;
	close_list(printer, "]");
	if (!complete)
		refuse_short_data(printer);
}

static void print_type(struct btf_dump *dump, uint32_t id)
{
	dump_declaration(dump, id, "", (struct dump_style){ .bare = true, .brief = true });
}

static void print_variable(struct printer *printer, struct value value, const struct btf_type *type)
{
	struct btf_dump *dump = printer->dump;

	if (btf_var(type)->linkage == BTF_VAR_STATIC)
		dump_text(dump, "static ");
	else if (btf_var(type)->linkage == BTF_VAR_GLOBAL_EXTERN)
		dump_text(dump, "extern ");
	print_type(dump, type->type);
	dump_text(dump, " ");
	dump_text(dump, btf_name(dump->btf, type->name_off));
	dump_text(dump, " = ");
	print_value(printer, (struct value){ .id = type->type, .offset = value.offset }, "");
}

static void print_section(struct printer *printer, struct value value, const struct btf_type *type)
{
	const struct btf_var_secinfo *entries = btf_var_secinfos(type);
	struct btf_dump *dump = printer->dump;

	dump_format(dump, "SEC(\"%s\") ", btf_name(dump->btf, type->name_off));
	for (uint32_t i = 0; i < btf_vlen(type) && !dump_failed(dump); i++) {
		struct value variable = { .id = entries[i].type,
					  .offset =
						  value.offset + 8 * (uint64_t)entries[i].offset };

		print_value(printer, variable, "");
		dump_text(dump, ";");
	}
}

/* Prints what precedes the value: the indentation, the member's name and the cast. */
static void print_label(struct printer *printer, uint32_t id, const struct btf_type *type,
			const char *name)
{
	struct btf_dump *dump = printer->dump;

	indent(printer);
	if (printer->options.skip_names)
		return;
	if (*name) {
		dump_text(dump, ".");
		dump_text(dump, name);
		dump_text(dump, " = ");
	}
	if (!printer->in_array && !btf_is_var(type) && !btf_is_datasec(type)) {
		dump_text(dump, "(");
		print_type(dump, id);
		dump_text(dump, ")");
	}
}

static void print_by_kind(struct printer *printer, struct value value, const struct btf_type *type)
{
	if (is_scalar(type)) {
		print_scalar(printer, value, type);
	} else if (btf_is_composite(type)) {
		print_members(printer, value, type);
	} else if (btf_is_array(type)) {
		print_array(printer, value, type);
	} else if (btf_is_var(type)) {
		print_variable(printer, value, type);
	} else if (btf_is_datasec(type)) {
		print_section(printer, value, type);
	} else {
		dump_format(printer->dump, "<unsupported kind:%u>", btf_kind(type));
		dump_fail(printer->dump, -EOPNOTSUPP, "a %s has no value",
			  btf_kind_name(btf_kind(type)));
	}
}

static void print_value(struct printer *printer, struct value value, const char *name)
{
	struct btf_dump *dump = printer->dump;
	const struct btf_type *type = btf_skip(dump->btf, value.id, NULL);

	if (dump_failed(dump) || btf_size_of(dump->btf, value.id, dump->diag) < 0)
		return;
	if (is_past_the_data(printer, value)) {
		refuse_short_data(printer);
		return;
	}
	if (!dump_enter(dump, value.id))
		return;
	print_label(printer, value.id, type, name);
	print_by_kind(printer, value, type);
	if (printer->level)
		dump_text(dump, printer->options.compact ? "," : ",\n");
	dump_leave(dump);
}

static int dump_data(struct printer *printer, uint32_t id,
		     const struct btf_dump_type_data_opts *given, struct diag *diag)
{
	struct btf_dump *dump = printer->dump;
	int err = options_read(&printer->options, given, emit_strings, diag);
	int64_t size;

	if (err)
		return err;
	err = dump_begin(dump, id, diag);
	if (err)
		return err == -EINVAL ? diag_recode(diag, -ENOENT) : err;
	if (!printer->data)
		printer->size = 0;
	dump->steps_left += STEPS_PER_BYTE * (uint64_t)MIN(printer->size, UINT32_MAX);
	print_value(printer, (struct value){ .id = id }, "");
	err = dump_end(dump, id);
	if (err)
		return err;
	size = btf_size_of(dump->btf, id, diag);
	return (int)MIN(size, INT_MAX);
}

int btf_dump__dump_type_data(struct btf_dump *d, __u32 id, const void *data, size_t data_sz,
			     const struct btf_dump_type_data_opts *opts)
{
	struct printer printer = { .dump = d, .data = data, .size = data_sz };
	DIAG(diag);

	/* Tracers print what they captured of a value, which may well end early. */
	return diag_result_expecting(&diag, dump_data(&printer, id, opts, &diag), -E2BIG);
}
