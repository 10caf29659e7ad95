/* SPDX-License-Identifier: BSD-2-Clause */
/* Perf counters, one on each CPU that is online. */
#pragma once

#include "base/list.h"

struct counter {
	int cpu, fd;
};

typedef LIST(struct counter) counter_list;

/* Fails for a name that is no event's, with the nearest that is. */
int check_counter_name(const char *name);
int open_counters(const char *name, counter_list *counters);

/* The clocks that perf_event programs run on, 99 times a second. */
int open_sampling_clocks(counter_list *counters);
