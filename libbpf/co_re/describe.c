/* SPDX-License-Identifier: BSD-2-Clause */
/* Prints CO-RE relocations as text, and explains why one could not be resolved. */
#include "co_re/describe.h"

#include <inttypes.h>
#include <stdio.h>

#include "base/suggest.h"
#include "base/text.h"
#include "btf/find.h"
#include "btf/kinds.h"
#include "co_re/compare.h"

/* The most members, and levels of anonymous members, that are searched for a similar name. */
enum { SUGGESTION_EFFORT = 1 << 16, SUGGESTION_DEPTH = 16 };

static void put_type(struct text_writer *writer, const struct btf *btf, uint32_t id)
{
	const struct btf_type *type = btf_type_at(btf, id) ?: &btf_void;
	const char *name = btf_name(btf, type->name_off);

	text_put(writer, "%s %s", btf_kind_name(btf_kind(type)), *name ? name : "<anon>");
}

static void put_steps(struct text_writer *writer, const struct co_re_access *access, uint32_t count,
		      bool with_anonymous)
{
	for (uint32_t i = 0; i < count; i++) {
		const struct co_re_step *step = &access->steps[i];

		if (!step->name && (i || step->index))
			text_put(writer, "[%u]", step->index);
		else if (step->name && *step->name)
			text_put(writer, ".%s", step->name);
		else if (step->name && with_anonymous)
			text_put(writer, ".<anon %u>", step->index);
	}
}

static void put_field(struct text_writer *writer, const struct co_re_access *access)
{
	uint64_t bits = access->place.bit_offset;

	put_steps(writer, access, access->step_count, true);
	text_put(writer, " (%s @ offset %" PRIu64, access->indices, bits / 8);
	if (bits % 8)
		text_put(writer, ".%" PRIu64, bits % 8);
	text_put(writer, ")");
}

static void put_enumerator(struct text_writer *writer, const struct co_re_access *access)
{
	const struct btf_type *type = btf_skip(access->place.btf, access->place.root, NULL);
	uint64_t value = access->place.enumerator_value;

	text_put(writer, "::%s = ", access->steps[0].name);
	if (btf_kflag(type))
		text_put(writer, "%" PRId64, (int64_t)value);
	else
		text_put(writer, "%" PRIu64, btf_is_enum(type) ? (uint32_t)value : value);
}

void co_re_access_describe(const struct co_re_access *access, char *buffer, size_t size)
{
	struct text_writer writer = { buffer, size };

	text_put(&writer, "<%s> [%u] ", access->kind->name, access->place.root);
	put_type(&writer, access->place.btf, access->place.root);
	if (access->kind->subject == CO_RE_FIELD)
		put_field(&writer, access);
	else if (access->kind->subject == CO_RE_ENUMERATOR)
		put_enumerator(&writer, access);
}

static void offer_members(const struct btf *btf, uint32_t id, int depth, int *effort,
			  struct suggestion *suggestion)
{
	const struct btf_type *type = btf_skip(btf, id, NULL);

	if (!btf_is_composite(type) || depth > SUGGESTION_DEPTH)
		return;
	for (uint32_t i = 0; i < btf_vlen(type) && ++*effort < SUGGESTION_EFFORT; i++) {
		const struct btf_member *member = &btf_members(type)[i];
		const char *name = btf_name(btf, member->name_off);

		if (*name)
			suggestion_consider(suggestion, name);
		else
			offer_members(btf, member->type, depth + 1, effort, suggestion);
	}
}

static const char *sort_of(const struct btf *btf, uint32_t id)
{
	static const char *const words[BTF_KIND_SLOTS] = {
		[BTF_KIND_INT] = "an integer", [BTF_KIND_PTR] = "a pointer",
		[BTF_KIND_ARRAY] = "an array", [BTF_KIND_STRUCT] = "a struct",
		[BTF_KIND_UNION] = "a union",  [BTF_KIND_ENUM] = "an enum",
		[BTF_KIND_ENUM64] = "an enum", [BTF_KIND_FLOAT] = "a floating-point number",
	};

	return words[btf_kind(btf_skip(btf, id, NULL))] ?: "an incomplete type";
}

static int explain_member(struct diag *diag, const struct co_re_access *access,
			  struct co_re_place place, const char *owner)
{
	const struct co_re_step *step = &access->steps[place.steps];
	struct suggestion suggestion = suggestion_for(step->name);
	int effort = 0;
	DIAG(ignored);

	if (co_re_place_find_member(&place, step->name, &ignored) > 0) {
		const char *ours = sort_of(access->place.btf, step->type);
		const char *theirs = sort_of(place.btf, place.type);

		return diag_because(diag, "the kernel's %s.%s is %s, but the object declares %s%s",
				    owner, step->name, theirs, ours,
				    strcmp(ours, theirs) == 0 ? " of another type" : "");
	}
	diag_because(diag, "the kernel's %s has no field '%s'", owner, step->name);
	offer_members(place.btf, place.type, 0, &effort, &suggestion);
	if (*suggestion.best)
		return diag_suggest(diag, &suggestion);
	return diag_hint(diag, "if only some kernels have it, test bpf_core_field_exists() first");
}

static int explain_enumerator(struct diag *diag, const struct co_re_access *access,
			      const struct co_re_place *place, const char *owner)
{
	const struct btf_type *type = btf_skip(place->btf, place->root, NULL);
	const char *flavoured = access->steps[0].name;
	struct suggestion suggestion;
	char name[SUGGESTION_SIZE];

	text_copy_n(name, sizeof(name), flavoured, btf_essential_length(flavoured));
	suggestion = suggestion_for(name);
	diag_because(diag, "the kernel's %s has no enumerator '%s'", owner, name);
	for (uint32_t i = 0; btf_is_any_enum(type) && i < btf_vlen(type); i++)
		suggestion_consider(&suggestion, co_re_enumerator_name(place->btf, type, i));
	if (*suggestion.best)
		return diag_suggest(diag, &suggestion);
	return diag_hint(diag,
			 "if only some kernels have it, test bpf_core_enum_value_exists() first");
}

static int explain_missing(struct diag *diag, const struct co_re_access *access,
			   const struct co_re_place *place)
{
	const struct co_re_step *step = &access->steps[place->steps];
	char owner[CO_RE_TEXT_SIZE];
	struct text_writer writer = { owner, sizeof(owner) };

	put_type(&writer, place->btf, place->root);
	if (access->kind->subject == CO_RE_ENUMERATOR)
		return explain_enumerator(diag, access, place, owner);
	put_steps(&writer, access, place->steps, false);
	if (step->name)
		return explain_member(diag, access, *place, owner);
	return diag_because(diag, "the kernel's %s has no element %u", owner, step->index);
}

static int explain_width(struct diag *diag, const struct co_re_patch *patch)
{
	if (!patch->own.access_size || !patch->target.access_size) {
		diag_because(diag, "it is a bit-field only in the %s",
			     patch->own.access_size ? "kernel" : "object");
		return diag_hint(diag, "read it with BPF_CORE_READ_BITFIELD()");
	}
	diag_because(
		diag,
		"the field has %u bytes in the object and %u in the kernel, and only an access "
		"to an unsigned integer or a pointer can be resized",
		patch->own.access_size, patch->target.access_size);
	return diag_hint(diag, "declare it as the kernel does");
}

int co_re_access_explain(struct diag *diag, const struct co_re_access *access,
			 struct co_re_candidates *candidates)
{
	struct co_re_place furthest = {};
	struct co_re_patch patch;
	DIAG(ignored);

	if (co_re_resolve(access, candidates, &patch, &ignored))
		return diag->code;
	if (!patch.missing && !co_re_can_access(&patch))
		return explain_width(diag, &patch);
	if (!patch.missing)
		return diag_because(diag, "the kernel has several types of that name, and the "
					  "object uses fields that no single one has together");
	vector_for_each(candidate, candidates) {
		struct co_re_place place;

		co_re_access_follow(access, candidate->btf, candidate->id, &place, &ignored);
		if (!furthest.btf || place.steps > furthest.steps)
			furthest = place;
	}
	return furthest.btf ? explain_missing(diag, access, &furthest) : diag->code;
}
