/* SPDX-License-Identifier: BSD-2-Clause */
/* A private loopback interface, and a packet to send over it. */
#include "net/loopback.h"

#include <netinet/in.h>
#include <poll.h>
#include <sched.h>

#include "base/scope.h"
#include "harness/test.h"

void enter_private_network(void)
{
	ck_assert_int_eq(unshare(CLONE_NEWNET), 0);
	shell("ip link set lo up");
}

static bool packet_arrives_within(int milliseconds)
{
	struct sockaddr_in self = {
		.sin_family = AF_INET,
		.sin_port = htons(7000),
		.sin_addr.s_addr = htonl(INADDR_LOOPBACK),
	};
	auto_close int fd = socket(AF_INET, SOCK_DGRAM, 0);

	ck_assert_int_eq(bind(fd, (struct sockaddr *)&self, sizeof(self)), 0);
	sendto(fd, "x", 1, 0, (struct sockaddr *)&self, sizeof(self));
	return poll(&(struct pollfd){ .fd = fd, .events = POLLIN }, 1, milliseconds) == 1;
}

/* A busy kernel leaves the delivery to ksoftirqd, whose CPU may be stalled. */
bool packet_gets_through(void)
{
	return packet_arrives_within(60000);
}

bool packet_is_dropped(void)
{
	return !packet_arrives_within(300);
}
