/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * The library's only way to print. Failures go through base/diag.h instead; this is for notices and
 * debug output. A format must be a string literal, without a final newline. errno is preserved.
 */
#pragma once

#include <bpf/libbpf.h>

#include "base/compiler.h"

#define log_at(level, format, ...) log_print(level, "libbpf: " format "\n", ##__VA_ARGS__)
#define log_warn(...) log_at(LIBBPF_WARN, __VA_ARGS__)
#define log_info(...) log_at(LIBBPF_INFO, __VA_ARGS__)
#define log_debug(...) log_at(LIBBPF_DEBUG, __VA_ARGS__)

void log_print(enum libbpf_print_level level, const char *format, ...) printf_like(2, 3);

/* Whether a message of this level would be shown. Check this before working out a costly one. */
bool log_enabled(enum libbpf_print_level level);
