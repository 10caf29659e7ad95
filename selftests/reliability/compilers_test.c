/* SPDX-License-Identifier: BSD-2-Clause */
/* The same sources give the same results, whichever compiler made the object. See rules.mk. */
#include "base/compiler.h"
#include "harness/test.h"
#include "support/objects.h"

static struct bpf_object *loaded(const char *name, const char *compiler)
{
	LIBBPF_OPTS(bpf_object_open_opts, options, .kconfig = "CONFIG_HZ=250",
		    .btf_custom_path = fixture("load/played_vmlinux"));
	struct bpf_object *object =
		opened_fixture(formatted("reliability/%s.%s", name, compiler), &options);
	struct bpf_map *map;

	printf("%s from %s\n", name, compiler);
	bpf_object__for_each_map(map, object)
		ck_assert_int_eq(bpf_map__set_pin_path(map, NULL), 0);
	ck_assert_int_eq(bpf_object__load(object), 0);
	return object;
}

KERNEL_TEST(test_each_version_of_clang_gives_the_same_results)
{
	static const char *const compilers[] = { "clang-14", "clang-19", "clang-22" };

	for (size_t i = 0; i < ARRAY_SIZE(compilers); i++) {
		struct bpf_object *calls = loaded("calls", compilers[i]);
		struct bpf_object *tables = loaded("tables", compilers[i]);

		ck_assert_uint_eq(result_of(calls, "tree"), 409);
		ck_assert_uint_eq(result_of(calls, "loop"), 10);
		ck_assert_uint_eq(result_of(tables, "gather"), 235);
		ck_assert_uint_eq(result_of(tables, "jump"), 77);
		ck_assert_uint_eq(result_of(loaded("everything", compilers[i]), "digits"), 2502834);
	}
}

/* The kernel refuses GCC 12's BTF, without which there are no spin locks. */
KERNEL_TEST(test_gcc_gives_the_same_results_from_maps)
{
	struct bpf_object *tables = opened_fixture("reliability/tables.gcc", NULL);

	enable_only(tables, "gather");
	ck_assert_int_eq(bpf_map__set_autocreate(map_in(tables, "jumps"), false), 0);
	ck_assert_int_eq(bpf_object__load(tables), 0);
	ck_assert_uint_eq(result_of(tables, "gather"), 235);
}
