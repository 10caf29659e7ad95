/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * Classic TC filters on a clsact qdisc, for kernels that have no tcx links. Unlike a link, they
 * outlive a process that is killed, so each is marked for a later run to find.
 */
#pragma once

#include <bpf/libbpf.h>

/* Returns a descriptor that claims the filter while it is open, or -1. */
int clsact_attach(int interface_index, enum bpf_tc_attach_point direction, int program_fd);

/*
 * Removes from every interface the filters whose descriptors are closed, whichever run made them. A
 * qdisc that was created for them is removed too, unless it has other filters.
 */
void clsact_remove_abandoned(void);
