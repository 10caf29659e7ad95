/* SPDX-License-Identifier: BSD-2-Clause */
/* SHA-256, by which the kernel identifies a program's code and a frozen map's value. */
#pragma once

#include <stddef.h>
#include <stdint.h>

enum { SHA256_SIZE = 32 };

void sha256(const void *data, size_t size, uint8_t digest[SHA256_SIZE]);
