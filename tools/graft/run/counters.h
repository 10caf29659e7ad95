/* SPDX-License-Identifier: BSD-2-Clause */
/* Perf counters, one on each CPU, including those that come online during the run. */
#pragma once

#include "session/session.h"

/* Fails if there is no perf event of that name, and suggests the nearest. */
int check_counter_name(const char *name);

/* Fills a perf event array with counters of the event `name`. */
int fill_with_counters(struct session *session, const struct bpf_map *map, const char *name);

/* Runs a perf_event program 99 times a second on each CPU. */
int attach_sampler(struct session *session, const struct bpf_program *program);
