/* SPDX-License-Identifier: BSD-2-Clause */
/* The tcp_events sample reports each of its six tracepoints, with the right addresses. */
#include <linux/filter.h>
#include <netdb.h>
#include <netinet/tcp.h>
#include <sched.h>
#include <signal.h>

#include "harness/test.h"

#define SERVER_PORT "4443"
#define CLIENT_PORT "5554"

static void set_option(int fd, int level, int name, const void *value, socklen_t size)
{
	ck_assert_int_eq(setsockopt(fd, level, name, value, size), 0);
}

static void free_address(void *address)
{
	freeaddrinfo(address);
}

static const struct addrinfo *address_of(const char *host, const char *port)
{
	const struct addrinfo hints = { .ai_flags = AI_NUMERICHOST, .ai_socktype = SOCK_STREAM };
	struct addrinfo *address;

	ck_assert_int_eq(getaddrinfo(host, port, &hints, &address), 0);
	at_test_end(free_address, address);
	return address;
}

static int bound_socket(const struct addrinfo *address)
{
	int fd = socket(address->ai_family, SOCK_STREAM, 0);

	ck_assert_int_eq(bind(fd, address->ai_addr, address->ai_addrlen), 0);
	return fd;
}

/* The server ignores the handshake's end for a second, and so sends its SYN-ACK again. */
static void connect_slowly(const char *host, int *client, int *server)
{
	const struct addrinfo *address = address_of(host, SERVER_PORT);
	int listener = bound_socket(address);

	set_option(listener, IPPROTO_TCP, TCP_DEFER_ACCEPT, &(int){ 1 }, sizeof(int));
	ck_assert_int_eq(listen(listener, 1), 0);
	*client = bound_socket(address_of(host, CLIENT_PORT));
	ck_assert_int_eq(connect(*client, address->ai_addr, address->ai_addrlen), 0);
	*server = accept(listener, NULL, NULL);
	ck_assert_int_ge(*server, 0);
	close(listener);
}

static void drop_incoming_packets(int fd)
{
	struct sock_filter drop = BPF_STMT(BPF_RET | BPF_K, 0);
	const struct sock_fprog filter = { .len = 1, .filter = &drop };

	set_option(fd, SOL_SOCKET, SO_ATTACH_FILTER, &filter, sizeof(filter));
}

static void close_with_reset(int fd)
{
	const struct linger at_once = { .l_onoff = 1 };

	set_option(fd, SOL_SOCKET, SO_LINGER, &at_once, sizeof(at_once));
	close(fd);
}

static void assert_event(const char *output, const char *kind, const char *state, const char *ends)
{
	assert_contains(output, formatted("%-17s %-12s %s\n", kind, state, ends));
}

static void check_a_troubled_connection(const char *host, const char *shown)
{
	const char *outward = formatted("%s:" CLIENT_PORT " %s:" SERVER_PORT, shown, shown);
	const char *inward = formatted("%s:" SERVER_PORT " %s:" CLIENT_PORT, shown, shown);
	struct process *sample;
	int client, server;

	ck_assert_int_eq(unshare(CLONE_NEWNET), 0);
	shell("ip link set lo up");
	sample = start_program(build_path("samples/tcp_events"));
	await_output(sample, "Running");

	connect_slowly(host, &client, &server);
	drop_incoming_packets(server);
	ck_assert_int_eq(write(client, "x", 1), 1);
	await_output(sample, formatted("retransmit        ESTABLISHED  %s\n", outward));
	close_with_reset(server);
	await_output(sample, "receive-reset");
	close(client);

	ck_assert_int_eq(stop_program(sample, SIGINT)->status, 0);
	assert_event(sample->out, "set-state", "SYN_SENT", outward);
	assert_event(sample->out, "set-state", "ESTABLISHED", outward);
	assert_event(sample->out, "retransmit-synack", "NEW_SYN_RECV", inward);
	assert_event(sample->out, "receive-reset", "ESTABLISHED", outward);
	assert_event(sample->out, "destroy", "CLOSE", outward);
	assert_matches(sample->out, "^send-reset .*:" CLIENT_PORT "$");
}

KERNEL_TEST(test_tcp_events_follows_ipv4)
{
	check_a_troubled_connection("127.0.0.1", "127.0.0.1");
}

KERNEL_TEST(test_tcp_events_follows_ipv6)
{
	check_a_troubled_connection("::1", "[::1]");
}
