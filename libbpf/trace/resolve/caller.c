/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * Finds $caller, the address that the running function will return to. That takes no unwinding at
 * the two places where the function has no frame of its own: its entry and its return.
 */
#include "base/text.h"
#include "kernel/version.h"
#include "trace/resolve/values.h"

/* From this release on, a kretprobe's program counter is the real return address. */
#define KRETPROBE_HAS_CALLER LINUX(5, 16)

/* What the kernel puts in place of a return address, for return probes and the graph tracer. */
static const char *const trampolines[RETURN_TRAMPOLINES] = { "kretprobe_trampoline",
							     "__kretprobe_trampoline",
							     "arch_rethook_trampoline",
							     "return_to_handler" };

static int note_trampoline(const struct kernel_symbol *symbol, void *context)
{
	struct resolver *resolver = context;

	for (size_t i = 0; i < RETURN_TRAMPOLINES; i++)
		if (text_equal(symbol->name, trampolines[i]))
			resolver->trampolines[i] = symbol->address;
	return 0;
}

/* Makes the address unknown at a hit where another probe has already replaced it. */
static int refuse_trampolines(struct resolver *resolver, const struct expression **address,
			      struct diag *diag)
{
	const struct symbol_sieve sieve = { trampolines, RETURN_TRAMPOLINES, note_trampoline,
					    resolver };
	struct arena *arena = resolver->results;
	const struct expression *is_replaced = expression_constant(arena, 0);

	if (!resolver->has_trampolines && !resolver->catalog.offline &&
	    running_symbols_visit(&resolver->catalog, &sieve)) {
		*diag = *resolver->catalog.diag;
		return diag->code;
	}
	resolver->has_trampolines = true;
	for (size_t i = 0; i < RETURN_TRAMPOLINES; i++)
		if (resolver->trampolines[i])
			is_replaced =
				expression_binary(arena, EXPRESSION_OR,
						  expression_with(arena, EXPRESSION_EQUAL, *address,
								  resolver->trampolines[i]),
						  is_replaced);
	*address = expression_provided(arena, *address,
				       expression_with(arena, EXPRESSION_EQUAL, is_replaced, 0));
	return 0;
}

static const char *obstacle_at(const struct value_source *source)
{
	const struct draft *draft = source->draft;
	const struct architecture *machine = draft ? draft->image->architecture : NULL;

	if (!draft || draft->kind == GRAFT_SITE_OFFSET || draft->kind == GRAFT_SITE_LINE)
		return "it is known only at a function's entry and at %return";
	if (!machine || !machine->calls)
		return "it is known only on x86 and arm64";
	if (draft->kind == GRAFT_SITE_RETURN && draft->image->kind != IMAGE_USER &&
	    !source->resolver->catalog.offline && kernel_version() < KRETPROBE_HAS_CALLER)
		return "before Linux 5.16, a kernel function has it only at its entry";
	return NULL;
}

int caller_find(const struct value_source *source, const struct expression **address,
		struct diag *diag)
{
	struct arena *arena = source->resolver->results;
	const char *obstacle = obstacle_at(source);
	const struct draft *draft = source->draft;
	const struct architecture *machine;
	const struct expression *counter;
	bool is_user = source->site->is_in_process;

	if (obstacle) {
		diag_fail(diag, -EINVAL, "%s", obstacle);
		return diag_hint(diag, "%s has the whole call chain",
				 is_user ? "$ustack" : "$kstack");
	}
	machine = draft->image->architecture;
	counter = expression_register(arena, machine, machine->calls->program_counter);
	/*
	 * The caller of an inlined copy is the function around it. Like a return address, the
	 * result must lie just behind a byte of the call, as an x86 kprobe's program counter
	 * already does.
	 */
	if (draft->kind == GRAFT_SITE_INLINED) {
		*address = expression_with(arena, EXPRESSION_ADD, counter,
					   is_user || machine->elf_machine == EM_AARCH64);
		return 0;
	}
	*address = draft->kind == GRAFT_SITE_RETURN && !is_user
			   ? counter
			   : expression_return_address(arena, machine);
	return is_user ? 0 : refuse_trampolines(source->resolver, address, diag);
}
