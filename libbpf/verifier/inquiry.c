/* SPDX-License-Identifier: BSD-2-Clause */
/* The tools that all examiners use, to read the reason, name values and mark lines. */
#include "verifier/inquiry.h"

#include <inttypes.h>
#include <stdio.h>

#include "base/text.h"
#include "insn/insn.h"

/*
 * A value is assigned to a variable soon after it is made, so the search for its name can stop
 * after this many steps.
 */
enum { NAMING_STEPS = 400 };

const struct value *inquiry_register(const struct inquiry *inquiry, int number)
{
	static const struct value unknown = { .base = (struct value *)&unknown };

	if (!has_path(inquiry) || number < 0 || number >= REGISTER_COUNT)
		return &unknown;
	return flow_register(&inquiry->flow, inquiry->step, number);
}

bool reason_has(const struct inquiry *inquiry, const char *words)
{
	return strstr(inquiry->log->reason, words);
}

int64_t reason_number(const struct inquiry *inquiry, const char *words, int64_t fallback)
{
	const char *found = strstr(inquiry->log->reason, words);
	int64_t number;
	char *end;

	if (!found)
		return fallback;
	number = strtoll(found + strlen(words), &end, 10);
	/* The bound keeps sums of such numbers from overflowing. */
	return end == found + strlen(words) || number / 256 != (int32_t)(number / 256) ? fallback
										       : number;
}

struct mark *mark_step(struct inquiry *inquiry, enum note note, uint32_t step)
{
	return finding_mark(inquiry->finding, note, inquiry->flow.steps.items[step].insn);
}

/*
 * If the compiler merges two tests, both branches get the line of one of them. The line of the
 * operand may then be the one with the comparison.
 */
struct mark *mark_check(struct inquiry *inquiry, enum note note, const struct condition *check)
{
	const struct moment *steps = inquiry->flow.steps.items;
	struct graft_line branch = listing_line(inquiry->listing, steps[check->step].insn);
	struct graft_line operand =
		listing_line(inquiry->listing, steps[check->subject->step].insn);

	return mark_step(inquiry, note,
			 !source_compares(&branch) && source_compares(&operand) &&
					 check->subject->kind == VALUE_COMPUTED &&
					 check->relation != BPF_JNE
				 ? check->subject->step
				 : check->step);
}

void name_mark(struct mark *mark, struct name name)
{
	if (*name.text && strlen(name.text) + strlen("''") < sizeof(mark->subject.text))
		snprintf(mark->subject.text, sizeof(mark->subject.text), "'%.61s'", name.text);
}

void mark_call(struct inquiry *inquiry, enum note note, uint32_t step, const char *key)
{
	finding_set_function(inquiry->finding, key, flow_callee(&inquiry->flow, step));
	mark_step(inquiry, note, step)->subject = name_from(finding_fact(inquiry->finding, key));
}

/*
 * Chooses the note for a call that was given a variable's address. The flow assumes that any such
 * call fills the variable, but few are sure to.
 */
static enum note note_of_filling(const struct flow *flow, uint32_t call)
{
	const char *callee = flow_callee(flow, call);

	if (matches_any(NAMES("bpf_probe_read*", "bpf_copy_from_*"), callee))
		return NOTE_COMES_FROM;
	if (!matches_any(NAMES("bpf_loop", "bpf_for_each_map_elem", "bpf_find_vma",
			       "bpf_user_ringbuf_drain"),
			 callee))
		return NOTE_FILLED;
	/* A callback returns to its call, so an exit just before it shows that the callback ran. */
	return insn_is_exit(flow_insn(flow, call - 1)) ? NOTE_CALLBACK_RAN : NOTE_CALLBACK_OPTIONAL;
}

void mark_origin(struct inquiry *inquiry, const struct value *value)
{
	const struct value *origin = value_origin(value);
	struct graft_line own = listing_line(inquiry->listing, inquiry->finding->insn), line;
	uint32_t step = origin->filled_at ?: origin->step;
	struct name name;
	struct mark *mark;

	if (origin->kind != VALUE_LOADED && origin->kind != VALUE_RESULT)
		return;
	finding_set_function(inquiry->finding, "source", flow_callee(&inquiry->flow, step));
	line = listing_line(inquiry->listing, inquiry->flow.steps.items[step].insn);
	if (!line.column || (line.line == own.line && line.file == own.file))
		return;
	name = name_of_value(inquiry, origin);
	if (!*name.text && !*flow_callee(&inquiry->flow, step))
		return;
	mark = mark_step(
		inquiry,
		origin->filled_at ? note_of_filling(&inquiry->flow, step) : NOTE_COMES_FROM, step);
	name_mark(mark, name);
}

void set_bytes(struct inquiry *inquiry, int64_t first, int64_t size)
{
	if (size <= 1)
		finding_set(inquiry->finding, "bytes", "byte %" PRId64, first);
	else
		finding_set(inquiry->finding, "bytes", "bytes %" PRId64 " to %" PRId64, first,
			    first + size - 1);
}

/*
 * Returns a variable that holds the value and, unless `text` is NULL, is used in that text.
 * Compilers let a variable's DWARF range continue after its register has changed, so only the start
 * of a range is trusted.
 */
static const char *local_holding(const struct inquiry *inquiry, const struct value *value,
				 const char *text)
{
	const struct flow *flow = &inquiry->flow;
	size_t end = MIN(flow->steps.count, (size_t)value->step + NAMING_STEPS);

	for (const struct moment *at = flow->steps.items + value->step;
	     at < flow->steps.items + end; at++)
		vector_for_each(local, &inquiry->listing->locals)
			if (local->start == at->insn && !local->on_stack &&
			    at->registers[local->reg] == value &&
			    (!text || source_uses(text, local->name)))
				return local->name;
	return NULL;
}

struct name name_of_value(const struct inquiry *inquiry, const struct value *value)
{
	const struct value *plain;
	struct graft_line line;

	if (!has_path(inquiry) || value->kind == VALUE_UNKNOWN)
		return (struct name){};
	plain = value_unwrapped(&inquiry->flow, value);
	line = listing_line(inquiry->listing, inquiry->flow.steps.items[plain->step].insn);
	if (plain->kind == VALUE_RESULT && *source_assignee(&line).text)
		return source_assignee(&line);
	for (;; value = value->from) {
		const char *name = local_holding(inquiry, value, NULL);

		if (name)
			return name_from(name);
		if (value == plain)
			break;
	}
	if (plain->kind != VALUE_LOADED)
		return (struct name){};
	return *source_assignee(&line).text ? source_assignee(&line) : source_access(&line).whole;
}

struct written_access written_access(const struct inquiry *inquiry)
{
	struct graft_line line = listing_line(inquiry->listing, inquiry->finding->insn);

	return insn_is_call(inquiry->insn) ? (struct written_access){} : source_access(&line);
}

static int address_register(const struct bpf_insn *insn)
{
	if (insn_is_store(insn))
		return insn->dst_reg;
	return BPF_CLASS(insn->code) == BPF_LDX ? insn->src_reg : -1;
}

/*
 * Several variables may hold one pointer, as after "eth = data". Returns the one in `text` that
 * holds the operand, or else the nearest pointer that the operand was computed from.
 */
static struct name name_of_pointer_in(const struct inquiry *inquiry, const char *text)
{
	for (const struct value *value = inquiry->operand; value->kind != VALUE_UNKNOWN;
	     value = value->from) {
		const char *name = local_holding(inquiry, value, text);

		if (name)
			return name_from(name);
		if (value->kind != VALUE_COMPUTED)
			break;
	}
	return (struct name){};
}

/*
 * Names the pointer of a load or store as its line does. In "a->b[i]", the line does not tell
 * whether a or a->b is the pointer, so the variables decide.
 */
static struct name name_of_address(const struct inquiry *inquiry, const struct graft_line *line)
{
	struct written_access access = written_access(inquiry);
	struct name name;

	if (!*access.pointer.text)
		return name_of_pointer_in(inquiry, line->text);
	if (!*access.array.text || text_equal(access.array.text, access.pointer.text))
		return access.pointer;
	name = name_of_pointer_in(inquiry, access.pointer.text);
	if (*name.text || packet_role_of(inquiry, value_origin(inquiry->operand)) == PACKET_NONE)
		return name;
	/* All pointers into a packet share one origin, whose name would mislead. */
	return access.array;
}

/* Prefers the name that the failing line uses. */
static struct name name_of_operand(const struct inquiry *inquiry)
{
	struct graft_line line = listing_line(inquiry->listing, inquiry->finding->insn);
	struct written_access access = written_access(inquiry);
	struct name name = inquiry->reg == address_register(inquiry->insn)
				   ? name_of_address(inquiry, &line)
				   : source_argument(&line, inquiry->callee, inquiry->reg);

	if (!*name.text)
		name = name_of_value(inquiry, inquiry->operand);
	/* The load of a->b has the same column as the access through it. */
	return *access.array.text && text_equal(name.text, access.whole.text) ? access.array : name;
}

void inquiry_focus(struct inquiry *inquiry, int number)
{
	inquiry->reg = number < 0 ? address_register(inquiry->insn) : number;
	inquiry->operand = inquiry_register(inquiry, inquiry->reg);
	finding_set_name(inquiry->finding, "value", name_of_operand(inquiry).text);
	if (*inquiry->callee && number >= BPF_REG_1 && number <= BPF_REG_5)
		finding_set_number(inquiry->finding, "argument", number);
}

void name_origin(struct inquiry *inquiry)
{
	if (text_starts_with(finding_fact(inquiry->finding, "value"), "'&"))
		finding_set_name(inquiry->finding, "value",
				 name_of_value(inquiry, value_origin(inquiry->operand)).text);
}

const struct listed_symbol *map_of_call(const struct inquiry *inquiry, uint32_t step)
{
	for (int i = BPF_REG_1; has_path(inquiry) && i <= BPF_REG_3; i++) {
		const struct listed_symbol *symbol =
			value_symbol(&inquiry->flow, flow_register(&inquiry->flow, step, i));

		if (symbol && symbol->kind == SYMBOL_MAP)
			return symbol;
	}
	return NULL;
}

const struct listed_symbol *map_of_pointer(const struct inquiry *inquiry,
					   const struct value *origin)
{
	const char *callee = value_callee(&inquiry->flow, origin);

	if (!text_starts_with(callee, "bpf_map_lookup_") && !text_ends_with(callee, "_storage_get"))
		return NULL;
	return map_of_call(inquiry, origin->step);
}

const char *type_in_words(const char *type)
{
	static const char *const words[][2] = {
		{ "scalar*", "a number" },
		{ "inv*", "a number" },
		{ "fp*", "a pointer to the stack" },
		{ "ctx*", "a pointer to the context" },
		{ "map_ptr*", "a map" },
		{ "map_key*", "a map's key" },
		{ "map_value*", "a pointer to a map's value or a global variable" },
		{ "pkt_end*", "the end of the packet" },
		{ "pkt*", "a pointer into the packet" },
		{ "sock_common*", "a socket that may not be a full one" },
		{ "*sock*", "a socket" },
		{ "dynptr_ptr*", "a dynptr" },
		{ "arena*", "a pointer into an arena" },
		{ "func*", "a function" },
		{ "ringbuf_mem*", "a reservation in a ring buffer" },
		{ "alloc_mem*", "a reservation in a ring buffer" },
		{ "percpu_*", "a pointer to per-CPU data" },
		{ "untrusted_ptr_*", "an untrusted pointer to a kernel object" },
		{ "ptr_*", "a pointer to a kernel object" },
		{ "trusted_ptr_*", "a pointer to a kernel object" },
		{ "rcu_ptr_*", "a pointer to a kernel object" },
		{ "rdonly_untrusted_*", "an untrusted pointer, only for direct reads" },
		{ "rdonly_*", "a pointer to read-only memory" },
		{ "mem*", "a pointer to plain memory" },
	};

	for (size_t i = 0; i < ARRAY_SIZE(words); i++)
		if (glob_matches(words[i][0], type))
			return words[i][1];
	return *type ? "another kind of pointer" : "";
}

/*
 * Helpers take a buffer's size in the next argument, except for keys and values, whose sizes are
 * the map's.
 */
struct access failing_access(const struct inquiry *inquiry)
{
	const struct value *next = inquiry_register(inquiry, inquiry->reg + 1);
	struct access access = { .pointer = inquiry->operand };

	if (!insn_is_call(inquiry->insn)) {
		access.offset = inquiry->insn->off;
		access.size = insn_access_size(inquiry->insn);
		return access;
	}
	access.size = reason_number(inquiry, " size=", reason_number(inquiry, "access_size=", 0));
	if (inquiry->reg < BPF_REG_5 && !insn_is_subprogram_call(inquiry->insn) &&
	    !text_starts_with(inquiry->callee, "bpf_map_") && !next->is_pointer &&
	    next->kind != VALUE_CONSTANT && next->kind != VALUE_UNSET)
		access.length = next;
	if (!access.size && next->kind == VALUE_CONSTANT &&
	    !text_starts_with(inquiry->callee, "bpf_map_"))
		access.size = (uint16_t)next->offset == next->offset ? next->offset : 0;
	return access;
}
