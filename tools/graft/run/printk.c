/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * Prints what programs write with bpf_printk(). It is read from a tracefs instance of the command's
 * own, as reading the common trace_pipe would take other people's events away.
 * The kernel does not say which program wrote a line, so other programs' lines come too.
 */
#include "run/run.h"

#include <dirent.h>
#include <fcntl.h>
#include <signal.h>
#include <sys/stat.h>

#include "base/file.h"
#include "base/list.h"
#include "base/messages.h"
#include "base/output.h"
#include "base/text.h"

#define INSTANCE_PREFIX "graft-"

struct printk {
	struct session *session;
	char *instance;
	int fd;
	size_t held;
	char text[64 * 1024];
};

static bool prints(const struct bpf_object *object)
{
	struct bpf_program *program;

	bpf_object__for_each_program(program, object) {
		const struct bpf_insn *insns = bpf_program__insns(program);

		for (size_t i = 0; i < bpf_program__insn_cnt(program); i++)
			if (insns[i].code == (BPF_JMP | BPF_CALL) && !insns[i].src_reg &&
			    (insns[i].imm == BPF_FUNC_trace_printk ||
			     insns[i].imm == BPF_FUNC_trace_vprintk))
				return true;
	}
	return false;
}

/* The kernel's line is "COMM-TID [CPU] FLAGS TIME: bpf_trace_printk: TEXT", or more of a text. */
static void print_line(void *context maybe_unused, void *data, size_t size maybe_unused)
{
	static const char marker[] = ": bpf_trace_printk: ";
	const char *found = strstr(data, marker), *text = found ? found + strlen(marker) : data;

	line_begin();
	json_word("printk", text);
	text_heading("printk");
	text_plain(": ");
	text_name(text, 0);
	line_end();
}

static void take_line(struct printk *printk, const char *line)
{
	const char *lost = text_after(line, "CPU:") ? strstr(line, "[LOST ") : NULL;

	if (lost)
		printk->session->lost += MAX(strtoull(lost + strlen("[LOST "), NULL, 10), 1);
	else if (*line && !printk->session->options->folded)
		backlog_add(&printk->session->backlog, print_line, NULL, line, strlen(line) + 1);
}

static bool collect(void *context)
{
	struct printk *printk = context;
	ssize_t got =
		read(printk->fd, printk->text + printk->held, sizeof(printk->text) - printk->held);
	char *line = printk->text, *end = line + printk->held + MAX(got, 0);

	for (char *newline; (newline = memchr(line, '\n', end - line)); line = newline + 1) {
		*newline = '\0';
		take_line(printk, line);
	}
	printk->held = end - line;
	memmove(printk->text, line, printk->held);
	return got > 0;
}

static int set(const struct printk *printk, const char *file, const char *value)
{
	auto_free char *path = format_text("%s/%s", printk->instance, file);

	return write_file(path, value, strlen(value));
}

/* Other programs may go on printing, and the pipe would then never run dry. */
static void finish(void *context)
{
	set(context, "tracing_on", "0");
}

static void release(void *context)
{
	struct printk *printk = context;

	close_at(&printk->fd);
	rmdir(printk->instance);
	free(printk->instance);
	free(printk);
}

/* The kernel refuses to remove one whose pipe is open, so only those of the killed go. */
static void remove_abandoned(const char *instances)
{
	DIR *folder = opendir(instances);

	for (struct dirent *entry; folder && (entry = readdir(folder));) {
		const char *pid = text_after(entry->d_name, INSTANCE_PREFIX);

		if (pid && kill((pid_t)strtol(pid, NULL, 10), 0) && errno == ESRCH)
			unlinkat(dirfd(folder), entry->d_name, AT_REMOVEDIR);
	}
	if (folder)
		closedir(folder);
}

static int open_instance(struct printk *printk, const char *instances)
{
	auto_free char *pipe_path = NULL;

	remove_abandoned(instances);
	printk->instance = format_text("%s/" INSTANCE_PREFIX "%d", instances, getpid());
	if (mkdir(printk->instance, 0700) && errno != EEXIST)
		return -1;
	/* By default a reader sleeps until the buffer is half full. */
	set(printk, "buffer_percent", "0");
	pipe_path = format_text("%s/trace_pipe", printk->instance);
	printk->fd = open(pipe_path, O_RDONLY | O_NONBLOCK | O_CLOEXEC);
	return printk->fd < 0 ? -1 : set(printk, "events/bpf_trace/bpf_trace_printk/enable", "1");
}

void read_printk(struct run *run)
{
	const char *instances = "/sys/kernel/tracing/instances";
	struct printk *printk;

	if (!prints(run->session.object))
		return;
	printk = checked(calloc(1, sizeof(*printk)));
	printk->session = &run->session;
	printk->fd = -1;
	if (access(instances, F_OK))
		instances = "/sys/kernel/debug/tracing/instances";
	if (open_instance(printk, instances) == 0) {
		list_add(&run->session.sources,
			 (struct source){ printk->fd, collect, finish, release, printk });
		return;
	}
	notice("bpf_printk() output is not shown: cannot set up %s: %m; that takes root, and 'mount -t tracefs tracefs /sys/kernel/tracing'",
	       printk->instance);
	release(printk);
}
