/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * Finds the structs that an object's records may be. Nothing in an object says what goes into a
 * buffer, and BTF omits a type that only local variables have, so those are taken from its DWARF.
 */
#include "run.h"

#include "dwarf_types.h"
#include "messages.h"

/* The struct behind a variable's type, or behind the pointer that it is. 0 if there is none. */
static __u32 struct_behind(const struct btf *btf, __u32 type_id)
{
	int id = btf__resolve_type(btf, type_id);

	if (id > 0 && btf_is_ptr(btf__type_by_id(btf, id)))
		id = btf__resolve_type(btf, btf__type_by_id(btf, id)->type);
	return id > 0 && btf_is_struct(btf__type_by_id(btf, id)) ? id : 0;
}

static void add_candidate(void *context, __u32 type_id)
{
	struct run *run = context;
	__u32 id = struct_behind(run->record_btf, type_id);

	list_for_each(known, &run->record_type_ids)
		if (*known == id)
			return;
	if (id)
		list_add(&run->record_type_ids, id);
}

/* No other variable can have the type of a global that is an anonymous struct. */
static bool is_one_of_a_kind(const struct global *global)
{
	const struct btf_type *type = typed_type(global->value);

	return btf_is_struct(type) && !type->name_off;
}

static bool has_buffers(const struct run *run)
{
	list_for_each(declared, &run->maps)
		if (map_is_buffer(declared->map))
			return true;
	return false;
}

void collect_record_types(struct run *run, const char *object_path)
{
	const struct btf *btf = bpf_object__btf(run->session.object);
	auto_list global_list globals = {};
	const void *raw;
	__u32 size;

	if (!btf || !has_buffers(run))
		return;
	raw = checked((void *)btf__raw_data(btf, &size));
	run->record_btf = checked(btf__new(raw, size));
	btf__set_pointer_size(run->record_btf, sizeof(__u64));

	/* The usual way to get a record's type into BTF is a global that points to it. */
	list_globals(run->session.object, &globals);
	list_for_each(global, &globals)
		if (!is_one_of_a_kind(global))
			add_candidate(run, global->value.type_id);
	mute_library(true);
	add_types_of_locals(run->record_btf, object_path, add_candidate, run);
	mute_library(false);
	/* A record may be built in a map's value, when it is too large for the stack. */
	list_for_each(declared, &run->maps)
		add_candidate(run, declared->value_type_id);
}
