/* SPDX-License-Identifier: BSD-2-Clause */
/* Writes one value that has no parts, whether it comes from a hit, a record or a map. */
#pragma once

#include <bpf/graft.h>

#include "support/common.h"

/* A value as a sample holds it, which is either a number widened to 64 bits or data. */
struct plain_value {
	enum graft_format format;
	size_t size;
	uint64_t number;
	const void *data;
	const char *name; /* the enumerator that stands for the number, or NULL */
};

void put_value(struct plain_value value);
