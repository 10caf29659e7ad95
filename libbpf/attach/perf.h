/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * Attaching through perf events. These take a program's descriptor, not its handle, because one
 * program can be several kernel programs. Each adds one part to the link, or fails and adds none.
 */
#pragma once

#include "attach/link.h"

struct perf_attachment {
	int prog_fd;
	uint64_t cookie;
	pid_t pid; /* for uprobes: 0 is the caller, and -1 every process */
	enum probe_attach_mode mode;
	bool stay_disabled;
	bool needs_pmu; /* the interface lets only the PMU probe a bare address */
	struct feature_cache *features; /* the object's, or NULL */
};

/* For the program's first variant, in every process and in the default mode. */
struct perf_attachment perf_attachment_for(const struct bpf_program *prog, uint64_t cookie);

/* One kprobe or uprobe, through its PMU or through tracefs as the mode says. */
int attach_point(struct bpf_link *link, const struct perf_attachment *how,
		 const struct probe_site *point, struct diag *diag);

/* The same, but a refusal by the kernel is left unexplained: explaining reads all of kallsyms. */
int attach_point_tersely(struct bpf_link *link, const struct perf_attachment *how,
			 const struct probe_site *point, struct diag *diag);

/* Many as one tracefs event, with one cookie. `refusals` is as for probe_event_create(). */
int attach_points_as_event(struct bpf_link *link, const struct perf_attachment *how,
			   const struct probe_site *points, size_t count, int *refusals,
			   struct diag *diag);

int attach_tracepoint(struct bpf_link *link, const struct perf_attachment *how, const char *group,
		      const char *name, struct diag *diag);

/* To an event that the caller has opened, disabled. Consumes `perf_fd`. */
int attach_open_event(struct bpf_link *link, const struct perf_attachment *how, int perf_fd,
		      struct diag *diag);
