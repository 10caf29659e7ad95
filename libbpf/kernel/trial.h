/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * Creates the tiny programs, maps and BTF objects that test what the kernel accepts. The library's
 * small internal programs are loaded this way too. Each function returns a descriptor or a negative
 * errno. A `token_fd` of 0 or less means no token.
 */
#pragma once

#include <linux/bpf.h>
#include <linux/btf.h>
#include <stdbool.h>
#include <stddef.h>

struct trial_program {
	enum bpf_prog_type type;
	enum bpf_attach_type attach_type;
	const struct bpf_insn *insns; /* NULL for a program that returns 0 */
	size_t insn_count;
	const char *name;
	__u32 flags;
	int btf_fd;
	const struct bpf_func_info *functions;
	size_t function_count;
	char *log;
	size_t log_size;
};

int trial_load_program(const struct trial_program *program, int token_fd);

/* A plain or per-CPU array of one 8-byte element. */
int trial_create_array(enum bpf_map_type type, __u32 map_flags, int token_fd);

/* The names that trial BTF can use, as offsets into its strings. */
enum trial_name {
	TRIAL_NAME_X = 1,
	TRIAL_NAME_QMARK_DATA = 3,
	TRIAL_NAME_DATA = 4,
	TRIAL_NAME_ARG_CTX = 10,
};

/* The three words that start a type record. */
#define TRIAL_TYPE(name, kind, vlen, size_or_type) (name), ((kind) << 24 | (vlen)), (size_or_type)

enum { TRIAL_BTF_WORDS = 24 };

/* Type 1 is always a 4-byte integer; `words` are the records from type 2 on. */
struct trial_btf {
	size_t size;
	__u32 words[TRIAL_BTF_WORDS];
	bool has_layout;
};

#define TRIAL_BTF(...)                                                                             \
	{                                                                                          \
		.size = sizeof((__u32[]){ __VA_ARGS__ }), .words = { __VA_ARGS__ }                 \
	}

int trial_load_btf(const struct trial_btf *types, int token_fd);

/*
 * Turns a trial's result into an answer. For a descriptor, closes it and returns 1. Returns 0 if
 * the kernel did not understand the request. Any other error, such as a lack of memory or
 * privileges, says nothing about the feature and is returned unchanged.
 */
int trial_verdict(int fd);
