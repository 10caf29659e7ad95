/* SPDX-License-Identifier: BSD-2-Clause */
/* Making BTF for a test, and reading it back as text. Every handle lasts until the test ends. */
#pragma once

#include <bpf/btf.h>
#include <bpf/libbpf.h>

#include "harness/test.h"
#include "support/types.h"

struct btf *empty_btf(struct btf *base);

/* Through raw data, in the handle's byte order. */
struct btf *reparsed(const struct btf *btf);

/*
 * One line for each of the handle's own types: its ID, kind ("!" for the flag), name, size, the
 * type it refers to, and its items: "3 struct list 16 {next:2 value:1@64}".
 */
const char *listing(const struct btf *btf);

#define assert_listing(btf, expected) assert_text(listing(btf), expected)

/* The handle's own strings, with "|" for each terminator. */
const char *strings_of(const struct btf *btf);

/* A writable copy of the raw data. */
void *raw_copy(const struct btf *btf, uint32_t *size);

void assert_same_bytes(const struct btf *a, const struct btf *b);

int add_int(struct btf *btf);

/* A struct of 8 bytes with the one member "m". */
int add_wrapper(struct btf *btf, const char *name, int member_type);
