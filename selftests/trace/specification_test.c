/* SPDX-License-Identifier: BSD-2-Clause */
/* Tests the parser: the syntax of specifications, and the errors for mistakes in it. */
#include "trace/language/tree.h"

#include "trace/rig.h"

static void free_arena(void *arena)
{
	arena_free(arena);
}

static struct specification parsed(const char *text)
{
	struct arena *arena = keep_until_end(calloc(1, sizeof(*arena)));
	struct specification specification;
	DIAG(diag);

	at_test_end(free_arena, arena);
	ck_assert_msg(!specification_parse(&specification, text, arena, &diag), "%s",
		      text_of(&diag));
	return specification;
}

TEST(test_spaces_tabs_and_a_last_semicolon_do_not_matter)
{
	struct specification spec = parsed(
		" exec = /my dir/a.out ;\tpid=7;; count = yes ; e\t= f  n = a->b[2].c:x16 ; ");

	assert_text(spec.exec, "/my dir/a.out");
	ck_assert_int_eq(spec.pid, 7);
	ck_assert(spec.count && spec.inlines && !spec.array);
	assert_text(spec.event, "e");
	assert_text(spec.point.function, "f");
	ck_assert_uint_eq(spec.value_count, 1);
	assert_text(spec.values->name, "n");
	ck_assert_int_eq(spec.values->operand->operands[0]->operands[1]->number, 2);
	assert_text(spec.values->operand->name, "c");
	assert_text(spec.values->cast->name, "x16");
}

TEST(test_each_kind_of_point_is_told_apart)
{
	static const struct {
		const char *text;
		enum point_kind kind;
		const char *function, *file;
		uint64_t number;
	} points[] = {
		{ "tcp_*", POINT_ENTRY, "tcp_*", "", 0 },
		{ "f+0x10", POINT_OFFSET, "f", "", 16 },
		{ "f+0", POINT_ENTRY, "f", "", 0 },
		{ "f%return", POINT_RETURN, "f", "", 0 },
		{ "f:3", POINT_LINE, "f", "", 3 },
		{ "f.isra.0:3", POINT_LINE, "f.isra.0", "", 3 },
		{ "f@fs/c++.c", POINT_ENTRY, "f", "fs/c++.c", 0 },
		{ "f@a.c%return", POINT_RETURN, "f", "a.c", 0 },
		{ "a.c:12", POINT_LINE, "", "a.c", 12 },
		{ "sched:sched_switch", POINT_TRACEPOINT, "sched_switch", "", 0 },
	};

	for (size_t i = 0; i < ARRAY_SIZE(points); i++) {
		struct point point = parsed(points[i].text).point;

		ck_assert_msg(point.kind == points[i].kind, "%s", points[i].text);
		assert_text(point.function ?: "", points[i].function);
		assert_text(point.file ?: "", points[i].file);
		ck_assert_uint_eq(point.offset + point.line, points[i].number);
	}
}

TEST(test_an_event_is_named_after_its_function)
{
	struct specification spec = parsed("exec=/bin/true;\r\nmain%return $retval");

	assert_text(spec.exec, "/bin/true");
	assert_text(spec.event, "main");
	assert_text(spec.values->name, "retval");
}

TEST(test_a_variable_may_be_named_like_an_aggregate_or_by)
{
	struct specification spec = parsed("f count by (by) if count");

	ck_assert(spec.value_count == 3 && !spec.aggregate_count && spec.condition);
	spec = parsed("f[a]=>g[b] count() by by $start(count)");
	ck_assert(spec.is_span && spec.aggregate_count == 1 && spec.value_count == 2 &&
		  spec.saved_count == 1);
}

TEST(test_an_event_may_be_named_like_a_setting)
{
	assert_text(parsed("count=vfs_read").event, "count");
	ck_assert_ptr_null(parsed("exec=do_execve;").exec);
}

TEST(test_a_syntax_error_shows_its_column)
{
	static const char *const mistakes[][2] = {
		{ "", "column 1 (EINVAL): expected a function" },
		{ "e=", "column 3 (EINVAL): expected a function" },
		{ "e=f%ret", "column 4 (EINVAL): expected '%return'" },
		{ "e=f+x", "column 5 (EINVAL): expected an offset" },
		{ "e=f:", "column 5 (EINVAL): expected a line number" },
		{ "e=f@", "column 5 (EINVAL): expected a source file" },
		{ "e=f(x)", "column 4 (EINVAL): a function's name cannot hold '('" },
		{ "e=f a->", "column 8 (EINVAL): expected a field's name" },
		{ "e=f a[]", "column 7 (EINVAL): expected an operand" },
		{ "e=f a[1", "column 8 (EINVAL): expected ']'" },
		{ "e=f a,b", "column 6 (EINVAL): expected '->'" },
		{ "e=f a:int", "column 7 (EINVAL): 'int' is not a type" },
		{ "e=f $retval", "column 5 (EINVAL): $retval exists only at FUNCTION%return" },
		{ "e=f $params:u8", "column 12 (EINVAL): $params takes no" },
		{ "inline=no;e=f", "did you mean 'inlines'?" },
		{ "count=1;e=f", "column 7 (EINVAL): 'count' is 'yes' or 'no'" },
		{ "pid=-1;e=f", "column 5 (EINVAL): '-1' is not a process ID" },
		{ "pid=1;pid=2;e=f", "'pid' is set twice" },
		{ "exec=;e=f", "'exec' needs a value" },
		{ "f;e=g", "column 1 (EINVAL): expected a setting" },
		{ "exec=a;module=b;f", "settings conflict" },
		{ "f if a = 1", "column 8 (EINVAL): expected '==' to compare" },
		{ "f if !", "column 7 (EINVAL): expected" },
		{ "f if a ~ b", "column 10 (EINVAL): expected a pattern" },
		{ "f if a > 1h", "column 11 (EINVAL): expected a whole number, or a unit" },
		{ "f if \"a", "the closing quote is missing" },
		{ "f if (a", "column 8 (EINVAL): expected ')'" },
		{ "f a count()", "column 5 (EINVAL): aggregates come first" },
		{ "f count() a", "column 11 (EINVAL): expected an aggregate, 'by' or 'if'" },
		{ "f count() by", "expected a value after 'by'" },
		{ "f mean(a)", "'mean' is not an aggregate" },
		{ "f hist(a, 0, 1s, 1)", "more than 1000 buckets" },
		{ "f[a]", "a span is POINT[KEY,...] => POINT[KEY,...]" },
		{ "f[a, b] => g", "starts with 2 keys, but ends with 1" },
		{ "f,g[a] => h[a]", "'f' and 'g' differ in their number of keys" },
		{ "f => g => h", "a span is POINT[KEY,...] => POINT[KEY,...]" },
		{ "unfinished=yes;f", "is for a span" },
		{ "profile:fast", "expected a rate" },
		{ "f if !!!!!!!!!!!!!!!!!!!!!!!!!a", "nested more than 24 deep" },
	};

	for (size_t i = 0; i < ARRAY_SIZE(mistakes); i++)
		assert_contains(refusal_of(mistakes[i][0], EINVAL), mistakes[i][1]);
}
