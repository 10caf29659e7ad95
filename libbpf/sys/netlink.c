/* SPDX-License-Identifier: BSD-2-Clause */
/* Builds a netlink request, sends it, and parses the replies with bounds checks. */
#include "sys/netlink.h"

#include <linux/genetlink.h>
#include <stdio.h>
#include <sys/socket.h>

#include "base/compiler.h"
#include "base/cursor.h"
#include "base/text.h"
#include "base/vector.h"

enum { SEQUENCE = 1, MORE_TO_COME = 1 };

static size_t body_size(const struct netlink_request *request)
{
	return request->header.nlmsg_len - sizeof(request->header);
}

static void append(struct netlink_request *request, const void *data, size_t size)
{
	if (size > sizeof(request->body) - body_size(request)) {
		request->overflow = true;
	} else if (size) {
		memcpy(request->body + body_size(request), data, size);
		request->header.nlmsg_len += NLMSG_ALIGN(size);
	}
}

void netlink_start(struct netlink_request *request, int protocol, uint16_t type, uint16_t flags,
		   const void *fixed, size_t fixed_size)
{
	*request = (struct netlink_request){
		.header = { .nlmsg_len = sizeof(request->header),
			    .nlmsg_type = type,
			    .nlmsg_flags = NLM_F_REQUEST | NLM_F_ACK | flags,
			    .nlmsg_seq = SEQUENCE },
		.protocol = protocol,
	};
	append(request, fixed, fixed_size);
}

void netlink_put(struct netlink_request *request, uint16_t type, const void *data, size_t size)
{
	struct nlattr attribute = { .nla_len = sizeof(attribute) + size, .nla_type = type };

	append(request, &attribute, sizeof(attribute));
	append(request, data, size);
}

void netlink_put_u32(struct netlink_request *request, uint16_t type, uint32_t value)
{
	netlink_put(request, type, &value, sizeof(value));
}

void netlink_put_string(struct netlink_request *request, uint16_t type, const char *text)
{
	netlink_put(request, type, text, strlen(text) + 1);
}

size_t netlink_begin_nest(struct netlink_request *request, uint16_t type)
{
	size_t nest = body_size(request);

	netlink_put(request, type | NLA_F_NESTED, NULL, 0);
	return nest;
}

void netlink_end_nest(struct netlink_request *request, size_t nest)
{
	uint16_t length = body_size(request) - nest;

	if (!request->overflow)
		memcpy(request->body + nest + offsetof(struct nlattr, nla_len), &length,
		       sizeof(length));
}

/* Takes the contents that follow a header, and their padding. `length` includes the header. */
static struct netlink_span take_contents(struct cursor *cursor, size_t length, size_t header_size)
{
	size_t size = length - header_size;
	const char *bytes = cursor_take(cursor, length < header_size ? UINT64_MAX : size);

	if (cursor->overrun)
		return (struct netlink_span){};
	cursor_take(cursor, MIN(NLMSG_ALIGN(size) - size, cursor->left));
	return (struct netlink_span){ bytes, size };
}

struct netlink_span netlink_split(struct netlink_span body, void *fixed, size_t fixed_size)
{
	struct cursor cursor = cursor_over(body.bytes, body.size, false);

	cursor_read(&cursor, fixed, fixed_size);
	return (struct netlink_span){ (const char *)cursor.at, cursor.left };
}

struct netlink_span netlink_find(struct netlink_span attributes, uint16_t type)
{
	struct cursor cursor = cursor_over(attributes.bytes, attributes.size, false);

	while (cursor.left) {
		struct netlink_span contents;
		struct nlattr attribute;

		cursor_read(&cursor, &attribute, sizeof(attribute));
		contents = take_contents(&cursor, attribute.nla_len, sizeof(attribute));
		if ((attribute.nla_type & NLA_TYPE_MASK) == type)
			return contents;
	}
	return (struct netlink_span){};
}

uint64_t netlink_number(struct netlink_span attributes, uint16_t type)
{
	struct netlink_span contents = netlink_find(attributes, type);
	struct cursor cursor = cursor_over(contents.bytes, contents.size, false);

	switch (contents.size) {
	case sizeof(uint8_t):
		return cursor_u8(&cursor);
	case sizeof(uint16_t):
		return cursor_u16(&cursor);
	case sizeof(uint32_t):
		return cursor_u32(&cursor);
	default:
		return cursor_u64(&cursor);
	}
}

/*
 * Parses NLMSG_ERROR, which is also the acknowledgement (error 0). Unless NLM_F_CAPPED is set it
 * echoes the request. Attributes with the kernel's reason may follow.
 */
static int read_verdict(struct netlink_request *request, uint16_t flags, struct netlink_span body)
{
	struct cursor cursor = cursor_over(body.bytes, body.size, false);
	struct netlink_span reason;
	struct nlmsgerr verdict;

	cursor_read(&cursor, &verdict, sizeof(verdict));
	if (cursor.overrun || verdict.error > 0)
		return -EPROTO;
	if (!(flags & NLM_F_CAPPED))
		take_contents(&cursor, verdict.msg.nlmsg_len, sizeof(verdict.msg));
	reason = netlink_find((struct netlink_span){ (const char *)cursor.at, cursor.left },
			      NLMSGERR_ATTR_MSG);
	if (reason.size)
		text_copy_n(request->reason, sizeof(request->reason), reason.bytes, reason.size);
	return verdict.error;
}

static int read_messages(struct netlink_request *request, struct cursor cursor, netlink_reader read,
			 void *context)
{
	while (cursor.left) {
		struct netlink_span body;
		struct nlmsghdr header;

		cursor_read(&cursor, &header, sizeof(header));
		body = take_contents(&cursor, header.nlmsg_len, sizeof(header));
		if (cursor.overrun)
			return -EPROTO;
		if (header.nlmsg_seq != SEQUENCE)
			continue;
		if (header.nlmsg_type == NLMSG_ERROR)
			return read_verdict(request, header.nlmsg_flags, body);
		if (read && header.nlmsg_type >= NLMSG_MIN_TYPE)
			read(body, context);
	}
	return MORE_TO_COME;
}

/* Any process may write to a netlink socket. Only the kernel's datagrams are read. */
static int receive(int fd, struct netlink_request *request, netlink_reader read, void *context)
{
	ssize_t size = TEMP_FAILURE_RETRY(recv(fd, NULL, 0, MSG_PEEK | MSG_TRUNC));
	struct sockaddr_nl sender = {};
	socklen_t sender_size = sizeof(sender);
	auto_free void *datagram = NULL;

	if (size < 0)
		return -errno;
	datagram = malloc(size ?: 1);
	if (!datagram)
		return -ENOMEM;
	size = TEMP_FAILURE_RETRY(
		recvfrom(fd, datagram, size, 0, (struct sockaddr *)&sender, &sender_size));
	if (size < 0)
		return -errno;
	if (sender.nl_pid)
		return MORE_TO_COME;
	return read_messages(request, cursor_over(datagram, size, false), read, context);
}

int netlink_exchange(struct netlink_request *request, netlink_reader read, void *context)
{
	auto_close int fd = -1;
	int on = 1, result;

	if (request->overflow)
		return -EMSGSIZE;
	fd = socket(AF_NETLINK, SOCK_RAW | SOCK_CLOEXEC, request->protocol);
	if (fd < 0)
		return -errno;

	/* Ask for the reason of a refusal as text. This fails harmlessly before Linux 4.12. */
	setsockopt(fd, SOL_NETLINK, NETLINK_EXT_ACK, &on, sizeof(on));
	if (TEMP_FAILURE_RETRY(send(fd, request, request->header.nlmsg_len, 0)) < 0)
		return -errno;
	do
		result = receive(fd, request, read, context);
	while (result == MORE_TO_COME);
	return result;
}

static void read_family(struct netlink_span body, void *context)
{
	struct genlmsghdr fixed;

	*(int *)context = (uint16_t)netlink_number(netlink_split(body, &fixed, sizeof(fixed)),
						   CTRL_ATTR_FAMILY_ID);
}

int netlink_family(const char *name)
{
	struct genlmsghdr fixed = { .cmd = CTRL_CMD_GETFAMILY, .version = 1 };
	struct netlink_request request;
	int family = 0;

	netlink_start(&request, NETLINK_GENERIC, GENL_ID_CTRL, 0, &fixed, sizeof(fixed));
	netlink_put_string(&request, CTRL_ATTR_FAMILY_NAME, name);
	return netlink_exchange(&request, read_family, &family) ?: family ?: -ENOENT;
}
