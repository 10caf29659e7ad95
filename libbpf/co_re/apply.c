/* SPDX-License-Identifier: BSD-2-Clause */
/* Writes the result of a CO-RE relocation into the instruction that it belongs to. */
#include <inttypes.h>

#include "co_re/resolve.h"
#include "insn/insn.h"

static int poison(struct bpf_insn *insn)
{
	/* The verifier refuses the second half of a wide load on its own, even in dead code. */
	if (insn_is_wide_load(insn))
		insn[1] = insn_call_helper(CO_RE_POISON);
	*insn = insn_call_helper(CO_RE_POISON);
	return CO_RE_POISONED;
}

/* Checks that the instruction holds the value that the object's own BTF predicts. */
static int check_holds(const struct co_re_patch *patch, int64_t held, struct diag *diag)
{
	if (!patch->own.predictable || (uint64_t)held == patch->own.number)
		return 0;
	return diag_fail(diag, -EINVAL,
			 "the code and the BTF of the object disagree: the instruction holds "
			 "%" PRId64 ", not %" PRId64,
			 held, (int64_t)patch->own.number);
}

static int patch_immediate(const struct co_re_patch *patch, struct bpf_insn *insn,
			   struct diag *diag)
{
	int err = check_holds(patch, insn->imm, diag);

	if (err)
		return err;
	insn->imm = (int32_t)patch->target.number;
	return CO_RE_PATCHED;
}

static int patch_wide_load(const struct co_re_patch *patch, struct bpf_insn *insn,
			   struct diag *diag)
{
	int err = check_holds(patch, (int64_t)((uint64_t)insn[1].imm << 32 | (uint32_t)insn->imm),
			      diag);

	if (err)
		return err;
	insn[0].imm = (int32_t)patch->target.number;
	insn[1].imm = (int32_t)(patch->target.number >> 32);
	return CO_RE_PATCHED;
}

static int resize_access(const struct co_re_patch *patch, struct bpf_insn *insn, struct diag *diag)
{
	int width = insn_width_of_size(patch->target.access_size);

	if (insn_access_size(insn) != patch->own.access_size || width < 0)
		return diag_fail(diag, -EINVAL,
				 "cannot resize an access of %u bytes: the field has %u in the "
				 "object and %u in the kernel",
				 insn_access_size(insn), patch->own.access_size,
				 patch->target.access_size);
	insn->code = BPF_CLASS(insn->code) | BPF_MODE(insn->code) | width;
	return 0;
}

static int patch_access(const struct co_re_patch *patch, struct bpf_insn *insn, struct diag *diag)
{
	int err = check_holds(patch, insn->off, diag);

	if (err)
		return err;
	if (patch->target.number > INT16_MAX) {
		diag_fail(diag, -ERANGE,
			  "a load or store cannot reach the field: its offset, %" PRIu64
			  ", is above %d",
			  patch->target.number, INT16_MAX);
		return diag_hint(diag, "read it with bpf_core_read()");
	}
	if (!co_re_can_access(patch))
		return poison(insn);
	if (patch->own.access_size != patch->target.access_size)
		err = resize_access(patch, insn, diag);
	if (err)
		return err;
	insn->off = (int16_t)patch->target.number;
	return CO_RE_PATCHED;
}

/* `room` counts the instructions from this one to the function's end. */
static bool takes_relocation(const struct bpf_insn *insn, size_t room)
{
	switch (BPF_CLASS(insn->code)) {
	case BPF_ALU:
	case BPF_ALU64:
		return BPF_SRC(insn->code) == BPF_K;
	case BPF_LD:
		return insn_is_wide_load(insn) && !insn->src_reg && !insn->off && room > 1 &&
		       !insn[1].code && !insn[1].dst_reg && !insn[1].src_reg && !insn[1].off;
	case BPF_LDX:
	case BPF_ST:
	case BPF_STX:
		return true;
	default:
		return false;
	}
}

int co_re_apply(const struct co_re_patch *patch, struct bpf_insn *insn, size_t room,
		struct diag *diag)
{
	if (!takes_relocation(insn, room))
		return diag_fail(diag, -EINVAL,
				 "its instruction, with opcode %#04x, cannot be relocated",
				 insn->code);
	if (patch->missing)
		return poison(insn);
	if (insn_is_wide_load(insn))
		return patch_wide_load(patch, insn, diag);
	if (BPF_CLASS(insn->code) == BPF_ALU || BPF_CLASS(insn->code) == BPF_ALU64)
		return patch_immediate(patch, insn, diag);
	return patch_access(patch, insn, diag);
}
