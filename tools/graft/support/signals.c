/* SPDX-License-Identifier: BSD-2-Clause */
/* Blocks the signals that would kill the command, and reads them from a signalfd instead. */
#include "support/signals.h"

#include <poll.h>

#include "support/common.h"

/*
 * Once a signal has asked the command to stop, it gives up on a reader that reads nothing for this
 * long.
 */
enum { PATIENCE_MS = 2000 };

static bool captured, stop_taken;
static sigset_t wanted, original_mask;
static struct sigaction original_pipe, original_child;

bool is_request_to_stop(int signal)
{
	return signal == SIGINT || signal == SIGTERM || signal == SIGQUIT || signal == SIGHUP;
}

/* An ignored signal must not be blocked: it would then be queued after all, and defeat nohup. */
static bool would_kill(int signal)
{
	static const int spared[] = { SIGKILL, SIGSTOP, SIGTSTP, SIGTTIN, SIGTTOU,
				      SIGCONT, SIGCHLD, SIGPIPE, SIGURG,  SIGWINCH };
	struct sigaction action;

	for (size_t i = 0; i < ARRAY_SIZE(spared); i++)
		if (signal == spared[i])
			return false;
	return sigaction(signal, NULL, &action) == 0 && action.sa_handler == SIG_DFL;
}

int signals_capture(void)
{
	sigemptyset(&wanted);
	for (int signal = 1; signal < NSIG; signal++)
		if (would_kill(signal))
			sigaddset(&wanted, signal);
	/*
	 * A shell starts background jobs with SIGINT and SIGQUIT ignored, but they should still
	 * stop us.
	 */
	sigaddset(&wanted, SIGINT);
	sigaddset(&wanted, SIGQUIT);
	sigaddset(&wanted, SIGTERM);
	sigaddset(&wanted, SIGCHLD);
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
	for (int signal = 1; signal < NSIG; signal++)
		if (signal != SIGCHLD && sigismember(&pending, signal) == 1 &&
		    sigismember(&wanted, signal) == 1)
			return signal;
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

bool is_from_terminal(const struct signalfd_siginfo *signal)
{
	return signal->ssi_code == SI_KERNEL && is_request_to_stop((int)signal->ssi_signo);
}

/* Only a signal from the terminal counts, because programs such as timeout(1) send theirs twice. */
bool interrupted_by_user(int fd)
{
	static bool interrupted;
	struct signalfd_siginfo signal;

	interrupted |= signal_take(fd, &signal) && is_from_terminal(&signal);
	return interrupted;
}

bool await_room(int fd)
{
	struct pollfd output = { .fd = fd, .events = POLLOUT };
	int waited_ms = 0;

	while (waited_ms < PATIENCE_MS && poll(&output, 1, SIGNAL_CHECK_MS) == 0)
		waited_ms += stop_taken || stop_signal_pending() ? SIGNAL_CHECK_MS : 0;
	return waited_ms < PATIENCE_MS;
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
