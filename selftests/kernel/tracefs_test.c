/* SPDX-License-Identifier: BSD-2-Clause */
/* Finding tracefs, and reading its tracepoints and its lists of functions. */
#include "harness/test.h"
#include "kernel/kallsyms.h"
#include "kernel/traceable.h"
#include "kernel/tracefs.h"
#include "kernel/tracepoints.h"

static struct diag diag;

/* Redirects /sys/kernel to the test's directory. */
static void pretend(const char *mounts)
{
	redirect_path("/sys/kernel", temp_folder());
	redirect_path("/proc/mounts", temp_text("mounts", mounts));
}

static const char *path_of(const char *file)
{
	char path[TRACEFS_PATH_SIZE];

	return formatted("%s", tracefs_path(path, file, &diag) ? text_of(&diag) : path);
}

TEST(test_tracefs_is_found_wherever_it_is_mounted)
{
	pretend("none /sys/kernel/odd tracefs rw 0 0\n");
	assert_contains(path_of("x"),
			"not mounted; run 'mount -t tracefs tracefs /sys/kernel/tracing'");
	temp_text("debug/tracing/events/enable", "");
	assert_text(path_of("x"), "/sys/kernel/debug/tracing/x");
	/* The path under debugfs is deprecated, so any other mount is preferred. */
	temp_text("odd/events/enable", "");
	assert_text(path_of("x"), "/sys/kernel/odd/x");
	temp_text("tracing/events/enable", "");
	assert_text(path_of("x"), "/sys/kernel/tracing/x");
}

TEST(test_a_tracefs_that_is_closed_to_the_user_is_not_called_unmounted)
{
	pretend("");
	answer_call("faccessat", -EACCES);
	assert_contains(path_of("x"), "(EACCES): this user may not enter /sys/kernel/tracing");
}

static const char *missing(const char *group, const char *name)
{
	ck_assert_int_eq(tracepoint_id(group, name, &diag), -ENOENT);
	return text_of(&diag);
}

TEST(test_a_missing_tracepoint_names_the_nearest)
{
	pretend("");
	temp_text("tracing/events/sched/sched_switch/id", "321\n");
	temp_text("tracing/available_events", "sched:sched_switch\nsock:inet_sock_set_state\n");

	ck_assert_int_eq(tracepoint_id("sched", "sched_switch", &diag), 321);
	assert_contains(missing("sched", "sched_swtich"), "did you mean 'sched/sched_switch'?");
	assert_contains(missing("tcp", "inet_sock_set_state"), "'sock/inet_sock_set_state'?");
	assert_contains(missing("shed", "shed_switch"), "did you mean 'sched/sched_switch'?");
	assert_contains(missing("sched", "unheard_of"), "available_events");
	assert_contains(missing("sched", "../sched/sched_switch"), "no such tracepoint");
}

static const char *described(const struct tracepoint_field *field)
{
	return formatted("%s|%s|%u|%u|%d|%d|%d", field->type, field->name, field->offset,
			 field->size, field->storage, field->is_signed, field->is_common);
}

TEST(test_a_format_gives_each_field)
{
	static const char text[] =
		"name: sample\nID: 77\nformat:\n"
		"\tfield:int common_pid;\toffset:4;\tsize:4;\tsigned:1;\n\n"
		"\tfield:const char * filename;\toffset:8;\tsize:8;\tsigned:0;\n"
		"\tfield:__u8 addr[sizeof(struct in6_addr)];\toffset:16;\tsize:16;\tsigned:0;\n"
		"\tfield:__data_loc char[] name;\toffset:32;\tsize:4;\tsigned:0;\n"
		"\tfield:__rel_loc char[] msg;\toffset:36;\tsize:4;\tsigned:0;\n"
		"\nprint fmt: \"field: %d\"\n";
	scoped(arena_free) struct arena arena = {};
	struct tracepoint_format format;

	ck_assert_int_eq(tracepoint_format_parse(text, &arena, &format, &diag), 0);
	ck_assert_uint_eq(format.id, 77);
	ck_assert_uint_eq(format.field_count, 5);
	assert_text(described(&format.fields[0]), "int|common_pid|4|4|0|1|1");
	assert_text(described(&format.fields[1]), "const char *|filename|8|8|0|0|0");
	assert_text(described(&format.fields[2]), "__u8|addr|16|16|1|0|0");
	assert_text(described(&format.fields[3]), "char|name|32|4|2|0|0");
	assert_text(described(&format.fields[4]), "char|msg|36|4|3|0|0");
	ck_assert_int_eq(tracepoint_format_parse("\nID: 1\n\tfield:x;\n", &arena, &format, &diag),
			 -EINVAL);
}

TEST(test_a_pattern_takes_addresses_from_ftrace_or_else_from_kallsyms)
{
	auto_vector address_list found = {};

	pretend("");
	temp_text("tracing/events/enable", "");
	temp_text("tracing/available_filter_functions",
		  "tcp_b\ntcp_a [mod]\nudp_a\n__ftrace_invalid_address___84\n");
	redirect_path(KALLSYMS_PATH, temp_text("kallsyms", "0000000000000030 t tcp_b.llvm.1\n"
							   "0000000000000040 t tcp_notrace\n"
							   "0000000000000050 d tcp_a\n"
							   "0000000000000010 t tcp_a\t[mod]\n"));
	ck_assert_int_eq(traceable_match("tcp_*", &found, &diag), 0);
	ck_assert_uint_eq(found.count, 2);
	ck_assert_uint_eq(found.items[0], 0x10);
	ck_assert_uint_eq(found.items[1], 0x30);

	found.count = 0;
	temp_text("tracing/available_filter_functions_addrs",
		  "14 tcp_a [mod]\n14 tcp_a\n99 __ftrace_invalid_address___84\n");
	ck_assert_int_eq(traceable_match("*", &found, &diag), 0);
	ck_assert_uint_eq(found.count, 1);
	ck_assert_uint_eq(found.items[0], 0x14);
}

static int match_by_kallsyms(void *unused maybe_unused)
{
	auto_vector address_list found = {};
	int err = traceable_match("tcp_*", &found, &diag);

	ck_assert(err || found.count == 1);
	return err;
}

TEST(test_a_shortage_never_shortens_the_matches_of_a_pattern)
{
	temp_text("tracing/events/enable", "");
	temp_text("tracing/available_filter_functions", "tcp_a\n");
	pretend("");
	redirect_path(KALLSYMS_PATH, temp_text("kallsyms", "0000000000000010 t tcp_a\n"));
	ck_assert_int_ge(sweep_allocations(match_by_kallsyms, NULL), 4);
	ck_assert_int_ge(sweep_calls(NULL, ENOMEM, match_by_kallsyms, NULL), 5);
}

TEST(test_the_blacklist_covers_its_ranges_even_where_they_overlap)
{
	scoped(kprobe_blacklist_free) struct kprobe_blacklist list = {};

	pretend("");
	temp_text("debug/kprobes/blacklist", "0x80-0x90\tc\n0x10-0x50\ta\n0x20-0x30\tb\n");
	ck_assert_int_eq(kprobe_blacklist_read(&list, &diag), 0);
	for (uint64_t address = 0; address < 0xa0; address++)
		ck_assert_int_eq(kprobe_blacklist_has(&list, address),
				 (address >= 0x10 && address < 0x50) ||
					 (address >= 0x80 && address < 0x90));
}

KERNEL_TEST(test_a_real_format_is_read)
{
	scoped(arena_free) struct arena arena = {};
	struct tracepoint_format format;

	ck_assert_int_eq(tracepoint_format_read("sched", "sched_switch", &arena, &format, &diag),
			 0);
	ck_assert_int_eq(format.id, tracepoint_id("sched", "sched_switch", &diag));
	assert_text(described(&format.fields[5]), "pid_t|prev_pid|24|4|0|1|0");
}
