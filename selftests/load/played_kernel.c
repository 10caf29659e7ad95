/* SPDX-License-Identifier: BSD-2-Clause */
/* Gives a recording the BTF of a small kernel. */
#include "load/played_kernel.h"

#include <bpf/btf.h>
#include <fcntl.h>

#include "support/types.h"

static void add_module(struct played_kernel *kernel, enum played_module index, const char *name)
{
	struct btf *btf = btf__new_empty_split(kernel->vmlinux);
	int integer = (int)id_in(kernel->vmlinux, "int");
	int fd = open("/dev/null", O_RDONLY | O_CLOEXEC);
	int prototype;

	ck_assert(btf && fd >= 0);
	prototype = btf__add_func_proto(btf, integer);
	btf__add_func(btf, formatted("%s_call", name), BTF_FUNC_GLOBAL, prototype);
	btf__add_func(btf, "shared_call", BTF_FUNC_GLOBAL, prototype);
	btf__add_var(btf, formatted("%s_count", name), BTF_VAR_GLOBAL_ALLOCATED, integer);
	btf__add_struct(btf, formatted("%s_state", name), 8);
	btf__add_field(btf, "unused", integer, 0, 0);
	btf__add_field(btf, "level", integer, 32, 0);
	assert_no_warning();
	ck_assert_int_eq(kernel_types_add_module(&kernel->recording->backend.types, name, btf, fd),
			 0);
	kernel->modules[index] = btf;
	kernel->module_fds[index] = fd;
}

struct played_kernel play_kernel_for(const char *fixture_name,
				     const struct bpf_object_open_opts *options)
{
	struct played_kernel kernel = { .vmlinux = kept(
						btf__parse(fixture("load/played_vmlinux"), NULL)) };

	kernel.object = opened_fixture(fixture_name, options);
	kernel.recording = record_loading(kernel.object);
	ck_assert_ptr_nonnull(kernel.recording);
	kernel_types_use(&kernel.recording->backend.types, kernel.vmlinux);
	add_module(&kernel, PLAYED_LEFT, "left");
	add_module(&kernel, PLAYED_RIGHT, "right");
	return kernel;
}

const struct bpf_insn *loaded_insn(const struct played_kernel *kernel, const char *program,
				   uint8_t code)
{
	const struct recorded_program *recorded = recorded_program(kernel->recording, program);

	for (size_t i = 0; i < recorded->insn_count; i++)
		if (recorded->insns[i].code == code)
			return &recorded->insns[i];
	fail_test("program '%s' has no instruction %#x", program, code);
}
