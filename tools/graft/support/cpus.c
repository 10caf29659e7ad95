/* SPDX-License-Identifier: BSD-2-Clause */
/* Polls sysfs to find out when a CPU has come online. */
#include "support/cpus.h"

#include <sys/stat.h>

#include <bpf/libbpf.h>

#include "base/clock.h"
#include "support/file.h"
#include "support/text.h"

#define CPU_FOLDER "/sys/devices/system/cpu/cpu%d"

enum { LOOK_INTERVAL_MS = 100 };

/*
 * The kernel recreates a CPU's topology directory each time that the CPU comes online. So a new
 * inode number shows that the CPU has been offline, even briefly between two polls, or during a
 * suspend, for which there is no uevent.
 */
static ino_t life_of(int cpu)
{
	auto_free char *path = format_text(CPU_FOLDER "/topology", cpu);
	struct stat status;

	return stat(path, &status) ? 0 : status.st_ino;
}

/*
 * Reading this file blocks while the CPU is coming online. A CPU that cannot go offline lacks the
 * file.
 */
static bool is_offline(int cpu)
{
	auto_free char *path = format_text(CPU_FOLDER "/online", cpu);
	auto_free char *state = read_file(path, NULL);

	return state && *state == '0';
}

int cpu_watch_start(struct cpu_watch *watch, cpu_opener *open, void *context)
{
	int count = libbpf_num_possible_cpus();

	*watch = (struct cpu_watch){ .open = open, .context = context };
	for (int cpu = 0; cpu < count; cpu++) {
		append(&watch->lives, life_of(cpu));
		if (is_offline(cpu))
			watch->lives.items[cpu] = 0;
		else if (open(context, cpu))
			return -1;
	}
	return count < 0 ? -1 : 0;
}

void cpu_watch_update_now(struct cpu_watch *watch)
{
	for (int cpu = 0; cpu < (int)watch->lives.count; cpu++) {
		ino_t life = life_of(cpu);

		if (!life || life == watch->lives.items[cpu] || is_offline(cpu))
			continue;
		watch->lives.items[cpu] = life;
		watch->open(watch->context, cpu);
	}
	watch->next_look = now_ms() + LOOK_INTERVAL_MS;
}

void cpu_watch_update(struct cpu_watch *watch)
{
	if (now_ms() >= watch->next_look)
		cpu_watch_update_now(watch);
}

void cpu_watch_release(struct cpu_watch *watch)
{
	vector_free(&watch->lives);
}
