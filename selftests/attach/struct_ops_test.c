/* SPDX-License-Identifier: BSD-2-Clause */
/* Registering struct_ops maps, by their value and by a link. */
#include <arpa/inet.h>
#include <netinet/tcp.h>

#include "attach/rig.h"

static struct bpf_map *map(const char *name)
{
	return bpf_object__find_map_by_name(object, name);
}

/* Which map's init() runs for a connection that asks for "grafted", or 0 if there is none. */
static long chosen(void)
{
	struct sockaddr_in address = { .sin_family = AF_INET,
				       .sin_addr.s_addr = htonl(INADDR_LOOPBACK) };
	int server = socket(AF_INET, SOCK_STREAM, 0), client = socket(AF_INET, SOCK_STREAM, 0);
	socklen_t size = sizeof(address);

	seen->hits = 0;
	if (setsockopt(client, IPPROTO_TCP, TCP_CONGESTION, "grafted", strlen("grafted")) == 0)
		ck_assert(!bind(server, (struct sockaddr *)&address, size) && !listen(server, 1) &&
			  !getsockname(server, (struct sockaddr *)&address, &size) &&
			  !connect(client, (struct sockaddr *)&address, size));
	close(client);
	close(server);
	return seen->hits;
}

KERNEL_TEST(test_a_map_is_registered_from_attach_to_destroy)
{
	struct bpf_link *link;

	load_programs_of("congestion", "outsider");
	ck_assert_int_eq(chosen(), 0);
	link = attached(bpf_map__attach_struct_ops(map("first")));
	ck_assert_int_eq(bpf_link__fd(link), bpf_map__fd(map("first")));
	assert_refused(bpf_map__attach_struct_ops(map("second")), EEXIST, "map 'second'",
		       "registered already");
	assert_refused(bpf_map__attach_struct_ops(map("first")), EBUSY, "attached already");
	assert_fails(bpf_link__update_map(link, map("second")), EINVAL);
	assert_warning(".struct_ops.link");
	ck_assert_int_eq(chosen(), 1);
	ck_assert_int_eq(bpf_link__destroy(link), 0);
	ck_assert_int_eq(chosen(), 0);
}

KERNEL_TEST(test_a_link_changes_its_map_and_can_be_made_again)
{
	struct bpf_link *link;

	open_programs("congestion.linked", "");
	if (!kernel_at_least(6, 4)) {
		assert_fails(bpf_object__load(object), EINVAL);
		assert_warning("Linux 6.4");
		return;
	}
	ck_assert_int_eq(bpf_object__load(object), 0);
	link = attached(bpf_map__attach_struct_ops(map("first")));
	ck_assert_int_eq(bpf_link__update_map(link, map("second")), 0);
	ck_assert_int_eq(chosen(), 2);
	bpf_link__destroy(link);
	ck_assert_int_eq(chosen(), 0);
	link = attached(bpf_map__attach_struct_ops(map("first")));
	ck_assert_int_eq(chosen(), 1);
	bpf_link__destroy(link);
}

TEST(test_only_a_created_struct_ops_map_attaches)
{
	open_programs("congestion", "");
	assert_refused(bpf_map__attach_struct_ops(map("first")), EINVAL, "load its object first");
	assert_refused(bpf_map__attach_struct_ops(map(".bss")), EINVAL, "not a struct_ops map");
}

KERNEL_TEST(test_a_program_is_associated_with_one_map)
{
	struct bpf_program *outsider = load_programs_of("congestion", "outsider");

	assert_fails(bpf_program__assoc_struct_ops(program("undo"), map("first"), NULL), EINVAL);
	assert_warning("its own map");
	assert_fails(bpf_program__assoc_struct_ops(outsider, map(".bss"), NULL), EINVAL);
	assert_warning("not a struct_ops map");
	if (kernel_at_least(7, 0)) {
		ck_assert_int_eq(bpf_program__assoc_struct_ops(outsider, map("first"), NULL), 0);
		assert_fails(bpf_program__assoc_struct_ops(outsider, map("second"), NULL), EBUSY);
	} else {
		assert_fails(bpf_program__assoc_struct_ops(outsider, map("first"), NULL), EINVAL);
		assert_warning("came with Linux 7.0");
	}
}
