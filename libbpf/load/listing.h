/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * Describes a program's linked code as a `struct listing`. That is the input of verifier/, which
 * explains rejections and knows nothing of objects.
 */
#pragma once

#include <bpf/bpf.h>

#include "object/object.h"
#include "verifier/listing.h"

/* Fills a zeroed listing, which borrows from the object. Returns 0 or -ENOMEM. */
int list_program(struct listing *listing, const struct bpf_program *program,
		 const struct linked_code *code, const struct bpf_prog_load_opts *options);

/* Adds the local variables, if the object's file is still there and has DWARF. */
void list_locals(struct listing *listing, const struct bpf_program *program,
		 const struct linked_code *code);
