/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * The two maps of <bpf/usdt.bpf.h>, as one link uses them. A spec describes a site's arguments;
 * its index reaches the program as the cookie or, on older kernels, by the site's address.
 */
#pragma once

#include "attach/link.h"
#include "attach/usdt_arguments.h"

/* The value sizes of the map of specs, before and since headers knew indexed operands. */
enum { USDT_OLD_SPEC_SIZE = 208, USDT_SPEC_SIZE = 304 };

/* Why bpf_usdt_arg() will give -EINVAL for an argument, or NULL. */
const char *usdt_spec_obstacle(const struct usdt_argument *argument);

/* Fills `size` bytes of `spec`, where `size` is one of the two. */
int usdt_encode_spec(const struct usdt_arguments *arguments, uint64_t cookie, void *spec,
		     size_t size, struct diag *diag);

struct usdt_specs;

/* Makes the link's extension, which gives everything back when the link is destroyed. */
int usdt_specs_open(struct bpf_link *link, struct bpf_object *object, struct usdt_specs **specs,
		    struct diag *diag);

/* Stores a spec and returns its index. */
int usdt_specs_add(struct usdt_specs *specs, const struct usdt_arguments *arguments,
		   uint64_t cookie, struct diag *diag);

int usdt_specs_bind_address(struct usdt_specs *specs, uint64_t address, uint32_t index,
			    struct diag *diag);
