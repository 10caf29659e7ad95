/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * Tests probes in a user program that several compilers have built: each call must be one hit, with
 * the right values.
 */
#include <signal.h>

#include "trace/rig.h"

static const char *program;

static const char *at(const char *rest)
{
	return formatted("exec=%s;%s", program, rest);
}

static const char *hits_in(const char *name, const char *const *points, enum graft_probe_api api)
{
	const char *specs[16] = {};

	program = target(name);
	for (size_t i = 0; points[i]; i++)
		specs[i] = at(points[i]);
	return trace_shell(trace_specs(specs, api), formatted("%s 2>/dev/null", program));
}

/*
 * Clang keeps track of fewer values, above all on arm64. Its unrolled loop is refused, so there
 * the function that holds the loop stands in.
 */
static void check_shapes(const char *name)
{
	bool by_clang = strstr(name, "clang") != NULL;
	bool loses_more = BY_ARCHITECTURE(false, by_clang);
	const char *hits = hits_in(name,
				   SPECS("scale factor amount",
					 by_clang ? "tick=unrolled step=base" : "tick step",
					 "blend mode amount", "guarded level",
					 "mixed a pair.third large.words[2] b d e counter",
					 "note original", "line=stepwise:5 doubled"),
				   GRAFT_PROBE_API_AUTO);

	assert_matches(formatted("<%s>", hits),
		       formatted("<scale factor=(3 amount=100%s)\n"
				 "scale factor=(-1%s) amount=200\n"
				 "scale factor=5 amount=300\n"
				 "tick step=10\n%s"
				 "blend mode=7 amount=1\nblend mode=7 amount=2\n"
				 "guarded level=1\nguarded level=%s\n"
				 "mixed a=1 third=4 words=5 b=6 d=8 e=-9 counter=41\n"
				 "note original=%s\n"
				 "line doubled=42\n>",
				 loses_more ? "|null amount=null" : "", loses_more ? "|null" : "",
				 by_clang ? "" : "tick step=11\ntick step=(12|null)\n",
				 by_clang ? "(20|null)" : "20", by_clang ? "(501|null)" : "501"));
}

KERNEL_TEST(test_gcc_with_dwarf_5)
{
	check_shapes("trace/shapes");
}

KERNEL_TEST(test_gcc_with_dwarf_4)
{
	check_shapes("trace/shapes.gcc4");
}

KERNEL_TEST(test_gcc_without_optimisation)
{
	check_shapes("trace/shapes.plain");
}

KERNEL_TEST(test_clang_with_dwarf_4)
{
	check_shapes("trace/shapes.clang4");
}

KERNEL_TEST(test_clang_with_dwarf_5)
{
	check_shapes("trace/shapes.clang5");
}

KERNEL_TEST(test_fields_of_every_kind_are_fetched_and_a_bad_pointer_is_flagged)
{
	static const char *const names[] = { "trace/shapes", "trace/shapes.gcc4" };

	for (size_t i = 0; i < 2; i++)
		assert_text(
			hits_in(names[i],
				SPECS("inspect item->low item->middle item->wide item->colour item->label "
				      "item->text:string item->text[1] item->next->colour "
				      "item->next->next->low item->next->text:string item->grid[1][2] "
				      "item->address item->address6 small small:x16 small:u8",
				      "result=inspect%return $retval"),
				GRAFT_PROBE_API_AUTO),
			"inspect low=5 middle=-9 wide=549755813888 colour=GREEN label=\"abcd\" "
			"text=\"hello\" text=101 colour=RED low=null text=null grid=-12 "
			"address=127.0.0.1 address6=::1 small=-3 small=0xfffd small=253\n"
			"result retval=3\n");
}

KERNEL_TEST(test_the_sites_of_a_glob_are_told_apart_through_every_interface)
{
	program = target("trace/shapes.bare");
	for (enum graft_probe_api api = 0; api <= GRAFT_PROBE_API_TRACEFS; api++) {
		struct trace *trace = trace_specs(SPECS(at("inlines=no;*e?")), api);

		trace->names_sites = true;
		assert_matches(trace_shell(trace, formatted("%s 2>/dev/null", program)),
			       "^unrolled\\+0\n(guarded[^\n]*\n)*mixed\\+0\nforget\\+0\n");
		ck_assert_uint_eq(counts_of(trace->links[0]).hits, trace->count);
	}
}

KERNEL_TEST(test_pid_keeps_a_probe_to_one_process)
{
	program = target("trace/shapes");
	struct process *busy = start_program(program, "-1");
	LIBBPF_OPTS(graft_probe_opts, options, .count = true);
	struct bpf_object *object = object_of(SPECS(at(formatted("pid=%d;inspect", busy->pid)),
						    at(formatted("pid=%d;mixed", busy->pid))),
					      &options);
	struct bpf_program *first = bpf_object__next_program(object, NULL);
	struct bpf_link *inside, *outside;

	ck_assert_int_eq(bpf_object__load(object), 0);
	inside = attached(first);
	outside = attached(bpf_object__next_program(object, first));
	ck_assert_int_eq(run_program(program)->status, 0);
	while (!counts_of(inside).hits)
		usleep(1000);
	ck_assert_uint_eq(counts_of(outside).hits, 0);
}

KERNEL_TEST(test_pid_outlasts_the_first_thread)
{
	LIBBPF_OPTS(graft_probe_opts, options, .count = true);
	struct process *heir = start_program(target("trace/heir"));
	struct bpf_object *object;
	struct bpf_link *link;

	await_output(heir, "ready");
	object = object_of(SPECS(in("heir", formatted("pid=%d;inherit", heir->pid))), &options);
	ck_assert_int_eq(bpf_object__load(object), 0);
	link = attached(bpf_object__next_program(object, NULL));
	ck_assert_int_eq(stop_program(heir, SIGUSR1)->status, 0);
	ck_assert_uint_eq(counts_of(link).hits, 3);
}

KERNEL_TEST(test_a_usdt_s_globals_floats_and_structs_are_values)
{
	const char *ledger = target("attach/ledger");
	struct trace *trace =
		trace_specs(SPECS(formatted("exec=%s;shop:books $1 $2 $3", ledger),
				  formatted("exec=%s;shop:parcel $1 $2[8] $3", ledger)),
			    GRAFT_PROBE_API_AUTO);

	assert_text(
		trace_shell(trace, ledger),
		"books 1=52 2=63 3=-7\nbooks 1=52 2=63 3=-7\nparcel 1=4612811918334230528 2=2 3=-90\n");
}
