/* SPDX-License-Identifier: BSD-2-Clause */
/* The running kernel's version, the CPUs, and the names of the kernel's enumerations. */
#include <bpf/btf.h>
#include <bpf/libbpf.h>

#include "harness/test.h"
#include "kernel/cpus.h"
#include "kernel/names.h"
#include "kernel/version.h"
#include "support/bare.h"

TEST(test_the_upstream_version_is_preferred_to_the_release)
{
	const char *debian = "#1 SMP PREEMPT_DYNAMIC Debian 6.1.76-1 (2024-02-01)";

	ck_assert_uint_eq(kernel_version_from("Ubuntu 5.4.0-12.15-generic 5.4.8", "#1", "5.4.0-12"),
			  0x050408);
	ck_assert_uint_eq(kernel_version_from(NULL, debian, "6.1.0-18-amd64"), 0x06014c);
	ck_assert_uint_eq(kernel_version_from("Ubuntu", "Debian x", "4.9.337"), 0x0409ff);
	ck_assert_uint_eq(kernel_version_from(NULL, "", "6.1"), 0);
}

TEST(test_a_missing_feature_is_told_with_both_versions)
{
	DIAG(diag);

	pretend_kernel_release("5.15.3");
	diag_fail(&diag, -EINVAL, "refused");
	diag_kernel_lacks(&diag, LINUX(6, 9), "%s", "arenas");
	assert_text(text_of(&diag),
		    "refused (EINVAL): this kernel (5.15) lacks arenas, which came with Linux 6.9");
	diag_fail(&diag, -EINVAL, "refused");
	diag_kernel_lacks(&diag, LINUX(5, 7), "LSM programs");
	assert_contains(text_of(&diag), "(5.15) was built without LSM programs");
}

TEST(test_cpu_lists_have_numbers_and_ranges)
{
	static const char *const damaged[] = {
		"", "1-", "3-1", "1,,2", "2,1", "0-99999999", "1 x"
	};
	auto_vector cpu_list cpus = {};

	ck_assert_int_eq(cpus_parse("0-2,8,10-11\n", &cpus), 0);
	ck_assert_uint_eq(cpus.count, 6);
	ck_assert_mem_eq(cpus.items, ((int[]){ 0, 1, 2, 8, 10, 11 }), 6 * sizeof(int));
	for (size_t i = 0; i < ARRAY_SIZE(damaged); i++)
		ck_assert_msg(cpus_parse(damaged[i], &cpus) == -EINVAL, "'%s' passed", damaged[i]);
}

TEST(test_possible_cpus_are_counted_once_they_can_be_read)
{
	redirect_path("/sys/devices/system/cpu/possible", temp_path("possible"));
	assert_fails(libbpf_num_possible_cpus(), ENOENT);
	assert_warning("/sys/devices/system/cpu/possible");
	temp_text("possible", "0-5,8\n");
	ck_assert_int_eq(libbpf_num_possible_cpus(), 7);
	temp_text("possible", "0\n");
	ck_assert_int_eq(libbpf_num_possible_cpus(), 7);
}

TEST(test_every_known_value_has_a_name_and_a_version)
{
	for (int type = 0; type < __MAX_BPF_MAP_TYPE; type++)
		ck_assert(map_type_name(type).name && map_type_name(type).since);
	for (int type = 0; type < __MAX_BPF_PROG_TYPE; type++)
		ck_assert(program_type_name(type).name && program_type_name(type).since);
	for (int type = 0; type < __MAX_BPF_ATTACH_TYPE; type++)
		ck_assert(attach_type_name(type).name && attach_type_name(type).since);
	for (int type = 0; type < __MAX_BPF_LINK_TYPE; type++)
		ck_assert(link_type_name(type).name && link_type_name(type).since);
	for (int id = 1; id < __BPF_FUNC_MAX_ID; id++)
		ck_assert(helper_name(id).name && helper_name(id).since);
	ck_assert_ptr_null(helper_name(0).name);
	ck_assert_ptr_null(libbpf_bpf_map_type_str(__MAX_BPF_MAP_TYPE));
	ck_assert_ptr_null(libbpf_bpf_prog_type_str(-1));
	ck_assert_str_eq(libbpf_bpf_attach_type_str(BPF_TRACE_FSESSION), "trace_fsession");
	ck_assert_str_eq(libbpf_bpf_link_type_str(BPF_LINK_TYPE_TCX), "tcx");
}

/* A value is in the kernel's enumeration, by that name, exactly if the kernel is new enough. */
static void check_enumeration(const struct btf *btf, const char *enumeration, const char *prefix,
			      struct kernel_name (*name_of)(uint32_t))
{
	const struct btf_type *type =
		btf__type_by_id(btf, btf__find_by_name_kind(btf, enumeration, BTF_KIND_ENUM));

	for (uint32_t value = 1; name_of(value).name; value++) {
		const char *name = formatted("%s%s", prefix, name_of(value).name);
		bool present = false;

		for (uint32_t i = 0; i < btf_vlen(type); i++) {
			const char *real = btf__name_by_offset(btf, btf_enum(type)[i].name_off);

			present |= btf_enum(type)[i].val == (int)value && !strcasecmp(real, name);
		}
		ck_assert_msg(present == (kernel_version() >= name_of(value).since), "%s", name);
	}
}

static struct kernel_name bare_helper_name(uint32_t id)
{
	struct kernel_name about = helper_name(id);

	return (struct kernel_name){ about.name ? about.name + strlen("bpf_") : NULL, about.since };
}

KERNEL_TEST(test_names_and_versions_agree_with_the_kernel)
{
	struct btf *btf = btf__load_vmlinux_btf();

	check_enumeration(btf, "bpf_map_type", "BPF_MAP_TYPE_", map_type_name);
	check_enumeration(btf, "bpf_prog_type", "BPF_PROG_TYPE_", program_type_name);
	check_enumeration(btf, "bpf_attach_type", "BPF_", attach_type_name);
	check_enumeration(btf, "bpf_link_type", "BPF_LINK_TYPE_", link_type_name);
	check_enumeration(btf, "bpf_func_id", "BPF_FUNC_", bare_helper_name);
	btf__free(btf);
}
