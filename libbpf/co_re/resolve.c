/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * Computes the value of a CO-RE relocation (an offset, a size, a type ID and so on) twice: in the
 * object's BTF, to check the instruction, and in the kernel's, to patch it.
 */
#include "co_re/resolve.h"

#include <inttypes.h>

/* The bytes to load in order to read a field, and where its bits are in them. */
struct window {
	uint64_t offset, size;
	uint64_t first_bit, bit_count;
};

static int window_of(const struct co_re_place *place, struct window *window, struct diag *diag)
{
	int64_t size = btf_size_of(place->btf, place->type, diag);

	if (size < 0)
		return (int)size;
	if (!place->bit_size) {
		*window = (struct window){ place->bit_offset / 8, size, place->bit_offset % 8,
					   size * 8 };
		return 0;
	}
	/* In a packed struct, a bit-field may straddle the aligned units of its declared type. */
	for (; size > 0 && size <= 16; size *= 2) {
		uint64_t first_bit = place->bit_offset % (size * 8);

		*window = (struct window){ (place->bit_offset - first_bit) / 8, size, first_bit,
					   place->bit_size };
		if (first_bit + place->bit_size <= (uint64_t)size * 8)
			return 0;
		if (size >= 8)
			break;
	}
	return diag_fail(
		diag, -E2BIG,
		"the bit-field cannot be read: no aligned load of up to 8 bytes covers its "
		"%u bits at bit %" PRIu64,
		place->bit_size, place->bit_offset);
}

static bool is_signed(const struct btf_type *type)
{
	if (btf_is_any_enum(type))
		return btf_kflag(type);
	return btf_is_int(type) && (btf_int_encoding(type) & BTF_INT_SIGNED);
}

/* Notes what a load or store of the field accesses. For an array, that is its first element. */
static void note_access(const struct co_re_place *place, struct co_re_value *value)
{
	uint32_t id;
	const struct btf_type *type = btf_skip(place->btf, place->type, &id);
	int64_t size;

	for (int depth = 0; btf_is_array(type) && depth < BTF_CHAIN_LIMIT; depth++)
		type = btf_skip(place->btf, btf_array(type)->type, &id);
	size = btf_size_of(place->btf, id, NULL);
	value->access_size = MAX(size, 0);
	if (btf_is_ptr(type))
		value->access_type = CO_RE_POINTER;
	else if (btf_is_int(type) && !is_signed(type))
		value->access_type = CO_RE_UNSIGNED;
}

static int measure_field(enum bpf_core_relo_kind code, const struct co_re_place *place,
			 struct co_re_value *value, struct diag *diag)
{
	struct window window = {};
	int err = window_of(place, &window, diag);

	if (err)
		return err;
	if (!place->is_member && code != BPF_CORE_FIELD_BYTE_OFFSET &&
	    code != BPF_CORE_FIELD_BYTE_SIZE)
		return diag_fail(diag, -EINVAL, "an array's element has only an offset and a size");
	/* For a bit-field, the compiler may have chosen other bytes to load than we do. */
	value->predictable = !place->bit_size || code == BPF_CORE_FIELD_SIGNED ||
			     code == BPF_CORE_FIELD_RSHIFT_U64;
	switch (code) {
	case BPF_CORE_FIELD_BYTE_OFFSET:
		value->number = window.offset;
		if (!place->bit_size)
			note_access(place, value);
		break;
	case BPF_CORE_FIELD_BYTE_SIZE:
		value->number = window.size;
		break;
	case BPF_CORE_FIELD_SIGNED:
		value->number = is_signed(btf_skip(place->btf, place->type, NULL));
		break;
	case BPF_CORE_FIELD_LSHIFT_U64:
		value->number = HOST_IS_BIG_ENDIAN ? 64 - window.size * 8 + window.first_bit
						   : 64 - window.first_bit - window.bit_count;
		break;
	default:
		value->number = 64 - window.bit_count;
	}
	return 0;
}

static int measure(enum bpf_core_relo_kind code, const struct co_re_place *place,
		   struct co_re_value *value, struct diag *diag)
{
	int64_t size;

	*value = (struct co_re_value){ .predictable = true };
	switch (code) {
	case BPF_CORE_FIELD_EXISTS:
	case BPF_CORE_TYPE_EXISTS:
	case BPF_CORE_TYPE_MATCHES:
	case BPF_CORE_ENUMVAL_EXISTS:
		value->number = 1;
		return 0;
	case BPF_CORE_TYPE_ID_LOCAL:
	case BPF_CORE_TYPE_ID_TARGET:
		/*
		 * Not predictable: static linking renumbers types without updating the
		 * instructions.
		 */
		*value = (struct co_re_value){ .number = place->root };
		return 0;
	case BPF_CORE_TYPE_SIZE:
		size = btf_size_of(place->btf, place->root, diag);
		value->number = size;
		return size < 0 ? (int)size : 0;
	case BPF_CORE_ENUMVAL_VALUE:
		value->number = place->enumerator_value;
		return 0;
	default:
		return measure_field(code, place, value, diag);
	}
}

static int ambiguous(const struct co_re_place *first, const struct co_re_place *second,
		     struct diag *diag)
{
	diag_fail(diag, -EINVAL,
		  "it is ambiguous: the kernel has two such types, '%s' [%u] and '%s' [%u], which "
		  "give different answers",
		  btf_name_of(first->btf, first->root), first->root,
		  btf_name_of(second->btf, second->root), second->root);
	return diag_hint(diag, "first use a field that only the intended one has");
}

int co_re_resolve(const struct co_re_access *access, struct co_re_candidates *candidates,
		  struct co_re_patch *patch, struct diag *diag)
{
	struct co_re_place first = {};
	size_t kept = 0;
	int err;

	*patch = (struct co_re_patch){};
	err = measure(access->code, &access->place, &patch->own, diag);
	if (err)
		return err;
	if (!co_re_needs_target(access->code)) {
		patch->target = patch->own;
		/* GCC records the ID 0 for a type that it has left out of the BTF. */
		patch->missing = !access->place.root;
		return 0;
	}
	vector_for_each(candidate, candidates) {
		struct co_re_place place;
		struct co_re_value value;
		int found =
			co_re_access_follow(access, candidate->btf, candidate->id, &place, diag);

		if (found == 0)
			continue;
		err = found < 0 ? found : measure(access->code, &place, &value, diag);
		if (err)
			return err;
		if (kept == 0) {
			first = place;
			patch->target = value;
		} else if (place.bit_offset != first.bit_offset ||
			   value.number != patch->target.number) {
			return ambiguous(&first, &place, diag);
		}
		candidates->items[kept++] = *candidate;
	}
	if (kept)
		candidates->count = kept;
	patch->missing = !kept && !access->kind->optional;
	return 0;
}
