/* SPDX-License-Identifier: BSD-2-Clause */
/* Starts and stops child processes: the command that is traced, and the compiler. */
#include "support/child.h"

#include <fcntl.h>
#include <poll.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/wait.h>

#include "base/clock.h"
#include "support/descendants.h"
#include "support/file.h"
#include "support/messages.h"
#include "support/signals.h"

enum { EXIT_CANNOT_RUN = 126, EXIT_NOT_FOUND = 127, GRACE_MS = 2000, LOOK_INTERVAL_MS = 10 };

/* Everything that the child does after its release is traced, so it does nothing but exec. */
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

static void stop_appending(void)
{
	fcntl(STDOUT_FILENO, F_SETFL, fcntl(STDOUT_FILENO, F_GETFL) & ~O_APPEND);
}

/*
 * The command shares our offset in an output file. Some programs, such as cat, copy with a call
 * that does not lock the offset, and would overwrite our events. O_APPEND prevents that.
 */
static void append_to_shared_output(void)
{
	int flags = fcntl(STDOUT_FILENO, F_GETFL);
	struct stat status;

	if (flags & O_APPEND || fstat(STDOUT_FILENO, &status) || !S_ISREG(status.st_mode) ||
	    lseek(STDOUT_FILENO, 0, SEEK_CUR) != status.st_size)
		return;
	if (!fcntl(STDOUT_FILENO, F_SETFL, flags | O_APPEND))
		atexit(stop_appending);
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
	append_to_shared_output();
	descendants_adopt();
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

int child_release(struct child *child)
{
	if (child->pid && write(child->gate, "", 1) < 0)
		return fail("the command was killed before it began");
	return 0;
}

static int shell_status(int wait_status)
{
	return WIFSIGNALED(wait_status) ? 128 + WTERMSIG(wait_status) : WEXITSTATUS(wait_status);
}

/* This also reaps the orphans that we have adopted. */
bool child_ended(struct child *child)
{
	bool ended = false;
	int status;

	for (pid_t pid; (pid = waitpid(-1, &status, WNOHANG)) > 0;) {
		if (pid != child->pid)
			continue;
		close_fd(&child->gate);
		*child = (struct child){ .status = shell_status(status) };
		ended = true;
	}
	return ended;
}

/*
 * Returns whether any process was there to signal. Without /proc, only the child itself can be
 * reached.
 */
static bool signal_all(const struct child *child, int signal)
{
	return descendants_signal(signal) || (child->pid && kill(child->pid, signal) == 0);
}

/*
 * Sends the signal, and waits for the processes to end. SIGKILL is repeated, to catch those that
 * are forked meanwhile.
 */
static bool all_end_in_time(struct child *child, int signal)
{
	int64_t deadline = now_ms() + GRACE_MS;

	for (int next = signal; signal_all(child, next); poll(NULL, 0, LOOK_INTERVAL_MS)) {
		if (now_ms() >= deadline)
			return false;
		next = signal == SIGKILL ? SIGKILL : 0;
		/* A shell's background jobs ignore the terminal's signals, so they get SIGTERM. */
		if (child_ended(child) && signal != SIGTERM && !next)
			next = SIGTERM;
	}
	return true;
}

void child_stop(struct child *child, int signal)
{
	if (!child->pid || all_end_in_time(child, signal) || all_end_in_time(child, SIGKILL))
		return;
	notice("not all of the command's processes could be killed");
	if (child->pid)
		*child = (struct child){ .status = 128 + SIGKILL };
}

static __attribute__((noreturn)) void exec_into(const char *const *argv, const char *output_path)
{
	int fd = open(output_path, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0600);

	setpgid(0, 0);
	signals_restore();
	if (dup2(fd, STDOUT_FILENO) >= 0 && dup2(fd, STDERR_FILENO) >= 0)
		execv(argv[0], (char *const *)argv);
	dprintf(STDERR_FILENO, "cannot run '%s': %m\n", argv[0]);
	_exit(EXIT_CANNOT_RUN);
}

/*
 * The program gets its own process group, so that a signal also reaches whatever a compiler or its
 * wrapper has started.
 */
int run_into(const char *const *argv, const char *output_path)
{
	pid_t pid = fork();
	auto_close int fd = -1;
	int status = 0;

	if (pid < 0)
		return fail("cannot run '%s': %m", argv[0]);
	if (pid == 0)
		exec_into(argv, output_path);
	setpgid(pid, pid);
	fd = (int)syscall(SYS_pidfd_open, pid, 0);
	while (waitpid(pid, &status, WNOHANG) == 0) {
		if (stop_signal_pending())
			kill(-pid, SIGKILL);
		poll(&(struct pollfd){ .fd = fd, .events = POLLIN }, 1, SIGNAL_CHECK_MS);
	}
	return shell_status(status);
}
