/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * Finds a command's descendants by walking /proc. Giving them a process group would take the
 * terminal from them, and a cgroup would change their limits. /proc may belong to another PID
 * namespace than ours, so signals are sent through its directories rather than by PID.
 */
#include "support/descendants.h"

#include <dirent.h>
#include <fcntl.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <sys/wait.h>

#include "support/file.h"
#include "support/text.h"

struct process {
	long pid, parent;
};

typedef VECTOR(struct process) process_list;

/*
 * Children that we inherited from a shell that exec'ed us, such as the reader in "> >(tee log)".
 * They are not the command's, so they are spared.
 */
static process_list inherited;

/* The file reads "PID (NAME) STATE PARENT ...", and NAME may contain any character. */
static long parent_of(long pid)
{
	auto_free char *path = format_text("/proc/%ld/stat", pid), *text = read_file(path, NULL);
	const char *name_end = text ? strrchr(text, ')') : NULL;

	return name_end && strlen(name_end) > 4 ? strtol(name_end + 4, NULL, 10) : 0;
}

static void list_processes(process_list *all)
{
	DIR *folder = opendir("/proc");

	for (struct dirent *entry; folder && (entry = readdir(folder));) {
		long pid = strtol(entry->d_name, NULL, 10);

		if (pid > 0)
			append(all, (struct process){ pid, parent_of(pid) });
	}
	if (folder)
		closedir(folder);
}

static bool is_inherited(long pid)
{
	vector_for_each(process, &inherited)
		if (process->pid == pid)
			return true;
	return false;
}

static void add_children(process_list *found, const process_list *all, long parent)
{
	vector_for_each(process, all)
		if (process->parent == parent && !is_inherited(process->pid))
			append(found, *process);
}

/* Parents come before their children. */
static process_list list_descendants(void)
{
	auto_vector process_list all = {};
	process_list found = {};
	char self[16] = "";
	siginfo_t unused;

	if (waitid(P_ALL, 0, &unused, WEXITED | WNOHANG | WNOWAIT) ||
	    readlink("/proc/self", self, sizeof(self) - 1) <= 0)
		return found;
	list_processes(&all);
	add_children(&found, &all, strtol(self, NULL, 10));
	for (size_t i = 0; i < MIN(found.count, all.count); i++)
		add_children(&found, &all, found.items[i].pid);
	return found;
}

void descendants_adopt(void)
{
	inherited = list_descendants();
	prctl(PR_SET_CHILD_SUBREAPER, 1);
}

int descendants_signal(int signal)
{
	auto_vector process_list found = list_descendants();

	vector_for_each(process, &found) {
		auto_free char *path = format_text("/proc/%ld", process->pid);
		auto_close int fd = open(path, O_RDONLY | O_DIRECTORY | O_CLOEXEC);

		syscall(SYS_pidfd_send_signal, fd, signal, NULL, 0);
	}
	return (int)found.count;
}
