/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * Generates the code that walks a user stack by the rules that the library has taught it, and that
 * copies the stack to the library if the walk fails. unwinding.h explains the scheme.
 */
#include "symbols/chains/frame_rule.h"
#include "trace/codegen/generator.h"

/*
 * Bytes to copy from below the stack pointer. In a function's epilogue, the unwind rules still
 * refer to registers that were saved there and have been popped.
 */
enum { RED_ZONE = 128 };

/*
 * A candidate for the top of the stack that is over STACK_LIMIT away belongs to another stack. If
 * no candidate fits, the stack is assumed to be UNKNOWN_STACK_SIZE deep.
 */
enum { STACK_LIMIT = 8 << 20, UNKNOWN_STACK_SIZE = 56 << 10 };

/*
 * The verifier needs a constant size for a ring buffer record, so we choose among these. The stack
 * is copied in aligned chunks, each within one page, so an absent page loses nothing else.
 */
static const struct {
	int32_t room, chunk;
} copy_sizes[] = { { 1 << 10, 128 },
		   { 4 << 10, 512 },
		   { 16 << 10, 2048 },
		   { 64 << 10, 4096 },
		   { 256 << 10, 4096 } };

/* The current task, as the walk sees it. `space` is as in struct walk_key. */
struct user_context {
	const struct generator *generator;
	const struct frame_layout *layout;
	struct ir_value task, memory, registers; /* addresses in the kernel */
	struct ir_value space;
};

/* Reads a word with the given helper, which stores 0 if it cannot be read. */
static struct ir_value put_word(struct ir *ir, int32_t helper, struct ir_value address)
{
	struct ir_value word = ir_buffer(ir, sizeof(uint64_t));

	ir_call(ir, helper, word, ir_constant(sizeof(uint64_t)), address);
	return ir_load(ir, sizeof(uint64_t), word);
}

static struct ir_value put_member(const struct generator *generator, struct ir_value base,
				  enum task_offset member)
{
	return put_word(generator->ir, BPF_FUNC_probe_read_kernel,
			ir_plus(base, (int32_t)generator->recipe->task_offsets[member]));
}

static uint16_t register_offset(uint8_t number)
{
	return register_numbered(architecture_of_host(), number)->offset;
}

static struct ir_value put_user_register(const struct user_context *user, uint8_t number)
{
	return put_word(user->generator->ir, BPF_FUNC_probe_read_kernel,
			ir_plus(user->registers, register_offset(number)));
}

struct ir_value put_hash_add(struct ir *ir, struct ir_value hash, struct ir_value word)
{
	hash = ir_compute(ir, BPF_MUL, ir_compute(ir, BPF_XOR, hash, word),
			  ir_constant(CHAIN_HASH_FACTOR));
	return ir_compute(ir, BPF_XOR, hash,
			  ir_compute(ir, BPF_RSH, hash, ir_constant(CHAIN_HASH_SHIFT)));
}

/*
 * Fills in `*user`, or goes to `none` if the task has no user stack. That is so for a kernel
 * thread, for a task that is exiting, and during exec until the new code is loaded.
 */
static void put_find_context(struct user_context *user, struct label none)
{
	const struct generator *generator = user->generator;
	struct ir *ir = generator->ir;
	struct ir_value space;

	user->task = ir_call(ir, BPF_FUNC_get_current_task);
	user->memory = put_member(generator, user->task, TASK_MEMORY);
	ir_if_zero(ir, user->memory, none);
	ir_if_zero(ir, put_member(generator, user->memory, MEMORY_CODE), none);
	user->registers = ir_plus(put_member(generator, user->task, TASK_STACK),
				  (int32_t)generator->recipe->task_offsets[STACK_REGISTERS]);
	space = ir_compute(ir, BPF_RSH, ir_call(ir, BPF_FUNC_get_current_pid_tgid),
			   ir_constant(32));
	space = put_hash_add(ir, space,
			     put_member(generator, put_member(generator, user->task, TASK_LEADER),
					TASK_START_TIME));
	space = put_hash_add(ir, space, put_member(generator, user->task, TASK_EXEC_COUNT));
	user->space = ir_compute(ir, BPF_OR, space, ir_constant(1));
}

#define of_rule(field) get_field(ir, rule, struct walk_rule, field)

/* (a & mask_of_a) | (b & mask_of_b), which chooses between two values without a branch. */
static struct ir_value put_blend(struct ir *ir, struct ir_value a, struct ir_value mask_of_a,
				 struct ir_value b, struct ir_value mask_of_b)
{
	return ir_compute(ir, BPF_OR, ir_compute(ir, BPF_AND, a, mask_of_a),
			  ir_compute(ir, BPF_AND, b, mask_of_b));
}

/*
 * Checks that the library which a rule was made for is still mapped there. A word that reads as 0
 * is accepted, because a forked process maps a file's pages only when it touches them.
 */
static void put_check_witness(struct ir *ir, struct ir_value rule, struct label differs)
{
	struct ir_value word = put_word(ir, BPF_FUNC_probe_read_user, of_rule(witness_address));
	struct ir_value both = ir_compute(ir, BPF_AND, put_is_nonzero(ir, word),
					  put_is_nonzero(ir, of_rule(witness)));

	ir_unless_zero(
		ir, ir_compute(ir, BPF_MUL, ir_compute(ir, BPF_XOR, word, of_rule(witness)), both),
		differs);
}

struct walk {
	struct ir_value key, stack_pointer, frame_pointer, link;
};

/* Applies a rule, which moves the walk from a frame to its caller's. */
static void put_step(struct ir *ir, const struct walk *walk, struct ir_value rule)
{
	struct ir_value distance =
		ir_compute(ir, BPF_SUB, walk->frame_pointer, walk->stack_pointer);
	struct ir_value cfa =
		ir_compute(ir, BPF_ADD, walk->stack_pointer,
			   ir_compute(ir, BPF_AND, distance, of_rule(cfa_from_frame_pointer)));
	struct ir_value word;

	ir_set(ir, walk->stack_pointer, ir_compute(ir, BPF_ADD, cfa, of_rule(cfa_offset)));
	word = put_word(ir, BPF_FUNC_probe_read_user,
			ir_compute(ir, BPF_ADD, walk->stack_pointer, of_rule(return_offset)));
	word = put_blend(ir, word, of_rule(return_from_stack), walk->link,
			 of_rule(return_from_link));
	put_field(ir, walk->key, struct walk_key, address, ir_plus(word, -1));
	word = put_word(
		ir, BPF_FUNC_probe_read_user,
		ir_compute(ir, BPF_ADD, walk->stack_pointer, of_rule(frame_pointer_offset)));
	ir_set(ir, walk->frame_pointer,
	       put_blend(ir, word, of_rule(frame_pointer_from_stack), walk->frame_pointer,
			 of_rule(frame_pointer_kept)));
}

/* Returns the number of a chain that the library knows, or goes to `unknown`. */
static struct ir_value put_walk(const struct user_context *user, struct ir_value counter,
				struct label unknown)
{
	struct hidden_map rules = user->generator->recipe->rules;
	struct ir *ir = user->generator->ir;
	struct walk walk = { ir_buffer(ir, sizeof(struct walk_key)), ir_variable(ir),
			     ir_variable(ir), ir_constant(0) };
	struct ir_value hash = ir_variable(ir), depth = ir_variable(ir), rule;
	struct label next = ir_new_label(ir), end = ir_new_label(ir);

	put_field(ir, walk.key, struct walk_key, space, user->space);
	put_field(ir, walk.key, struct walk_key, address, counter);
	ir_set(ir, walk.stack_pointer, put_user_register(user, user->layout->stack_pointer));
	ir_set(ir, walk.frame_pointer, put_user_register(user, user->layout->frame_pointer));
	if (user->layout->has_link_register)
		walk.link = put_user_register(user, ARM64_LINK_REGISTER);
	ir_set(ir, hash, ir_constant(CHAIN_HASH_FACTOR));
	ir_set(ir, depth, ir_constant(0));
	ir_loop_label(ir, next);
	rule = put_lookup(ir, rules, walk.key, unknown);
	put_check_witness(ir, rule, unknown);
	ir_set(ir, hash, put_hash_add(ir, hash, of_rule(mark)));
	ir_unless_zero(ir, ir_compute(ir, BPF_RSH, of_rule(mark), ir_constant(MARK_ENDING_SHIFT)),
		       end);
	put_step(ir, &walk, rule);
	ir_set(ir, depth, ir_plus(depth, 1));
	ir_branch(ir, BPF_JLT, depth, ir_constant(CHAIN_DEPTH), next);
	ir_label(ir, end);
	ir_set(ir, hash, ir_compute(ir, BPF_AND, hash, ir_constant(~CHAIN_TICKET)));
	put_field(ir, walk.key, struct walk_key, space, ir_constant(0));
	put_field(ir, walk.key, struct walk_key, address, hash);
	put_lookup(ir, rules, walk.key, unknown);
	return hash;
}

/*
 * The depth of a goroutine's stack. Go keeps a pointer to the stack's bounds in a register. We go
 * to `none` unless those look like Go's: aligned, a power of two apart, and around `pointer`.
 */
static struct ir_value put_goroutine_depth(const struct user_context *user, struct ir_value pointer,
					   struct label none)
{
	enum { SMALLEST = 2048 };
	struct ir *ir = user->generator->ir;
	struct ir_value bounds =
		put_user_register(user, architecture_of_host()->calls->go->goroutine);
	struct ir_value low = put_word(ir, BPF_FUNC_probe_read_user, bounds);
	struct ir_value high =
		put_word(ir, BPF_FUNC_probe_read_user, ir_plus(bounds, sizeof(uint64_t)));
	struct ir_value size = ir_compute(ir, BPF_SUB, high, low);
	struct ir_value depth = ir_compute(ir, BPF_SUB, high, pointer);

	ir_unless_zero(ir, put_blend(ir, size, ir_plus(size, -1), low, ir_constant(SMALLEST - 1)),
		       none);
	ir_branch(ir, BPF_JGE, depth, size, none);
	return depth;
}

/*
 * The number of bytes of stack in use. The top is that of a goroutine's stack, or of the process's
 * main stack, or else the thread pointer: other threads have their TLS just above their stacks.
 */
static struct ir_value put_stack_depth(const struct user_context *user, struct ir_value pointer)
{
	const struct generator *generator = user->generator;
	struct ir *ir = generator->ir;
	struct ir_value thread =
		ir_plus(user->task, (int32_t)generator->recipe->task_offsets[TASK_THREAD]);
	struct label not_go = ir_new_label(ir), found = ir_new_label(ir);
	struct ir_value depth = ir_variable(ir);

	ir_set(ir, depth, put_goroutine_depth(user, pointer, not_go));
	ir_jump(ir, found);
	ir_label(ir, not_go);
	ir_set(ir, depth,
	       ir_compute(ir, BPF_SUB, put_member(generator, user->memory, MEMORY_STACK), pointer));
	ir_branch(ir, BPF_JLE, depth, ir_constant(STACK_LIMIT), found);
	ir_set(ir, depth,
	       ir_compute(ir, BPF_SUB, put_member(generator, thread, THREAD_POINTER), pointer));
	ir_branch(ir, BPF_JLE, depth, ir_constant(STACK_LIMIT), found);
	ir_set(ir, depth, ir_constant(UNKNOWN_STACK_SIZE));
	ir_label(ir, found);
	return depth;
}

static struct ir_value put_snapshot_header(const struct user_context *user, struct ir_value record)
{
	const struct generator *generator = user->generator;
	struct ir *ir = generator->ir;
	struct ir_value time = ir_call(ir, BPF_FUNC_ktime_get_ns), ticket;
	int32_t size = MAX(register_offset(user->layout->stack_pointer),
			   register_offset(user->layout->program_counter)) +
		       (int32_t)sizeof(uint64_t);

	put_field(ir, record, struct stack_snapshot, zero, ir_constant(0));
	put_field(ir, record, struct stack_snapshot, time, time);
	put_field(ir, record, struct stack_snapshot, space, user->space);
	put_field(ir, record, struct stack_snapshot, process,
		  ir_compute(ir, BPF_RSH, put_local_ids(ir, &generator->recipe->filter.namespace),
			     ir_constant(32)));
	put_field(ir, record, struct stack_snapshot, user,
		  ir_call(ir, BPF_FUNC_get_current_uid_gid));
	put_field(ir, record, struct stack_snapshot, base,
		  put_member(generator, user->memory, MEMORY_STACK));
	ir_call(ir, BPF_FUNC_probe_read_kernel,
		ir_plus(record, offsetof(struct stack_snapshot, registers)), ir_constant(size),
		user->registers);
	ticket = put_hash_add(ir, put_hash_add(ir, time, user->task),
			      ir_call(ir, BPF_FUNC_get_prandom_u32));
	ticket = ir_compute(ir, BPF_OR, ticket, ir_constant(CHAIN_TICKET));
	put_field(ir, record, struct stack_snapshot, ticket, ticket);
	return ticket;
}

/* Reserves a ring buffer record and copies the stack into it, or goes to `no_room`. */
static struct ir_value put_copy_stack(const struct user_context *user, struct label no_room)
{
	const struct generator *generator = user->generator;
	struct ir *ir = generator->ir;
	struct ir_value pointer = put_user_register(user, user->layout->stack_pointer);
	struct ir_value depth = put_stack_depth(user, pointer),
			top = ir_compute(ir, BPF_ADD, pointer, depth);
	struct ir_value room = ir_variable(ir), chunk = ir_variable(ir), done = ir_variable(ir);
	struct label chosen = ir_new_label(ir), next = ir_new_label(ir), full = ir_new_label(ir);
	struct ir_value writer, record, start;

	for (size_t i = 0; i < ARRAY_SIZE(copy_sizes); i++) {
		ir_set(ir, room, ir_constant(copy_sizes[i].room));
		ir_set(ir, chunk, ir_constant(copy_sizes[i].chunk));
		ir_branch(ir, BPF_JLE, depth,
			  ir_constant(copy_sizes[i].room - copy_sizes[i].chunk - RED_ZONE), chosen);
	}
	ir_label(ir, chosen);
	writer = put_start_writing(generator, no_room);
	record = ir_call(ir, BPF_FUNC_ringbuf_reserve, ir_map(generator->recipe->snapshots.index),
			 ir_plus(room, sizeof(struct stack_snapshot)), ir_constant(0));
	put_stop_writing(generator, writer);
	ir_if_zero(ir, record, no_room);
	start = ir_compute(ir, BPF_AND, ir_plus(pointer, -RED_ZONE),
			   ir_compute(ir, BPF_SUB, ir_constant(0), chunk));
	put_field(ir, record, struct stack_snapshot, start, start);
	ir_set(ir, done, ir_constant(0));
	ir_label(ir, next);
	ir_call(ir, BPF_FUNC_probe_read_user,
		ir_compute(ir, BPF_ADD, ir_plus(record, sizeof(struct stack_snapshot)), done),
		chunk, ir_compute(ir, BPF_ADD, start, done));
	ir_set(ir, done, ir_compute(ir, BPF_ADD, done, chunk));
	put_field(ir, record, struct stack_snapshot, size, done);
	ir_branch(ir, BPF_JGE, ir_compute(ir, BPF_ADD, start, done), top, full);
	ir_branch(ir, BPF_JLT, done, room, next);
	ir_label(ir, full);
	return record;
}

struct ir_value put_unwound_chain(const struct generator *generator)
{
	struct user_context user = { generator, .layout = frame_layout_of_host() };
	struct ir *ir = generator->ir;
	struct label unknown = ir_new_label(ir), end = ir_new_label(ir);
	struct ir_value number = ir_variable(ir), counter, record;

	ir_set(ir, number, ir_constant(CHAIN_EMPTY));
	put_find_context(&user, end);
	/* A worker thread that the kernel runs for a process has never been in user code. */
	counter = put_user_register(&user, user.layout->program_counter);
	ir_if_zero(ir, counter, end);
	ir_set(ir, number, put_walk(&user, counter, unknown));
	ir_jump(ir, end);
	ir_label(ir, unknown);
	ir_set(ir, number, ir_constant(CHAIN_UNKNOWN));
	record = put_copy_stack(&user, end);
	ir_set(ir, number, put_snapshot_header(&user, record));
	ir_call(ir, BPF_FUNC_ringbuf_submit, record, ir_constant(0));
	ir_label(ir, end);
	return number;
}

static struct ir_value key_slot(const struct generator *generator, size_t index)
{
	return ir_plus(IN_SCRATCH(generator, row),
		       (int32_t)generator->recipe->shape->keys[index].slot);
}

/* Every ticket is a new key, so in the kernel's table they would soon take all the room. */
void put_hand_over_row(const struct generator *generator, struct ir_value generation,
		       struct label done)
{
	const struct query_shape *shape = generator->recipe->shape;
	struct ir *ir = generator->ir;
	struct ir_value row = IN_SCRATCH(generator, row), all = ir_constant(0), writer, result;
	struct label failed = ir_new_label(ir), end = ir_new_label(ir);

	for (size_t i = 0; i < shape->key_count; i++)
		if (shape->keys[i].format == GRAFT_FORMAT_USER_STACK)
			all = ir_compute(ir, BPF_OR,
					 ir_load(ir, sizeof(uint64_t), key_slot(generator, i)),
					 all);
	if (all.kind == IR_CONSTANT)
		return;
	ir_branch(ir, BPF_JSGE, all, ir_constant(0), end);
	writer = put_start_writing(generator, failed);
	put_field(ir, row, struct row, failed, ir_constant(generator->recipe->program + 1));
	put_field(ir, row, struct row, tag, generation);
	result = ir_call(ir, BPF_FUNC_ringbuf_output, ir_map(generator->recipe->snapshots.index),
			 row, ir_constant(shape->row_size), ir_constant(0));
	put_stop_writing(generator, writer);
	ir_if_zero(ir, result, done);
	/* If the ring buffer is full, the hit is still counted, under an unknown chain. */
	ir_label(ir, failed);
	put_field(ir, row, struct row, failed, ir_constant(0));
	for (size_t i = 0; i < shape->key_count; i++)
		if (shape->keys[i].format == GRAFT_FORMAT_USER_STACK)
			ir_store(ir, sizeof(uint64_t), key_slot(generator, i),
				 ir_constant(CHAIN_UNKNOWN));
	ir_label(ir, end);
}
