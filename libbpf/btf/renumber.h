/* SPDX-License-Identifier: BSD-2-Clause */
/* Giving types new IDs, wherever they are referred to. For this folder only. */
#pragma once

#include "btf/ext.h"

/* Checks every ID and string offset, in `ext` too if it is not NULL, and makes `btf` writable. */
int btf_prepare_renumbering(struct btf *btf, struct btf_ext *ext, struct diag *diag);

/* Replaces each reference to an ID from `first` on by `new_ids[ID - first]`. */
void btf_renumber(struct btf *btf, struct btf_ext *ext, const uint32_t *new_ids, uint32_t first);
