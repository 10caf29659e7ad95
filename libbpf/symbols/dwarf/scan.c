/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * Finds the units that may mention a name, without decoding them.
 *
 * A kernel has hundreds of megabytes of entries and no index. But an entry names its function by an
 * offset into the string section, or else by the text itself, so a unit that holds neither as raw
 * bytes cannot matter. A chance match only costs the time of reading that unit properly.
 * Walking every unit with libdw takes longer than the `dwarf` benchmark allows.
 */
#ifndef GRAFT_NO_DWARF
#include "base/hash.h"
#include "base/text.h"
#include "elf/debug_sections.h"
#include "symbols/dwarf/units.h"

/* With more than this many, nearly every unit would match by chance. */
enum { NEEDLE_LIMIT = 1 << 16 };

/* The first fits the CPU's cache. The second holds a unit's header and its own entry. */
enum { WINDOW_SIZE = 128 * 1024, UNIT_START_SIZE = 128 };

#define ALL_PATTERNS UINT64_MAX

/* Four bytes that give a pattern away. */
struct needle {
	uint32_t bytes;
	uint64_t patterns;
};

struct needles {
	uint8_t starts[1 << 16]; /* whether any has these two bytes first */
	struct hash_table index;
	VECTOR(struct needle) all;
	uint64_t everywhere; /* patterns that match too many strings */
	uint64_t open_ended; /* patterns that may match a scope, where a unit has those */
	uint64_t without_text; /* patterns with too little plain text to be recognised by */
	uint8_t window[WINDOW_SIZE];
};

/* How a unit's functions get their names. */
struct naming {
	bool by_text, by_index, elsewhere, borrows;
};

static uint16_t two_bytes(const void *at)
{
	uint16_t bytes;

	memcpy(&bytes, at, sizeof(bytes));
	return bytes;
}

static struct needle *needle_find(const struct needles *needles, uint32_t bytes)
{
	hash_table_for_each(match, &needles->index, hash_number(bytes))
		if (needles->all.items[match.value].bytes == bytes)
			return &needles->all.items[match.value];
	return NULL;
}

static int needle_add(struct needles *needles, uint32_t bytes, uint64_t pattern)
{
	struct needle *known = needle_find(needles, bytes);

	if (known) {
		known->patterns |= pattern;
		return 0;
	}
	if (needles->all.count == NEEDLE_LIMIT) {
		needles->everywhere |= pattern;
		return 0;
	}
	needles->starts[two_bytes(&bytes)] = 1;
	return vector_push(&needles->all, (struct needle){ bytes, pattern })
		       ?: hash_table_add(&needles->index, hash_number(bytes),
					 needles->all.count - 1);
}

/* The longest run of bytes that every match holds. The terminator counts. */
static const char *plain_text(const char *pattern, size_t *length)
{
	const char *best = pattern;

	*length = 0;
	for (const char *run = pattern;; run++) {
		size_t size = strcspn(run, "*?");

		if (size + !run[size] > *length) {
			best = run;
			*length = size + !run[size];
		}
		run += size;
		if (!*run)
			return best;
	}
}

/* The linker stores a string that is the end of another only once, so every suffix counts. */
static int add_suffixes(struct needles *needles, const struct cursor *strings, const char *string,
			const char *pattern, uint64_t bit)
{
	for (; *string; string++) {
		uint32_t offset = (const uint8_t *)string - strings->at;

		if (glob_matches(pattern, string) &&
		    needle_add(needles, strings->swapped ? __builtin_bswap32(offset) : offset, bit))
			return -ENOMEM;
	}
	return 0;
}

static int add_pattern(struct needles *needles, const struct cursor *strings, const char *pattern,
		       uint64_t bit)
{
	const char *at = (const char *)strings->at, *found;
	const char *last = strings->left ? memrchr(at, 0, strings->left) : NULL;
	size_t length;
	const char *text = plain_text(pattern, &length);
	uint32_t bytes;

	while (last && at <= last && !(needles->everywhere & bit) &&
	       (found = memmem(at, last + 1 - at, text, length))) {
		const char *before = memrchr(at, 0, found - at);

		if (add_suffixes(needles, strings, before ? before + 1 : at, pattern, bit))
			return -ENOMEM;
		at = found + strlen(found) + 1;
	}
	if (length < sizeof(bytes)) {
		needles->without_text |= bit;
		return 0;
	}
	memcpy(&bytes, text, sizeof(bytes));
	return needle_add(needles, bytes, bit);
}

/* An entry has only the last part of a name, and a template's has its arguments too. */
static int add_name(struct needles *needles, const struct cursor *strings, const char *name,
		    uint64_t bit)
{
	struct name_pattern pattern;
	char instance[sizeof(pattern.stem) + sizeof("<*")];

	name_pattern_init(&pattern, name);
	needles->open_ended |= pattern.is_open_ended ? bit : 0;
	strcpy(stpcpy(instance, pattern.stem), "<*");
	return add_pattern(needles, strings, pattern.stem, bit)
		       ?: is_glob(pattern.stem) ? 0
						: add_pattern(needles, strings, instance, bit);
}

static uint64_t patterns_at(const struct needles *needles, const uint8_t *at)
{
	const struct needle *needle;
	uint32_t bytes;

	if (!needles->starts[two_bytes(at)])
		return 0;
	memcpy(&bytes, at, sizeof(bytes));
	needle = needle_find(needles, bytes);
	return needle ? needle->patterns : 0;
}

static uint64_t patterns_in(const struct needles *needles, struct cursor bytes)
{
	enum { STRIDE = 16 };
	size_t sites = bytes.left < 4 ? 0 : bytes.left - 3, at = 0;
	uint64_t patterns = 0;

	for (; at + STRIDE <= sites; at += STRIDE) {
		uint8_t any = 0;

#pragma GCC unroll 16
		for (size_t i = 0; i < STRIDE; i++)
			any |= needles->starts[two_bytes(bytes.at + at + i)];
		for (size_t i = 0; any && i < STRIDE; i++)
			patterns |= patterns_at(needles, bytes.at + at + i);
	}
	for (; at < sites; at++)
		patterns |= patterns_at(needles, bytes.at + at);
	return patterns;
}

/* Windows overlap, so that a needle across the end of one is whole in the next. */
static uint64_t patterns_in_unit(const struct debug_info *info, struct needles *needles,
				 struct cursor unit)
{
	enum { OVERLAP = sizeof(uint32_t) - 1 };
	uint64_t patterns = 0;

	for (size_t at = 0; at + OVERLAP < unit.left; at += WINDOW_SIZE - OVERLAP) {
		size_t size = MIN(unit.left - at, (size_t)WINDOW_SIZE);
		const uint8_t *window =
			elf_glance_at(info->file, unit.at + at, size, needles->window);

		patterns |= patterns_in(needles, cursor_over(window, size, false));
	}
	/* libdw goes on to the next unit. */
	elf_expect_read(info->file, unit.at + unit.left, UNIT_START_SIZE);
	return patterns;
}

static void note_attribute(struct naming *naming, uint64_t attribute, uint64_t form)
{
	if (attribute == DW_AT_abstract_origin || attribute == DW_AT_specification)
		naming->borrows |= form < DW_FORM_ref1 || form > DW_FORM_ref_udata;
	else if (attribute != DW_AT_name || form == DW_FORM_strp)
		return;
	else if (form == DW_FORM_string)
		naming->by_text = true;
	else if (form == DW_FORM_strx || (form >= DW_FORM_strx1 && form <= DW_FORM_strx4))
		naming->by_index = true;
	else
		naming->elsewhere = true;
}

/* The abbreviations list every form that a unit's entries use. */
static struct naming naming_of(const struct debug_info *info, Dwarf_Die *unit)
{
	struct cursor table = info->abbreviations;
	struct naming naming = {};
	Dwarf_Off offset;
	Dwarf_Die same;

	if (!dw.cu_die(unit->cu, &same, NULL, &offset, NULL, NULL, NULL, NULL))
		return (struct naming){ .borrows = true };
	cursor_take(&table, offset);
	while (cursor_uleb128(&table)) {
		uint64_t tag = cursor_uleb128(&table), attribute;
		bool matters = tag == DW_TAG_subprogram || tag == DW_TAG_inlined_subroutine ||
			       tag == DW_TAG_structure_type || tag == DW_TAG_union_type ||
			       tag == DW_TAG_class_type;

		cursor_u8(&table);
		do {
			uint64_t form;

			attribute = cursor_uleb128(&table);
			form = cursor_uleb128(&table);
			if (form == DW_FORM_implicit_const)
				cursor_uleb128(&table);
			if (matters)
				note_attribute(&naming, attribute, form);
		} while (attribute);
	}
	return naming;
}

/* A unit that names strings by index has its offsets in a table, which its base points into. */
static uint64_t patterns_in_index(const struct debug_info *info, const struct needles *needles,
				  Dwarf_Die *unit)
{
	enum { HEADER_SIZE = 8 };
	struct cursor table = info->string_offsets;
	uint8_t offset_size;

	cursor_take(&table, die_number(unit, DW_AT_str_offsets_base, 0) - HEADER_SIZE);
	table = cursor_contribution(&table, &offset_size);
	return table.overrun || !table.left ? ALL_PATTERNS : patterns_in(needles, table);
}

static int consider_unit(struct debug_info *info, struct needles *needles, Dwarf_Die *die)
{
	struct cursor bytes = unit_bytes(info, die);
	struct naming naming =
		bytes.left ? naming_of(info, die) : (struct naming){ .borrows = true };
	struct candidate_unit unit = { *die, needles->everywhere, naming.borrows };

	if (naming.borrows || naming.elsewhere) {
		unit.patterns = ALL_PATTERNS;
		return vector_push(&info->candidates, unit);
	}
	if (needles->open_ended && !unit_is_c(die))
		unit.patterns |= needles->open_ended;
	if (naming.by_text)
		unit.patterns |= needles->without_text;
	if (naming.by_index)
		unit.patterns |= patterns_in_index(info, needles, die);
	unit.patterns |= patterns_in_unit(info, needles, bytes);
	return unit.patterns ? vector_push(&info->candidates, unit) : 0;
}

struct scan {
	struct debug_info *info;
	struct needles *needles;
	struct diag *diag;
};

static int scan_unit(struct candidate_unit *unit, void *context)
{
	struct scan *scan = context;

	return consider_unit(scan->info, scan->needles, &unit->die);
}

static int scan_units(void *context)
{
	struct scan *scan = context;
	struct debug_info *info = scan->info;

	for (size_t i = 0; i < info->patterns.count; i++)
		if (add_name(scan->needles, &info->line_sections.strings, info->patterns.items[i],
			     UINT64_C(1) << i % 64))
			return diag_no_memory(scan->diag);
	return debug_for_each_unit(info, NULL, scan_unit, scan, scan->diag);
}

int debug_scan(struct debug_info *info, struct diag *diag)
{
	auto_free struct needles *needles = calloc(1, sizeof(*needles));
	int err;

	if (!needles)
		return diag_no_memory(diag);
	info->candidates.count = 0;
	err = debug_guard(scan_units, &(struct scan){ info, needles, diag }, diag);
	info->patterns_scanned = err ? 0 : info->patterns.count;
	hash_table_free(&needles->index);
	vector_free(&needles->all);
	return err;
}
#endif
