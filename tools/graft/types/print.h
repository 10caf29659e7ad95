/* SPDX-License-Identifier: BSD-2-Clause */
/* Prints bytes according to their BTF type. */
#pragma once

#include "types/typed.h"

/* Prints the bytes as one value. */
void put_typed(struct typed value);

/* Writes a struct's members as fields of the current group, and anything else as one field. */
void put_typed_fields(struct typed value, const char *name_if_single);
