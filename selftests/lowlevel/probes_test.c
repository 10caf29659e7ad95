/* SPDX-License-Identifier: BSD-2-Clause */
/* The public feature probes. */
#include <bpf/libbpf.h>

#include "harness/test.h"
#include "kernel/names.h"
#include "kernel/version.h"

TEST(test_probes_refuse_options_and_unknown_types)
{
	assert_fails(libbpf_probe_bpf_prog_type(BPF_PROG_TYPE_XDP, ""), EINVAL);
	assert_fails(libbpf_probe_bpf_map_type(BPF_MAP_TYPE_HASH, ""), EINVAL);
	assert_fails(libbpf_probe_bpf_helper(BPF_PROG_TYPE_XDP, BPF_FUNC_loop, ""), EINVAL);
	assert_fails(libbpf_probe_bpf_prog_type(__MAX_BPF_PROG_TYPE, NULL), EOPNOTSUPP);
	assert_fails(libbpf_probe_bpf_map_type(__MAX_BPF_MAP_TYPE, NULL), EOPNOTSUPP);
	assert_fails(libbpf_probe_bpf_helper(BPF_PROG_TYPE_LSM, BPF_FUNC_loop, NULL), EOPNOTSUPP);
}

TEST(test_a_shortage_is_not_taken_for_absence)
{
	answer_call("bpf", -EMFILE);
	assert_fails(libbpf_probe_bpf_prog_type(BPF_PROG_TYPE_XDP, NULL), EMFILE);
	assert_fails(libbpf_probe_bpf_map_type(BPF_MAP_TYPE_HASH_OF_MAPS, NULL), EMFILE);
	assert_fails(libbpf_probe_bpf_helper(BPF_PROG_TYPE_XDP, BPF_FUNC_loop, NULL), EMFILE);
}

KERNEL_TEST(test_every_type_of_the_kernels_age_is_found)
{
	int descriptors = open_descriptors();

	for (int type = 1; type < __MAX_BPF_MAP_TYPE; type++)
		ck_assert_msg(libbpf_probe_bpf_map_type(type, NULL) ==
				      (kernel_version() >= map_type_name(type).since),
			      "map type %s", map_type_name(type).name);
	for (int type = 1; type < __MAX_BPF_PROG_TYPE; type++) {
		/* Cloud kernels are built without infrared remote controls. */
		bool expected = kernel_version() >= program_type_name(type).since &&
				type != BPF_PROG_TYPE_LIRC_MODE2;

		ck_assert_msg(libbpf_probe_bpf_prog_type(type, NULL) == expected, "program type %s",
			      program_type_name(type).name);
	}
	assert_descriptors(descriptors);
	assert_text(logged_text(), "");
}

KERNEL_TEST(test_a_helper_is_found_only_where_it_may_be_called)
{
	ck_assert_int_eq(libbpf_probe_bpf_helper(BPF_PROG_TYPE_XDP, BPF_FUNC_redirect_map, NULL),
			 1);
	ck_assert_int_eq(libbpf_probe_bpf_helper(BPF_PROG_TYPE_KPROBE, BPF_FUNC_redirect_map, NULL),
			 0);
	ck_assert_int_eq(libbpf_probe_bpf_helper(BPF_PROG_TYPE_XDP, __BPF_FUNC_MAX_ID, NULL), 0);
	ck_assert_int_eq(
		libbpf_probe_bpf_helper(BPF_PROG_TYPE_KPROBE, BPF_FUNC_cgrp_storage_get, NULL),
		kernel_at_least(6, 2));
}
