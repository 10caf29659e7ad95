/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * The rules that map the verifier's messages, as Linux 5.10 to 7.3 word them, to causes.
 * diagnose(), at the end of the file, applies them.
 */
#include "verifier/catalogue.h"

#include <ctype.h>
#include <stdio.h>

#include "base/text.h"
#include "insn/insn.h"
#include "kernel/names.h"
#include "verifier/inquiry.h"

/*
 * A pattern may match anywhere in the verifier's reason. In a pattern, "*" stands for any text, and
 * "$key" for a word, which is saved as the fact `key`. The first rule that matches, and whose
 * examiner agrees, wins.
 */
struct rule {
	const char *pattern;
	enum cause cause;
	examiner *examine;
	int reg; /* the register in question, if the reason names none */
};

#define RULE(words, cause, ...)                                                                    \
	{                                                                                          \
		.pattern = words, CAUSE_##cause, __VA_ARGS__                                       \
	}

/* clang-format off */
static const struct rule rules[] = {
	/* Faults of the kernel or the process, rather than the program. */
	RULE("GPL compatible", NO_LICENSE, examine_license),
	RULE("invalid func ", HELPER_MISSING, examine_age),
	RULE("unknown opcode", INSTRUCTION_MISSING, examine_age),
	RULE("reserved fields", INSTRUCTION_MISSING, examine_age),
	RULE("invalid atomic opcode", INSTRUCTION_MISSING, examine_age),
	RULE("unrecognized bpf_ld_imm64", INSTRUCTION_MISSING, examine_age),
	RULE("doesn't match number of subprogs", INSTRUCTION_MISSING, examine_age),
	RULE("unreachable insn", INSTRUCTION_MISSING, examine_age),
	RULE("must provide btf_id", PROGRAM_TYPE_MISSING, examine_section_age),
	RULE("can be sleepable", PROGRAM_TYPE_MISSING, examine_section_age),
	RULE("CAP_", DISTRUSTED, examine_privileges),
	RULE("!root", DISTRUSTED, examine_privileges),
	RULE("non-root", DISTRUSTED, examine_privileges),
	RULE("leaks addr", DISTRUSTED, examine_privileges),
	RULE("leaking pointer", DISTRUSTED, examine_privileges),
	RULE("pointer comparison prohibited", DISTRUSTED, examine_privileges),
	RULE("pointer * pointer prohibited", DISTRUSTED, examine_privileges),
	RULE("pointer arithmetic prohibited", DISTRUSTED, examine_privileges),
	RULE("partial copy of pointer", DISTRUSTED, examine_privileges),

	/* Limits. */
	RULE("program is too large", TOO_MANY_PATHS, examine_complexity),
	RULE("jumps is too complex", TOO_MANY_PATHS, examine_complexity),
	RULE("infinite loop detected", LOOP_ENDLESS, examine_loop),
	RULE("loop*never exits", LOOP_ENDLESS, examine_loop),
	RULE("back-edge from insn", LOOP_FORBIDDEN, examine_back_edge),
	RULE("recursive ", RECURSION, examine_recursion),
	RULE("stack of * frames is too deep", RECURSION, examine_recursion),
	RULE("stack of * frames is too deep", CALLS_DEEP),
	RULE("combined stack size of $count calls is $size", STACK_CHAIN, examine_stack),
	RULE("stack size of subprog * is $size", STACK_FRAME, examine_stack),
	RULE("stack size $size(extra", STACK_FRAME, examine_stack),
	RULE("call stack of previous frames is $size", TAIL_CALL_STACK),
	RULE("per program has reached the limit", TOO_MANY_THINGS),
	RULE("too many subprograms", TOO_MANY_THINGS),
	RULE("too many different", TOO_MANY_THINGS),

	/* Who may call what. */
	RULE("unknown func ", HELPER_BARRED, examine_helper),
	RULE("cannot use helper", HELPER_BARRED, examine_helper),
	RULE("helper call is not allowed in probe", HELPER_BARRED_HERE, examine_hook),
	RULE("supported only for fentry", HELPER_BARRED_HERE),
	RULE("not supported for program type", HELPER_BARRED_HERE),
	RULE("cannot update sockmap in this context", SOCKMAP_BARRED, examine_sockmap),
	RULE("css_task_iter is only allowed", HELPER_BARRED_HERE, examine_hook),
	RULE("calling kernel function * is not allowed", KFUNC_BARRED),
	RULE("() is not allowed;", KFUNC_BARRED),
	RULE("might sleep", SLEEPS, examine_sleep),
	RULE("sleepable helper", SLEEPS, examine_sleep),
	RULE("sleepable global function", SLEEPS, examine_sleep),
	RULE("functions that may sleep", SLEEPS, examine_sleep),
	RULE("is sleepable within", SLEEPS, examine_sleep),
	RULE("must be sleepable", SLEEPS, examine_sleep),
	RULE("$target is not sleepable", CANNOT_SLEEP),
	RULE("non-faultable tracepoint $target", CANNOT_SLEEP),
	RULE("programs can be sleepable", CANNOT_SLEEP),
	RULE("cannot be sleepable", CANNOT_SLEEP),
	RULE("cannot pass map_type", WRONG_MAP_TYPE, examine_map_type),
	RULE("expected prog array map", WRONG_MAP_TYPE, examine_map_type),
	RULE("kernel subsystem misconfigured", WRONG_MAP_TYPE, examine_tail_call_map),
	RULE("progs cannot use $field yet", FIELD_NOT_ALLOWED, examine_barred_field),
	RULE("progs cannot use bpf_", MAP_NOT_ALLOWED),
	RULE("programs can only use", MAP_NOT_ALLOWED),
	RULE("map cannot be used in prog", MAP_NOT_ALLOWED),
	RULE("has an associated arena", NO_ARENA),
	RULE("with an associated arena", NO_ARENA),

	/* Locks, sections and references. */
	RULE("in rbtree cb", NOT_IN_CALLBACK),
	RULE("unnecessary rbtree callback", NOT_IN_CALLBACK),
	RULE("tail call within callback", TAIL_CALL_IN_CALLBACK),
	RULE("IND] within callback", LEGACY_LOAD_IN_CALLBACK),
	RULE("bpf_throw kfunc * from callback", EXCEPTION_IN_CALLBACK),
	RULE("cannot call exception cb", EXCEPTION_CALLED),
	RULE("exception cb", EXCEPTION_CALLBACK),
	RULE("exception callback", EXCEPTION_CALLBACK),
	RULE("while holding a lock", CALL_UNDER_LOCK, examine_lock),
	RULE("bpf_spin_lock-ed region", CALL_UNDER_LOCK, examine_lock),
	RULE("bpf_spin_unlock is missing", CALL_UNDER_LOCK, examine_lock),
	RULE("Locking two", LOCK_TWICE, examine_lock),
	RULE("AA deadlock", LOCK_TWICE, examine_lock),
	RULE("unlock without taking a lock", UNLOCK_UNHELD),
	RULE("unlock of different lock", UNLOCK_OTHER, examine_unlock),
	RULE("unlock cannot be out of order", UNLOCK_OTHER, examine_lock),
	RULE("must be held for", LOCK_NEEDED, examine_missing_lock),
	RULE("held lock and object are not", LOCK_NEEDED),
	RULE("not allowed with preemption disabled", SECTION_OPEN, examine_section),
	RULE("not allowed with IRQs disabled", SECTION_OPEN, examine_section),
	RULE("-ed region", SECTION_OPEN, examine_section),
	RULE("bpf_rcu_read_unlock is missing", SECTION_OPEN, examine_section),
	RULE("bpf_preempt_enable* missing", SECTION_OPEN, examine_section),
	RULE("unmatched ", SECTION_UNOPENED),
	RULE("irq flag on stack", IRQ_PLACE),
	RULE("expected an initialized irq flag", IRQ_UNSAVED, examine_saved_state),
	RULE("expected uninitialized irq flag", IRQ_SAVED),
	RULE("irq flag", IRQ_FLAG),
	RULE("irq state out of order", IRQ_ORDER),
	RULE("expected an RCU CS", ITERATOR_UNPROTECTED, examine_rcu),
	RULE("requires RCU critical section", NEEDS_RCU, examine_rcu),
	RULE("needs bpf_rcu_read_lock()", NEEDS_RCU, examine_rcu),
	RULE("bpf_throw would lead to", EXCEPTION_IN_CALLBACK, examine_callback),
	RULE("Unreleased reference", LEAK, examine_leak),
	RULE("Leaking reference", LEAK_OF_DEPENDANT, examine_leak),
	RULE("tail_call* not allowed", TAIL_CALL),
	RULE("tail_call is only allowed", TAIL_CALL),
	RULE("__ref argument cannot tail call", TAIL_CALL_WITH_REFERENCE),
	RULE("mixing of tail_calls", TAIL_CALL),

	/* Global functions and what is returned. */
	RULE("Global function $target() *return*scalar", GLOBAL_RESULT),
	RULE("reference type('* $struct') has no matches", GLOBAL_NO_MATCH),
	RULE("reference type('FWD $struct')", GLOBAL_INCOMPLETE),
	RULE("untrusted cannot be combined", GLOBAL_TAGS),
	RULE("Global function $target()", GLOBAL_PROTOTYPE),
	RULE("Arg#* in $target() is not supported", GLOBAL_PROTOTYPE),
	RULE("global function $target has", GLOBAL_PROTOTYPE),
	RULE("reference type(*; Caller passes", GLOBAL_PROTOTYPE),
	RULE("arg#* tag*; Caller passes", GLOBAL_PROTOTYPE),
	RULE("Arg#*; Caller passes", GLOBAL_PROTOTYPE),
	RULE("Possibly NULL*; Caller passes", MAY_BE_NULL, examine_null),
	RULE("expected to be non-NULL; Caller passes", MAY_BE_NULL, examine_null),
	RULE("memory size $size is too large; Caller passes", GLOBAL_HUGE),
	RULE("invalid * stack * size=$size; Caller passes", GLOBAL_SHORT),
	RULE("write into map forbidden*; Caller passes", GLOBAL_WRITES),
	RULE("cannot write into*; Caller passes", GLOBAL_WRITES),
	RULE("only read * supported; Caller passes", GLOBAL_WRITES),
	RULE("is a packet pointer, but * may change packet data", GLOBAL_PACKET),
	RULE("type=$got expected=*; Caller passes", GLOBAL_ARGUMENT, examine_global_argument),
	RULE("callback function not static", BAD_CALLBACK),
	RULE("expected pointer to func", BAD_CALLBACK),
	RULE("should have been in", RETURNS_OUT_OF_RANGE, examine_return),
	RULE("R0 is not a known value ($got", RETURNS_POINTER, examine_return),
	RULE("R0 is not a scalar value ($got", RETURNS_POINTER, examine_return),
	RULE("R0 not a scalar value", RETURNS_POINTER, examine_return),
	RULE("cannot return stack pointer", POINTER_ESCAPES),
	RULE("cannot spill pointers to stack into", POINTER_ESCAPES),
	RULE("!read_ok", UNSET_VARIABLE, examine_unset_register),
	RULE("due to uninitialized variable", UNSET_TRAP, examine_trap),

	/* Dynptrs, iterators, and the fields and objects that the kernel manages. */
	RULE("cannot pass in dynptr at", DYNPTR_PLACE, examine_dynptr_place),
	RULE("Expected an initialized dynptr", DYNPTR_UNSET, examine_dynptr),
	RULE("is an unacquired reference", DYNPTR_UNSET, examine_dynptr),
	RULE("cannot overwrite referenced dynptr", DYNPTR_OVERWRITTEN, examine_overwriting),
	RULE("potential write to dynptr", DYNPTR_AS_BUFFER),
	RULE("cannot release unowned const", DYNPTR_BORROWED),
	RULE("has to be an uninitialized dynptr", DYNPTR_BORROWED, examine_dynptr),
	RULE("CONST_PTR_TO_DYNPTR cannot be released", DYNPTR_BORROWED),
	RULE("dynptr has to be at a constant", DYNPTR_PLACE),
	RULE("expected pointer to stack or *dynptr", DYNPTR_PLACE, examine_dynptr_place),
	RULE("Expected a dynptr of type $kind", DYNPTR_KIND, examine_dynptr_kind),
	RULE("reg type $got for bpf_dynptr_from_mem", DYNPTR_MEMORY, .reg = BPF_REG_1),
	RULE("expected an initialized iter", ITERATOR_UNSET, examine_iterator),
	RULE("expected uninitialized iter", ITERATOR_LIVE),
	RULE("pointer to an iterator on stack", ITERATOR_PLACE),
	RULE("expected valid iter pointer", ITERATOR_PLACE),
	RULE("cannot pass in iter at", ITERATOR_PLACE),
	RULE("iter has to be at a constant", ITERATOR_PLACE),
	RULE("$field cannot be accessed directly", FIELD_TOUCHED),
	RULE("$field cannot be accessed indirectly", FIELD_TOUCHED),
	RULE("store to referenced kptr", KPTR_STORE),
	RULE("store to uptr", UPTR_STORE),
	RULE("invalid kptr access, *ptr_$have expected=ptr_$need", KPTR_TYPE, examine_kptr_type),
	RULE("invalid kptr access", KPTR_TYPE, examine_released),
	RULE("ptr access misaligned", KPTR_ACCESS),
	RULE("ptr access size must be", KPTR_ACCESS),
	RULE("ptr access cannot have variable", KPTR_ACCESS),
	RULE("kptr in map can only be accessed", KPTR_ACCESS),
	RULE("when storing to kptr", KPTR_ACCESS),
	RULE("doesn't match map pointer", FIELD_OTHER_MAP),
	RULE("bpf_list_* has to be at the constant", NODE_MISMATCH),
	RULE("bpf_rb_* has to be at the constant", NODE_MISMATCH),
	RULE(" not found at offset=", NODE_MISMATCH),
	RULE("expected bpf_*_node at offset", NODE_MISMATCH),
	RULE("expects arg#1 bpf_", NODE_MISMATCH),
	RULE("$field has to be at the constant offset", FIELD_VARIES),
	RULE("BTF in order to use $field", FIELD_UNTYPED),
	RULE("has no valid $field", FIELD_ABSENT),
	RULE("off $offset doesn't point to 'struct $field' that is at $first", FIELD_OFFSET),
	RULE("off $offset doesn't point to 'struct $field", FIELD_OFFSET),
	RULE("off=$offset doesn't point to $field", FIELD_OFFSET),
	RULE("map * 'struct $field'", FIELD_ABSENT),
	RULE("isn't referenced kptr", KPTR_UNREFERENCED, .reg = BPF_REG_1),
	RULE("doesn't point to a map value", FIELD_MISSED),
	RULE("to map value or $other object", FIELD_MISSED),
	RULE("expected pointer to allocated object", NODE_NOT_OWNED, examine_insertion),
	RULE("allocated object must be referenced", NODE_NOT_OWNED, examine_released),
	RULE("neither owning or non-owning ref", NODE_NOT_LIVE, examine_released),
	RULE("node input must be non-owning", NODE_NOT_LINKED, examine_removal),
	RULE("can only take non-owning", NODE_NOT_LINKED, examine_removal),
	RULE("percpu_obj_new type ", OBJECT_PER_CPU),
	RULE("obj_new type ", OBJECT_TYPE),
	RULE("expected for bpf_*obj_drop", OBJECT_DROP),
	RULE("type with bpf_refcount field", OBJECT_TYPE),
	RULE("NMI unsafe fields", OBJECT_IN_NMI),

	/* The context. */
	RULE("func 'bpf_multi_func' doesn't have", ARGUMENT_OF_MANY),
	RULE("func '$target' doesn't have *-th argument", NO_SUCH_ARGUMENT, examine_parameter),
	RULE("Only pointer access is allowed", ARGUMENT_BY_VALUE),
	RULE("arg* type * is not a struct", ARGUMENT_BY_VALUE),
	RULE("Reference may already be released", ARGUMENT_RELEASED),
	RULE("invalid bpf_context access*; Caller passes", GLOBAL_ARGUMENT),
	RULE("invalid bpf_context access", CONTEXT_FIELD, examine_context),
	RULE("invalid access to context, ctx_size=$room off=$offset size=$size", CONTEXT_BEYOND),
	RULE("must have zero offset", NOT_WHOLE, examine_whole, BPF_REG_1),
	RULE("in-kernel struct with non-zero offset", NOT_WHOLE),
	RULE("dereference of modified $got", NOT_WHOLE, examine_moved_pointer),
	RULE("negative offset $got ptr", NOT_WHOLE, examine_moved_pointer),
	RULE("variable $got access var_off", NOT_WHOLE, examine_moved_pointer),
	RULE("invalid variable buffer offset", CONTEXT_MOVED),

	/*
	 * For a global function's argument, only the reasons above have their usual meaning. Any
	 * other ends here.
	 */
	RULE("expects pointer to ctx", NOT_THE_CONTEXT),
	RULE("Caller passes invalid args", GLOBAL_ARGUMENT),

	/* Pointers. */
	RULE("invalid mem access '*_or_null", MAY_BE_NULL, examine_null),
	RULE("arithmetic on *_or_null* prohibited", NULL_IN_SUM, examine_null),
	RULE("Possibly NULL pointer", MAY_BE_NULL, examine_null),
	RULE("invalid mem access '$got", NOT_MEMORY, examine_number),
	RULE("32-bit pointer arithmetic", POINTER_NARROWED, examine_arithmetic),
	RULE("pointer arithmetic on $got prohibited", POINTER_FIXED, examine_arithmetic),
	RULE("operator * on pointer prohibited", POINTER_OPERATION, examine_arithmetic),
	RULE("pointer arithmetic with * operator", POINTER_OPERATION, examine_arithmetic),
	RULE("pointer * pointer prohibited", POINTER_OPERATION, examine_arithmetic),
	RULE("subtract pointer from scalar", POINTER_OPERATION, examine_arithmetic),
	RULE("subtraction from stack pointer", POINTER_OPERATION),
	RULE("with unbounded min value", INDEX_LARGE, examine_sum),
	RULE("makes * pointer be out of bounds", INDEX_LARGE, examine_sum),
	RULE("math between * pointer and $number is not", POINTER_FAR),
	RULE("pointer offset $number is not allowed", POINTER_FAR),
	RULE("same insn cannot be used", POINTER_MIXED),
	RULE("invalid size of register ", POINTER_PIECE),
	RULE("corrupt spilled pointer", POINTER_PIECE),
	RULE("misaligned *access off * size $size", MISALIGNED),
	RULE("BPF_ST stores into", CONSTANT_INTO_CONTEXT),
	RULE("stores into R* $got is not allowed", ATOMIC_PLACE),
	RULE("invalid sock_common access", SOCKET_NOT_FULL),
	RULE("invalid *sock access", SOCKET_FIELD),
	RULE("cannot write into packet", PACKET_READ_ONLY),
	RULE("not allow writes to packet", PACKET_READ_ONLY, examine_packet_write),
	RULE("helper access to the packet", PACKET_FOR_HELPER),
	RULE("write into map forbidden", READ_ONLY_MAP, examine_read_only),
	RULE("read from map forbidden", WRITE_ONLY_MAP, examine_read_only),
	RULE("cannot write into", READ_ONLY, examine_read_only),
	RULE("may write into memory", READ_ONLY, examine_read_only),
	RULE("write to change key", READ_ONLY),
	RULE("only read * supported", READ_ONLY_KERNEL, examine_kernel_write),
	RULE("no write support", READ_ONLY_KERNEL),
	RULE("Writes through BTF pointers", READ_ONLY_KERNEL),
	RULE("is of type $have but $need is expected", ARGUMENT_STRUCT),
	RULE("expected pointer to * $need but * has a pointer to * $have;", ARGUMENT_STRUCT),
	RULE("end of member $member * in struct $struct", STRUCT_OVERRUN),
	RULE("ptr member $member * in struct $struct", STRUCT_OVERRUN),
	RULE("access beyond struct $struct", STRUCT_BEYOND),
	RULE("struct $struct doesn't have field at", STRUCT_OVERRUN),
	RULE("is ptr_* invalid variable offset", STRUCT_INDEXED),
	RULE("is ptr_* invalid negative access", STRUCT_INDEXED),
	RULE("access user memory", STRUCT_OF_USER),
	RULE("access percpu memory", STRUCT_PER_CPU),

	/* Ranges. */
	RULE("unbounded size, use", NOT_CONSTANT),
	RULE("memory, len pair", NOT_CONSTANT, examine_slice_size),
	RULE("either use unsigned or 'var", SIZE_NEGATIVE, examine_size),
	RULE(", use 'var &= const'", SIZE_LARGE, examine_size),
	RULE("zero-sized read", SIZE_MAY_BE_ZERO, examine_zero_size),
	RULE("invalid access to * size=0", SIZE_MAY_BE_ZERO, examine_zero_size),
	RULE("invalid access to packet", PACKET_UNCHECKED, examine_packet),
	RULE("invalid *read from stack *off *+* size $size", UNSET_STACK, examine_unset_stack),
	RULE("min value is negative", INDEX_NEGATIVE, examine_bounds),
	RULE("unbounded memory access", INDEX_LARGE, examine_bounds),
	RULE("invalid access to m", OUTSIDE_OBJECT, examine_bounds),
	RULE("invalid *stack ", OUTSIDE_OBJECT, examine_bounds),
	RULE("variable stack access", INDEX_LARGE, examine_bounds),

	/* Arguments. */
	RULE("expects referenced PTR_TO_BTF_ID", NOT_OWNED, examine_released),
	RULE("release kernel function * expects refcounted", NOT_OWNED, examine_released),
	RULE("has not been acquired before", NOT_OWNED, examine_released),
	RULE("must be referenced when passed to release", NOT_OWNED, examine_released),
	RULE("must be referenced", UNTRUSTED, examine_trust),
	RULE("must be a rcu pointer", UNTRUSTED, examine_trust),
	RULE("type=$got expected=$wanted", ARGUMENT_TYPE, examine_argument),
	RULE("expected pointer to ctx", NOT_THE_CONTEXT),
	RULE("isn't map pointer", NOT_A_MAP),
	RULE(" is $got expected ", UNTYPED, examine_trust),
	RULE("must point to *scalar", UNTYPED, examine_trust),
	RULE("is not a scalar", ARGUMENT_TYPE),
	RULE("not a pointer to $wanted or scalar", ARGUMENT_TYPE),
	RULE("leads to invalid memory access", ARGUMENT_TYPE),
	RULE("known constant", NOT_CONSTANT),
	RULE("is not a const;", NOT_CONSTANT),
	RULE("does not point to a readonly map", NOT_A_STRING),
	RULE("is not a constant address", NOT_A_STRING),
	RULE("not zero-terminated", NOT_A_STRING),
	RULE("const string", NOT_A_STRING),
	RULE("Invalid format string", BAD_FORMAT),

	/* The program's target, and its shape. */
	RULE("is not modifiable", BAD_TARGET, examine_target),
	RULE("Attaching * is rejected", BAD_TARGET, examine_target),
	RULE("The function * unsupported", BAD_TARGET, examine_target),
	RULE("The function * Too many", BAD_TARGET, examine_target),
	RULE("address of function * cannot be found", BAD_TARGET, examine_target),
	RULE("attach to unsupported member", BAD_TARGET, examine_target),
	RULE("points to disabled hook", BAD_TARGET, examine_target),
	RULE("unreachable insn", BAD_CODE),
	RULE("jump out of range", BAD_CODE),
	RULE("jump into the middle", BAD_CODE),
	RULE("last insn is not an exit", BAD_CODE),
	RULE("call to invalid destination", BAD_CODE),
	RULE("frame pointer is read only", BAD_CODE),
	RULE("invalid shift", BAD_CODE),
	RULE("div by zero", BAD_CODE),
};
/* clang-format on */

/*
 * Whether the text starts with the pattern. A ';' in the pattern also matches the end of the
 * reason.
 */
static bool match_here(const char *pattern, const char *text, struct finding *finding)
{
	char key[sizeof(finding->facts->key)];
	size_t key_length = 0, length;

	for (; *pattern && *pattern != '*' && *pattern != '$'; pattern++, text += *text != '\0')
		if (*pattern != (*text ?: ';'))
			return false;
	if (!*pattern)
		return true;
	if (*pattern++ == '*') {
		/*
		 * A "*" stays within one of the verifier's lines. Those are joined by "; ", which
		 * also occurs in "(0x0; 0xff)".
		 */
		for (; !match_here(pattern, text, finding); text++)
			if (!*text || (*text == ';' && !text_starts_with(text, "; 0x")))
				return false;
		return true;
	}
	while (islower((unsigned char)pattern[key_length]))
		key_length++;
	for (length = *text == '-'; is_word_character(text[length]);)
		length++;
	if (!length || !match_here(pattern + key_length, text + length, finding))
		return false;
	text_copy_n(key, sizeof(key), pattern, key_length);
	finding_set(finding, key, "%.*s", (int)length, text);
	return true;
}

static bool matches(const char *pattern, const char *reason, struct finding *finding)
{
	for (const char *at = reason; *at; at++)
		if (match_here(pattern, at, finding))
			return true;
	return false;
}

/*
 * Returns the register that the reason names first, as in "R2", or else as in "arg#1", by which
 * older kernels mean the same. Returns -1 if it names none.
 */
static int register_in(const char *reason)
{
	const char *argument = NULL;

	for (const char *at = reason; *at; at++) {
		const char *of_helper = text_after(at, "helper arg");

		if (*at == 'R' && isdigit((unsigned char)at[1]) &&
		    (at == reason || !is_word_character(at[-1])))
			return at[1] == '1' && at[2] == '0' ? BPF_REG_10 : at[1] - '0';
		/* A helper's arguments are counted from 1, and "arg#" from 0. */
		if (of_helper && *of_helper >= '1' && *of_helper <= '5')
			return *of_helper - '0';
		argument = text_after(at, "arg#") ?: text_after(at, "args#") ?:
			   text_after(at, "trusted arg") ?: argument;
	}
	return argument && *argument >= '0' && *argument < '5' ? *argument - '0' + 1 : -1;
}

/*
 * The verifier checks the control flow before it logs any instruction. Such a failure has no path,
 * but its reason gives the instruction's number.
 */
static uint32_t failing_insn(const struct inquiry *inquiry)
{
	int64_t insn = reason_number(inquiry, "insn ", -1);

	if (has_path(inquiry))
		return inquiry->flow.steps.items[inquiry->step].insn;
	return insn >= 0 && insn < inquiry->listing->count ? (uint32_t)insn : NO_INSN;
}

/* Sets the facts that any phrase may use. */
static void set_common_facts(struct inquiry *inquiry)
{
	struct finding *finding = inquiry->finding;
	const struct listed_function *function =
		listing_function(inquiry->listing, finding->insn == NO_INSN ? 0 : finding->insn);
	bool is_load = BPF_CLASS(inquiry->insn->code) == BPF_LDX;

	finding_set_function(finding, "call", inquiry->callee);
	finding_set_function(finding, "function", function ? function->name : NULL);
	finding_set_name(finding, "access", written_access(inquiry).whole.text);
	finding_set(finding, "type", "%s",
		    program_type_name(inquiry->listing->type).name ?: "unknown");
	finding_set(finding, "verb", "%s",
		    is_load			   ? "reads"
		    : insn_is_store(inquiry->insn) ? "writes"
						   : "accesses");
	inquiry_focus(inquiry, register_in(inquiry->log->reason));
}

/*
 * Examiners work with the verifier's names for types. This turns one into plain words for the
 * phrases.
 */
static void spell_out_type(struct finding *finding, const char *key)
{
	finding_set(finding, key, "%s", type_in_words(finding_fact(finding, key)));
}

static void apply_rules(const struct inquiry *start)
{
	struct finding *finding = start->finding;
	const struct finding common = *finding;

	for (const struct rule *rule = rules; rule < rules + ARRAY_SIZE(rules); rule++) {
		struct inquiry inquiry = *start;

		if (!matches(rule->pattern, start->log->reason, finding))
			continue;
		finding->cause = rule->cause;
		if (rule->reg && inquiry.reg < 0)
			inquiry_focus(&inquiry, rule->reg);
		if (!rule->examine || rule->examine(&inquiry)) {
			spell_out_type(finding, "got");
			spell_out_type(finding, "wanted");
			return;
		}
		*finding = common;
	}
	finding_set(finding, "suggestion", "%s", start->log->suggestion);
}

static bool is_noted(const struct finding *finding, uint32_t insn)
{
	for (size_t i = 0; i < finding->mark_count; i++)
		if (finding->marks[i].note == NOTE_OWN_LINE && finding->marks[i].insn == insn)
			return true;
	return false;
}

/*
 * Without DWARF the inlined call is unknown, so mark the last line of the program's own file that
 * ran before the instruction.
 */
static void mark_line_before(struct inquiry *inquiry, uint32_t insn)
{
	const struct moment *steps = inquiry->flow.steps.items;
	struct graft_line line = listing_line(inquiry->listing, insn);
	long step = (long)inquiry->flow.steps.count - 1;
	struct mark *mark;

	while (step >= 0 && steps[step].insn != insn)
		step--;
	while (step >= 0 && listing_is_in_header(inquiry->listing, steps[step].insn))
		step--;
	if (step < 0 || is_noted(inquiry->finding, steps[step].insn))
		return;
	mark = mark_step(inquiry, NOTE_OWN_LINE, step);
	snprintf(mark->subject.text, sizeof(mark->subject.text), "%.50s:%u", basename(line.file),
		 line.line);
}

/*
 * A line that was inlined from a header does not show which of its uses failed, so also mark a line
 * of the program's own file.
 */
static void mark_own_line(struct inquiry *inquiry, uint32_t insn)
{
	const struct inlining *inlining = listing_inlining(inquiry->listing, insn);
	struct finding *finding = inquiry->finding;
	struct name callee = {};

	if (!listing_is_in_header(inquiry->listing, insn) || finding->mark_count == MARK_LIMIT)
		return;
	if (!inlining) {
		mark_line_before(inquiry, insn);
		return;
	}
	for (size_t i = 0; i < finding->mark_count; i++)
		if (finding->marks[i].note == NOTE_INLINED &&
		    listing_inlining(inquiry->listing, finding->marks[i].insn)->line ==
			    inlining->line)
			return;
	/*
	 * A name that starts with an underscore comes from a macro, and means nothing to the
	 * reader.
	 */
	if (*inlining->name != '_')
		snprintf(callee.text, sizeof(callee.text), "%.60s()", inlining->name);
	/* BPF_PROG() and the like inline the program's body under a name with underscores. */
	if (!text_starts_with(inlining->name, "____"))
		finding_mark(finding, NOTE_INLINED, insn)->subject = callee;
}

static void mark_own_lines(struct inquiry *inquiry)
{
	size_t count = inquiry->finding->mark_count;

	mark_own_line(inquiry, inquiry->finding->insn);
	for (size_t i = 0; i < count; i++)
		mark_own_line(inquiry, inquiry->finding->marks[i].insn);
}

int diagnose(const struct verifier_log *log, const struct listing *listing, const struct host *host,
	     struct finding *finding)
{
	struct inquiry inquiry = { .log = log, listing, host, finding };
	int err = flow_replay(&inquiry.flow, listing, log);

	if (!err) {
		inquiry.step = has_path(&inquiry) ? inquiry.flow.steps.count - 1 : 0;
		*finding =
			(struct finding){ .cause = CAUSE_UNKNOWN, .insn = failing_insn(&inquiry) };
		inquiry.insn = listing_insn(listing, has_path(&inquiry) ? finding->insn : NO_INSN);
		inquiry.callee = has_path(&inquiry) ? listing_callee(listing, finding->insn) : "";
		set_common_facts(&inquiry);
		apply_rules(&inquiry);
		mark_own_lines(&inquiry);
	}
	flow_release(&inquiry.flow);
	return err;
}
