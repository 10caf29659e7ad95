/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * Finds the offsets in the running kernel's structs that generated code needs in order to walk a
 * user stack (see enum task_offset).
 */
#include <sys/syscall.h>

#include "trace/runtime/unwinder.h"

/* The size of struct pt_regs can change, but the offset of a system call's number in it cannot. */
#if defined(__aarch64__)
#define THREAD_POINTER_MEMBER "uw"
enum { SYSTEM_CALL_OFFSET = 64 };
#else
#define THREAD_POINTER_MEMBER "fsbase"
enum { SYSTEM_CALL_OFFSET = 120 };
#endif

static const struct kernel_member members[STACK_REGISTERS] = {
	[TASK_MEMORY] = { "task_struct", "mm" },
	[TASK_STACK] = { "task_struct", "stack" },
	[TASK_LEADER] = { "task_struct", "group_leader" },
	[TASK_START_TIME] = { "task_struct", "start_time" },
	[TASK_EXEC_COUNT] = { "task_struct", "self_exec_id" },
	[TASK_THREAD] = { "task_struct", "thread" },
	[THREAD_POINTER] = { "thread_struct", THREAD_POINTER_MEMBER },
	[MEMORY_CODE] = { "mm_struct", "start_code" },
	[MEMORY_STACK] = { "mm_struct", "start_stack" },
};

/*
 * The possible offsets of a kernel stack's top. Its size depends on the page size and on KASAN, and
 * with FRED on x86 the top is padded by 16 bytes.
 */
static const uint32_t stack_tops[] = { 16 << 10, (16 << 10) - 16, 32 << 10, (32 << 10) - 16,
				       64 << 10 };

/*
 * Finds the offset of the user's pt_regs in the kernel stack, since bpf_task_pt_regs() needs Linux
 * 5.15. We test-run a program from inside bpf(), and it checks at which of the possible offsets the
 * number of that system call is saved. Returns the offset, 0 or a shortage.
 */
static int find_registers(struct load *load, uint32_t stack_member, uint32_t size)
{
	struct arena *arena = &load->arena;
	const struct expression *found = expression_constant(arena, 0);
	const struct expression *stack = expression_load(
		arena, expression_with(arena, EXPRESSION_ADD, expression_task(arena), stack_member),
		sizeof(uint64_t));

	for (size_t i = ARRAY_SIZE(stack_tops); i--;) {
		uint32_t offset = stack_tops[i] - size;
		const struct expression *number = expression_load(
			arena,
			expression_with(arena, EXPRESSION_ADD, stack, offset + SYSTEM_CALL_OFFSET),
			sizeof(uint64_t));

		found = expression_select(arena,
					  expression_with(arena, EXPRESSION_EQUAL, number, SYS_bpf),
					  expression_constant(arena, offset), found);
	}
	return kernel_evaluate(load, found);
}

int task_offsets_find(struct load *load, uint32_t offsets[TASK_OFFSETS])
{
	struct kernel_types *types = &load->backend->types;
	struct kernel_type registers;
	int found;

	if (kernel_types_expect(types, "pt_regs", BTF_KIND_STRUCT))
		return diag_no_memory(load->diag);
	found = kernel_member_offsets(load, members, ARRAY_SIZE(members), offsets);
	if (found > 0)
		found = kernel_types_find(types, "vmlinux", "pt_regs", BTF_KIND_STRUCT, &registers,
					  load->diag);
	if (found > 0)
		found = find_registers(load, offsets[TASK_STACK],
				       btf__type_by_id(registers.btf, registers.id)->size);
	offsets[STACK_REGISTERS] = found;
	return is_shortage(found) ? found : found > 0;
}
