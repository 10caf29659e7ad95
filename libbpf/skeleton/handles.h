/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * Skeletons and subskeletons both have arrays that name maps and programs, and say where to store
 * their handles. The generated code may be older or newer than the library, so it also gives the
 * size of an array's element.
 */
#pragma once

#include <bpf/libbpf.h>

#include "base/diag.h"

/* Declares `item`, each element in turn of the skeleton's array of maps, progs or vars. */
#define skeleton_for_each(item, skeleton, kind)                                                    \
	for (__typeof__((skeleton)->kind##s[0]) *item = (skeleton)->kind##s;                       \
	     (item) && (char *)(item) - (char *)(skeleton)->kind##s <                              \
			       (ptrdiff_t)(skeleton)->kind##_cnt * (skeleton)->kind##_skel_sz;     \
	     (item) = (void *)((char *)(item) + (skeleton)->kind##_skel_sz))

/*
 * These store the handle that the entry names. For a map, the address of its variables is stored
 * too.
 */
int skeleton_find_map(const struct bpf_object *object, const struct bpf_map_skeleton *entry,
		      struct diag *diag);
int skeleton_find_program(const struct bpf_object *object, const struct bpf_prog_skeleton *entry,
			  struct diag *diag);
