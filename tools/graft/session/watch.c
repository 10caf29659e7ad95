/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * The session's event loop, which waits for events, for room in the output, and for a reason to
 * stop.
 */
#include "session/session.h"

#include <poll.h>

#include "base/clock.h"
#include "support/messages.h"
#include "support/output.h"
#include "support/signals.h"

/* Programs may write to a buffer without waking its reader, so the loop also polls: often for
 * WAKE_PAUSE_MS after a sample, and otherwise seldom. */
enum { IDLE_POLL_MS = 100, BUSY_POLL_MS = 2 };

enum { WAIT_SIGNAL, WAIT_PROCESS, WAIT_OUTPUT, WAIT_SOURCES };

/* This function and the next two return whether it is time to stop. */
static bool take_signal(struct session *session)
{
	struct signalfd_siginfo signal;
	int number;

	if (!signal_take(session->signal_fd, &signal))
		return false;
	number = (int)signal.ssi_signo;
	if (number == SIGCHLD && !child_ended(&session->child))
		return false;
	if (number != SIGCHLD && !is_request_to_stop(number)) {
		notice("stopping at a signal: %s", strsignal(number));
		session->status = 128 + number;
		return true;
	}
	/* A signal from the terminal has reached the command too, so it is not sent again. */
	child_stop(&session->child, is_from_terminal(&signal) ? 0 : number);
	if (session->options->command)
		session->status = session->child.status;
	return true;
}

static bool serve_output(struct session *session, short events)
{
	if (events & POLLOUT)
		backlog_print_some(&session->backlog);
	session->output_ended =
		output_flush() != OUTPUT_OPEN || (events & (POLLERR | POLLHUP | POLLNVAL));
	return session->output_ended;
}

static bool wait_once(struct session *session, struct pollfd *waits, int timeout_ms)
{
	bool has_room = !backlog_is_full(&session->backlog);

	waits[WAIT_OUTPUT].events = session->backlog.first ? POLLOUT : 0;
	for (size_t i = 0; i < session->sources.count; i++)
		waits[WAIT_SOURCES + i] =
			(struct pollfd){ has_room ? session->sources.items[i].fd : -1, POLLIN, 0 };
	if (poll(waits, WAIT_SOURCES + session->sources.count, timeout_ms) < 0)
		return errno != EINTR;
	vector_for_each(source, &session->sources)
		if (has_room)
			source->collect(source->context);
	return (waits[WAIT_SIGNAL].revents && take_signal(session)) ||
	       serve_output(session, waits[WAIT_OUTPUT].revents) || waits[WAIT_PROCESS].revents;
}

static int start(struct session *session)
{
	const struct options *options = session->options;
	pid_t followed = options->pid ?: options->everywhere ? 0 : session->child.pid;

	if (stop_signal_pending() || (followed && graft_object__follow(session->object, followed)))
		return -1;
	if (options->command &&
	    graft_object__ignore_until_exec(session->object, session->child.pid))
		return -1;
	if (!options->command)
		notice("tracing%s", options->duration_ms ? "" : "; Ctrl-C ends it");
	if (child_release(&session->child))
		return -1;
	session->status = EXIT_SUCCESS;
	return 0;
}

int session_watch(struct session *session)
{
	auto_free struct pollfd *waits =
		checked(calloc(WAIT_SOURCES + session->sources.count, sizeof(*waits)));
	int64_t left = session->options->duration_ms ?: INT64_MAX / 2, deadline, busy_until = 0;

	waits[WAIT_SIGNAL] = (struct pollfd){ .fd = session->signal_fd, .events = POLLIN };
	waits[WAIT_PROCESS] = (struct pollfd){ .fd = session->process_fd, .events = POLLIN };
	waits[WAIT_OUTPUT] = (struct pollfd){ .fd = STDOUT_FILENO };
	if (start(session))
		return -1;
	for (deadline = now_ms() + left; left > 0; left = deadline - now_ms()) {
		int pause = now_ms() <= busy_until ? BUSY_POLL_MS : IDLE_POLL_MS;
		uint64_t samples = session->samples;

		if (wait_once(session, waits, (int)MIN(left, pause)))
			break;
		if (session->samples != samples)
			busy_until = now_ms() + WAKE_PAUSE_MS;
	}
	child_stop(&session->child, SIGTERM);
	return 0;
}
