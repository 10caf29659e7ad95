/* SPDX-License-Identifier: BSD-2-Clause */
/* CO-RE while an object is loaded. The relocations themselves are tested in co_re/. */
#include <bpf/btf.h>

#include "load/played_kernel.h"

enum { PID_OFFSET = 24, TGID_OFFSET = 28 };

#define POISONED_LOG "0: (85) call unknown#195896080\ninvalid func unknown#195896080\n"

static int returned_by(const struct played_kernel *kernel, const char *program)
{
	return loaded_insn(kernel, program, BPF_ALU64 | BPF_MOV | BPF_K)->imm;
}

static void enable(const struct played_kernel *kernel, const char *program)
{
	ck_assert_int_eq(bpf_program__set_autoload(program_in(kernel->object, program), true), 0);
}

static void assert_all_are_relocated(struct played_kernel *kernel)
{
	enable(kernel, "in_subprogram");
	enable(kernel, "in_module");
	ck_assert_int_eq(bpf_object__load(kernel->object), 0);
	ck_assert_int_eq(returned_by(kernel, "tgid_offset"), TGID_OFFSET);
	ck_assert_int_eq(returned_by(kernel, "in_subprogram"), PID_OFFSET);
	ck_assert_int_eq(returned_by(kernel, "in_module"), 4);
}

TEST(test_programs_and_subprograms_are_relocated_against_vmlinux_and_modules)
{
	struct played_kernel kernel = play_kernel_for("load/co_re", NULL);

	assert_all_are_relocated(&kernel);
}

TEST(test_a_program_that_is_enabled_after_prepare_is_relocated_once)
{
	struct played_kernel kernel = play_kernel_for("load/co_re", NULL);

	ck_assert_int_eq(bpf_object__prepare(kernel.object), 0);
	assert_all_are_relocated(&kernel);
}

TEST(test_a_custom_btf_file_replaces_vmlinux_and_the_modules)
{
	LIBBPF_OPTS(bpf_object_open_opts, options,
		    .btf_custom_path = fixture("load/played_vmlinux"));
	struct played_kernel kernel = { .object = opened_fixture("load/co_re", &options) };

	kernel.recording = record_loading(kernel.object);
	enable(&kernel, "in_module");
	ck_assert_int_eq(bpf_object__load(kernel.object), 0);
	ck_assert_int_eq(returned_by(&kernel, "tgid_offset"), TGID_OFFSET);
	ck_assert_int_eq(loaded_insn(&kernel, "in_module", BPF_JMP | BPF_CALL)->imm, 195896080);
	ck_assert_int_eq(bpf_call_count(BPF_BTF_GET_NEXT_ID), 0);
}

TEST(test_a_missing_custom_btf_file_is_named)
{
	LIBBPF_OPTS(bpf_object_open_opts, options, .btf_custom_path = "/no/such.btf");
	struct played_kernel kernel = play_kernel_for("load/co_re", &options);

	assert_fails(bpf_object__load(kernel.object), ENOENT);
	assert_warning("btf_custom_path", "/no/such.btf");
}

TEST(test_an_anonymous_type_cannot_be_relocated)
{
	struct played_kernel kernel = play_kernel_for("load/co_re", NULL);

	enable(&kernel, "anonymous_type");
	assert_fails(bpf_object__load(kernel.object), EINVAL);
	assert_warning("prog 'anonymous_type'", "struct <anon>.pid", "is anonymous");
}

static const char *rejection_of(const char *program)
{
	struct played_kernel kernel = play_kernel_for("load/co_re", NULL);

	enable_only(kernel.object, program);
	kernel.recording->program_error = -EINVAL;
	kernel.recording->verifier_log = POISONED_LOG;
	assert_fails(bpf_object__load(kernel.object), EINVAL);
	return logged_warnings();
}

TEST(test_a_rejection_for_a_misspelt_field_gives_the_real_one)
{
	const char *warnings = rejection_of("misspelt_field");

	assert_contains(warnings, "struct task_struct___mine.tgdi (0:1 @ offset 4)");
	assert_contains(warnings, "struct task_struct has no field 'tgdi'; did you mean 'tgid'?");
}

TEST(test_a_rejection_for_a_misspelt_type_gives_the_real_one)
{
	assert_contains(rejection_of("misspelt_type"),
			"the kernel has no struct task_strcut; did you mean 'task_struct'?");
}

static int load_against_file(void *unused maybe_unused)
{
	LIBBPF_OPTS(bpf_object_open_opts, options,
		    .btf_custom_path = fixture("load/played_vmlinux"));
	auto_object struct bpf_object *object =
		bpf_object__open_file(fixture("load/co_re"), &options);

	if (!object)
		return -errno;
	return record_loading(object) ? bpf_object__load(object) : -ENOMEM;
}

TEST(test_relocating_survives_a_lack_of_memory)
{
	ck_assert_int_gt(sweep_allocations(load_against_file, NULL), 0);
}

static unsigned int result_in_kernel(const char *program)
{
	struct bpf_object *object = opened_fixture("load/co_re", NULL);

	enable_only(object, program);
	ck_assert_int_eq(bpf_object__load(object), 0);
	return result_of(object, program);
}

KERNEL_TEST(test_a_relocated_program_reads_its_task_and_skips_a_missing_field)
{
	ck_assert_int_eq(result_in_kernel("current_tgid"), getpid());
}

KERNEL_TEST(test_a_module_s_types_exist_while_it_is_loaded)
{
	need_kernel(5, 11, "the BTF of modules");
	shell("modprobe ifb numifbs=0");
	ck_assert_uint_eq(result_in_kernel("in_real_module"), sizeof(int));
	shell("rmmod ifb");
	ck_assert_uint_eq(result_in_kernel("in_real_module"), 0);
}

KERNEL_TEST(test_the_verifier_s_rejection_of_a_misspelt_field_is_explained)
{
	struct bpf_object *object = opened_fixture("load/co_re", NULL);

	enable_only(object, "misspelt_field");
	assert_fails(bpf_object__load(object), EINVAL);
	assert_contains(logged_warnings(), "did you mean 'tgid'?");
}
