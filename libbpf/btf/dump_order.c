/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * btf_dump__dump_type(), which prints definitions in an order that C accepts.
 *
 * Two walks share the work. settle() follows the types that must be complete, such as an embedded
 * struct, and defines each of those first. Just before a definition, introduce() follows every type
 * that its text will mention, and declares the names that are still unknown.
 */
#include "btf/dump.h"

#include "base/text.h"
#include "btf/kinds.h"

static void introduce_anew(struct btf_dump *dump, uint32_t id, uint32_t within);
static bool settle_anew(struct btf_dump *dump, uint32_t id, bool pointed_to);

static inline bool is_known(const struct btf_dump *dump, uint32_t id)
{
	return id < dump->marks.count && dump->marks.items[id].announced;
}

static inline bool is_settled(const struct btf_dump *dump, uint32_t id)
{
	return id < dump->marks.count && dump->marks.items[id].settled == DUMP_DONE;
}

/*
 * Declares whatever is needed to mention type `id`. `within` is the type about to be defined, whose
 * body may mention it without a declaration. Most types are known already, and the marks show that
 * without reading their records.
 */
static inline void introduce(struct btf_dump *dump, uint32_t id, uint32_t within)
{
	if (!is_known(dump, id))
		introduce_anew(dump, id, within);
}

/*
 * Defines the types that `id` needs to be complete, and then `id` itself if it has a name.
 * `pointed_to` says that it was reached through a pointer. Returns false if nothing under it has
 * been settled. A typedef for which that holds behind a pointer is left to introduce().
 */
static inline bool settle(struct btf_dump *dump, uint32_t id, bool pointed_to)
{
	return is_settled(dump, id) || settle_anew(dump, id, pointed_to);
}

static void end_statement(struct btf_dump *dump)
{
	dump_text(dump, ";\n\n");
}

static void print_definition(struct btf_dump *dump, uint32_t id, const struct btf_type *type)
{
	dump_definition(dump, id, type, (struct dump_style){});
	end_statement(dump);
}

/* The progress to record when a walk returns. After a failure, a later call has to start over. */
static enum dump_progress outcome(const struct btf_dump *dump)
{
	return dump_failed(dump) ? DUMP_NOT_BEGUN : DUMP_DONE;
}

static void note_printed(struct btf_dump *dump, uint32_t id)
{
	dump->marks.items[id].printed = outcome(dump);
	dump->marks.items[id].announced |= !dump_failed(dump);
}

/* GCC for Arm has integer types of its own, which other compilers need to be told about. */
static void introduce_integer(struct btf_dump *dump, const struct btf_type *type)
{
	static const struct {
		const char *name, *meaning;
	} builtins[] = {
		{ "__Poly8_t", "unsigned char" },
		{ "__Poly16_t", "unsigned short" },
		{ "__Poly64_t", "unsigned long long" },
		{ "__Poly128_t", "unsigned __int128" },
	};

	for (size_t i = 0; i < ARRAY_SIZE(builtins); i++)
		if (text_equal(btf_name(dump->btf, type->name_off), builtins[i].name))
			dump_format(dump, "typedef %s %s;\n\n", builtins[i].meaning,
				    builtins[i].name);
}

static void announce_typedef(struct btf_dump *dump, uint32_t id, const struct btf_type *type)
{
	struct dump_marks *marks = &dump->marks.items[id];

	/* __builtin_va_list is built into the compiler, which refuses a typedef of that name. */
	if (marks->announced ||
	    text_equal(btf_name(dump->btf, type->name_off), "__builtin_va_list"))
		return;
	print_definition(dump, id, type);
	marks->announced = !dump_failed(dump);
}

/*
 * A typedef can be met again on the way through its own type, by way of a struct that points to it.
 * That struct has been announced by then, so the typedef is printed on the spot.
 */
static void introduce_typedef(struct btf_dump *dump, uint32_t id, const struct btf_type *type)
{
	struct dump_marks *marks = &dump->marks.items[id];

	if (marks->printed == DUMP_UNDER_WAY) {
		announce_typedef(dump, id, type);
		return;
	}
	marks->printed = DUMP_UNDER_WAY;
	introduce(dump, type->type, id);
	announce_typedef(dump, id, type);
	note_printed(dump, id);
}

static void introduce_members(struct btf_dump *dump, uint32_t id, const struct btf_type *type,
			      uint32_t within)
{
	struct dump_marks *marks = &dump->marks.items[id];

	marks->printed = DUMP_UNDER_WAY;
	for (uint32_t i = 0; i < btf_vlen(type) && !dump_failed(dump); i++)
		introduce(dump, btf_members(type)[i].type, within);
	marks->printed = DUMP_NOT_BEGUN;
}

static void introduce_composite(struct btf_dump *dump, uint32_t id, const struct btf_type *type,
				uint32_t within)
{
	struct dump_marks *marks = &dump->marks.items[id];

	if (!type->name_off) {
		if (marks->printed != DUMP_UNDER_WAY)
			introduce_members(dump, id, type, within);
	} else if (!marks->announced && id != within) {
		dump_tag(dump, id, type);
		end_statement(dump);
		marks->announced = !dump_failed(dump);
	}
}

/* For a pointer, array or qualifier, which can be mentioned as soon as its `part` can. */
static void introduce_through(struct btf_dump *dump, uint32_t id, uint32_t part, uint32_t within)
{
	introduce(dump, part, within);
	dump->marks.items[id].announced = is_known(dump, part);
}

static void introduce_anew(struct btf_dump *dump, uint32_t id, uint32_t within)
{
	const struct btf_type *type = dump_enter(dump, id);

	if (!type)
		return;
	switch (btf_kind(type)) {
	case BTF_KIND_INT:
		introduce_integer(dump, type);
		note_printed(dump, id);
		break;
	case BTF_KIND_FWD:
		print_definition(dump, id, type);
		note_printed(dump, id);
		break;
	case BTF_KIND_TYPEDEF:
		introduce_typedef(dump, id, type);
		break;
	case BTF_KIND_STRUCT:
	case BTF_KIND_UNION:
		introduce_composite(dump, id, type, within);
		break;
	case BTF_KIND_ARRAY:
		introduce_through(dump, id, btf_array(type)->type, within);
		break;
	case BTF_KIND_PTR:
	case BTF_KIND_CONST:
	case BTF_KIND_VOLATILE:
	case BTF_KIND_RESTRICT:
	case BTF_KIND_TYPE_TAG:
		introduce_through(dump, id, type->type, within);
		break;
	case BTF_KIND_FUNC_PROTO:
		btf_for_each_id(part, type)
			introduce(dump, *part, within);
		break;
	default:
		dump->marks.items[id].announced = true;
		break;
	}
	dump_leave(dump);
}

/* Prints the top-level definition of a type whose dependencies are settled. */
static void define(struct btf_dump *dump, uint32_t id, const struct btf_type *type)
{
	struct dump_marks *marks = &dump->marks.items[id];

	if (marks->printed == DUMP_DONE || dump_failed(dump))
		return;
	dump->steps_left = DUMP_STEP_LIMIT;
	if (btf_is_typedef(type)) {
		introduce_typedef(dump, id, type);
		return;
	}
	if (btf_is_composite(type))
		introduce_members(dump, id, type, id);
	print_definition(dump, id, type);
	note_printed(dump, id);
}

static void settle_composite(struct btf_dump *dump, uint32_t id, const struct btf_type *type)
{
	struct dump_marks *marks = &dump->marks.items[id];

	if (marks->settled == DUMP_UNDER_WAY) {
		dump_fail(dump, -ELOOP, "%s '%s' (type %u) contains itself",
			  btf_kind_name(btf_kind(type)), btf_name(dump->btf, type->name_off), id);
		return;
	}
	marks->settled = DUMP_UNDER_WAY;
	__builtin_prefetch(btf_name(dump->btf, type->name_off));
	for (uint32_t i = 0; i < btf_vlen(type) && !dump_failed(dump); i++) {
		/* The names are scattered over the string section, and will be printed soon. */
		__builtin_prefetch(btf_name(dump->btf, btf_members(type)[i].name_off));
		settle(dump, btf_members(type)[i].type, false);
	}
	if (type->name_off)
		define(dump, id, type);
	marks->settled = outcome(dump);
}

/* For an array or a qualifier, which is settled as soon as its `part` is. */
static bool settle_through(struct btf_dump *dump, uint32_t id, uint32_t part, bool pointed_to)
{
	bool firm = settle(dump, part, pointed_to);

	if (is_settled(dump, part))
		dump->marks.items[id].settled = DUMP_DONE;
	return firm;
}

static bool settle_by_kind(struct btf_dump *dump, uint32_t id, const struct btf_type *type,
			   bool pointed_to)
{
	struct dump_marks *marks = &dump->marks.items[id];
	bool firm = false;

	switch (btf_kind(type)) {
	case BTF_KIND_STRUCT:
	case BTF_KIND_UNION:
		if (pointed_to && type->name_off)
			return false;
		settle_composite(dump, id, type);
		return true;
	case BTF_KIND_ENUM:
	case BTF_KIND_ENUM64:
	case BTF_KIND_FWD:
		/* An anonymous enum is printed where it is used, or alone if nothing uses it. */
		if (type->name_off || !marks->referenced)
			define(dump, id, type);
		firm = true;
		break;
	case BTF_KIND_TYPEDEF:
		if (!settle(dump, type->type, pointed_to) && pointed_to)
			return false;
		define(dump, id, type);
		firm = true;
		break;
	case BTF_KIND_PTR:
		firm = settle(dump, type->type, true);
		break;
	case BTF_KIND_ARRAY:
		/* C needs an array's element type to be complete, even behind a pointer. */
		return settle_through(dump, id, btf_array(type)->type, false);
	case BTF_KIND_CONST:
	case BTF_KIND_VOLATILE:
	case BTF_KIND_RESTRICT:
	case BTF_KIND_TYPE_TAG:
		return settle_through(dump, id, type->type, pointed_to);
	case BTF_KIND_FUNC_PROTO:
		firm = settle(dump, type->type, pointed_to);
		for (uint32_t i = 0; i < btf_vlen(type); i++)
			firm |= settle(dump, btf_params(type)[i].type, pointed_to);
		return firm;
	default:
		break;
	}
	marks->settled = outcome(dump);
	return firm;
}

static bool settle_anew(struct btf_dump *dump, uint32_t id, bool pointed_to)
{
	const struct btf_type *type = dump_enter(dump, id);
	bool firm;

	if (!type)
		return false;
	firm = settle_by_kind(dump, id, type, pointed_to);
	dump_leave(dump);
	return firm;
}

/* Not inlined, so that the fast path of btf_dump__dump_type() needs no stack for a diagnostic. */
static __attribute__((noinline)) int dump_type(struct btf_dump *dump, uint32_t id)
{
	DIAG(diag);
	int err = dump_begin(dump, id, &diag);

	if (!err) {
		settle(dump, id, false);
		if (dump->length || dump_failed(dump))
			err = dump_end(dump, id);
	}
	return diag_result(&diag, err);
}

/*
 * Callers loop over all IDs. Most are functions or were printed earlier, so return those at once.
 */
int btf_dump__dump_type(struct btf_dump *d, __u32 id)
{
	return dump_is_ready(d, id) && is_settled(d, id) ? 0 : dump_type(d, id);
}
