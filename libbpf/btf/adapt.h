/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * Rewrites BTF so that a kernel accepts it. downgrade.c replaces what is too new for the kernel,
 * and foreign_names.c replaces names that are not valid in C. All changes are made in place and
 * keep every type's ID. Apply them to a btf_clone() if the application can see the original.
 */
#pragma once

#include "btf/types.h"

/* The parts of the format that an older kernel may lack, as bits of a mask. */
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

/* Returns the mask of features that this BTF uses, so that only those need to be probed. */
uint32_t btf_features_used(const struct btf *btf);

/* Replaces whatever needs one of the `missing` features. */
int btf_downgrade(struct btf *btf, uint32_t missing, struct diag *diag);

/*
 * Whether the BTF has names that the kernel refuses, as Rust and Zig emit: `Option<u32>`, a named
 * pointer or an unnamed parameter. GCC 12's encoding of signed char counts too. This reads every
 * name, so call it only after the kernel has refused the BTF, if possible.
 */
bool btf_has_foreign_names(const struct btf *btf);

/* Repairs whatever btf_has_foreign_names() finds, and nothing else. */
int btf_mend_names(struct btf *btf, struct diag *diag);

/*
 * Shortens the names of over 128 characters, which only kernels before Linux 6.1 refuse. Returns
 * how many it has shortened, or a failure.
 */
int btf_shorten_names(struct btf *btf, struct diag *diag);
