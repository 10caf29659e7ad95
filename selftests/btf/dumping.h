/* SPDX-License-Identifier: BSD-2-Clause */
/* What the dumper's tests share. Handles are freed when the test ends. */
#pragma once

#include <bpf/btf.h>
#include <bpf/libbpf.h>

#include "harness/test.h"
#include "support/types.h"

/* The BTF that clang makes of a source for a BPF machine of this host's byte order. */
struct btf *btf_of_source(const char *source);

/* BTF with 8-byte pointers, in which type 1 is int. */
struct btf *btf_with_int(void);

/* A dumper whose text is collected. */
struct btf_dump *collecting_dumper(const struct btf *btf);

/* The text since the last call of this. */
const char *collected_text(void);

/* The size of the largest piece that the print function was handed. */
size_t largest_piece(void);

/* Every type, in order of ID, by a dumper of its own. */
const char *all_types_as_c(const struct btf *btf);
