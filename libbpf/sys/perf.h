/* SPDX-License-Identifier: BSD-2-Clause */
/* The raw calls on perf events. A failure is a negative errno; the caller makes the message. */
#pragma once

#include <linux/perf_event.h>
#include <sys/types.h>

/* Opens an event that is in no group. Its descriptor is close-on-exec, and never 0, 1 or 2. */
int sys_perf_event_open(struct perf_event_attr *attr, pid_t pid, int cpu);

int sys_perf_event_enable(int event_fd);
int sys_perf_event_disable(int event_fd);

/* Attaches a program without a link, until the event is closed. */
int sys_perf_event_set_program(int event_fd, int program_fd);
