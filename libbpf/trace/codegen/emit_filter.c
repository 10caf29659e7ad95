/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * Generates the code that restricts a probe to some processes, and that finds a task's IDs in the
 * loader's PID namespace. It also generates the fork and exec hooks, which keep the filter up to
 * date (see runtime/scope.c).
 */
#include "trace/codegen/generator.h"

static struct ir_value process_of(struct ir *ir, struct ir_value ids)
{
	return ir_compute(ir, BPF_RSH, ids, ir_constant(32));
}

struct ir_value put_local_ids(struct ir *ir, const struct pid_namespace *namespace)
{
	const struct generator generator = { ir, .memory = MEMORY_KERNEL };
	struct ir_value info, ids, process;
	struct label end;

	if (!namespace->inode)
		return ir_call(ir, BPF_FUNC_get_current_pid_tgid);
	info = ir_buffer(ir, sizeof(struct bpf_pidns_info));
	ids = ir_variable(ir);
	end = ir_new_label(ir);
	/*
	 * The helper serves only tasks in exactly this namespace. For any other, it stores zeros.
	 */
	ir_call(ir, BPF_FUNC_get_ns_current_pid_tgid, ir_constant(namespace->device),
		ir_constant(namespace->inode), info, ir_constant(sizeof(struct bpf_pidns_info)));
	process = ir_compute(ir, BPF_LSH, get_field(ir, info, struct bpf_pidns_info, tgid),
			     ir_constant(32));
	ir_set(ir, ids,
	       ir_compute(ir, BPF_OR, process, get_field(ir, info, struct bpf_pidns_info, pid)));
	if (namespace->nested_ids) {
		ir_unless_zero(ir, ids, end);
		ir_set(ir, ids, put_expression(&generator, namespace->nested_ids, end));
	}
	ir_label(ir, end);
	return ids;
}

struct ir_value put_current_ids(struct ir *ir, const struct pid_namespace *namespace)
{
	struct ir_value local = put_local_ids(ir, namespace), ids;
	struct label end;

	if (!namespace->inode)
		return local;
	ids = ir_variable(ir);
	end = ir_new_label(ir);
	ir_set(ir, ids, local);
	ir_unless_zero(ir, ids, end);
	ir_set(ir, ids, ir_call(ir, BPF_FUNC_get_current_pid_tgid));
	ir_label(ir, end);
	return ids;
}

/* A process's bit in the bitmap of followed processes: the address of its word, and its mask. */
struct bit {
	struct ir_value word, mask;
};

static struct bit put_find_bit(struct ir *ir, struct hidden_map map, int32_t first,
			       struct ir_value id)
{
	struct ir_value byte = ir_compute(ir, BPF_RSH, id, ir_constant(3));
	struct ir_value offset =
		ir_compute(ir, BPF_AND, byte, ir_constant(PID_LIMIT / 8 - sizeof(uint32_t)));
	struct bit bit = {
		.word = ir_compute(ir, BPF_ADD, ir_plus(ir_map_value(map.index), first / 8), offset)
	};

	bit.mask = ir_compute(ir, BPF_LSH, ir_constant(1),
			      ir_compute(ir, BPF_AND, id, ir_constant(31)));
	return bit;
}

static struct ir_value put_test_bit(struct ir *ir, struct bit bit)
{
	return ir_compute(ir, BPF_AND, ir_load(ir, sizeof(uint32_t), bit.word), bit.mask);
}

/*
 * In a PID namespace the bitmap has two halves, and both are tested. The library sets bits by the
 * namespace's PIDs in the second half, and the fork hook by global PIDs in the first.
 */
static void put_is_followed(struct ir *ir, const struct process_filter *filter,
			    struct ir_value process, struct label outside)
{
	struct label inside = ir_new_label(ir);

	if (filter->namespace.inode) {
		ir_unless_zero(
			ir,
			put_test_bit(ir, put_find_bit(ir, filter->followed, PID_LIMIT, process)),
			inside);
		process = process_of(ir, ir_call(ir, BPF_FUNC_get_current_pid_tgid));
	}
	ir_if_zero(ir, put_test_bit(ir, put_find_bit(ir, filter->followed, 0, process)), outside);
	ir_label(ir, inside);
}

static struct ir_value put_held(struct ir *ir, const struct process_filter *filter)
{
	return ir_load(ir, sizeof(uint64_t), ir_map_value(filter->held.index));
}

void put_filter(struct ir *ir, const struct process_filter *filter, struct label outside)
{
	struct ir_value process;

	if (!filter->excluded && !filter->only)
		return;
	process = process_of(ir, put_local_ids(ir, &filter->namespace));
	if (filter->excluded)
		ir_branch(ir, BPF_JEQ, process, ir_constant(filter->excluded), outside);
	if (filter->only)
		ir_branch(ir, BPF_JNE, process, ir_constant(filter->only), outside);
	if (filter->followed.exists)
		put_is_followed(ir, filter, process, outside);
	if (filter->held.exists)
		ir_branch(ir, BPF_JEQ, ir_plus(process, 1), put_held(ir, filter), outside);
}

/* A hook returns 1, since 0 would hide the event from other perf users of the tracepoint. */
static int finish_hook(struct ir *ir, struct label end, struct arena *arena,
		       const struct function **code, struct diag *diag)
{
	ir_label(ir, end);
	ir_exit(ir, ir_constant(1));
	return ir_finish(ir, arena, code, diag);
}

/*
 * The fork hook sets the child's bit if the parent is followed. Otherwise it clears the bit, as the
 * child may reuse the PID of a followed process. Atomic OR and AND need Linux 5.12, so it
 * atomically adds the difference instead. That is safe because nothing else changes a new task's
 * bit.
 */
int fork_hook_make(const struct process_filter *filter, const struct expression *child,
		   struct arena *arena, const struct function **code, struct diag *diag)
{
	struct ir steps = {}, *ir = &steps;
	struct generator generator = { ir, .context = ir_context(ir), .memory = MEMORY_KERNEL };
	struct label decided = ir_new_label(ir), end = ir_new_label(ir);
	struct bit bit =
		put_find_bit(ir, filter->followed, 0, put_expression(&generator, child, end));
	struct ir_value wanted = ir_variable(ir);

	ir_set(ir, wanted, ir_constant(0));
	put_is_followed(ir, filter, process_of(ir, put_local_ids(ir, &filter->namespace)), decided);
	ir_set(ir, wanted, bit.mask);
	ir_label(ir, decided);
	ir_add_atomically(ir, sizeof(uint32_t), bit.word,
			  ir_compute(ir, BPF_SUB, wanted, put_test_bit(ir, bit)));
	return finish_hook(ir, end, arena, code, diag);
}

int exec_hook_make(const struct process_filter *filter, struct arena *arena,
		   const struct function **code, struct diag *diag)
{
	struct ir steps = {}, *ir = &steps;
	struct ir_value process = process_of(ir, put_local_ids(ir, &filter->namespace));
	struct label end = ir_new_label(ir);

	ir_branch(ir, BPF_JNE, ir_plus(process, 1), put_held(ir, filter), end);
	ir_store(ir, sizeof(uint64_t), ir_map_value(filter->held.index), ir_constant(0));
	return finish_hook(ir, end, arena, code, diag);
}
