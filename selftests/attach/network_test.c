/* SPDX-License-Identifier: BSD-2-Clause */
/* Hooks that an interface or a descriptor names, each in a network namespace of its own. */
#include <arpa/inet.h>
#include <fcntl.h>
#include <linux/netfilter.h>
#include <net/if.h>
#include <sched.h>

#include "attach/rig.h"
#include "support/objects.h"

enum { LOOPBACK = 1, NO_INTERFACE = 999 };

static int receiver;

static struct sockaddr_in endpoint(const char *host)
{
	return (struct sockaddr_in){ .sin_family = AF_INET,
				     .sin_port = htons(7777),
				     .sin_addr.s_addr = inet_addr(host) };
}

static struct bpf_program *load_isolated(const char *names)
{
	struct sockaddr_in address = endpoint("127.0.0.1");

	ck_assert_int_eq(unshare(CLONE_NEWNET), 0);
	shell("ip link set lo up");
	receiver = socket(AF_INET, SOCK_DGRAM, 0);
	ck_assert_int_eq(bind(receiver, (struct sockaddr *)&address, sizeof(address)), 0);
	return load_programs_of("network", names);
}

static void send_datagram(const char *host)
{
	struct sockaddr_in address = endpoint(host);
	int sender = socket(AF_INET, SOCK_DGRAM, 0);

	ck_assert_int_eq(sendto(sender, "x", 1, 0, (struct sockaddr *)&address, sizeof(address)),
			 1);
	close(sender);
}

/*
 * Sends one datagram from a new socket. Returns a number with one digit for each program that ran.
 */
static long marks(void)
{
	seen->hits = 0;
	send_datagram("127.0.0.1");
	/* A busy kernel leaves the delivery to ksoftirqd. */
	ck_assert_int_eq(recv(receiver, &(char){ 0 }, 1, 0), 1);
	return seen->hits;
}

static void assert_runs_until_destroyed(struct bpf_link *link)
{
	attached(link);
	ck_assert_int_eq(marks(), 1);
	ck_assert_int_eq(bpf_link__destroy(link), 0);
	ck_assert_int_eq(marks(), 0);
}

static void assert_lacking(const char *version, enum bpf_attach_type type, int target)
{
	assert_warning("EINVAL", formatted("%s lacks", this_kernel()), version);
	ck_assert_uint_eq(last_bpf_attr(BPF_LINK_CREATE)->link_create.attach_type, type);
	ck_assert_uint_eq(last_bpf_attr(BPF_LINK_CREATE)->link_create.target_fd, target);
}

KERNEL_TEST(test_an_xdp_link_is_updated_and_detached)
{
	struct bpf_program *xdp = load_isolated("xdp xdp_other classic");
	struct bpf_link *link = attached(bpf_program__attach_xdp(xdp, LOOPBACK));

	ck_assert_int_eq(marks(), 1);
	assert_refused(bpf_program__attach_xdp(xdp, LOOPBACK), EBUSY, "'lo'",
		       "an XDP program already");
	assert_refused(bpf_program__attach_xdp(xdp, NO_INTERFACE), EINVAL, "no such interface");
	assert_refused(bpf_program__attach_xdp(program("classic"), LOOPBACK), EINVAL,
		       "of type sched_cls does not suit XDP links");

	ck_assert_int_eq(bpf_link__update_program(link, program("xdp_other")), 0);
	ck_assert_int_eq(marks(), 2);
	assert_fails(bpf_link__update_program(link, program("classic")), EINVAL);
	assert_warning("prog 'classic'", "of the same type");
	ck_assert_int_eq(bpf_link__detach(link), 0);
	ck_assert_int_eq(marks(), 0);
	assert_fails(bpf_link__update_program(link, xdp), ENOLINK);
	assert_warning("detached");
	bpf_link__destroy(link);
}

KERNEL_TEST(test_tcx_programs_run_in_the_order_asked_for)
{
	struct bpf_link *second, *first = bpf_program__attach_tcx(
					 load_isolated("tcx tcx_other classic"), LOOPBACK, NULL);
	LIBBPF_OPTS(bpf_tcx_opts, options, .flags = BPF_F_BEFORE, .expected_revision = 99,
		    .relative_fd = bpf_program__fd(program("tcx")));

	if (!kernel_at_least(6, 6)) {
		assert_lacking("Linux 6.6", BPF_TCX_EGRESS, LOOPBACK);
		return;
	}
	assert_refused(bpf_program__attach_tcx(program("tcx_other"), LOOPBACK, &options), ESTALE,
		       "expected_revision");
	options.expected_revision = 0;
	second = attached(bpf_program__attach_tcx(program("tcx_other"), LOOPBACK, &options));
	ck_assert_int_eq(marks(), 21);
	bpf_link__destroy(second);
	assert_runs_until_destroyed(first);

	assert_refused(bpf_program__attach_tcx(program("classic"), LOOPBACK, NULL), EINVAL,
		       "SEC(\"tcx/ingress\")");
	assert_refused(bpf_program__attach_tcx(program("tcx"), NO_INTERFACE, NULL), ENODEV,
		       "no such interface");
	assert_refused(bpf_program__attach_tcx(program("tcx"), 0, NULL), EINVAL, "index 0");
	options.relative_id = 1;
	assert_refused(bpf_program__attach_tcx(program("tcx"), LOOPBACK, &options), EINVAL,
		       "excludes");
}

KERNEL_TEST(test_a_netkit_program_sees_what_its_interface_sends)
{
	struct bpf_program *netkit = load_isolated("netkit");
	struct bpf_link *link = bpf_program__attach_netkit(netkit, LOOPBACK, NULL);

	if (!kernel_at_least(6, 7)) {
		assert_lacking("Linux 6.7", BPF_NETKIT_PRIMARY, LOOPBACK);
		return;
	}
	assert_warning("ENXIO", "not a netkit interface");
	shell("echo 1 >/proc/sys/net/ipv6/conf/default/disable_ipv6 && ip link add name kit type netkit && "
	      "ip link set nk0 up && ip link set kit up && ip address add 192.0.2.1/24 dev kit");
	link = attached(bpf_program__attach_netkit(netkit, (int)if_nametoindex("kit"), NULL));
	send_datagram("192.0.2.2");
	ck_assert_int_eq(seen->hits, 1);
	bpf_link__destroy(link);
}

KERNEL_TEST(test_a_netfilter_program_runs_at_its_hook)
{
	LIBBPF_OPTS(bpf_netfilter_opts, options, .pf = NFPROTO_IPV4, .hooknum = NF_INET_LOCAL_OUT,
		    .priority = 5);
	struct bpf_program *prog = load_isolated(kernel_at_least(6, 4) ? "netfilter" : "classic");

	if (kernel_at_least(6, 4)) {
		assert_runs_until_destroyed(bpf_program__attach_netfilter(prog, &options));
		assert_refused(bpf_program__attach_netfilter(prog, NULL), EAFNOSUPPORT,
			       "pf must be");
		return;
	}
	assert_refused(bpf_program__attach_netfilter(prog, &options), EINVAL, "netfilter links");
	ck_assert_uint_eq(last_bpf_attr(BPF_LINK_CREATE)->link_create.attach_type, BPF_NETFILTER);
	ck_assert_int_eq(last_bpf_attr(BPF_LINK_CREATE)->link_create.netfilter.priority, 5);
}

KERNEL_TEST(test_a_cgroup_program_runs_for_new_sockets)
{
	LIBBPF_OPTS(bpf_cgroup_opts, options, .expected_revision = 12);
	struct bpf_program *prog = load_isolated("cgroup");
	int root = open("/sys/fs/cgroup", O_RDONLY);

	assert_runs_until_destroyed(bpf_program__attach_cgroup(prog, root));
	assert_refused(bpf_program__attach_cgroup(prog, receiver), EBADF, "cgroup2");

	answer_bpf(BPF_LINK_CREATE, -ESTALE);
	assert_refused(bpf_program__attach_cgroup_opts(prog, root, &options), ESTALE,
		       "has changed");
	ck_assert_uint_eq(last_bpf_attr(BPF_LINK_CREATE)->link_create.cgroup.expected_revision, 12);
}

KERNEL_TEST(test_cgroup_programs_run_in_the_order_that_was_asked_for)
{
	LIBBPF_OPTS(bpf_cgroup_opts, options, .flags = BPF_F_BEFORE, .expected_revision = 1000);
	int root = open("/sys/fs/cgroup", O_RDONLY);
	struct bpf_link *first, *second;

	need_kernel(6, 17, "ordered cgroup links");
	first = attached(bpf_program__attach_cgroup(load_isolated("cgroup cgroup_other"), root));
	options.relative_fd = bpf_link__fd(first);
	options.flags |= BPF_F_LINK;
	assert_refused(bpf_program__attach_cgroup_opts(program("cgroup_other"), root, &options),
		       ESTALE, "has changed");
	options.expected_revision = 0;
	second = attached(bpf_program__attach_cgroup_opts(program("cgroup_other"), root, &options));
	seen->hits = 0;
	close(socket(AF_INET, SOCK_DGRAM, 0));
	ck_assert_int_eq(seen->hits, 21);
	bpf_link__destroy(second);
	bpf_link__destroy(first);
}

KERNEL_TEST(test_a_lookup_program_runs_in_its_namespace)
{
	struct bpf_program *prog = load_isolated("lookup");

	assert_runs_until_destroyed(
		bpf_program__attach_netns(prog, open("/proc/self/ns/net", O_RDONLY)));
	assert_refused(bpf_program__attach_netns(prog, receiver), EINVAL,
		       "not a network namespace");
}

KERNEL_TEST(test_a_verdict_program_runs_for_the_sockets_of_its_map)
{
	struct bpf_program *prog = load_isolated("verdict");
	int map = bpf_object__find_map_fd_by_name(object, "sockets"), key = 0;
	struct bpf_link *link = bpf_program__attach_sockmap(prog, map);

	if (!kernel_at_least(6, 10)) {
		assert_lacking("Linux 6.10", BPF_SK_SKB_VERDICT, map);
		return;
	}
	ck_assert_int_eq(bpf_map_update_elem(map, &key, &receiver, BPF_ANY), 0);
	ck_assert_int_eq(marks(), 1);
	bpf_link__destroy(link);
}

KERNEL_TEST(test_a_function_is_replaced_in_two_programs)
{
	struct bpf_object *hosts[2];
	int fds[2];
	struct bpf_link *links[2];
	struct bpf_program *prog;

	for (int i = 0; i < 2; i++) {
		fds[i] = bpf_program__fd(load_programs_of("network", "asks"));
		hosts[i] = object;
	}
	assert_refused(bpf_program__attach_freplace(program("asks"), 0, NULL), EINVAL, "freplace/");
	open_programs("network", "replacement");
	prog = program("replacement");
	ck_assert_int_eq(bpf_program__set_attach_target(prog, fds[0], "answer"), 0);
	ck_assert_int_eq(bpf_object__load(object), 0);
	links[0] = attached(bpf_program__attach_freplace(prog, 0, NULL));
	ck_assert(result_of(hosts[0], "asks") == 42 && result_of(hosts[1], "asks") == 1);
	links[1] = attached(bpf_program__attach_freplace(prog, fds[1], "answer"));
	ck_assert_int_eq(result_of(hosts[1], "asks"), 42);

	assert_refused(bpf_program__attach_freplace(prog, fds[1], "answer"), EBUSY, "replaced");
	assert_refused(bpf_program__attach_freplace(prog, fds[1], "anwser"), ENOENT, "'answer'?");
	assert_refused(bpf_program__attach_freplace(prog, fds[1], NULL), EINVAL, "or neither");
	bpf_link__destroy(links[0]);
	bpf_link__destroy(links[1]);
	ck_assert(result_of(hosts[0], "asks") == 1 && result_of(hosts[1], "asks") == 1);
}
