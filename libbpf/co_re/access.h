/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * An access is what a CO-RE relocation refers to: a type, one of its enumerators, or a path to one
 * of its fields. The compiler writes the path as member indices ("0:2:1"). They are turned into
 * names here, because only names can be looked up in the kernel's BTF.
 */
#pragma once

#include <linux/bpf.h>

#include "btf/types.h"

/* The number of indices in a path, counting those of anonymous members. */
enum { CO_RE_DEPTH_LIMIT = 64 };

enum co_re_subject { CO_RE_FIELD, CO_RE_TYPE, CO_RE_ENUMERATOR };

struct co_re_kind {
	const char *name; /* as in the kernel's logs and in disassembly */
	enum co_re_subject subject;
	bool optional; /* if the subject is missing, the value is 0 and no error */
};

/* A position along an access's path, in either the object's BTF or the kernel's. */
struct co_re_place {
	const struct btf *btf;
	uint32_t root; /* the ID of the type where the path began */
	uint32_t type; /* the declared type of the current member or element */
	uint32_t steps; /* how many of the access's steps have been followed */
	uint32_t depth; /* levels entered, counting this BTF's anonymous members */
	uint64_t bit_offset;
	uint32_t bit_size; /* 0 unless this is a bit-field */
	bool is_member; /* as opposed to an element */
	bool is_last_member;
	uint64_t enumerator_value;
};

struct co_re_step {
	const char *name; /* of a member or enumerator, perhaps ""; NULL for an element */
	uint32_t index;
	uint32_t type; /* a member's type */
};

struct co_re_access {
	enum bpf_core_relo_kind code;
	const struct co_re_kind *kind;
	const char *indices; /* the access string, such as "0:2:1" */
	struct co_re_place place; /* in the object's own BTF */
	uint32_t step_count;
	/* A field's first step indexes the pointer to the root, as in `task[1].pid`. */
	struct co_re_step steps[CO_RE_DEPTH_LIMIT];
};

/* Decodes a relocation, and follows its path in the object's BTF. */
int co_re_access_read(struct co_re_access *access, const struct btf *btf,
		      const struct bpf_core_relo *record, struct diag *diag);

/*
 * Follows the access in another BTF, starting at the type `root`. Returns 1 if the field, type or
 * enumerator is there. Otherwise returns 0, and `place` shows how far the path got.
 */
int co_re_access_follow(const struct co_re_access *access, const struct btf *btf, uint32_t root,
			struct co_re_place *place, struct diag *diag);

/*
 * Moves `place` to the member with this name, whatever its type, and looks inside anonymous members
 * too. Returns 1, or 0 without moving if there is no such member.
 */
int co_re_place_find_member(struct co_re_place *place, const char *name, struct diag *diag);
