/* SPDX-License-Identifier: BSD-2-Clause */
/* Tests `graft run`: attaching, --set, and the printing of records, maps and globals. */
#include <poll.h>
#include <pty.h>
#include <sys/ioctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include "command/graft.h"

static const char ssl_filter[] = "struct pt_regs;\n"
				 "SEC(\"func=__inet_lookup_established hnum\")\n"
				 "int func(struct pt_regs *ctx, int err, unsigned short port)\n"
				 "{\n"
				 "	return err == 0 && port == 443;\n"
				 "}\n"
				 "char _license[] SEC(\"license\") = \"GPL\";\n"
				 "int _version SEC(\"version\") = LINUX_VERSION_CODE;\n";

#define CALLER "\ttcp_v4_rcv+0x"

KERNEL_TEST(test_a_filter_in_c_gives_call_chains_for_its_packets_on_every_cpu)
{
	struct process *run =
		ended_with(0, graft("run", "-a", "-g", temp_text("ssl.bpf.c", ssl_filter), "--",
				    WORKLOAD, "connect", "80", "443", "444"));
	/* Before 6.5 a packet is left to ksoftirqd, if it is awake, which has no user frames. */
	const char *task = kernel_at_least(6, 5) ? "workload" : "(workload|ksoftirqd/[01])";
	int in_workload = occurrences(run->out, "workload  ");

	assert_matches(run->out, formatted("^%s +[0-9]+ \\[000\\] .* func", task));
	assert_matches(run->out, formatted("^%s +[0-9]+ \\[001\\] .* func", task));
	ck_assert_int_eq(in_workload + occurrences(run->out, "ksoftirqd/"), 2);
	ck_assert_int_eq(occurrences(run->out, CALLER), 2);
	/* From 2.41 on, glibc makes the system call in a static function, which has no name. */
	if (in_workload)
		assert_matches(run->out,
			       "^\t([_a-zA-Z]*connect\\+)?0x[0-9a-f]+ \\(.*libc\\.so\\.6\\)$");
}

KERNEL_TEST(test_records_printk_maps_and_globals_are_shown_as_configured)
{
	struct process *run =
		ended_with(0, graft("run", fixture("command/reads"), "--set", "limits.least=100",
				    "--set", "maps.weights.value[2000]=0x11", "--set",
				    "maps.clocks.event=cpu-clock", "--hist", "sizes:log2", "--",
				    WORKLOAD, "read", "99", "300", "400", "2000"));

	assert_contains(run->out,
			"events: size=300 comm=\"workload\" class=SMALL change=-3 port=443\n");
	assert_contains(run->out,
			"events: size=2000 comm=\"workload\" class=LARGE change=-3 port=443\n");
	assert_contains(run->out, "measures: counter_works=1 weight=17\n");
	assert_contains(run->out, "printk: read 400\n");
	assert_lacks(run->out, "99");
	assert_contains(
		run->out,
		"histogram sizes\n"
		"       256 .. 511                 2 |****************************************|\n"
		"       512 .. 1023                0 |                                        |\n"
		"      1024 .. 2047                1 |********************                    |\n");
	assert_contains(run->out, "weights[2000] = 17\n");
	assert_contains(run->out, "total = 2700\n");
	assert_matches(run->err, "^graft: 4 hits, .*0 lost events$");
	assert_text(shell("ls /sys/kernel/tracing/instances"), "");
}

KERNEL_TEST(test_everything_has_a_json_form)
{
	struct process *run = ended_with(
		0, graft("run", "--json", fixture("command/reads"), "--set", "limits.least=0",
			 "--hist", "weights", "--set", "maps.weights.value[4]=5", "--record",
			 "events=struct measure", "--", WORKLOAD, "read", "8"));

	assert_matches(
		run->out,
		"^\\{\"buffer\":\"events\",\"values\":\\{\"counter_works\":8,\"weight\":[0-9]+\\}\\}$");
	assert_contains(run->out, "{\"printk\":\"read 8\"}\n");
	assert_contains(run->out, "{\"map\":\"sizes\",\"key\":3,\"value\":1}\n");
	assert_contains(run->out, "{\"histogram\":\"weights\",\"slot\":4,\"count\":5}\n");
	assert_contains(run->out, "{\"global\":\"total\",\"value\":8}\n");
}

KERNEL_TEST(test_xdp_and_tc_programs_are_attached_to_an_interface_and_removed)
{
	const char *object = fixture("command/packets");
	struct process *run = ended_with(0, graft("run", object, "--iface", "lo", "--xdp-mode",
						  "generic", "--", WORKLOAD, "connect", "9"));

	assert_text(run->out, "at_xdp = 4\nat_tc = 4\n");
	assert_contains(run->err, "8 hits");
	assert_lacks(shell("ip link show lo; tc qdisc show dev lo"), "xdp");
	assert_lacks(shell("tc qdisc show dev lo"), "clsact");
	assert_contains(ended_with(1, graft("run", object, "--iface", "l0"))->err,
			"did you mean 'lo'?");
	assert_contains(ended_with(1, graft("run", object))->err,
			"name an interface for it with --iface");
}

KERNEL_TEST(test_a_number_in_network_order_is_set_as_it_is_printed)
{
	assert_contains(ended_with(0, graft("run", fixture("command/shapes"), "--set",
					    "peer.port=443", "--", "true"))
				->out,
			"peer = {family=2, port=443, code=[1, 187], weight=0.5}\n");
}

KERNEL_TEST(test_floats_and_bit_fields_are_set_and_their_neighbours_kept)
{
	const char *shown =
		ended_with(0, graft("run", fixture("command/shapes"), "--set", "peer.weight=-1.25",
				    "--set", "packing={across=-1000, ratio=6.25e-2}", "--set",
				    "packing.low=2", "--", "true"))
			->out;

	assert_contains(shown, "weight=-1.25}\n");
	assert_contains(shown, "packing = {low=2, across=-1000, flag=1, ratio=0.0625}\n");
}

/* Each buffer's records are in order, but those of another may come between them. */
static const char *records_of(const char *buffer, const char *output)
{
	const char *heading = formatted("%s: ", buffer), *records = "";

	for (char *rest = formatted("%s", output), *line; (line = strsep(&rest, "\n"));)
		if (strncmp(line, heading, strlen(heading)) == 0)
			records = formatted("%s%s\n", records, line + strlen(heading));
	return records;
}

KERNEL_TEST(test_records_of_varying_length_are_shown_as_far_as_they_go)
{
	struct process *run = ended_with(0, graft("run", fixture("command/tails"), "--set",
						  "maps.routes.value[{port=443, name=\"web\"}]=7",
						  "--", WORKLOAD, "seek", "1"));

	assert_text(records_of("messages", run->out), "length=2 text=\"hi\"\nlength=2 text=\"\"\n");
	assert_contains(run->out, "lists: count=3 numbers=[7, 8, 9]\n");
	assert_contains(run->err, "a record of 'lists' is taken for a 'series'");
	assert_contains(run->out, "positions: offset=0\n");
	assert_contains(run->out, "printk: at 0\n");
	assert_contains(run->out, "routes[{port=443, name=\"web\"}] = 7\n");
}

static const char *padded_records(const char *option)
{
	return ended_with(0, graft("run", fixture("command/padded"), option, "--record",
				   "fixed=series", "--record", "varying=series", "--record",
				   "notes=note", "--", WORKLOAD, "seek", "1"))
		->out;
}

KERNEL_TEST(test_the_padding_of_a_perf_record_is_never_shown_as_elements)
{
	const char *output = padded_records("--buffer=1");

	assert_text(records_of("fixed", output),
		    "count=8 numbers=[1]\ncount=8 numbers=[1, 2, 3, 4, 5]\n");
	assert_text(records_of("varying", output), "count=8 numbers=[1, 2, 3, 4, 5]...\n");
	assert_text(records_of("notes", output), "length=5 text=\"hello\"\n");
	assert_contains(padded_records("--json"), "[1,2,3,4,5]},\"cut\":[\"numbers\"]}\n");
}

KERNEL_TEST(test_the_last_losses_of_a_perf_event_array_are_counted)
{
	const char *script =
		formatted("kill -STOP $PPID; '%s' seek 1000; kill -CONT $PPID", WORKLOAD);
	struct process *run = ended_with(0, graft("run", fixture("command/tails"), "--buffer",
						  "0.01", "--", "sh", "-c", script));
	int printed = occurrences(run->out, "positions: ");

	ck_assert_int_lt(printed, 1000);
	assert_matches(run->err,
		       formatted("^graft: 1000 hits, .*, %d lost events", 1000 - printed));
}

KERNEL_TEST(test_a_filter_that_another_adds_meanwhile_stays)
{
	const char *filters;

	ended_with(
		0,
		graft("run", fixture("command/packets"), "--iface", "lo", "--", "sh", "-c",
		      "tc qdisc add dev lo clsact; tc filter add dev lo egress matchall classid 1:1"));
	filters = shell(
		"tc filter show dev lo egress; tc filter show dev lo ingress; tc qdisc del dev lo clsact");
	assert_contains(filters, "matchall");
	assert_lacks(filters, "bpf");
}

KERNEL_TEST(test_another_ctrl_c_skips_the_listing_of_maps)
{
	const char *notice = "interrupted: not all maps and globals are printed", *shown = "";
	int terminal, status;
	char text[256];
	ssize_t got;
	pid_t pid;

	/* Stay on one CPU. On another, the listing could finish while this one is stalled. */
	move_to_cpu(0);
	pid = forkpty(&terminal, NULL, NULL, NULL);
	ck_assert_int_ge(pid, 0);
	if (pid == 0)
		_exit(execl(build_path("bin/graft"), "graft", "run", fixture("command/vast"),
			    NULL));
	while (!strstr(shown, notice) && (got = read(terminal, text, sizeof(text))) > 0) {
		shown = formatted("%s%.*s", shown, (int)got, text);
		/*
		 * Send Ctrl-C's signal directly. Typing the character would wait for a kernel
		 * worker.
		 */
		while (strstr(shown, "Ctrl-C") && !strstr(shown, notice) &&
		       !poll(&(struct pollfd){ terminal, POLLIN, 0 }, 1, 10))
			ck_assert_int_eq(ioctl(terminal, TIOCSIG, SIGINT), 0);
	}
	assert_contains(shown, notice);
	ck_assert_int_eq(waitpid(pid, &status, 0), pid);
	ck_assert_int_eq(status, 0);
	close(terminal);
}
