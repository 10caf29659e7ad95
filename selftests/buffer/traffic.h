/* SPDX-License-Identifier: BSD-2-Clause */
/* Loads progs/traffic.bpf.c, runs its programs, and checks the records that arrive. */
#pragma once

#include <bpf/libbpf.h>
#include <pthread.h>

#include "buffer/progs/traffic.h"

/* Loads the object, and keeps the test on CPU 0. Returns the programs' state. */
volatile struct traffic_state *traffic_load(void);

int traffic_map(const char *name);
int traffic_program(const char *name);

/* Runs a program this often on that CPU, and returns its last result. */
int traffic_run(const char *program, int cpu, int repeat);

struct tally {
	unsigned int received[TRAFFIC_CPUS], lost[TRAFFIC_CPUS];
	unsigned int next[TRAFFIC_CPUS]; /* the lowest sequence that may still come */
};

/* Counts a record, which must be whole and later than the CPU's last. */
void tally_record(struct tally *tally, const void *data, size_t size);

enum { FLOOD_RECORDS = 20000 };

/*
 * Runs the program FLOOD_RECORDS times on each CPU at once, and calls `consume` until all are done.
 */
void traffic_flood(const char *program, void (*consume)(void *), void *context);
