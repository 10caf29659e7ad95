/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * Tests the diagnosis and its wording on made-up paths, for code that compilers emit only now and
 * then.
 */
#include "base/text.h"
#include "harness/test.h"
#include "insn/insn.h"
#include "kernel/version.h"
#include "verifier/catalogue.h"
#include "verifier/wording.h"

#define FINDING(reason, ...)                                                                       \
	finding_for(reason, (const struct bpf_insn[]){ __VA_ARGS__ },                              \
		    sizeof((const struct bpf_insn[]){ __VA_ARGS__ }) / INSN_SIZE)

/* What the log says after the first instruction. */
static const char *first_state = "";
static const char *kfuncs[64];

static struct bpf_insn kfunc(const char *name)
{
	int id = 0;

	while (kfuncs[id] && !text_equal(kfuncs[id], name))
		id++;
	kfuncs[id] = name;
	return (struct bpf_insn){ .code = BPF_JMP | BPF_CALL,
				  .src_reg = BPF_PSEUDO_KFUNC_CALL,
				  .imm = id };
}

/* The path runs straight through the instructions, and the last one fails. */
static const struct finding *finding_for(const char *reason, const struct bpf_insn *insns,
					 uint32_t count)
{
	static struct finding finding;
	struct listing listing = { insns, count, BPF_PROG_TYPE_XDP, .section = "xdp",
				   .license = "GPL" };
	scoped(verifier_log_release) struct verifier_log log = {};
	struct listed_symbol symbols[count];
	const char *text = "";

	listing.symbols.items = symbols;
	for (uint32_t i = 0; i < count; i++) {
		bool is_kfunc =
			insn_is_call(&insns[i]) && insns[i].src_reg == BPF_PSEUDO_KFUNC_CALL;

		text = formatted("%s%u: (00)%s\n", text, i, i ? "" : first_state);
		if (is_kfunc)
			symbols[listing.symbols.count++] =
				(struct listed_symbol){ i, SYMBOL_KERNEL,
							.name = kfuncs[insns[i].imm] };
	}
	ck_assert_int_eq(verifier_log_parse(&log, formatted("%s%s\n", text, reason)), 0);
	ck_assert_int_eq(
		diagnose(&log, &listing, &(struct host){ .version = LINUX(6, 12) }, &finding), 0);
	return &finding;
}

#define ANY_IN_R0 insn_call_helper(BPF_FUNC_get_prandom_u32)
#define READ_8_BYTES_OF_STACK(size_reg)                                                            \
	insn_mov(2, size_reg), insn_mov(1, 10), insn_alu_imm(BPF_ADD, 1, -8),                      \
		insn_call_helper(BPF_FUNC_probe_read_kernel)
#define UNBOUNDED_SIZE "R2 unbounded memory access, use 'var &= const' or 'if (var < const)'"

TEST(test_a_check_of_a_widened_copy_is_blamed_on_the_compiler_only_if_it_would_do)
{
	for (int most = 8; most <= 9; most++) {
		const struct finding *finding =
			FINDING(UNBOUNDED_SIZE, ANY_IN_R0, insn_mov(3, 0),
				insn_alu_imm(BPF_LSH, 3, 32), insn_alu_imm(BPF_RSH, 3, 32),
				insn_branch_imm(BPF_JGT, 3, most, 9), READ_8_BYTES_OF_STACK(0));

		ck_assert_int_eq(finding->cause,
				 most == 8 ? CAUSE_CHECK_ON_COPY : CAUSE_SIZE_LOOSE);
		ck_assert_uint_eq(finding->marks[0].insn, 4);
	}
}

TEST(test_a_check_of_both_ends_at_once_is_understood)
{
	ck_assert_int_eq(FINDING(UNBOUNDED_SIZE, ANY_IN_R0, insn_mov(3, 0),
				 insn_alu_imm(BPF_ADD, 3, -9), insn_branch_imm(BPF_JLT, 3, -8, 9),
				 READ_8_BYTES_OF_STACK(0))
				 ->cause,
			 CAUSE_CHECK_ON_COPY);
}

TEST(test_an_index_that_is_followed_by_a_huge_constant_is_not_described)
{
	const struct bpf_insn insns[] = { ANY_IN_R0,
					  insn_mov(6, 10),
					  insn_alu(BPF_ADD, 6, 0),
					  insn_alu_imm(BPF_ADD, 6, INT32_MAX),
					  insn_alu_imm(BPF_ADD, 6, INT32_MAX),
					  insn_load(BPF_B, 0, 6, 0) };
	const char *text = "0: (00)\n1: (00)\n2: (00)\nmath between fp pointer and register with "
			   "unbounded min value is not allowed\n";
	struct listing listing = { insns, ARRAY_SIZE(insns), .section = "xdp" };
	scoped(verifier_log_release) struct verifier_log log = {};
	struct finding finding;

	ck_assert_int_eq(verifier_log_parse(&log, text), 0);
	ck_assert_int_eq(diagnose(&log, &listing, &(struct host){}, &finding), 0);
	ck_assert_int_eq(finding.cause, CAUSE_POINTER_FAR);
}

TEST(test_a_remainder_is_said_to_bound_nothing)
{
	const struct finding *finding = FINDING(
		UNBOUNDED_SIZE, ANY_IN_R0, insn_alu_imm(BPF_MOD, 0, 7), READ_8_BYTES_OF_STACK(0));

	ck_assert_int_eq(finding->cause, CAUSE_SIZE_LARGE);
	ck_assert_int_eq(finding->marks[0].note, NOTE_NO_BOUND);
}

TEST(test_the_byte_that_an_old_kernel_finds_unset_is_named)
{
	const struct finding *finding =
		FINDING("invalid indirect read from stack R2 off -8+1 size 8",
			insn_store_imm(BPF_B, 10, -8, 1), insn_mov(2, 10),
			insn_alu_imm(BPF_ADD, 2, -8), insn_call_helper(BPF_FUNC_map_lookup_elem));

	ck_assert_int_eq(finding->cause, CAUSE_UNSET_STACK);
	assert_text(finding_fact(finding, "byte"), "1");
	assert_text(finding_fact(finding, "size"), "8");
}

TEST(test_a_value_is_followed_through_the_stack)
{
	const struct finding *finding =
		FINDING("R3 invalid mem access 'map_value_or_null'",
			insn_call_helper(BPF_FUNC_map_lookup_elem), insn_store(BPF_DW, 10, -16, 0),
			ANY_IN_R0, insn_load(BPF_DW, 3, 10, -16), insn_load(BPF_W, 0, 3, 0));

	ck_assert_int_eq(finding->cause, CAUSE_MAY_BE_NULL);
	ck_assert_uint_eq(finding->marks[0].insn, 0);
	assert_text(finding_fact(finding, "source"), "bpf_map_lookup_elem()");
}

TEST(test_a_packet_pointer_that_is_computed_twice_is_blamed_on_the_compiler)
{
	ck_assert_int_eq(FINDING("invalid access to packet, off=0 size=1, R6(id=2,off=0,r=0)",
				 insn_load(BPF_W, 6, 1, 0), insn_load(BPF_W, 7, 1, 4), ANY_IN_R0,
				 insn_alu_imm(BPF_AND, 0, 63), insn_mov(2, 6),
				 insn_alu(BPF_ADD, 2, 0), insn_alu_imm(BPF_ADD, 2, 1),
				 insn_branch(BPF_JGT, 2, 7, 9), insn_alu(BPF_ADD, 6, 0),
				 insn_load(BPF_B, 0, 6, 0))
				 ->cause,
			 CAUSE_PACKET_RECOMPUTED);
}

TEST(test_an_unknown_reason_gets_no_advice_but_the_kernels_own)
{
	scoped(arena_free) struct arena arena = {};
	struct graft_problem problem;

	ck_assert_int_eq(word_finding(FINDING("all is lost", insn_exit()), &(struct listing){},
				      &arena, &problem),
			 0);
	assert_text(problem.id, "unknown");
	assert_text(problem.fix, "");
	word_finding(FINDING("all is lost\nSuggestion:\n  Hope.", insn_exit()), &(struct listing){},
		     &arena, &problem);
	assert_text(problem.fix, "the kernel suggests: Hope.");
}

TEST(test_every_cause_has_words_even_without_its_facts)
{
	scoped(arena_free) struct arena arena = {};

	for (enum cause cause = 0; cause < CAUSE_COUNT; cause++) {
		struct graft_problem problem;

		word_finding(&(struct finding){ cause, .insn = NO_INSN }, &(struct listing){},
			     &arena, &problem);
		ck_assert(*problem.id && *problem.message &&
			  (*problem.fix || cause == CAUSE_UNKNOWN));
		ck_assert_ptr_null(strpbrk(
			formatted("%s%s%s", problem.message, problem.where.note, problem.fix),
			"$|"));
	}
}

/* "MESSAGE => FIX". */
static const char *told(const struct finding *finding, const struct listing *listing)
{
	scoped(arena_free) struct arena arena = {};
	struct graft_problem problem;

	ck_assert_int_eq(word_finding(finding, listing, &arena, &problem), 0);
	return formatted("%s => %s", problem.message, problem.fix);
}

#define TOLD(...) told(FINDING(__VA_ARGS__), &(struct listing){})

TEST(test_copying_is_advised_only_for_what_is_read)
{
	const char *reason = "R1 type=scalar expected=fp, pkt, map_value";

	assert_contains(TOLD(reason, insn_mov_imm(1, 7), insn_call_helper(BPF_FUNC_strncmp)),
			"copy from it");
	assert_contains(
		TOLD(reason, insn_mov_imm(1, 7), insn_call_helper(BPF_FUNC_probe_read_user)),
		"=> pass the address of a variable");
	assert_contains(
		TOLD("R0 invalid mem access 'scalar'", ANY_IN_R0, insn_store_imm(BPF_W, 0, 0, 1)),
		"nothing can be stored through it");
}

TEST(test_no_test_against_null_is_advised_for_releasing_what_was_only_read)
{
	ck_assert_int_eq(FINDING("Possibly NULL pointer passed to helper arg2",
				 insn_call_helper(BPF_FUNC_map_lookup_elem),
				 insn_load(BPF_DW, 2, 0, 0), insn_call_helper(BPF_FUNC_kptr_xchg))
				 ->cause,
			 CAUSE_ONLY_READ);
}

TEST(test_the_offset_of_a_stored_pointer_is_not_put_down_to_the_kptr)
{
	const struct finding *finding =
		FINDING("variable untrusted_ptr_ access var_off=(0x0; 0x8) disallowed",
			insn_call_helper(BPF_FUNC_map_lookup_elem), insn_load(BPF_DW, 2, 0, 0),
			insn_alu_imm(BPF_ADD, 2, 8), insn_store(BPF_DW, 0, 0, 2));

	ck_assert_uint_eq(finding->mark_count, 1);
	ck_assert_uint_eq(finding->marks[0].insn, 2);
}

TEST(test_a_voided_pointer_that_never_would_have_done_is_not_to_be_taken_again)
{
	ck_assert_int_eq(FINDING("R1 type=scalar expected=percpu_ptr_",
				 insn_call_helper(BPF_FUNC_ringbuf_reserve), insn_mov(6, 0),
				 insn_mov(1, 0), insn_call_helper(BPF_FUNC_ringbuf_submit),
				 insn_mov(1, 6), insn_call_helper(BPF_FUNC_this_cpu_ptr))
				 ->cause,
			 CAUSE_NOT_PER_CPU);
}

TEST(test_a_lock_is_to_be_released_by_the_call_that_pairs_with_it)
{
	const struct finding *finding = FINDING("bpf_res_spin_unlock of different lock",
						insn_call_helper(BPF_FUNC_spin_lock), ANY_IN_R0);

	ck_assert_int_eq(finding->cause, CAUSE_UNLOCK_KIND);
	assert_text(finding_fact(finding, "closer"), "bpf_spin_unlock()");
}

TEST(test_reasons_that_look_alike_get_their_own_words)
{
	static const char *const cases[][2] = {
		{ "off 3 doesn't point to 'struct bpf_timer' that is at 8",
		  "offset 3 of the value, but the bpf_timer is at offset 8" },
		{ "off=16 kptr isn't referenced kptr", "assign the field directly" },
		{ "invalid kptr access, R2 type=ptr_pear expected=ptr_plum",
		  "into a struct pear, but the kptr is declared to hold a struct plum" },
		{ "invalid kptr access, R2 type=ptr_pear expected=ptr_pear",
		  "in its type, its offset or its kind" },
		{ "Expected a dynptr of type ringbuf as R1", "from bpf_ringbuf_reserve_dynptr()" },
		{ "arg#0 reference type('STRUCT pear') has no matches",
		  "'pear', but the kernel's BTF" },
		{ "invalid access to context, ctx_size=65535 off=65534 size=2",
		  "2 bytes at offset 65534" },
		{ "R1 type=trusted_ptr_or_null_ expected=ptr_, trusted_ptr_\nCaller passes invalid args",
		  "may be NULL" },
		{ "R1 must be referenced or trusted", "even if that struct is" },
		{ "Leaking reference id=2 alloc_insn=0. Release it first.",
		  "every pointer taken from it" },
	};

	for (size_t i = 0; i < ARRAY_SIZE(cases); i++)
		assert_contains(
			TOLD(cases[i][0], ANY_IN_R0, insn_call_helper(BPF_FUNC_dynptr_data)),
			cases[i][1]);
}

#define ADDRESS_IN(reg, offset) insn_mov(reg, 10), insn_alu_imm(BPF_ADD, reg, offset)

TEST(test_each_way_of_failing_a_global_function_gets_its_own_words)
{
	static const char *const cases[][2] = {
		{ "arg#0 reference type('FWD pear') size cannot be determined", "not defined" },
		{ "R1 memory size 4294967292 is too large", "a type of 4294967292 bytes" },
		{ "invalid read from stack R1 off=-8 size=16", "all 16 bytes" },
		{ "write into map forbidden, value_size=4 off=0 size=4", "points to read-only" },
		{ "only read is supported", "points to read-only" },
		{ "R2 is a packet pointer, but func#1 may change packet data", "move the packet" },
		{ "kptr cannot be accessed indirectly by helper", "clear of that field" },
		{ "R1 type=ctx expected=fp", "as large as the type" },
		{ "R1 type=untrusted_ptr_ expected=ptr_, trusted_ptr_", "tagged __arg_trusted" },
		{ "R2 expects pointer to ctx", "has to be the program's context" },
		{ "dereference of modified ctx ptr R1 off=8 disallowed", "with nothing added" },
		{ "R1 is expected to be non-NULL", "NULL" },
		{ "invalid bpf_context access off=3 size=1", "not what its prototype promises" },
	};

	for (size_t i = 0; i < ARRAY_SIZE(cases); i++)
		assert_contains(TOLD(formatted("%s\nCaller passes invalid args", cases[i][0]),
				     ANY_IN_R0, kfunc("f")),
				cases[i][1]);
}

TEST(test_the_advice_fits_the_call_that_is_refused)
{
	static const char *const cases[][3] = {
		{ "cannot overwrite referenced dynptr", "bpf_dynptr_read", "do not reach into" },
		{ "cannot overwrite referenced dynptr", "bpf_dynptr_clone",
		  "release the dynptr first" },
		{ "the prog does not allow writes to packet data", "bpf_dynptr_slice_rdwr",
		  "use bpf_dynptr_slice()" },
		{ "R1 must have zero offset", "bpf_obj_drop", "container_of()" },
		{ "R1 is neither owning or non-owning ref", "bpf_refcount_acquire",
		  "whose lock is held" },
		{ "on types with NMI unsafe fields", "bpf_obj_drop", "may run in an NMI" },
		{ "calling kernel function f is not allowed", "f", "built with other options" },
		{ "insn 1 cannot call exception cb directly", "f", "only the kernel may do" },
		{ "f not allowed in rbtree cb", "f", "only compare the two nodes" },
		{ "cannot use BPF_LD_[ABS|IND] within callback", "f", "bpf_skb_load_bytes()" },
		{ "expected uninitialized irq flag as R1", "f", "a variable of its own" },
		{ "R1 is not a pointer to arena or scalar", "f", "pass a pointer into an arena" },
		{ "pointer in R2 isn't map pointer", "f", "has to be a map" },
		{ "func 'bpf_multi_func' doesn't have 2-th argument", "f", "bpf_get_func_ret()" },
		{ "invalid kptr access, R2 type=ptr_ expected=ptr_a", "f",
		  "or change the declaration" },
		{ "the call stack of 8 frames is too deep", "f", "calls nest deeper than" },
		{ "off=0 doesn't point to kptr", "f", "a member that is declared as a kptr" },
		{ "access beyond struct pear at off 8 size 4", "f", "the end of struct pear" },
		{ "not allowed with preemption disabled,\nuse static function instead", "f",
		  "out of that section, or make f() static" },
		{ "css_task_iter is only allowed in bpf_lsm, bpf_iter and sleepable progs", "f",
		  "such as fentry.s" },
		{ "cannot update sockmap in this context", "f",
		  "=> change the map from user space" },
		{ "invalid access to memory, mem_size=1 off=1 size=1\nR0 min value is outside", "f",
		  "which has 1 byte =>" },
	};

	for (size_t i = 0; i < ARRAY_SIZE(cases); i++)
		assert_contains(TOLD(cases[i][0], ANY_IN_R0, kfunc(cases[i][1])), cases[i][2]);
	assert_contains(TOLD("cannot overwrite referenced dynptr", insn_exit()),
			"returns while a dynptr");
}

TEST(test_a_variable_is_called_never_set_up_only_if_no_call_has_had_it)
{
	const char *dynptr = "Expected an initialized dynptr as R1",
		   *iterator = "expected an initialized iter_num as arg #0";

	assert_contains(TOLD(dynptr, ADDRESS_IN(1, -16), kfunc("bpf_dynptr_size")),
			"no call has set it up");
	assert_contains(TOLD(dynptr, ADDRESS_IN(3, -16), kfunc("f"), ADDRESS_IN(1, -16),
			     kfunc("bpf_dynptr_size")),
			"what it wraps has been released");
	assert_contains(TOLD(iterator, ADDRESS_IN(1, -8), kfunc("bpf_iter_num_next")),
			"no call has created it");
}

TEST(test_what_has_ended_a_dynptr_or_the_like_is_named)
{
	const char *dynptr = "Expected an initialized dynptr as R1";

	assert_contains(TOLD(dynptr, ADDRESS_IN(1, -16), ADDRESS_IN(2, -32),
			     kfunc("bpf_dynptr_clone"), ADDRESS_IN(1, -32),
			     kfunc("bpf_ringbuf_submit_dynptr"), ADDRESS_IN(1, -16),
			     kfunc("bpf_dynptr_size")),
			"has released it or a clone");
	assert_contains(TOLD(dynptr, ADDRESS_IN(3, -16), kfunc("f"),
			     insn_store_imm(BPF_B, 10, -1, 0), ADDRESS_IN(1, -16),
			     kfunc("bpf_dynptr_size")),
			"has written to its bytes");
	assert_contains(TOLD("expected an initialized irq flag as R1", ADDRESS_IN(1, -8),
			     kfunc("f"), insn_store_imm(BPF_B, 10, -8, 0), ADDRESS_IN(1, -8),
			     kfunc("f")),
			"has written to it");
	assert_contains(TOLD("expected an initialized iter_num as arg #1", ADDRESS_IN(1, -8),
			     kfunc("bpf_iter_num_destroy"), ADDRESS_IN(2, -8), kfunc("f")),
			"bpf_iter_num_destroy() has destroyed");
}

TEST(test_advice_is_not_given_that_the_path_has_already_made_useless)
{
	const char *leak = "Unreleased reference id=1 alloc_insn=2";

	assert_contains(TOLD(leak, ADDRESS_IN(1, -8), kfunc("bpf_iter_num_new"), ADDRESS_IN(1, -8),
			     kfunc("bpf_local_irq_save"), insn_exit()),
			"can no longer be destroyed");
	assert_contains(TOLD(leak, ANY_IN_R0, ANY_IN_R0, kfunc("bpf_task_acquire"), insn_exit()),
			"on which the result is not NULL");
	assert_contains(TOLD("bpf_spin_lock at off=0 must be held for bpf_rb_root",
			     kfunc("bpf_rbtree_first"), insn_mov(6, 0), kfunc("bpf_spin_unlock"),
			     insn_mov(2, 6), kfunc("bpf_rbtree_remove")),
			"=> move the call before that bpf_spin_unlock()");
	assert_contains(TOLD("cannot be used inside bpf_preempt_disable-ed region",
			     kfunc("bpf_preempt_disable"), kfunc("bpf_preempt_disable"),
			     insn_exit()),
			"each of the 2 sections");
}

TEST(test_a_writable_slice_is_advised_only_where_it_can_be_had)
{
	const char *reason = "R0 cannot write into rdonly_mem";

	assert_contains(TOLD(reason, kfunc("bpf_dynptr_slice"), insn_store_imm(BPF_B, 0, 0, 1)),
			"=> use bpf_dynptr_slice_rdwr()");
	assert_contains(TOLD(reason, kfunc("bpf_dynptr_from_skb"), kfunc("bpf_dynptr_slice"),
			     insn_store_imm(BPF_B, 0, 0, 1)),
			"=> write to a copy");
}

TEST(test_a_node_that_was_inserted_is_not_called_invalid)
{
	ck_assert_int_eq(FINDING("R2 expected pointer to allocated object", ANY_IN_R0,
				 kfunc("bpf_obj_new"), insn_mov(6, 0), insn_mov(2, 6),
				 kfunc("bpf_rbtree_add"), insn_mov(2, 6), kfunc("bpf_rbtree_add"))
				 ->cause,
			 CAUSE_INSERTED);
}

TEST(test_protection_ends_with_the_outermost_section)
{
	const struct finding *finding = FINDING(
		"expected an RCU CS when using bpf_iter_task_next", kfunc("bpf_rcu_read_lock"),
		kfunc("bpf_iter_task_new"), kfunc("bpf_rcu_read_lock"),
		kfunc("bpf_rcu_read_unlock"), kfunc("bpf_rcu_read_unlock"),
		kfunc("bpf_rcu_read_lock"), kfunc("bpf_iter_task_next"));

	ck_assert_int_eq(finding->cause, CAUSE_ITERATOR_UNPROTECTED);
	ck_assert_uint_eq(finding->marks[0].insn, 4);
	first_state = " ; R0=rcu_ptr_task_struct()";
	assert_contains(TOLD("R1 must be a rcu pointer", kfunc("f"), insn_mov(6, 0),
			     kfunc("bpf_preempt_disable"), kfunc("bpf_preempt_enable"),
			     insn_mov(1, 6), kfunc("bpf_task_acquire")),
			"only until bpf_preempt_enable() => stay inside one bpf_rcu_read_lock()");
}

TEST(test_the_state_that_a_lock_has_saved_is_restored_by_unlocking)
{
	assert_contains(TOLD("function calls are not allowed while holding a lock",
			     ADDRESS_IN(2, -8), kfunc("bpf_res_spin_lock_irqsave"),
			     ADDRESS_IN(1, -8), kfunc("bpf_local_irq_restore")),
			"=> drop this call");
}

TEST(test_a_leak_is_mended_whole_and_by_its_type)
{
	first_state = " ; R0=ptr_or_null_cgroup(id=1)";
	assert_contains(TOLD("Unreleased reference id=1 alloc_insn=0",
			     insn_call_helper(BPF_FUNC_kptr_xchg), insn_exit()),
			"unless that result is NULL, pass it to bpf_cgroup_release()");
	assert_contains(
		TOLD("Unreleased reference id=1 alloc_insn=0\nUnreleased reference id=2 alloc_insn=1",
		     kfunc("bpf_get_task_exe_file"), kfunc("bpf_dynptr_from_file"), insn_exit()),
		"what bpf_dynptr_from_file() acquires leaks too");
}

TEST(test_a_moved_context_is_taken_for_memory_only_where_a_helper_wants_that)
{
	assert_contains(TOLD("variable ctx access var_off=(0x0; 0x4) disallowed",
			     insn_call_helper(BPF_FUNC_tail_call)),
			"with nothing added");
	assert_contains(TOLD("dereference of modified ctx ptr R2 off=8 disallowed",
			     insn_call_helper(BPF_FUNC_map_lookup_elem)),
			"copy the data");
}

TEST(test_an_offset_that_is_subtracted_is_not_taken_for_a_fixed_one)
{
	ck_assert_int_eq(FINDING("R6 min value is negative", ANY_IN_R0, insn_mov(6, 10),
				 insn_alu(BPF_SUB, 6, 0), insn_load(BPF_W, 0, 6, 0))
				 ->cause,
			 CAUSE_INDEX_SUBTRACTED);
}

/* A straight path whose instructions each have a line of their own: a file, and a text. */
static struct graft_problem problem_with_lines(const char *reason, const struct bpf_insn insns[3],
					       const char *const lines[3][2], struct arena *arena)
{
	static struct btf *btf;
	static struct finding finding;
	struct bpf_line_info records[3];
	struct listing listing = { insns, 3, .section = "xdp",
				   .lines = { .items = records, .count = 3 } };
	scoped(verifier_log_release) struct verifier_log log = {};
	struct graft_problem problem;

	listing.btf = btf = btf ?: btf__new_empty();
	for (uint32_t i = 0; i < 3; i++)
		records[i] =
			(struct bpf_line_info){ i, btf__add_str(btf, lines[i][0]),
						btf__add_str(btf, lines[i][1]), (i + 1) << 10 | 1 };
	ck_assert_int_eq(
		verifier_log_parse(&log, formatted("0: (00)\n1: (00)\n2: (00)\n%s\n", reason)), 0);
	ck_assert_int_eq(diagnose(&log, &listing, &(struct host){}, &finding), 0);
	ck_assert_int_eq(word_finding(&finding, &listing, arena, &problem), 0);
	return problem;
}

TEST(test_notes_are_on_lines_that_can_be_right)
{
	const struct bpf_insn insns[] = { insn_call_helper(BPF_FUNC_ringbuf_reserve),
					  insn_mov_imm(0, 0), insn_exit() };
	const char *const header[][2] = { { "a.c", "get();" },
					  { "a.c", "n = 0;" },
					  { "a.c", "int BPF_PROG(a)" } };
	const char *const brace[][2] = { { "a.c", "get();" }, { "a.c", "n = 0;" }, { "a.c", "}" } };
	const char *const inlined[][2] = { { "a.c", "get();" },
					   { "b.h", "n = 0;" },
					   { "b.h", "}" } };
	const char *leak = "Unreleased reference id=1 alloc_insn=0";
	scoped(arena_free) struct arena arena = {};
	struct graft_problem problem = problem_with_lines("all is lost", insns, inlined, &arena);

	ck_assert_uint_eq(problem.related_cnt, 1);
	assert_text(problem.related[0].file, "a.c");
	assert_contains(problem.related[0].note, "before b.h:3");
	ck_assert_uint_eq(problem_with_lines(leak, insns, header, &arena).related_cnt, 0);
	ck_assert_uint_eq(problem_with_lines(leak, insns, brace, &arena).related_cnt, 1);
}

TEST(test_a_call_is_not_put_on_a_line_that_has_none)
{
	const struct bpf_insn insns[] = { insn_call_helper(BPF_FUNC_spin_lock), ANY_IN_R0,
					  insn_exit() };
	const char *const own[][2] = { { "a.c", "lock();" }, { "a.c", "f();" }, { "a.c", "}" } };
	const char *const merged[][2] = { { "a.c", "n = 0;" }, { "a.c", "f();" }, { "a.c", "}" } };
	const char *const other[][2] = { { "a.c", "bpf_get_prandom_u32();" },
					 { "a.c", "f();" },
					 { "a.c", "}" } };
	const char *reason = "bpf_spin_unlock is missing";
	scoped(arena_free) struct arena arena = {};

	ck_assert_uint_eq(problem_with_lines(reason, insns, own, &arena).related_cnt, 1);
	ck_assert_uint_eq(problem_with_lines(reason, insns, merged, &arena).related_cnt, 0);
	ck_assert_uint_eq(problem_with_lines(reason, insns, other, &arena).related_cnt, 0);
}

TEST(test_a_line_that_is_not_the_failing_instructions_own_is_said_not_to_be)
{
	const struct bpf_insn unlock[] = { ANY_IN_R0, ANY_IN_R0,
					   insn_call_helper(BPF_FUNC_spin_unlock) };
	const struct bpf_insn sum[] = { ANY_IN_R0, insn_mov(6, 10), insn_alu(BPF_ADD, 6, 0) };
	const char *const lines[][2] = { { "a.c", "f();" },
					 { "a.c", "f();" },
					 { "a.c", "while (more)" } };
	scoped(arena_free) struct arena arena = {};

	assert_contains(problem_with_lines("unlock without taking a lock", unlock, lines, &arena)
				.where.note,
			"no line of its own");
	assert_contains(
		problem_with_lines("math between fp pointer and register with unbounded min value",
				   sum, lines, &arena)
			.where.note,
		"ahead of its use");
}

TEST(test_a_trap_that_the_source_asks_for_is_not_blamed_on_a_variable)
{
	const struct bpf_insn insns[] = { ANY_IN_R0, ANY_IN_R0, kfunc("__bpf_trap") };
	const char *const lines[][2] = { { "a.c", "f();" },
					 { "a.c", "f();" },
					 { "a.c", "__builtin_trap();" } };
	scoped(arena_free) struct arena arena = {};

	assert_text(problem_with_lines("due to uninitialized variable?", insns, lines, &arena).id,
		    "invalid-code");
}

TEST(test_a_kfunc_is_named_as_its_macro_is)
{
	struct finding finding = { CAUSE_KFUNC_BARRED, .insn = NO_INSN };

	finding_set_function(&finding, "call", "bpf_obj_new_impl");
	assert_contains(told(&finding, &(struct listing){}), "offer bpf_obj_new() as");
}

/* The column is that of the '^', which is no part of the line. */
static const struct graft_line *line_at(const char *marked)
{
	static struct graft_line line;
	int before = (int)strcspn(marked, "^");

	line = (struct graft_line){ .column = before + 1,
				    .text = formatted("%.*s%s", before, marked,
						      marked + before + 1) };
	return &line;
}

#define assert_name(name, expected) assert_text(formatted("%s", (name).text), expected)

TEST(test_names_are_read_from_the_line_or_not_at_all)
{
	assert_name(source_access(line_at("x = a->b[i + 1]->^c.d;")).pointer, "a->b[i + 1]");
	assert_name(source_access(line_at("\te->name[at[0]] ^= 0;")).index, "at[0]");
	assert_name(source_access(line_at("\t*count ^+= 2;")).pointer, "count");
	assert_name(source_access(line_at("if (^bpf_ntohs(eth->h_proto))")).whole, "eth->h_proto");
	assert_name(source_access(line_at("n = ((struct a *)p)->^x;")).pointer, "");
	assert_name(source_access(line_at("n = ^max(a->x, b->x);")).pointer, "");
	assert_name(source_assignee(line_at("struct a *p = (void *)^get(1);")), "p");
	assert_name(source_assignee(line_at("if (p == ^get(1))")), "");
	assert_name(source_argument(line_at("^put(\",\", (void *)&a[f(1, 2)], n)"), "put", 2),
		    "&a[f(1, 2)]");
	assert_name(source_argument(line_at("^put((void *)&a->b + 8);"), "put", 1),
		    "(void *)&a->b + 8");
	assert_name(source_argument(line_at("^put(a,"), "put", 2), "");
}

#define checked_in(line, end) source_compared_with_end(line_at(line), end)

TEST(test_a_checked_pointer_is_read_from_the_line_or_not_at_all)
{
	assert_name(checked_in("if ((void *)(ip + 1) + 20 ^> limit)", "limit"),
		    "(void *)(ip + 1) + 20");
	assert_name(checked_in("if (^n < 2 || c->end <= &p[n >> 1] && x)", ""), "&p[n >> 1]");
	assert_name(checked_in("if (^p + (n << 2) >= c->end || !p)", "data_end"), "p + (n << 2)");
	assert_name(checked_in("if (ip_end ^> end)", "end"), "ip_end");
	assert_name(checked_in("if (p > end || q ^> end)", "end"), "q");
	assert_name(checked_in("if (^p > end || q > end)", "end"), "");
	assert_name(checked_in("\t1) + 4 ^> end)", "end"), "");
	ck_assert(source_uses("copy(eth->h_dest)", "eth"));
	ck_assert(!source_uses("ctx->data + data_end + my_data", "data"));
}
