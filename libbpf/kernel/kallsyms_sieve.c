/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * Most of the cost of /proc/kallsyms is the kernel's formatting of each line. Since Linux 6.0 a BPF
 * iterator can walk the same table. This file generates one that compares the first eight bytes of
 * each name with the patterns, and prints only the symbols that match.
 */
#include "kernel/kallsyms_sieve.h"

#include "base/file.h"
#include "base/text.h"
#include "btf/types.h"
#include "insn/emit.h"
#include "sys/bpf.h"

/* Each pattern costs every symbol a comparison. */
enum { PATTERN_LIMIT = 128, OUTPUT_LIMIT = 256 << 20 };

/*
 * The fields that are read from the kernel's struct kallsym_iter. An output line has the first
 * five, in this order. FIRST_NAME is the address again, printed with %ps.
 */
enum field { ADDRESS, TYPE, MODULE, NAME, FIRST_NAME, MAY_SHOW, FIELD_COUNT };

static const char *const field_names[FIELD_COUNT] = {
	[ADDRESS] = "value", [TYPE] = "type",	     [MODULE] = "module_name",
	[NAME] = "name",     [FIRST_NAME] = "value", [MAY_SHOW] = "show_value",
};

static const char line_format[24] = "%llx %c %s %s %ps\n";

struct iterator_layout {
	uint32_t hook_id; /* the BTF ID of bpf_iter_ksym(), which selects this kind of iterator */
	int16_t offsets[FIELD_COUNT];
};

static bool find_fields(const struct btf *btf, const struct btf_type *symbol, int16_t *offsets)
{
	size_t found = 0;

	for (uint32_t i = 0; btf_is_struct(symbol) && i < btf_vlen(symbol); i++) {
		const char *name = btf_name(btf, btf_members(symbol)[i].name_off);

		for (size_t field = 0; field < FIELD_COUNT; field++) {
			if (text_equal(name, field_names[field])) {
				offsets[field] = (int16_t)(btf_member_bit_offset(symbol, i) / 8);
				found++;
			}
		}
	}
	return found == FIELD_COUNT;
}

/*
 * Finds struct kallsym_iter through the second parameter of bpf_iter_ksym(). Returns 1, 0 if the
 * kernel lacks it, or an error if memory or descriptors ran out.
 */
static int find_layout(struct kernel_types *types, struct iterator_layout *layout)
{
	const struct btf_type *type;
	struct kernel_type hook;
	DIAG(absence);
	int found = kernel_types_find(types, "vmlinux", "bpf_iter_ksym", BTF_KIND_FUNC, &hook,
				      &absence);

	if (found <= 0)
		return is_shortage(found) ? found : 0;
	layout->hook_id = hook.id;
	type = btf_skip(hook.btf, btf_type_at(hook.btf, hook.id)->type, NULL);
	if (!btf_is_func_proto(type) || btf_vlen(type) != 2)
		return 0;
	type = btf_skip(hook.btf, btf_params(type)[1].type, NULL);
	return btf_is_ptr(type) &&
	       find_fields(hook.btf, btf_skip(hook.btf, type->type, NULL), layout->offsets);
}

enum {
	CONTEXT = BPF_REG_1, /* points to two pointers: the bpf_iter_meta, and the symbol or NULL */
	SYMBOL = BPF_REG_2,
	START = BPF_REG_3, /* the first eight bytes of the symbol's name */
	LEFT = BPF_REG_4,
	RIGHT = BPF_REG_5,
};

static void emit_comparison(struct emitter *code, const char *pattern, struct label match)
{
	size_t length = MIN(strcspn(pattern, "*?"), sizeof(uint64_t));
	uint64_t mask = 0, start = 0;

	memset(&mask, 0xff, length);
	memcpy(&start, pattern, length);
	emit_constant(code, LEFT, mask);
	emit(code, insn_alu(BPF_AND, LEFT, START));
	emit_constant(code, RIGHT, start);
	emit_branch(code, BPF_JEQ, LEFT, RIGHT, match);
}

static void emit_printing(struct emitter *code, const int16_t *offsets)
{
	enum { FORMAT_AT = -(int)sizeof(line_format), ARGUMENTS_SIZE = 8 * (FIRST_NAME + 1) };
	enum { ARGUMENTS_AT = FORMAT_AT - ARGUMENTS_SIZE };

	for (int at = 0; at < (int)sizeof(line_format); at += sizeof(int32_t)) {
		int32_t word;

		memcpy(&word, line_format + at, sizeof(word));
		emit(code, insn_store_imm(BPF_W, BPF_REG_10, (int16_t)(FORMAT_AT + at), word));
	}
	for (int field = 0; field <= FIRST_NAME; field++) {
		if (field == MODULE || field == NAME)
			emit_address(code, LEFT, SYMBOL, offsets[field]);
		else
			emit(code, insn_load(field == TYPE ? BPF_B : BPF_DW, LEFT, SYMBOL,
					     offsets[field]));
		emit(code,
		     insn_store(BPF_DW, BPF_REG_10, (int16_t)(ARGUMENTS_AT + 8 * field), LEFT));
	}
	/* The first field of struct bpf_iter_meta is the seq_file to print to. */
	emit(code, insn_load(BPF_DW, BPF_REG_1, CONTEXT, 0));
	emit(code, insn_load(BPF_DW, BPF_REG_1, BPF_REG_1, 0));
	emit_address(code, BPF_REG_2, BPF_REG_10, FORMAT_AT);
	emit(code, insn_mov_imm(BPF_REG_3, sizeof(line_format)));
	emit_address(code, BPF_REG_4, BPF_REG_10, ARGUMENTS_AT);
	emit(code, insn_mov_imm(BPF_REG_5, ARGUMENTS_SIZE));
	emit(code, insn_call_helper(BPF_FUNC_seq_printf));
}

/*
 * Like /proc/kallsyms, the iterator respects `show_value`: it prints nothing if the kernel hides
 * addresses from this process.
 */
static int emit_iterator(struct emitter *code, const struct symbol_sieve *sieve,
			 const int16_t *offsets)
{
	struct label match = emit_new_label(code), done = emit_new_label(code);

	emit(code, insn_load(BPF_DW, SYMBOL, CONTEXT, sizeof(uint64_t)));
	emit_branch_imm(code, BPF_JEQ, SYMBOL, 0, done);
	emit(code, insn_load(BPF_DW, START, SYMBOL, offsets[NAME]));
	for (size_t i = 0; i < sieve->pattern_count; i++)
		emit_comparison(code, sieve->patterns[i], match);
	emit_jump(code, done);

	emit_label(code, match);
	emit(code, insn_load(BPF_W, LEFT, SYMBOL, offsets[MAY_SHOW]));
	emit_branch_imm(code, BPF_JEQ, LEFT, 0, done);
	emit_printing(code, offsets);

	emit_label(code, done);
	emit(code, insn_mov_imm(BPF_REG_0, 0));
	emit(code, insn_exit());
	return emit_finish(code);
}

static int load_iterator(const struct symbol_sieve *sieve, const struct iterator_layout *layout)
{
	scoped(emitter_free) struct emitter code = {};
	int err = emit_iterator(&code, sieve, layout->offsets);
	BPF_REQUEST(request, attach_btf_id);

	if (err)
		return err;
	request.attr.prog_type = BPF_PROG_TYPE_TRACING;
	request.attr.expected_attach_type = BPF_TRACE_ITER;
	request.attr.attach_btf_id = layout->hook_id;
	request.attr.insns = pointer_to_u64(code.insns.items);
	request.attr.insn_cnt = code.insns.count;
	request.attr.license = pointer_to_u64("Dual BSD/GPL");
	text_copy(request.attr.prog_name, sizeof(request.attr.prog_name), "graft_symbols");
	return sys_bpf_load_program(&request, SYS_BPF_LOAD_ATTEMPTS);
}

/*
 * Returns a descriptor from which the iterator's output is read. It keeps the program alive, so the
 * link can be closed.
 */
static int open_iterator(int program_fd)
{
	BPF_REQUEST(linking, link_create.flags);
	BPF_REQUEST(opening, iter_create.flags);
	auto_close int link = -1;

	linking.attr.link_create.prog_fd = program_fd;
	linking.attr.link_create.attach_type = BPF_TRACE_ITER;
	link = sys_bpf_fd(BPF_LINK_CREATE, &linking);
	opening.attr.iter_create.link_fd = link;
	return link < 0 ? link : sys_bpf_fd(BPF_ITER_CREATE, &opening);
}

static int run_iterator(const struct symbol_sieve *sieve, const struct iterator_layout *layout,
			void **text, size_t *size)
{
	auto_close int program = load_iterator(sieve, layout);
	auto_close int output = program < 0 ? program : open_iterator(program);

	return output < 0 ? output : file_read_fd(output, OUTPUT_LIMIT, text, size);
}

static int visit_line(const struct symbol_sieve *sieve, char *line, uint64_t *last_address)
{
	char *fields[FIRST_NAME + 1];
	struct kernel_symbol symbol;
	int err = 0;

	for (size_t i = 0; i < ARRAY_SIZE(fields); i++)
		fields[i] = strsep(&line, " ");
	if (!fields[FIRST_NAME])
		return 0;
	symbol = (struct kernel_symbol){ .address = strtoull(fields[ADDRESS], NULL, 16),
					 .type = *fields[TYPE],
					 .name = fields[FIRST_NAME],
					 .name_length = strlen(fields[FIRST_NAME]),
					 .module = *fields[MODULE] ? fields[MODULE] : NULL };
	if (symbol.address != *last_address && !text_equal(symbol.name, fields[NAME]))
		err = sieve->visit(&symbol, sieve->context);
	*last_address = symbol.address;
	symbol.name = fields[NAME];
	symbol.name_length = strlen(symbol.name);
	return err ?: sieve->visit(&symbol, sieve->context);
}

static bool is_worth_it(const struct symbol_sieve *sieve)
{
	for (size_t i = 0; i < sieve->pattern_count; i++)
		if (!strcspn(sieve->patterns[i], "*?"))
			return false;
	return sieve->pattern_count && sieve->pattern_count <= PATTERN_LIMIT;
}

int kallsyms_sift(const struct symbol_sieve *sieve, struct kernel_types *types, struct diag *diag)
{
	struct iterator_layout layout = {};
	auto_free void *text = NULL;
	uint64_t last_address = 0;
	size_t size = 0;
	int result = is_worth_it(sieve) ? find_layout(types, &layout) : 0;

	if (result > 0)
		result = run_iterator(sieve, &layout, &text, &size);
	if (is_shortage(result))
		return diag_system(diag, result, "cannot search the kernel's symbols");
	if (result < 0 || !size)
		return 0;
	for (char *rest = text; rest && !result;)
		result = visit_line(sieve, strsep(&rest, "\n"), &last_address);
	return result ?: 1;
}
