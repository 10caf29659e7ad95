/* SPDX-License-Identifier: BSD-2-Clause */
/* Starting, releasing and stopping the traced program. */
#include "child.h"

#include <fcntl.h>
#include <sys/wait.h>

#include "messages.h"
#include "signals.h"

enum { EXIT_CANNOT_RUN = 126, EXIT_NOT_FOUND = 127, GRACE_MS = 2000 };

/* Whatever it does once released is traced, so that is nothing but one exec. */
static __attribute__((noreturn)) void wait_and_exec(int gate, const char *path, char *const *argv)
{
	char go;

	signals_restore();
	if (TEMP_FAILURE_RETRY(read(gate, &go, 1)) != 1)
		_exit(EXIT_FAILURE);
	execvp(path, argv);
	say_failure("cannot run '%s': %m", path);
	_exit(EXIT_CANNOT_RUN);
}

int child_start(struct child *child, char *const *argv)
{
	const char *path = find_program(argv[0]);
	int ends[2];

	child->status = path ? EXIT_FAILURE : EXIT_NOT_FOUND;
	if (!path)
		return fail("cannot run '%s': there is no such program%s", argv[0],
			    strchr(argv[0], ' ')
				    ? "; pass each argument as a word of its own, or use sh -c"
				    : "");
	if (pipe2(ends, O_CLOEXEC))
		return fail("cannot run '%s': %m", path);
	child->pid = fork();
	if (child->pid == 0) {
		close(ends[1]);
		wait_and_exec(ends[0], path, argv);
	}
	close(ends[0]);
	child->gate = ends[1];
	if (child->pid > 0)
		return 0;
	child->pid = 0;
	return fail("cannot run '%s': %m", path);
}

void child_release(struct child *child)
{
	if (child->pid && write(child->gate, "", 1) < 0)
		notice("the command ended before it began");
}

int shell_status(int wait_status)
{
	return WIFSIGNALED(wait_status) ? 128 + WTERMSIG(wait_status) : WEXITSTATUS(wait_status);
}

static bool collect(struct child *child, int options)
{
	int status;

	if (waitpid(child->pid, &status, options) != child->pid)
		return false;
	close(child->gate);
	*child = (struct child){ .status = shell_status(status) };
	return true;
}

bool child_ended(struct child *child)
{
	return child->pid && collect(child, WNOHANG);
}

void child_stop(struct child *child, int signal)
{
	int64_t deadline = now_ms() + GRACE_MS;

	if (!child->pid)
		return;
	kill(child->pid, signal);
	while (!child_ended(child) && now_ms() < deadline)
		usleep(5000);
	if (child->pid) {
		kill(child->pid, SIGKILL);
		collect(child, 0);
	}
}
