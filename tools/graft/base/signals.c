/* SPDX-License-Identifier: BSD-2-Clause */
/* Taking signals as events. */
#include "base/signals.h"

#include "base/common.h"

static const int stop_signals[] = { SIGINT, SIGTERM, SIGQUIT, SIGHUP };

static bool captured, stop_taken;
static sigset_t wanted, original_mask;
static struct sigaction original_pipe, original_child;

int signals_capture(void)
{
	struct sigaction hangup;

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

int failure_status(int otherwise)
{
	return stop_signal_pending() ? 128 + stop_signal_pending() : otherwise;
}

bool signal_take(int fd, struct signalfd_siginfo *signal)
{
	if (read(fd, signal, sizeof(*signal)) != sizeof(*signal))
		return false;
	stop_taken |= signal->ssi_signo != SIGCHLD;
	return true;
}

/* Only the terminal's counts: programs such as timeout(1) send theirs twice. */
bool interrupted_by_user(int fd)
{
	static bool interrupted;
	struct signalfd_siginfo signal;

	interrupted |= signal_take(fd, &signal) && signal.ssi_code == SI_KERNEL;
	return interrupted;
}

bool stop_was_asked(void)
{
	return stop_taken || stop_signal_pending();
}

void signals_let_through(bool through)
{
	if (captured)
		sigprocmask(through ? SIG_UNBLOCK : SIG_BLOCK, &wanted, NULL);
}

void signals_restore(void)
{
	if (!captured)
		return;
	sigaction(SIGPIPE, &original_pipe, NULL);
	sigaction(SIGCHLD, &original_child, NULL);
	sigprocmask(SIG_SETMASK, &original_mask, NULL);
}
