/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * Watching what an object's programs emit; see graft_object__watch_output(). Linking turns each
 * call of a helper that emits into a jump to a detour, which makes the call and counts a failure.
 *
 * The kernel formats a bpf_printk() and passes only the text to a tracepoint, so nothing there says
 * whose it is. A detour therefore prints a random mark straight after the text. A listener on the
 * tracepoint holds each text back, and passes it on if the mark follows from the same place on the
 * kernel's stack, which no interrupt or other task can have used in between.
 */
#pragma once

#include "load/load.h"

enum {
	MARK_SIZE = 24,
	PRINTED_SIZE = 1024, /* the kernel's own limit */
	HELD_TEXTS = 8, /* on each CPU, for the interrupts that come between a text and its mark */
	LISTENERS = 2, /* the kernel skips one that is itself interrupted; another then steps in */
	LEDGER_CPUS = 8192,
};

/* One value, which programs address directly. Per-CPU maps came late to sleepable programs. */
struct ledger {
	uint64_t lost; /* a text counts from its call until it is passed on */
	char mark[MARK_SIZE];
	uint16_t lengths[LEDGER_CPUS]; /* of each CPU's last text, which is its call's result */
};

struct held_text {
	uint64_t turn; /* when it came; 0 if the slot is free */
	uint32_t place; /* on the stack; 0 once it is passed on */
	uint32_t size;
	char text[PRINTED_SIZE];
};

/* A CPU's value in the map `held`. */
struct held_texts {
	uint64_t last_turn;
	struct held_text slots[HELD_TEXTS];
};

/* EXTENSION_OUTPUT. Each map is NULL until a call needs it. */
struct output_watch {
	size_t buffer_size;
	struct bpf_map *ledger, *held, *printed;
	bool misses_calls; /* some have no detour */
	int listeners[LISTENERS]; /* their links, or -1 */
};

static inline struct output_watch *output_watch_of(const struct bpf_object *object)
{
	return object->extensions[EXTENSION_OUTPUT].state;
}

/* Adds the hidden maps that a detour needs, if they are not there yet. 0 or -ENOMEM. */
int output_need_maps(struct bpf_object *object, bool prints);

/* If output is watched: appends detours for the function from `start` to the end of the code. */
int add_output_detours(struct load *load, struct linked_code *code, uint32_t start);

/* Loads a listener, once the maps exist. Returns its descriptor. */
int load_printk_listener(struct load *load, const struct ledger *ledger);

/* The load stage that attaches them, if any program prints. */
int listen_to_printk(struct load *load);
