/* SPDX-License-Identifier: BSD-2-Clause */
/* Has the kernel report the code that processes map. */
#pragma once

#include "symbols/chains/processes.h"

/* Watches the CPU `only` or, if that is -1, all that are online. */
int watch_mappings(struct processes *processes, int only, struct diag *diag);
