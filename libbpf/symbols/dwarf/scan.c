/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * Finds the units that may mention a name, without decoding them.
 *
 * A kernel has hundreds of megabytes of DWARF entries and no index, and walking every unit with
 * libdw is too slow (see the `dwarf` benchmark). But an entry gives its name either as an offset
 * into the string section or as inline text. So we first find the offsets of the matching strings,
 * and then search each unit's raw bytes for those offsets and for the text. A unit with neither can
 * be skipped. A false match only costs the time to decode that unit. For a name such as
 * "shop::Cart::add", a C++ unit must also mention the scopes.
 */
#ifndef GRAFT_NO_DWARF
#include "base/hash.h"
#include "base/text.h"
#include "elf/debug_sections.h"
#include "symbols/dwarf/units.h"

/* With more than this many, nearly every unit would match by chance. */
enum { NEEDLE_LIMIT = 1 << 16 };

/* The most characters that are compared to find which suffixes of one string match a glob. */
enum { EFFORT_LIMIT = 1 << 24 };

/* A window fits in the CPU's cache. UNIT_START_SIZE covers a unit's header and its first entry. */
enum { WINDOW_SIZE = 128 * 1024, UNIT_START_SIZE = 128 };

#define ALL_PATTERNS UINT64_MAX

/*
 * Which patterns were seen, with one bit for each pattern. Element 0 is for the name itself, and
 * the others are for its scopes.
 */
struct mentions {
	uint64_t of[1 + PATTERN_SCOPES];
};

/* One component of a pattern, which the strings are compared with. */
struct term {
	const char *glob;
	const char *text; /* the longest run of bytes that every match holds */
	size_t length;
	char last; /* that every match ends in, or 0 */
	struct mentions means;
};

/*
 * Four bytes whose presence suggests a term: the offset of a matching string, or the start of the
 * term's text.
 */
struct needle {
	uint32_t bytes;
	struct mentions means;
};

struct needles {
	/* A quick filter: whether any needle starts with these two bytes. */
	uint8_t starts[1 << 16];
	struct hash_table index;
	VECTOR(struct needle) all;
	VECTOR(struct term) terms;
	struct mentions everywhere; /* terms that are assumed to be in every unit */
	struct mentions without_text; /* terms with too little plain text to make a needle */
	/* Patterns whose wildcard may match a scope, in languages with scopes. */
	uint64_t open_ended;
	uint8_t window[WINDOW_SIZE];
};

/* The ways in which a unit's entries store their names. */
struct naming {
	bool by_text, by_index, elsewhere, borrows;
	bool has_scopes, has_type_units;
};

static void mention(struct mentions *known, const struct mentions *more)
{
	for (size_t i = 0; i < ARRAY_SIZE(known->of); i++)
		known->of[i] |= more->of[i];
}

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

static int needle_add(struct needles *needles, uint32_t bytes, const struct mentions *means)
{
	struct needle *known = needle_find(needles, bytes);

	if (known) {
		mention(&known->means, means);
		return 0;
	}
	if (needles->all.count == NEEDLE_LIMIT) {
		mention(&needles->everywhere, means);
		return 0;
	}
	needles->starts[two_bytes(&bytes)] = 1;
	return vector_push(&needles->all, (struct needle){ bytes, *means })
		       ?: hash_table_add(&needles->index, hash_number(bytes),
					 needles->all.count - 1);
}

/* Returns the longest run of the pattern without wildcards. A run at the end includes the NUL. */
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

static int add_term(struct debug_info *info, struct needles *needles, const char *glob,
		    struct mentions means)
{
	struct term term = { arena_strdup(&info->arena, glob), .means = means };
	uint32_t bytes;

	if (!term.glob)
		return -ENOMEM;
	term.last = is_glob(strchr(glob, '\0') - 1) ? 0 : strchr(glob, '\0')[-1];
	term.text = plain_text(term.glob, &term.length);
	term.text = arena_copy(&info->arena, term.text, term.length);
	if (!term.text)
		return -ENOMEM;
	if (term.length < sizeof(bytes)) {
		mention(&needles->without_text, &means);
		return vector_push(&needles->terms, term);
	}
	memcpy(&bytes, term.text, sizeof(bytes));
	return needle_add(needles, bytes, &means) ?: vector_push(&needles->terms, term);
}

/*
 * Adds a term for the name and for each scope, since an entry has only one component of a qualified
 * name. A template's entry has its arguments too, hence the "<*>".
 */
static int add_pattern(struct debug_info *info, struct needles *needles, const char *text,
		       uint64_t bit)
{
	struct name_pattern pattern;

	name_pattern_init(&pattern, text);
	needles->open_ended |= pattern.is_open_ended ? bit : 0;
	for (size_t i = 0; i <= PATTERN_SCOPES; i++) {
		const char *part = i ? pattern.scopes[i - 1] : pattern.stem;
		char instance[PATTERN_WORD_SIZE + sizeof("<*>")];
		struct mentions means = {};

		means.of[i] = bit;
		strcpy(stpcpy(instance, part), "<*>");
		if (!*part || text_equal(part, "*"))
			mention(&needles->everywhere, &means);
		else if (add_term(info, needles, part, means) ||
			 (!is_glob(part) && add_term(info, needles, instance, means)))
			return -ENOMEM;
	}
	return 0;
}

/* `size` includes the terminator. */
static bool may_match(const struct term *term, const char *string, size_t size)
{
	if (size < MAX(term->length, 2) || (term->last && term->last != string[size - 2]))
		return false;
	if (term->length && !term->text[term->length - 1])
		return !memcmp(string + size - term->length, term->text, term->length);
	return strstr(string, term->text);
}

/*
 * The linker merges a string into any longer one that ends with it, so every suffix can be some
 * entry's name.
 */
static int add_suffixes(struct needles *needles, const struct term *term, const char *string,
			size_t size, uint32_t offset, bool swapped)
{
	bool starts_anyhow = *term->glob == '*' || *term->glob == '?';
	size_t effort = 0;

	for (uint32_t i = 0; string[i] && effort < EFFORT_LIMIT; i++) {
		if (!starts_anyhow && *term->glob != string[i])
			continue;
		effort += size;
		if (glob_matches(term->glob, string + i) &&
		    needle_add(needles, swapped ? __builtin_bswap32(offset + i) : offset + i,
			       &term->means))
			return -ENOMEM;
	}
	if (effort >= EFFORT_LIMIT)
		mention(&needles->everywhere, &term->means);
	return 0;
}

static int consider_string(struct needles *needles, const char *string, size_t size,
			   uint32_t offset, bool swapped)
{
	vector_for_each(term, &needles->terms)
		if (may_match(term, string, size) &&
		    add_suffixes(needles, term, string, size, offset, swapped))
			return -ENOMEM;
	return 0;
}

/*
 * A C++ program can have hundreds of megabytes of strings, so they are read through the window too.
 */
static int scan_strings(const struct debug_info *info, struct needles *needles)
{
	const struct cursor *strings = &info->line_sections.strings;

	for (size_t done = 0; done < strings->left && needles->terms.count;) {
		size_t size = MIN(strings->left - done, (size_t)WINDOW_SIZE);
		const char *window = (const char *)elf_glance_at(info->file, strings->at + done,
								 size, needles->window);
		const char *at = window, *end;

		for (; (end = memchr(at, 0, window + size - at)); at = end + 1)
			if (consider_string(needles, at, end + 1 - at, done + (at - window),
					    strings->swapped))
				return -ENOMEM;
		/*
		 * If one string fills the window, or there are too many needles, no unit can be
		 * ruled out.
		 */
		if (at == window || needles->all.count == NEEDLE_LIMIT) {
			memset(&needles->everywhere, UINT8_MAX, sizeof(needles->everywhere));
			break;
		}
		done += at - window;
	}
	return 0;
}

static void search_at(const struct needles *needles, const uint8_t *at, struct mentions *found)
{
	const struct needle *needle;
	uint32_t bytes;

	if (!needles->starts[two_bytes(at)])
		return;
	memcpy(&bytes, at, sizeof(bytes));
	needle = needle_find(needles, bytes);
	if (needle)
		mention(found, &needle->means);
}

static void search_bytes(const struct needles *needles, struct cursor bytes, struct mentions *found)
{
	enum { STRIDE = 16 };
	size_t positions = bytes.left < 4 ? 0 : bytes.left - 3, at = 0;

	for (; at + STRIDE <= positions; at += STRIDE) {
		uint8_t any = 0;

#pragma GCC unroll 16
		for (size_t i = 0; i < STRIDE; i++)
			any |= needles->starts[two_bytes(bytes.at + at + i)];
		for (size_t i = 0; any && i < STRIDE; i++)
			search_at(needles, bytes.at + at + i, found);
	}
	for (; at < positions; at++)
		search_at(needles, bytes.at + at, found);
}

/* Windows overlap, so that a needle across the end of one is whole in the next. */
static void search_unit(const struct debug_info *info, struct needles *needles, struct cursor unit,
			struct mentions *found)
{
	enum { OVERLAP = sizeof(uint32_t) - 1 };

	for (size_t at = 0; at + OVERLAP < unit.left; at += WINDOW_SIZE - OVERLAP) {
		size_t size = MIN(unit.left - at, (size_t)WINDOW_SIZE);
		const uint8_t *window =
			elf_glance_at(info->file, unit.at + at, size, needles->window);

		search_bytes(needles, cursor_over(window, size, false), found);
	}
	/* libdw will read the start of the next unit. */
	elf_expect_read(info->file, unit.at + unit.left, UNIT_START_SIZE);
}

static void note_attribute(struct naming *naming, uint64_t attribute, uint64_t form)
{
	naming->has_type_units |= form == DW_FORM_ref_sig8;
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
			       tag == DW_TAG_class_type || tag == DW_TAG_namespace;

		/* A unit that was built with -g1 lists neither parameters nor scopes. */
		naming.has_scopes |= tag == DW_TAG_formal_parameter;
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

/*
 * A unit that refers to strings by index has their offsets in .debug_str_offsets, so search its
 * part of that section.
 */
static void search_index(const struct debug_info *info, const struct needles *needles,
			 Dwarf_Die *unit, struct mentions *found)
{
	enum { HEADER_SIZE = 8 };
	struct cursor table = info->string_offsets;
	uint8_t offset_size;

	cursor_take(&table, die_number(unit, DW_AT_str_offsets_base, 0) - HEADER_SIZE);
	table = cursor_contribution(&table, &offset_size);
	if (table.overrun || !table.left)
		memset(found, UINT8_MAX, sizeof(*found));
	else
		search_bytes(needles, table, found);
}

static int consider_unit(struct debug_info *info, struct needles *needles, Dwarf_Die *die)
{
	struct cursor bytes = unit_bytes(info, die);
	struct naming naming =
		bytes.left ? naming_of(info, die) : (struct naming){ .borrows = true };
	struct candidate_unit unit = { *die, ALL_PATTERNS, naming.borrows };
	struct mentions found = needles->everywhere;

	if (naming.borrows || naming.elsewhere)
		return vector_push(&info->candidates, unit);
	if (naming.by_text)
		mention(&found, &needles->without_text);
	if (naming.by_index)
		search_index(info, needles, die, &found);
	search_unit(info, needles, bytes, &found);
	/* Asking a unit's language makes libdw keep its abbreviations, so that comes last. */
	unit.patterns = found.of[0];
	if (needles->open_ended && !unit_is_c(die))
		unit.patterns |= needles->open_ended;
	if (unit.patterns && naming.has_scopes && !naming.has_type_units && unit_is_cpp(die))
		for (size_t i = 1; i <= PATTERN_SCOPES; i++)
			unit.patterns &= found.of[i];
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
		if (add_pattern(info, scan->needles, info->patterns.items[i],
				UINT64_C(1) << i % 64))
			return diag_no_memory(scan->diag);
	if (scan_strings(info, scan->needles))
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
	vector_free(&needles->terms);
	return err;
}
#endif
