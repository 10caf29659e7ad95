/* SPDX-License-Identifier: BSD-2-Clause */
/* A program or library, and the symbols that libdw finds in it or in its debug file. */
#pragma once

#include "symbols/symbols.h"

struct binary {
	const char *path;
	bool readable;
	unsigned char build_id[BPF_BUILD_ID_SIZE]; /* padded with zeros, as the kernel has it */
	struct Dwfl_Module *module; /* opened for the first frame */
};

/* Reads the build ID. The result lasts until the program ends. */
struct binary *binary_identify(const char *path);

/* `offset` is in the file. */
struct frame binary_frame(struct binary *binary, uint64_t offset);
