/* SPDX-License-Identifier: BSD-2-Clause */
/* The steps of flow_graph_build() that deal with computed jumps. Each returns 0 or an error. */
#pragma once

#include "symbols/flow_graph.h"

/* Gives each jump whose table can be read its cases. */
int flow_link_switches(struct flow_graph *graph, struct image *image, const struct dwarf_site *site,
		       struct diag *diag);

/* Sets `is_complete` and `has_hidden_cases`, once the nodes are ranked. */
int flow_judge_switches(struct flow_graph *graph, struct image *image, struct diag *diag);
