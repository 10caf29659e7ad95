/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * Distributes the records of .BTF.ext (func_info, line_info and CO-RE), which are stored by
 * section, to the functions that they belong to.
 */
#include "parse/parser.h"

#include "btf/ext.h"
#include "insn/insn.h"

static uint32_t *insn_of(void *items, size_t size, size_t index)
{
	return (uint32_t *)((char *)items + index * size);
}

static int compare_insns(const void *left, const void *right)
{
	return COMPARE(*(const uint32_t *)left, *(const uint32_t *)right);
}

int parser_distribute(struct parser *parser, uint32_t section, void *items, size_t count,
		      size_t size, run_receiver give, void *context)
{
	const struct function *previous = NULL;
	size_t first = 0, end = 0;

	sort_items(items, count, size, compare_insns);
	vector_for_each(function, &parser->sections[section].functions) {
		/* An alias of the previous function gets the same items. */
		if (!previous || previous->start != function->start || !previous->insn_count) {
			for (first = end; first < count; first++)
				if (*insn_of(items, size, first) >= function->start)
					break;
			for (end = first; end < count; end++) {
				uint32_t *insn = insn_of(items, size, end);

				if (*insn - function->start >= function->insn_count)
					break;
				*insn -= function->start;
			}
		}
		if (end > first &&
		    give(function, insn_of(items, size, first), end - first, context))
			return parser->diag->code;
		previous = function;
	}
	return 0;
}

struct delivery {
	struct parser *parser;
	enum btf_ext_part part;
	uint32_t record_size;
};

static int give_co_re(const struct delivery *delivery, struct function *function, void *run,
		      uint32_t count)
{
	struct description *description = delivery->parser->description;
	struct co_re_record *records = vector_extend(&description->co_re, count);

	if (!records)
		return diag_no_memory(delivery->parser->diag);
	for (uint32_t i = 0; i < count; i++) {
		const struct bpf_core_relo *given = (void *)insn_of(run, delivery->record_size, i);

		records[i] = (struct co_re_record){
			.function = function - description->functions.items,
			.insn = given->insn_off,
			.type_id = given->type_id,
			.access = given->access_str_off,
			.kind = given->kind,
		};
	}
	function->co_re.count = count;
	return 0;
}

static int give_records(struct function *function, void *run, uint32_t count, void *context)
{
	const struct delivery *delivery = context;
	bool is_co_re = delivery->part == BTF_EXT_CO_RE;
	struct records *records =
		&function->records[delivery->part == BTF_EXT_LINES ? LINE_RECORDS
								   : FUNCTION_RECORDS];

	if (is_co_re ? function->co_re.count : records->count)
		return malformed(delivery->parser, ".BTF.ext describes function '%s' twice",
				 function->name);
	if (is_co_re)
		return give_co_re(delivery, function, run, count);
	*records = (struct records){ run, count };
	return 0;
}

static int read_block(struct delivery *delivery, const struct btf_ext_block *block)
{
	struct parser *parser = delivery->parser;
	const char *name = btf_name(parser->description->btf, block->section_name);
	const uint32_t *section = name_table_find(&parser->section_names, name);

	if (!section)
		return 0;
	if (parser->sections[*section].has_namesake)
		return parser_refuse_namesakes(parser, name);
	for (uint32_t i = 0; i < block->count; i++) {
		uint32_t *offset = insn_of(block->records, delivery->record_size, i);

		if (*offset % INSN_SIZE)
			return malformed(parser, ".BTF.ext points inside an instruction of '%s'",
					 name);
		*offset /= INSN_SIZE;
	}
	return parser_distribute(parser, *section, block->records, block->count,
				 delivery->record_size, give_records, delivery);
}

int parse_records(struct parser *parser)
{
	struct description *description = parser->description;
	const struct btf_ext *ext = description->btf_ext;

	if (!ext)
		return 0;
	description->record_sizes[FUNCTION_RECORDS] = ext->tables[BTF_EXT_FUNCTIONS].record_size;
	description->record_sizes[LINE_RECORDS] = ext->tables[BTF_EXT_LINES].record_size;
	for (enum btf_ext_part part = 0; part < BTF_EXT_PARTS; part++) {
		struct delivery delivery = { parser, part, ext->tables[part].record_size };

		vector_for_each(block, &ext->tables[part])
			if (read_block(&delivery, block))
				return parser->diag->code;
	}
	/* The vector may have moved while it grew, so only now can functions point into it. */
	vector_for_each(record, &description->co_re) {
		struct function *function = &description->functions.items[record->function];

		if (!function->co_re.items)
			function->co_re.items = record;
	}
	return 0;
}
