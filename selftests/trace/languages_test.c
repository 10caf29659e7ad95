/* SPDX-License-Identifier: BSD-2-Clause */
/* Tests finding functions of C++, Go and Rust by their source names, and fetching their values. */
#include "support/limits.h"
#include "trace/rig.h"

static const char *hits_of(const char *program, const char *const *points)
{
	const char *specs[16] = {};

	for (size_t i = 0; points[i]; i++)
		specs[i] = in(program, points[i]);
	return trace_shell(trace_specs(specs, GRAFT_PROBE_API_AUTO),
			   target(formatted("trace/%s", program)));
}

static int print_point(void *lines, const struct graft_point *point)
{
	fprintf(lines, "%s", point->name);
	for (size_t i = 0; i < point->parameter_cnt; i++)
		fprintf(lines, " %s", point->parameters[i].name);
	return fprintf(lines, "\n") < 0;
}

static const char *listed(const char *program, const char *pattern)
{
	char text[2048] = "";
	FILE *lines = fmemopen(text, sizeof(text), "w");

	ck_assert_int_eq(graft_list_points(in(program, pattern), print_point, lines), 0);
	fclose(lines);
	return formatted("%s", text);
}

TEST(test_cpp_is_listed_by_its_names_in_the_source)
{
	assert_text(listed("shop", "shop::Cart::add"),
		    "shop::Cart::add this k\nshop::Cart::add this k gift\n");
	assert_text(listed("shop.bare", "*::add"), "shop::Cart::add\nshop::add\n");
	assert_text(listed("shop.bare", "shop::tw*"), "shop::twice<char*>\nshop::twice<int>\n");
	assert_text(listed("shop", "hidden"),
		    "depot::hidden k\nshop::(anonymous namespace)::hidden k\n");
	assert_text(listed("shop.clang", "hidden"), listed("shop", "hidden"));
}

TEST(test_go_is_listed_without_its_results)
{
	assert_text(listed("orders", "main.(*T).*"), "main.(*T).Bump t by\n");
	assert_text(listed("orders.bare", "main.(**T).Bump"),
		    "main.(*BigT).Bump\nmain.(*T).Bump\n");
	assert_text(listed("orders", "main.split"), "main.split text at\n");
}

TEST(test_one_word_of_a_go_value_does_not_pass_for_all_of_it)
{
	assert_text(sites_of(in("orders", "main.measure late")),
		    "function late=only a part of it is left\n");
}

TEST(test_a_scope_rules_out_no_unit_that_has_the_function)
{
	static const char *const names[] = { "shop::Box::put", "Box<short>::put", "shop::*::put",
					     "sh*put", "::shop::Box::p?t" };

	for (size_t i = 0; i < sizeof(names) / sizeof(*names); i++)
		assert_text(listed("shop", names[i]), "shop::Box<short>::put this k\n");
	assert_matches(sites_of(in("shop", "depot::hidden")), "^inlined");
	assert_matches(sites_of(in("shop.clang", "dep*::hidden")), "^inlined");
}

TEST(test_a_mistaken_name_is_explained)
{
	assert_contains(refusal_of(in("shop.bare", "shop::Crat::add"), ENOENT),
			"did you mean 'shop::Cart::add'?");
	assert_contains(refusal_of(in("shop", "shop::twice<int k"), EINVAL), "not closed");
	assert_contains(refusal_of(in("shop", "::add"), ENOENT), "no such function");
}

TEST(test_a_probe_stays_at_the_entry_unless_a_value_needs_the_frame)
{
	if (is_emulated())
		skip_test("the programs are this machine's");
	assert_text(sites_of(in("floats.plain", "scale times")),
		    BY_ARCHITECTURE("function times=(s32)%rdi\n", "function times=(s32)%x0\n"));
	assert_text(sites_of(in("floats", "scale base")),
		    "function base=it is in a register that probes do not save\n");
}

static void check_cpp_names(const char *program)
{
	assert_text(hits_of(program, SPECS("a=shop::Cart::add", "b=Cart::add(long, bool) const",
					   "c=shop::add", "d=shop::twice", "e=twice<char*>",
					   "f=shop::Box::put", "g=Cart::operator()",
					   "h=Cart::operator*", "i=Cart::operator<<%return",
					   "j=Cart::count", "k=shop::Cart::~Cart")),
		    "a\nb\na\nc\nd\ne\nd\nf\ng\nh\ni\nj\nk\n");
}

KERNEL_TEST(test_cpp_names_with_dwarf)
{
	check_cpp_names("shop");
}

KERNEL_TEST(test_cpp_names_with_symbols_alone)
{
	check_cpp_names("shop.bare");
}

static int count_of(const char *lines, const char *event)
{
	int count = 0;

	for (const char *line = lines; *line; line = strchr(line, '\n') + 1)
		count += !strncmp(line, event, strlen(event));
	return count;
}

/* Hits of each function in heirs.cpp. */
static void check_heirs(const char *program)
{
	const char *hits = hits_of(program, SPECS("a=Middle::Middle", "b=Top::Top", "c=Top::resize",
						  "d=Top::~Top", "e=Link::~Link", "f=Top::shrink",
						  "g=ADC2::read", "h=Middle::~Middle"));

	assert_text(formatted("%s: %d %d %d %d %d %d %d %d", program, count_of(hits, "a"),
			      count_of(hits, "b"), count_of(hits, "c"), count_of(hits, "d"),
			      count_of(hits, "e"), count_of(hits, "f"), count_of(hits, "g"),
			      count_of(hits, "h")),
		    formatted("%s: 4 3 2 3 3 1 1 4", program));
}

KERNEL_TEST(test_a_call_is_one_hit_through_gccs_variants_and_thunks)
{
	check_heirs("heirs");
	check_heirs("heirs.small");
}

KERNEL_TEST(test_a_call_is_one_hit_through_clangs_variants_and_thunks)
{
	check_heirs("heirs.clang");
}

TEST(test_thunks_that_overlap_are_not_each_decoded)
{
	const char *source =
		".type _ZN1X1fEv, %function\n_ZN1X1fEv: ret\n.size _ZN1X1fEv, . - _ZN1X1fEv\n"
		".macro thunk\n.type _ZThn\\@_N1X1fEv, %function\n_ZThn\\@_N1X1fEv: nop\n"
		".size _ZThn\\@_N1X1fEv, end - _ZThn\\@_N1X1fEv\n.endm\n"
		".rept 10000\nthunk\n.endr\n.rept 20000\nnop\n.endr\nend: ret\n";
	const char *library = temp_path("overlapping.so");

	shell("cc -shared -nostdlib -o %s %s", library, temp_text("overlapping.s", source));
	limit_resources();
	assert_text(sites_of(formatted("exec=%s;X::f", library)), "function\nclone\n");
}

static int wrappers_among(const char *sites)
{
	return count_of(sites, "function skipped: it runs another variant");
}

TEST(test_a_variant_that_calls_another_through_a_stub_is_skipped)
{
	ck_assert_int_eq(wrappers_among(sites_of(in("libheirs.so", "Top::~Top"))), 1);
	ck_assert_int_eq(wrappers_among(sites_of(in("libheirs.clang.so", "Top::~Top"))), 2);
	assert_text(caveat_of(in("libheirs.clang.so", "Top::~Top")), "");
}

TEST(test_a_variant_that_calls_another_through_a_slot_is_skipped)
{
	ck_assert_int_eq(wrappers_among(sites_of(in("libheirs.slots.so", "Top::~Top"))), 1);
}

static void check_cpp_values(const char *program)
{
	assert_text(hits_of(program,
			    SPECS("Shelf::Shelf k", "Cart::add(int) k this->items price",
				  "shop::hidden k",
				  "weigh cart.items cart->price k label note if note == \"note\"",
				  "wrap k", "Cart::~Cart items")),
		    "Shelf::Shelf k=6\n"
		    "Cart::add(int) k=1 items=10 price=5\n"
		    "shop::hidden k=11\n"
		    "weigh items=11 price=5 k=13 label=\"a label of some length\" note=\"note\"\n"
		    "wrap k=14\n"
		    "Cart::~Cart items=11\n");
}

KERNEL_TEST(test_cpp_values_by_gcc)
{
	check_cpp_values("shop");
	check_cpp_values("shop.plain");
}

KERNEL_TEST(test_cpp_values_by_clang)
{
	check_cpp_values("shop.plainclang");
}

/*
 * The rig prints a float as its bits. If a loop starts right after the prologue, the probe stays at
 * the entry.
 */
KERNEL_TEST(test_floating_point_arguments_are_read_from_the_frame)
{
	static const char *const programs[] = { "floats.plain", "floats.plainclang" };

	for (size_t i = 0; i < 2; i++)
		assert_matches(formatted("<%s>",
					 hits_of(programs[i], SPECS("scale base extra at.y last",
								    "out=scale%return base $retval",
								    "halve rest"))),
			       formatted("<scale base=%llu extra=%u y=%llu last=-8\n"
					 "out base=%llu retval=0\nhalve rest=(null|%llu)\n>",
					 0x3ff8000000000000ULL, 0xbe800000, 0x4004000000000000ULL,
					 0x3ff8000000000000ULL, 0x4020000000000000ULL));
}

static void check_go(const char *program)
{
	assert_text(
		hits_of(program,
			SPECS("a=main.(*T).Bump t.n by", "b=math/rand.(*Rand).Perm n",
			      "c=main.Pick n kept", "d=main.part text numbers[1] numbers.len late",
			      "e=main.mixed m.small m.large m.name pair[1] last",
			      "f=main.split%return text head err.tab $retval if text ~ \"head*\"")),
		"a n=1 by=2\nb n=5\nc n=6 kept=\"\"\n"
		"d text=\"abc\" numbers=-8 len=2 late=\"late\"\n"
		"d text=\"\" numbers=null len=1 late=null\n"
		"e small=-1 large=10 name=\"eleven\" pair=13 last=14\n"
		"f text=\"headtail\" head=\"head\" tab=0 retval=\"head\"\n");
}

KERNEL_TEST(test_go_names_and_values)
{
	check_go("orders");
}

KERNEL_TEST(test_go_without_optimisation)
{
	check_go("orders.plain");
}

KERNEL_TEST(test_go_without_dwarf_has_its_words_by_position)
{
	assert_text(
		hits_of("orders.bare", SPECS("a=main.(*T).Bump $3", "b=main.Pick%return $retval")),
		"a 3=0x2\nb retval=0x6\n");
}

/* Each query must print "e ok=1" for each of the twenty goroutines. */
static void check_goroutines(const char *program, const char *const *queries)
{
	const char *expected = "";

	for (size_t i = 0; queries[i / 20]; i++)
		expected = formatted("%se ok=1\n", expected);
	assert_text(hits_of(program, queries), expected);
}

KERNEL_TEST(test_a_go_return_finds_its_entry_after_the_stack_has_moved)
{
	check_goroutines(
		"orders",
		SPECS("e=main.travel%return ok=(id == $retval && t.n == id && $latency > 0 && $start(t).n == id)"));
}

KERNEL_TEST(test_a_go_span_follows_its_goroutine_and_its_stack)
{
	check_goroutines(
		"orders",
		SPECS("e=main.depart => main.arrive ok=($start(id) == id && $start(t) == t && $start(t).n == id && $start(list)[1] == -id)",
		      "e=main.depart[t] => main.arrive[t] ok=($start(id) == id)"));
	check_goroutines("orders.bare",
			 SPECS("e=main.depart => main.arrive ok=($start($1) == $1)"));
}

KERNEL_TEST(test_a_later_goroutine_does_not_end_the_span_of_an_earlier_one)
{
	const char *const *programs = SPECS("successors", "successors.stripped", "successors.pie");

	for (size_t i = 0; programs[i]; i++)
		assert_text(
			hits_of(programs[i],
				SPECS("e=main.depart => main.arrive from=$start((int)$1) to=((int)$1)")),
			"e from=3 to=3\n");
}

TEST(test_a_go_span_needs_keys_if_the_file_does_not_tell_goroutines_apart)
{
	size_t size;
	char *bytes = contents_of(target("trace/successors.stripped"), &size);
	const char *path;

	*(char *)memmem(bytes, size, "\tschedlink", strlen("\tschedlink")) = 0;
	path = temp_file("other", bytes, size);
	assert_contains(refusal_of(formatted("exec=%s;main.depart => main.arrive", path), ENODATA),
			"build it with DWARF, or give the span numbers as keys");
	assert_text(
		sites_of(formatted("exec=%s;main.depart[(int)$1] => main.arrive[(int)$1]", path)),
		"function\n");
}

KERNEL_TEST(test_a_string_with_a_length_is_compared_and_saved)
{
	assert_text(
		hits_of("orders",
			SPECS("a=main.part text if text != late && late == \"late\"",
			      "b=main.split%return was=$start(text) same=(text == head) if at == 4")),
		"a text=\"abc\"\nb was=\"headtail\" same=0\n");
}

static void print_slices(const struct graft_sample *sample)
{
	char text[64];

	graft_value__text(graft_site__value(sample->site, 0), sample->numbers[0], sample->data[0],
			  text, sizeof(text));
	assert_text(text, "[7, -8]");
	ck_assert_uint_eq(sample->numbers[1], 2);
	ck_assert_mem_eq(sample->data[1], "\1\2", 2);
}

KERNEL_TEST(test_a_slice_is_shown_by_its_elements)
{
	struct trace *trace =
		trace_specs(SPECS(in("orders", "main.part numbers data if text == \"abc\"")),
			    GRAFT_PROBE_API_AUTO);

	trace->inspect = print_slices;
	trace_shell(trace, target("trace/orders"));
	ck_assert_uint_eq(trace->count, 1);
}

static void check_interface(const struct graft_sample *sample)
{
	char text[64];

	graft_value__text(graft_site__value(sample->site, 0), 0, sample->data[0], text,
			  sizeof(text));
	assert_matches(text, sample->numbers[1] == 4 ? "^\\{tab=0, data=0\\}$"
						     : "^\\{tab=0x[0-9a-f]+, data=0x[0-9a-f]+\\}$");
}

KERNEL_TEST(test_a_struct_in_registers_is_shown_whole)
{
	struct trace *trace =
		trace_specs(SPECS(in("orders", "main.split%return err at")), GRAFT_PROBE_API_AUTO);

	trace->inspect = check_interface;
	trace_shell(trace, target("trace/orders"));
	ck_assert_uint_eq(trace->count, 2);
}

#ifdef __x86_64__
TEST(test_rust_is_listed_without_hashes)
{
	static const char *const programs[] = { "ports.legacy", "ports.v0", "ports.bare" };

	for (size_t i = 0; i < 3; i++)
		assert_matches(
			formatted("<%s>", listed(programs[i], "ports::*e*")),
			"<<ports::Cart as ports::Priced>::price( self)?\n"
			"ports::disk::open( path rate)?\nports::net::open( port host sizes)?\n"
			"(ports::same( k)?\n)+>");
}

KERNEL_TEST(test_rust_names_and_values)
{
	static const char *const programs[] = { "ports.legacy", "ports.v0" };

	for (size_t i = 0; i < 2; i++)
		assert_text(
			hits_of(programs[i],
				SPECS("a=ports::net::open port host sizes[1] sizes[2]",
				      "b=disk::open%return path $retval", "c=ports::same k",
				      "d=Cart::add self.items k",
				      "e=<ports::Cart as ports::Priced>::price%return $retval")),
			"a port=80 host=\"local\" sizes=4 sizes=null\n"
			"b path=\"/etc\" retval=\"etc\"\nc k=2\nc k=3\nd items=1 k=5\ne retval=12\n");
}

KERNEL_TEST(test_a_32_bit_program_s_arguments_and_results)
{
	static const char *const programs[] = { "narrow.O0", "narrow.O2", "narrow.clang",
						"narrow.plainclang" };

	need_kernel_option("IA32_EMULATION");
	for (size_t i = 0; i < 4; i++)
		assert_text(
			hits_of(programs[i],
				SPECS("mix a wide list->next->name:string words[1]:string",
				      "out=mix%return a $retval", "make%return value $retval.value",
				      "local%return $retval")),
			"mix a=-21 wide=1099511627776 name=\"last\" words=\"two\"\n"
			"out a=-21 retval=1099511627785\nmake value=7 value=7\nlocal retval=-7\n");
	assert_text(hits_of("narrow.O2", SPECS("narrow:mix $1 $2", "local k")),
		    "mix 1=-21 2=1\nlocal k=7\n");
	assert_text(
		hits_of("narrow.bare", SPECS("mix a=((long)$1) word=(((char **)$7)[1]):string")),
		"mix a=-21 word=\"two\"\n");
}
#endif
