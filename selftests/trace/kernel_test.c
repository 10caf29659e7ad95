/* SPDX-License-Identifier: BSD-2-Clause */
/* Tests probes in the kernel without its DWARF, using objects made from specifications alone. */
#include <sched.h>
#include <sys/epoll.h>
#include <fcntl.h>
#include <netinet/in.h>

#include "trace/rig.h"

static void connect_to_4443(void)
{
	struct sockaddr_in address = { AF_INET, htons(4443), { htonl(INADDR_LOOPBACK) }, {} };

	if (!connect(socket(AF_INET, SOCK_STREAM, 0), (void *)&address, sizeof(address)))
		_exit(1);
}

KERNEL_TEST(test_btf_serves_a_functions_entry)
{
	LIBBPF_OPTS(graft_probe_opts, everywhere, .samples = true);
	struct trace *trace =
		trace_specs(SPECS("null_lseek file->f_flags:u8 offset orig"), GRAFT_PROBE_API_AUTO);

	assert_text(trace_call(trace, seek_null), "null_lseek f_flags=2 offset=4242 orig=1\n");
	/* A packet may be received by ksoftirqd, and not in the process that sent it. */
	trace = trace_object(
		object_of(SPECS("__inet_lookup_established hnum daddr sdif"), &everywhere));
	assert_matches(trace_here(trace, connect_to_4443),
		       "^__inet_lookup_established hnum=4443 daddr=127.0.0.1 sdif=0\n");
	assert_matches(graft_program__caveat(bpf_object__next_program(trace->object, NULL)),
		       "inlined copies are not covered.*install linux-image-.*-dbg");
}

KERNEL_TEST(test_a_tracepoints_fields_are_its_values)
{
	struct trace *trace =
		trace_specs(SPECS("sock:inet_sock_set_state", "sched:sched_process_exec filename",
				  "syscalls:sys_enter_lseek offset whence"),
			    GRAFT_PROBE_API_AUTO);

	assert_contains(
		trace_call(trace, connect_to_4443),
		" oldstate=TCP_CLOSE newstate=TCP_SYN_SENT sport=0 dport=4443 family=AF_INET "
		"protocol=IPPROTO_TCP saddr=127.0.0.1 daddr=127.0.0.1 "
		"saddr_v6=::ffff:127.0.0.1 ");
	assert_matches(trace_shell(trace, "true"), "^sched_process_exec filename=\"/.*/sh\"$");
	assert_text(trace_call(trace, seek_null), "sys_enter_lseek offset=4242 whence=1\n");
	assert_contains(refusal_of("sock:inet_sock_set_state dprot", ENOENT),
			"did you mean 'dport'?");
}

KERNEL_TEST(test_both_functions_of_one_name_are_probed)
{
	struct graft_counts counts[2] = { { .sz = sizeof(*counts) } };
	struct trace *trace;

	shell("modprobe dummy");
	trace = trace_specs(SPECS("m_show"), GRAFT_PROBE_API_AUTO);
	trace_shell(trace, "cat /proc/self/mounts /proc/modules >/dev/null");
	ck_assert_int_eq(graft_link__site_counts(trace->links[0], counts, 2), 2);
	ck_assert(counts[0].hits > 0 && counts[1].hits > 0);
	ck_assert_uint_eq(counts[0].hits + counts[1].hits, trace->count);
}

KERNEL_TEST(test_a_modules_function_has_its_values)
{
	struct trace *trace;

	need_kernel(5, 11, "the BTF of modules");
	shell("modprobe dummy && ip link add d0 type dummy");
	trace = trace_specs(SPECS("module=dummy;e=dummy_change_carrier dev->name:string"),
			    GRAFT_PROBE_API_AUTO);
	assert_text(trace_shell(trace, "ip link set d0 carrier off; ip link del d0"),
		    "e name=\"d0\"\n");
}

KERNEL_TEST(test_what_cannot_be_probed_or_fetched_is_refused_with_the_reason)
{
	assert_contains(refusal_of(BY_ARCHITECTURE("do_user_addr_fault", "do_page_fault"), EINVAL),
			"blacklist");
	assert_contains(refusal_of("ksys_msgctl msqid", ENODATA), "where a clone keeps its values");
	assert_contains(refusal_of("m_show m", ENODATA), "functions of one name");
	assert_contains(refusal_of("vfs_wirte", ENOENT), "did you mean 'vfs_write'?");
	assert_contains(refusal_of("module=nonesuch;f", ENOENT), "there is no module 'nonesuch'");
}

/*
 * Its BTF is that of an inlined function of fs/namei.c, unless pahole has left it out. Recent
 * kernels have renamed that one, which leaves SELinux's alone.
 */
KERNEL_TEST(test_a_static_function_does_not_get_an_inlined_namesakes_prototype)
{
	if (kernel_at_least(7, 0))
		assert_contains(sites_of("may_create $params"), "tclass=");
	else
		assert_contains(refusal_of("may_create $params", ENODATA), "that takes DWARF");
	assert_contains(sites_of("null_lseek offset"), "function offset=%");
}

KERNEL_TEST(test_functions_that_the_kernel_will_not_probe_leave_the_rest_of_a_glob)
{
	struct bpf_link *link = counting("ktime_get*", GRAFT_PROBE_API_AUTO);

	usleep(1000);
	ck_assert_uint_gt(counts_of(link).hits, 0);
}

KERNEL_TEST(test_an_offset_inside_an_instruction_leaves_nothing_attached)
{
	struct bpf_object *object = object_of(SPECS("null_lseek+2"), NULL);

	ck_assert_int_eq(bpf_object__load(object), 0);
	ck_assert_ptr_null(bpf_program__attach(bpf_object__next_program(object, NULL)));
	assert_warning("cannot probe 'null_lseek+2'");
}

KERNEL_TEST(test_a_glob_tells_its_sites_apart_through_every_interface)
{
	for (enum graft_probe_api api = 0; api <= GRAFT_PROBE_API_TRACEFS; api++) {
		struct trace *trace =
			trace_specs(SPECS("n*_l*seek*", "n*_l*seek*%return $retval"), api);
		const struct bpf_program *entries = bpf_object__next_program(trace->object, NULL);
		int events = graft_link__perf_fds(trace->links[0], NULL, 0);

		trace->names_sites = true;
		assert_text(trace_call(trace, seek_null),
			    "null_lseek+0\nnull_lseek%return retval=0\n");
		ck_assert_uint_ge(graft_program__site_cnt(entries), 4);
		if (api == GRAFT_PROBE_API_PMU)
			ck_assert_int_eq(events, graft_program__site_cnt(entries));
		else
			ck_assert_int_eq(events, api || !kernel_has_option("FPROBE"));
	}
}

static void seek_100000_times(void)
{
	int fd = open("/dev/null", O_RDWR);

	for (long i = 0; i < 100000; i++)
		lseek(fd, i, SEEK_CUR);
}

KERNEL_TEST(test_no_sample_of_a_tight_loop_is_lost)
{
	/* On a busy machine, an emulated CPU can stall for longer than the usual buffer lasts. */
	LIBBPF_OPTS(graft_probe_opts, options, .scope = GRAFT_SCOPE_FOLLOWED, .samples = true,
		    .buffer_size = 8 << 20);
	struct trace *trace =
		trace_object(object_of(SPECS("inlines=no;null_lseek offset"), &options));
	__u64 lost;

	assert_contains(trace_call(trace, seek_100000_times),
			"offset=99998\nnull_lseek offset=99999\n");
	ck_assert_uint_eq(trace->count, 100000);
	ck_assert_int_eq(graft_object__lost_samples(trace->object, &lost), 0);
	ck_assert_uint_eq(lost, 0);
}

KERNEL_TEST(test_a_cpu_wakes_the_reader_once_in_each_pause)
{
	LIBBPF_OPTS(graft_probe_opts, options, .samples = true, .wake_pause_ms = 3600 * 1000);
	struct trace *trace = trace_object(object_of(
		SPECS(formatted("inlines=no;pid=%d;null_lseek offset", getpid())), &options));
	int waiter = ring_buffer__epoll_fd(trace->ring);
	struct epoll_event event;
	cpu_set_t one = {};

	CPU_SET(sched_getcpu(), &one);
	ck_assert_int_eq(sched_setaffinity(0, sizeof(one), &one), 0);
	seek_null();
	ck_assert_int_eq(epoll_wait(waiter, &event, 1, 10000), 1);
	assert_text(trace_here(trace, seek_null),
		    "null_lseek offset=4242\nnull_lseek offset=4242\n");
	ck_assert_int_eq(epoll_wait(waiter, &event, 1, 0), 0);
	seek_null();
	ck_assert_int_eq(epoll_wait(waiter, &event, 1, 50), 0);
	assert_text(trace_here(trace, seek_null),
		    "null_lseek offset=4242\nnull_lseek offset=4242\n");
}

KERNEL_TEST(test_samples_that_find_the_buffer_full_are_counted)
{
	LIBBPF_OPTS(graft_probe_opts, options, .samples = true, .buffer_size = 1);
	struct trace *trace = trace_object(
		object_of(SPECS(formatted("inlines=no;pid=%d;null_lseek", getpid())), &options));
	__u64 lost;

	for (int i = 0; i < 200; i++)
		seek_null();
	trace->lines = fopen("/dev/null", "w");
	ring_buffer__consume(trace->ring);
	fclose(trace->lines);
	ck_assert_int_eq(graft_object__lost_samples(trace->object, &lost), 0);
	ck_assert_uint_gt(lost, 100);
	ck_assert_uint_eq(lost + trace->count, 200);
}
