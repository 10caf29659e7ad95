/* SPDX-License-Identifier: BSD-2-Clause */
/* A map's definition, memory and elements. */
#include <bpf/bpf.h>
#include <bpf/btf.h>

#include "base/scope.h"
#include "harness/test.h"
#include "support/objects.h"
#include "support/recording.h"

static struct bpf_object *unpinned_handles(void)
{
	struct bpf_object *object = opened_fixture("object/handles", NULL);

	ck_assert_int_eq(bpf_map__set_pin_path(map_in(object, "shared"), NULL), 0);
	return object;
}

TEST(test_a_changed_definition_reaches_the_kernel_and_then_stays)
{
	struct bpf_object *object = unpinned_handles();
	struct bpf_map *map = map_in(object, "each_cpu");
	struct recording *recording = record_loading(object);
	const struct recorded_map *created;

	ck_assert_int_eq(bpf_map__fd(map), -1);
	ck_assert_int_eq(bpf_map__set_type(map, BPF_MAP_TYPE_HASH) | bpf_map__set_key_size(map, 1) |
				 bpf_map__set_value_size(map, 2) |
				 bpf_map__set_max_entries(map, 3) | bpf_map__set_map_flags(map, 4) |
				 bpf_map__set_numa_node(map, 5) | bpf_map__set_map_extra(map, 6) |
				 bpf_map__set_ifindex(map, 7) | bpf_object__prepare(object),
			 0);
	created = recorded_map(recording, "each_cpu");
	ck_assert_int_eq(bpf_map__fd(map), created->fd);
	ck_assert_int_eq(bpf_map__type(map), BPF_MAP_TYPE_HASH);
	assert_text(formatted("%u %u %u %u %u %llu %u", created->definition.key_size,
			      created->definition.value_size, created->definition.max_entries,
			      created->options.map_flags, created->options.numa_node,
			      (unsigned long long)created->options.map_extra,
			      created->options.map_ifindex),
		    "1 2 3 4 5 6 7");
	assert_text(formatted("%u %u %u %u %u %llu %u", bpf_map__key_size(map),
			      bpf_map__value_size(map), bpf_map__max_entries(map),
			      bpf_map__map_flags(map), bpf_map__numa_node(map),
			      (unsigned long long)bpf_map__map_extra(map), bpf_map__ifindex(map)),
		    "1 2 3 4 5 6 7");
	assert_fails(bpf_map__set_max_entries(map, 9), EBUSY);
	assert_warning("max_entries of map 'each_cpu'");
	assert_fails(bpf_map__set_value_size(map, 9), EBUSY);
	assert_fails(bpf_map__set_autocreate(map, false), EBUSY);
	assert_fails(bpf_map__set_autoattach(map, true), EINVAL);
}

TEST(test_a_ring_is_a_power_of_two_number_of_pages)
{
	struct bpf_map *ring = map_in(unpinned_handles(), "ring");
	unsigned int page = getpagesize();

	ck_assert_uint_eq(bpf_map__max_entries(ring), page);
	bpf_map__set_max_entries(ring, 2 * page + 1);
	ck_assert_uint_eq(bpf_map__max_entries(ring), 4UL * page);
	bpf_map__set_max_entries(ring, 0);
	ck_assert_uint_eq(bpf_map__max_entries(ring), 0);
}

TEST(test_a_template_is_created_though_it_has_no_auto_creation)
{
	struct bpf_object *object = unpinned_handles();
	struct recording *recording = record_loading(object);

	ck_assert(!bpf_map__autocreate(bpf_map__inner_map(map_in(object, "nest"))));
	ck_assert_int_eq(bpf_object__load(object), 0);
	ck_assert_int_eq(recorded_map(recording, "nest")->options.inner_map_fd,
			 recorded_map(recording, "nest.inner")->fd);
}

TEST(test_a_callers_inner_map_replaces_the_template)
{
	struct bpf_object *object = unpinned_handles();
	struct bpf_map *nest = map_in(object, "nest");
	struct recording *recording = record_loading(object);

	assert_text(bpf_map__name(bpf_map__inner_map(nest)), "nest.inner");
	assert_fails_null(bpf_map__inner_map(map_in(object, "ring")), EINVAL);
	assert_fails(bpf_map__set_inner_map_fd(map_in(object, "ring"), 77), EINVAL);
	ck_assert_int_eq(bpf_map__set_inner_map_fd(nest, 77), 0);
	assert_fails(bpf_map__set_inner_map_fd(nest, 78), EINVAL);
	ck_assert_ptr_null(bpf_map__inner_map(nest));
	ck_assert_int_eq(bpf_object__load(object), 0);
	ck_assert_uint_eq(recorded_map(recording, "nest")->options.inner_map_fd, 77);
}

TEST(test_resizing_data_keeps_its_contents_and_stretches_the_last_array)
{
	struct bpf_object *object = unpinned_handles();
	struct bpf_map *list = map_in(object, ".data.list");
	const struct btf *btf = bpf_object__btf(object);
	const int *values;
	size_t size;

	ck_assert_int_eq(bpf_map__set_value_size(list, 40004), 0);
	values = bpf_map__initial_value(list, &size);
	ck_assert_uint_eq(size, 40004);
	ck_assert_uint_eq((uintptr_t)values % getpagesize(), 0);
	ck_assert(values[0] == 7 && values[1] == 1 && values[10000] == 0);
	ck_assert_int_eq(btf__resolve_size(btf, btf__find_by_name(btf, "items")), 40000);
	ck_assert_int_eq(btf__resolve_size(btf, bpf_map__btf_value_type_id(list)), 40004);
	assert_no_warning();

	ck_assert_int_eq(bpf_map__set_value_size(list, 40005), 0);
	assert_warning("map '.data.list' loses its types");
	ck_assert_uint_eq(bpf_map__btf_value_type_id(list), 0);
}

KERNEL_TEST(test_a_pointer_to_the_initial_value_becomes_one_into_the_kernels_map)
{
	struct bpf_object *object = unpinned_handles();
	int *runs = bpf_map__initial_value(map_in(object, ".bss"), NULL), factor = 10;

	*runs = 4;
	assert_fails(bpf_map__set_initial_value(map_in(object, ".rodata"), &factor, 2), EINVAL);
	assert_fails(bpf_map__set_initial_value(map_in(object, "ring"), &factor, 4), EINVAL);
	ck_assert_int_eq(bpf_map__set_initial_value(map_in(object, ".rodata"), &factor, 4), 0);
	ck_assert_int_eq(bpf_object__load(object), 0);
	ck_assert_uint_eq(result_of(object, "multiply"), 50);
	ck_assert_int_eq(*runs, 5);
	ck_assert_int_eq(*(int *)bpf_map__initial_value(map_in(object, ".data.list"), NULL), 7);
	ck_assert_ptr_null(bpf_map__initial_value(map_in(object, ".bss.private"), NULL));
	assert_fails(bpf_map__update_elem(map_in(object, ".rodata"), &(int){ 0 }, 4, &factor, 4, 0),
		     EPERM);
}

KERNEL_TEST(test_element_operations_check_their_sizes)
{
	struct bpf_object *object = unpinned_handles();
	struct bpf_map *counts = map_in(object, "counts_with_a_long_name");
	struct bpf_map *each_cpu = map_in(object, "each_cpu");
	size_t all = libbpf_num_possible_cpus() * sizeof(__u64);
	__u64 value = 99, found = 0, *per_cpu = keep_until_end(calloc(1, all));
	__u32 key = 0, next = 1;

	assert_fails(bpf_map__delete_elem(counts, &key, 4, 0), ENOENT);
	assert_warning("load its object first");
	ck_assert_int_eq(bpf_object__load(object), 0);
	assert_fails(bpf_map__update_elem(counts, &key, 8, &value, 8, 0), EINVAL);
	assert_warning("its keys have 4 bytes, not 8");
	assert_fails(bpf_map__update_elem(counts, &key, 4, &value, 4, 0), EINVAL);
	assert_warning("its values have 8 bytes, not 4");
	ck_assert_int_eq(bpf_map__update_elem(counts, &key, 4, &value, 8, 0), 0);
	ck_assert_int_eq(bpf_map__get_next_key(counts, NULL, &next, 4), 0);
	ck_assert_uint_eq(next, 0);
	if (kernel_at_least(5, 14))
		ck_assert_int_eq(bpf_map__lookup_and_delete_elem(counts, &key, 4, &found, 8, 0), 0);
	else
		ck_assert(!bpf_map__lookup_elem(counts, &key, 4, &found, 8, 0) &&
			  !bpf_map__delete_elem(counts, &key, 4, 0));
	ck_assert_uint_eq(found, 99);
	assert_fails(bpf_map__delete_elem(counts, &key, 4, 0), ENOENT);

	assert_fails(bpf_map__lookup_elem(each_cpu, &key, 4, per_cpu, 4, 0), EINVAL);
	assert_warning("8 bytes for each of");
	assert_fails(
		bpf_map__lookup_elem(each_cpu, &key, 4, per_cpu, 4, BPF_F_CPU | BPF_F_ALL_CPUS),
		EINVAL);
	ck_assert_int_eq(bpf_map__lookup_elem(each_cpu, &key, 4, per_cpu, all, 0), 0);
}

KERNEL_TEST(test_a_reused_map_is_shared_and_not_filled_again)
{
	struct bpf_object *first = unpinned_handles(), *second = unpinned_handles();
	struct bpf_map *counts = map_in(second, "counts_with_a_long_name");

	bpf_map__set_max_entries(map_in(first, "counts_with_a_long_name"), 123);
	ck_assert_int_eq(bpf_object__load(first), 0);
	ck_assert_uint_eq(result_of(first, "multiply"), 2);
	assert_fails(bpf_map__reuse_fd(counts, 999), EBADFD);
	ck_assert_int_eq(bpf_map__reuse_fd(counts, bpf_object__find_map_fd_by_name(
							   first, "counts_with_a_long_name")),
			 0);
	assert_text(bpf_map__name(counts), "counts_with_a_long_name");
	ck_assert_uint_eq(bpf_map__max_entries(counts), 123);
	assert_fails(bpf_map__set_max_entries(counts, 1), EBUSY);
	ck_assert_int_eq(
		bpf_map__reuse_fd(map_in(second, ".bss"), bpf_map__fd(map_in(first, ".bss"))), 0);
	ck_assert_int_eq(bpf_object__load(second), 0);
	ck_assert_uint_eq(result_of(second, "multiply"), 4);
	ck_assert_int_eq(*(int *)bpf_map__initial_value(map_in(second, ".bss"), NULL), 2);
}

KERNEL_TEST(test_a_reused_map_that_cannot_be_mapped_leaves_the_initial_value_in_place)
{
	LIBBPF_OPTS(bpf_map_create_opts, read_only, .map_flags = BPF_F_MMAPABLE | BPF_F_RDONLY);
	const struct bpf_map_create_opts *kinds[] = { &read_only, NULL };

	for (size_t i = 0; i < ARRAY_SIZE(kinds); i++) {
		struct bpf_object *object = unpinned_handles();
		struct bpf_map *map = map_in(object, ".bss");
		int *runs = bpf_map__initial_value(map, NULL);
		auto_close int fd = bpf_map_create(BPF_MAP_TYPE_ARRAY, "other", 4, 4, 1, kinds[i]);

		ck_assert_int_eq(bpf_map__reuse_fd(map, fd), 0);
		ck_assert_int_eq(bpf_object__load(object), 0);
		ck_assert_uint_eq(result_of(object, "multiply"), 2);
		ck_assert_ptr_eq(bpf_map__initial_value(map, NULL), runs);
		ck_assert_int_eq(*runs, 0);
	}
}

TEST(test_a_data_map_cannot_be_resized_to_nothing)
{
	struct bpf_map *map = map_in(unpinned_handles(), ".data.list");

	assert_fails(bpf_map__set_value_size(map, 0), EINVAL);
	assert_warning("map '.data.list'", "cannot be empty");
	ck_assert_uint_eq(bpf_map__value_size(map), 8);
}
