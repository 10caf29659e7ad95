/* SPDX-License-Identifier: BSD-2-Clause */
/* Creating and filling maps. */
#include "harness/test.h"
#include "support/objects.h"
#include "support/recording.h"

KERNEL_TEST(test_static_legacy_and_nested_maps_each_get_their_own_descriptor)
{
	struct bpf_object *object = loaded_fixture("load/tables");

	ck_assert_uint_eq(result_of(object, "gather"), 235);
	ck_assert_uint_eq(bpf_map__max_entries(map_in(object, "events")),
			  libbpf_num_possible_cpus());
	ck_assert_uint_eq(bpf_map__btf_key_type_id(map_in(object, "events")), 0);
	ck_assert_ptr_null(bpf_map__inner_map(map_in(object, "cells")));
	assert_no_warning();
}

KERNEL_TEST(test_a_tail_call_reaches_a_program_that_locks_a_foreign_type)
{
	ck_assert_uint_eq(result_of(loaded_fixture("load/tables"), "jump"), 77);
}

KERNEL_TEST(test_a_slot_that_cannot_be_filled_is_explained)
{
	struct bpf_object *objects[5];

	for (size_t i = 0; i < ARRAY_SIZE(objects); i++)
		objects[i] = opened_fixture("load/tables", NULL);
	bpf_map__set_max_entries(map_in(objects[0], "high"), 2);
	assert_fails(bpf_object__load(objects[0]), EINVAL);
	assert_warning("map 'cells': cannot put map 'high' in slot 2", "differs from the template");
	bpf_map__set_max_entries(map_in(objects[1], "cells"), 2);
	assert_fails(bpf_object__load(objects[1]), E2BIG);
	assert_warning("slot 2", "max_entries is only 2");
	bpf_map__set_autocreate(map_in(objects[2], "low"), false);
	assert_fails(bpf_object__load(objects[2]), EINVAL);
	assert_warning("'low'", "auto-creation is off");
	enable_only(objects[3], "jump");
	assert_fails(bpf_object__load(objects[3]), EBADF);
	assert_warning("map 'jumps'", "'jumped_to'", "autoload is off");
	bpf_program__set_type(program_in(objects[4], "jump"), BPF_PROG_TYPE_SCHED_CLS);
	assert_fails(bpf_object__load(objects[4]), EINVAL);
	assert_warning("'jumped_to'", "of one type");
}

TEST(test_a_map_that_is_refused_with_its_types_is_created_without)
{
	struct bpf_object *object = opened_fixture("load/tables", NULL);
	struct recording *recording = record_loading(object);

	recording->typed_map_error = -EOPNOTSUPP;
	ck_assert_int_eq(bpf_object__load(object), 0);
	ck_assert_uint_eq(recorded_map(recording, "guarded")->options.btf_value_type_id, 0);
	ck_assert_uint_eq(bpf_map__btf_value_type_id(map_in(object, "guarded")), 0);
	assert_contains(logged_notices(), "map 'guarded' has lost its types");
}

TEST(test_a_ring_buffer_is_not_offered_its_types)
{
	struct bpf_object *object = opened_fixture("load/tables", NULL);
	struct recording *recording = record_loading(object);

	bpf_map__set_type(map_in(object, "guarded"), BPF_MAP_TYPE_RINGBUF);
	ck_assert_int_eq(bpf_object__load(object), 0);
	ck_assert_uint_eq(recorded_map(recording, "guarded")->options.btf_value_type_id, 0);
}

TEST(test_a_shortage_never_costs_a_map_its_types)
{
	struct bpf_object *object = opened_fixture("load/tables", NULL);

	record_loading(object)->typed_map_error = -ENOMEM;
	assert_fails(bpf_object__load(object), ENOMEM);
}

TEST(test_constants_are_frozen_and_bound_to_programs_that_do_not_use_them)
{
	struct bpf_object *object = opened_fixture("load/modern", NULL);
	struct recording *recording = record_loading(object);
	const struct recorded_program *program;
	const char *bound = "";

	enable_only(object, "uses_map");
	ck_assert_int_eq(bpf_object__load(object), 0);
	ck_assert(recorded_map(recording, "modern.rodata")->frozen);
	ck_assert(!recorded_map(recording, "modern.data")->frozen);
	assert_text(recorded_map(recording, ".rodata.label")->elements.items[0].value, "metadata");
	program = recorded_program(recording, "uses_map");
	vector_for_each(name, &program->bound_maps)
		bound = formatted("%s%s ", bound, *name);
	assert_text(bound, ".rodata.label .rodata.str1.1 ");
}
