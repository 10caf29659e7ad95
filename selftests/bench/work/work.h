/* SPDX-License-Identifier: BSD-2-Clause */
/* What the parts of the benchmark's client share: the meter, and the tasks that it times. */
#pragma once

#include <stdbool.h>

/* Ends the process unless the value is true, and yields the value. */
#define must(expression)                                                                           \
	({                                                                                         \
		__auto_type must_value = (expression);                                             \
		if (!must_value)                                                                   \
			give_up(#expression);                                                      \
		must_value;                                                                        \
	})

void give_up(const char *what) __attribute__((noreturn));

/* The meter adds up elapsed time. It is running when a task starts. */
void meter_stop(void);
void meter_start(void);

/* Each takes a list that ends in NULL, and returns a count that every library must agree on. */
long open_objects(char **paths);
long load_objects(char **paths);
long load_large_object(char **paths);
long link_objects(char **paths);

long find_types(char **arguments);
long dump_types(char **arguments);
long deduplicate_types(char **arguments);

long drain_ring_buffer(char **paths);
long drain_perf_buffer(char **paths);
long use_elements(char **arguments);

/* The floors do nothing but make system calls and look at the bytes. */
long read_files(char **paths);
long index_kernel_types(char **arguments);
long use_elements_directly(char **arguments);
