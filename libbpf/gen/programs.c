/* SPDX-License-Identifier: BSD-2-Clause */
/* The steps of a loader that load BTF and programs. */
#include <string.h>

#include "btf/open.h"
#include "gen/generator.h"

int generate_btf(struct backend *backend, struct btf *btf,
		 struct bpf_btf_load_opts *options maybe_unused, int *fd maybe_unused)
{
	struct generator *generator = generator_of(backend);
	struct script *script = &generator->script;
	place attributes = data_add_attributes(script, btf_log_level);
	uint32_t size;
	const void *raw = btf_raw(btf, script->big_endian, &size);

	if (!raw)
		return -ENOMEM;
	generator->btf_fd = data_make_temporary(script, data_add_descriptors(script, 1));
	generator->has_btf = true;
	script->subject = generator->object->name;

	data_set_attribute(script, attributes, btf_size, size);
	step_store_address(script, ATTRIBUTE(attributes, btf), data_add(script, raw, size));
	step_pass_log(script, ATTRIBUTE(attributes, btf_log_level),
		      ATTRIBUTE(attributes, btf_log_size), ATTRIBUTE(attributes, btf_log_buf));
	step_bpf(script, BPF_BTF_LOAD, attributes, ATTRIBUTES_SIZE(btf_log_level));
	step_store(script, BPF_W, generator->btf_fd, BPF_REG_0);
	return script_error(script);
}

/* Records consist of 32-bit fields only, so they can be byte-swapped as words. */
static void pass_records(struct script *script, place address, const void *records, size_t count,
			 size_t size)
{
	if (count)
		step_store_address(script, address, data_add_words(script, records, count * size));
}

static void pass_source_records(struct script *script, place attributes,
				const struct bpf_prog_load_opts *options)
{
	data_set_attribute(script, attributes, func_info_cnt, options->func_info_cnt);
	data_set_attribute(script, attributes, func_info_rec_size, options->func_info_rec_size);
	pass_records(script, ATTRIBUTE(attributes, func_info), options->func_info,
		     options->func_info_cnt, options->func_info_rec_size);

	data_set_attribute(script, attributes, line_info_cnt, options->line_info_cnt);
	data_set_attribute(script, attributes, line_info_rec_size, options->line_info_rec_size);
	pass_records(script, ATTRIBUTE(attributes, line_info), options->line_info,
		     options->line_info_cnt, options->line_info_rec_size);
}

/* Passes the CO-RE records on, for the kernel to apply. It can do that from Linux 5.17 on. */
static int pass_co_re(struct generator *generator, place attributes, const struct linked_code *code)
{
	const struct function *functions = generator->object->description.functions.items;
	struct script *script = &generator->script;
	auto_vector VECTOR(struct bpf_core_relo) records = {};

	vector_for_each(placement, &code->placements) {
		vector_for_each(record, &functions[placement->function].co_re) {
			struct bpf_core_relo placed = {
				.insn_off = (placement->start + record->insn) * INSN_SIZE,
				.type_id = record->type_id,
				.access_str_off = record->access,
				.kind = record->kind,
			};

			if (vector_push(&records, placed))
				return -ENOMEM;
		}
	}
	if (!records.count)
		return 0;
	data_set_attribute(script, attributes, core_relo_cnt, records.count);
	data_set_attribute(script, attributes, core_relo_rec_size, sizeof(*records.items));
	pass_records(script, ATTRIBUTE(attributes, core_relos), records.items, records.count,
		     sizeof(*records.items));
	return 0;
}

static void find_target(struct script *script, place attributes, const struct bpf_program *program)
{
	const char *name = program->target.name;
	bool is_tracepoint = program->expected_attach_type == BPF_TRACE_RAW_TP;

	step_find_type(script, name, strlen(name),
		       is_tracepoint ? BTF_KIND_TYPEDEF : BTF_KIND_FUNC);
	step_check(script);
	step_store(script, BPF_W, ATTRIBUTE(attributes, attach_btf_id), BPF_REG_0);
	step_keep_module(script, data_add_descriptors(script, 1));
	step_store(script, BPF_W, ATTRIBUTE(attributes, attach_btf_obj_fd), BPF_REG_1);
}

static place describe_program(struct script *script, const struct bpf_program *program,
			      const struct bpf_prog_load_opts *options)
{
	place attributes = data_add_attributes(script, core_relo_rec_size);

	data_set_name(script, ATTRIBUTE(attributes, prog_name), program->name);
	data_set_attribute(script, attributes, prog_type, program->type);
	data_set_attribute(script, attributes, expected_attach_type, options->expected_attach_type);
	data_set_attribute(script, attributes, attach_btf_id, options->attach_btf_id);
	data_set_attribute(script, attributes, prog_flags, options->prog_flags);
	data_set_attribute(script, attributes, prog_ifindex, options->prog_ifindex);
	data_set_attribute(script, attributes, kern_version, options->kern_version);
	return attributes;
}

static size_t context_of_next_program(struct generator *generator)
{
	return context_of_map(generator->object->description.maps.count) +
	       generator->program_count++ * sizeof(struct bpf_prog_desc);
}

int generate_program(struct backend *backend, const struct bpf_program *program,
		     struct variant *variant, struct bpf_prog_load_opts *options)
{
	struct generator *generator = generator_of(backend);
	struct script *script = &generator->script;
	const struct linked_code *code = &variant->code;
	place attributes = describe_program(script, program, options);
	place insns = data_add_insns(script, code->insns.items, code->insns.count);

	script->subject = program->name;
	generate_symbols(generator, code, insns);
	if (program->target.name)
		find_target(script, attributes, program);
	if (generator->has_btf) {
		step_copy_word(script, ATTRIBUTE(attributes, prog_btf_fd), generator->btf_fd);
		pass_source_records(script, attributes, options);
	}
	if (pass_co_re(generator, attributes, code))
		return -ENOMEM;

	data_set_attribute(script, attributes, insn_cnt, code->insns.count);
	step_store_address(script, ATTRIBUTE(attributes, insns), insns);
	step_store_address(script, ATTRIBUTE(attributes, license), generator->license);
	step_store_address(script, ATTRIBUTE(attributes, fd_array), generator->fd_array);
	step_pass_log(script, ATTRIBUTE(attributes, log_level), ATTRIBUTE(attributes, log_size),
		      ATTRIBUTE(attributes, log_buf));
	step_bpf(script, BPF_PROG_LOAD, attributes, ATTRIBUTES_SIZE(core_relo_rec_size));
	return keep_result(generator, data_add_descriptors(script, 1),
			   context_of_next_program(generator));
}
