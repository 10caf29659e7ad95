/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * Making a compiler lay a dumped struct out as its BTF says. BTF has offsets and sizes but no
 * attributes, so packing is inferred, and gaps are filled with unnamed bit-fields.
 */
#include "btf/dump.h"

static uint32_t find_alignment(struct btf_dump *dump, uint32_t id);

/*
 * Returns the alignment of the type as it is printed, or 1 for a type such as void that has none.
 */
static inline uint32_t alignment_of(struct btf_dump *dump, uint32_t id)
{
	uint32_t known = id < dump->marks.count ? dump->marks.items[id].alignment : 0;

	return known ?: find_alignment(dump, id);
}

static uint32_t find_alignment(struct btf_dump *dump, uint32_t id)
{
	const struct btf_type *type = dump_enter(dump, id);
	int alignment;

	if (!type)
		return 1;
	if (btf_is_composite(type))
		alignment = (int)dump_layout_of(dump, type, 0).alignment;
	else if (btf_is_array(type))
		alignment = (int)alignment_of(dump, btf_array(type)->type);
	else if (btf_is_typedef(type) || btf_is_mod(type))
		alignment = (int)alignment_of(dump, type->type);
	else
		alignment = btf_alignment_of(dump->btf, id, NULL);
	dump_leave(dump);
	if (alignment < 1 || dump_failed(dump))
		return 1;
	dump->marks.items[id].alignment = alignment;
	return alignment;
}

/* Returns the size, or a negative number for a type that has none. */
static inline int64_t size_of(struct btf_dump *dump, uint32_t id)
{
	int64_t size = id < dump->marks.count ? dump->marks.items[id].size : 0;

	if (size)
		return size;
	size = btf_size_of(dump->btf, id, NULL);
	if (size > 0 && size <= DUMP_SMALL_SIZE && id < dump->marks.count)
		dump->marks.items[id].size = size;
	return size;
}

/* Whether a member could not start at bit `offset`, were the struct not packed. */
static inline bool would_be_moved(struct btf_dump *dump, const struct btf_type *type,
				  uint32_t index, uint64_t offset, uint32_t alignment)
{
	uint32_t id = btf_members(type)[index].type, width = btf_member_bitfield_size(type, index);
	uint32_t excess = offset % (8 * (uint64_t)alignment);

	if (!width)
		return excess != 0;
	/* A bit-field lies within one aligned unit of its type. */
	return excess + width > 8 * size_of(dump, id);
}

struct dump_layout dump_layout_of(struct btf_dump *dump, const struct btf_type *type, int level)
{
	struct dump_layout layout = { .type = type, .alignment = 1, .level = level };
	bool misplaced = false;

	for (uint32_t i = 0; i < btf_vlen(type); i++) {
		uint32_t alignment = alignment_of(dump, btf_members(type)[i].type);

		misplaced |=
			would_be_moved(dump, type, i, btf_member_bit_offset(type, i), alignment);
		layout.alignment = MAX(layout.alignment, alignment);
	}
	if (misplaced || type->size % layout.alignment) {
		layout.alignment = 1;
		layout.packed = true;
	}
	return layout;
}

/* An unnamed bit-field of the integer type that has `unit` bits. */
static void print_filler(struct btf_dump *dump, int level, uint32_t unit, uint64_t width)
{
	dump_new_line(dump, level);
	if (unit == 8 * dump->pointer_size)
		dump_text(dump, "long: ");
	else
		dump_text(dump, unit == 32 ? "int: " : unit == 16 ? "short: " : "char: ");
	dump_unsigned(dump, width);
	dump_text(dump, ";");
}

/* The narrowest integer type that holds so many bits. */
static uint32_t unit_for(uint64_t width)
{
	uint32_t unit = 8;

	while (unit < width)
		unit *= 2;
	return unit;
}

/* Whether the compiler would move what is printed next to `boundary`, even without a filler. */
static bool reaches_boundary(const struct dump_layout *layout, uint64_t boundary, uint64_t target,
			     uint32_t alignment)
{
	if (boundary == target)
		return round_up(layout->end, 8 * (uint64_t)alignment) == boundary;
	/* A filler that would straddle the boundary is moved up to it, unless it is packed. */
	return !layout->packed && target - boundary > boundary - layout->end;
}

/* Fills the gap up to bit `target`, where something of that alignment follows. */
static void pad(struct btf_dump *dump, const struct dump_layout *layout, uint64_t target,
		uint32_t alignment, bool between_bit_fields)
{
	uint32_t unit = 8 * dump->pointer_size;
	uint64_t at = layout->end, boundary;

	if (at >= target)
		return;
	while (unit > 8 && round_up(at, unit) > target)
		unit /= 2;
	boundary = round_up(at, unit);
	if (at < boundary && boundary <= target) {
		if (between_bit_fields)
			print_filler(dump, layout->level, unit, boundary - at);
		else if (!reaches_boundary(layout, boundary, target, alignment))
			print_filler(dump, layout->level, unit, 0);
		at = boundary;
	}
	/* A gap that cannot be filled within the limit is refused before its first line. */
	if ((target - at) / unit > dump->steps_left)
		dump->steps_left = 0;
	for (; target - at >= unit && dump_step(dump); at += unit)
		print_filler(dump, layout->level, unit, unit);
	if (at < target && !dump_failed(dump))
		print_filler(dump, layout->level, unit_for(target - at), target - at);
}

void dump_pad_to_member(struct btf_dump *dump, struct dump_layout *layout, uint32_t index)
{
	uint32_t id = btf_members(layout->type)[index].type;
	uint64_t offset = btf_member_bit_offset(layout->type, index);
	uint32_t width = btf_member_bitfield_size(layout->type, index);
	int64_t size = width ? 0 : size_of(dump, id);
	uint64_t end;

	if (offset > layout->end) {
		uint32_t alignment = alignment_of(dump, id);
		bool moves = !layout->packed &&
			     would_be_moved(dump, layout->type, index, layout->end, alignment);

		pad(dump, layout, offset, moves ? alignment : 1, layout->after_bit_field && width);
	}
	end = offset + width + 8 * (uint64_t)MAX(size, 0);
	layout->end = btf_is_union(layout->type) ? MAX(layout->end, end) : end;
	layout->after_bit_field = width != 0;
}

/* A union grows only by a larger member, so its fillers go into an anonymous struct. */
static void pad_union(struct btf_dump *dump, const struct dump_layout *layout)
{
	struct dump_layout filler = { .alignment = 1, .level = layout->level + 1 };
	uint64_t size = 8 * (uint64_t)layout->type->size;

	if (!layout->end || round_up(layout->end, 8 * (uint64_t)layout->alignment) >= size)
		return;
	dump_new_line(dump, layout->level);
	dump_text(dump, "struct {");
	pad(dump, &filler, size, 1, false);
	dump_new_line(dump, layout->level);
	dump_text(dump, "};");
}

void dump_pad_to_end(struct btf_dump *dump, struct dump_layout *layout)
{
	if (btf_is_struct(layout->type))
		pad(dump, layout, 8 * (uint64_t)layout->type->size, layout->alignment, false);
	else
		pad_union(dump, layout);
}
