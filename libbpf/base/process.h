/* SPDX-License-Identifier: BSD-2-Clause */
/* Which process this is, and which thread can stand for another. */
#pragma once

#include <stdbool.h>
#include <sys/types.h>

/*
 * As getpid(), but asks the kernel only once in each process. That system call is what programs
 * most often trace to trigger themselves, so attaching and detaching must not make it.
 */
pid_t process_id(void);

/* Whether /proc is mounted, and numbers processes as the caller's PID namespace does. */
bool proc_is_ours(void);

/*
 * `pid` itself, or if that thread has exited and the process lives on, its oldest thread. The
 * kernel finds a process's memory and root through a thread, and one that has exited has neither.
 * Fails only for a shortage.
 */
pid_t process_live_thread(pid_t pid);
