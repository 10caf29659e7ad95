/* SPDX-License-Identifier: BSD-2-Clause */
/* Older names and switches, which programs written before libbpf 1.0 still use. */
#ifndef __LIBBPF_LIBBPF_LEGACY_H
#define __LIBBPF_LIBBPF_LEGACY_H

#include <linux/bpf.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include "libbpf_common.h"

#ifdef __cplusplus
extern "C" {
#endif

struct bpf_map;
struct bpf_program;
struct btf;
struct btf_ext;

/** Behaviour that was optional before libbpf 1.0. All of it is now always on. */
__extension__ enum libbpf_strict_mode {
	/** Everything below. */
	LIBBPF_STRICT_ALL = 0xffffffff,
	/** Nothing. */
	LIBBPF_STRICT_NONE = 0,
	/** A function that returns a pointer fails with NULL. */
	LIBBPF_STRICT_CLEAN_PTRS = 1,
	/** A function that returns `int` fails with a negated errno. */
	LIBBPF_STRICT_DIRECT_ERRS = 2,
	/** Section names are matched exactly. */
	LIBBPF_STRICT_SEC_NAME = 4,
	/** There is no list of all open objects. */
	LIBBPF_STRICT_NO_OBJECT_LIST = 8,
	/** `RLIMIT_MEMLOCK` is raised where the kernel needs that. */
	LIBBPF_STRICT_AUTO_RLIMIT_MEMLOCK = 16,
	/** Maps are defined through BTF. */
	LIBBPF_STRICT_MAP_DEFINITIONS = 32,
	__LIBBPF_STRICT_LAST = 33,
};

/** Does nothing, and returns 0. */
LIBBPF_API int libbpf_set_strict_mode(enum libbpf_strict_mode mode);

/**
 * Returns 0 for a valid pointer, the negated `errno` for NULL, and the error for a pointer that
 * encodes one. Call it right after the function that returned `ptr`. New code should test for NULL
 * and read `errno` instead.
 */
LIBBPF_API long libbpf_get_error(const void *ptr);

/** The same as LIBBPF_OPTS(). */
#define DECLARE_LIBBPF_OPTS LIBBPF_OPTS

/** The same as btf__load_vmlinux_btf(). */
LIBBPF_API struct btf *libbpf_find_kernel_btf(void);

/** The same as bpf_program__type() and bpf_program__expected_attach_type(). */
LIBBPF_API enum bpf_prog_type bpf_program__get_type(const struct bpf_program *prog);
LIBBPF_API enum bpf_attach_type
bpf_program__get_expected_attach_type(const struct bpf_program *prog);

/** The same as bpf_map__pin_path(). */
LIBBPF_API const char *bpf_map__get_pin_path(const struct bpf_map *map);

/** The same as btf__raw_data() and btf_ext__raw_data(). */
LIBBPF_API const void *btf__get_raw_data(const struct btf *btf, __u32 *size);
LIBBPF_API const void *btf_ext__get_raw_data(const struct btf_ext *btf_ext, __u32 *size);

#ifdef __cplusplus
}
#endif

#endif
