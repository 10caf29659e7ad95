/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * The built-in values, such as $pid and $comm, which mean the same at every site. Each is a row of
 * builtins[]. The parser itself handles $1, $retval, $params and $start().
 */
#include "base/text.h"
#include "symbols/types.h"
#include "trace/resolve/values.h"

enum { COMM_SIZE = 16 };

struct builtin {
	const char *name;
	enum graft_format format;
	uint8_t size;
	struct expression core;
	/*
	 * Optional. Completes the value, whose expression starts as `core`, and may give it a type.
	 */
	int (*finish)(const struct value_source *source, struct graft_value *value,
		      struct source_type *type, struct diag *diag);
};

static int upper_half(const struct value_source *source, struct graft_value *value,
		      struct source_type *type maybe_unused, struct diag *diag maybe_unused)
{
	value->expression =
		expression_bits(source->resolver->results, value->expression, 32, 32, false);
	return 0;
}

static int lower_half(const struct value_source *source, struct graft_value *value,
		      struct source_type *type maybe_unused, struct diag *diag maybe_unused)
{
	value->expression =
		expression_bits(source->resolver->results, value->expression, 0, 32, false);
	return 0;
}

/* Gives $task the type `struct task_struct *`, so that its fields can be followed. */
static int type_task(const struct value_source *source, struct graft_value *value maybe_unused,
		     struct source_type *type, struct diag *diag)
{
	struct kernel_type task;
	int found = kernel_types_find(source->resolver->catalog.types, "vmlinux", "task_struct",
				      BTF_KIND_STRUCT, &task, diag);

	if (found <= 0)
		return is_shortage(found)
			       ? found
			       : diag_fail(diag, -ENODATA,
					   "that takes the kernel's BTF (CONFIG_DEBUG_INFO_BTF)");
	return type_new(source,
			(struct type_facts){ TYPE_POINTER, .size = 8,
					     .target = type_from_btf(task.btf, task.id) },
			type, diag);
}

/*
 * $ppid. The parent's tgid is its PID only in the initial namespace, so the expression also gets
 * the parent task, from which generated code can find its PID in ours.
 */
static int find_parent(const struct value_source *source, struct graft_value *value,
		       struct source_type *type maybe_unused, struct diag *diag)
{
	const char *texts[] = { "$task->real_parent", "$task->real_parent->tgid" };
	struct expression process = { .kind = EXPRESSION_PROCESS_OF };

	for (size_t i = 0; i < ARRAY_SIZE(texts); i++) {
		const struct node *node =
			expression_parse(&texts[i], &source->resolver->catalog.arena, diag);
		struct number number = {};

		if (!node || number_find(source, node, &number, diag)) {
			diag->column = 0;
			return diag->code;
		}
		process.operands[i] = number.value;
	}
	value->expression = expression_make(source->resolver->results, process);
	return 0;
}

static int find_latency(const struct value_source *source, struct graft_value *value,
			struct source_type *type maybe_unused, struct diag *diag)
{
	return latency_find(source, &value->expression, diag);
}

static int find_caller(const struct value_source *source, struct graft_value *value,
		       struct source_type *type maybe_unused, struct diag *diag)
{
	return caller_find(source, &value->expression, diag);
}

#define HELPER(name)                                                                               \
	{                                                                                          \
		EXPRESSION_HELPER, .number = BPF_FUNC_##name                                       \
	}

static const struct builtin builtins[] = {
	{ "pid", GRAFT_FORMAT_SIGNED, 4, { .kind = EXPRESSION_IDS }, upper_half },
	{ "tid", GRAFT_FORMAT_SIGNED, 4, { .kind = EXPRESSION_IDS }, lower_half },
	{ "ppid", GRAFT_FORMAT_SIGNED, 4, { .kind = EXPRESSION_CONSTANT }, find_parent },
	{ "uid", GRAFT_FORMAT_UNSIGNED, 4, HELPER(get_current_uid_gid), lower_half },
	{ "cpu", GRAFT_FORMAT_UNSIGNED, 4, HELPER(get_smp_processor_id), NULL },
	{ "cgroup", GRAFT_FORMAT_UNSIGNED, 8, HELPER(get_current_cgroup_id), NULL },
	{ "comm", GRAFT_FORMAT_STRING, COMM_SIZE, { .kind = EXPRESSION_COMM }, NULL },
	{ "task", GRAFT_FORMAT_HEX, 8, { .kind = EXPRESSION_TASK }, type_task },
	{ "function", GRAFT_FORMAT_ENUM, 4, { .kind = EXPRESSION_FUNCTION }, NULL },
	{ "caller", GRAFT_FORMAT_RETURN_ADDRESS, 8, { .kind = EXPRESSION_CONSTANT }, find_caller },
	{ "kstack", GRAFT_FORMAT_KERNEL_STACK, 8, { .kind = EXPRESSION_KERNEL_CHAIN }, NULL },
	{ "ustack", GRAFT_FORMAT_USER_STACK, 8, { .kind = EXPRESSION_USER_CHAIN }, NULL },
	{ "latency", GRAFT_FORMAT_DURATION, 8, { .kind = EXPRESSION_CONSTANT }, find_latency },
};

static int apply(const struct value_source *source, const struct builtin *builtin,
		 struct operand *operand, struct diag *diag)
{
	struct graft_value value = {
		builtin->name, .format = builtin->format, .size = builtin->size,
		.expression = expression_make(source->resolver->results, builtin->core),
		.names_function = builtin->core.kind == EXPRESSION_FUNCTION
	};
	struct source_type type = {};

	if ((builtin->finish && builtin->finish(source, &value, &type, diag)) ||
	    operand_from_value(source, &value, type, operand, diag))
		return diag->code;
	if (value.names_function)
		operand->text = site_function_name(source->site);
	return 0;
}

int builtin_find(const struct value_source *source, const char *name, struct operand *operand,
		 struct diag *diag)
{
	struct suggestion suggestion = suggestion_for(name);

	for (size_t i = 0; i < ARRAY_SIZE(builtins); i++) {
		if (text_equal(name, builtins[i].name))
			return apply(source, &builtins[i], operand, diag);
		suggestion_consider(&suggestion, builtins[i].name);
	}
	suggestion_consider(&suggestion, "retval");
	suggestion_consider(&suggestion, "params");
	diag_fail(diag, -EINVAL, "there is no built-in value $%s", name);
	return diag_suggest(diag, &suggestion);
}
