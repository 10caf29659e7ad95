/* SPDX-License-Identifier: BSD-2-Clause */
/* Tests on random C expressions that our generated code gives the same results as gcc's. */
#include <inttypes.h>
#include <bpf/bpf.h>

#include "base/scope.h"
#include "support/bare.h"
#include "trace/codegen/prologue.h"
#include "trace/rig.h"

enum { EXPRESSIONS = 200, ARGUMENT_SETS = 3 };

/* The narrow arguments have other bits in the upper parts of their registers. */
static const uint64_t arguments[ARGUMENT_SETS][6] = {
	{ 0x1234580, 0x77ffff, 0x5580000000, 0x1ffffffff, INT64_MIN, UINT64_MAX },
	{ 0x7f, 2, 0xfffffff9, 3, -11, 0x100000000 },
	{ 0xfe, 0, 0x7fffffff, 0x80000000, 0x123456789a, 0 },
};

struct call {
	struct arena *arena;
	const uint64_t *arguments;
};

static const struct expression *pass(const struct expression *field, void *context)
{
	const struct call *call = context;

	return expression_constant(
		call->arena,
		call->arguments[register_argument_index(architecture_of_host(), field->number)]);
}

static uint32_t run(const struct expression *expression, struct arena *arena)
{
	LIBBPF_OPTS(bpf_test_run_opts, options);
	const struct function *code;
	auto_close int fd = -1;
	DIAG(diag);

	ck_assert_int_eq(evaluator_make(expression, arena, &code, &diag), 0);
	fd = bare_program(BPF_PROG_TYPE_RAW_TRACEPOINT, code->insns, code->insn_count);
	ck_assert_int_eq(bpf_prog_test_run_opts(fd, &options), 0);
	return options.retval;
}

/* A line for each expression of random_c.awk: "VALUE SIZE TEXT". */
static const char *as_gcc_has_them(const uint64_t *given)
{
	return shell("%s %" PRIu64 " %" PRIu64 " %" PRIu64 " %" PRIu64 " %" PRIu64 " %" PRIu64
		     " && echo end",
		     build_path("selftests/trace/random_c"), given[0], given[1], given[2], given[3],
		     given[4], given[5]);
}

static const char *take_line(const char **lines)
{
	const char *line = formatted("%.*s", (int)strcspn(*lines, "\n"), *lines);

	*lines += strlen(line) + 1;
	return line;
}

static const char *text_in(const char *line)
{
	return strchr(strchr(line, ' ') + 1, ' ') + 1;
}

KERNEL_TEST(test_random_expressions_give_what_gcc_gives)
{
	const char *specs[EXPRESSIONS + 1] = {}, *lines = as_gcc_has_them(arguments[0]);
	scoped(arena_free) struct arena arena = {};
	struct bpf_program *program;
	struct bpf_object *object;

	for (int i = 0; i < EXPRESSIONS; i++)
		specs[i] = in("asked", formatted("mix (+(%s))", text_in(take_line(&lines))));
	object = object_of(specs, NULL);
	ck_assert_msg(!graft_object__resolve(object), "%s", graft_last_error());
	for (int set = 0; set < ARGUMENT_SETS; set++) {
		lines = as_gcc_has_them(arguments[set]);
		bpf_object__for_each_program(program, object) {
			const struct graft_value *value = graft_program__site(program, 0)->values;
			const struct expression *low =
				expression_replace_fields(&arena, value->expression, pass,
							  &(struct call){ &arena, arguments[set] });
			uint32_t high = run(
				expression_with(&arena, EXPRESSION_SHIFT_RIGHT, low, 32), &arena);
			const char *line = take_line(&lines);

			assert_text(formatted("%08x%08x %u %s", high, run(low, &arena), value->size,
					      text_in(line)),
				    line);
		}
	}
}

KERNEL_TEST(test_the_verifier_takes_random_conditions_and_the_largest_queries)
{
	const char *specs[12] = {
		in("asked",
		   "measure count() min(number) max(number) avg(number) hist(number) hist(number, -5, 995, 1) sum(number / number) hist(-number) "
		   "by text $comm $kstack $ustack $function $cpu $uid $cgroup if text ~ \"*a*bcdefghijk*?x*.so\" || text == $comm"),
		in("asked",
		   "factorial%return[$retval, n] => measure[number, $tid] $start($latency) $start($ustack) $start($comm) $latency text $start(n) if $start($comm) ~ \"a*\""),
		in("asked",
		   "look *item peer words:ustrings opaque:bytes(index) (item->weights[index]) $kstack $ustack"),
		"sched:sched_switch (prev_comm[prev_prio & 7]) ((long)next_comm & 7) if prev_comm != next_comm",
	};
	const char *lines = as_gcc_has_them(arguments[0]);

	for (size_t i = 4; i < ARRAY_SIZE(specs) - 1; i++) {
		const char *texts[5];

		for (size_t j = 0; j < ARRAY_SIZE(texts); j++)
			texts[j] = text_in(take_line(&lines));
		specs[i] = in("asked", formatted("mix hist(%s) min(%s) by (%s) if (%s) > (%s)",
						 texts[0], texts[1], texts[2], texts[3], texts[4]));
	}
	ck_assert_msg(
		!bpf_object__load(object_of(
			specs, &(struct graft_probe_opts){ sizeof(struct graft_probe_opts),
							   .samples = true, .table_size = 16 })),
		"%s", graft_last_error());
}

TEST(test_a_mistake_in_an_expression_has_its_column_and_its_cause)
{
	static const char *const mistakes[][2] = {
		{ "look if item->color", "has no field 'color' at column" },
		{ "look if item->weight", "did you mean 'weights'?" },
		{ "look if item->colour == GREN", "has no variable 'GREN'" },
		{ "look if $pdi", "did you mean 'pid'?" },
		{ "look if *item", "'item' is no integer or pointer" },
		{ "look if index == \"a\"", "'index' is no string" },
		{ "look if index / 0", "it divides by zero" },
		{ "look if (struct none *)opaque", "no one type 'none' in the program's DWARF" },
		{ "look $latency", "only at FUNCTION%return, or at the end of a span" },
		{ "look if %sp < 0", "no known type, and so no sign" },
		{ "look count() by words:ustrings", "its length varies" },
		{ "look $7", "'look' has only 6 parameters" },
#if !HOST_IS_BIG_ENDIAN && __SIZEOF_LONG__ == 8 /* else the emulated test cannot read its USDTs */
		{ "asked:request $3", "it has 2 arguments" },
#endif
	};

	for (size_t i = 0; i < ARRAY_SIZE(mistakes); i++) {
		const char *spec = in("asked", mistakes[i][0]);

		ck_assert_int_lt(graft_object__resolve(object_of(SPECS(spec), NULL)), 0);
		assert_contains(graft_last_error(), mistakes[i][1]);
	}
}
