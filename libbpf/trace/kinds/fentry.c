/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * Fentry and fexit, as a shortcut (see kind.h) to the entry or the return of a plain function of
 * vmlinux. A trampoline calls the program directly, which costs far less than a kprobe, and has no
 * limit on the number of pending returns. The context is not a struct pt_regs but an array of the
 * arguments followed by the result, so the site's expressions are translated.
 */
#include <bpf/bpf.h>

#include "attach/multi.h"
#include "base/text.h"
#include "btf/types.h"
#include "kernel/preemption.h"
#include "kernel/version.h"
#include "trace/kinds/kind.h"

/* From this release on, the kernel keeps an fentry program from running inside itself. */
#define GUARDS_RECURSION LINUX(5, 12)

/* Which register each word of the context holds a copy of. */
struct layout {
	const struct machine_register *words[MAX_ARGUMENT_REGISTERS + 1];
	size_t count;
	struct arena *arena;
};

static bool is_one_word(const struct btf *btf, uint32_t id)
{
	const struct btf_type *type = btf_skip(btf, id, NULL);

	return btf_is_ptr(type) || ((btf_is_int(type) || btf_is_any_enum(type)) && type->size <= 8);
}

/*
 * Fills in the layout. Returns false unless each argument and the result fit one register. A return
 * site expects the argument registers to hold something else, so only the result is mapped there.
 */
static bool lay_out(const struct kernel_type *function, bool on_return, struct layout *layout)
{
	const struct btf *btf = function->btf;
	const struct btf_type *prototype = btf_type_at(btf, btf_type_at(btf, function->id)->type);
	const struct architecture *host = architecture_of_host();

	if (!host || !host->calls || btf_vlen(prototype) > host->calls->argument_count)
		return false;
	for (; layout->count < btf_vlen(prototype); layout->count++) {
		if (!is_one_word(btf, btf_params(prototype)[layout->count].type))
			return false;
		if (!on_return)
			layout->words[layout->count] =
				register_numbered(host, host->calls->arguments[layout->count]);
	}
	if (on_return && prototype->type)
		layout->words[layout->count++] = register_numbered(host, host->calls->results[0]);
	return !prototype->type || is_one_word(btf, prototype->type);
}

/*
 * Replaces the read of a register by a read of its copy in the context. That is read as memory,
 * with a helper: the verifier would give a direct load the argument's type, and then forbid
 * arithmetic on a pointer.
 */
static const struct expression *from_context(const struct expression *field, void *context)
{
	const struct layout *layout = context;
	struct arena *arena = layout->arena;

	for (size_t i = 0; i < layout->count; i++) {
		uint64_t within = layout->words[i] ? field->number - layout->words[i]->offset : 8;

		if (within < 8)
			return expression_load(arena,
					       expression_with(arena, EXPRESSION_ADD,
							       expression_context(arena),
							       8 * i + within),
					       field->size);
	}
	return expression_unknown(arena, "a trampoline does not save that register");
}

/* Adapts a site's values to the trampoline's context. Returns 1, 0 if one is lost, or -ENOMEM. */
static int translate_values(struct graft_site *view, struct layout *layout)
{
	view->values =
		arena_copy(layout->arena, view->values, view->fetch_count * sizeof(*view->values));
	if (!view->values)
		return -ENOMEM;
	site_for_each_value(value, view) {
		const struct expression *usual = value->expression;

		value->expression =
			expression_replace_fields(layout->arena, usual, from_context, layout);
		if (value->expression == &expression_out_of_memory)
			return -ENOMEM;
		if (usual->needs_entry || value->length ||
		    usual->uses & (USES_KERNEL_CHAIN | USES_USER_CHAIN) ||
		    expression_is_known(usual) != expression_is_known(value->expression))
			return 0;
	}
	return 1;
}

/*
 * Fentry is not used on a fully preemptible kernel. While its program is preempted, every other hit
 * on that CPU is missed, whereas a kprobe's program is never preempted.
 */
static int is_usable(struct diag *diag)
{
	int preempts = kernel_version() < GUARDS_RECURSION ? 1 : kernel_preempts_fully(diag);

	return preempts < 0 ? preempts : !preempts;
}

static int offer_shortcut(struct shortcut *shortcut, struct kernel_types *types,
			  struct arena *arena, struct diag *diag)
{
	struct graft_site *site = &shortcut->view;
	bool on_return = site->kind == GRAFT_SITE_RETURN;
	struct layout layout = { .arena = arena };
	struct kernel_type function;
	int result;

	if (!site->has_own_prototype || !site->can_join_link ||
	    !text_equal(site->binary, "vmlinux"))
		return 0;
	result = kernel_types_find(types, "vmlinux", site->symbol, BTF_KIND_FUNC, &function, diag);
	if (result <= 0 || !lay_out(&function, on_return, &layout))
		return is_shortage(result) ? result : 0;
	site->type_id = shortcut->target = function.id;
	shortcut->attach_type = on_return ? BPF_TRACE_FEXIT : BPF_TRACE_FENTRY;
	if (shortcut->delivery == DELIVERY_MULTI) {
		shortcut->target = 0;
		shortcut->attach_type = on_return ? BPF_TRACE_FEXIT_MULTI : BPF_TRACE_FENTRY_MULTI;
	}
	/*
	 * The context is on the stack, at the same address for a call's entry and its return, so it
	 * can pair them.
	 */
	site->frame = site->frame ? expression_context(arena) : NULL;
	result = site->frame == &expression_out_of_memory ? -ENOMEM
							  : translate_values(site, &layout);
	return result < 0 ? diag_no_memory(diag) : result;
}

static int attach(const struct attachment *work)
{
	int fd = bpf_raw_tracepoint_open(NULL, work->how.prog_fd);

	return fd < 0 ? diag_system(work->diag, fd, "cannot attach to a trampoline")
		      : link_add_fd(work->link, fd, work->diag);
}

static int attach_many(const struct attachment *work)
{
	auto_free __u32 *functions = calloc(work->count, sizeof(*functions));
	auto_free __u64 *cookies = calloc(work->count, sizeof(*cookies));
	bool on_return = attachment_site(work, 0)->kind == GRAFT_SITE_RETURN;

	if (!functions || !cookies)
		return diag_no_memory(work->diag);
	for (size_t i = 0; i < work->count; i++) {
		functions[i] = attachment_site(work, i)->type_id;
		cookies[i] = work->chosen[i];
	}
	return attach_tracing_multi(
		work->link,
		&(struct multi_attachment){ work->how.prog_fd, work->count, .cookies = cookies },
		on_return ? BPF_TRACE_FEXIT_MULTI : BPF_TRACE_FENTRY_MULTI, functions, work->diag);
}

const struct probe_kind fentry_kind = {
	.is_usable = is_usable,
	.offer_shortcut = offer_shortcut,
	.program_type = BPF_PROG_TYPE_TRACING,
	.ways = { attach, [DELIVERY_MULTI] = attach_many },
};
