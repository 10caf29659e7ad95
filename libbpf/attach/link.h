/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * struct bpf_link, which keeps a program attached. A link has one part for each kernel link or perf
 * event that it holds, so one bpf_link can stand for many probes and for several kernel programs.
 */
#pragma once

#include <bpf/libbpf.h>

#include "base/diag.h"
#include "base/vector.h"
#include "kernel/probe_events.h"

struct link_part {
	int link_fd; /* the kernel's link, or -1 if the program was attached by ioctl */
	int perf_fd; /* the perf event, or -1 */
	struct probe_event event; /* zeroed unless the probe was made through tracefs */
};

#define LINK_PART_EMPTY ((struct link_part){ .link_fd = -1, .perf_fd = -1 })

enum { LINK_OF_USDT, LINK_OF_PLUGIN, LINK_EXTENSIONS };

/* Extra state that USDT or trace/ keeps in a link. They embed this in a struct of their own. */
struct link_extension {
	/*
	 * Called after the parts are released. `detached` is false if the link was pinned or
	 * disconnected, so that the program may still run.
	 */
	void (*release)(struct link_extension *extension, bool detached);
};

struct bpf_link {
	VECTOR(struct link_part) parts;
	struct link_extension *extensions[LINK_EXTENSIONS]; /* each may be NULL */
	/* Auxiliary probes that serve the parts; they do not run the program. */
	struct bpf_link *helpers;
	const char *helpers_job; /* for the message that says why such a link cannot be pinned */
	/*
	 * A struct_ops map without BPF_F_LINK is attached for as long as it has a value. Then this
	 * is the map's own descriptor, and the one part holds a duplicate. Otherwise it is 0.
	 */
	int map_fd;
	/* The process that made the link; while it lives, a forked child does not detach. */
	pid_t owner;
	char *pin_path;
	bool disconnected;
};

/*
 * An attach function takes a link and adds its parts. On failure it adds none, or leaves them for
 * the link's destruction to undo.
 */
struct bpf_link *link_new(struct diag *diag);

/* The last step of attaching a program: lets the plugin extend the link, and logs it. */
int link_complete(struct bpf_link *link, const struct bpf_program *prog, struct diag *diag);

/*
 * Ends a public attach function whose outcome is `result`. On success, returns the link. On
 * failure, destroys it, logs the error under the name of `prog` and returns NULL.
 */
struct bpf_link *link_result(struct bpf_link *link, const struct bpf_program *prog, int result,
			     struct diag *diag);

/* Moves `*part` into the link. If memory runs out it stays the caller's. */
int link_add(struct bpf_link *link, struct link_part *part, struct diag *diag);

/* Adds a part that is just a kernel link. Consumes `fd`. */
int link_add_fd(struct bpf_link *link, int fd, struct diag *diag);

/* Returns `link->helpers`, which is made on first need, or NULL if memory is short. */
struct bpf_link *link_helpers(struct bpf_link *link, const char *job, struct diag *diag);

/* Closes a part that has not been added to a link. It is meant for scoped(). */
void link_part_release(struct link_part *part);

/* Fails with -EINVAL unless the program is loaded. */
int require_loaded(const struct bpf_program *prog, struct diag *diag);

/* Detaches and frees the link, which may be NULL, without logging errors. */
void link_free(struct bpf_link *link);

/* The body of a public function: calls `attach(link, prog, ..., diag)` on a new link. */
#define NEW_LINK(attach, prog, ...)                                                                \
	({                                                                                         \
		DIAG(diag_);                                                                       \
		struct bpf_link *link_ = require_loaded(prog, &diag_) ? NULL : link_new(&diag_);   \
                                                                                                   \
		link_result(link_, prog,                                                           \
			    link_ ? attach(link_, prog, __VA_ARGS__, &diag_) : diag_.code,         \
			    &diag_);                                                               \
	})
