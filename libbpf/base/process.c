/* SPDX-License-Identifier: BSD-2-Clause */
/* Remembers the process's ID until the next fork. */
#include "base/process.h"

#include <pthread.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <unistd.h>

static _Atomic(pid_t) remembered;
static bool sees_forks;

static void forget(void)
{
	remembered = 0;
}

static void watch_forks(void)
{
	sees_forks = pthread_atfork(NULL, NULL, forget) == 0;
}

pid_t process_id(void)
{
	static pthread_once_t once = PTHREAD_ONCE_INIT;

	pthread_once(&once, watch_forks);
	if (!sees_forks || !remembered)
		remembered = getpid();
	return remembered;
}
