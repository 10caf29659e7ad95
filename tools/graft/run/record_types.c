/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * Works out which struct a record of `graft run` is. Nothing in an object says what goes into a
 * buffer, so the structs of its globals, local variables and map values are candidates, and the
 * record's size picks one. BTF omits a type that only local variables use, so those come from
 * DWARF.
 */
#include "run/record_types.h"

#include "support/choices.h"
#include "support/messages.h"
#include "support/text.h"
#include "run/maps.h"
#include "types/globals.h"

/* Returns the ID of the struct that a type is or points to, or 0 if there is none. */
static __u32 struct_behind(const struct btf *btf, __u32 type_id)
{
	int id = btf__resolve_type(btf, type_id);

	if (id > 0 && btf_is_ptr(btf__type_by_id(btf, id)))
		id = btf__resolve_type(btf, btf__type_by_id(btf, id)->type);
	return id > 0 && btf_is_struct(btf__type_by_id(btf, id)) ? id : 0;
}

static const char *name_of(const struct btf *btf, __u32 type_id)
{
	return btf__name_by_offset(btf, btf__type_by_id(btf, type_id)->name_off) ?: "";
}

/* Returns the struct's own name, or else that of a typedef of it. */
static const char *name_for_struct(const struct btf *btf, __u32 struct_id)
{
	if (*name_of(btf, struct_id))
		return name_of(btf, struct_id);
	for (__u32 id = 1; id < btf__type_cnt(btf); id++)
		if (btf_is_typedef(btf__type_by_id(btf, id)) &&
		    btf__resolve_type(btf, id) == (int)struct_id)
			return name_of(btf, id);
	return "(anonymous)";
}

static bool is_of_map(const struct run *run, __u32 type_id)
{
	vector_for_each(declared, &run->maps)
		if (btf__resolve_type(run->record_btf, declared->key_type_id) == (int)type_id ||
		    btf__resolve_type(run->record_btf, declared->value_type_id) == (int)type_id)
			return true;
	return false;
}

/* If the struct ends in an array, programs often submit only the part that they have filled. */
static void find_sizes(const struct btf *btf, struct record_type *candidate)
{
	const struct btf_type *type = btf__type_by_id(btf, candidate->id), *last;
	__u32 count = btf_vlen(type);

	candidate->size = candidate->least_size = candidate->most_size = type->size;
	if (!count)
		return;
	last = typed_type(
		(struct typed){ .btf = btf, .type_id = btf_members(type)[count - 1].type });
	if (!btf_is_array(last))
		return;
	candidate->least_size = btf_member_bit_offset(type, count - 1) / 8;
	if (!btf_array(last)->nelems)
		candidate->most_size = UINT32_MAX / 2;
}

static void add_candidate(void *context, __u32 type_id)
{
	struct run *run = context;
	struct record_type candidate = { .id = struct_behind(run->record_btf, type_id) };

	if (!candidate.id)
		return;
	vector_for_each(known, &run->record_types)
		if (known->id == candidate.id)
			return;
	/* Copy the name, because adding types moves the BTF's strings. */
	candidate.name = lasting_text("%s", name_for_struct(run->record_btf, candidate.id));
	candidate.is_of_map = is_of_map(run, candidate.id);
	find_sizes(run->record_btf, &candidate);
	append(&run->record_types, candidate);
}

/*
 * A global that is an anonymous struct is no candidate, since no other variable can have its type.
 */
static bool is_one_of_a_kind(const struct global *global)
{
	const struct btf_type *type = typed_type(global->value);

	return btf_is_struct(type) && !type->name_off;
}

static bool has_buffers(const struct run *run)
{
	vector_for_each(declared, &run->maps)
		if (map_is_buffer(declared->map))
			return true;
	return false;
}

void collect_record_types(struct run *run, const char *object_path)
{
	const struct btf *btf = bpf_object__btf(run->session.object);
	auto_vector global_list globals = {};
	const void *raw;
	__u32 size;

	if (!btf || !has_buffers(run))
		return;
	raw = checked((void *)btf__raw_data(btf, &size));
	run->record_btf = checked(btf__new(raw, size));
	btf__set_pointer_size(run->record_btf, sizeof(__u64));

	/* The usual way to get a record's type into BTF is a global that points to it. */
	list_globals(run->session.object, &globals);
	vector_for_each(global, &globals)
		if (!is_one_of_a_kind(global))
			add_candidate(run, global->value.type_id);
	mute_library(true);
	if (graft_btf__add_local_structs(run->record_btf, object_path, add_candidate, run))
		notice("records may lack names: %s", graft_last_error());
	mute_library(false);
	/* A record may be built in a map's value, when it is too large for the stack. */
	vector_for_each(declared, &run->maps)
		add_candidate(run, declared->value_type_id);
}

/* "event" and "struct event" mean the same. Returns the type's ID, or -1. */
static int find_record_type(const struct run *run, const char *given)
{
	const char *name = text_after(given, "struct ") ?: given;
	struct choices choices = { .wanted = name };
	const struct btf *btf = run->record_btf;

	for (__u32 id = 1; btf && id < btf__type_cnt(btf); id++)
		if (!btf_is_var(btf__type_by_id(btf, id)) && btf__resolve_size(btf, id) > 0 &&
		    text_equal(name_of(btf, id), name))
			return (int)id;
	vector_for_each(candidate, &run->record_types)
		choices_offer(&choices, candidate->name);
	return fail("--record: the object has no type '%s'%s", name, choices_hint(&choices));
}

int check_record_types(const struct run *run)
{
	vector_for_each(given, &run->session.options->record_types) {
		const char *equals = strchrnul(*given, '=');
		auto_free char *name = text_before(*given, "=");
		const struct declared_map *declared;

		if (!*equals)
			return fail("--record takes MAP=TYPE, not '%s'", *given);
		declared = find_map(run, name, "--record");
		if (declared && !map_is_buffer(declared->map))
			return fail("--record: map '%s' is no ring buffer or perf event array",
				    name);
		if (!declared || find_record_type(run, equals + 1) < 0)
			return -1;
	}
	return 0;
}

struct record_format record_format_of(const struct run *run, const struct declared_map *declared)
{
	const char *name = bpf_map__name(declared->map);
	const char *given = given_for(&run->session.options->record_types, "", name, "=");
	bool is_ring = bpf_map__type(declared->map) == BPF_MAP_TYPE_RINGBUF;
	struct record_format format = { .buffer = name };

	if (given)
		format.type_id = find_record_type(run, given);
	else if (is_ring)
		format.type_id = declared->value_type_id;
	return format;
}

/* The kernel pads a perf record so that, with its 4-byte size, it is a multiple of 8 bytes. */
static size_t size_in_buffer(size_t size, bool is_padded)
{
	return is_padded ? round_up(size + 4, 8) - 4 : size;
}

/*
 * How well a struct fits a record's size, from best to worst. A struct that is a map's key or value
 * ranks lower.
 */
enum fit { EXACT, EXACT_OF_MAP, PARTIAL, PARTIAL_OF_MAP, NO_FIT };

static enum fit fit_of(const struct record_type *type, struct record_size size)
{
	if (size.bytes == size_in_buffer(type->size, size.is_padded))
		return type->is_of_map ? EXACT_OF_MAP : EXACT;
	if (size.bytes >= type->least_size &&
	    size.bytes <= size_in_buffer(type->most_size, size.is_padded))
		return type->is_of_map ? PARTIAL_OF_MAP : PARTIAL;
	return NO_FIT;
}

static void tell_doubt(const struct run *run, struct record_format *format, struct record_size size,
		       enum fit best)
{
	struct choices fitting = { .wanted = "" };
	const char *buffer = format->buffer;

	vector_for_each(type, &run->record_types)
		if (fit_of(type, size) == best)
			choices_offer(&fitting, type->name);
	if (best == NO_FIT)
		notice("no struct has the %zu bytes of a record of '%s'; compile with -g, or name its type with --record %s=TYPE",
		       size.bytes, buffer, buffer);
	else if (fitting.count > 1)
		notice("several structs fit a record of '%s' (%s); choose with --record %s=TYPE",
		       buffer, fitting.listed, buffer);
	else
		notice("a record of '%s' is taken for a '%s' whose last array varies in length; if it is not, name its type with --record %s=TYPE",
		       buffer, fitting.listed, buffer);
	format->doubt_told = true;
}

__u32 type_of_record(const struct run *run, struct record_format *format, struct record_size size)
{
	enum fit best = NO_FIT;
	__u32 id = 0;

	if (format->type_id)
		return format->type_id;
	vector_for_each(type, &run->record_types) {
		enum fit fit = fit_of(type, size);

		if (fit <= best)
			id = fit < best ? type->id : 0;
		best = MIN(best, fit);
	}
	if ((!id || best >= PARTIAL) && !format->doubt_told)
		tell_doubt(run, format, size, best);
	return id;
}
