/* SPDX-License-Identifier: BSD-2-Clause */
/* Each sample prints what really happened. tcp_events has a file of its own. */
#include <arpa/inet.h>
#include <sched.h>
#include <signal.h>

#include "base/compiler.h"
#include "harness/test.h"

static const char *worker(const char *job)
{
	return formatted("'%s' %s", target("samples/worker"), job);
}

/* What a sample printed, having ended well. */
static const char *output_of(const struct process *sample)
{
	ck_assert_int_eq(sample->status, 0);
	assert_lacks(sample->err, "libbpf:");
	return sample->out;
}

KERNEL_TEST(test_count_calls_counts_by_process)
{
	const char *sample = build_path("samples/count_calls");

	assert_matches(output_of(run_program(sample, "vfs_write", worker("write"))),
		       "^ +[0-9]+  worker +7$");
}

KERNEL_TEST(test_count_calls_fails_for_a_misspelt_function)
{
	const struct process *sample =
		run_program(build_path("samples/count_calls"), "vfs_wirte", "true");

	ck_assert_int_eq(sample->status, 1);
	assert_contains(sample->err, "did you mean 'vfs_write'?");
}

KERNEL_TEST(test_read_sizes_totals_by_name)
{
	assert_matches(output_of(run_program(build_path("samples/read_sizes"),
					     "dd if=/dev/zero of=/dev/null bs=1000 count=7")),
		       "^dd +7000 bytes in 7 reads$");
}

KERNEL_TEST(test_libc_writes_sums_calls_and_bytes)
{
	assert_matches(output_of(run_program(build_path("samples/libc_writes"), worker("write"))),
		       "^worker +2 +7 +35$");
}

static void send_datagrams_to_self(int count)
{
	struct sockaddr_in address = { .sin_family = AF_INET,
				       .sin_addr.s_addr = htonl(INADDR_LOOPBACK) };
	socklen_t size = sizeof(address);
	int fd = socket(AF_INET, SOCK_DGRAM, 0);
	char byte = 0;

	ck_assert_int_eq(bind(fd, &address, size), 0);
	ck_assert_int_eq(getsockname(fd, &address, &size), 0);
	for (int i = 0; i < count; i++) {
		ck_assert_int_eq(sendto(fd, &byte, 1, 0, &address, size), 1);
		ck_assert_int_eq(recv(fd, &byte, 1, 0), 1);
	}
	close(fd);
}

KERNEL_TEST(test_xdp_count_counts_by_protocol_and_detaches)
{
	struct process *sample;

	ck_assert_int_eq(unshare(CLONE_NEWNET), 0);
	shell("ip link set lo up");
	sample = start_program(build_path("samples/xdp_count"), "lo");
	await_output(sample, "Running");
	assert_contains(shell("ip link show lo"), "xdpgeneric");
	send_datagrams_to_self(5);
	shell("ping -6 -c 1 ::1");
	assert_text(output_of(stop_program(sample, SIGINT)), "PROTOCOL    PACKETS\n"
							     "      17          5\n"
							     "      58          2\n");
	assert_lacks(shell("ip link show lo"), "xdp");
}

KERNEL_TEST(test_profile_finds_the_busy_file_by_build_id)
{
	assert_matches(output_of(run_program(build_path("samples/profile"), worker("spin"))),
		       "^[1-9][0-9]* samples\n\t(0123456789abcdef){2}01234567\\+0x" BY_ARCHITECTURE(
			       "1", "") "[0-9a-f]{3}$");
}

static long faults_of_worker(const char *output)
{
	long total = 0;

	for (const char *at = strstr(output, " worker "); at; at = strstr(at + 1, " worker "))
		total += strtol(at + strlen(" worker "), NULL, 10);
	return total;
}

KERNEL_TEST(test_page_faults_charges_the_task_that_took_them)
{
	struct process *sample = start_program(build_path("samples/page_faults"));
	long faults;

	await_output(sample, "Running");
	shell("%s", worker("fault"));
	faults = faults_of_worker(output_of(stop_program(sample, SIGINT)));
	ck_assert_int_ge(faults, 5000);
	ck_assert_int_lt(faults, 5300); /* Starting a program takes some too. */
}

KERNEL_TEST(test_large_seeks_filters_by_argument)
{
	const struct process *sample =
		run_program(build_path("samples/large_seeks"), "4096",
			    "for n in 1 9; do busybox dd if=/dev/null of=/dev/zero skip=$n; done");

	ck_assert_int_eq(sample->status, 0);
	assert_text(sample->out, "busybox seeks in null: offset 4608, whence 1\n");
}

KERNEL_TEST(test_many_kprobes_times_names_and_addresses)
{
	static const char *const ways[] = { "batch", "tracefs", "pmu" };

	for (size_t i = 0; i < ARRAY_SIZE(ways); i++) {
		const struct process *sample =
			run_program(build_path("samples/many_kprobes"), ways[i], "5");

		ck_assert_int_eq(sample->status, 0);
		assert_matches(sample->out, formatted("^%s +name +5 .* s .* s +[0-9]+\n"
						      "%s +address +5 ",
						      ways[i], ways[i]));
	}
}
