/* SPDX-License-Identifier: BSD-2-Clause */
/* The fuzz targets. Each is given arbitrary bytes, and must neither crash, leak nor take long. */
#pragma once

#include <stddef.h>
#include <stdint.h>

#include "base/compiler.h"

typedef void fuzz_target(const uint8_t *data, size_t size);

fuzz_target fuzz_object, fuzz_kconfig, fuzz_linker;
fuzz_target fuzz_btf, fuzz_btf_ext;
fuzz_target fuzz_specification, fuzz_names, fuzz_usdt, fuzz_zip;
fuzz_target fuzz_symbols, fuzz_program, fuzz_linker_cache;
fuzz_target fuzz_verifier_log;
fuzz_target fuzz_unwinding, fuzz_perf_map;
fuzz_target fuzz_location, fuzz_line_table;

/* Ends the run with a finding unless the condition holds. */
#define require(condition) ((condition) ? (void)0 : fail_at(__FILE__, __LINE__, "%s", #condition))

__attribute__((noreturn)) void fail_at(const char *file, int line, const char *format, ...)
	printf_like(3, 4);

/* The path of a fixture, as in tests. It lasts until the next call. */
const char *fuzz_fixture(const char *name);

/* A terminated copy, for the caller to free. */
char *fuzz_text(const uint8_t *data, size_t size);
