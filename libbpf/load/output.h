/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * Watches what an object's programs emit, for graft_object__watch_output(). Linking replaces each
 * call of a helper that emits output by a jump to a "detour": a few added instructions that make
 * the call, and count it as lost if it fails.
 *
 * bpf_printk() needs more. The kernel formats the text and passes only that to a tracepoint, so
 * nothing there says which program printed it. The detour therefore prints a random "mark" straight
 * after the text. A "listener" program on the tracepoint holds each text back, and passes it on if
 * the mark follows from the same address on the kernel's stack. No interrupt or other task can have
 * used that address in between.
 */
#pragma once

#include "load/load.h"

enum {
	MARK_SIZE = 24,
	PRINTED_SIZE = 1024, /* the kernel's own limit */
	HELD_TEXTS = 8, /* per CPU, as interrupts may print between a text and its mark */
	/*
	 * The kernel skips a listener that is already running on the CPU, so an interrupt needs a
	 * second one.
	 */
	LISTENERS = 2,
	LEDGER_CPUS = 8192,
};

/*
 * The value of the map that detours and listeners share. It is the only element of a plain array,
 * which programs address directly. Older kernels allow no per-CPU maps in sleepable programs.
 */
struct ledger {
	uint64_t lost; /* a text counts as lost until a listener has passed it on */
	char mark[MARK_SIZE];
	/* The length of each CPU's last text, which the detour returns as the call's result. */
	uint16_t lengths[LEDGER_CPUS];
};

struct held_text {
	uint64_t turn; /* its number in order of arrival; 0 if the slot is free */
	uint32_t place; /* the stack address that it came from; 0 once it is passed on */
	uint32_t size;
	char text[PRINTED_SIZE];
};

/* A CPU's value in the map `held`. */
struct held_texts {
	uint64_t last_turn;
	struct held_text slots[HELD_TEXTS];
};

/* A call that writes to a perf event array. Either member is NO_INDEX if it is not constant. */
struct perf_writer {
	uint32_t map, size;
};

/* The object's EXTENSION_OUTPUT state. Each map is NULL until a detour needs it. */
struct output_watch {
	size_t buffer_size;
	struct bpf_map *ledger, *held, *printed;
	bool misses_calls; /* some calls could not be given a detour */
	VECTOR(struct perf_writer) perf_writers;
	int listeners[LISTENERS]; /* their links, or -1 */
};

static inline struct output_watch *output_watch_of(const struct bpf_object *object)
{
	return object->extensions[EXTENSION_OUTPUT].state;
}

/* Adds the hidden maps that a detour needs, if they are not there yet. 0 or -ENOMEM. */
int output_need_maps(struct bpf_object *object, bool prints);

/*
 * Appends the detours of the function that starts at `start` and is the last in the code. Does
 * nothing unless output is watched.
 */
int add_output_detours(struct load *load, struct linked_code *code, uint32_t start);

/* Loads a listener, once the maps exist. Returns its descriptor. */
int load_printk_listener(struct load *load, const struct ledger *ledger);

/* The load stage that attaches the listeners, if any program prints. */
int listen_to_printk(struct load *load);
