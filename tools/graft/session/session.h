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

/* Somewhere that events come from. */
struct source {
	int fd; /* readable when there are some; -1 if it only wants to be called often */
	/* Moves some to the backlog without waiting, and says whether there may be more. */
	bool (*collect)(void *context);
	/* These two may be NULL. The first is called when the probes are down. */
	void (*finish)(void *context);
	void (*release)(void *context);
	void *context;
};

struct attachment {
	const struct bpf_program *program; /* NULL for a struct_ops map */
	struct bpf_link *link;
};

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

	struct chain_set folded; /* of hits */
	struct flame_graph flame;

	uint64_t samples, lost;
	uint64_t totalled; /* the hits in totals */
	struct graft_left_out left_out; /* by all programs */
	bool lost_unknown; /* there may be more */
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

/* What the command line asks of the probes. */
struct graft_probe_opts session_probe_options(const struct session *session);

/* For a loaded object: reads a ring buffer map, and the object's samples. */
int session_read_ring(struct session *session, int map_fd, ring_buffer_sample_fn receive,
		      void *context);
int session_read_samples(struct session *session);

/*
 * Also for a loaded object, before any other source is added: prepares to name frames and symbols.
 */
int session_prepare_output(struct session *session);

/* Which programs have had a hit. A sample is noted as it is printed. */
void session_note_hit(struct session *session, const struct bpf_program *program);
bool session_saw(const struct session *session, const struct bpf_program *program);

/* Whether all of a program's sites have had to be skipped, which does not end the run. */
bool is_unprobeable(const struct bpf_program *program);

/* With everything attached: has the profiles, if there are any, sample CPUs that come online. */
int session_follow_cpus(struct session *session);

/* After that: releases the command, and prints events until it is time to stop. */
int session_watch(struct session *session);

/* Notes the counts, detaches, and prints the events that are left. */
void session_detach(struct session *session);

/* After that: how many hits the queries have left out. */
uint64_t session_left_out(const struct session *session);

/* Says how many hits, misses and lost events there were, and returns the exit status. */
int session_summarise(struct session *session);

/* The exit status after a failure, or after a signal that came before the probes were up. */
int session_failure(const struct session *session);

void session_release(struct session *session);
