/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * Tests that `graft run` prints all that its object emits, or counts it as lost, and prints nothing
 * else.
 */
#include <linux/capability.h>
#include <signal.h>
#include <sys/prctl.h>

#include "command/graft.h"

#define EMITS fixture("command/emits")
#define CPU_1_ONLINE "/sys/devices/system/cpu/cpu1/online"

KERNEL_TEST(test_a_printed_text_is_one_record_whatever_it_holds)
{
	struct process *run = ended_with(0, graft("run", EMITS, "--", WORKLOAD, "chdir",
						  "@a\nprintk: b", "@\nCPU:0 [LOST 7 EVENTS]\n"));

	assert_text(run->out, "printk: ours@a\\nprintk: b\n"
			      "printk: ours@\\nCPU:0 [LOST 7 EVENTS]\n"
			      "owner = \"ours\"\nfirst_letter = 64\n");
	assert_contains(run->err, ", 0 lost events\n");
}

KERNEL_TEST(test_the_texts_of_other_programs_are_not_shown)
{
	struct process *other = start_graft("run", EMITS, "--set", "owner=them"), *run;

	await_output(other, "tracing");
	run = ended_with(0, graft("run", EMITS, "--", WORKLOAD, "chdir", "@1", "@2"));
	assert_text(run->out,
		    "printk: ours@1\nprintk: ours@2\nowner = \"ours\"\nfirst_letter = 64\n");
	assert_text(ended_with(0, stop_program(other, SIGINT))->out,
		    "printk: them@1\nprintk: them@2\nowner = \"them\"\nfirst_letter = 64\n");
}

static void bring_cpu_online(void *unused)
{
	(void)unused;
	shell("echo 1 >" CPU_1_ONLINE);
}

static void take_cpu_offline(void)
{
	at_test_end(bring_cpu_online, NULL);
	shell("echo 0 >" CPU_1_ONLINE);
}

static struct process *start_tracing(struct process *run)
{
	await_output(run, "tracing");
	return run;
}

/* Seeks on CPU 1 until the run has printed the text, and returns how many times. */
static int seek_until(struct process *run, const char *text)
{
	int seeks = 0;

	for (; !strstr(contents_of(run->out_path, NULL), text); seeks++)
		shell("taskset 2 '%s' seek 1", WORKLOAD);
	return seeks;
}

static void check_records_of_cpu_1(struct process *run, int seeks)
{
	int printed;

	seeks += seek_until(run, "seeks: cpu=1\n");
	printed = occurrences(ended_with(0, stop_program(run, SIGINT))->out, "seeks: cpu=1\n");
	assert_contains(run->err, formatted(", %d lost event", seeks - printed));
}

KERNEL_TEST(test_records_of_a_cpu_that_comes_online_are_printed_or_counted)
{
	struct process *run;

	take_cpu_offline();
	run = start_tracing(start_graft("run", EMITS));
	bring_cpu_online(NULL);
	check_records_of_cpu_1(run, 0);
}

KERNEL_TEST(test_a_cpu_that_was_offline_unseen_gets_a_new_ring)
{
	struct process *run = start_tracing(start_graft("run", EMITS));

	kill(run->pid, SIGSTOP);
	take_cpu_offline();
	bring_cpu_online(NULL);
	shell("taskset 2 '%s' seek 5", WORKLOAD);
	kill(run->pid, SIGCONT);
	check_records_of_cpu_1(run, 5);
}

KERNEL_TEST(test_a_cpu_that_comes_online_is_sampled_and_counted_and_the_gap_is_unknown)
{
	struct process *run;

	take_cpu_offline();
	run = start_tracing(start_graft("run", fixture("command/ticks"), "--set",
					"maps.clocks.event=cpu-clock"));
	bring_cpu_online(NULL);
	seek_until(run, "printk: advanced\n");
	ended_with(0, stop_program(run, SIGINT));
	assert_contains(run->err, "CPU 1 has come online: its counter in 'clocks' starts from 0");
	assert_matches(run->err, "lost events unknown$|at least [0-9]+ lost event");
}

KERNEL_TEST(test_a_profile_samples_a_cpu_that_comes_online)
{
	struct process *run;

	take_cpu_offline();
	run = start_tracing(start_graft("trace", "profile:99hz $cpu if $cpu == 1"));
	bring_cpu_online(NULL);
	seek_until(run, " cpu=1\n");
	assert_matches(ended_with(0, stop_program(run, SIGINT))->err, "lost events unknown$");
}

KERNEL_TEST(test_frames_are_named_in_a_short_process_on_a_cpu_that_came_online)
{
	struct process *run;

	take_cpu_offline();
	run = start_tracing(start_graft("trace", "-g", formatted("exec=%s;seek_once", WORKLOAD)));
	bring_cpu_online(NULL);
	/* While graft is stopped, it cannot look the process up in /proc. */
	do {
		kill(run->pid, SIGSTOP);
		shell("taskset 2 '%s' seek 1", WORKLOAD);
		kill(run->pid, SIGCONT);
		usleep(100000);
	} while (!strstr(contents_of(run->out_path, NULL), "\tseek_once+0x0 "));
	ended_with(0, stop_program(run, SIGINT));
}

KERNEL_TEST(test_a_kernel_frame_never_takes_the_name_of_a_section_marker)
{
	const char *symbols = temp_text("kallsyms", "ffff000000000000 T _stext\n"
						    "ffff000000000000 T only_function\n"
						    "ffff000000000000 T __sched_text_start\n"
						    "ffff000000000000 T __irqentry_text_end\n"
						    "fffffffffffff000 T _etext\n");
	const char *script = "mount --bind \"$0\" /proc/kallsyms && exec \"$@\"";
	struct process *run =
		ended_with(0, run_program("unshare", "-m", "sh", "-c", script, symbols,
					  build_path("bin/graft"), "trace", "-g",
					  "sched:sched_process_exit", "--", "true"));

	assert_contains(run->out, "\tonly_function+0x");
	assert_lacks(run->out, "text");
}

KERNEL_TEST(test_frames_are_named_in_a_module_that_is_loaded_during_the_run)
{
	struct process *run;

	shell("! [ -e /sys/module/veth ] || rmmod veth");
	run = start_tracing(start_graft("trace", "-g", "null_lseek", "netdev_register_kobject"));
	seek_until(run, "(kernel)");
	shell("modprobe veth && ip link add late0 type veth peer name late1 && ip link del late0");
	assert_matches(ended_with(0, stop_program(run, SIGINT))->out,
		       "^\tveth_newlink\\+0x[0-9a-f]+ \\(veth\\)$");
}

KERNEL_TEST(test_hits_that_the_kernel_will_not_count_are_unknown)
{
	ck_assert_int_eq(prctl(PR_CAPBSET_DROP, CAP_SYS_ADMIN), 0);
	assert_contains(ended_with(0, graft("run", fixture("command/packets"), "--iface", "lo",
					    "-a", "--", WORKLOAD, "connect", "9"))
				->err,
			"hits unknown");
}

KERNEL_TEST(test_texts_are_told_apart_and_none_is_lost_when_interrupts_print_too)
{
	struct process *other = start_tracing(
		start_graft("run", fixture("command/emits.timers"), "--set", "owner=them"));
	const char *script = "exec \"$0\" chdir $(yes @ | head -n 20000)";
	struct process *run =
		ended_with(0, graft("run", EMITS, "--", "sh", "-c", script, WORKLOAD));

	ck_assert_int_eq(occurrences(run->out, "printk: ours@\n"), 20000);
	ck_assert_int_eq(occurrences(run->out, "printk"), 20000);
	assert_lacks(ended_with(0, stop_program(other, SIGINT))->out, "ours@");
	ck_assert_int_eq(occurrences(other->out, "printk: them@\n"), 20000);
	assert_contains(other->out, "printk: timer\n");
	assert_contains(other->err, ", 0 lost events");
}

KERNEL_TEST(test_the_maps_that_usdt_needs_are_not_listed)
{
	assert_text(ended_with(0, graft("run", fixture("command/marks"), "--set",
					"maps.own.value[1]=2", "--", "true"))
			    ->out,
		    "own[1] = 2\n");
	assert_contains(ended_with(1, graft("run", fixture("command/marks"), "--hist",
					    "__bpf_usdt_ip_to_spec_id"))
				->err,
			"the object has no map");
}
