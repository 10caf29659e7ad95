/* SPDX-License-Identifier: BSD-2-Clause */
/* Our own PID, and which thread to use when asking the kernel about another process. */
#pragma once

#include <stdbool.h>
#include <sys/types.h>

/*
 * As getpid(), but cached until the next fork. Programs often trace getpid() to trigger their own
 * probes, and would count our calls if attaching or detaching made any.
 */
pid_t process_id(void);

/* Whether /proc is mounted, and numbers processes as the caller's PID namespace does. */
bool proc_is_ours(void);

/*
 * Returns `pid`, or the process's oldest thread if its main thread has exited. The kernel reaches a
 * process's memory and root directory through a thread, and one that has exited has neither. Fails
 * only if memory or descriptors run out.
 */
pid_t process_live_thread(pid_t pid);
