/* SPDX-License-Identifier: BSD-2-Clause */
/* A tracepoint as a site, whose variables are the fields of its record. */
#include "base/text.h"
#include "btf/types.h"
#include "kernel/tracepoints.h"
#include "symbols/types.h"
#include "trace/resolve/values.h"

struct tracepoint {
	struct tracepoint_format format;
	const char *name;
	bool is_system_call;
	size_t field_limit; /* how many of them $params stands for */
};

/* Enough for nearly all fields, so that the kernel's BTF seldom has to be read. */
static const struct {
	char name[20];
	uint8_t size;
	bool is_signed;
} integers[] = {
	{ "char", 1, true },
	{ "unsigned char", 1, false },
	{ "short", 2, true },
	{ "unsigned short", 2, false },
	{ "int", 4, true },
	{ "unsigned int", 4, false },
	{ "unsigned", 4, false },
	{ "long", 8, true },
	{ "unsigned long", 8, false },
	{ "long long", 8, true },
	{ "u8", 1, false },
	{ "unsigned long long", 8, false },
	{ "u16", 2, false },
	{ "u32", 4, false },
	{ "u64", 8, false },
	{ "s8", 1, true },
	{ "s16", 2, true },
	{ "s32", 4, true },
	{ "s64", 8, true },
	{ "pid_t", 4, true },
	{ "size_t", 8, false },
};

static int find_in_btf(struct resolver *resolver, const char *name, unsigned int kind,
		       struct source_type *type, struct diag *diag)
{
	struct kernel_type found;
	int result = kernel_types_find(resolver->catalog.types, NULL, name, kind, &found, diag);

	if (result > 0)
		*type = type_from_btf(found.btf, found.id);
	return is_shortage(result) ? result : 0;
}

static int make_type(struct resolver *resolver, struct type_facts facts, struct source_type *type,
		     struct diag *diag)
{
	facts.name = facts.name ?: "";
	*type = type_make(&resolver->catalog.arena, facts);
	return type->reader ? 0 : diag_no_memory(diag);
}

/* Leaves `*type` void if the name is not known. */
static int type_named(struct resolver *resolver, const char *name, struct source_type *type,
		      struct diag *diag)
{
	struct type_facts facts = { .class = TYPE_INTEGER, .name = name };

	for (size_t i = 0; i < ARRAY_SIZE(integers); i++) {
		if (text_equal(integers[i].name, text_after(name, "__") ?: name)) {
			facts.size = integers[i].size;
			facts.is_signed = integers[i].is_signed;
			return make_type(resolver, facts, type, diag);
		}
	}
	if ((facts.name = text_after(name, "struct ") ?: text_after(name, "union "))) {
		facts.class = *name == 's' ? TYPE_STRUCT : TYPE_UNION;
		facts.is_incomplete = true;
		return make_type(resolver, facts, type, diag);
	}
	if (text_starts_with(name, "enum "))
		return find_in_btf(resolver, name + strlen("enum "), BTF_KIND_ENUM, type, diag);
	return text_equal(name, "void") ? 0
					: find_in_btf(resolver, name, BTF_KIND_TYPEDEF, type, diag);
}

/* "const struct sock *const *" */
static int parse_type(struct resolver *resolver, const char *text, struct source_type *type,
		      struct diag *diag)
{
	const char *base = text_after(text, "const ") ?: text;
	size_t length = strcspn(base, "*");
	const char *name;

	while (length && base[length - 1] == ' ')
		length--;
	name = arena_copy(&resolver->catalog.arena, base, length);
	*type = (struct source_type){};
	if (name ? type_named(resolver, name, type, diag) : diag_no_memory(diag))
		return diag->code;
	for (const char *star = base; (star = strchr(star, '*')); star++)
		if (make_type(resolver,
			      (struct type_facts){ TYPE_POINTER, .size = 8, .target = *type }, type,
			      diag))
			return diag->code;
	return 0;
}

static int type_of_field(struct resolver *resolver, const struct tracepoint_field *field,
			 struct source_type *type, struct diag *diag)
{
	bool is_scalar = field->storage == TRACEPOINT_SCALAR;
	struct type_facts plain = { TYPE_INTEGER, field->type, .size = is_scalar ? field->size : 1,
				    .is_signed = field->is_signed };
	struct type_facts array = { .class = TYPE_ARRAY };

	if (parse_type(resolver, field->type, type, diag))
		return diag->code;
	/*
	 * A system call's argument takes a word, whatever its type. Kernels differ on char's sign.
	 */
	if ((!type_size(*type) || text_equal(field->type, "char") ||
	     (is_scalar && type_size(*type) > field->size)) &&
	    make_type(resolver, plain, type, diag))
		return diag->code;
	if (is_scalar)
		return 0;
	array.target = *type;
	array.length =
		field->storage == TRACEPOINT_ARRAY ? field->size / (type_size(*type) ?: 1) : 0;
	return make_type(resolver, array, type, diag);
}

/* The verifier lets a program load only aligned numbers straight from its context. */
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

/* Newer kernels list strings in a system call's record, which they copy after programs have run. */
static bool is_in_context(const struct tracepoint *tracepoint, const struct tracepoint_field *field)
{
	return !field->is_common &&
	       (!tracepoint->is_system_call || field->storage == TRACEPOINT_SCALAR);
}

static int locate(const struct value_source *source, const struct node *origin,
		  struct variable *variable, struct diag *diag)
{
	const struct tracepoint *tracepoint = source->tracepoint;
	struct suggestion suggestion = suggestion_for(origin->name);

	if (origin->kind != NODE_VARIABLE)
		return diag_fail(diag, -EINVAL, "a tracepoint has fields, and no registers");
	if (HOST_IS_BIG_ENDIAN || sizeof(long) != 8)
		return diag_fail(diag, -EOPNOTSUPP,
				 "values can be fetched only on 64-bit little-endian machines");
	for (size_t i = 0; i < tracepoint->format.field_count; i++) {
		const struct tracepoint_field *field = &tracepoint->format.fields[i];

		if (!is_in_context(tracepoint, field))
			continue;
		if (text_equal(field->name, origin->name)) {
			locate_field(field, source->resolver->results, variable);
			return type_of_field(source->resolver, field, &variable->type, diag);
		}
		suggestion_consider(&suggestion, field->name);
	}
	diag_fail(diag, -ENOENT, "'%s' has no field '%s'", tracepoint->name, origin->name);
	return diag_suggest(diag, &suggestion);
}

static int for_each_field(const struct value_source *source, type_part_visitor visit, void *context,
			  struct diag *diag maybe_unused)
{
	const struct tracepoint *tracepoint = source->tracepoint;
	size_t left = tracepoint->field_limit;
	int result = 0;

	for (size_t i = 0; !result && left && i < tracepoint->format.field_count; i++) {
		const struct tracepoint_field *field = &tracepoint->format.fields[i];

		/* The tracepoint's name says which system call it is. */
		if (!is_in_context(tracepoint, field) || text_equal(field->name, "__syscall_nr"))
			continue;
		result = visit(&(struct type_part){ .name = field->name }, context);
		left--;
	}
	return result;
}

static const struct value_operations tracepoint_values = { locate, for_each_field };

/* The field that a value is, whole and in its own type; else NULL. */
static const char *plain_field(const struct specification *specification,
			       const struct graft_value *value)
{
	for (size_t i = 0; i < specification->value_count; i++) {
		const struct value_request *request = &specification->values[i];

		if (request->operand->kind != NODE_PARAMETERS &&
		    text_equal(request->name, value->name))
			return request->operand->operand || request->cast ? NULL
									  : request->operand->name;
	}
	return value->name;
}

int fields_resolve(struct resolver *resolver, struct resolution *resolution)
{
	struct value_request all = { "$params",
				     .operand = &(struct node){ .kind = NODE_PARAMETERS } };
	struct specification specification = *resolution->specification;
	struct tracepoint tracepoint = { .name = specification.point_text,
					 .is_system_call =
						 text_equal(specification.point.group, "syscalls"),
					 .field_limit = SIZE_MAX };
	struct value_source source = { &tracepoint_values, resolver, .tracepoint = &tracepoint,
				       .data_limit = resolution->data_limit };
	struct graft_site site = {
		.name = specification.point_text,
		.point = specification.point_text,
		.binary = "vmlinux",
		/* A process may pass a kernel address, which is not its to read. */
		.memory = tracepoint.is_system_call ? MEMORY_USER : MEMORY_EITHER,
		.kind = GRAFT_SITE_TRACEPOINT
	};
	struct resolution wanted = { &specification, .value_limit = resolution->value_limit };
	struct value_outcomes outcomes = {};
	struct diag *diag = resolver->catalog.diag;

	if (tracepoint_format_read(specification.point.group, specification.point.function,
				   &resolver->catalog.arena, &tracepoint.format, diag))
		return diag->code;
	/* If no field is named, the handler gets as many as it can take. */
	if (!specification.value_count) {
		specification.values = &all;
		specification.value_count = 1;
		tracepoint.field_limit = resolution->value_limit;
	}
	if (site_fill_values(&source, &wanted, &site, &outcomes) ||
	    values_check(&specification, &outcomes, diag))
		return diag->code;
	for (size_t i = 0; i < site.value_count; i++) {
		const char *field = plain_field(&specification, &site.values[i]);

		if (field && tracepoint_name_numbers(tracepoint.format.print, field,
						     resolver->results, &site.values[i]))
			return diag_no_memory(diag);
	}
	return vector_push(&resolution->sites, site) ? diag_no_memory(diag) : 0;
}
