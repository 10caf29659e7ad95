/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * Decides whether a type in the object's BTF ("own") and one in the kernel's ("target") are the
 * same thing, at three levels of strictness. Typedefs, qualifiers and "___flavour" suffixes are
 * ignored.
 */
#pragma once

#include "btf/types.h"

/*
 * The test for a field's type. Any two structs or unions pass, as do any two pointers or integers.
 */
bool co_re_fields_compatible(const struct btf *own, uint32_t own_id, const struct btf *target,
			     uint32_t target_id);

/*
 * Whether the kinds agree through pointers, arrays and prototypes: the test for a type's existence,
 * and for a kernel variable or function. Returns 1, 0, or -EINVAL for types nested without end.
 */
int co_re_types_compatible(const struct btf *own, uint32_t own_id, const struct btf *target,
			   uint32_t target_id, struct diag *diag);

/*
 * The test for bpf_core_type_matches(). Names, sizes and signs must agree too, and the target must
 * have every member that the object declares.
 */
int co_re_types_match(const struct btf *own, uint32_t own_id, const struct btf *target,
		      uint32_t target_id, struct diag *diag);

/* Returns the set of BTF_KINDS() that this type can match. ENUM and ENUM64 match each other. */
uint32_t co_re_equivalent_kinds(const struct btf_type *type);

const char *co_re_enumerator_name(const struct btf *btf, const struct btf_type *type,
				  uint32_t index);

/* Returns the enumerator's index, or -ENOENT if it is missing or the type is not an enum. */
int co_re_find_enumerator(const struct btf *btf, const struct btf_type *type, const char *name);
