/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * A session is what `trace` and `run` share: one object, from loading it through printing its
 * events to the closing notice. The functions are declared in the order in which they are called.
 */
#pragma once

#include "support/child.h"
#include "options.h"
#include "session/backlog.h"
#include "session/flame.h"

/* Something that the event loop reads, such as a ring buffer or a timer. */
struct source {
	int fd; /* readable when there are events; -1 if `collect` only needs to be called often */
	/* Moves some events to the backlog without blocking. Returns whether there may be more. */
	bool (*collect)(void *context);
	/* These two may be NULL. `finish` is called once the probes are detached. */
	void (*finish)(void *context);
	void (*release)(void *context);
	void *context;
};

struct attachment {
	const struct bpf_program *program; /* NULL for a struct_ops map */
	struct bpf_link *link;
};

/* For so long after a sample, more may arrive without waking the event loop. */
enum { WAKE_PAUSE_MS = 25 };

struct session {
	const struct options *options;
	struct bpf_object *object;
	struct child child;
	int signal_fd, process_fd;

	VECTOR(struct attachment) attachments;
	VECTOR(struct source) sources;
	VECTOR(const struct bpf_program *) programs_hit;
	struct backlog backlog;
	struct ring_buffer *rings;

	struct chain_set folded; /* the chains of hits, for --folded */
	struct flame_graph flame;

	uint64_t samples, lost;
	uint64_t totalled; /* the hits that totals account for */
	struct graft_left_out left_out; /* by all programs */
	bool lost_unknown; /* more events may be lost than `lost` says */
	uint64_t hits, misses;
	bool hits_known, misses_known;

	bool output_ended, has_failed;
	int status;
};

/*
 * Captures signals, and forks the command, which waits before its exec until session_watch(). Call
 * session_release() even if this fails.
 */
int session_begin(struct session *session, const struct options *options);

/* Returns the probe options that the command line asks for. */
struct graft_probe_opts session_probe_options(const struct session *session);

/*
 * Once the object is loaded, these add a ring buffer map, or the object's samples, to what the
 * session reads.
 */
int session_read_ring(struct session *session, int map_fd, ring_buffer_sample_fn receive,
		      void *context);
int session_read_samples(struct session *session);

/*
 * Prepares to name frames and symbols, and opens the flame graph's file. Call it once the object is
 * loaded, before any other source is added.
 */
int session_prepare_output(struct session *session);

/* These record and tell which programs have had a hit. A sample is recorded when it is printed. */
void session_note_hit(struct session *session, const struct bpf_program *program);
bool session_saw(const struct session *session, const struct bpf_program *program);

/* Whether all of a program's sites had to be skipped. That does not end the run. */
bool is_unprobeable(const struct bpf_program *program);

/*
 * Makes any profiles sample the CPUs that come online later. Call it once everything is attached.
 */
int session_follow_cpus(struct session *session);

/* Lets the command run, and prints events until it is time to stop. */
int session_watch(struct session *session);

/* Records the counts, detaches the probes, and prints the remaining events. */
void session_detach(struct session *session);

/* Returns how many hits the queries left out. Call it after session_detach(). */
uint64_t session_left_out(const struct session *session);

/* Says how many hits, misses and lost events there were, and returns the exit status. */
int session_summarise(struct session *session);

/*
 * Returns the exit status after a failure, or after a signal that came before the probes were
 * attached.
 */
int session_failure(const struct session *session);

void session_release(struct session *session);
