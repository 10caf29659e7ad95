/* SPDX-License-Identifier: BSD-2-Clause */
/* Whether two objects mean the same thing by a name. */
#pragma once

#include "linker/plan.h"

/* Returns 0, or -EINVAL and says where the symbol's type or map definition departs from the other.
 */
int link_check_agreement(const struct link_global *global, const struct link_input *input,
			 const struct input_symbol *symbol, struct diag *diag);
