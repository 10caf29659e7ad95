/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * Resolves tracepoints. Each one that matches becomes a site, and its variables are the fields that
 * its format file in tracefs describes.
 */
#include "base/text.h"
#include "kernel/tracepoints.h"
#include "symbols/types.h"
#include "trace/resolve/values.h"

struct tracepoint {
	struct tracepoint_format format;
	const char *name;
	bool is_system_call;
	size_t field_limit; /* the most fields that $params expands to */
};

static int type_of_field(const struct value_source *source, const struct tracepoint_field *field,
			 struct source_type *type, struct diag *diag)
{
	bool is_scalar = field->storage == TRACEPOINT_SCALAR;
	struct type_facts plain = { TYPE_INTEGER, field->type, .size = is_scalar ? field->size : 1,
				    .is_signed = field->is_signed };
	struct type_facts array = { .class = TYPE_ARRAY };

	if (type_from_text(source, field->type, true, type, diag))
		return diag->code;
	/*
	 * Use a plain integer of the field's size and sign if the type is unknown, is wider than
	 * the field, or is char, whose sign differs between kernels. A narrower type is kept, as a
	 * system call's argument takes a whole word whatever its type.
	 */
	if ((!type_size(*type) || text_equal(field->type, "char") ||
	     (is_scalar && type_size(*type) > field->size)) &&
	    type_new(source, plain, type, diag))
		return diag->code;
	if (is_scalar)
		return 0;
	array.target = *type;
	array.length =
		field->storage == TRACEPOINT_ARRAY ? field->size / (type_size(*type) ?: 1) : 0;
	return type_new(source, array, type, diag);
}

/*
 * The verifier allows only aligned loads of 1, 2, 4 or 8 bytes from the context. Any other field is
 * read as memory, at its address. A dynamic field holds a 16-bit offset to its data.
 */
static void locate_field(const struct tracepoint_field *field, struct arena *arena,
			 struct variable *variable)
{
	const struct expression *start = expression_context(arena), *distance;
	uint32_t size = field->size;

	if (field->storage == TRACEPOINT_SCALAR && size && size <= 8 && !(size & (size - 1)) &&
	    field->offset % size == 0)
		return variable_set(variable, false, expression_field(arena, field->offset, size));
	if (field->storage == TRACEPOINT_SCALAR || field->storage == TRACEPOINT_ARRAY) {
		distance = expression_constant(arena, field->offset);
	} else {
		distance = expression_field(arena, field->offset, sizeof(uint16_t));
		if (field->storage == TRACEPOINT_REL_LOC)
			distance = expression_with(arena, EXPRESSION_ADD, distance,
						   field->offset + size);
	}
	variable_set(variable, true, expression_binary(arena, EXPRESSION_ADD, start, distance));
}

/*
 * Whether a BPF program can read the field. Newer kernels list strings in a system call's record,
 * but copy them only after programs have run.
 */
static bool is_in_context(const struct tracepoint *tracepoint, const struct tracepoint_field *field)
{
	return !field->is_common &&
	       (!tracepoint->is_system_call || field->storage == TRACEPOINT_SCALAR);
}

/* $params and $1 leave this field out, since the tracepoint's name already identifies the call. */
static bool is_call_number(const struct tracepoint_field *field)
{
	return text_equal(field->name, "__syscall_nr");
}

static int locate(const struct value_source *source, const struct node *origin,
		  struct variable *variable, struct diag *diag)
{
	const struct tracepoint *tracepoint = source->record;
	struct suggestion suggestion = suggestion_for(origin->name);
	uint64_t position = 0;

	if (origin->kind != NODE_VARIABLE && origin->kind != NODE_ARGUMENT)
		return diag_fail(diag, -EINVAL, "a tracepoint has fields, and no registers");
	if (HOST_IS_BIG_ENDIAN || sizeof(long) != 8)
		return diag_fail(diag, -EOPNOTSUPP,
				 "values can be fetched only on 64-bit little-endian machines");
	for (size_t i = 0; i < tracepoint->format.field_count; i++) {
		const struct tracepoint_field *field = &tracepoint->format.fields[i];

		if (!is_in_context(tracepoint, field))
			continue;
		position += !is_call_number(field);
		if (origin->kind == NODE_ARGUMENT ? position == origin->number
						  : text_equal(field->name, origin->name)) {
			locate_field(field, source->resolver->results, variable);
			return type_of_field(source, field, &variable->type, diag);
		}
		suggestion_consider(&suggestion, field->name);
	}
	diag_fail(diag, -ENOENT, "'%s' has no field '%s'", tracepoint->name, origin->name);
	return diag_suggest(diag, &suggestion);
}

static int for_each_field(const struct value_source *source, type_part_visitor visit, void *context,
			  struct diag *diag maybe_unused)
{
	const struct tracepoint *tracepoint = source->record;
	size_t left = tracepoint->field_limit;
	int result = 0;

	for (size_t i = 0; !result && left && i < tracepoint->format.field_count; i++) {
		const struct tracepoint_field *field = &tracepoint->format.fields[i];

		if (!is_in_context(tracepoint, field) || is_call_number(field))
			continue;
		result = visit(&(struct type_part){ .name = field->name }, context);
		left--;
	}
	return result;
}

static const struct value_operations tracepoint_values = { locate, for_each_field };

/* If the value is a whole field without a cast, returns the field's name; otherwise NULL. */
static const char *plain_field(const struct specification *specification,
			       const struct graft_value *value)
{
	for (size_t i = 0; i < specification->value_count; i++) {
		const struct value_request *request = &specification->values[i];

		if (request->operand->kind != NODE_PARAMETERS &&
		    text_equal(request->name, value->name))
			return request->operand->kind != NODE_VARIABLE || request->cast
				       ? NULL
				       : request->operand->name;
	}
	return value->name;
}

/* The state of resolving one point, which may be a glob for many tracepoints. */
struct job {
	struct resolver *resolver;
	struct resolution *resolution;
	struct value_outcomes outcomes;
};

static int add_site(struct job *job, const char *group, const char *name)
{
	const struct specification *specification = job->resolution->specification;
	struct arena *results = job->resolver->results;
	struct diag *diag = job->resolver->catalog.diag;
	struct tracepoint tracepoint = { .name = arena_printf(results, "%s:%s", group, name),
					 .is_system_call = text_equal(group, "syscalls"),
					 .field_limit = SIZE_MAX };
	struct value_source source = { &tracepoint_values, job->resolver, .record = &tracepoint };
	struct graft_site site = { .name = tracepoint.name,
				   .point = tracepoint.name,
				   .binary = "vmlinux",
				   .group = arena_strdup(results, group),
				   .symbol = arena_strdup(results, name),
				   /*
				    * A process can pass a kernel address to a system call, and we
				    * must not show what is there as if it were the argument.
				    */
				   .memory =
					   tracepoint.is_system_call ? MEMORY_USER : MEMORY_EITHER,
				   .kind = GRAFT_SITE_TRACEPOINT };

	if (!site.name || !site.group || !site.symbol)
		return diag_no_memory(diag);
	/* If the specification names no value, the handler gets as many fields as it can take. */
	if (specification->value_count && specification->values->is_implied)
		tracepoint.field_limit = job->resolution->value_limit;
	if (tracepoint_format_read(group, name, &job->resolver->catalog.arena, &tracepoint.format,
				   diag) ||
	    site_fill_values(&source, job->resolution, &site, &job->outcomes))
		return diag->code;
	for (size_t i = 0; i < site.value_count; i++) {
		const char *field = plain_field(specification, &site.values[i]);

		if (field &&
		    field_set_style(tracepoint.format.print, field, results, &site.values[i]))
			return diag_no_memory(diag);
	}
	return vector_push(&job->resolution->sites, site) ? diag_no_memory(diag) : 0;
}

/* BPF programs cannot be attached to the events of the group "ftrace". */
static int add_if_matching(const char *group, const char *name, void *context)
{
	struct job *job = context;
	const struct point *point = &job->resolution->specification->point;

	if (!glob_matches(point->group, group) || !glob_matches(point->function, name) ||
	    text_equal(group, "ftrace"))
		return 0;
	return add_site(job, group, name);
}

static int compare_names(const void *a, const void *b)
{
	return strcmp(((const struct graft_site *)a)->name, ((const struct graft_site *)b)->name);
}

int fields_resolve(struct resolver *resolver, struct resolution *resolution)
{
	const struct point *point = &resolution->specification->point;
	struct job job = { resolver, .resolution = resolution };
	struct diag *diag = resolver->catalog.diag;

	if (is_glob(point->text) ? tracepoint_for_each(add_if_matching, &job, diag)
				 : add_site(&job, point->group, point->function))
		return diag->code;
	if (!resolution->sites.count)
		return diag_fail(diag, -ENOENT, "cannot probe '%s': no tracepoint matches",
				 point->text);
	vector_sort(&resolution->sites, compare_names);
	return values_check(resolution->specification, &job.outcomes, diag);
}
