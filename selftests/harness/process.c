/* SPDX-License-Identifier: BSD-2-Clause */
/* Runs programs with their output in files, so that they never block on a full pipe. */
#include <fcntl.h>
#include <signal.h>
#include <spawn.h>
#include <stdarg.h>
#include <sys/wait.h>

#include "harness/runner.h"
#include "harness/test.h"

enum { STILL_RUNNING = -1, POLL_MICROSECONDS = 10000 };

static const char *new_output_file(void)
{
	char *path = formatted("%s/output-XXXXXX", test_run.private_folder);
	int fd = mkstemp(path);

	if (fd < 0)
		fail_test("cannot create %s: %m", path);
	close(fd);
	return path;
}

static void kill_if_running(void *argument)
{
	const struct process *process = argument;

	if (process->status == STILL_RUNNING && kill(process->pid, SIGKILL) == 0)
		waitpid(process->pid, NULL, 0);
}

struct process *start_program_argv(const char *const *argv)
{
	struct process *process = keep_until_end(calloc(1, sizeof(*process)));
	posix_spawn_file_actions_t files;
	int err;

	process->out_path = new_output_file();
	process->err_path = new_output_file();
	process->out = process->err = "";
	posix_spawn_file_actions_init(&files);
	posix_spawn_file_actions_addopen(&files, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
	posix_spawn_file_actions_addopen(&files, STDOUT_FILENO, process->out_path,
					 O_WRONLY | O_APPEND, 0);
	posix_spawn_file_actions_addopen(&files, STDERR_FILENO, process->err_path,
					 O_WRONLY | O_APPEND, 0);
	err = posix_spawnp(&process->pid, argv[0], &files, NULL, (char *const *)argv, environ);
	posix_spawn_file_actions_destroy(&files);
	if (err)
		fail_test("cannot run %s: %s", argv[0], strerror(err));
	process->status = STILL_RUNNING;
	at_test_end(kill_if_running, process);
	return process;
}

/* The status comes first, so that the output of a program that has ended is complete. */
static void look_at(struct process *process, int wait_flags)
{
	int status;

	if (process->status == STILL_RUNNING &&
	    TEMP_FAILURE_RETRY(waitpid(process->pid, &status, wait_flags)) == process->pid)
		process->status = WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
	process->out = contents_of(process->out_path, NULL);
	process->err = contents_of(process->err_path, NULL);
}

void await_output(struct process *process, const char *text)
{
	for (;;) {
		look_at(process, WNOHANG);
		if (strstr(process->out, text) || strstr(process->err, text))
			return;
		if (process->status != STILL_RUNNING)
			fail_test(
				"the program ended with status %d, without printing \"%s\":\n%s%s",
				process->status, text, process->out, process->err);
		usleep(POLL_MICROSECONDS);
	}
}

struct process *finish_program(struct process *process)
{
	look_at(process, 0);
	fputs(process->err, stderr);
	return process;
}

struct process *stop_program(struct process *process, int signal)
{
	if (process->status == STILL_RUNNING)
		kill(process->pid, signal);
	return finish_program(process);
}

const char *shell(const char *format, ...)
{
	const struct process *process;
	va_list arguments;
	char *command;
	int length;

	va_start(arguments, format);
	length = vasprintf(&command, format, arguments);
	va_end(arguments);
	keep_until_end(length < 0 ? NULL : command);
	process = run_program("sh", "-c", command);
	if (process->status)
		fail_test("%s`%s` ended with status %d", process->out, command, process->status);
	return process->out;
}
