/* SPDX-License-Identifier: BSD-2-Clause */
/* Targets for BTF and .BTF.ext. Whatever the library makes of sound input, it must read back. */
#include <bpf/btf.h>
#include <stdio.h>

#include "btf/adapt.h"
#include "btf/dump.h"
#include "btf/ext.h"
#include "btf/open.h"
#include "fuzz/fuzz.h"

/* More types or more text add time, and no paths. A struct's size alone can ask for megabytes. */
enum { TYPES_VISITED = 64, TEXT_WANTED = 64 << 10 };

struct reader {
	struct btf_dump *dump;
	size_t length;
};

static void require_readable(const struct btf *btf)
{
	uint32_t size;
	const void *raw = btf__raw_data(btf, &size);
	auto_btf struct btf *copy = btf__new_split(raw, size, btf->base);

	require(copy);
}

static void format_text(void *context, const char *format, va_list arguments)
{
	struct reader *reader = context;

	reader->length += vsnprintf(NULL, 0, format, arguments);
	if (reader->length > TEXT_WANTED)
		dump_fail(reader->dump, -ECANCELED, "enough");
}

/* The input also serves as the value of each type. */
static void examine(const struct btf *btf, const uint8_t *data, size_t size)
{
	LIBBPF_OPTS(btf_dump_type_data_opts, options, .compact = size & 1, .emit_zeroes = size & 2,
		    .emit_strings = size & 4);
	struct reader reader = {};
	struct btf_dump *dump = btf_dump__new(btf, format_text, &reader, NULL);

	require(dump);
	reader.dump = dump;
	for (uint32_t id = 0; id < MIN(btf_count(btf), (uint32_t)TYPES_VISITED); id++) {
		btf__resolve_size(btf, id);
		btf__resolve_type(btf, id);
		btf__align_of(btf, id);
		btf__find_by_name(btf, btf_name_of(btf, id));
		/* Each call may work up to the dumper's limit, which is worth reaching once. */
		if (btf_dump__dump_type(dump, id) == -E2BIG ||
		    btf_dump__emit_type_decl(dump, id, NULL) == -E2BIG)
			break;
		btf_dump__dump_type_data(dump, id, data, size, &options);
		if (!dump->steps_left || reader.length > TEXT_WANTED)
			break;
	}
	btf_dump__free(dump);
}

static void adapt(const struct btf *btf, uint32_t missing)
{
	auto_btf struct btf *copy = NULL;
	DIAG(diag);

	require(btf_clone(btf, &copy, &diag) == 0);
	if (btf_mend_names(copy, &diag) == 0)
		require(!btf_has_foreign_names(copy));
	btf_downgrade(copy, missing, &diag);
	require_readable(copy);
}

static void deduplicate(struct btf *btf)
{
	if (btf__dedup(btf, NULL) == 0)
		require_readable(btf);
}

/* Takes a copy of the types the way that a module's go. */
static void split(struct btf *base)
{
	auto_btf struct btf *module = btf__new_empty_split(base), *outline = NULL, *moved = NULL;

	require(module);
	btf__add_btf(module, base);
	btf__add_ptr(module, (int)btf_count(base) - 1);
	deduplicate(module);
	if (btf__distill_base(module, &outline, &moved))
		return;
	require_readable(moved);
	if (btf__relocate(moved, base) == 0)
		require_readable(moved);
}

void fuzz_btf(const uint8_t *data, size_t size)
{
	auto_btf struct btf *btf = btf__new(data, size);

	if (!btf)
		return;
	examine(btf, data, size);
	adapt(btf, btf->strings.size);
	split(btf);
	btf__add_btf(btf, btf);
	deduplicate(btf);
}

static int read_field(uint32_t *field, void *sum)
{
	*(uint32_t *)sum += *field;
	return 0;
}

void fuzz_btf_ext(const uint8_t *data, size_t size)
{
	auto_btf_ext struct btf_ext *ext = btf_ext__new(data, size), *swapped = NULL;
	uint32_t raw_size, sum = 0, swapped_sum = 0;
	const void *raw;

	if (!ext)
		return;
	require(btf_ext__set_endianness(ext, !ext->big_endian) == 0);
	raw = btf_ext__raw_data(ext, &raw_size);
	swapped = btf_ext__new(raw, raw_size);
	require(swapped);
	btf_ext_visit_ids(ext, read_field, &sum);
	btf_ext_visit_strings(ext, read_field, &sum);
	btf_ext_visit_ids(swapped, read_field, &swapped_sum);
	btf_ext_visit_strings(swapped, read_field, &swapped_sum);
	require(sum == swapped_sum);
}
