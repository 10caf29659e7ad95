/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * Making BTF acceptable to a kernel. Both changes are made in place and keep every type's ID, so
 * apply them to a btf_clone() of what clients can see.
 */
#pragma once

#include "btf/types.h"

/* What an older kernel may lack, as bits of a mask. */
enum btf_feature {
	BTF_HAS_FUNC = 1 << 0, /* and FUNC_PROTO */
	BTF_HAS_GLOBAL_FUNC = 1 << 1,
	BTF_HAS_DATASEC = 1 << 2, /* and VAR */
	BTF_HAS_QUESTION_MARK = 1 << 3, /* at the start of a DATASEC's name */
	BTF_HAS_FLOAT = 1 << 4,
	BTF_HAS_DECL_TAG = 1 << 5,
	BTF_HAS_TYPE_TAG = 1 << 6,
	BTF_HAS_ENUM64 = 1 << 7, /* and signed ENUM */
	BTF_HAS_LAYOUT = 1 << 8,
};

/* The features that this BTF relies on: the only ones worth probing for. */
uint32_t btf_features_used(const struct btf *btf);

/* Replaces whatever needs one of the `missing` features. */
int btf_downgrade(struct btf *btf, uint32_t missing, struct diag *diag);

/*
 * Whether there are names that the kernel refuses, as Rust and Zig emit: `Option<u32>`, a named
 * pointer, an unnamed parameter; or GCC 12's signed char. This reads every name, so it may wait
 * until the kernel objects.
 */
bool btf_has_foreign_names(const struct btf *btf);

/* Replaces just those. */
int btf_mend_names(struct btf *btf, struct diag *diag);
