/* SPDX-License-Identifier: BSD-2-Clause */
/* Reads the descriptions of types that Go's runtime needs, and that therefore survive stripping. */
#pragma once

#include "elf/binary.h"

/*
 * Finds where a 64-bit program keeps the ID in a goroutine's struct, which varies with the version
 * of Go. Returns that offset, 0 if the file does not tell, or -ENOMEM.
 */
int go_goroutine_id_offset(const struct binary *binary);
