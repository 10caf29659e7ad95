/* SPDX-License-Identifier: BSD-2-Clause */
/* Perf counters, one on each CPU, including those that come online during the run. */
#pragma once

#include "session/session.h"

/* Fails for a name that is no event's, with the nearest that is. */
int check_counter_name(const char *name);

/* Keeps counters of the event in a perf event array. */
int fill_with_counters(struct session *session, const struct bpf_map *map, const char *name);

/* Runs a perf_event program 99 times a second on each CPU. */
int attach_sampler(struct session *session, const struct bpf_program *program);
