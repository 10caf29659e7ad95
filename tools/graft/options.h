/* SPDX-License-Identifier: BSD-2-Clause */
/* The parsed command line, and the main function of each verb. */
#pragma once

#include "support/common.h"

#include <bpf/graft.h>

enum verb { VERB_TRACE, VERB_RUN, VERB_LIST, VERB_SITES, VERB_SHOW, VERB_CHECK, VERB_COUNT };

struct options {
	enum verb verb;
	word_list operands; /* specifications, or files */
	char *const *command; /* what follows "--", or NULL */

	bool everywhere;
	pid_t pid;
	int64_t duration_ms; /* 0 for no limit */
	enum graft_probe_api probe_api;
	size_t buffer_size;
	bool offline;

	int64_t interval_ms; /* 0 for totals only at the end */
	size_t top; /* 0 for all */
	__u32 table_size;
	const char *flame;

	bool count, stacks, lines, folded, json, verbose;
	word_list settings, histograms, record_types;
	const char *interface;
	__u32 xdp_flags;

	word_list kernels; /* for check: files and directories of BTF */
	const char *min_btf;

	const char *clang_path;
	word_list clang_options;
};

static inline bool folds_chains(const struct options *options)
{
	return options->folded || options->flame;
}

/*
 * Whether hits and totals are printed. --folded replaces them, and so does --flame unless --json or
 * --stacks asks for them too.
 */
static inline bool prints_events(const struct options *options)
{
	return !options->folded && (!options->flame || options->json || options->stacks);
}

enum parse_outcome { PARSED, ANSWERED, MISUSED };

/* Returns ANSWERED after printing --help or --version, and MISUSED after printing a mistake. */
enum parse_outcome options_parse(struct options *options, int argc, char **argv);
void options_free(struct options *options);

/*
 * Call this after the library has refused the specifications. If the bad one looks like a value
 * that lacks its quotes, or a command that lacks its "--", it prints a notice that says so.
 */
void explain_loose_words(const struct options *options, const struct bpf_object *object);

/* Each of these runs one verb, and returns the exit status. */
int trace_main(const struct options *options);
int run_main(const struct options *options);
int list_main(const struct options *options);
int sites_main(const struct options *options);
int show_main(const struct options *options);
int check_main(const struct options *options);
