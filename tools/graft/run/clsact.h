/* SPDX-License-Identifier: BSD-2-Clause */
/* The qdisc that holds classic TC filters. */
#pragma once

#include <stdbool.h>

/* Whether the interface certainly has no filter of any kind, in either direction. */
bool clsact_is_empty(int interface_index);
