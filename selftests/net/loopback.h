/* SPDX-License-Identifier: BSD-2-Clause */
/* A private loopback interface, and a packet to send over it. */
#pragma once

#include <stdbool.h>

enum { LOOPBACK = 1 };

/* Moves the test into a new network namespace, whose loopback interface is up. */
void enter_private_network(void);

/*
 * Each sends a packet. The first waits long for it and the second only briefly, so do not negate
 * either one.
 */
bool packet_gets_through(void);
bool packet_is_dropped(void);
