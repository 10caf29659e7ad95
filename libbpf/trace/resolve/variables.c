/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * Finds variables, arguments, registers and $retval at a point in code. It uses the calling
 * convention where that is certain to hold, and DWARF's locations otherwise. Without DWARF, a
 * kernel function's prototype comes from BTF.
 */
#include <inttypes.h>

#include "base/text.h"
#include "btf/types.h"
#include "symbols/arguments.h"
#include "symbols/go_arguments.h"
#include "symbols/types.h"
#include "trace/resolve/values.h"

static int lacks_dwarf(const struct draft *draft, const char *why, struct diag *diag)
{
	const char *absence = image_debug_absence(draft->image, draft->address);

	if (draft->image->debug && !absence)
		return diag_fail(diag, -ENODATA, "the DWARF does not describe this part of '%s'",
				 draft->symbol->name);
	diag_fail(diag, -ENODATA, "that takes DWARF%s", why);
	return absence ? diag_because(diag, "%s", absence) : -ENODATA;
}

static int function_from_btf(const struct value_source *source, struct source_type *function,
			     struct diag *diag)
{
	const struct draft *draft = source->draft;
	struct kernel_type found;
	int result;

	/*
	 * BTF describes only the kernel's real functions, not an inlined copy or a line inside one.
	 */
	if (draft->image->kind == IMAGE_USER || source->resolver->catalog.offline ||
	    draft->kind == GRAFT_SITE_INLINED || draft->kind == GRAFT_SITE_LINE)
		return lacks_dwarf(draft, "", diag);
	if (draft->role != ROLE_FUNCTION)
		return lacks_dwarf(draft, ", as BTF does not say where a clone keeps its values",
				   diag);
	if (draft->has_namesake)
		return lacks_dwarf(draft, ", as BTF does not tell functions of one name apart",
				   diag);
	if (draft->kind == GRAFT_SITE_OFFSET)
		return lacks_dwarf(draft, ", as BTF serves only an entry or a return", diag);
	result = kernel_types_find(source->resolver->catalog.types, draft->image->name,
				   draft->symbol->name, BTF_KIND_FUNC, &found, diag);
	if (is_shortage(result))
		return result;
	if (result <= 0)
		return lacks_dwarf(draft, ", as the kernel has no BTF for this function", diag);
	*function = type_from_btf(found.btf, btf_type_at(found.btf, found.id)->type);
	return 0;
}

static int function_of(const struct value_source *source, struct source_type *function,
		       struct diag *diag)
{
	if (!draft_has_scope(source->draft))
		return function_from_btf(source, function, diag);
	*function = debug_function_type(&source->draft->dwarf);
	return 0;
}

static int check_architecture(const struct image *image, struct diag *diag)
{
	bool is_big_endian = HOST_IS_BIG_ENDIAN && image->architecture == architecture_of_host();

	if (image->architecture && image->architecture->calls && !is_big_endian)
		return 0;
	return diag_fail(diag, -EOPNOTSUPP, "values can be fetched only on x86 and arm64");
}

static int set_untyped(const struct value_source *source, const struct expression *value,
		       struct variable *variable, struct diag *diag)
{
	variable_set(variable, false, value);
	return word_type(source, &variable->type, diag);
}

static int locate_register(const struct value_source *source, const char *name,
			   struct variable *variable, struct diag *diag)
{
	const struct architecture *architecture = source->draft->image->architecture;
	const struct machine_register *reg = register_named(architecture, name, strlen(name));

	if (!reg)
		return diag_fail(diag, -ENOENT, "%s has no register '%%%s'", architecture->name,
				 name);
	return set_untyped(
		source,
		expression_field(source->resolver->results, reg->offset, architecture->word_size),
		variable, diag);
}

/* The compiler may drop a clone's result if no caller uses it, and DWARF does not record that. */
static bool may_lack_result(const struct draft *draft)
{
	const char *name = draft->symbol->name;

	if (draft_has_scope(draft) && debug_result_is_doubtful(&draft->dwarf))
		return true;
	return strstr(name, ".isra") || strstr(name, ".part") || strstr(name, ".argelim") ||
	       (draft->role != ROLE_FUNCTION && !draft_has_scope(draft));
}

static int locate_result(const struct value_source *source, struct variable *variable,
			 struct diag *diag)
{
	const struct draft *draft = source->draft;
	const struct architecture *architecture = draft->image->architecture;
	struct arena *arena = source->resolver->results;
	struct source_type function = {}, result;
	int err;

	if (draft->kind != GRAFT_SITE_RETURN)
		return diag_fail(diag, -EINVAL, "$retval exists only at FUNCTION%%return");
	if (draft_is_go(draft) && !draft_go_convention(draft))
		return diag_fail(diag, -ENODATA, "'%s' returns its results on the stack",
				 draft->function);
	if (!draft_is_go(draft) && may_lack_result(draft))
		return diag_fail(diag, -ENODATA, "the compiler may have dropped the result of '%s'",
				 draft->symbol->name);
	err = function_of(source, &function, diag);
	if (is_shortage(err))
		return err;
	if (err)
		return set_untyped(
			source,
			expression_register(arena, architecture, architecture->calls->results[0]),
			variable, diag);
	if (draft_is_go(draft) &&
	    go_result_locate(architecture, &draft->dwarf, NULL, arena, variable))
		return 0;
	result = type_describe(&function).target;
	result_locate(architecture, result, arena, variable);
	if (type_resolve(&result).class == TYPE_VOID)
		return diag_fail(diag, -EINVAL, "'%s' returns nothing", draft->function);
	return 0;
}

/* At a tail call the result has not been computed yet, but that of memset() is its argument. */
static int flag_tail_call(const struct value_source *source, struct variable *result)
{
	const struct architecture *machine = source->draft->image->architecture;

	if (source->draft->exit.calls_memset && machine->calls->argument_count &&
	    type_size(result->type) <= machine->word_size && !result->pieces->in_memory &&
	    expression_is_known(result->pieces->expression))
		result->pieces->expression = expression_register(source->resolver->results, machine,
								 machine->calls->arguments[0]);
	else if (source->draft->exit.is_tail_call)
		variable_set(result, false,
			     expression_unknown(source->resolver->results,
						"the call ends in a jump through a pointer or to "
						"another file"));
	return 0;
}

/*
 * The load bias, which is added to a file's addresses at run time. In a position-independent
 * program it is the program counter minus the probe's own address in the file.
 */
static const struct expression *bias_of(const struct resolver *resolver, const struct draft *draft)
{
	struct arena *arena = resolver->results;
	const struct image *image = draft->image;
	const struct architecture *architecture = image->architecture;

	if (image->kind != IMAGE_USER || image->binary.elf.header.e_type == ET_EXEC)
		return image->is_unplaced && !resolver->catalog.offline
			       ? expression_unknown(arena, "the kernel hides its addresses")
			       : expression_constant(arena, image->slide);
	return expression_with(
		arena, EXPRESSION_SUBTRACT,
		expression_register(arena, architecture, architecture->calls->program_counter),
		draft->address);
}

struct name_list {
	struct suggestion suggestion;
	char text[300];
};

static void list_name(const char *name, void *context)
{
	struct name_list *list = context;
	size_t length = strlen(list->text);

	suggestion_consider(&list->suggestion, name);
	if (*name && length + strlen(name) + sizeof(", ") <= sizeof(list->text))
		strcpy(stpcpy(list->text + length, length ? ", " : ""), name);
}

static int list_parameter(const struct type_part *part, void *context)
{
	list_name(part->name, context);
	return 0;
}

static cold_path int explain_unknown(const struct draft *draft, const struct source_type *function,
				     const char *name, struct diag *diag)
{
	struct name_list list = { .suggestion = suggestion_for(name) };

	if (draft_has_scope(draft))
		debug_for_each_local(&draft->dwarf, list_name, &list);
	else
		type_for_each_part(function, list_parameter, &list);
	diag_fail(diag, -ENOENT, "'%s' has no %s '%s'", draft->function,
		  draft_has_scope(draft) ? "variable" : "parameter", name);
	if (*list.text)
		diag_because(diag, "it has %s", list.text);
	return diag_suggest(diag, &list.suggestion);
}

static bool follows_convention(const struct draft *draft)
{
	return draft->kind == GRAFT_SITE_FUNCTION && !draft->dwarf.body &&
	       debug_convention(&draft->dwarf) == CONVENTION_KEPT;
}

static int locate_variable(const struct value_source *source, const char *name,
			   struct variable *variable, struct diag *diag)
{
	const struct draft *draft = source->draft;
	const struct architecture *architecture = draft->image->architecture;
	struct arena *arena = source->resolver->results;
	struct variable_query query = { &draft->dwarf, name, architecture, .arena = arena };
	bool has_scope = draft_has_scope(draft), found = false;
	struct source_type function = {};

	if (function_of(source, &function, diag))
		return diag->code;
	if (!has_scope || follows_convention(draft))
		found = argument_locate(architecture, function, name, arena, variable);
	if (has_scope && !(found && expression_is_known(variable->pieces->expression))) {
		query.bias = bias_of(source->resolver, draft);
		found = debug_variable(draft->image->debug, &query, variable);
	}
	if (found && draft_is_go(draft))
		go_mend_variable(architecture, draft->kind == GRAFT_SITE_FUNCTION, arena, variable);
	return found ? 0 : explain_unknown(draft, &function, name, diag);
}

struct position_search {
	uint64_t left;
	const char *name;
};

static int count_down(const struct type_part *part, void *context)
{
	struct position_search *search = context;

	search->name = part->name;
	return !--search->left;
}

/* The word that the calling convention passes as argument `index`, or NULL if that is unknown. */
static const struct expression *word_at(const struct draft *draft, uint64_t index,
					struct arena *arena)
{
	const struct architecture *machine = draft->image->architecture;
	const struct go_convention *go = draft_go_convention(draft);
	const struct calling_convention *calls = machine->calls;

	if (draft->kind != GRAFT_SITE_FUNCTION || draft->dwarf.body)
		return NULL;
	if (draft_is_go(draft))
		return go && index < go->register_count
			       ? expression_register(arena, machine, go->registers[index])
			       : NULL;
	if (calls->argument_count)
		return index < calls->argument_count
			       ? expression_register(arena, machine, calls->arguments[index])
			       : NULL;
	return expression_load(
		arena,
		expression_with(arena, EXPRESSION_ADD,
				expression_register(arena, machine, calls->stack_pointer),
				calls->entry_frame_size + index * machine->word_size),
		machine->word_size);
}

/* Finds $1, $2 and so on: by the parameter's name if there is a prototype, else as a plain word. */
static int locate_argument(const struct value_source *source, uint64_t position,
			   struct variable *variable, struct diag *diag)
{
	const struct draft *draft = source->draft;
	const struct expression *word = word_at(draft, position - 1, source->resolver->results);
	struct position_search search = { .left = position };
	struct source_type function = {};
	int err = function_of(source, &function, diag);

	if (!err && type_for_each_part(&function, count_down, &search) && *search.name)
		return locate_variable(source, search.name, variable, diag);
	if (is_shortage(err) || (err && draft->kind != GRAFT_SITE_FUNCTION))
		return err;
	if (!err && search.left)
		return diag_fail(diag, -ENOENT, "'%s' has only %" PRIu64 " parameter%s",
				 draft->function, position - search.left,
				 position - search.left == 1 ? "" : "s");
	if (!word)
		return diag_fail(
			diag, -ENODATA,
			"without its type, only an argument in a register can be found, at the entry");
	variable->is_parameter = true;
	return set_untyped(source, word, variable, diag);
}

static int locate_named(const struct value_source *source, const struct node *origin,
			struct variable *variable, struct diag *diag)
{
	if (origin->kind == NODE_ARGUMENT)
		return locate_argument(source, origin->number, variable, diag);
	return locate_variable(source, origin->name, variable, diag);
}

/* At a return, a parameter has the value that it had at the entry. */
static int locate_at_return(const struct value_source *source, const struct node *origin,
			    struct variable *variable, struct diag *diag)
{
	const struct draft *draft = source->draft;

	if (origin->kind == NODE_VARIABLE && draft_has_scope(draft) && draft_go_convention(draft) &&
	    go_result_locate(draft->image->architecture, &draft->dwarf, origin->name,
			     source->resolver->results, variable))
		return flag_tail_call(source, variable);
	if (locate_named(source->call->entry, origin, variable, diag))
		return diag->code;
	return variable->is_parameter ? call_save_variable(source, variable, diag)
				      : locate_named(source, origin, variable, diag);
}

static int locate(const struct value_source *source, const struct node *origin,
		  struct variable *variable, struct diag *diag)
{
	if (check_architecture(source->draft->image, diag))
		return diag->code;
	if (origin->kind == NODE_REGISTER)
		return locate_register(source, origin->name, variable, diag);
	if (origin->kind == NODE_RESULT)
		return locate_result(source, variable, diag) ?: flag_tail_call(source, variable);
	return (source->call ? locate_at_return : locate_named)(source, origin, variable, diag);
}

static int for_each_parameter(const struct value_source *source, type_part_visitor visit,
			      void *context, struct diag *diag)
{
	struct source_type function = {};

	return function_of(source, &function, diag)
		       ?: type_for_each_part(&function, visit, context);
}

const struct value_operations draft_values = { locate, for_each_parameter };
