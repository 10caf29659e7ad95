/* SPDX-License-Identifier: BSD-2-Clause */
/* Tracepoints: sites whose context is the record that tracefs describes. */
#include "trace/kinds/kind.h"

static bool claims(const struct specification *specification)
{
	return specification->point.kind == POINT_TRACEPOINT;
}

static int attach(const struct attachment *work)
{
	const struct graft_site *site = attachment_site(work, 0);
	struct perf_attachment how = work->how;

	/* Its program runs regardless, and nobody reads the records that the event would make. */
	how.stay_disabled = work->is_ready_made;
	return attach_tracepoint(work->link, &how, site->group, site->symbol, work->diag);
}

const struct probe_kind tracepoint_kind = {
	.claims = claims,
	.resolve = fields_resolve,
	.program_type = BPF_PROG_TYPE_TRACEPOINT,
	.cannot_miss = true,
	/* A result of 0 would keep the event from everyone else who watches the tracepoint. */
	.idle_result = 1,
	.runs_oldest_first = true,
	.ways = { attach },
};
