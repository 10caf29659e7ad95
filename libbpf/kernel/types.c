/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * Collects the names that a load will look up in the kernel's BTF, so that one search answers many.
 */
#include "kernel/types.h"

#include <stdatomic.h>

#include "base/text.h"
#include "btf/open.h"
#include "kernel/btf_object.h"

/*
 * vmlinux's BTF is kept for later loads if it takes no more heap than this. Mapped BTF needs only a
 * table of offsets, and qualifies. BTF that had to be copied is several times larger, and is freed
 * with the load that read it.
 */
enum { KEPT_HEAP_LIMIT = 2 << 20 };

static _Atomic(struct btf *) kept_vmlinux;

static int need_vmlinux(struct kernel_types *types, struct diag *diag)
{
	struct btf *none = NULL;
	int err;

	if (!types->vmlinux)
		types->vmlinux = atomic_load(&kept_vmlinux);
	if (types->vmlinux)
		return 0;
	err = btf_from_vmlinux(btf_object_copy_vmlinux, &types->vmlinux, diag);
	if (err)
		return err;
	types->owns_vmlinux = btf_heap_size(types->vmlinux) > KEPT_HEAP_LIMIT ||
			      !atomic_compare_exchange_strong(&kept_vmlinux, &none, types->vmlinux);
	return 0;
}

static int need_modules(struct kernel_types *types, struct diag *diag)
{
	int err;

	if (types->modules_known)
		return 0;
	err = kernel_modules_fetch(&types->modules, types->vmlinux, diag);
	types->modules_known = !err;
	return err;
}

void kernel_types_use(struct kernel_types *types, struct btf *vmlinux)
{
	types->vmlinux = vmlinux;
	types->given = types->modules_known = true;
}

int kernel_types_add_module(struct kernel_types *types, const char *name, struct btf *btf, int fd)
{
	return kernel_modules_add(&types->modules, name, btf, fd);
}

void kernel_types_release(struct kernel_types *types)
{
	vector_for_each(answer, &types->module_answers)
		vector_free(&answer->matches);
	vector_free(&types->module_answers);
	vector_free(&types->queries);
	hash_table_free(&types->query_index);
	arena_free(&types->arena);
	kernel_modules_release(&types->modules);
	if (types->owns_vmlinux)
		btf__free(types->vmlinux);
	*types = (struct kernel_types){};
}

/* The index of the query, which is added if it is new; or -ENOMEM. */
static int query_for(struct kernel_types *types, const char *name, uint32_t kinds, bool any_flavour)
{
	uint32_t hash = hash_combine(hash_string(name), kinds);
	struct btf_query query = { .kinds = kinds, .any_flavour = any_flavour };
	int index = (int)types->queries.count;

	hash_table_for_each(match, &types->query_index, hash) {
		const struct btf_query *known = &types->queries.items[match.value];

		if (known->kinds == kinds && known->any_flavour == any_flavour &&
		    text_equal(known->name, name))
			return (int)match.value;
	}
	query.name = arena_strdup(&types->arena, name);
	if (!query.name || vector_reserve(&types->queries, 1) ||
	    hash_table_add(&types->query_index, hash, index))
		return -ENOMEM;
	types->queries.items[types->queries.count++] = query;
	return index;
}

int kernel_types_expect(struct kernel_types *types, const char *name, unsigned int kind)
{
	return query_for(types, name, BTF_KINDS(kind), false) < 0 ? -ENOMEM : 0;
}

int kernel_types_expect_candidates(struct kernel_types *types, const char *name, uint32_t kinds)
{
	return query_for(types, name, kinds, true) < 0 ? -ENOMEM : 0;
}

/*
 * Searches vmlinux for all unanswered queries. Names that arrive one at a time, as from
 * bpf_program__set_attach_target(), would each cost a pass, so they use btf_find(), which soon
 * builds an index. That index is too large to add to the BTF that the process keeps.
 */
static int answer_pending(struct kernel_types *types)
{
	struct btf_query *query = &types->queries.items[types->answered];
	size_t count = types->queries.count - types->answered;
	uint32_t id;
	int found;

	if (count > 1 || query->any_flavour || types->vmlinux == atomic_load(&kept_vmlinux))
		return btf_find_all(types->vmlinux, query, count, &types->arena);
	found = btf_find(types->vmlinux, query->name, query->kinds);
	if (found <= 0 || !*query->name)
		return 0;
	id = found;
	query->ids = arena_copy(&types->arena, &id, sizeof(id));
	query->count = query->ids != NULL;
	return query->ids ? 0 : -ENOMEM;
}

/* Returns the index of the query, which then holds the matches in vmlinux. */
static int ask_vmlinux(struct kernel_types *types, const char *name, uint32_t kinds,
		       bool any_flavour, struct diag *diag)
{
	int index = query_for(types, name, kinds, any_flavour);
	int err;

	if (index < 0)
		return diag_no_memory(diag);
	if ((size_t)index < types->answered)
		return index;
	err = need_vmlinux(types, diag);
	if (err)
		return err;
	if (answer_pending(types))
		return diag_no_memory(diag);
	types->answered = types->queries.count;
	return index;
}

static int append_matches(struct kernel_type_list *list, const struct btf_query *query,
			  const struct btf *btf, const struct kernel_module *module)
{
	if (vector_reserve(list, query->count))
		return -ENOMEM;
	for (uint32_t i = 0; i < query->count; i++)
		list->items[list->count++] = (struct kernel_type){ btf, module, query->ids[i] };
	return 0;
}

/*
 * Searches the modules for query `wanted`, and for the queries from `first` to `end` that had no
 * match in vmlinux.
 */
static int search_modules(struct kernel_types *types, size_t first, size_t end, size_t wanted)
{
	struct module_answer *answers = types->module_answers.items + first;
	size_t count = end - first;
	auto_vector VECTOR(struct btf_query) batch = {};
	struct btf_query *queries = vector_extend(&batch, count);

	if (!queries)
		return -ENOMEM;
	for (size_t i = 0; i < count; i++) {
		if (first + i == wanted || !types->queries.items[first + i].count)
			queries[i] = types->queries.items[first + i];
		answers[i].matches.count = 0;
	}
	vector_for_each(module, &types->modules) {
		if (btf_find_all(module->btf, queries, count, &types->arena))
			return -ENOMEM;
		for (size_t i = 0; i < count; i++)
			if (append_matches(&answers[i].matches, &queries[i], module->btf, module))
				return -ENOMEM;
	}
	for (size_t i = 0; i < count; i++)
		answers[i].known = queries[i].kinds != 0;
	return 0;
}

/* Returns the modules' matches for a query that ask_vmlinux() has handled, or NULL on failure. */
static const struct kernel_type_list *ask_modules(struct kernel_types *types, size_t index,
						  struct diag *diag)
{
	size_t asked = types->module_answers.count;
	int err = 0;

	if (need_modules(types, diag))
		return NULL;
	if (index >= asked)
		err = vector_extend(&types->module_answers, types->answered - asked)
			      ? search_modules(types, asked, types->answered, index)
			      : -ENOMEM;
	else if (!types->module_answers.items[index].known)
		err = search_modules(types, index, index + 1, index);
	if (err) {
		diag_no_memory(diag);
		return NULL;
	}
	return &types->module_answers.items[index].matches;
}

int kernel_types_find(struct kernel_types *types, const char *module, const char *name,
		      unsigned int kind, struct kernel_type *found, struct diag *diag)
{
	bool only_vmlinux = module && text_equal(module, "vmlinux");
	int index = ask_vmlinux(types, name, BTF_KINDS(kind), false, diag);
	const struct kernel_type_list *matches;
	const struct btf_query *query;

	if (index < 0)
		return index;
	query = &types->queries.items[index];
	if (query->count && (!module || only_vmlinux)) {
		*found = (struct kernel_type){ .btf = types->vmlinux, .id = query->ids[0] };
		return 1;
	}
	if (only_vmlinux)
		return 0;
	matches = ask_modules(types, index, diag);
	if (!matches)
		return diag_negative(diag->code);
	vector_for_each(match, matches) {
		if (!module || text_equal(match->module->name, module)) {
			*found = *match;
			return 1;
		}
	}
	return 0;
}

int kernel_types_candidates(struct kernel_types *types, const char *name, uint32_t kinds,
			    struct kernel_type_list *list, struct diag *diag)
{
	int index = ask_vmlinux(types, name, kinds, true, diag);
	const struct kernel_type_list *matches;
	const struct btf_query *query;

	if (index < 0)
		return index;
	query = &types->queries.items[index];
	if (query->count)
		return append_matches(list, query, types->vmlinux, NULL) ? diag_no_memory(diag) : 0;
	matches = ask_modules(types, index, diag);
	if (!matches)
		return diag_negative(diag->code);
	if (matches->count && vector_append(list, matches->items, matches->count))
		return diag_no_memory(diag);
	return 0;
}

int kernel_types_btf_of(struct kernel_types *types, const char *module, struct kernel_type *found,
			struct diag *diag)
{
	int err = need_vmlinux(types, diag) ?: module ? need_modules(types, diag) : 0;

	if (err)
		return err;
	if (!module) {
		*found = (struct kernel_type){ .btf = types->vmlinux };
		return 1;
	}
	vector_for_each(loaded, &types->modules) {
		if (text_equal(loaded->name, module)) {
			*found = (struct kernel_type){ .btf = loaded->btf, .module = loaded };
			return 1;
		}
	}
	return 0;
}

void kernel_types_suggest(const struct kernel_types *types, const char *prefix, uint32_t kinds,
			  struct suggestion *suggestion)
{
	if (types->vmlinux)
		btf_suggest(types->vmlinux, kinds, prefix, suggestion);
	vector_for_each(module, &types->modules)
		btf_suggest(module->btf, kinds, prefix, suggestion);
}

bool kernel_types_has_module(const struct kernel_types *types, const char *name)
{
	vector_for_each(module, &types->modules)
		if (text_equal(module->name, name))
			return true;
	return false;
}
