/* SPDX-License-Identifier: BSD-2-Clause */
/* The .percpu sections. */
#include "harness/test.h"
#include "support/objects.h"
#include "support/recording.h"

TEST(test_a_per_cpu_section_is_a_plain_per_cpu_array_under_its_own_name)
{
	struct bpf_object *object = opened_fixture("load/percpu", NULL);
	struct recording *recording = record_loading(object);
	const struct recorded_map *map;

	assert_text(bpf_map__name(map_in(object, ".percpu")), ".percpu");
	assert_text(bpf_map__name(map_in(object, ".percpu.of_a_long_name")),
		    ".percpu.of_a_long_name");
	ck_assert(bpf_map__is_internal(map_in(object, ".percpu")));
	ck_assert_int_eq(bpf_object__load(object), 0);
	map = recorded_map(recording, ".percpu.of_a_lo");
	ck_assert_uint_eq(map->definition.type, BPF_MAP_TYPE_PERCPU_ARRAY);
	ck_assert(map->definition.max_entries == 1 && !map->options.map_flags && !map->frozen);
}

KERNEL_TEST(test_each_cpu_starts_from_the_initial_value_and_goes_its_own_way)
{
	struct bpf_object *object = opened_fixture("load/percpu", NULL);
	struct bpf_map *map = map_in(object, ".percpu");
	int *initial = bpf_map__initial_value(map, NULL), copies[2][2];

	initial[1] = 20;
	ck_assert_int_eq(bpf_map__set_value_size(map_in(object, ".percpu.of_a_long_name"), 12), 0);
	if (!kernel_at_least(7, 3)) {
		assert_fails(bpf_object__load(object), EINVAL);
		assert_logged("variables in .percpu take Linux 7.3");
		return;
	}
	ck_assert_int_eq(bpf_object__load(object), 0);
	assert_no_warning();
	move_to_cpu(0);
	ck_assert_uint_eq(result_of(object, "count"), 125);
	ck_assert_uint_eq(result_of(object, "count"), 145);
	move_to_cpu(1);
	ck_assert_uint_eq(result_of(object, "count"), 125);
	ck_assert_int_eq(bpf_map__lookup_elem(map, &(int){ 0 }, 4, copies, sizeof(copies), 0), 0);
	ck_assert(copies[0][0] == 45 && copies[1][0] == 25);

	ck_assert_ptr_eq(bpf_map__initial_value(map, NULL), initial);
	ck_assert_int_eq(initial[0], 5);
	/* A system call shows that the memory is read-only without a fault. */
	ck_assert_int_eq(bpf_map_get_next_key(bpf_map__fd(map), NULL, initial), -EFAULT);
}
