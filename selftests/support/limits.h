/* SPDX-License-Identifier: BSD-2-Clause */
/* For tests that a refusal is quick and takes little memory. */
#pragma once

/* A sanitizer has a heap of its own, and reserves terabytes of address space. */
#if defined(__SANITIZE_ADDRESS__) || defined(__SANITIZE_THREAD__)
#define HEAP_IS_SANITIZED 1
#elif defined(__has_feature)
#define HEAP_IS_SANITIZED (__has_feature(address_sanitizer) || __has_feature(thread_sanitizer))
#else
#define HEAP_IS_SANITIZED 0
#endif

/*
 * As `ulimit -v 1000000 -t 30`, for the rest of the test and its children. A sanitizer or an
 * emulator needs more for itself, and is left alone.
 */
void limit_resources(void);
