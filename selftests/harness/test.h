/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * The header that every test file includes. Tests register themselves, and each runs in a process
 * of its own. Whatever the harness returns is valid until the test ends, and need not be freed.
 */
#pragma once

#include <check.h>
#include <errno.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#ifdef __cplusplus
extern "C" {
#endif

#include "harness/faults.h"
#include "harness/files.h"
#include "harness/messages.h"
#include "harness/process.h"

enum test_kind { TEST_KIND_UNIT, TEST_KIND_KERNEL, TEST_KIND_DWARF };

struct test_entry {
	const char *name;
	const char *file;
	int line;
	enum test_kind kind;
	void (*body)(void);
	struct test_entry *next;
};

void test_register(struct test_entry *entry);

#define DEFINE_TEST(name, kind)                                                                    \
	static void name(void);                                                                    \
	__attribute__((constructor)) static void register_##name(void)                             \
	{                                                                                          \
		static struct test_entry entry = { #name, __FILE__, __LINE__, kind, name, NULL };  \
                                                                                                   \
		test_register(&entry);                                                             \
	}                                                                                          \
	static void name(void)

/* Runs on this machine without any capability, directly and under the sanitizers. */
#define TEST(name) DEFINE_TEST(name, TEST_KIND_UNIT)

/* Runs as root in each guest. */
#define KERNEL_TEST(name) DEFINE_TEST(name, TEST_KIND_KERNEL)

/* Runs as root in each guest, with the kernel's debug files in /usr/lib/debug. */
#define DWARF_TEST(name) DEFINE_TEST(name, TEST_KIND_DWARF)

/* Ends a test that cannot run here. `make test` counts that as a failure. */
__attribute__((noreturn, format(printf, 1, 2))) void skip_test(const char *format, ...);

bool kernel_at_least(int major, int minor);

/* How the library's messages name the running kernel: "this kernel (6.1)". */
const char *this_kernel(void);

/* Whether the kernel was built with the option, which is named without "CONFIG_". */
bool kernel_has_option(const char *option);

/*
 * These skip the rest of a test on a kernel that lacks what it needs, which `make test` allows as
 * long as another guest runs it: `need_kernel(5, 15, "BPF cookies")`.
 */
void need_kernel(int major, int minor, const char *feature);
void need_kernel_option(const char *option);

/* Chooses between two values or string literals, for x86-64 and for arm64. */
#ifdef __aarch64__
#define BY_ARCHITECTURE(x86, arm64) arm64
#else
#define BY_ARCHITECTURE(x86, arm64) x86
#endif

/* The prefix of the name of a system call's entry function in the kernel. */
#define SYSCALL_PREFIX BY_ARCHITECTURE("__x64_sys_", "__arm64_sys_")

/* Whether the test runs under an emulator, which has another architecture than the targets. */
bool is_emulated(void);

/* Keeps the calling thread, and what it starts from now on, on that CPU. */
void move_to_cpu(int cpu);

/* Formats a string. */
__attribute__((format(printf, 1, 2), returns_nonnull)) char *formatted(const char *format, ...);

/* Takes over a block from malloc(), which must not be NULL, and frees it when the test ends. */
__attribute__((returns_nonnull)) void *keep_until_end(void *block);

/* Calls the function when the test ends, also after a failed assert. The latest goes first. */
void at_test_end(void (*function)(void *), void *argument);

/* The number of descriptors that the process has open. */
int open_descriptors(void);

#define assert_descriptors(expected) ck_assert_int_eq(open_descriptors(), expected)

/* How often `part` occurs in the text. */
int occurrences(const char *text, const char *part);

/* Unlike Check's own asserts, these show long strings in full. */
#define assert_contains(text, part) check_contains(__FILE__, __LINE__, text, part, true)
#define assert_lacks(text, part) check_contains(__FILE__, __LINE__, text, part, false)
#define assert_text(text, expected) check_text(__FILE__, __LINE__, text, expected)

/* The pattern is a POSIX extended expression, in which ^ and $ match at each line. */
#define assert_matches(text, pattern) check_matches(__FILE__, __LINE__, text, pattern)

/* For a call that returns a negative code and sets errno: `assert_fails(call(), ENOENT)`. */
#define assert_fails(call, code)                                                                   \
	do {                                                                                       \
		errno = 0;                                                                         \
		long result_ = (call);                                                             \
		check_failure(__FILE__, __LINE__, #call, result_, code);                           \
	} while (0)

/* For a call that returns NULL and sets errno. */
#define assert_fails_null(call, code) assert_fails((call) ? 0 : -(code), code)

void check_contains(const char *file, int line, const char *text, const char *part, bool wanted);
void check_text(const char *file, int line, const char *text, const char *expected);
void check_matches(const char *file, int line, const char *text, const char *pattern);
void check_failure(const char *file, int line, const char *call, long result, int code);

/* Fails the test, naming the caller's line. */
__attribute__((noreturn, format(printf, 3, 4))) void fail_at(const char *file, int line,
							     const char *format, ...);

#define fail_test(...) fail_at(__FILE__, __LINE__, __VA_ARGS__)

#ifdef __cplusplus
}
#endif

/* The line that a struct diag stands for. */
#define text_of(diag) formatted("%s", diag_message(diag).text)
