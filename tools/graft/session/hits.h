/* SPDX-License-Identifier: BSD-2-Clause */
/* Prints the samples that probes write: their values, and their call chains. */
#pragma once

#include <bpf/graft.h>

#include "support/common.h"

/* Warns if two values have the same name, because JSON readers would keep only one of them. */
void check_value_names(const struct bpf_program *program);

void print_hit(const struct graft_sample *sample, bool with_stacks);
