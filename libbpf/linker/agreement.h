/* SPDX-License-Identifier: BSD-2-Clause */
/* Whether two objects mean the same thing by a name. */
#pragma once

#include "linker/plan.h"

/* Returns 0, or -EINVAL and says where the two types or map definitions part. */
int linker_check_agreement(const struct linker_global *global, const struct linker_input *input,
			   const struct input_symbol *symbol, struct diag *diag);
