/* SPDX-License-Identifier: BSD-2-Clause */
/* The tables behind kinds.h: the layout and the name of each BTF kind. */
#include "btf/kinds.h"

#include "base/compiler.h"

#define REFERENCE .head_id_at = 2, .head_ids = 1
#define NAMED_ITEMS(words) .item_words = (words), .item_has_name = true

const struct btf_shape btf_shapes[BTF_KIND_SLOTS] = {
	[BTF_KIND_INT] = { .head_words = 4 },
	[BTF_KIND_PTR] = { .head_words = 3, REFERENCE },
	[BTF_KIND_ARRAY] = { .head_words = 6, .head_id_at = 3, .head_ids = 2 },
	[BTF_KIND_STRUCT] = { .head_words = 3, NAMED_ITEMS(3), .item_has_id = true },
	[BTF_KIND_UNION] = { .head_words = 3, NAMED_ITEMS(3), .item_has_id = true },
	[BTF_KIND_ENUM] = { .head_words = 3, NAMED_ITEMS(2) },
	[BTF_KIND_FWD] = { .head_words = 3 },
	[BTF_KIND_TYPEDEF] = { .head_words = 3, REFERENCE },
	[BTF_KIND_VOLATILE] = { .head_words = 3, REFERENCE },
	[BTF_KIND_CONST] = { .head_words = 3, REFERENCE },
	[BTF_KIND_RESTRICT] = { .head_words = 3, REFERENCE },
	[BTF_KIND_FUNC] = { .head_words = 3, REFERENCE },
	[BTF_KIND_FUNC_PROTO] = { .head_words = 3, REFERENCE, NAMED_ITEMS(2), .item_has_id = true },
	[BTF_KIND_VAR] = { .head_words = 4, REFERENCE },
	[BTF_KIND_DATASEC] = { .head_words = 3, .item_words = 3, .item_has_id = true },
	[BTF_KIND_FLOAT] = { .head_words = 3 },
	[BTF_KIND_DECL_TAG] = { .head_words = 4, REFERENCE },
	[BTF_KIND_TYPE_TAG] = { .head_words = 3, REFERENCE },
	[BTF_KIND_ENUM64] = { .head_words = 3, NAMED_ITEMS(3) },
};

const char *btf_kind_name(uint32_t kind)
{
	static const char names[][sizeof("func_proto")] = {
		[BTF_KIND_UNKN] = "void",	  [BTF_KIND_INT] = "int",
		[BTF_KIND_PTR] = "ptr",		  [BTF_KIND_ARRAY] = "array",
		[BTF_KIND_STRUCT] = "struct",	  [BTF_KIND_UNION] = "union",
		[BTF_KIND_ENUM] = "enum",	  [BTF_KIND_FWD] = "fwd",
		[BTF_KIND_TYPEDEF] = "typedef",	  [BTF_KIND_VOLATILE] = "volatile",
		[BTF_KIND_CONST] = "const",	  [BTF_KIND_RESTRICT] = "restrict",
		[BTF_KIND_FUNC] = "func",	  [BTF_KIND_FUNC_PROTO] = "func_proto",
		[BTF_KIND_VAR] = "var",		  [BTF_KIND_DATASEC] = "datasec",
		[BTF_KIND_FLOAT] = "float",	  [BTF_KIND_DECL_TAG] = "decl_tag",
		[BTF_KIND_TYPE_TAG] = "type_tag", [BTF_KIND_ENUM64] = "enum64",
	};

	return kind < ARRAY_SIZE(names) ? names[kind] : "unknown";
}
