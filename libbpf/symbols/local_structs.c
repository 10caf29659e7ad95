/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * Implements graft_btf__add_local_structs(). An object's BTF lacks the types of local variables, so
 * this translates their structs from DWARF, in enough detail to print them.
 */
#include <bpf/btf.h>
#include <bpf/graft.h>

#include "base/log.h"
#include "elf/debug_sections.h"
#include "symbols/dwarf/debug_info.h"
#include "symbols/types.h"

/* Limits the number of types, since a few entries in a damaged file could expand without end. */
enum { TYPE_BUDGET = 1 << 16 };

struct translation {
	struct btf *btf;
	graft_type_fn found;
	void *context;
	struct elf_file file;
	struct debug_info *debug;
	VECTOR(int) members; /* a stack of the member types of the structs being translated */
	size_t next_member;
	int depth, budget;
	bool is_short; /* memory ran out */
};

static void translation_free(struct translation *work)
{
	debug_info_close(work->debug);
	elf_file_close(&work->file);
	vector_free(&work->members);
}

/* What cannot be translated becomes void, which is 0. */
static int checked_id(struct translation *work, int result)
{
	work->is_short |= result == -ENOMEM;
	return MAX(result, 0);
}

static int translate(struct translation *work, struct source_type type);

static int add_enumerator(const struct type_part *part, void *context)
{
	struct translation *work = context;

	checked_id(work, btf__add_enum64_value(work->btf, part->name, part->value));
	return work->is_short;
}

static int translate_enum(struct translation *work, struct source_type type,
			  const struct type_facts *facts)
{
	int id = btf__add_enum64(work->btf, facts->name, facts->size, facts->is_signed);

	if (id > 0)
		type_for_each_part(&type, add_enumerator, work);
	return id;
}

static int translate_member(const struct type_part *part, void *context)
{
	struct translation *work = context;
	int id = translate(work, part->type);

	checked_id(work, vector_push(&work->members, id));
	return work->is_short;
}

static int add_member(const struct type_part *part, void *context)
{
	struct translation *work = context;

	checked_id(work,
		   btf__add_field(work->btf, part->name, work->members.items[work->next_member++],
				  part->bit_offset, part->bit_size));
	return work->is_short || work->next_member == work->members.count;
}

/* In BTF a struct's members must be added right after it, so translate their types first. */
static int translate_record(struct translation *work, struct source_type type,
			    const struct type_facts *facts)
{
	bool is_union = facts->class == TYPE_UNION;
	int id = *facts->name ? btf__find_by_name_kind(work->btf, facts->name,
						       is_union ? BTF_KIND_UNION : BTF_KIND_STRUCT)
			      : 0;
	size_t first = work->members.count;

	if (id > 0 || !facts->size || type_for_each_part(&type, translate_member, work))
		return id;
	id = (is_union ? btf__add_union : btf__add_struct)(work->btf, facts->name, facts->size);
	work->next_member = first;
	if (id > 0 && first < work->members.count)
		type_for_each_part(&type, add_member, work);
	work->members.count = first;
	return id;
}

static int translate_array(struct translation *work, const struct type_facts *facts)
{
	int element = translate(work, facts->target);
	int index = element ? btf__add_int(work->btf, "index", sizeof(int), 0) : 0;

	return index > 0 ? btf__add_array(work->btf, index, element, facts->length) : index;
}

static int translate_typedef(struct translation *work, const struct type_facts *facts)
{
	int id = btf__find_by_name_kind(work->btf, facts->name, BTF_KIND_TYPEDEF);

	return id > 0 ? id
		      : btf__add_typedef(work->btf, facts->name, translate(work, facts->target));
}

static int add_type(struct translation *work, struct source_type type)
{
	struct type_facts facts = type_describe(&type);

	switch (facts.class) {
	case TYPE_INTEGER:
		return btf__add_int(work->btf, facts.name, facts.size,
				    facts.is_signed ? BTF_INT_SIGNED : 0);
	case TYPE_BOOL:
		return btf__add_int(work->btf, facts.name, facts.size, BTF_INT_BOOL);
	case TYPE_FLOAT:
		return btf__add_float(work->btf, facts.name, facts.size);
	case TYPE_POINTER:
		return btf__add_ptr(work->btf, 0);
	case TYPE_ENUM:
		return translate_enum(work, type, &facts);
	case TYPE_ARRAY:
		return translate_array(work, &facts);
	case TYPE_STRUCT:
	case TYPE_UNION:
		return translate_record(work, type, &facts);
	case TYPE_TYPEDEF:
		return translate_typedef(work, &facts);
	default:
		return translate(work, facts.target);
	}
}

static int translate(struct translation *work, struct source_type type)
{
	int id;

	if (!type.reader || work->depth == TYPE_DEPTH_LIMIT || !work->budget)
		return 0;
	work->budget--;
	work->depth++;
	id = checked_id(work, add_type(work, type));
	work->depth--;
	return id;
}

static int report(struct source_type type, void *context)
{
	struct translation *work = context;
	int id = translate(work, type);

	if (id && !work->is_short)
		work->found(work->context, id);
	return work->is_short ? -ENOMEM : 0;
}

static int translate_all(void *context)
{
	struct translation *work = context;

	return debug_for_each_local_struct(work->debug, report, work);
}

int graft_btf__add_local_structs(struct btf *btf, const char *path, graft_type_fn found, void *ctx)
{
	scoped(translation_free) struct translation work = { btf, found, ctx,
							     .budget = TYPE_BUDGET };
	const struct progress untold = {};
	DIAG(diag);

	if (!btf || !path || !found)
		return report_failure(-EINVAL,
				      "cannot add an object's structs: an argument is NULL");
	if (elf_file_open(&work.file, path, &diag))
		return diag_result_within(&diag, diag.code, "'%s'", path);
	if (!elf_has_dwarf(&work.file))
		return 0;
	if (debug_info_open(&work.file, &work.file, &untold, &work.debug, &diag))
		return diag_result_within(&diag, diag.code, "the structs of '%s'", path);
	if (debug_guard(translate_all, &work, &diag))
		return diag_result(&diag, diag_no_memory(&diag));
	return diag_result(&diag, elf_file_check(&work.file, &diag));
}
