/* SPDX-License-Identifier: BSD-2-Clause */
/* Wrappers of perf_event_open() and its ioctls. */
#include "sys/perf.h"

#include <errno.h>
#include <sys/ioctl.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "base/file.h"

int sys_perf_event_open(struct perf_event_attr *attr, pid_t pid, int cpu)
{
	int fd = (int)syscall(__NR_perf_event_open, attr, pid, cpu, -1, PERF_FLAG_FD_CLOEXEC);

	return fd < 0 ? -errno : fd_above_stdio(fd);
}

static int control(int event_fd, unsigned long request, int argument)
{
	return ioctl(event_fd, request, argument) < 0 ? -errno : 0;
}

int sys_perf_event_enable(int event_fd)
{
	return control(event_fd, PERF_EVENT_IOC_ENABLE, 0);
}

int sys_perf_event_disable(int event_fd)
{
	return control(event_fd, PERF_EVENT_IOC_DISABLE, 0);
}

int sys_perf_event_set_program(int event_fd, int program_fd)
{
	return control(event_fd, PERF_EVENT_IOC_SET_BPF, program_fd);
}
