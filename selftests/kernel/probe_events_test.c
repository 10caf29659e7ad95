/* SPDX-License-Identifier: BSD-2-Clause */
/* Probe events in tracefs: what is written, and that nothing is left behind. */
#include <signal.h>
#include <sys/prctl.h>
#include <sys/wait.h>

#include "harness/test.h"
#include "kernel/probe_events.h"

#define KPROBE_EVENTS "/sys/kernel/tracing/kprobe_events"

static const struct probe_site three[] = { { .name = "null_lseek" },
					   { .name = "no_such_function" },
					   { .name = "read_null" } };
static struct diag diag;

static const char *events(void)
{
	return contents_of(KPROBE_EVENTS, NULL);
}

TEST(test_a_name_cannot_add_a_line_or_an_argument)
{
	static const char *const names[] = { "a\np:b c", "a b=%ax", "a\tb", "a#",   "a%return",
					     "a+4",	 "a\240b",  "/a:1", "a\rb", "" };
	const char *control = temp_text("tracing/kprobe_events", "");
	struct probe_event event = {};

	temp_text("tracing/events/enable", "");
	redirect_path("/sys/kernel", temp_folder());
	for (size_t i = 0; i < ARRAY_SIZE(names); i++) {
		struct probe_site point = { .name = names[i] };

		ck_assert_int_eq(probe_event_create(&event, &point, 1, NULL, &diag), -EINVAL);
		assert_text(contents_of(control, NULL), "");
	}
}

KERNEL_TEST(test_an_event_is_named_after_its_process_and_place)
{
	struct probe_site point = { .name = "null_lseek", .on_return = true, .max_active = 7 };
	struct probe_event event = {};

	ck_assert_int_eq(probe_event_create(&event, &point, 1, NULL, &diag), 0);
	assert_text(events(),
		    formatted("r7:kretprobes/libbpf_%d_0_null_lseek_0x0 null_lseek\n", getpid()));
	ck_assert_int_eq(probe_event_remove(&event, &diag), 0);
	assert_text(events(), "");
}

KERNEL_TEST(test_an_event_of_the_same_name_is_never_joined)
{
	const char *theirs = formatted("kprobes/libbpf_%d_0_null_lseek_0x0", getpid());
	struct probe_event event = {};

	shell("echo 'p:%s read_null' >>" KPROBE_EVENTS, theirs);
	ck_assert_int_eq(probe_event_create(&event, three, 1, NULL, &diag), 0);
	ck_assert_int_eq(probe_event_remove(&event, &diag), 0);
	assert_text(events(), formatted("p:%s read_null\n", theirs));
	shell("echo '-:%s' >>" KPROBE_EVENTS, theirs);
}

KERNEL_TEST(test_one_event_holds_many_probes_and_may_skip_some)
{
	struct probe_event event = {};
	int refusals[3], unknown = kernel_at_least(6, 12) ? -EINVAL : -ENOENT;

	ck_assert_int_eq(probe_event_create(&event, three, 3, NULL, &diag), unknown);
	assert_text(events(), "");
	ck_assert_int_eq(probe_event_create(&event, three, 3, refusals, &diag), 0);
	ck_assert(refusals[0] == 0 && refusals[1] == unknown && refusals[2] == 0);
	ck_assert_uint_eq(event.probe_count, 2);
	ck_assert_int_eq(probe_event_remove(&event, &diag), 0);
	assert_text(events(), "");
}

/*
 * Creates an event in a process that then exits. With `heir`, a child of that process lives until
 * that pipe is closed.
 */
static void create_and_die(const int *heir)
{
	struct probe_event event = {};
	int refusals[3], status;
	char byte;

	if (fork() == 0) {
		if (probe_event_create(&event, three, 3, refusals, &diag))
			_exit(1);
		if (heir && fork() == 0)
			_exit(close(heir[1]) || read(heir[0], &byte, 1));
		raise(SIGKILL);
	}
	ck_assert(wait(&status) > 0 && WIFSIGNALED(status));
}

KERNEL_TEST(test_the_events_of_a_killed_process_are_removed_by_the_next)
{
	struct probe_event event = {};

	create_and_die(NULL);
	shell("echo 'p:kprobes/not_ours read_null' >>" KPROBE_EVENTS);
	assert_contains(events(), "libbpf_");
	ck_assert_int_eq(probe_event_create(&event, three, 1, NULL, &diag), 0);
	ck_assert_int_eq(probe_event_remove(&event, &diag), 0);
	assert_text(events(), "p:kprobes/not_ours read_null\n");
	shell("echo '-:kprobes/not_ours' >>" KPROBE_EVENTS);
}

KERNEL_TEST(test_an_event_that_a_daemon_inherited_keeps_all_its_probes)
{
	const char *before;
	int heir[2];

	ck_assert(pipe(heir) == 0 && prctl(PR_SET_CHILD_SUBREAPER, 1) == 0);
	create_and_die(heir);
	before = events();
	assert_contains(before, "read_null");
	probe_events_sweep();
	assert_text(events(), before);

	close(heir[1]);
	ck_assert_int_gt(wait(NULL), 0);
	probe_events_sweep();
	assert_text(events(), "");
}
