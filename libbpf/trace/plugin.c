/* SPDX-License-Identifier: BSD-2-Clause */
/* Connects tracing to the loader, which calls only these functions (see object/plugin.h). */
#include "trace/runtime/link.h"
#include "trace/runtime/state.h"

const struct plugin plugin = {
	.claims = section_is_specification,
	.prepare = prepare_probes,
	.start = follow_forks,
	.attach = attach_specification,
	.adopt = probe_link_adopt,
};
