/* SPDX-License-Identifier: BSD-2-Clause */
/* What unwinding rests on: processes' histories, perf maps, unwind tables and mapped files. */

#include "elf/functions.h"
#include "harness/test.h"
#include "symbols/symbolizer.h"

/* No process can have such an ID. */
enum { GONE = 1 << 23 };

static void free_symbolizer(void *symbolizer)
{
	graft_symbolizer__free(symbolizer);
}

static struct graft_symbolizer *new_symbolizer(void)
{
	struct graft_symbolizer *symbolizer = graft_symbolizer__new();

	at_test_end(free_symbolizer, symbolizer);
	return symbolizer;
}

static void note(struct processes *all, pid_t pid, struct process_event event)
{
	DIAG(diag);

	ck_assert_int_eq(processes_note(all, pid, event, &diag), 0);
}

static struct process_event maps(uint64_t time, const char *path)
{
	return (struct process_event){ PROCESS_MAPS, time,
				       .mapping = { 0x1000, 0x2000, .path = path } };
}

static const char *path_at(struct processes *all, pid_t pid, uint64_t time)
{
	const struct code_mapping *mapping = processes_recall(all, pid, time, 0x1000);

	return mapping ? mapping->path : "nothing";
}

TEST(test_an_address_means_what_it_did_at_the_time)
{
	struct processes *all = &new_symbolizer()->processes;

	/* Reports come in no set order. */
	note(all, GONE + 1, maps(50, "/compiler"));
	note(all, GONE + 1, (struct process_event){ PROCESS_EXECS, .time = 40 });
	note(all, GONE, maps(30, "/later"));
	note(all, GONE + 1, (struct process_event){ PROCESS_IS_FORKED, 20, .parent = GONE });
	note(all, GONE, maps(10, "/shell"));
	assert_text(path_at(all, GONE + 1, 15), "nothing");
	assert_text(path_at(all, GONE + 1, 35), "/shell");
	assert_text(path_at(all, GONE + 1, 45), "nothing");
	assert_text(path_at(all, GONE + 1, LATEST), "/compiler");
	assert_text(path_at(all, GONE, LATEST), "/later");
}

TEST(test_mappings_do_not_outlast_an_exec_whose_report_was_lost)
{
	struct processes *all = &new_symbolizer()->processes;
	DIAG(diag);

	note(all, GONE, maps(10, "/shell"));
	ck_assert_int_eq(processes_check_space(all, GONE, 20, 1, &diag), 0);
	ck_assert_int_eq(processes_check_space(all, GONE, 30, 3, &diag), 0);
	assert_text(path_at(all, GONE, 20), "/shell");
	assert_text(path_at(all, GONE, 30), "nothing");
}

TEST(test_the_histories_of_many_processes_take_bounded_room)
{
	struct processes *all = &new_symbolizer()->processes;
	DIAG(diag);

	for (int i = 0; i < 100000; i++)
		if (processes_note(all, GONE + i, maps(1, "/true"), &diag))
			ck_abort();
	ck_assert_uint_le(all->histories.count, 1 << 16);
	assert_text(path_at(all, GONE + 100000 - 16384, LATEST), "/true");
}

static const char *function_at(struct graft_symbolizer *symbolizer, pid_t pid, uint64_t address)
{
	struct bpf_stack_build_id entry = { BPF_STACK_BUILD_ID_IP, .ip = address };
	LIBBPF_OPTS(graft_frame, frame);

	ck_assert_int_eq(graft_symbolizer__user_frame(symbolizer, pid, &entry, &frame), 0);
	return frame.function ? formatted("%s+%llu", frame.function, frame.offset) : "unknown";
}

TEST(test_running_processes_that_take_turns_are_listed_once)
{
	struct graft_symbolizer *symbolizer = new_symbolizer();
	size_t events = 0;

	for (int turn = 0; turn < 100; turn++) {
		assert_text(function_at(symbolizer, turn % 2 ? getpid() : getppid(), 16),
			    "unknown");
		processes_history(&symbolizer->processes, getppid())->listed_at = 0;
		events = turn == 1 ? symbolizer->processes.event_count : events;
	}
	ck_assert_uint_gt(events, 0);
	ck_assert_uint_eq(symbolizer->processes.event_count, events);
}

static void remove_file(void *path)
{
	unlink(path);
}

TEST(test_a_perf_map_is_read_as_it_grows_and_never_through_a_link)
{
	char *path = formatted("/tmp/perf-%d.map", getpid());
	struct graft_symbolizer *symbolizer = new_symbolizer();

	at_test_end(remove_file, path);
	ck_assert_int_eq(symlink(temp_text("secret", "100 10 secret\n"), path), 0);
	assert_text(function_at(symbolizer, getpid(), 0x100), "unknown");
	shell("rm %s; printf '100 20 old\\nnonsense\\n0x110 0x8 new one\\n200 10 ha' >%s", path,
	      path);
	assert_text(function_at(symbolizer, getpid(), 0x104), "old+4");
	assert_text(function_at(symbolizer, getpid(), 0x111), "new one+1");
	assert_text(function_at(symbolizer, getpid(), 0x200), "unknown");
	shell("{ echo lf; seq -f '%%.0f0 10 many' 1000 9999; } >>%s", path);
	assert_text(function_at(symbolizer, getpid(), 0x200), "half+0");
	assert_text(function_at(symbolizer, getpid(), 0x118), "old+24");
	assert_text(function_at(symbolizer, getpid(), 0x111), "new one+1");
}

static uint64_t offset_of_main(const char *path)
{
	scoped(binary_close) struct binary binary = {};
	const char *name = "main";
	uint64_t offset;
	DIAG(diag);

	ck_assert_int_eq(binary_open(&binary, path, &diag), 0);
	ck_assert_int_eq(binary_find_functions(&binary, &name, 1, -1, &offset, &diag), 0);
	return offset;
}

TEST(test_a_stripped_program_still_has_its_main)
{
	static const char *const flags[] = { "-pie -fPIE", "-no-pie -fcf-protection=none" };
	struct graft_symbolizer *symbolizer = new_symbolizer();

	for (int i = 0; i < BY_ARCHITECTURE(2, 1); i++) {
		const char *path = temp_path(formatted("program%d", i));
		uint64_t offset;

		shell("echo 'int main(void) { return 0; }' | gcc %s -xc - -o %s", flags[i], path);
		offset = offset_of_main(path);
		shell("strip %s", path);
		ck_assert_int_eq(
			graft_symbolizer__add_mapping(symbolizer, GONE, 0, 1 << 20, 0, path), 0);
		assert_text(function_at(symbolizer, GONE, offset + 4), "main+4");
		assert_text(function_at(symbolizer, GONE, offset - 1), "unknown");
	}
}

#ifndef GRAFT_NO_DWARF
/* The kind of the rule at the end of a main() that has these directives. */
static enum rule_kind kind_of_rule(const char *directives)
{
	scoped(binary_close) struct binary binary = {};
	scoped(frame_table_close) struct frame_table table = {};
	scoped(arena_free) struct arena arena = {};
	const char *path = temp_path("program");
	struct frame_rule rule = {};
	DIAG(diag);

	shell("gcc -Wl,-z,noexecstack -o %s %s", path,
	      temp_text(
		      "main.s",
		      formatted(
			      ".globl main\n.type main, @function\nmain:\n.cfi_startproc\n%s\nret\n.cfi_endproc\n",
			      directives)));
	ck_assert_int_eq(binary_open(&binary, path, &diag), 0);
	ck_assert_int_eq(frame_table_rule(&table, &binary.elf,
					  frame_layout_of(binary.elf.header.e_machine, true),
					  binary_address_at(&binary, offset_of_main(path)), &arena,
					  &rule, &diag),
			 0);
	return rule.kind;
}

TEST(test_a_table_that_would_cost_gigabytes_is_not_read)
{
	ck_assert_int_eq(kind_of_rule(".cfi_undefined 3\n.cfi_remember_state"), RULE_CALLED);
	ck_assert_int_eq(kind_of_rule(".cfi_undefined 100000000"), RULE_MISSING);
	ck_assert_int_eq(kind_of_rule(".rept 1000\n.cfi_remember_state\n.endr"), RULE_MISSING);
}
#endif
