/* SPDX-License-Identifier: BSD-2-Clause */
/* The verifier's log: its parser, and the analysis of any log against any code. */
#include <stdlib.h>
#include <string.h>

#include "check/reach.h"
#include "fuzz/fuzz.h"
#include "kernel/version.h"
#include "verifier/catalogue.h"
#include "verifier/wording.h"

/* The input is the log and, after a zero byte, the instructions. */
void fuzz_verifier_log(const uint8_t *data, size_t size)
{
	auto_free char *text = fuzz_text(data, size);
	size_t used = MIN(strlen(text) + 1, size), count = (size - used) / sizeof(struct bpf_insn);
	auto_free struct bpf_insn *insns = calloc(count + 1, sizeof(*insns));
	auto_free struct hint *hints = calloc(count + 1, sizeof(*hints));
	scoped(listing_release) struct listing listing = { insns, count, BPF_PROG_TYPE_XDP,
							   .section = "xdp", .license = "" };
	scoped(verifier_log_release) struct verifier_log log = {};
	scoped(reach_release) struct reach reach = {};
	scoped(arena_free) struct arena arena = {};
	struct graft_line line = { .column = size % 64, .text = text };
	struct graft_problem problem;
	struct finding finding;

	require(insns && hints);
	memcpy(insns, data + used, count * sizeof(*insns));
	require(!vector_push(&listing.functions, (struct listed_function){ "main", .end = count }));
	require(!verifier_log_parse(&log, text));
	require(!diagnose(&log, &listing, &(struct host){ .version = LINUX(5, 10) }, &finding));
	require(!word_finding(&finding, &listing, &arena, &problem) && *problem.message);
	require(!reach_find(&reach, &listing, hints));
	source_access(&line);
	source_assignee(&line);
	source_argument(&line, "R", 2);
}
