/* SPDX-License-Identifier: BSD-2-Clause */
/* Taking signals as events. */
#include "signals.h"

#include <sys/signalfd.h>

#include "util.h"

static const int stop_signals[] = { SIGINT, SIGTERM, SIGQUIT, SIGHUP };

static bool captured;
static sigset_t original_mask;
static struct sigaction original_pipe, original_child;

int signals_capture(void)
{
	struct sigaction hangup;
	sigset_t wanted;

	sigemptyset(&wanted);
	for (size_t i = 0; i < ARRAY_SIZE(stop_signals); i++)
		sigaddset(&wanted, stop_signals[i]);
	sigaddset(&wanted, SIGCHLD);
	/* A blocked signal is delivered even if it is ignored, which would defeat nohup. */
	if (sigaction(SIGHUP, NULL, &hangup) == 0 && hangup.sa_handler == SIG_IGN)
		sigdelset(&wanted, SIGHUP);
	sigaction(SIGPIPE, &(struct sigaction){ .sa_handler = SIG_IGN }, &original_pipe);
	sigaction(SIGCHLD, &(struct sigaction){ .sa_handler = SIG_DFL }, &original_child);
	sigprocmask(SIG_BLOCK, &wanted, &original_mask);
	captured = true;
	return signalfd(-1, &wanted, SFD_CLOEXEC | SFD_NONBLOCK);
}

int stop_signal_pending(void)
{
	sigset_t pending;

	sigpending(&pending);
	for (size_t i = 0; i < ARRAY_SIZE(stop_signals); i++)
		if (sigismember(&pending, stop_signals[i]))
			return stop_signals[i];
	return 0;
}

void signals_restore(void)
{
	if (!captured)
		return;
	sigaction(SIGPIPE, &original_pipe, NULL);
	sigaction(SIGCHLD, &original_child, NULL);
	sigprocmask(SIG_SETMASK, &original_mask, NULL);
}
