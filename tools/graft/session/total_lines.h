/* SPDX-License-Identifier: BSD-2-Clause */
/* Formats one total as text or JSON. totals.c decides which totals are printed, and when. */
#pragma once

#include <bpf/graft.h>

#include "support/common.h"

/* Warns if two aggregates have the same name, because JSON readers would keep only one of them. */
void check_aggregate_names(const struct graft_total *total);

/* In text output, prints the line that names the columns of such totals, if they have any. */
void print_column_names(const struct graft_total *total);

/* JSON output includes `time_ns`, unless it is 0. */
void print_total(const struct graft_total *total, uint64_t time_ns);
