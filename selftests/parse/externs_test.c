/* SPDX-License-Identifier: BSD-2-Clause */
/* What opening an object makes of its undefined names. */
#include <bpf/btf.h>

#include "harness/test.h"
#include "object/object.h"

static struct bpf_object *open_externs(const char *name)
{
	struct bpf_object *object = bpf_object__open(fixture(name));

	ck_assert_ptr_nonnull(object);
	return object;
}

static const struct btf_type *named(const struct btf *btf, const char *name, uint32_t kind)
{
	int id = btf__find_by_name_kind(btf, name, kind);

	ck_assert_int_gt(id, 0);
	return btf__type_by_id(btf, id);
}

static const char *entries_of(const struct btf *btf, const char *section)
{
	const struct btf_type *datasec = named(btf, section, BTF_KIND_DATASEC);
	const char *text = formatted("%u:", datasec->size);

	for (uint32_t i = 0; i < btf_vlen(datasec); i++) {
		const struct btf_var_secinfo *entry = &btf_var_secinfos(datasec)[i];
		const struct btf_type *variable = btf__type_by_id(btf, entry->type);

		ck_assert_uint_eq(btf_var(variable)->linkage, BTF_VAR_GLOBAL_ALLOCATED);
		text = formatted("%s %s@%u+%u", text, btf__name_by_offset(btf, variable->name_off),
				 entry->offset, entry->size);
	}
	return text;
}

TEST(test_options_are_laid_out_by_alignment_then_size_then_name)
{
	auto_object struct bpf_object *little = open_externs("parse/externs");
	auto_object struct bpf_object *big = open_externs("parse/externs.big");
	const char *layout =
		"27: CONFIG_OFFSET@0+8 CONFIG_DRIVER@8+4 CONFIG_WIDTH@12+4 "
		"CONFIG_PORT@16+2 CONFIG_LETTER@18+1 CONFIG_SWITCH@19+1 CONFIG_NAME@20+7";

	assert_text(entries_of(bpf_object__btf(little), ".kconfig"), layout);
	assert_text(entries_of(bpf_object__btf(big), ".kconfig"), layout);
	ck_assert_uint_eq(bpf_map__value_size(bpf_object__find_map_by_name(little, ".kconfig")),
			  27);
}

TEST(test_kernel_symbols_follow_the_options_by_name)
{
	auto_object struct bpf_object *object = open_externs("parse/externs");
	const struct extern_description *externs = object->description.externs.items;

	ck_assert_uint_eq(object->description.externs.count, 10);
	assert_text(externs[7].name, "counter");
	ck_assert(externs[7].kind == EXTERN_VARIABLE && externs[7].weak);
	ck_assert(externs[8].kind == EXTERN_FUNCTION && !externs[8].weak);
	ck_assert(externs[9].kind == EXTERN_ADDRESS && !externs[9].weak);
}

TEST(test_the_btf_of_kernel_symbols_looks_like_that_of_definitions)
{
	auto_object struct bpf_object *object = open_externs("parse/externs");
	const struct btf *btf = bpf_object__btf(object);
	const struct btf_type *function = named(btf, "kernel_function", BTF_KIND_FUNC);
	const struct btf_param *parameters = btf_params(btf__type_by_id(btf, function->type));

	assert_matches(entries_of(btf, ".ksyms"), "^12: \\w+@0\\+4 \\w+@4\\+4 \\w+@8\\+4$");
	assert_contains(entries_of(btf, ".ksyms"), "dummy_ksym");
	ck_assert_int_eq(btf__resolve_size(btf, named(btf, "counter", BTF_KIND_VAR)->type), 4);
	ck_assert_uint_eq(btf_vlen(function), BTF_FUNC_GLOBAL);
	assert_text(btf__name_by_offset(btf, parameters[1].name_off), "dummy_ksym");
}

TEST(test_externs_without_btf_ask_for_the_compiler_s_flag)
{
	assert_fails_null(bpf_object__open(fixture("parse/externs.bare")), ESRCH);
	assert_warning("undefined symbol", "-g");
}

TEST(test_an_undefined_name_is_told_with_its_fix)
{
	static const struct {
		const char *variant, *cause, *fix;
		int code;
	} cases[] = {
		{ "", "function 'forgotten' is undefined", "link the object", ENOENT },
		{ ".variable", "variable 'unshared' is undefined", "__ksym", ENOENT },
		{ ".option", "'CONFIG_HZ' is undefined", "__kconfig", ENOENT },
		{ ".kfunc", "'bpf_untagged' is undefined", "kfunc with __ksym", ENOENT },
		{ ".helper", "'bpf_ktime_get_nss'", "did you mean 'bpf_ktime_get_ns'?", ENOENT },
		{ ".misspelt", "'remembred' is undefined", "did you mean 'remembered'?", ENOENT },
		{ ".libc", "'memcmp' is undefined", "no C library", ENOENT },
		{ ".section", "section '.data'", "link the object", ENOTSUP },
		{ ".pointer", "'CONFIG_POINTER'", "unsupported type", ENOTSUP },
		{ ".unsized", "'CONFIG_UNSIZED'", "array with a size", ENOTSUP },
	};

	for (size_t i = 0; i < ARRAY_SIZE(cases); i++) {
		const char *path = fixture(formatted("parse/externs_refused%s", cases[i].variant));

		assert_fails_null(bpf_object__open(path), cases[i].code);
		assert_warning(cases[i].cause, cases[i].fix);
	}
}

static int open_and_close(void *unused maybe_unused)
{
	auto_object struct bpf_object *object = bpf_object__open(fixture("parse/externs"));

	return object ? 0 : -errno;
}

TEST(test_reading_externs_survives_a_lack_of_memory)
{
	ck_assert_int_gt(sweep_allocations(open_and_close, NULL), 0);
}
