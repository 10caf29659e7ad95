/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * Finds the static kernel functions whose prototype in BTF may be another function's.
 *
 * BTF has one prototype for each name. An older pahole takes the first that it meets, even that of
 * a namesake which is inlined everywhere and so has no symbol to reveal it. But that pahole also
 * writes the functions of each source file side by side, as the linker does with their code. So we
 * trust a prototype if one of its neighbours in BTF, a "witness", has its code near the function's.
 * A newer pahole sorts functions by name and leaves out those whose prototypes disagree, so its BTF
 * needs no check.
 */
#include "base/text.h"
#include "btf/types.h"
#include "kernel/kallsyms_sieve.h"
#include "kernel/symbol_finder.h"
#include "trace/resolve/draft.h"

/*
 * How many neighbours to try on each side, and how many bytes away counts as near. On Debian's
 * 6.12, these accept no wrong prototype and reject 1 in 200 right ones.
 */
enum { NEIGHBOURS = 8, NEAR = 16384 };

/* A neighbour in BTF of a draft's function. If its code is nearby, the prototype is trusted. */
struct witness {
	const char *name;
	struct draft *draft;
};

struct inquiry {
	VECTOR(struct witness) witnesses;
	VECTOR(const char *) names;
};

static void inquiry_free(struct inquiry *inquiry)
{
	vector_free(&inquiry->witnesses);
	vector_free(&inquiry->names);
}

static const char *function_name(const struct btf *btf, uint32_t id)
{
	const struct btf_type *type = btf_type_at(btf, id);

	return type && btf_is_func(type) ? btf_name(btf, type->name_off) : NULL;
}

static bool is_sorted_by_name(const struct kernel_type *function)
{
	const char *last = "";
	int seen = 0;

	for (uint32_t id = function->id - MIN(function->id, 8 * NEIGHBOURS);
	     id < function->id + 8 * NEIGHBOURS; id++) {
		const char *name = function_name(function->btf, id);

		if (name && strcmp(last, name) > 0)
			return false;
		last = name ?: last;
		seen += name != NULL;
	}
	return seen > 1;
}

/*
 * Adds the neighbours in the direction of `step`. A source file's run of functions ends at the
 * first type that is neither a function nor a prototype.
 */
static int add_witnesses(struct inquiry *inquiry, const struct kernel_type *function, int step,
			 struct draft *draft)
{
	int found = 0;

	for (uint32_t id = function->id + step; found < NEIGHBOURS; id += step) {
		const struct btf_type *type = btf_type_at(function->btf, id);
		struct witness witness = { function_name(function->btf, id), draft };

		if (!type || !(witness.name || btf_is_func_proto(type)))
			break;
		if (witness.name && (vector_push(&inquiry->witnesses, witness) ||
				     vector_push(&inquiry->names, witness.name)))
			return -ENOMEM;
		found += witness.name != NULL;
	}
	return 0;
}

/* Puts a draft's prototype in doubt, and collects the witnesses that could clear it. */
static int question(struct search *search, struct inquiry *inquiry, struct draft *draft)
{
	struct kernel_type function;
	int found = kernel_types_find(search->catalog->types, draft->image->name,
				      draft->symbol->name, BTF_KIND_FUNC, &function, search->diag);

	if (found <= 0 || is_sorted_by_name(&function))
		return is_shortage(found) ? found : 0;
	draft->has_namesake = true; /* until a witness is found */
	if (add_witnesses(inquiry, &function, -1, draft) ||
	    add_witnesses(inquiry, &function, 1, draft))
		return diag_no_memory(search->diag);
	return 0;
}

static int compare_witnesses(const void *a, const void *b)
{
	return strcmp(((const struct witness *)a)->name, ((const struct witness *)b)->name);
}

static uint64_t running_address(const struct draft *draft)
{
	return draft->address + draft->image->slide;
}

/* Clears the witness's draft if the witness's code, at `address`, is near it. */
static void weigh(const struct witness *witness, uint64_t address)
{
	if (address - running_address(witness->draft) + NEAR < 2 * (uint64_t)NEAR)
		witness->draft->has_namesake = false;
}

static int hear(const struct kernel_symbol *symbol, void *context)
{
	const struct inquiry *inquiry = context;
	const struct witness *all = inquiry->witnesses.items;
	size_t count = inquiry->witnesses.count;

	for (size_t i = PARTITION_POINT(at, count, strcmp(all[at].name, symbol->name) < 0);
	     i < count && text_equal(all[i].name, symbol->name); i++)
		weigh(&all[i], symbol->address);
	return 0;
}

/*
 * The fast way: looks each witness up by name, which finds only the first symbol of that name.
 * Returns 1 if that clears every draft, 0 if kallsyms must be searched, or a negative errno.
 */
static int ask_by_name(const struct inquiry *inquiry)
{
	auto_close int finder = symbol_finder_open();
	int err = MIN(finder, 0);

	vector_for_each(witness, &inquiry->witnesses) {
		uint64_t address = 0;

		if (!err && witness->draft->has_namesake)
			err = symbol_finder_look_up(finder, witness->name, &address);
		if (address)
			weigh(witness, address);
	}
	vector_for_each(witness, &inquiry->witnesses)
		if (witness->draft->has_namesake)
			return is_shortage(err) ? err : 0;
	return 1;
}

static bool relies_on_prototype(const struct search *search, const struct draft *draft)
{
	const struct resolution *resolution = search->resolution;

	if (search->drafts.count < resolution->shortcut_limit)
		return draft->kind == GRAFT_SITE_FUNCTION || draft->kind == GRAFT_SITE_RETURN;
	return resolution->specification->value_count && !draft_has_scope(draft);
}

int drafts_check_prototypes(struct search *search)
{
	scoped(inquiry_free) struct inquiry inquiry = {};
	int cleared;

	vector_for_each(draft, &search->drafts)
		if (draft->symbol->is_static && draft->role == ROLE_FUNCTION &&
		    !draft->skip_reason && !draft->has_namesake && !draft->image->is_unplaced &&
		    relies_on_prototype(search, draft) && question(search, &inquiry, draft))
			return search->diag->code;
	cleared = inquiry.witnesses.count ? ask_by_name(&inquiry) : 1;
	if (cleared < 0)
		return diag_system(search->diag, cleared, "cannot search the kernel's symbols");
	if (cleared)
		return 0;
	vector_sort(&inquiry.witnesses, compare_witnesses);
	return running_symbols_visit(
		search->catalog,
		&(struct symbol_sieve){ inquiry.names.items, inquiry.names.count, hear, &inquiry });
}
