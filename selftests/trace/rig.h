/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * Helpers for tracing tests. They take specifications, and return their sites or their samples as
 * text that a test can compare.
 */
#pragma once

#include <bpf/graft.h>

#include "harness/test.h"

#define SPECS(...) ((const char *const[]){ __VA_ARGS__, NULL })

/* Makes an object from specifications alone. It is closed when the test ends. */
struct bpf_object *object_of(const char *const *specs, const struct graft_probe_opts *options);

/* The program of such an object, with its sites found. */
const struct bpf_program *resolved(const char *spec, const struct graft_probe_opts *options);

/* Opens, resolves and closes such an object. Returns 0 or the first error. */
int try_resolving(const char *const *specs, const struct graft_probe_opts *options);

/* Does that under sweep_allocations(), and returns the number of rounds that failed. */
int sweep_resolving(const char *const *specs, const struct graft_probe_opts *options);

/* A specification for one of this folder's targets. */
const char *in(const char *program, const char *rest);

/* A line for each site: "NAME probed" or "NAME skipped". */
const char *verdicts_of(const struct bpf_program *program);

/* A line for each site: "KIND NAME=LOCATION...", or "KIND skipped: REASON". */
const char *sites_of(const char *spec);

/* The specification's caveat about inlined copies, or "" if it has none. */
const char *caveat_of(const char *spec);

/*
 * Asserts that opening or resolving the specification fails with `code`, and returns the warning.
 */
const char *refusal_of(const char *spec, int code);

/* The link lasts until the test ends. */
struct bpf_link *attached(const struct bpf_program *program);

/* Attaches a specification that only counts its hits, in every process. */
struct bpf_link *counting(const char *spec, enum graft_probe_api api);

struct trace {
	struct bpf_object *object;
	struct bpf_link *links[16];
	struct ring_buffer *ring;
	FILE *lines;
	size_t count;
	bool names_sites;
	void (*inspect)(const struct graft_sample *sample);
};

/* Loads and attaches, with samples and counts, for the processes that trace_call() starts. */
struct trace *trace_specs(const char *const *specs, enum graft_probe_api api);

/* The same for an object that is still open, and has had its options set. */
struct trace *trace_object(struct bpf_object *object);

/* Calls the function in a followed child. Returns a line for each sample: "EVENT NAME=VALUE...". */
const char *trace_call(struct trace *trace, void (*function)(void));

/* The same for a command of sh. */
const char *trace_shell(struct trace *trace, const char *command);

/* The same for a call in this process, with an object that follows no one. */
const char *trace_here(struct trace *trace, void (*function)(void));

struct graft_counts counts_of(const struct bpf_link *link);

/* lseek(fd, 4242, SEEK_CUR) on /dev/null, opened for reading and writing. */
void seek_null(void);

/* The number of probes in tracefs. */
int tracefs_probes(void);
