/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * Appends records to BTF, and copies them from other BTF, as btf__add_type() and btf__add_btf() do.
 * The public functions that build a type from its parts are in writer.c.
 */
#include "btf/edit.h"

#include <string.h>

#include "base/pages.h"
#include "btf/store.h"

/*
 * A name may be the tail of another string, but is copied in full. Without a limit, many long tails
 * could make a small file grow enormously.
 */
enum { LONGEST_SHARED_END = 512 };

enum { LARGE_COPY = 1 << 18, RECENT_NAMES = 4096, LOOKAHEAD = 8 };

struct btf_type *btf_edit(struct btf *btf, uint32_t id)
{
	DIAG(diag);

	if (id < btf->first_id || id >= btf_count(btf) || btf_make_writable(btf, &diag))
		return NULL;
	return btf_own_type(btf, id);
}

/*
 * Copies `size` bytes, or zeros for NULL, to `skip` bytes past the end of the last record, and
 * returns that end. The source may lie in the store itself. The bytes are not part of the BTF until
 * the caller commits them.
 */
static void *stage(struct btf *btf, size_t skip, const void *bytes, size_t size, struct diag *diag)
{
	struct btf_store *types = &btf->types;
	uintptr_t within = (uintptr_t)bytes - (uintptr_t)types->data;
	char *end;

	if (btf_check_changeable(btf, diag) || btf_store_reserve(types, skip + size, diag))
		return NULL;
	end = types->data + types->size;
	if (size >= LARGE_COPY)
		pages_fault_in(end + skip, size);
	if (!bytes)
		memset(end + skip, 0, size);
	else
		memcpy(end + skip, within < types->size ? types->data + within : bytes, size);
	btf_outgrow_image(btf);
	return end;
}

static int reserve_ids(struct btf *btf, size_t count, struct diag *diag)
{
	if (count > (size_t)INT32_MAX - btf_count(btf))
		return diag_fail(diag, -E2BIG, "BTF cannot hold over %d types", INT32_MAX);
	return vector_reserve(&btf->offsets, count) ? diag_no_memory(diag) : 0;
}

/* Makes the first staged record a type, for which an ID was reserved. Returns that ID. */
static int commit(struct btf *btf)
{
	btf->offsets.items[btf->offsets.count++] = btf->types.size;
	btf->types.size += btf_record_size((const void *)(btf->types.data + btf->types.size));
	btf_index_last_name(btf);
	return (int)btf_count(btf) - 1;
}

int btf_add_record(struct btf *btf, const char *name, uint32_t info, uint32_t size_or_type,
		   const void *tail, struct diag *diag)
{
	struct btf_type head = { .info = info, .size = size_or_type };
	uint32_t size = btf_record_size(&head);
	struct btf_type *record;
	int offset;

	if (!size)
		return diag_fail(diag, -EINVAL, "there is no BTF kind %u", btf_kind(&head));
	offset = btf_add_string(btf, name, diag);
	if (offset < 0 || reserve_ids(btf, 1, diag))
		return diag->code;
	record = stage(btf, sizeof(head), tail, size - sizeof(head), diag);
	if (!record)
		return diag->code;
	*record = head;
	record->name_off = offset;
	return commit(btf);
}

int btf_add_item(struct btf *btf, const char *name, const void *item, struct diag *diag)
{
	uint32_t last = btf_count(btf) - 1;
	const struct btf_type *type = btf->offsets.count ? btf_own_type(btf, last) : &btf_void;
	const struct btf_shape *shape = &btf_shapes[btf_kind(type)];
	size_t size = shape->item_words * sizeof(uint32_t);
	uint32_t *words;
	int offset;

	if (!size)
		return diag_fail(diag, -EINVAL, "the last type is not one that has members");
	if (btf_vlen(type) == BTF_MAX_VLEN)
		return diag_fail(diag, -ENOSPC, "%s '%s' is full: BTF allows %d members",
				 btf_kind_name(btf_kind(type)), btf_name_of(btf, last),
				 BTF_MAX_VLEN);
	offset = shape->item_has_name ? btf_add_string(btf, name, diag) : 0;
	words = offset < 0 ? NULL : stage(btf, 0, item, size, diag);
	if (!words)
		return diag->code;
	if (shape->item_has_name)
		words[0] = offset;
	btf->types.size += size;
	btf_own_type(btf, last)->info++;
	return 0;
}

int btf_add_int(struct btf *btf, const char *name, uint32_t size, uint32_t encoding,
		struct diag *diag)
{
	uint32_t format = encoding << 24 | size * 8;

	return btf_add_record(btf, name, btf_info(BTF_KIND_INT, 0, false), size, &format, diag);
}

int btf_add_array(struct btf *btf, uint32_t index_type, uint32_t element_type, uint32_t count,
		  struct diag *diag)
{
	struct btf_array array = { .type = element_type,
				   .index_type = index_type,
				   .nelems = count };

	return btf_add_record(btf, NULL, btf_info(BTF_KIND_ARRAY, 0, false), 0, &array, diag);
}

int btf_add_var(struct btf *btf, const char *name, uint32_t linkage, uint32_t type,
		struct diag *diag)
{
	struct btf_var var = { .linkage = linkage };

	return btf_add_record(btf, name, btf_info(BTF_KIND_VAR, 0, false), type, &var, diag);
}

/* Returns the string, or NULL after recording why it cannot be copied. */
static inline const char *string_to_copy(const struct btf *source, uint32_t offset,
					 struct diag *diag)
{
	const char *text = btf_string_at(source, offset);

	if (!text)
		diag_record(diag, -EINVAL, "cannot copy a type: its name at %u is past the strings",
			    offset);
	else if (*btf_name(source, offset - 1) &&
		 strnlen(text, LONGEST_SHARED_END) == LONGEST_SHARED_END)
		diag_record(diag, -E2BIG, "cannot copy a type: its name overlaps a very long one");
	else
		return text;
	return NULL;
}

/* Copies the strings of a staged record from `source`, and points the record at the copies. */
static int import_strings(struct btf *btf, const struct btf *source, struct btf_type *record,
			  struct diag *diag)
{
	btf_for_each_string(field, record) {
		const char *text = *field ? string_to_copy(source, *field, diag) : "";
		int offset = text ? btf_add_string(btf, text, diag) : diag->code;

		if (offset < 0)
			return offset;
		*field = offset;
	}
	return 0;
}

int btf_add_copy(struct btf *btf, const struct btf *source, const struct btf_type *type,
		 struct diag *diag)
{
	uint32_t size = btf_record_size(type);
	struct btf_type *record;

	if (!size)
		return diag_fail(diag, -EINVAL, "cannot copy a type of kind %u", btf_kind(type));
	record = reserve_ids(btf, 1, diag) ? NULL : stage(btf, 0, type, size, diag);
	if (!record || import_strings(btf, source, record, diag))
		return diag->code;
	return commit(btf);
}

/*
 * The state of btf__add_btf(), with two caches that spare most names a search. `recent` catches the
 * names of members and parameters, which repeat often. The runs exploit that compilation units with
 * the same headers have the same sequences of names, so a name is often the one that follows an
 * earlier match.
 */
struct import {
	struct btf *btf;
	const struct btf *source;
	struct diag *diag;
	uint32_t run, other_run; /* where the next names of the two latest runs are */
	struct {
		uint32_t from, to;
	} recent[RECENT_NAMES];
};

static inline bool goes_on_with(const struct btf *btf, uint32_t run, const char *text, size_t size)
{
	return size <= btf->strings.size - run && !memcmp(btf->strings.data + run, text, size);
}

static int import_name(struct import *import, uint32_t from)
{
	const char *text = from ? string_to_copy(import->source, from, import->diag) : "";
	struct btf *btf = import->btf;
	uint32_t run = import->run;
	size_t size;
	int to;

	if (!text || !btf_has_distinct_strings(btf))
		return text ? btf_add_string(btf, text, import->diag) : import->diag->code;
	size = strlen(text) + 1;
	if (goes_on_with(btf, run, text, size)) {
		import->run += size;
		return (int)run;
	}
	if (goes_on_with(btf, import->other_run, text, size)) {
		import->run = import->other_run + size;
		import->other_run = run;
		return (int)(import->run - size);
	}
	to = btf_add_string(btf, text, import->diag);
	if (to >= 0)
		import->other_run = to + size;
	return to;
}

static inline int import_record(struct import *import, struct btf_type *record, uint32_t shift)
{
	uint32_t first = import->source->first_id;

	btf_for_each_string(field, record) {
		uint32_t slot = hash_number(*field) % RECENT_NAMES;

		if (import->recent[slot].from != *field) {
			int to = import_name(import, *field);

			if (to < 0)
				return to;
			import->recent[slot].from = *field;
			import->recent[slot].to = to;
		}
		*field = import->recent[slot].to;
	}
	btf_for_each_id(id, record)
		*id += *id >= first ? shift : 0;
	return 0;
}

/* Appends all of `source`'s own types, renumbered, and returns the first one's ID. */
static int add_all(struct btf *btf, const struct btf *source, struct diag *diag)
{
	uint32_t first = btf_count(btf), count = source->offsets.count, start = btf->types.size;
	auto_free struct import *import = calloc(1, sizeof(*import));
	char *records;

	if (!import)
		return diag_no_memory(diag);
	if (source->base && source->base != btf->base)
		return diag_fail(diag, -EOPNOTSUPP,
				 "cannot append split BTF: it does not have the same base");
	if (btf_check_kinds_known(source, diag) || reserve_ids(btf, count, diag))
		return diag->code;
	records = stage(btf, 0, source->types.data, source->types.size, diag);
	if (!records)
		return diag->code;

	import->btf = btf;
	import->source = source;
	import->diag = diag;
	btf_expect_strings(btf, source->strings.size);
	for (uint32_t i = 0; i < count; i++) {
		const struct btf_type *ahead =
			(void *)(records + source->offsets.items[MIN(i + LOOKAHEAD, count - 1)]);

		/* In sorted BTF, consecutive types have their names far apart, so prefetch. */
		__builtin_prefetch(btf_name(source, ahead->name_off));
		if (import_record(import, (void *)(records + source->offsets.items[i]),
				  first - source->first_id))
			return diag->code;
	}
	btf->types.size += source->types.size;
	for (uint32_t i = 0; i < count; i++) {
		btf->offsets.items[btf->offsets.count++] = start + source->offsets.items[i];
		btf_index_last_name(btf);
	}
	return (int)first;
}

int btf__add_type(struct btf *btf, const struct btf *src_btf, const struct btf_type *src_type)
{
	DIAG(diag);

	return diag_result(&diag, btf_add_copy(btf, src_btf, src_type, &diag));
}

int btf__add_btf(struct btf *btf, const struct btf *src_btf)
{
	DIAG(diag);

	return diag_result(&diag, add_all(btf, src_btf, &diag));
}
