/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * The running kernel turns some no-ops into jumps and some jumps into no-ops: for its static keys,
 * and on arm64 for the features of the processor. Tables in its file say which.
 */
#pragma once

#include "symbols/image.h"
#include "symbols/machine_code.h"

/* Makes a branch of each such instruction. kernel_code_open() must have found the code. */
int patch_sites_apply(struct image *image, instruction_list *code, struct diag *diag);
