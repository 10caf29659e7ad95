/* SPDX-License-Identifier: BSD-2-Clause */
/* Finding what tracing, LSM and extension programs are loaded for. */
#include <bpf/btf.h>

#include "load/played_kernel.h"

static const struct bpf_prog_load_opts *loaded_with(const struct played_kernel *kernel,
						    const char *program)
{
	return &recorded_program(kernel->recording, program)->options;
}

TEST(test_each_attach_type_has_its_own_name_for_a_target)
{
	static const char *const targets[][2] = {
		{ "function", "vfs_write" },
		{ "tracepoint", "btf_trace_sched_switch" },
		{ "hook", "bpf_lsm_file_open" },
		{ "iterator", "bpf_iter_task" },
	};
	struct played_kernel kernel = play_kernel_for("load/targets", NULL);

	for (size_t i = 0; i < ARRAY_SIZE(targets); i++)
		bpf_program__set_autoload(program_in(kernel.object, targets[i][0]), true);
	ck_assert_int_eq(bpf_object__load(kernel.object), 0);
	for (size_t i = 0; i < ARRAY_SIZE(targets); i++) {
		ck_assert_uint_eq(loaded_with(&kernel, targets[i][0])->attach_btf_id,
				  id_in(kernel.vmlinux, targets[i][1]));
		ck_assert_uint_eq(loaded_with(&kernel, targets[i][0])->attach_btf_obj_fd, 0);
	}
}

TEST(test_a_target_in_a_module_comes_with_its_btf)
{
	struct played_kernel kernel = play_kernel_for("load/targets", NULL);
	uint32_t id = id_in(kernel.modules[PLAYED_RIGHT], "shared_call");

	enable_only(kernel.object, "in_module");
	ck_assert_int_eq(bpf_object__load(kernel.object), 0);
	ck_assert_uint_eq(loaded_with(&kernel, "in_module")->attach_btf_id, id);
	ck_assert_uint_gt(loaded_with(&kernel, "in_module")->attach_btf_obj_fd, 2);
}

TEST(test_the_caller_s_last_target_replaces_the_section_s)
{
	struct played_kernel kernel = play_kernel_for("load/targets", NULL);
	struct bpf_program *program = enable_only(kernel.object, "in_module");
	int descriptors = open_descriptors();

	ck_assert_int_eq(bpf_program__set_attach_target(program, 0, "left_call"), 0);
	ck_assert_int_eq(bpf_program__set_attach_target(program, 0, "vmlinux:vfs_write"), 0);
	assert_descriptors(descriptors);
	ck_assert_int_eq(bpf_object__load(kernel.object), 0);
	ck_assert_uint_eq(loaded_with(&kernel, "in_module")->attach_btf_id,
			  id_in(kernel.vmlinux, "vfs_write"));
	ck_assert_uint_eq(loaded_with(&kernel, "in_module")->attach_btf_obj_fd, 0);
	assert_fails(bpf_program__set_attach_target(program, 0, "vfs_write"), EINVAL);
}

TEST(test_setting_a_bad_target_fails_at_once)
{
	struct played_kernel kernel = play_kernel_for("load/targets", NULL);
	struct bpf_program *program = program_in(kernel.object, "function");

	assert_fails(bpf_program__set_attach_target(program, 0, "vfs_wirte"), ESRCH);
	assert_warning("prog 'function'", "did you mean 'vfs_write'?");
	assert_fails(bpf_program__set_attach_target(program, 0, "small_helper"), ESRCH);
	assert_warning("inlined", "SEC(\"e=small_helper\")");
	assert_fails(bpf_program__set_attach_target(program, 0, "lef:left_call"), ESRCH);
	assert_fails(bpf_program__set_attach_target(program, 0, NULL), EINVAL);
	assert_fails(bpf_program__set_attach_target(program, -1, "vfs_write"), EINVAL);
	assert_fails(bpf_program__set_attach_target(NULL, 0, "vfs_write"), EINVAL);
}

TEST(test_a_target_named_by_another_convention_is_recognised)
{
	static const char *const mistakes[][3] = {
		{ "tracepoint", "sched/sched_switch", "did you mean 'sched_switch'?" },
		{ "tracepoint", "trace_sched_switch", "did you mean 'sched_switch'?" },
		{ "tracepoint", "syscalls/sys_enter_read", "SEC(\"tp/syscalls/sys_enter_read\")" },
		{ "hook", "security_file_open", "did you mean 'file_open'?" },
		{ "iterator", "bpf_iter_task", "did you mean 'task'?" },
	};
	struct played_kernel kernel = play_kernel_for("load/targets", NULL);

	for (size_t i = 0; i < ARRAY_SIZE(mistakes); i++) {
		struct bpf_program *program = program_in(kernel.object, mistakes[i][0]);

		assert_fails(bpf_program__set_attach_target(program, 0, mistakes[i][1]), ESRCH);
		assert_warning(mistakes[i][2]);
	}
}

static void assert_not_loaded(const char *program, int code, const char *fix)
{
	struct played_kernel kernel = play_kernel_for("load/targets", NULL);

	enable_only(kernel.object, program);
	assert_fails(bpf_object__load(kernel.object), code);
	assert_warning(program, fix);
}

TEST(test_a_program_without_a_real_target_is_told_the_fix)
{
	assert_not_loaded("misspelt", ESRCH, "no such tracepoint; did you mean 'sched_switch'?");
	assert_not_loaded("unaimed", EINVAL, "SEC(\"fentry/NAME\")");
	assert_not_loaded("other_answer", EINVAL, "bpf_program__set_attach_target()");
}

TEST(test_a_target_s_id_can_be_looked_up_quietly)
{
	struct btf *vmlinux = play_kernel_for("load/targets", NULL).vmlinux;
	uint32_t size;
	const void *raw = btf__raw_data(vmlinux, &size);

	redirect_path("/sys/kernel/btf/vmlinux", temp_file("vmlinux", raw, size));
	ck_assert_int_eq(libbpf_find_vmlinux_btf_id("file_open", BPF_LSM_CGROUP),
			 id_in(vmlinux, "bpf_lsm_file_open"));
	assert_fails(libbpf_find_vmlinux_btf_id("file_open", BPF_TRACE_FENTRY), ENOENT);
	assert_no_warning();
}

static struct bpf_program *loaded_for(const char *name, int fd, const char *target)
{
	struct bpf_object *object = opened_fixture("load/targets", NULL);
	struct bpf_program *program = enable_only(object, name);

	if (fd || target)
		ck_assert_int_eq(bpf_program__set_attach_target(program, fd, target), 0);
	ck_assert_int_eq(bpf_object__load(object), 0);
	return program;
}

KERNEL_TEST(test_an_extension_replaces_a_function_of_a_loaded_program)
{
	struct bpf_program *asker = loaded_for("asker", 0, NULL);
	struct bpf_program *extension = loaded_for("other_answer", bpf_program__fd(asker), NULL);
	struct bpf_program *unloaded = program_in(opened_fixture("load/targets", NULL), "unaimed");
	auto_close int link = -1;

	ck_assert_uint_eq(result_of(asker->object, "asker"), 1);
	link = bpf_raw_tracepoint_open(NULL, bpf_program__fd(extension));
	ck_assert_uint_eq(result_of(asker->object, "asker"), 42);

	assert_fails(bpf_program__set_attach_target(unloaded, bpf_program__fd(asker), "anwser"),
		     ENOENT);
	assert_warning("did you mean 'answer'?");
}

KERNEL_TEST(test_a_module_s_function_is_a_target_once_the_module_is_loaded)
{
	auto_object struct bpf_object *object = bpf_object__open(fixture("load/targets"));
	struct bpf_prog_info info = {};
	uint32_t size = sizeof(info);
	struct bpf_program *program;

	need_kernel(5, 11, "the BTF of modules");
	assert_fails(bpf_program__set_attach_target(program_in(object, "unaimed"), 0,
						    "nlmon:nlmon_xmit"),
		     ESRCH);
	assert_warning("modprobe nlmon");
	shell("modprobe nlmon");
	program = loaded_for("unaimed", 0, "nlmon_xmit");
	ck_assert_int_eq(bpf_prog_get_info_by_fd(bpf_program__fd(program), &info, &size), 0);
	/* vmlinux is the first BTF object. */
	ck_assert_uint_gt(info.attach_btf_obj_id, 1);
}
