/* SPDX-License-Identifier: BSD-2-Clause */
/* Names for the frames of call chains. */
#pragma once

#include <linux/bpf.h>
#include <sys/types.h>

#include "support/common.h"

struct frame {
	const char *function; /* NULL if unknown */
	uint64_t offset; /* into the function, or else the address or the offset in the file */
	const char *binary; /* "kernel", a module or a path; NULL if unknown */
};

struct frame kernel_frame(uint64_t address);
struct frame user_frame(pid_t pid, const struct bpf_stack_build_id *entry);
