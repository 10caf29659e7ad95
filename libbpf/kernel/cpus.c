/* SPDX-License-Identifier: BSD-2-Clause */
/* Reads the lists of possible and online CPUs from sysfs. */
#include "kernel/cpus.h"

#include <bpf/libbpf.h>
#include <ctype.h>
#include <stdatomic.h>

#include "base/file.h"

/* Far above any kernel's NR_CPUS, so that a damaged list cannot ask for much memory. */
enum { CPU_LIMIT = 1 << 20, LIST_SIZE_LIMIT = 1 << 16 };

static int parse_cpu(const char **text)
{
	unsigned long cpu;
	char *end;

	if (!isdigit((unsigned char)**text))
		return -EINVAL;
	cpu = strtoul(*text, &end, 10);
	*text = end;
	return cpu < CPU_LIMIT ? (int)cpu : -EINVAL;
}

int cpus_parse(const char *text, cpu_list *cpus)
{
	int previous = -1;

	for (;; text++) {
		int first = parse_cpu(&text), last = first;

		if (*text == '-') {
			text++;
			last = parse_cpu(&text);
		}
		if (first <= previous || last < first)
			return -EINVAL;
		for (int cpu = first; cpu <= last; cpu++)
			if (vector_push(cpus, cpu))
				return -ENOMEM;
		if (*text != ',')
			return !*text || *text == '\n' ? 0 : -EINVAL;
		previous = last;
	}
}

static int read_list(const char *path, cpu_list *cpus, struct diag *diag)
{
	auto_free void *text = NULL;
	size_t size;
	int err = file_read(path, LIST_SIZE_LIMIT, &text, &size);

	if (!err)
		err = cpus_parse(text, cpus);
	return err ? diag_system(diag, err, "cannot read the list of CPUs in %s", path) : 0;
}

int cpus_online(cpu_list *cpus, struct diag *diag)
{
	return read_list("/sys/devices/system/cpu/online", cpus, diag);
}

int cpus_possible(struct diag *diag)
{
	static atomic_int remembered;
	int count = atomic_load_explicit(&remembered, memory_order_relaxed);

	if (!count) {
		auto_vector cpu_list cpus = {};
		int err = read_list("/sys/devices/system/cpu/possible", &cpus, diag);

		if (err)
			return err;
		count = (int)cpus.count;
		atomic_store_explicit(&remembered, count, memory_order_relaxed);
	}
	return count;
}

int libbpf_num_possible_cpus(void)
{
	DIAG(diag);

	return diag_result(&diag, cpus_possible(&diag));
}
