/* SPDX-License-Identifier: BSD-2-Clause */
/* The dumper's handle: its limits, the text on its way to the client, and the names given out. */
#include "btf/dump.h"

#include <stdarg.h>

#include "base/options.h"
#include "base/text.h"
#include "btf/kinds.h"

struct btf_dump *btf_dump__new(const struct btf *btf, btf_dump_printf_fn_t printf_fn, void *ctx,
			       const struct btf_dump_opts *opts)
{
	struct btf_dump_opts options;
	struct btf_dump *dump;
	DIAG(diag);

	if (options_read(&options, opts, sz, &diag))
		return diag_report_null(&diag);
	if (!btf || !printf_fn) {
		diag_record(&diag, -EINVAL, "cannot make a BTF dumper: no %s was given",
			    btf ? "print function" : "BTF");
		return diag_report_null(&diag);
	}
	dump = calloc(1, sizeof(*dump));
	if (!dump) {
		diag_no_memory(&diag);
		return diag_report_null(&diag);
	}
	dump->btf = btf;
	dump->print = printf_fn;
	dump->context = ctx;
	dump->pointer_size = btf_pointer_size(btf) ?: sizeof(void *);
	return dump;
}

static void free_names(struct dump_names *names)
{
	hash_table_free(&names->index);
	vector_free(&names->entries);
}

void btf_dump__free(struct btf_dump *d)
{
	if (is_null_or_error(d))
		return;
	free_names(&d->tags);
	free_names(&d->identifiers);
	vector_free(&d->marks);
	free(d);
}

static void survey(struct btf_dump *dump, const struct btf_type *type)
{
	btf_for_each_id(id, type)
		if (*id < dump->marks.count)
			dump->marks.items[*id].referenced = true;
	if (btf_is_any_enum(type))
		dump->identifiers.possible += btf_vlen(type);
	if (btf_is_typedef(type))
		dump->identifiers.possible++;
	else if (type->name_off && (btf_is_composite(type) || btf_is_any_enum(type)))
		dump->tags.possible++;
}

static int reserve_names(struct dump_names *names)
{
	if (names->possible <= names->entries.capacity)
		return 0;
	return hash_table_reserve(&names->index, names->possible)
		       ?: vector_reserve(&names->entries, names->possible - names->entries.count);
}

/* All memory is taken here, so that a shortage never leaves half a definition printed. */
static int catch_up(struct btf_dump *dump)
{
	uint32_t known = dump->marks.count, count = btf_count(dump->btf);

	/* Deduplication may have removed types. */
	dump->marks.count = MIN(known, count);
	if (count > known && !vector_extend(&dump->marks, count - known))
		return -ENOMEM;
	for (uint32_t id = known; id < count; id++)
		survey(dump, btf_type_at(dump->btf, id));
	return reserve_names(&dump->tags) ?: reserve_names(&dump->identifiers);
}

int dump_begin(struct btf_dump *dump, uint32_t id, struct diag *diag)
{
	dump->diag = diag;
	dump->steps_left = DUMP_STEP_LIMIT;
	if (id >= btf_count(dump->btf))
		return diag_fail(diag, -EINVAL, "cannot dump type %u: the last type is %u", id,
				 btf_count(dump->btf) - 1);
	return catch_up(dump) ? diag_no_memory(diag) : 0;
}

static void printf_like(2, 3) call_client(struct btf_dump *dump, const char *format, ...)
{
	va_list arguments;

	va_start(arguments, format);
	dump->print(dump->context, format, arguments);
	va_end(arguments);
}

static void flush(struct btf_dump *dump)
{
	if (!dump->length)
		return;
	dump->piece[dump->length] = '\0';
	dump->length = 0;
	call_client(dump, "%s", dump->piece);
}

int dump_end(struct btf_dump *dump, uint32_t id)
{
	const char *name;

	flush(dump);
	if (!dump_failed(dump))
		return 0;
	name = btf_name_of(dump->btf, id);
	return *name ? diag_within(dump->diag, "cannot dump '%s' (type %u)", name, id)
		     : diag_within(dump->diag, "cannot dump type %u", id);
}

bool dump_step(struct btf_dump *dump)
{
	if (dump->steps_left)
		dump->steps_left--;
	else
		dump_fail(dump, -E2BIG, "its text would run to millions of lines");
	return !dump_failed(dump);
}

void dump_refuse_entry(struct btf_dump *dump, uint32_t id)
{
	if (id >= dump->marks.count)
		dump_fail(dump, -EINVAL, "it refers to type %u, which does not exist", id);
	else if (dump->depth == DUMP_DEPTH_LIMIT)
		dump_fail(dump, -ELOOP, "its types form a cycle, or nest more than %d deep",
			  DUMP_DEPTH_LIMIT);
	else
		dump_step(dump);
}

void dump_bytes_across(struct btf_dump *dump, const char *bytes, size_t size)
{
	while (size && !dump_failed(dump)) {
		size_t part = MIN(size, DUMP_PIECE_SIZE - dump->length);

		memcpy(dump->piece + dump->length, bytes, part);
		dump->length += part;
		bytes += part;
		size -= part;
		if (dump->length == DUMP_PIECE_SIZE)
			flush(dump);
	}
}

void dump_unsigned(struct btf_dump *dump, uint64_t number)
{
	char digits[20];
	size_t first = sizeof(digits);

	do {
		digits[--first] = (char)('0' + number % 10);
		number /= 10;
	} while (number);
	dump_bytes(dump, digits + first, sizeof(digits) - first);
}

void dump_signed(struct btf_dump *dump, int64_t number)
{
	if (number < 0)
		dump_text(dump, "-");
	dump_unsigned(dump, number < 0 ? -(uint64_t)number : (uint64_t)number);
}

void dump_format(struct btf_dump *dump, const char *format, ...)
{
	va_list arguments;

	if (dump_failed(dump))
		return;
	flush(dump);
	va_start(arguments, format);
	dump->print(dump->context, format, arguments);
	va_end(arguments);
}

void dump_new_line(struct btf_dump *dump, int level)
{
	/* Deeper levels are not indented any further. */
	static const char deepest[] = "\n\t\t\t\t\t\t\t\t\t\t\t\t\t";

	dump_bytes(dump, deepest, MIN(1 + (size_t)MAX(level, 0), sizeof(deepest) - 1));
}

/* How often the name has now been taken. */
static uint32_t take_name(struct btf_dump *dump, struct dump_names *names, uint32_t offset)
{
	const char *name = btf_name(dump->btf, offset);
	uint32_t hash = hash_string(name);

	hash_table_for_each(match, &names->index, hash) {
		struct dump_name *entry = &names->entries.items[match.value];

		if (text_equal(btf_name(dump->btf, entry->offset), name))
			return ++entry->uses;
	}
	if (vector_push(&names->entries, (struct dump_name){ .offset = offset, .uses = 1 }) ||
	    hash_table_add(&names->index, hash, names->entries.count - 1))
		dump_fail(dump, -ENOMEM, "out of memory");
	return 1;
}

static void print_numbered(struct btf_dump *dump, uint32_t offset, uint32_t ordinal)
{
	dump_text(dump, btf_name(dump->btf, offset));
	if (ordinal > 1) {
		dump_text(dump, "___");
		dump_unsigned(dump, ordinal);
	}
}

void dump_claim_name(struct btf_dump *dump, uint32_t id, const struct btf_type *type)
{
	struct dump_names *names = btf_is_typedef(type) ? &dump->identifiers : &dump->tags;
	struct dump_marks *marks = &dump->marks.items[id];
	/* A mere declaration stands for the first definition of its name. */
	bool defines = !btf_is_fwd(type) && !btf_is_enum_declaration(type);

	if (!marks->ordinal && defines && type->name_off)
		marks->ordinal = take_name(dump, names, type->name_off);
}

void dump_type_name(struct btf_dump *dump, uint32_t id, const struct btf_type *type)
{
	dump_claim_name(dump, id, type);
	print_numbered(dump, type->name_off, dump->marks.items[id].ordinal);
}

void dump_enumerator_name(struct btf_dump *dump, uint32_t offset)
{
	print_numbered(dump, offset, take_name(dump, &dump->identifiers, offset));
}
