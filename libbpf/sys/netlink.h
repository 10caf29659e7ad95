/* SPDX-License-Identifier: BSD-2-Clause */
/* One netlink request and its replies, for net/. A failure is a negative errno, with no message. */
#pragma once

#include <linux/netlink.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum { NETLINK_BODY_SIZE = 256, NETLINK_REASON_SIZE = 256 };

struct netlink_request {
	struct nlmsghdr header;
	char body[NETLINK_BODY_SIZE];
	int protocol;
	bool overflow; /* something did not fit, so sending gives -EMSGSIZE */
	char reason[NETLINK_REASON_SIZE]; /* the kernel's error message, or empty */
};

/* `fixed` is the family's own header, which comes before the attributes. */
void netlink_start(struct netlink_request *request, int protocol, uint16_t type, uint16_t flags,
		   const void *fixed, size_t fixed_size);
void netlink_put(struct netlink_request *request, uint16_t type, const void *data, size_t size);
void netlink_put_u32(struct netlink_request *request, uint16_t type, uint32_t value);
void netlink_put_string(struct netlink_request *request, uint16_t type, const char *text);

/* Attributes that are put between these two calls go inside one of this type. */
size_t netlink_begin_nest(struct netlink_request *request, uint16_t type);
void netlink_end_nest(struct netlink_request *request, size_t nest);

/* Part of a reply. An absent one has no bytes. */
struct netlink_span {
	const char *bytes;
	size_t size;
};

/* Called for each reply. `body` is valid only during the call. */
typedef void (*netlink_reader)(struct netlink_span body, void *context);

/* Sends the request on a socket of its own, and reads until it is acknowledged or refused. */
int netlink_exchange(struct netlink_request *request, netlink_reader read, void *context);

/* Copies the family's header out, zeroed if it is cut short, and returns the attributes. */
struct netlink_span netlink_split(struct netlink_span body, void *fixed, size_t fixed_size);

/* The contents of the first attribute of this type. */
struct netlink_span netlink_find(struct netlink_span attributes, uint16_t type);

/*
 * Reads the first attribute of this type as a number of 1, 2, 4 or 8 bytes. Returns 0 if there is
 * none.
 */
uint64_t netlink_number(struct netlink_span attributes, uint16_t type);

/* The message type of a generic netlink family, or -ENOENT if the kernel lacks it. */
int netlink_family(const char *name);
