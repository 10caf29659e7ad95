/* SPDX-License-Identifier: BSD-2-Clause */
/* Naming frames through the public calls. */
#include <bpf/bpf.h>
#include <bpf/graft.h>

#include "base/scope.h"
#include "elf/functions.h"
#include "harness/test.h"
#include "support/bare.h"
#include "support/symbolizer.h"

static struct graft_frame user_frame(struct graft_symbolizer *symbolizer, pid_t pid,
				     struct bpf_stack_build_id entry)
{
	LIBBPF_OPTS(graft_frame, frame);

	ck_assert_int_eq(graft_symbolizer__user_frame(symbolizer, pid, &entry, &frame), 0);
	return frame;
}

static struct bpf_stack_build_id at_address(uint64_t address)
{
	return (struct bpf_stack_build_id){ BPF_STACK_BUILD_ID_IP, .ip = address };
}

TEST(test_a_running_process_needs_no_mappings)
{
	struct graft_symbolizer *symbolizer = new_symbolizer();
	struct graft_frame frame =
		user_frame(symbolizer, getpid(), at_address((uintptr_t)free_symbolizer + 2));

	assert_text(frame.function, "free_symbolizer");
	ck_assert_uint_eq(frame.offset, 2);
	ck_assert_ptr_nonnull(frame.binary);
	frame = user_frame(symbolizer, getpid(), at_address(16));
	ck_assert(!frame.function && !frame.binary && frame.offset == 16);
}

TEST(test_a_mapping_outlives_its_process)
{
	enum { GONE = (1 << 22) + 1, START = 0x10000 };
	const char *path = target("trace/shapes"), *name = "scale";
	struct bpf_stack_build_id entry = { .status = BPF_STACK_BUILD_ID_VALID };
	struct graft_symbolizer *symbolizer = new_symbolizer();
	scoped(binary_close) struct binary binary = {};
	uint64_t offset;
	DIAG(diag);

	ck_assert_int_eq(binary_open(&binary, path, &diag), 0);
	ck_assert_int_eq(binary_find_functions(&binary, &name, 1, -1, &offset, &diag), 0);
	memcpy(entry.build_id, elf_build_id(&binary.elf).bytes, sizeof(entry.build_id));
	entry.offset = offset;
	ck_assert_ptr_null(user_frame(symbolizer, GONE, entry).function);

	ck_assert_int_eq(graft_symbolizer__add_mapping(symbolizer, GONE, START, 1 << 20, 0, path),
			 0);
	assert_text(user_frame(symbolizer, GONE, entry).function, name);
	assert_text(user_frame(symbolizer, GONE, at_address(START + offset)).function, name);
	entry.build_id[0]++;
	ck_assert_ptr_null(user_frame(symbolizer, GONE, entry).function);
}

KERNEL_TEST(test_a_kernel_address_has_its_function)
{
	const char *line = shell("grep ' T vfs_read$' /proc/kallsyms");
	struct graft_symbolizer *symbolizer = new_symbolizer();
	LIBBPF_OPTS(graft_frame, frame);

	ck_assert_int_eq(
		graft_symbolizer__kernel_frame(symbolizer, strtoull(line, NULL, 16) + 8, &frame),
		0);
	assert_text(formatted("%s+%llu (%s)", frame.function, frame.offset, frame.binary),
		    "vfs_read+8 (kernel)");
	ck_assert_int_eq(graft_symbolizer__kernel_frame(symbolizer, 16, &frame), 0);
	ck_assert_ptr_null(frame.function);
}

static uint64_t machine_code_of(int program)
{
	uint64_t start = 0;
	struct bpf_prog_info info = { .nr_jited_ksyms = 1, .jited_ksyms = (uintptr_t)&start };

	ck_assert_int_eq(bpf_prog_get_info_by_fd(program, &info, &(__u32){ sizeof(info) }), 0);
	return start;
}

KERNEL_TEST(test_a_bpf_program_s_frame_never_takes_another_s_name)
{
	struct graft_symbolizer *symbolizer = new_symbolizer();
	LIBBPF_OPTS(graft_frame, frame);
	uint64_t address;
	int program;

	for (int result = 1; result <= 2; result++) {
		program = bare_program_returning(BPF_PROG_TYPE_SOCKET_FILTER, result);
		address = machine_code_of(program);
		ck_assert_int_eq(graft_symbolizer__kernel_frame(symbolizer, address + 4, &frame),
				 0);
		assert_matches(formatted("%s+%llu", frame.function, frame.offset),
			       "^bpf_prog_.*\\+4$");
	}
	close(program);
	ck_assert_int_eq(graft_symbolizer__kernel_frame(symbolizer, address + 5, &frame), 0);
	ck_assert_ptr_null(frame.function);
}
