/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * first_event TRACER [ARGUMENT...] starts a tracer that prints the names of opened files, and keeps
 * trying to open one until its name comes out. It prints what `work` does: the milliseconds until
 * then, the tracer's peak memory in KiB, no count of calls, and 1.
 */
#include <err.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <spawn.h>
#include <stdbool.h>
#include <stdio.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#define MARK "/no-such-mark"

enum { INTERVAL_MS = 5, PATIENCE_SECONDS = 90 };

static double milliseconds(void)
{
	struct timespec now;

	clock_gettime(CLOCK_MONOTONIC, &now);
	return (double)now.tv_sec * 1e3 + (double)now.tv_nsec / 1e6;
}

/* Returns the reading end of the tracer's standard output. */
static int start_tracer(char **command, pid_t *tracer)
{
	posix_spawn_file_actions_t actions;
	int ends[2];

	if (pipe2(ends, O_CLOEXEC) || posix_spawn_file_actions_init(&actions) ||
	    posix_spawn_file_actions_adddup2(&actions, ends[1], STDOUT_FILENO) ||
	    posix_spawnp(tracer, command[0], &actions, NULL, command, environ))
		errx(1, "cannot start %s", command[0]);
	posix_spawn_file_actions_destroy(&actions);
	close(ends[1]);
	return ends[0];
}

/* False if the output ends first. */
static bool await_mark(int output)
{
	for (;;) {
		char text[4096];
		ssize_t got;

		if (open(MARK, O_RDONLY | O_CLOEXEC) >= 0)
			errx(1, MARK " exists");
		if (poll(&(struct pollfd){ .fd = output, .events = POLLIN }, 1, INTERVAL_MS) <= 0)
			continue;
		got = read(output, text, sizeof(text));
		if (got <= 0 || memmem(text, got, MARK, strlen(MARK)))
			return got > 0;
	}
}

int main(int argc, char **argv)
{
	double start = milliseconds(), elapsed;
	struct rusage usage;
	pid_t tracer;
	int output;

	if (argc < 2)
		errx(2, "usage: first_event TRACER [ARGUMENT...]");
	alarm(PATIENCE_SECONDS);
	output = start_tracer(argv + 1, &tracer);
	if (!await_mark(output))
		errx(1, "%s ended before its first event", argv[1]);
	elapsed = milliseconds() - start;

	/*
	 * bpftrace can miss a SIGINT that comes while it prints. Its probes go with its
	 * descriptors.
	 */
	kill(tracer, SIGKILL);
	if (wait4(tracer, NULL, 0, &usage) < 0)
		err(1, "cannot wait for %s", argv[1]);
	printf("%.1f %ld 0 1\n", elapsed, usage.ru_maxrss);
	return 0;
}
