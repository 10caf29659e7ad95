/* SPDX-License-Identifier: BSD-2-Clause */
/* Compiling a client's source against the built headers, and the system's own <linux/bpf.h>. */
#pragma once

#include "harness/test.h"

/* Debian installs each release under a name of its own. */
#define CLANG "$(command -v clang-19 || echo clang)"
#define BPF_CLANG CLANG " -target bpf -idirafter /usr/include/x86_64-linux-gnu"

/* Any warning is a failure. What the compiler printed is in the result's `out` and `err`. */
static inline struct process *try_compile(const char *command, const char *source)
{
	return run_program("sh", "-c",
			   formatted("%s -Wall -Wextra -Werror -I%s %s", command,
				     build_path("include"), temp_text("client.c", source)));
}

static inline const char *compile(const char *command, const char *source)
{
	struct process *compiler = try_compile(command, source);

	if (compiler->status)
		fail_test("%s failed on:\n%s\n%s", command, source, compiler->err);
	return compiler->out;
}
