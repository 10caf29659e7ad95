/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * Changes BTF: edits records in place, and appends new ones. Any addition may move the records and
 * strings, which invalidates pointers to them. The arguments of the addition itself may point
 * there, though. An addition that fails changes no type.
 */
#pragma once

#include "btf/kinds.h"
#include "btf/types.h"

/*
 * Returns one of the handle's own records, to be changed in place. Do not change its length, or its
 * name, which lookups would then miss. Returns NULL for any other ID, and if the BTF is mapped from
 * the kernel and cannot be copied.
 */
struct btf_type *btf_edit(struct btf *btf, uint32_t id);

/*
 * Returns the offset of an equal string, here or in the base, or else adds one. NULL counts as "".
 */
int btf_add_string(struct btf *btf, const char *text, struct diag *diag);

/*
 * Appends a record and returns its ID. `info` is from btf_info(), and `tail` holds whatever that
 * kind and vlen put after the struct btf_type (NULL for zeros). Its values are not checked.
 */
int btf_add_record(struct btf *btf, const char *name, uint32_t info, uint32_t size_or_type,
		   const void *tail, struct diag *diag);

/*
 * Appends a member, parameter, enumerator or section entry to the last record, and returns 0.
 * `name` replaces the item's own name_off, if it has one.
 */
int btf_add_item(struct btf *btf, const char *name, const void *item, struct diag *diag);

/* Shorthands for btf_add_record(). */
int btf_add_int(struct btf *btf, const char *name, uint32_t size, uint32_t encoding,
		struct diag *diag);
int btf_add_array(struct btf *btf, uint32_t index_type, uint32_t element_type, uint32_t count,
		  struct diag *diag);
int btf_add_var(struct btf *btf, const char *name, uint32_t linkage, uint32_t type,
		struct diag *diag);

/*
 * Appends a copy of a record of `source`, with its strings, and returns its ID. The type IDs inside
 * the record are not changed.
 */
int btf_add_copy(struct btf *btf, const struct btf *source, const struct btf_type *type,
		 struct diag *diag);

/* Merges equal types and drops unused strings. `ext`, if not NULL, is updated to match. */
int btf_deduplicate(struct btf *btf, struct btf_ext *ext, struct diag *diag);
