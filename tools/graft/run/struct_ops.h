/* SPDX-License-Identifier: BSD-2-Clause */
/* Registering struct_ops maps, so that what a killed run has registered can be found again. */
#pragma once

#include "run/run.h"

/* Returns how many of the object's it has registered, or -1 after saying why not. */
int struct_ops_attach(struct run *run);

/* Unregisters those of runs that were killed. Spares what it cannot be sure of. */
void struct_ops_remove_abandoned(void);
