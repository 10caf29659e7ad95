/* SPDX-License-Identifier: BSD-2-Clause */
/* The messages of docs/errors.md, word for word. */
#include <bpf/graft.h>
#include <net/if.h>
#include <linux/if_link.h>

#include "docs/example.h"
#include "support/objects.h"

KERNEL_TEST(test_a_refused_map_is_explained_as_on_the_page)
{
	assert_fails(bpf_object__load(opened_fixture("docs/count", NULL)), EINVAL);
	assert_text(graft_last_error(), example_message("map.messages", 0));
}

KERNEL_TEST(test_a_rejected_program_is_explained_as_on_the_page)
{
	struct bpf_object *object = opened_fixture("docs/count", NULL);

	ck_assert_int_eq(bpf_map__set_map_flags(map_in(object, "nets"), BPF_F_NO_PREALLOC), 0);
	assert_fails(bpf_object__load(object), EACCES);
	assert_text(graft_last_error(), example_message("verifier.messages", 0));
}

KERNEL_TEST(test_a_netlink_failure_is_explained_as_on_the_page)
{
	int fd = bpf_program__fd(program_in(loaded_fixture("docs/hooks"), "pass"));

	assert_fails(bpf_xdp_attach(if_nametoindex("lo"), fd, XDP_FLAGS_DRV_MODE, NULL),
		     EOPNOTSUPP);
	assert_text(graft_last_error(), example_message("netlink.messages", 0));
}
