/* SPDX-License-Identifier: BSD-2-Clause */
/* Where the loader enters tracing. */
#include "trace/runtime/link.h"
#include "trace/runtime/state.h"

const struct plugin plugin = {
	.claims = section_is_specification,
	.prepare = prepare_probes,
	.start = follow_forks,
	.attach = attach_specification,
	.adopt = probe_link_adopt,
};
