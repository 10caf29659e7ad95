/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * A skeleton's struct_ops maps. The arrays are built here, as Debian's bpftool knows no map links.
 */
#include <bpf/libbpf.h>

#include "harness/test.h"

static bool is_registered(void)
{
	return strstr(contents_of("/proc/sys/net/ipv4/tcp_available_congestion_control", NULL),
		      "grafted");
}

KERNEL_TEST(test_a_map_is_attached_if_the_skeleton_has_a_link_for_it)
{
	struct bpf_link *link = NULL;
	struct bpf_object *object;
	struct bpf_map *map;
	struct bpf_map_skeleton entry = { .name = "first", .map = &map, .link = &link };
	struct bpf_object_skeleton skeleton = {
		.sz = sizeof(skeleton),
		.name = "congestion",
		.obj = &object,
		.map_cnt = 1,
		.map_skel_sz = offsetof(struct bpf_map_skeleton, link),
		.maps = &entry,
	};

	skeleton.data = contents_of(fixture("attach/congestion"), &skeleton.data_sz);
	ck_assert_int_eq(bpf_object__open_skeleton(&skeleton, NULL), 0);
	ck_assert_int_eq(bpf_object__load_skeleton(&skeleton), 0);
	ck_assert_int_eq(bpf_object__attach_skeleton(&skeleton), 0);
	ck_assert(!link && !is_registered());

	skeleton.map_skel_sz = sizeof(entry);
	ck_assert_int_eq(bpf_object__attach_skeleton(&skeleton), 0);
	ck_assert(link && is_registered());
	bpf_object__detach_skeleton(&skeleton);
	ck_assert(!link && !is_registered());
	bpf_object__close(object);
}
