/* SPDX-License-Identifier: BSD-2-Clause */
/* Picks the verdict out of a verifier's log: why it stopped, and where. */
#pragma once

#include <bpf/bpf.h>
#include <stdbool.h>

enum { VERDICT_REASON_SIZE = 400, VERDICT_SOURCE_SIZE = 128 };

/* A part that the log does not give is empty. */
struct verdict {
	char reason[VERDICT_REASON_SIZE];
	char source[VERDICT_SOURCE_SIZE]; /* the text of the line */
	char place[VERDICT_SOURCE_SIZE]; /* "file.c:12" */
	long instruction; /* or -1 */
};

/* `log` may be NULL. The line records in `opts` serve where the log does not name the line. */
void verdict_read(struct verdict *verdict, const char *log, const struct bpf_prog_load_opts *opts);
