/* SPDX-License-Identifier: BSD-2-Clause */
/* Which process this is. */
#pragma once

#include <sys/types.h>

/*
 * As getpid(), but asks the kernel only once in each process. That system call is what programs
 * most often trace to trigger themselves, so attaching and detaching must not make it.
 */
pid_t process_id(void);
