/* SPDX-License-Identifier: BSD-2-Clause */
/* Remembers the process's ID until the next fork, and finds live threads in /proc. */
#include "base/process.h"

#include <dirent.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/diag.h"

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

bool proc_is_ours(void)
{
	char self[16] = "";

	return readlink("/proc/self", self, sizeof(self) - 1) > 0 &&
	       strtol(self, NULL, 10) == process_id();
}

/* A thread that has exited has no address space, so its /proc/PID/exe is gone. */
static bool lacks_memory(pid_t thread)
{
	char link[32], first;

	snprintf(link, sizeof(link), "/proc/%d/exe", thread);
	return readlink(link, &first, 1) < 0 && errno == ENOENT;
}

pid_t process_live_thread(pid_t pid)
{
	const struct dirent *entry;
	pid_t live = pid;
	char path[32];
	DIR *threads;

	if (!lacks_memory(pid) || !proc_is_ours())
		return pid;
	snprintf(path, sizeof(path), "/proc/%d/task", pid);
	threads = opendir(path);
	if (!threads)
		return is_shortage(-errno) ? -errno : pid;
	/* The kernel lists them in the order in which they started. */
	while (live == pid && (entry = readdir(threads))) {
		pid_t thread = (pid_t)strtol(entry->d_name, NULL, 10);

		if (thread && !lacks_memory(thread))
			live = thread;
	}
	closedir(threads);
	return live;
}
