/* SPDX-License-Identifier: BSD-2-Clause */
/* The maps that opening an object makes of struct_ops variables. */
#include "harness/test.h"
#include "object/object.h"

struct shadow {
	int rate;
	struct bpf_program *start __attribute__((aligned(8)));
};

TEST(test_each_struct_ops_variable_is_a_map)
{
	auto_object struct bpf_object *object = bpf_object__open(fixture("parse/struct_ops"));
	const char *maps = "";
	struct bpf_map *map;

	ck_assert_ptr_nonnull(object);
	bpf_object__for_each_map(map, object) {
		ck_assert_int_eq(bpf_map__type(map), BPF_MAP_TYPE_STRUCT_OPS);
		ck_assert_uint_eq(bpf_map__value_size(map), 24);
		maps = formatted("%s%s%s%s ", maps, bpf_map__autocreate(map) ? "" : "?",
				 bpf_map__name(map),
				 bpf_map__map_flags(map) == BPF_F_LINK ? "+" : "");
	}
	assert_text(maps, "first second linked+ ?spare+ ?second_spare+ ");
}

TEST(test_a_shadow_value_holds_program_handles)
{
	auto_object struct bpf_object *object = bpf_object__open(fixture("parse/struct_ops"));
	const struct shadow *first, *second;
	size_t size;

	ck_assert_ptr_nonnull(object);
	first = bpf_map__initial_value(bpf_object__find_map_by_name(object, "first"), &size);
	second = bpf_map__initial_value(bpf_object__find_map_by_name(object, "second"), &size);
	ck_assert_uint_eq(size, 24);
	ck_assert_ptr_null(first->start);
	ck_assert_int_eq(second->rate, 4);
	ck_assert_ptr_eq(second->start, bpf_object__find_program_by_name(object, "start"));
}

TEST(test_an_unsuitable_struct_ops_variable_is_named)
{
	assert_fails_null(bpf_object__open(fixture("parse/struct_ops.bare")), ENOENT);
	assert_warning("struct_ops", "-g");
	assert_fails_null(bpf_object__open(fixture("parse/struct_ops.integer")), EINVAL);
	assert_warning("map 'wrong'", "holds structs");
	assert_fails_null(bpf_object__open(fixture("parse/struct_ops.anonymous")), ENOTSUP);
	assert_warning("map 'wrong'", "named as the kernel's");
	assert_fails_null(bpf_object__open(fixture("parse/struct_ops.data")), EINVAL);
	assert_warning("map 'wrong'", "function pointer");
	assert_fails_null(bpf_object__open(fixture("parse/struct_ops.other_type")), EINVAL);
	assert_warning("map 'wrong'", "member 'start'", "SEC(\"struct_ops\")");
}
