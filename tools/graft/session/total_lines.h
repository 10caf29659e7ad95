/* SPDX-License-Identifier: BSD-2-Clause */
/* What one total looks like. */
#pragma once

#include <bpf/graft.h>

#include "support/common.h"

/* JSON readers keep only one of two values that have the same key, so this warns of any. */
void check_aggregate_names(const struct graft_total *total);

/* In text, the line that names the columns of such totals, if they have any. */
void print_column_names(const struct graft_total *total);

/* JSON has `time_ns` unless it is 0. */
void print_total(const struct graft_total *total, uint64_t time_ns);
