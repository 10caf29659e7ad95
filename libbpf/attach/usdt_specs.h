/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * Fills the two maps of <bpf/usdt.bpf.h> for one link. A spec describes where a site's arguments
 * are. The program gets the spec's index from the BPF cookie or, on kernels without cookies, from a
 * map keyed by the site's address.
 */
#pragma once

#include "attach/link.h"
#include "attach/usdt_arguments.h"

/*
 * The size of a spec in older versions of that header, and in those that support indexed operands.
 */
enum { USDT_OLD_SPEC_SIZE = 208, USDT_SPEC_SIZE = 304 };

/* Returns the reason why bpf_usdt_arg() will fail with -EINVAL for this argument, or NULL. */
const char *usdt_spec_obstacle(const struct usdt_argument *argument);

/* Fills `size` bytes of `spec`. `size` is USDT_OLD_SPEC_SIZE or USDT_SPEC_SIZE. */
int usdt_encode_spec(const struct usdt_arguments *arguments, uint64_t cookie, void *spec,
		     size_t size, struct diag *diag);

struct usdt_specs;

/* Adds an extension to the link, which frees the link's map entries when the link is destroyed. */
int usdt_specs_open(struct bpf_link *link, struct bpf_object *object, struct usdt_specs **specs,
		    struct diag *diag);

/* Stores a spec and returns its index. */
int usdt_specs_add(struct usdt_specs *specs, const struct usdt_arguments *arguments,
		   uint64_t cookie, struct diag *diag);

/* For kernels without cookies: records that the site at this run-time address uses spec `index`. */
int usdt_specs_bind_address(struct usdt_specs *specs, uint64_t address, uint32_t index,
			    struct diag *diag);
