/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * Macros that the user-space headers share, for symbol visibility, deprecation and options structs.
 */
#ifndef __LIBBPF_LIBBPF_COMMON_H
#define __LIBBPF_LIBBPF_COMMON_H

#include <string.h>
#include "libbpf_version.h"

/** Marks a function that the shared library exports. */
#ifndef LIBBPF_API
#define LIBBPF_API __attribute__((visibility("default")))
#endif

/** Makes the compiler warn, with `msg`, wherever the declaration is used. */
#define LIBBPF_DEPRECATED(msg) __attribute__((deprecated(msg)))

/** As LIBBPF_DEPRECATED(), once the interface has reached version `major`.`minor`. */
#define LIBBPF_DEPRECATED_SINCE(major, minor, msg)                                                 \
	__LIBBPF_MARK_DEPRECATED_##major##_##minor(                                                \
		LIBBPF_DEPRECATED("since v" #major "." #minor ": " msg))

#define __LIBBPF_CURRENT_VERSION_GEQ(major, minor)                                                 \
	(LIBBPF_MAJOR_VERSION * 1000 + LIBBPF_MINOR_VERSION >= (major)*1000 + (minor))
#define __LIBBPF_MARK_DEPRECATED_1_0(attribute) attribute

/*
 * A later version may put a field where a struct now has padding, so the padding has to be zero,
 * which an initialiser does not guarantee. Clang builds the value in place, over memory that
 * LIBBPF_OPTS() has cleared. GCC may copy it from a temporary, so it is asked to clear the padding
 * afterwards.
 */
#if !defined(__clang__) && __GNUC__ >= 11
#define __libbpf_clear_padding(object) __builtin_clear_padding(object)
#else
#define __libbpf_clear_padding(object) ((void)(object))
#endif

/**
 * Declares an options struct as the local variable `struct TYPE NAME`. It sets `sz`, uses any
 * further arguments as designated initialisers, and zeroes every other byte.
 *
 *	LIBBPF_OPTS(bpf_object_open_opts, opts, .object_name = "tracer");
 *
 * `sz` tells the library which fields the caller knows. A function that takes options accepts NULL
 * for the defaults. It fails with EINVAL if `sz` is too small to hold itself, or if a field that
 * this version does not know is not zero.
 */
#define LIBBPF_OPTS(TYPE, NAME, ...)                                                               \
	struct TYPE NAME = ((void)memset(&NAME, 0, sizeof(NAME)),                                  \
			    __extension__(struct TYPE){ .sz = sizeof(NAME), __VA_ARGS__ }),        \
		    *__libbpf_cleared_##NAME __attribute__((unused)) =                             \
			    (__libbpf_clear_padding(&NAME), &NAME)

/**
 * Gives the options struct `NAME` a fresh value, as LIBBPF_OPTS() would. The initialisers may
 * read the old value.
 */
#define LIBBPF_OPTS_RESET(NAME, ...)                                                               \
	do {                                                                                       \
		typedef __typeof__(NAME) __libbpf_type;                                            \
		__libbpf_type __libbpf_fresh =                                                     \
			((void)memset(&__libbpf_fresh, 0, sizeof(NAME)),                           \
			 __extension__(__libbpf_type){ .sz = sizeof(NAME), __VA_ARGS__ });         \
		__libbpf_clear_padding(&__libbpf_fresh);                                           \
		memcpy(&(NAME), &__libbpf_fresh, sizeof(NAME));                                    \
	} while (0)

#endif
