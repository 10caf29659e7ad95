/* SPDX-License-Identifier: BSD-2-Clause */
/* Looks up an instruction's line, function, callee and variables in a listing. */
#include "verifier/listing.h"

#include "base/text.h"
#include "btf/kinds.h"
#include "insn/insn.h"
#include "kernel/names.h"
#include "verifier/source_text.h"

void listing_release(struct listing *listing)
{
	vector_free(&listing->lines);
	vector_free(&listing->functions);
	vector_free(&listing->symbols);
	vector_free(&listing->locals);
	vector_free(&listing->inlinings);
}

const struct bpf_insn *listing_insn(const struct listing *listing, uint32_t insn)
{
	static const struct bpf_insn nothing = { .code = BPF_JMP | BPF_JA };

	return insn < listing->count ? &listing->insns[insn] : &nothing;
}

struct graft_line listing_line(const struct listing *listing, uint32_t insn)
{
	const struct bpf_line_info *records = listing->lines.items;
	size_t after = PARTITION_POINT(i, listing->lines.count, records[i].insn_off <= insn);
	bool is_exact = true;

	/* The compiler gives line 0 to code that belongs to no line. */
	for (; after && !BPF_LINE_INFO_LINE_NUM(records[after - 1].line_col); after--)
		is_exact = false;
	if (!after || !listing->btf || insn >= listing->count)
		return (struct graft_line){ .text = "", .note = "" };
	return (struct graft_line){
		.file = btf_name(listing->btf, records[after - 1].file_name_off),
		.line = BPF_LINE_INFO_LINE_NUM(records[after - 1].line_col),
		.column = is_exact ? BPF_LINE_INFO_LINE_COL(records[after - 1].line_col) : 0,
		.text = btf_name(listing->btf, records[after - 1].line_off),
		.note = "",
	};
}

struct graft_line listing_line_naming(const struct listing *listing, uint32_t insn,
				      const char *name)
{
	const struct bpf_line_info *records = listing->lines.items;
	size_t next = PARTITION_POINT(i, listing->lines.count, records[i].insn_off <= insn);
	struct graft_line own = listing_line(listing, insn), following = own;
	const char *dot = strrchr(name, '.'), *word = dot ? dot + 1 : name;

	if (strstr(own.text, word))
		return own;
	/* A line has a record for each of its expressions. */
	while (next < listing->lines.count && following.line == own.line)
		following = listing_line(listing, records[next++].insn_off);
	return strstr(following.text, word) ? following : own;
}

bool listing_is_in_header(const struct listing *listing, uint32_t insn)
{
	return text_ends_with(listing_line(listing, insn).file ?: "", ".h");
}

const struct listed_function *listing_function(const struct listing *listing, uint32_t insn)
{
	const struct listed_function *functions = listing->functions.items;
	size_t at = PARTITION_POINT(i, listing->functions.count, functions[i].end <= insn);

	return at < listing->functions.count ? &functions[at] : NULL;
}

const struct listed_symbol *listing_symbol(const struct listing *listing, uint32_t insn)
{
	const struct listed_symbol *symbols = listing->symbols.items;
	size_t at = PARTITION_POINT(i, listing->symbols.count, symbols[i].insn < insn);

	return at < listing->symbols.count && symbols[at].insn == insn ? &symbols[at] : NULL;
}

const struct btf_type *listing_prototype(const struct listing *listing, uint32_t insn)
{
	const struct listed_function *function = listing_function(listing, insn);
	const struct btf_type *type;

	if (!function || !listing->btf)
		return NULL;
	type = btf_skip(listing->btf, function->type_id, NULL);
	type = btf_is_func(type) ? btf_skip(listing->btf, type->type, NULL) : &btf_void;
	return btf_is_func_proto(type) ? type : NULL;
}

const struct inlining *listing_inlining(const struct listing *listing, uint32_t insn)
{
	const struct inlining *found = NULL;

	vector_for_each(inlining, &listing->inlinings)
		if (insn >= inlining->start && insn < inlining->end)
			found = inlining;
	return found;
}

struct graft_line listing_inlining_line(const struct listing *listing, uint32_t insn)
{
	const struct listed_function *function = listing_function(listing, insn);
	const struct inlining *inlining = listing_inlining(listing, insn);
	struct graft_line call = { .text = "", .note = "" };

	if (!function || !inlining)
		return call;
	for (uint32_t at = function->start; at < function->end && !call.file; at++)
		if (!listing_is_in_header(listing, at))
			call.file = listing_line(listing, at).file;
	call.line = inlining->line;
	vector_for_each(record, &listing->lines) {
		struct graft_line line = listing_line(listing, record->insn_off);

		if (line.file == call.file && line.line == call.line)
			call.text = line.text;
	}
	return call;
}

const char *listing_callee(const struct listing *listing, uint32_t insn)
{
	const struct bpf_insn *call = listing_insn(listing, insn);
	const struct listed_symbol *symbol = listing_symbol(listing, insn);
	const struct listed_function *function;

	if (!insn_is_call(call))
		return "";
	if (symbol)
		return symbol->name;
	if (!insn_is_subprogram_call(call))
		return insn_is_helper_call(call) ? helper_name(call->imm).name ?: "" : "";
	function = listing_function(listing, (uint32_t)insn_target(call, insn));
	return function ? function->name : "";
}

/* Variables whose lifetimes do not overlap may share their bytes. Then neither can be named. */
const struct local *listing_local_at(const struct listing *listing, uint32_t insn, int64_t offset)
{
	const struct local *found = NULL;

	vector_for_each(local, &listing->locals) {
		if (!local->on_stack || insn < local->start || insn >= local->end ||
		    offset < local->offset || offset - local->offset >= (int64_t)local->size)
			continue;
		if (found && strcmp(found->name, local->name) != 0)
			return NULL;
		found = local;
	}
	return found;
}

static bool holds(const struct btf *btf, uint32_t type_id, int64_t start, int64_t offset)
{
	return offset >= start && offset - start < btf_size_of(btf, type_id, NULL);
}

/* Moves `part` to the variable, member or element that holds `offset`, and returns its type. */
static uint32_t descend(const struct btf *btf, const struct btf_type *type, int64_t offset,
			struct extent *part)
{
	for (uint32_t i = 0; btf_is_datasec(type) && i < btf_vlen(type); i++) {
		const struct btf_var_secinfo *entry = &btf_var_secinfos(type)[i];
		const struct btf_type *variable = btf_skip(btf, entry->type, NULL);

		if (btf_is_var(variable) && holds(btf, variable->type, entry->offset, offset)) {
			*part = (struct extent){ .name = btf_name(btf, variable->name_off),
						 entry->offset };
			return variable->type;
		}
	}
	for (uint32_t i = 0; btf_is_struct(type) && i < btf_vlen(type); i++) {
		const struct btf_member *member = &btf_members(type)[i];
		int64_t start = part->start + btf_member_bit_offset(type, i) / 8;

		if (holds(btf, member->type, start, offset)) {
			*part = (struct extent){ .name = btf_name(btf, member->name_off), start };
			return member->type;
		}
	}
	if (!btf_is_array(type) || !part->element_size)
		return 0;
	part->start += (offset - part->start) / part->element_size * part->element_size;
	return btf_array(type)->type;
}

static bool mentions(const char *expression, const char *name)
{
	for (const char *at = expression; *name && (at = strstr(at, name)); at++)
		if ((at == expression || !is_word_character(at[-1])) &&
		    !is_word_character(at[strlen(name)]))
			return true;
	return false;
}

struct extent listing_extent(const struct listing *listing, uint32_t type_id, int64_t offset,
			     uint64_t stride, const char *expression)
{
	const struct btf *btf = listing->btf;
	struct extent part = { .name = "" }, found = {};
	bool is_element = false, is_variable = false;

	for (int depth = 0; btf && type_id && depth < BTF_CHAIN_LIMIT; depth++) {
		const struct btf_type *type = btf_skip(btf, type_id, NULL);
		bool is_array = btf_is_array(type);

		part.size = btf_size_of(btf, type_id, NULL);
		part.element_size =
			is_array ? MAX(btf_size_of(btf, btf_array(type)->type, NULL), 0) : 0;
		if (offset < part.start ||
		    (depth == 0 && !btf_is_datasec(type) && offset >= part.size))
			break;
		if ((*expression ? mentions(expression, part.name)
				 : is_variable ||
					   (*part.name && offset - part.start < (int64_t)stride)) &&
		    (stride ? part.element_size == stride : is_array || !is_element))
			found = part;
		is_element = is_array;
		is_variable = btf_is_datasec(type);
		type_id = descend(btf, type, offset, &part);
	}
	return found;
}

uint32_t code_stack_depth(const struct bpf_insn *insns, uint32_t count)
{
	bool holds_frame[16] = { [BPF_REG_10] = true };
	int64_t lowest = 0;

	for (const struct bpf_insn *insn = insns; insn < insns + count; insn++) {
		bool is_load = BPF_CLASS(insn->code) == BPF_LDX;

		if ((is_load && insn->src_reg == BPF_REG_10) ||
		    (insn_is_store(insn) && insn->dst_reg == BPF_REG_10))
			lowest = MIN(lowest, insn->off);
		if (insn_adds_constant(insn) && holds_frame[insn->dst_reg])
			lowest = MIN(lowest, insn->imm);
		if (is_load || insn_is_arithmetic(insn))
			holds_frame[insn->dst_reg] = insn->code == (BPF_ALU64 | BPF_MOV | BPF_X) &&
						     insn->src_reg == BPF_REG_10;
	}
	return (uint32_t)round_up(-lowest, 8);
}
