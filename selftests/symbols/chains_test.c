/* SPDX-License-Identifier: BSD-2-Clause */
/* What unwinding rests on: processes' histories, perf maps, unwind tables and mapped files. */

#include "elf/functions.h"
#include "harness/test.h"
#include "support/symbolizer.h"
#include "symbols/symbolizer.h"

/* No process can have such an ID. */
enum { GONE = 1 << 23 };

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

TEST(test_mappings_do_not_outlast_a_gap_in_the_reports)
{
	struct processes *all = &new_symbolizer()->processes;
	DIAG(diag);

	note(all, GONE, maps(10, "/shell"));
	note(all, GONE + 1, (struct process_event){ PROCESS_EXECS, .time = 50 });
	note(all, GONE + 1, maps(51, "/later"));
	processes_note_gap(all, 30, 40);
	ck_assert_int_eq(processes_check_space(all, GONE, 20, 1, &diag), 0);
	ck_assert_int_eq(processes_check_space(all, GONE, 60, 1, &diag), 0);
	ck_assert_int_eq(processes_check_space(all, GONE + 1, 60, 3, &diag), 0);
	assert_text(path_at(all, GONE, 20), "/shell");
	assert_text(path_at(all, GONE, 60), "nothing");
	assert_text(path_at(all, GONE + 1, 60), "/later");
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
/* A program whose main() is these directives and a return. */
static const char *program_with(const char *directives)
{
	const char *path = temp_path("program");

	shell("gcc -Wl,-z,noexecstack -o %s %s", path,
	      temp_text(
		      "main.s",
		      formatted(
			      ".globl main\n.type main, @function\nmain:\n.cfi_startproc\n%s\nret\n.cfi_endproc\n",
			      directives)));
	return path;
}

static void close_table(void *table)
{
	unwind_table_close(table);
}

/* The rule at the start of such a main(). */
static struct frame_rule rule_of(const char *directives)
{
	struct unwind_table *table = keep_until_end(calloc(1, sizeof(*table)));
	scoped(binary_close) struct binary binary = {};
	const char *path = program_with(directives);
	struct frame_rule rule = {};
	DIAG(diag);

	at_test_end(close_table, table);
	ck_assert_int_eq(binary_open(&binary, path, &diag), 0);
	ck_assert_int_eq(unwind_table_open_eh_frame(
				 table, &binary.elf,
				 frame_layout_of(binary.elf.header.e_machine, true), &diag),
			 0);
	ck_assert_int_eq(
		unwind_table_rule(table, binary_address_at(&binary, offset_of_main(path)), &rule),
		0);
	return rule;
}

TEST(test_a_table_that_would_cost_gigabytes_is_not_read)
{
	ck_assert_int_eq(rule_of(".cfi_undefined 3\n.cfi_remember_state").kind, RULE_CALLED);
	ck_assert_int_eq(rule_of(".cfi_undefined 100000000").kind, RULE_MISSING);
	ck_assert_int_eq(rule_of(".rept 1000\n.cfi_remember_state\n.endr").kind, RULE_MISSING);
}

/* The word that the rule takes for the return address, or 0. Each word is 100 + its index. */
static uint64_t caller_by(const struct frame_rule *rule)
{
	enum { STACK = 0x10000 };
	const uint64_t words[] = { 100, 101, 102, 103 };
	const struct stack_copy copy = { .start = STACK,
					 .bytes = cursor_over(words, sizeof(words), false) };
	struct frame_state callee = { .counter = 32 }, caller = {};

	frame_set(&callee, rule->table->layout->stack_pointer, STACK);
	frame_set(&callee, rule->table->layout->frame_pointer, STACK);
	ck_assert_int_ge(unwind_table_step(rule, &copy, &callee, &caller), 0);
	return caller.counter;
}

/* The CFA is `size` bytes of operations, which start with the stack pointer on their stack. */
static struct frame_rule rule_by_expression(int size, const char *operations)
{
	const struct frame_layout *layout = rule_of("").table->layout;

	return rule_of(formatted(".cfi_escape 0x0f, %d, 0x70 + %d, 0, %s\n.cfi_offset %d, -8",
				 size + 2, layout->stack_pointer, operations,
				 layout->has_link_register ? 30 : layout->program_counter));
}

TEST(test_any_expression_is_followed_and_none_is_guessed_at)
{
	/* lit3, lit8, mul, plus */
	struct frame_rule product = rule_by_expression(4, "0x33, 0x38, 0x1e, 0x22");
	/* bregx of the program counter, plus; the rules of PLT stubs use that register */
	struct frame_rule by_counter = rule_by_expression(
		4, formatted("0x92, %d, 0, 0x22", product.table->layout->program_counter));
	/* lit0, div */
	struct frame_rule undefined = rule_by_expression(2, "0x30, 0x1b");
	/* plus_uconst 64 */
	struct frame_rule outside = rule_by_expression(2, "0x23, 64");

	ck_assert(!product.is_plain);
	ck_assert_uint_eq(caller_by(&product), 102);
	ck_assert_uint_eq(caller_by(&by_counter), 103);
	ck_assert_uint_eq(caller_by(&undefined), 0);
	ck_assert_uint_eq(caller_by(&outside), 0);
}

TEST(test_an_expression_that_could_kill_libdw_is_a_dead_end)
{
	/* const1u 48, lit2, div, plus */
	struct frame_rule half = rule_by_expression(5, "0x08, 48, 0x32, 0x1b, 0x22");

	ck_assert_uint_eq(caller_by(&half), 102);
	/* lit1, const1u 63, shl, const1s -1, div */
	ck_assert_int_eq(rule_by_expression(7, "0x31, 0x08, 63, 0x24, 0x09, 0xff, 0x1b").kind,
			 RULE_DEAD_END);
	/* skip back to the skip */
	ck_assert_int_eq(rule_by_expression(3, "0x2f, 0xfd, 0xff").kind, RULE_DEAD_END);
	/* The division again, with a skip past a harmless divisor. */
	ck_assert_int_eq(
		rule_by_expression(11, "0x31, 0x08, 63, 0x24, 0x09, 0xff, 0x2f, 1, 0, 0x32, 0x1b")
			.kind,
		RULE_DEAD_END);
}

/* Each rule has one operation, on a stack of none or of three. The sanitizer reports a leak. */
TEST(test_no_operation_of_an_expression_leaks)
{
	enum { OPERATIONS = 256, RULE_DISTANCE = 4 };
	static const char *const stacks[] = { "", "0x31, 0x31, 0x31," };
	static const char *const operands[] = { "", ", 1", ", 48", ", 0, 0" };

	for (size_t stack = 0; stack < ARRAY_SIZE(stacks); stack++) {
		for (size_t operand = 0; operand < ARRAY_SIZE(operands); operand++) {
			size_t size = 1 + 3 * stack + (operand + 1) / 2;
			struct frame_rule first = rule_of(formatted(
				"op = 0\n.rept %d\n.long 0\n.cfi_escape 0x0f, %zu, %s op%s\nop = op + 1\n.endr",
				OPERATIONS, size, stacks[stack], operands[operand]));

			for (uint64_t i = 1; i <= OPERATIONS; i++) {
				struct frame_rule rule = {};

				ck_assert_int_eq(
					unwind_table_rule(first.table,
							  first.address + RULE_DISTANCE * i, &rule),
					0);
				if (rule.kind == RULE_CALLED)
					caller_by(&rule);
			}
		}
	}
	/* GNU_push_tls_address */
	ck_assert_int_eq(rule_by_expression(1, "0xe0").kind, RULE_DEAD_END);
}

TEST(test_a_table_that_has_taken_too_long_is_rested)
{
	struct frame_rule rule = rule_by_expression(2, "0x23, 8");
	int refusals = 0;

	ck_assert_uint_eq(caller_by(&rule), 100);
	rule.table->overtime = INT64_C(6) * 1000 * 1000 * 1000;
	while (refusals < 2000 && !caller_by(&rule))
		refusals++;
	ck_assert_int_eq(refusals, 999);
}
#endif
