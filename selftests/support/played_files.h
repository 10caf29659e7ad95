/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * Simulates the files of /proc and /sys through which the library learns what a kernel can probe.
 */
#pragma once

#include <stdbool.h>

/*
 * Plays a kernel with the types and functions of load/progs/played_vmlinux.bpf.c, twenty more
 * functions "tcp_N", of which tcp_0 is on the blacklist and tcp_1 is notrace, and the tracepoint
 * sched:sched_switch. The test's folder stands for /sys/kernel.
 */
void play_kernel_files(void);

/*
 * Whether values can be fetched in that kernel. It has the architecture that the test was built
 * for, and the library cannot fetch values on all of them.
 */
bool played_kernel_has_values(void);
