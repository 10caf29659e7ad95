/* SPDX-License-Identifier: BSD-2-Clause */
/* Registers struct_ops maps in such a way that a later run can clean up after a killed one. */
#pragma once

#include "run/run.h"

/* Returns how many of the object's maps it registered, or -1 after printing the error. */
int struct_ops_attach(struct run *run);

/* Unregisters the maps of runs that were killed. If in doubt, it leaves a map alone. */
void struct_ops_remove_abandoned(void);
