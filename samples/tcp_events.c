/* SPDX-License-Identifier: BSD-2-Clause */
/* Prints TCP's retransmissions, resets and changes of state, for IPv4 and IPv6. */
#include <arpa/inet.h>
#include <errno.h>

#include <bpf/libbpf.h>

#include "interrupt.h"
#include "tcp_events.h"
#include "tcp_events.skel.h"

static const char *const kinds[] = {
	[RETRANSMIT] = "retransmit", [RETRANSMIT_SYNACK] = "retransmit-synack",
	[SEND_RESET] = "send-reset", [RECEIVE_RESET] = "receive-reset",
	[DESTROY] = "destroy",	     [SET_STATE] = "set-state",
};

static const char *state_name(unsigned int state)
{
	static const char *const names[] = {
		"?",	     "ESTABLISHED", "SYN_SENT",	    "SYN_RECV",	  "FIN_WAIT1",
		"FIN_WAIT2", "TIME_WAIT",   "CLOSE",	    "CLOSE_WAIT", "LAST_ACK",
		"LISTEN",    "CLOSING",	    "NEW_SYN_RECV",
	};

	return names[state < sizeof(names) / sizeof(names[0]) ? state : 0];
}

static void print_endpoint(int family, const struct endpoint *endpoint)
{
	char address[INET6_ADDRSTRLEN] = "?";

	inet_ntop(family, endpoint->address, address, sizeof(address));
	printf(family == AF_INET6 ? " [%s]:%u" : " %s:%u", address, endpoint->port);
}

static int print_event(void *context, void *data, size_t size)
{
	const struct event *event = data;

	(void)context, (void)size;
	printf("%-17s %-12s", kinds[event->kind], state_name(event->state));
	print_endpoint(event->family, &event->local);
	print_endpoint(event->family, &event->remote);
	putchar('\n');
	return 0;
}

static bool print_events(const struct bpf_map *map)
{
	struct ring_buffer *ring = ring_buffer__new(bpf_map__fd(map), print_event, NULL, NULL);
	int result = 0;

	if (!ring)
		return false;
	run_until_interrupted();
	while (!interrupted && (result >= 0 || result == -EINTR))
		result = ring_buffer__poll(ring, 100);
	ring_buffer__consume(ring);
	ring_buffer__free(ring);
	return interrupted;
}

int main(void)
{
	struct tcp_events_bpf *object = tcp_events_bpf__open_and_load();
	bool done =
		object && tcp_events_bpf__attach(object) == 0 && print_events(object->maps.events);

	tcp_events_bpf__destroy(object);
	return !done;
}
