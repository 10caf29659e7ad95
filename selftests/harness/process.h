/* SPDX-License-Identifier: BSD-2-Clause */
/* Runs other programs from a test. They are looked up in PATH, and their input is /dev/null. */
#pragma once

#include <sys/types.h>

struct process {
	pid_t pid;
	/* Once it has ended: the exit status, or 128 plus the signal. */
	int status;
	/* What it had printed when last looked at. */
	const char *out;
	const char *err;
	const char *out_path;
	const char *err_path;
};

/* `run_program("ip", "link")` runs the program to its end, whatever its status. */
#define run_program(...) finish_program(start_program(__VA_ARGS__))

/* Starts a program, which is killed if it outlives the test. */
#define start_program(...) start_program_argv((const char *const[]){ __VA_ARGS__, NULL })
struct process *start_program_argv(const char *const *argv);

/* Waits until the program has printed the text, to stdout or stderr. Fails if it ends first. */
void await_output(struct process *process, const char *text);

/* Wait for the program's end, the second after sending it a signal. Both return their argument. */
struct process *finish_program(struct process *process);
struct process *stop_program(struct process *process, int signal);

/* Runs a command of sh, which must succeed, and returns its standard output. */
__attribute__((format(printf, 1, 2))) const char *shell(const char *format, ...);
