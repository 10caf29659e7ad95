/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * Rewrites BTF for an older kernel. Each record of a kind that the kernel does not know becomes a
 * record of the same length that it does know, so no other record moves.
 */
#include <string.h>

#include "btf/adapt.h"
#include "btf/edit.h"
#include "btf/store.h"

static uint32_t features_of(const struct btf *btf, const struct btf_type *type)
{
	switch (btf_kind(type)) {
	case BTF_KIND_FUNC:
		return BTF_HAS_FUNC | (btf_vlen(type) != BTF_FUNC_STATIC ? BTF_HAS_GLOBAL_FUNC : 0);
	case BTF_KIND_FUNC_PROTO:
		return BTF_HAS_FUNC;
	case BTF_KIND_VAR:
		return BTF_HAS_DATASEC;
	case BTF_KIND_DATASEC:
		return BTF_HAS_DATASEC |
		       (*btf_name(btf, type->name_off) == '?' ? BTF_HAS_QUESTION_MARK : 0);
	case BTF_KIND_FLOAT:
		return BTF_HAS_FLOAT;
	case BTF_KIND_DECL_TAG:
		return BTF_HAS_DECL_TAG;
	case BTF_KIND_TYPE_TAG:
		return BTF_HAS_TYPE_TAG;
	case BTF_KIND_ENUM:
		return btf_kflag(type) ? BTF_HAS_ENUM64 : 0;
	case BTF_KIND_ENUM64:
		return BTF_HAS_ENUM64;
	default:
		return 0;
	}
}

uint32_t btf_features_used(const struct btf *btf)
{
	uint32_t features = btf->layout.count ? BTF_HAS_LAYOUT : 0;

	for (uint32_t id = btf->first_id; id < btf_count(btf); id++)
		features |= features_of(btf, btf_own_type(btf, id));
	return features;
}

static void become(struct btf_type *type, uint32_t kind, uint32_t vlen)
{
	type->info = btf_info(kind, vlen, false);
}

/* Makes it a one-byte integer, because the kernel checks that it fits in the variable's place. */
static void become_byte(struct btf_type *type)
{
	become(type, BTF_KIND_INT, 0);
	type->size = 1;
	*(uint32_t *)(type + 1) = 8;
}

static void downgrade_section(struct btf *btf, struct btf_type *type, uint32_t lacking)
{
	char *name = (char *)btf_name(btf, type->name_off);
	bool is_own = *name && type->name_off >= btf->first_string;
	struct btf_var_secinfo *entries = btf_var_secinfos(type);

	if (!(lacking & BTF_HAS_DATASEC)) {
		if (is_own)
			*name = '_';
		return;
	}
	while (is_own && (name = strpbrk(name, ".?")))
		*name = '_';
	become(type, BTF_KIND_STRUCT, btf_vlen(type));
	for (uint32_t i = 0; i < btf_vlen(type); i++) {
		struct btf_member member = {
			.name_off = (btf_type_at(btf, entries[i].type) ?: &btf_void)->name_off,
			.type = entries[i].type,
			.offset = entries[i].offset * 8,
		};

		memcpy(&entries[i], &member, sizeof(member));
	}
}

/*
 * Turns an ENUM64 into a union. All its members have one integer type, which is added on first use.
 */
static int downgrade_enum64(struct btf *btf, uint32_t id, int *member_type, struct diag *diag)
{
	struct btf_type *type;

	if (!*member_type)
		*member_type = btf_add_int(btf, "enum64_placeholder", 1, 0, diag);
	if (*member_type < 0)
		return *member_type;
	type = btf_own_type(btf, id);
	become(type, BTF_KIND_UNION, btf_vlen(type));
	for (uint32_t i = 0; i < btf_vlen(type); i++) {
		btf_members(type)[i].type = *member_type;
		btf_members(type)[i].offset = 0;
	}
	return 0;
}

static void downgrade_in_place(struct btf *btf, struct btf_type *type, uint32_t lacking)
{
	switch (btf_kind(type)) {
	case BTF_KIND_FUNC:
		become(type, lacking & BTF_HAS_FUNC ? BTF_KIND_TYPEDEF : BTF_KIND_FUNC, 0);
		break;
	case BTF_KIND_FUNC_PROTO:
		become(type, BTF_KIND_ENUM, btf_vlen(type));
		type->size = 4;
		break;
	case BTF_KIND_DATASEC:
		downgrade_section(btf, type, lacking);
		break;
	case BTF_KIND_FLOAT:
		/* Nameless, since "long double" would not pass for a struct's name. */
		become(type, BTF_KIND_STRUCT, 0);
		type->name_off = 0;
		break;
	case BTF_KIND_TYPE_TAG:
		become(type, BTF_KIND_CONST, 0);
		type->name_off = 0;
		break;
	case BTF_KIND_ENUM:
		become(type, BTF_KIND_ENUM, btf_vlen(type));
		break;
	default: /* VAR and DECL_TAG */
		become_byte(type);
		break;
	}
}

int btf_downgrade(struct btf *btf, uint32_t missing, struct diag *diag)
{
	int member_type = 0;

	if (!missing)
		return 0;
	if (btf_make_writable(btf, diag) ||
	    (btf->image.mapped && btf_store_reserve(&btf->strings, 0, diag)))
		return diag->code;
	for (uint32_t id = btf->first_id; id < btf_count(btf); id++) {
		struct btf_type *type = btf_own_type(btf, id);
		uint32_t lacking = features_of(btf, type) & missing;

		if (lacking && !btf_is_enum64(type))
			downgrade_in_place(btf, type, lacking);
		else if (lacking && downgrade_enum64(btf, id, &member_type, diag))
			return diag->code;
	}
	if (missing & BTF_HAS_LAYOUT) {
		vector_free(&btf->layout);
		btf_outgrow_image(btf);
	}
	btf_forget_names(btf);
	btf_forget_strings(btf);
	return 0;
}
