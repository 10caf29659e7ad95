/* SPDX-License-Identifier: BSD-2-Clause */
/* The record that tcp_events sends through its ring buffer. */
#pragma once

enum event_kind { RETRANSMIT, RETRANSMIT_SYNACK, SEND_RESET, RECEIVE_RESET, DESTROY, SET_STATE };

struct endpoint {
	/* An IPv4 address takes the first four bytes. */
	unsigned char address[16];
	unsigned short port;
};

struct event {
	enum event_kind kind;
	int family;
	int state;
	struct endpoint local;
	struct endpoint remote;
};
