/* SPDX-License-Identifier: BSD-2-Clause */
/* Tracepoints. The context is the event's record, whose fields resolve/fields.c finds. */
#include "trace/kinds/kind.h"

static bool claims(const struct specification *specification)
{
	return specification->point.kind == POINT_TRACEPOINT;
}

static int attach(const struct attachment *work)
{
	const struct graft_site *site = attachment_site(work, 0);
	struct perf_attachment how = work->how;

	/*
	 * The kernel runs the program even if the perf event is disabled. Enabling it would only
	 * make records that nobody reads.
	 */
	how.stay_disabled = work->is_ready_made;
	return attach_tracepoint(work->link, &how, site->group, site->symbol, work->diag);
}

const struct probe_kind tracepoint_kind = {
	.claims = claims,
	.resolve = fields_resolve,
	.program_type = BPF_PROG_TYPE_TRACEPOINT,
	.cannot_miss = true,
	/* A result of 0 would hide the event from other perf users of the tracepoint. */
	.idle_result = 1,
	.runs_oldest_first = true,
	.ways = { attach },
};
