/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * Stand-ins for libc. In the copy of the library that tests link, each call of NAME is renamed to
 * stand_in_NAME, for every such function in this file. Names are those that the linker sees, which
 * with 64-bit file offsets often end in 64.
 */
#include <dirent.h>
#include <fcntl.h>
#include <sched.h>
#include <stdarg.h>
#include <sys/epoll.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/vfs.h>
#include <time.h>

#include "harness/runner.h"
#include "harness/test.h"

#define ALLOCATOR(type, name, parameters, arguments, refusal)                                      \
	type stand_in_##name parameters                                                            \
	{                                                                                          \
		return allocation_is_refused() ? (refusal) : name arguments;                       \
	}

/* clang-format off */
ALLOCATOR(void *, malloc, (size_t size), (size), NULL)
ALLOCATOR(void *, calloc, (size_t count, size_t size), (count, size), NULL)
ALLOCATOR(void *, realloc, (void *old, size_t size), (old, size), NULL)
ALLOCATOR(void *, reallocarray, (void *old, size_t count, size_t size), (old, count, size), NULL)
ALLOCATOR(void *, aligned_alloc, (size_t alignment, size_t size), (alignment, size), NULL)
ALLOCATOR(char *, strdup, (const char *text), (text), NULL)
ALLOCATOR(char *, strndup, (const char *text, size_t size), (text, size), NULL)
ALLOCATOR(int, vasprintf, (char **text, const char *format, va_list list), (text, format, list), -1)
/* clang-format on */

int stand_in_asprintf(char **text, const char *format, ...)
{
	va_list arguments;
	int length;

	va_start(arguments, format);
	length = stand_in_vasprintf(text, format, arguments);
	va_end(arguments);
	return length;
}

/* An answer as libc would give it. */
static long libc_result(const struct system_call *call, long failure)
{
	if (call->result >= 0 || call->result < -4095)
		return call->result;
	errno = (int)-call->result;
	return failure;
}

/*
 * Every parameter of these functions is an integer or a pointer, so it can be read as a long. INT()
 * and the like give the arguments after any hook has changed them.
 */
#define STAND_IN(symbol, label, failure, real_call)                                                \
	long stand_in_##symbol(long a, long b, long c, long d, long e, long f)                     \
	{                                                                                          \
		struct system_call call = { label, { a, b, c, d, e, f }, 0 };                      \
                                                                                                   \
		return call_is_answered(&call) ? libc_result(&call, failure) : (long)(real_call);  \
	}

#define INT(index) ((int)call.arguments[index])
#define SIZE(index) ((size_t)call.arguments[index])
#define POINTER(index) ((void *)call.arguments[index])
#define PATH(index) redirected(POINTER(index))

STAND_IN(open64, "open", -1, open(PATH(0), INT(1), INT(2)))
STAND_IN(openat64, "openat", -1, openat(INT(0), PATH(1), INT(2), INT(3)))
STAND_IN(fopen64, "fopen", 0, fopen(PATH(0), POINTER(1)))
STAND_IN(opendir, "opendir", 0, opendir(PATH(0)))
STAND_IN(access, "access", -1, access(PATH(0), INT(1)))
STAND_IN(faccessat, "faccessat", -1, faccessat(INT(0), PATH(1), INT(2), INT(3)))
STAND_IN(stat64, "stat", -1, stat(PATH(0), POINTER(1)))
STAND_IN(fstat64, "fstat", -1, fstat(INT(0), POINTER(1)))
STAND_IN(statfs64, "statfs", -1, statfs(PATH(0), POINTER(1)))
STAND_IN(mkdir, "mkdir", -1, mkdir(PATH(0), INT(1)))
STAND_IN(unlink, "unlink", -1, unlink(PATH(0)))
STAND_IN(read, "read", -1, read(INT(0), POINTER(1), SIZE(2)))
STAND_IN(write, "write", -1, write(INT(0), POINTER(1), SIZE(2)))
STAND_IN(ioctl, "ioctl", -1, ioctl(INT(0), SIZE(1), POINTER(2)))
STAND_IN(fcntl64, "fcntl", -1, fcntl(INT(0), INT(1), POINTER(2)))
STAND_IN(dup3, "dup3", -1, dup3(INT(0), INT(1), INT(2)))
STAND_IN(memfd_create, "memfd_create", -1, memfd_create(POINTER(0), INT(1)))
STAND_IN(getrusage, "getrusage", -1, getrusage(INT(0), POINTER(1)))
STAND_IN(epoll_create1, "epoll_create1", -1, epoll_create1(INT(0)))
STAND_IN(epoll_ctl, "epoll_ctl", -1, epoll_ctl(INT(0), INT(1), INT(2), POINTER(3)))
STAND_IN(epoll_wait, "epoll_wait", -1, epoll_wait(INT(0), POINTER(1), INT(2), INT(3)))
STAND_IN(socket, "socket", -1, socket(INT(0), INT(1), INT(2)))
STAND_IN(send, "send", -1, send(INT(0), POINTER(1), SIZE(2), INT(3)))
STAND_IN(recv, "recv", -1, recv(INT(0), POINTER(1), SIZE(2), INT(3)))
STAND_IN(recvfrom, "recvfrom", -1,
	 recvfrom(INT(0), POINTER(1), SIZE(2), INT(3), (struct sockaddr *)POINTER(4), POINTER(5)))
STAND_IN(recvmsg, "recvmsg", -1, recvmsg(INT(0), POINTER(1), INT(2)))

/* An offset may be wider than a long, so a hook cannot change it in these two. */
ssize_t stand_in_pread64(int fd, void *buffer, size_t size, off_t offset)
{
	struct system_call call = { "pread", { fd, (long)buffer, (long)size, (long)offset }, 0 };

	if (call_is_answered(&call))
		return libc_result(&call, -1);
	return pread(INT(0), POINTER(1), SIZE(2), offset);
}

void *stand_in_mmap64(void *address, size_t size, int protection, int flags, int fd, off_t offset)
{
	struct system_call call = {
		"mmap", { (long)address, (long)size, protection, flags, fd, (long)offset }, 0
	};

	if (call_is_answered(&call))
		return (void *)libc_result(&call, (long)MAP_FAILED);
	return mmap(POINTER(0), SIZE(1), INT(2), INT(3), INT(4), offset);
}

/*
 * If this call fails, the library starts no worker threads, so hooks and faults see its calls in
 * order.
 */
int stand_in_sched_getaffinity(pid_t thread, size_t size, cpu_set_t *cpus)
{
	if (!calls_must_keep_order())
		return sched_getaffinity(thread, size, cpus);
	errno = ENOSYS;
	return -1;
}

int stand_in_clock_gettime(clockid_t clock, struct timespec *time)
{
	if (!stopped_time())
		return clock_gettime(clock, time);
	*time = (struct timespec){ .tv_sec = stopped_time() };
	return 0;
}

static const char *raw_call_name(long number)
{
	if (number == SYS_bpf)
		return "bpf";
	return number == SYS_perf_event_open ? "perf_event_open" : "syscall";
}

/* No raw call of the library has more than five arguments. */
long stand_in_syscall(long number, long a, long b, long c, long d, long e)
{
	struct system_call call = { raw_call_name(number), { a, b, c, d, e }, 0 };

	/* An int argument leaves the upper half of its register undefined. */
	if (number == SYS_bpf) {
		call.arguments[0] = (int)a;
		call.arguments[2] = (unsigned int)c;
	}
	if (call_is_answered(&call))
		return libc_result(&call, -1);
	return syscall(number, SIZE(0), SIZE(1), SIZE(2), SIZE(3), SIZE(4));
}
