/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * Emulates the arg:ctx tag (__arg_ctx) on kernels that ignore it. Those recognise the context
 * argument of a global function only by the name of the struct that it points to. That name depends
 * on the type of the calling program, so each caller gets a copy of the function's BTF in which the
 * argument has the right type.
 */
#include "load/load.h"

#include "base/scope.h"
#include "base/text.h"
#include "btf/edit.h"
#include "load/tags.h"

/* The name by which the verifier recognises the context of each program type. */
static const char context_names[][24] = {
	[BPF_PROG_TYPE_CGROUP_DEVICE] = "bpf_cgroup_dev_ctx",
	[BPF_PROG_TYPE_CGROUP_SKB] = "__sk_buff",
	[BPF_PROG_TYPE_CGROUP_SOCK] = "bpf_sock",
	[BPF_PROG_TYPE_CGROUP_SOCKOPT] = "bpf_sockopt",
	[BPF_PROG_TYPE_CGROUP_SOCK_ADDR] = "bpf_sock_addr",
	[BPF_PROG_TYPE_CGROUP_SYSCTL] = "bpf_sysctl",
	[BPF_PROG_TYPE_FLOW_DISSECTOR] = "__sk_buff",
	[BPF_PROG_TYPE_KPROBE] = "bpf_user_pt_regs_t",
	[BPF_PROG_TYPE_LWT_IN] = "__sk_buff",
	[BPF_PROG_TYPE_LWT_OUT] = "__sk_buff",
	[BPF_PROG_TYPE_LWT_SEG6LOCAL] = "__sk_buff",
	[BPF_PROG_TYPE_LWT_XMIT] = "__sk_buff",
	[BPF_PROG_TYPE_NETFILTER] = "bpf_nf_ctx",
	[BPF_PROG_TYPE_PERF_EVENT] = "bpf_perf_event_data",
	[BPF_PROG_TYPE_RAW_TRACEPOINT] = "bpf_raw_tracepoint_args",
	[BPF_PROG_TYPE_RAW_TRACEPOINT_WRITABLE] = "bpf_raw_tracepoint_args",
	[BPF_PROG_TYPE_SCHED_ACT] = "__sk_buff",
	[BPF_PROG_TYPE_SCHED_CLS] = "__sk_buff",
	[BPF_PROG_TYPE_SK_LOOKUP] = "bpf_sk_lookup",
	[BPF_PROG_TYPE_SK_MSG] = "sk_msg_md",
	[BPF_PROG_TYPE_SK_REUSEPORT] = "sk_reuseport_md",
	[BPF_PROG_TYPE_SK_SKB] = "__sk_buff",
	[BPF_PROG_TYPE_SOCKET_FILTER] = "__sk_buff",
	[BPF_PROG_TYPE_SOCK_OPS] = "bpf_sock_ops",
	[BPF_PROG_TYPE_XDP] = "xdp_md",
};

/* Whether this is the struct of saved registers, under any architecture's name for it. */
static bool is_register_struct(const struct btf *btf, const struct btf_type *type)
{
	const char *name = btf_name(btf, type->name_off);

	return btf_is_struct(type) &&
	       (text_equal(name, "pt_regs") || text_equal(name, "user_pt_regs") ||
		text_equal(name, "user_regs_struct"));
}

/*
 * Whether a tagged argument has a generic type, such as `void *`, that should be replaced. Any
 * other type is either right already, or a mistake that the verifier should report.
 */
static bool stands_for_context(const struct btf *btf, uint32_t type_id, enum bpf_prog_type type)
{
	const struct btf_type *pointer = btf_skip(btf, type_id, NULL), *target;

	if (!btf_is_ptr(pointer))
		return false;
	target = btf_skip(btf, pointer->type, NULL);
	if (btf_is_void(target))
		return true;
	if (type == BPF_PROG_TYPE_KPROBE || type == BPF_PROG_TYPE_PERF_EVENT)
		return is_register_struct(btf, target);
	if (type == BPF_PROG_TYPE_RAW_TRACEPOINT || type == BPF_PROG_TYPE_RAW_TRACEPOINT_WRITABLE)
		return btf_is_int(target) && target->size == sizeof(uint64_t);
	return false;
}

/* The prototype of a global function, or NULL. */
static const struct btf_type *global_prototype(const struct btf *btf, uint32_t function_id)
{
	const struct btf_type *function = btf_type_at(btf, function_id), *prototype;

	if (!function || !btf_is_func(function) || btf_vlen(function) != BTF_FUNC_GLOBAL)
		return NULL;
	prototype = btf_type_at(btf, function->type);
	return prototype && btf_is_func_proto(prototype) ? prototype : NULL;
}

/*
 * Points the func_info record at copies of its FUNC and FUNC_PROTO. The originals must stay,
 * because programs of other types may call the same function.
 */
static int copy_function_type(struct load *load, struct bpf_func_info *record)
{
	struct btf *btf = load->description->btf;
	int prototype = btf_add_copy(btf, btf, global_prototype(btf, record->type_id), load->diag);
	int function = prototype < 0 ? prototype
				     : btf_add_copy(btf, btf, btf_type_at(btf, record->type_id),
						    load->diag);

	if (function < 0)
		return function;
	btf_edit(btf, function)->type = prototype;
	record->type_id = function;
	return 0;
}

static int add_context_pointer(struct load *load, enum bpf_prog_type type)
{
	struct btf *btf = load->description->btf;
	int context = btf_add_record(btf, context_names[type], btf_info(BTF_KIND_STRUCT, 0, false),
				     0, NULL, load->diag);

	if (context < 0)
		return context;
	return btf_add_record(btf, NULL, btf_info(BTF_KIND_PTR, 0, false), context, NULL,
			      load->diag);
}

static int retype_function(struct load *load, enum bpf_prog_type type, struct bpf_func_info *record)
{
	struct btf *btf = load->description->btf;
	struct function_tags tags = tags_of(load, record->type_id);
	int pointer = 0;

	vector_for_each(tag, &tags) {
		const struct btf_type *prototype = global_prototype(btf, record->type_id);
		int understood;

		if (!prototype || tag->parameter < 0 ||
		    tag->parameter >= (int)btf_vlen(prototype) ||
		    !text_equal(btf_name(btf, tag->text), "arg:ctx") ||
		    !stands_for_context(btf, btf_params(prototype)[tag->parameter].type, type))
			continue;
		understood = load_has(load, FEATURE_ARG_CTX_TAG);
		if (understood)
			return MIN(understood, 0);
		if (!pointer)
			pointer =
				copy_function_type(load, record) ?: add_context_pointer(load, type);
		if (pointer < 0)
			return pointer;
		prototype = btf_edit(btf, btf_type_at(btf, record->type_id)->type);
		btf_params(prototype)[tag->parameter].type = pointer;
	}
	return 0;
}

static int retype_code(struct load *load, enum bpf_prog_type type, struct linked_code *code)
{
	size_t size = load->description->record_sizes[FUNCTION_RECORDS];

	/* Skip the first record, which is that of the main program. */
	for (size_t at = size; at < code->records[FUNCTION_RECORDS].count; at += size)
		if (retype_function(load, type,
				    (void *)(code->records[FUNCTION_RECORDS].items + at)))
			return load->diag->code;
	return 0;
}

int retype_contexts(struct load *load)
{
	vector_for_each(linked, &load->linked) {
		struct bpf_program *program = *linked;

		if (program->type >= ARRAY_SIZE(context_names) || !context_names[program->type][0])
			continue;
		vector_for_each(variant, &program->variants)
			if (retype_code(load, program->type, &variant->code))
				return load->diag->code;
	}
	return 0;
}

/*
 * Loading the BTF a second time is safe: existing types keep their IDs, and each map holds on to
 * the BTF that it was created with.
 */
int retype_late_contexts(struct load *load)
{
	struct btf *btf = load->description->btf;
	uint32_t loaded_count;

	if (!load->btf_loaded)
		return 0;
	loaded_count = btf_count(btf);
	if (retype_contexts(load))
		return load->diag->code;
	if (btf_count(btf) == loaded_count)
		return 0;
	close_fd(&btf->fd);
	return load_btf(load);
}
