/* SPDX-License-Identifier: BSD-2-Clause */
/* Checks that two inputs give a global symbol the same type, or the same map definition. */
#pragma once

#include "linker/plan.h"

/* Returns 0, or -EINVAL with a message that says where the two differ. */
int linker_check_agreement(const struct linker_global *global, const struct linker_input *input,
			   const struct input_symbol *symbol, struct diag *diag);
