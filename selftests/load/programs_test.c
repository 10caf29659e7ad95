/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * Loading programs: what their sections imply, the verifier's log, and what is said of a refusal.
 */
#include <bpf/graft.h>

#include "harness/test.h"
#include "support/objects.h"
#include "support/recording.h"

static struct bpf_object *modern(const char *program)
{
	struct bpf_object *object = opened_fixture("load/modern", NULL);

	enable_only(object, program);
	return object;
}

static const struct bpf_prog_load_opts *options_of(struct bpf_object *object, const char *program)
{
	struct recording *recording = record_loading(object);

	ck_assert_int_eq(bpf_object__load(object), 0);
	return &recorded_program(recording, program)->options;
}

TEST(test_a_section_implies_flags_until_the_caller_removes_them)
{
	struct bpf_object *retyped = modern("sleeps"), *cleared = modern("sleeps");

	ck_assert_uint_eq(options_of(modern("sleeps"), "sleeps")->prog_flags, BPF_F_SLEEPABLE);
	ck_assert_uint_eq(options_of(modern("fragments"), "fragments")->prog_flags,
			  BPF_F_XDP_HAS_FRAGS);
	ck_assert_int_eq(options_of(modern("marker"), "marker")->expected_attach_type,
			 BPF_TRACE_UPROBE_MULTI);
	bpf_program__set_type(program_in(retyped, "sleeps"), BPF_PROG_TYPE_TRACEPOINT);
	ck_assert_uint_eq(options_of(retyped, "sleeps")->prog_flags, BPF_F_SLEEPABLE);
	ck_assert_uint_eq(bpf_program__flags(program_in(cleared, "sleeps")), BPF_F_SLEEPABLE);
	bpf_program__set_flags(program_in(cleared, "sleeps"), 0);
	ck_assert_uint_eq(options_of(cleared, "sleeps")->prog_flags, 0);
}

TEST(test_a_misspelt_section_fails_the_load_with_the_right_spelling)
{
	struct bpf_object *object = modern("misspelt");

	record_loading(object);
	assert_fails(bpf_object__load(object), EINVAL);
	assert_warning(
		"prog 'misspelt': unknown section name 'kprob/vfs_write' (EINVAL); did you mean 'kprobe/vfs_write'?");
}

TEST(test_an_optional_program_does_not_sink_the_object)
{
	struct bpf_object *object = modern("reads");
	struct bpf_program *misspelt = program_in(object, "misspelt");

	misspelt->autoload = misspelt->optional = true;
	ck_assert_int_eq(options_of(object, "reads")->expected_attach_type, BPF_XDP);
	ck_assert(!bpf_program__autoload(misspelt));
	assert_contains(logged_notices(), "prog 'misspelt': unknown section name");
	assert_no_warning();
}

KERNEL_TEST(test_a_rejection_shows_the_log_and_ends_with_the_line_and_the_reason)
{
	assert_fails(bpf_object__load(modern("unchecked")), EACCES);
	assert_matches(logged_warnings(), "^libbpf: prog 'unchecked': -- BEGIN PROG LOAD LOG --$");
	assert_contains(graft_last_error(), "prog 'unchecked': BPF program load failed (EACCES)");
	assert_contains(graft_last_error(), "sample->size == LARGE");
	assert_contains(graft_last_error(), "invalid mem access 'map_value_or_null'");
}

KERNEL_TEST(test_a_map_that_is_not_created_fails_only_code_that_reaches_it)
{
	struct bpf_object *guarded = modern("uses_map"), *reaching = modern("uses_map");
	char log[4096];

	bpf_map__set_autocreate(map_in(guarded, "samples"), false);
	bpf_map__set_initial_value(map_in(guarded, ".rodata"), &(int){ 0 }, sizeof(int));
	ck_assert_int_eq(bpf_object__load(guarded), 0);
	ck_assert_uint_eq(result_of(guarded, "uses_map"), 5);
	ck_assert_int_eq(bpf_map__fd(map_in(guarded, "samples")), -1);

	bpf_map__set_autocreate(map_in(reaching, "samples"), false);
	bpf_program__set_log_buf(program_in(reaching, "uses_map"), log, sizeof(log));
	assert_fails(bpf_object__load(reaching), EINVAL);
	assert_contains(
		log,
		": <invalid BPF map reference>\nBPF map 'samples' is referenced but wasn't created\nprocessed ");
	assert_warning("BPF map 'samples' is referenced", "auto-creation");
}

TEST(test_only_the_librarys_own_log_grows)
{
	struct bpf_object *object = modern("reads");
	struct recording *recording = record_loading(object);
	char log[8];

	recording->program_error = -ENOSPC;
	assert_fails(bpf_object__load(object), ENOSPC);
	ck_assert_int_eq(recording->program_attempts, 7);

	object = modern("reads");
	recording = record_loading(object);
	recording->program_error = -ENOSPC;
	recording->verifier_log = "a long story\n";
	bpf_program__set_log_buf(program_in(object, "reads"), log, sizeof(log));
	assert_fails(bpf_object__load(object), ENOSPC);
	ck_assert_int_eq(recording->program_attempts, 2);
	assert_text(log, "a long ");
	assert_lacks(logged_text(), "BEGIN PROG LOAD LOG");
}

TEST(test_without_privileges_the_missing_capabilities_are_named)
{
	answer_bpf(BPF_PROG_LOAD, -EPERM);
	assert_fails(bpf_object__load(opened_fixture("load/calls", NULL)), EPERM);
	assert_lacks(graft_last_error(), "MEMLOCK");
	assert_warning("object 'calls': not allowed to load programs (EPERM)",
		       "CAP_BPF and CAP_PERFMON");
}

TEST(test_a_token_path_that_the_caller_gave_must_work)
{
	LIBBPF_OPTS(bpf_object_open_opts, options, .bpf_token_path = temp_folder());

	answer_bpf(BPF_TOKEN_CREATE, -ENOENT);
	assert_fails(bpf_object__load(opened_fixture("load/calls", &options)), ENOENT);
	assert_warning("BPF token", "delegates nothing");
	ck_assert_int_eq(setenv("LIBBPF_BPF_TOKEN_PATH", "/no/such/folder", 1), 0);
	assert_fails(bpf_object__load(opened_fixture("load/calls", NULL)), ENOENT);
	assert_warning("/no/such/folder");
}

TEST(test_a_token_goes_with_btf_maps_and_programs)
{
	struct bpf_object *object = modern("reads");
	struct recording *recording = record_loading(object);
	int token = dup(STDERR_FILENO);

	ck_assert_int_eq(bpf_object__token_fd(object), -1);
	object->features.token_fd = token;
	ck_assert_int_eq(bpf_object__load(object), 0);
	ck_assert_int_eq(recorded_map(recording, "samples")->options.token_fd, token);
	ck_assert_uint_eq(recorded_map(recording, "samples")->options.map_flags, BPF_F_TOKEN_FD);
	ck_assert_int_eq(recorded_program(recording, "reads")->options.token_fd, token);
	ck_assert_uint_eq(recorded_program(recording, "reads")->options.prog_flags, BPF_F_TOKEN_FD);
}

static int open_load_and_run(void *context)
{
	struct bpf_object *object = bpf_object__open(fixture(context));
	int err = object ? bpf_object__load(object) : -errno;

	if (!err) {
		ck_assert_int_ge(bpf_object__btf_fd(object), 0);
		ck_assert_uint_eq(bpf_object__find_program_by_name(object, "tree")
					  ? result_of(object, "tree")
					  : 409,
				  409);
	}
	bpf_object__close(object);
	return err;
}

KERNEL_TEST(test_a_load_survives_the_failure_of_any_allocation)
{
	need_kernel(5, 17, "bpf_loop()");
	ck_assert_int_gt(sweep_allocations(open_load_and_run, "load/calls"), 20);
}
