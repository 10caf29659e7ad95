/* SPDX-License-Identifier: BSD-2-Clause */
/* Tests resolving specifications in user programs, which needs no privileges. */
#include "base/compiler.h"
#include "trace/rig.h"
#include "support/objects.h"

TEST(test_inlined_copies_are_sites_beside_the_symbol)
{
	static const char *const programs[] = { "shapes", "shapes.gcc4", "shapes.clang4",
						"shapes.clang5", "shapes.packed" };

	for (size_t i = 0; i < sizeof(programs) / sizeof(*programs); i++) {
		const char *sites = sites_of(in(programs[i], "scale factor"));

		ck_assert_int_eq(occurrences(sites, "inlined "), 2);
		assert_contains(sites, "inlined factor=3\n");
		assert_contains(sites, "function factor=(s32)%rdi\n");
		assert_text(sites_of(in(programs[i], "inlines=no;scale")), "function\n");
	}
}

TEST(test_a_clone_has_the_constant_that_it_was_made_for)
{
	assert_text(sites_of(in("shapes", "blend mode amount")), "clone mode=7 amount=%rdi\n");
}

TEST(test_the_rest_of_a_split_function_is_no_entry)
{
	assert_contains(sites_of(in("shapes", "guarded")),
			"clone skipped: it is the rest of a function whose entry is probed\n");
	assert_text(logged_notices(), "");
}

TEST(test_a_return_skips_inlined_copies_with_a_notice)
{
	assert_contains(sites_of(in("shapes", "scale%return $retval")), "return retval=%rax\n");
	assert_matches(logged_notices(),
		       "skipping 2 sites, such as main\\+[0-9]+: an inlined copy has no return");
}

TEST(test_without_dwarf_a_caveat_says_what_is_not_covered)
{
	assert_text(sites_of(in("shapes.bare", "scale %di")), "function di=%rdi\n");
	assert_matches(caveat_of(in("shapes.bare", "scale")),
		       "^inlined copies are not covered: '[^']*' has no "
		       "DWARF; build it with -g or install its debug package");
	assert_contains(refusal_of(in("shapes.bare", "scale factor"), ENODATA), "build it with -g");
	assert_contains(refusal_of(in("shapes.bare", "shapes.c:50"), ENODATA), "that takes DWARF");
	assert_contains(refusal_of(in("shapes.bare", "blend%return $retval"), ENODATA),
			"may have dropped the result");
}

TEST(test_arm64_has_its_own_registers_and_convention)
{
	assert_text(sites_of(in("foreign.arm64", "nine a b large.words[1] h i %x30")),
		    "function a=%x0 b=(s32)%x1 words=*(u64 *)(%x2 + 8) h=%x7 i=(s32)*(u32 *)%sp "
		    "x30=%x30\n");
	assert_text(sites_of(in("foreign.arm64", "visit node->next->key depth")),
		    "inlined key=*(u64 *)*(u64 *)(%x0 + 8) depth=3\n");
	assert_text(sites_of(in("foreign.arm64", "nine%return $retval")), "return retval=%x0\n");
}

TEST(test_a_loop_at_an_entry_is_noticed_in_code_that_cannot_be_decoded)
{
	assert_contains(refusal_of(in("foreign.arm", "await"), EINVAL), "may start with a loop");
	assert_contains(refusal_of(in("foreign.power", "await"), EINVAL), "may start with a loop");
	assert_text(sites_of(in("foreign.arm", "follow")), "function\n");
}

TEST(test_a_function_of_powerpc64_is_probed_where_local_calls_enter)
{
	const struct bpf_program *program = resolved(in("foreign.power", "follow"), NULL);

	assert_text(graft_site__name(graft_program__site(program, 0)), "follow+8");
}

TEST(test_thumb_code_is_refused)
{
	assert_contains(refusal_of(in("foreign.thumb", "follow"), EINVAL), "Thumb code");
}

TEST(test_a_site_describes_itself_and_its_values)
{
	struct bpf_object *object = object_of(
		SPECS(in("shapes", "look=inspect item item->colour item->grid tag=item->label")),
		NULL);
	const struct bpf_program *program = program_in(object, "look");
	const struct graft_value *colour;
	const struct graft_site *site;

	ck_assert_uint_eq(graft_program__site_cnt(program), 0);
	ck_assert_int_eq(graft_object__resolve(object), 0);
	site = graft_program__site(program, 0);
	assert_fails_null(graft_program__site(program, 1), ERANGE);
	assert_text(graft_site__name(site), "inspect+0");
	assert_text(graft_site__function(site), "inspect");
	assert_text(graft_site__binary(site), target("trace/shapes"));
	assert_contains(graft_site__source(site), "shapes.c");
	ck_assert_uint_gt(graft_site__address(site), 0);
	assert_text(graft_value__type_name(graft_site__value(site, 0)), "const struct item *");
	colour = graft_site__value(site, 1);
	ck_assert(graft_value__available(colour));
	assert_text(graft_value__enum_name(colour, -2), "GREEN");
	ck_assert_ptr_null(graft_value__enum_name(colour, 7));
	assert_text(graft_value__type_name(graft_site__value(site, 2)), "short int[2][3]");
	ck_assert_int_eq(graft_value__format(graft_site__value(site, 2)), GRAFT_FORMAT_BYTES);
	ck_assert_uint_eq(graft_value__size(graft_site__value(site, 2)), 12);
	assert_text(graft_value__name(graft_site__value(site, 3)), "tag");
	assert_fails_null(graft_site__value(site, 4), ERANGE);
	assert_text(graft_object__license(object), "Dual BSD/GPL");
	assert_fails(graft_object__set_probe_opts(object, NULL), EBUSY);
}

TEST(test_mistakes_are_named_with_their_fix)
{
	static const struct {
		const char *spec;
		int code;
		const char *message;
	} mistakes[] = {
		{ "inpsect", ENOENT, "did you mean 'inspect'?" },
		{ "zz*", ENOENT, "matches" },
		{ "inspect itme", ENOENT, "it has item, small; did you mean 'item'?" },
		{ "inspect item->color", ENOENT, "did you mean 'colour'?" },
		{ "inspect item.low", EINVAL, "write '->' after a pointer" },
		{ "inspect item->address->s_addr", EINVAL, "write '.' after a structure" },
		{ "inspect small[0]", EINVAL, "has no elements" },
		{ "inspect item->label[4]", ERANGE, "has no element 4" },
		{ "inspect small:string", EINVAL, "is no string" },
		{ "inspect %x0", ENOENT, "x86-64 has no register '%x0'" },
		{ "unrolled%return $retval", EINVAL, "returns nothing" },
		{ "inspect+5000", EINVAL, "beyond the function's end" },
		{ "inspect:60", ENOENT, "starts at that line" },
		{ "inspect@other.c", ENOENT, "is defined in 'other.c'" },
		{ "tick%return", EINVAL, "all 3 sites are skipped" },
	};

	for (size_t i = 0; i < sizeof(mistakes) / sizeof(*mistakes); i++)
		assert_contains(refusal_of(in("shapes", mistakes[i].spec), mistakes[i].code),
				mistakes[i].message);
}

TEST(test_a_handler_takes_three_values_or_an_array)
{
	struct bpf_object *object = opened_fixture("trace/handlers", NULL);
	struct bpf_program *program = enable_only(object, "keep");

	assert_text(graft_program__event(program), "seek");
	ck_assert_int_eq(graft_program__set_spec(program, in("shapes", "mixed $params")), 0);
	assert_fails(graft_object__resolve(object), E2BIG);
	assert_warning("prog 'keep'", "at most 3", "args=array");
	ck_assert_int_eq(graft_program__set_spec(program, in("shapes", "args=array;mixed $params")),
			 0);
	ck_assert_int_eq(graft_object__resolve(object), 0);
	ck_assert_uint_eq(graft_site__value_cnt(graft_program__site(program, 0)), 8);
}

TEST(test_a_kernel_file_from_another_build_is_refused_unless_offline)
{
	LIBBPF_OPTS(graft_probe_opts, options, .offline = true);
	const char *spec = formatted("vmlinux=%s;nine b", target("trace/foreign.arm64"));
	struct bpf_object *object = object_of(SPECS(spec), &options);

	assert_contains(refusal_of(spec, ESTALE), "is from another build");
	ck_assert_int_eq(graft_object__resolve(object), 0);
	ck_assert_uint_eq(graft_program__site_cnt(program_in(object, "nine")), 1);
}

KERNEL_TEST(test_what_was_resolved_offline_cannot_be_loaded)
{
	LIBBPF_OPTS(graft_probe_opts, options, .offline = true);
	const char *spec = formatted("vmlinux=%s;nine", target("trace/foreign.arm64"));

	assert_fails(bpf_object__load(object_of(SPECS(spec), &options)), EINVAL);
	assert_warning("resolved offline");
}

KERNEL_TEST(test_values_in_another_architectures_program_cannot_be_loaded)
{
	const char *spec =
		BY_ARCHITECTURE(in("foreign.arm64", "nine %x30"), in("foreign.x86", "nine %rdi"));

	assert_fails(bpf_object__load(object_of(SPECS(spec), NULL)), ENOEXEC);
	assert_warning("it is for another architecture");
}

static int give_up(void *steps, const char *step, size_t done, size_t total)
{
	*(const char **)steps = step;
	return done <= total;
}

TEST(test_the_progress_callback_can_stop_a_search)
{
	const char *step = "";
	LIBBPF_OPTS(graft_probe_opts, options, .progress = give_up, .progress_ctx = &step);

	assert_fails(graft_object__resolve(object_of(SPECS(in("shapes", "scale")), &options)),
		     ECANCELED);
	assert_text(step, "searching debug information");
}

TEST(test_resolving_survives_every_failed_allocation)
{
	const char *const *specs =
		SPECS(in("shapes", "tick step"), in("shapes", "stepwise:4 doubled"),
		      in("shapes", "inspect item->colour item->next->label"));

	ck_assert_int_gt(sweep_resolving(specs, NULL), 10);
}

TEST(test_an_enum_in_a_struct_keeps_its_sign)
{
	static const uint32_t route[] = { -1, -2, 0x80000000, 3 };
	struct bpf_object *object = object_of(SPECS(in("foreign.x86", "follow *route")), NULL);
	const struct graft_site *site;
	char text[100];

	if (HOST_IS_BIG_ENDIAN)
		skip_test("values are fetched only on little-endian machines");
	ck_assert_int_eq(graft_object__resolve(object), 0);
	site = graft_program__site(bpf_object__next_program(object, NULL), 0);
	graft_value__text(graft_site__value(site, 0), 0, route, text, sizeof(text));
	assert_text(text, "{named=LEFT, unnamed=-2, mask=TOP_BIT, narrow=LEFT}");
}
