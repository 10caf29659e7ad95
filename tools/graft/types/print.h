/* SPDX-License-Identifier: BSD-2-Clause */
/* Writes bytes to the output as their type has them. */
#pragma once

#include "types/typed.h"

/* Writes it as one value. */
void put_typed(struct typed value);

/* Writes a struct's members as fields of the current group, and anything else as one field. */
void put_typed_fields(struct typed value, const char *name_if_single);
