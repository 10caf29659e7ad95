/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * Attaches programs to kprobes, uprobes and tracepoints through perf events. These functions take a
 * program's descriptor instead of its bpf_program, because trace/ can load one bpf_program as
 * several kernel programs. Each adds one part to the link, or fails and adds none.
 */
#pragma once

#include "attach/link.h"

struct perf_attachment {
	int prog_fd;
	uint64_t cookie;
	pid_t pid; /* for uprobes: 0 is the caller, and -1 every process */
	enum probe_attach_mode mode;
	bool stay_disabled;
	/* Set for a kprobe on a bare address, which the API allows only through the PMU. */
	bool needs_pmu;
	struct feature_cache *features; /* the object's, or NULL */
};

/* Returns the defaults: the program's first variant, every process, and the default mode. */
struct perf_attachment perf_attachment_for(const struct bpf_program *prog, uint64_t cookie);

/* Attaches one kprobe or uprobe, through its PMU or through tracefs according to `how->mode`. */
int attach_point(struct bpf_link *link, const struct perf_attachment *how,
		 const struct probe_site *point, struct diag *diag);

/*
 * Like attach_point(), but does not work out why the kernel refused a kprobe, since that reads all
 * of kallsyms.
 */
int attach_point_tersely(struct bpf_link *link, const struct perf_attachment *how,
			 const struct probe_site *point, struct diag *diag);

/*
 * Attaches many probes as one tracefs event, so they all share one cookie. See probe_event_create()
 * for `refusals`.
 */
int attach_points_as_event(struct bpf_link *link, const struct perf_attachment *how,
			   const struct probe_site *points, size_t count, int *refusals,
			   struct diag *diag);

int attach_tracepoint(struct bpf_link *link, const struct perf_attachment *how, const char *group,
		      const char *name, struct diag *diag);

/*
 * Attaches to a perf event that the caller has opened in the disabled state. Takes ownership of
 * `perf_fd`, even on failure.
 */
int attach_open_event(struct bpf_link *link, const struct perf_attachment *how, int perf_fd,
		      struct diag *diag);
