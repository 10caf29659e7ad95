/* SPDX-License-Identifier: BSD-2-Clause */
/* As much of the kernel's struct as the algorithm uses, for it and for its loader. */
#pragma once

struct tcp_congestion_ops {
	void (*cwnd_event)(void *socket, int event);
	void (*init)(void *socket);
};
