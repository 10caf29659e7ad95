/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * Chooses from a value's type how to print it for people: a struct by its members, a function
 * pointer as a symbol, an errno by its name, and so on. runtime/text.c does the printing.
 */
#include <signal.h>
#include <sys/socket.h>
#include <sys/syscall.h>
#include <sys/un.h>

#include "base/error_text.h"
#include "base/text.h"
#include "symbols/types.h"
#include "trace/resolve/values.h"

/* The most members that are described for one value, and how deeply they may nest. */
enum { MEMBER_BUDGET = 256, MEMBER_DEPTH = 4 };

struct member_list {
	struct member *items;
	size_t count, *budget;
	struct arena *arena;
	int depth;
};

static int list_members(struct graft_value *value, const struct operand *whole, struct arena *arena,
			size_t *budget, int depth);

static int add_member(const struct type_part *part, void *context)
{
	struct member_list *list = context;
	struct operand operand = { .variable.type = part->type, .name = part->name };
	struct source_type type;
	struct member *member;

	if (!list->items)
		return ++list->count > *list->budget;
	member = &list->items[list->count++];
	*member = (struct member){ .bit_offset = part->bit_offset, .bit_size = part->bit_size };
	variable_set(&operand.variable, true, expression_constant(list->arena, 0));
	member->value.name = arena_strdup(list->arena, part->name);
	if (!member->value.name || value_set_by_type(&member->value, &operand, list->arena))
		return -ENOMEM;
	type = operand.variable.type;
	member->is_signed =
		member->value.format == GRAFT_FORMAT_SIGNED ||
		(member->value.format == GRAFT_FORMAT_ENUM && type_resolve(&type).is_signed);
	return list_members(&member->value, &operand, list->arena, list->budget, list->depth + 1);
}

/*
 * Describes a struct's members in two passes: one counts them, and one fills them in. A struct with
 * more members than the budget allows gets none, and is printed in its plain format.
 */
static int list_members(struct graft_value *value, const struct operand *whole, struct arena *arena,
			size_t *budget, int depth)
{
	struct member_list list = { .budget = budget, .arena = arena, .depth = depth };
	struct source_type type = whole->variable.type;
	struct type_facts facts = type_resolve(&type);

	if (!type_is_record(&facts) || depth == MEMBER_DEPTH ||
	    (value->format != GRAFT_FORMAT_BYTES && value->format != GRAFT_FORMAT_HEX) ||
	    type_for_each_part(&type, add_member, &list))
		return 0;
	*budget -= list.count;
	value->style =
		text_starts_with(facts.name, "sockaddr") ? STYLE_SOCKET_ADDRESS : STYLE_MEMBERS;
	value->member_count = list.count;
	value->members = list.items = arena_new(arena, struct member, list.count);
	list.count = 0;
	return list.items ? type_for_each_part(&type, add_member, &list) : -ENOMEM;
}

static void style_pointer(const struct value_source *source, const struct operand *operand,
			  struct source_type target, struct graft_value *value)
{
	struct source_type plain = target;
	struct type_facts facts = type_resolve(&plain);
	bool is_sampled = source->destination == TO_SAMPLE;

	value->may_be_error = !source->site->is_in_process;
	if (facts.class == TYPE_FUNCTION) {
		value->style = STYLE_SYMBOL;
	} else if (is_sampled && operand_points_to_text(operand)) {
		value->style = STYLE_STRING;
		value->detail_size = source->data_limit;
	} else if (is_sampled && facts.class == TYPE_STRUCT &&
		   (text_starts_with(facts.name, "sockaddr") ||
		    text_equal(facts.name, "__kernel_sockaddr_storage"))) {
		value->style = STYLE_SOCKET_ADDRESS;
		value->detail_size = text_starts_with(facts.name, "sockaddr_in") && facts.size
					     ? facts.size
					     : sizeof(struct sockaddr_un);
	}
}

int value_set_style(const struct value_source *source, const struct operand *operand,
		    struct graft_value *value)
{
	struct source_type type = operand->variable.type;
	struct type_facts facts = type_resolve(&type);
	size_t budget = MEMBER_BUDGET;

	if (facts.class == TYPE_POINTER && !type_is_word(operand->variable.type))
		style_pointer(source, operand, facts.target, value);
	return list_members(value, operand, source->resolver->results, &budget, 0);
}

/* A slice of bytes gets no style, and is printed like any other buffer. */
int value_set_elements(const struct value_source *source, const struct sequence *slice,
		       struct graft_value *value)
{
	struct arena *arena = source->resolver->results;
	uint64_t size = type_size(slice->element);
	size_t budget = MEMBER_BUDGET;
	struct member_list list = { arena_new(arena, struct member, 1), .budget = &budget,
				    .arena = arena };

	value->format = GRAFT_FORMAT_BUFFER;
	value->size = source->data_limit;
	value->length = expression_with(arena, EXPRESSION_MULTIPLY, slice->length, size);
	value->expression = expression_is_known(value->length) ? slice->address : value->length;
	if (!list.items || add_member(&(struct type_part){ "", .type = slice->element }, &list))
		return -ENOMEM;
	if (size > 1 && list.items->value.size == size) {
		value->style = STYLE_ELEMENTS;
		value->members = list.items;
	}
	return 0;
}

typedef VECTOR(struct enumerator) enumerator_list;

/*
 * Lists the names of negative errnos, including the kernel's internal ones. Positive numbers are
 * named only with `has_positives`, since they are mostly counts or descriptors.
 */
static int list_errors(enumerator_list *list, bool has_positives, struct arena *arena)
{
	static const struct enumerator restarts[] = { { "-ERESTARTSYS", -512 },
						      { "-ERESTARTNOINTR", -513 },
						      { "-ERESTARTNOHAND", -514 },
						      { "-ENOIOCTLCMD", -515 },
						      { "-ERESTART_RESTARTBLOCK", -516 } };
	char buffer[ERROR_NAME_SIZE];

	for (int code = 1; code <= KERNEL_ENOTSUPP; code++) {
		const char *name = error_name(code, buffer);

		if (name == buffer)
			continue;
		name = arena_printf(arena, "-%s", name);
		if (!name || vector_push(list, (struct enumerator){ name, -code }) ||
		    (has_positives && vector_push(list, (struct enumerator){ name + 1, code })))
			return -ENOMEM;
	}
	return vector_append(list, restarts, ARRAY_SIZE(restarts));
}

int value_name_numbers(struct graft_value *value, const char *type, const char *name,
		       struct arena *arena)
{
#define X(name)                                                                                    \
	{                                                                                          \
#name, name                                                                        \
	}
	static const struct enumerator signals[] = {
		X(SIGHUP),    X(SIGINT),  X(SIGQUIT),  X(SIGILL),  X(SIGTRAP), X(SIGABRT),
		X(SIGBUS),    X(SIGFPE),  X(SIGKILL),  X(SIGUSR1), X(SIGSEGV), X(SIGUSR2),
		X(SIGPIPE),   X(SIGALRM), X(SIGTERM),  X(SIGCHLD), X(SIGCONT), X(SIGSTOP),
		X(SIGTSTP),   X(SIGTTIN), X(SIGTTOU),  X(SIGURG),  X(SIGXCPU), X(SIGXFSZ),
		X(SIGVTALRM), X(SIGPROF), X(SIGWINCH), X(SIGIO),   X(SIGPWR),  X(SIGSYS),
	};
#undef X
#define SYSTEM_CALL(name) { #name, SYS_##name },
	static const struct enumerator calls[] = {
#include <system_calls.inc> /* which the build makes from <sys/syscall.h> */
	};
	auto_vector enumerator_list errors = {};
	bool is_signal = text_equal(type, "signal");

	value->enumerators = is_signal ? signals : calls;
	value->enumerator_count = is_signal ? ARRAY_SIZE(signals) : ARRAY_SIZE(calls);
	if (!text_equal(type, "errno"))
		return 0;
	if (list_errors(&errors, strstr(name, "err"), arena))
		return -ENOMEM;
	value->enumerators = arena_copy(arena, errors.items, errors.count * sizeof(*errors.items));
	value->enumerator_count = errors.count;
	return value->enumerators ? 0 : -ENOMEM;
}
