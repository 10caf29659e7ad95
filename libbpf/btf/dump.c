/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * Creates and frees a btf_dump, enforces its limits, and buffers the text for the application's
 * callback. dump.h describes how the dump_*.c files fit together.
 */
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

void btf_dump__free(struct btf_dump *d)
{
	if (is_null_or_error(d))
		return;
	dump_names_free(&d->tags);
	dump_names_free(&d->identifiers);
	vector_free(&d->marks);
	hash_table_free(&d->ordinals);
	free(d);
}

static void count_names(struct btf_dump *dump, const struct btf_type *type)
{
	bool is_tag = type->name_off && (btf_is_composite(type) || btf_is_any_enum(type));

	dump->named_types += is_tag || btf_is_typedef(type);
	dump->tags.possible += is_tag;
	dump->identifiers.possible += btf_is_any_enum(type) ? btf_vlen(type) : btf_is_typedef(type);
}

static inline void note_reference(struct dump_marks *marks, uint32_t count, uint32_t id)
{
	if (id < count)
		marks[id].referenced = true;
}

/*
 * Notes which of the new types are referred to, and counts their names. Functions, prototypes and
 * pointers make up most of any BTF, so they have fast paths.
 */
static void survey(struct btf_dump *dump, uint32_t first, uint32_t count)
{
	struct dump_marks *marks = dump->marks.items;

	for (uint32_t id = first; id < count; id++) {
		const struct btf_type *type = btf_type_at(dump->btf, id);

		if (btf_is_func(type)) {
			marks[id].settled = DUMP_DONE;
		} else if (btf_is_ptr(type) || btf_is_func_proto(type)) {
			note_reference(marks, count, type->type);
			for (uint32_t i = 0; btf_is_func_proto(type) && i < btf_vlen(type); i++)
				note_reference(marks, count, btf_params(type)[i].type);
		} else {
			btf_for_each_id(part, type)
				note_reference(marks, count, *part);
			count_names(dump, type);
			if (!dump_is_c_type(type))
				marks[id].settled = DUMP_DONE;
		}
	}
}

/* Allocates all memory in advance, so that running out never leaves half a definition printed. */
static int catch_up(struct btf_dump *dump)
{
	uint32_t count = btf_count(dump->btf), old_count = dump->marks.count;
	/* Deduplication may have removed types. */
	uint32_t known = dump->marks.count = MIN(old_count, count);

	dump->ready_for = 0;
	if (known < old_count)
		memset(dump->spellings, 0, sizeof(dump->spellings));
	if (count > known && !vector_extend(&dump->marks, count - known))
		return -ENOMEM;
	survey(dump, known, count);
	if (dump_names_reserve(&dump->tags) || dump_names_reserve(&dump->identifiers) ||
	    hash_table_reserve(&dump->ordinals, dump->named_types))
		return -ENOMEM;
	dump->ready_for = count;
	return 0;
}

int dump_prepare(struct btf_dump *dump, uint32_t id)
{
	if (id >= btf_count(dump->btf))
		return diag_fail(dump->diag, -EINVAL, "cannot dump type %u: the last type is %u",
				 id, btf_count(dump->btf) - 1);
	return catch_up(dump) ? diag_no_memory(dump->diag) : 0;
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
	dump->pieces++;
	/* Text without a '%' is passed as the format itself, which is fastest for printf(). */
	call_client(dump, strchr(dump->piece, '%') ? "%s" : dump->piece, dump->piece);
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
