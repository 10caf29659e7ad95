/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * Steps from frame to frame by their rules. It never guesses a frame: every return address must lie
 * in code, and a frame pointer is followed only if it passes frame_pointer_is_proven(). Otherwise
 * the chain ends, with the reason in `ending`.
 */
#include "symbols/chains/unwind.h"

#include "symbols/symbolizer.h"

enum { PLACE_LIMIT = 1 << 20, NO_PLACE = PLACE_LIMIT, UNPROVEN_FRAME_LIMIT = 8192 };

struct unwinding {
	struct graft_symbolizer *symbolizer;
	const struct stack_copy *copy;
	struct unwound_chain *chain;
	struct frame_state state;
	struct diag *diag;
};

/*
 * For a 32-bit program, pt_regs has each register in the low half of the 64-bit register of that
 * name.
 */
static uint64_t saved_register(const struct stack_copy *copy, const struct frame_layout *layout,
			       uint8_t number)
{
	const struct machine_register *own = register_numbered(
		architecture_of_elf(layout->elf_machine, layout->word_size == 8), number);
	const struct machine_register *saved =
		register_named(architecture_of_host(), own->names, register_name_length(own));
	uint64_t value = 0;

	if (saved)
		memcpy(&value, (const char *)copy->registers + saved->offset, sizeof(value));
	return layout->word_size == 8 ? value : (uint32_t)value;
}

static void start_in(struct unwinding *work, const struct frame_layout *layout)
{
	work->chain->layout = layout;
	work->chain->address_mask = layout->word_size == 8 ? UINT64_MAX : UINT32_MAX;
	/*
	 * arm64's pointer authentication puts a signature in the bits above the highest user
	 * address. The stack is at the top, so its base shows how many bits are address.
	 */
	if (layout->has_link_register)
		work->chain->address_mask >>= __builtin_clzll(work->copy->base | 1);
	for (uint8_t i = 0; i < layout->register_count; i++)
		frame_set(&work->state, i, saved_register(work->copy, layout, i));
}

static bool read_word(const struct unwinding *work, uint64_t address, uint64_t *word)
{
	return stack_copy_word(work->copy, address, work->chain->layout->word_size, word);
}

/*
 * Returns the index of the place, which is added if it is new. Returns NO_PLACE if there are too
 * many, or a negative errno.
 */
static int need_place(struct unwinding *work, const struct code_mapping *mapping, uint64_t address)
{
	struct places *places = &work->symbolizer->places;
	struct place place = { .pid = work->copy->pid, .offset = address };
	uint32_t hash;

	if (mapping && mapping->file)
		place = (struct place){ mapping->file,
					.offset = address - mapping->start + mapping->offset };
	hash = hash_combine(hash_number(place.offset),
			    place.file ? place.file->index : (uint32_t)place.pid);
	hash_table_for_each(match, &places->index, hash) {
		const struct place *known = &places->all.items[match.value];

		if (known->file == place.file && known->pid == place.pid &&
		    known->offset == place.offset)
			return (int)match.value;
	}
	if (places->all.count == PLACE_LIMIT)
		return NO_PLACE;
	if ((place.file && frame_rule_find(place.file, place.offset, work->state.is_caller,
					   &place.rule, work->diag)) ||
	    (mapping && !place.file &&
	     perf_maps_expect(&work->symbolizer->perf_maps, place.pid, work->copy->user,
			      work->diag)))
		return work->diag->code;
	if (vector_push(&places->all, place) ||
	    hash_table_add(&places->index, hash, places->all.count - 1))
		return diag_no_memory(work->diag);
	return (int)places->all.count - 1;
}

/*
 * Returns as need_place() does. Only the innermost frame may lie outside all known code, since its
 * address comes straight from the registers.
 */
static int place_at(struct unwinding *work, uint64_t address)
{
	struct graft_symbolizer *symbolizer = work->symbolizer;
	const struct stack_copy *copy = work->copy;
	struct code_mapping *mapping;

	if (processes_find(&symbolizer->processes, copy->pid, copy->time, address, &mapping,
			   work->diag) ||
	    (mapping && code_file_find(&symbolizer->files, &symbolizer->processes, copy->pid,
				       mapping, work->diag)))
		return work->diag->code;
	return mapping || !work->chain->count ? need_place(work, mapping, address) : NO_PLACE;
}

static const struct code_mapping *code_at(const struct unwinding *work, uint64_t address)
{
	return processes_recall(&work->symbolizer->processes, work->copy->pid, work->copy->time,
				address & work->chain->address_mask);
}

/*
 * Whether the frame pointer belongs to this frame: it leads to a return address, and no other code
 * address lies on the stack before that. Code that keeps no frame pointer leaves its caller's value
 * in the register, or any other value.
 */
static bool frame_pointer_is_proven(const struct unwinding *work)
{
	const struct frame_layout *layout = work->chain->layout;
	const struct frame_state *state = &work->state;
	uint64_t record = state->values[layout->frame_pointer], word;
	uint64_t at = frame_knows(state, layout->stack_pointer)
			      ? state->values[layout->stack_pointer]
			      : record;

	if (!frame_knows(state, layout->frame_pointer) || record % layout->word_size ||
	    record - at > UNPROVEN_FRAME_LIMIT)
		return false;
	for (; at < record; at += layout->word_size)
		if (!read_word(work, at, &word) || code_at(work, word))
			return false;
	if (!read_word(work, record + layout->word_size, &word) || !code_at(work, word))
		return false;
	/*
	 * The link register must have the same address. If it does not, this function has made a
	 * call since, or the record is another frame's.
	 */
	return !layout->has_link_register || state->is_caller ||
	       !((word ^ state->values[ARM64_LINK_REGISTER]) & work->chain->address_mask);
}

/* Follows a rule that has no table. Returns false if it leads outside the copy. */
static bool take_plain_step(const struct unwinding *work, const struct plain_step *plain,
			    struct frame_state *caller)
{
	const struct frame_layout *layout = work->chain->layout;
	uint8_t base =
		plain->cfa_from_frame_pointer ? layout->frame_pointer : layout->stack_pointer;
	uint64_t cfa = work->state.values[base] + plain->cfa_offset, word;

	if (!frame_knows(&work->state, base) || (frame_knows(&work->state, layout->stack_pointer) &&
						 cfa < work->state.values[layout->stack_pointer]))
		return false;
	/*
	 * On arm64 the saved frame pointer and return address can be anywhere in the frame, so they
	 * do not give the caller's stack pointer.
	 */
	if (!plain->cfa_from_frame_pointer || !layout->has_link_register)
		frame_set(caller, layout->stack_pointer, cfa);
	if (plain->frame_pointer_offset &&
	    read_word(work, cfa + plain->frame_pointer_offset, &word))
		frame_set(caller, layout->frame_pointer, word);
	if (plain->return_offset)
		return read_word(work, cfa + plain->return_offset, &caller->counter);
	caller->counter = work->state.values[ARM64_LINK_REGISTER];
	return frame_knows(&work->state, ARM64_LINK_REGISTER);
}

/* Replaces the state with the caller's registers. Returns as leave() does. */
static int step(struct unwinding *work, const struct frame_rule *rule)
{
	uint8_t pointer = work->chain->layout->stack_pointer;
	struct frame_state *state = &work->state, caller = *state;
	int found;

	caller.known &= rule->kept;
	caller.is_caller = rule->kind == RULE_CALLED;
	found = rule->table ? unwind_table_step(rule, work->copy, state, &caller)
			    : take_plain_step(work, &rule->plain, &caller);
	if (found <= 0)
		return found ? diag_no_memory(work->diag) : CHAIN_IS_LOST;
	/* The stack grows down, and a function that has made a call has used some of it. */
	if (caller.is_caller && frame_knows(state, pointer) && frame_knows(&caller, pointer) &&
	    caller.values[pointer] < state->values[pointer] + state->is_caller)
		return CHAIN_IS_LOST;
	caller.counter &= work->chain->address_mask;
	*state = caller;
	return CHAIN_GOES_ON;
}

/*
 * Steps to the caller and returns CHAIN_GOES_ON, or returns how the chain ends here, or a negative
 * errno.
 */
static int leave(struct unwinding *work, struct place *place)
{
	const struct frame_layout *layout = work->chain->layout;
	struct frame_rule *rule = &place->rule;

	if (place->file && place->file->layout != layout)
		return CHAIN_HAS_NO_WAY;
	if (rule->kind == RULE_MISSING) {
		/*
		 * The dynamic linker's first function has no rule, but is known by the initial
		 * stack pointer.
		 */
		if (frame_knows(&work->state, layout->stack_pointer) &&
		    work->state.values[layout->stack_pointer] == work->copy->base)
			return CHAIN_IS_WHOLE;
		if (!frame_pointer_is_proven(work))
			return CHAIN_HAS_NO_WAY;
		*rule = frame_rule_by_pointer(layout);
	}
	if (rule->kind == RULE_OUTERMOST || rule->kind == RULE_DEAD_END)
		return rule->kind == RULE_OUTERMOST ? CHAIN_IS_WHOLE : CHAIN_HAS_NO_WAY;
	return step(work, rule);
}

/* Adds the current frame to the chain, and steps to its caller. Returns as leave() does. */
static int add_frame(struct unwinding *work)
{
	const struct places *places = &work->symbolizer->places;
	uint64_t address = work->state.counter - work->state.is_caller;
	struct unwound_chain *chain = work->chain;
	int index = place_at(work, address);
	struct place *place;

	/*
	 * A signal handler returns to the first instruction of the signal trampoline. No call
	 * precedes that, so use the address itself.
	 */
	if (index >= 0 && index != NO_PLACE &&
	    places->all.items[index].rule.kind == RULE_INTERRUPTED)
		index = place_at(work, address = work->state.counter);
	if (index < 0 || index == NO_PLACE)
		return index < 0 ? index : CHAIN_IS_LOST;
	place = &places->all.items[index];
	if (!chain->count)
		start_in(work,
			 place->file && place->file->layout ? place->file->layout : chain->layout);
	chain->frames[chain->count++] = (struct unwound_frame){ index, address };
	return leave(work, place);
}

int unwind(struct graft_symbolizer *symbolizer, const struct stack_copy *copy,
	   struct unwound_chain *chain, struct diag *diag)
{
	struct unwinding work = { symbolizer, copy, chain, .diag = diag };
	int ending = CHAIN_GOES_ON;

	chain->layout = frame_layout_of_host();
	chain->count = 0;
	work.state.counter = saved_register(copy, chain->layout, chain->layout->program_counter);
	if (processes_update(&symbolizer->processes, copy->time, diag) ||
	    processes_check_space(&symbolizer->processes, copy->pid, copy->time, copy->space, diag))
		return diag->code;
	while (ending == CHAIN_GOES_ON && chain->count < GRAFT_MAX_FRAMES)
		ending = add_frame(&work);
	chain->ending = ending < 0 ? CHAIN_IS_LOST : (enum chain_ending)ending;
	return MIN(ending, 0);
}

struct bpf_stack_build_id place_as_entry(const struct place *place, bool is_caller)
{
	struct bpf_stack_build_id entry = { BPF_STACK_BUILD_ID_IP,
					    .offset = place->offset + is_caller };

	if (place->file) {
		entry.status = BPF_STACK_BUILD_ID_VALID;
		memcpy(entry.build_id, place->file->id, sizeof(entry.build_id));
	}
	return entry;
}

void places_free(struct places *places)
{
	vector_free(&places->all);
	hash_table_free(&places->index);
}
