/* SPDX-License-Identifier: BSD-2-Clause */
/* Creates and removes probe events by writing commands to kprobe_events and uprobe_events. */
#include "kernel/probe_events.h"

#include <ctype.h>
#include <fcntl.h>
#include <inttypes.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdio.h>
#include <sys/file.h>

#include "base/log.h"
#include "base/process.h"
#include "base/text.h"
#include "base/vector.h"
#include "kernel/privileges.h"
#include "kernel/tracefs.h"
#include "kernel/tracepoints.h"

#define NAME_PREFIX "libbpf_"

/* The kernel reads a command of at most 4094 characters. */
enum { COMMAND_SIZE = 4096, TARGET_SIZE = 3900, EVENT_FILE_SIZE = 128 };

/* The event's group, indexed by `user` and then by `on_return`. */
static const char *const groups[2][2] = { { "kprobes", "kretprobes" },
					  { "uprobes", "uretprobes" } };

static atomic_uint next_serial, events_in_use;

static const char *control_file(bool user)
{
	return user ? "uprobe_events" : "kprobe_events";
}

int probe_events_missing(struct diag *diag, bool user)
{
	return diag_fail(diag, -ENOENT, "cannot make a probe: this kernel was built without %s",
			 user ? "uprobes (CONFIG_UPROBE_EVENTS)"
			      : "kprobes (CONFIG_KPROBE_EVENTS)");
}

/* Never with O_TRUNC, which would remove everybody's events. */
static int open_control(bool user, struct diag *diag)
{
	char path[TRACEFS_PATH_SIZE];
	int fd = tracefs_open(control_file(user), O_WRONLY | O_APPEND, diag);

	if (fd != -ENOENT || tracefs_path(path, control_file(user), diag))
		return fd;
	return diag_negative(probe_events_missing(diag, user));
}

static int open_id_file(const struct probe_event *event, struct diag *diag)
{
	char file[EVENT_FILE_SIZE];

	snprintf(file, sizeof(file), "events/%s/%s/id", event->group, event->name);
	return tracefs_open(file, O_RDONLY, diag);
}

static int write_removal(int control, const struct probe_event *event)
{
	char command[EVENT_FILE_SIZE];
	int length = snprintf(command, sizeof(command), "-:%s/%s\n", event->group, event->name);

	return file_write_all(control, command, length);
}

/*
 * Whether the text can be one word of a command. White space ends a word, and '#' starts a comment.
 * Non-ASCII bytes are excluded because the kernel classifies them as Latin-1, which has white space
 * too.
 */
static bool is_one_word(const char *text)
{
	for (const unsigned char *at = (const unsigned char *)text; *at; at++)
		if (*at <= ' ' || *at > '~' || *at == '#')
			return false;
	return *text && strlen(text) < TARGET_SIZE - 64;
}

/*
 * A path that cannot be written in a command is opened, and named through /proc instead. The caller
 * closes `*fd`.
 */
static int format_user_target(char target[TARGET_SIZE], const struct probe_site *point, int *fd)
{
	int length;

	if (is_one_word(point->name)) {
		length = snprintf(target, TARGET_SIZE, "%s%s", strchr(point->name, '/') ? "" : "./",
				  point->name);
	} else {
		*fd = file_open(point->name, O_PATH);
		if (*fd < 0)
			return *fd;
		length = snprintf(target, TARGET_SIZE, "/proc/thread-self/fd/%d", *fd);
	}
	length += snprintf(target + length, TARGET_SIZE - length, ":0x%" PRIx64, point->offset);
	if (point->semaphore)
		snprintf(target + length, TARGET_SIZE - length, "(0x%" PRIx64 ")",
			 point->semaphore);
	return 0;
}

static int format_kernel_target(char target[TARGET_SIZE], const struct probe_site *point,
				bool shared)
{
	int length;

	if (point->name && (!is_one_word(point->name) || strpbrk(point->name, "%+-/")))
		return -EINVAL;
	length = snprintf(target, TARGET_SIZE, "%s%s0x%" PRIx64, point->name ?: "",
			  point->name ? "+" : "", point->offset);
	/*
	 * The kernel rejects a second probe by address in one event as a duplicate, unless their
	 * fetch arguments differ. So give each a constant argument.
	 */
	if (shared)
		snprintf(target + length, TARGET_SIZE - length, " at=\\%" PRIu64, point->offset);
	return 0;
}

static int write_probe(int control, const struct probe_event *event, const struct probe_site *point,
		       bool shared)
{
	char command[COMMAND_SIZE], target[TARGET_SIZE], kind[16] = "p";
	auto_close int path_fd = -1;
	int length, err = point->user ? format_user_target(target, point, &path_fd)
				      : format_kernel_target(target, point, shared);

	if (err)
		return err;
	if (point->on_return) /* "%.0u" prints nothing for 0 */
		snprintf(kind, sizeof(kind), "r%.0u", point->user ? 0 : point->max_active);
	length = snprintf(command, sizeof(command), "%s:%s/%s %s\n", kind, event->group,
			  event->name, target);
	return file_write_all(control, command, length);
}

/*
 * Finds an unused name, since a probe with an existing name would be added to that event. The PID
 * alone is not unique, because PIDs repeat across containers.
 */
static int choose_name(struct probe_event *event, const struct probe_site *point, struct diag *diag)
{
	const char *label = point->name ? basename(point->name) : "address";

	for (;;) {
		char name[2 * PROBE_EVENT_NAME_SIZE];
		auto_close int existing = -1;

		snprintf(name, sizeof(name), NAME_PREFIX "%d_%u_%.63s_0x%" PRIx64, event->owner,
			 atomic_fetch_add(&next_serial, 1), label, point->offset);
		text_copy(event->name, sizeof(event->name), name);
		for (char *at = event->name; *at; at++)
			if (!isascii(*at) || !isalnum(*at))
				*at = '_';
		existing = open_id_file(event, diag);
		if (existing < 0)
			return existing == -ENOENT ? 0 : existing;
	}
}

/* Whether the error is about this one probe's location, rather than resources or privileges. */
static bool is_refusal(int code)
{
	return code == -EINVAL || code == -ENOENT || code == -EILSEQ || code == -EEXIST ||
	       code == -EADDRNOTAVAIL || code == -ERANGE || code == -EBUSY;
}

static int add_probes(int control, struct probe_event *event, const struct probe_site *points,
		      size_t count, int *refusals, struct diag *diag)
{
	int err = -EINVAL;

	for (size_t i = 0; i < count; i++) {
		err = write_probe(control, event, &points[i], count > 1);
		event->probe_count += !err;
		if (refusals && (!err || is_refusal(err)))
			refusals[i] = err;
		else if (err)
			break;
		if (i + 1 == count && event->probe_count)
			return 0;
	}
	diag_fail(diag, err, "tracefs refused the probe");
	return is_denial(err) ? diag_privileges(diag, NEEDS_NO_LOCKDOWN)
			      : diag_because_system(diag);
}

/*
 * Reads the event's ID and protects the event from sweeps. When asked to remove an event that is in
 * use, some kernels refuse only for its last probe, and remove the others. So an event with several
 * probes is marked as in use by a file lock, which children inherit and other containers can see.
 */
static int finish_event(struct probe_event *event, struct diag *diag)
{
	int id = tracepoint_id(event->group, event->name, diag);

	if (id < 0)
		return id;
	event->id = id;
	if (event->probe_count == 1)
		return 0;
	event->lock_fd = open_id_file(event, diag);
	if (event->lock_fd < 0)
		return event->lock_fd;
	if (flock(event->lock_fd, LOCK_SH))
		return diag_system(diag, -errno, "cannot lock the event '%s'", event->name);
	return 0;
}

int probe_event_create(struct probe_event *event, const struct probe_site *points, size_t count,
		       int *refusals, struct diag *diag)
{
	auto_close int control = open_control(points->user, diag);
	int err;

	if (control < 0)
		return control;
	if (atomic_fetch_add(&events_in_use, 1) == 0)
		probe_events_sweep();
	*event = (struct probe_event){
		.group = groups[points->user][points->on_return],
		.user = points->user,
		.owner = process_id(),
		.lock_fd = -1,
	};
	err = choose_name(event, points, diag) ?:
	      add_probes(control, event, points, count, refusals, diag) ?: finish_event(event, diag);
	if (err && event->probe_count)
		write_removal(control, event);
	if (err)
		probe_event_abandon(event);
	return err;
}

void probe_event_abandon(struct probe_event *event)
{
	if (!event->group)
		return;
	close_fd(&event->lock_fd);
	atomic_fetch_sub(&events_in_use, 1);
	*event = (struct probe_event){};
}

static int remove_event(const struct probe_event *event, struct diag *diag)
{
	auto_close int control = open_control(event->user, diag);
	int err;

	/*
	 * Retry once rather than leave the event behind, since the caller has just closed
	 * descriptors.
	 */
	if (is_shortage(control))
		control = open_control(event->user, diag);
	if (control < 0)
		return control;
	err = write_removal(control, event);
	if (err == -EBUSY) /* a pin or a child still uses it; a later sweep will remove it */
		log_debug("the event '%s' is still in use", event->name);
	else if (err && err != -ENOENT)
		return diag_system(diag, err, "cannot remove the event '%s' from tracefs",
				   event->name);
	return 0;
}

bool process_is_gone(pid_t pid)
{
	return kill(pid, 0) && errno == ESRCH;
}

static void remove_orphan(const struct probe_event *event)
{
	DIAG(ignored);
	auto_close int fd = open_id_file(event, &ignored);

	if (fd >= 0 && flock(fd, LOCK_EX | LOCK_NB) == 0)
		remove_event(event, &ignored);
}

int probe_event_remove(struct probe_event *event, struct diag *diag)
{
	struct probe_event doomed = *event;

	probe_event_abandon(event);
	if (!doomed.group)
		return 0;
	if (doomed.owner == process_id())
		return remove_event(&doomed, diag);
	if (process_is_gone(doomed.owner))
		remove_orphan(&doomed);
	return 0;
}

struct sweep {
	VECTOR(struct probe_event) orphans;
	bool user;
};

/* "p:kprobes/libbpf_PID_... TARGET" */
static int note_if_orphan(char *line, size_t length maybe_unused, void *context)
{
	struct sweep *sweep = context;
	struct probe_event event = { .group = groups[sweep->user][line[0] == 'r'] };
	const char *rest;

	*strchrnul(line, ' ') = '\0';
	rest = text_after(strchrnul(line, ':'), ":") ?: "";
	rest = text_after(text_after(rest, event.group) ?: "", "/" NAME_PREFIX);
	event.owner = rest ? (pid_t)strtol(rest, NULL, 10) : 0;
	if (event.owner <= 0 || !process_is_gone(event.owner))
		return 0;
	text_copy(event.name, sizeof(event.name), rest - strlen(NAME_PREFIX));
	if (sweep->orphans.count &&
	    text_equal(sweep->orphans.items[sweep->orphans.count - 1].name, event.name))
		return 0;
	event.user = sweep->user;
	return vector_push(&sweep->orphans, event);
}

void probe_events_sweep(void)
{
	struct sweep sweep = {};
	DIAG(ignored);

	tracefs_for_each_line(control_file(false), note_if_orphan, &sweep, &ignored);
	sweep.user = true;
	tracefs_for_each_line(control_file(true), note_if_orphan, &sweep, &ignored);
	vector_for_each(event, &sweep.orphans)
		remove_orphan(event);
	vector_free(&sweep.orphans);
}
