/* SPDX-License-Identifier: BSD-2-Clause */
/* Does what a test can trace: seek COUNT, read SIZE..., chdir PATH... or connect PORT... */
/* flags: -fno-omit-frame-pointer -fno-optimize-sibling-calls -D_GNU_SOURCE */
#include <arpa/inet.h>
#include <fcntl.h>
#include <sched.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/syscall.h>
#include <unistd.h>

/* A probe on this sees its caller, which one in libc, without frame pointers, might not. */
__attribute__((noinline)) long seek_once(int fd, long offset)
{
	return syscall(SYS_lseek, fd, offset, SEEK_CUR);
}

__attribute__((noinline)) int seek_many(long count)
{
	int fd = open("/dev/null", O_RDWR);

	for (long i = 0; i < count; i++)
		seek_once(fd, i);
	return fd < 0;
}

static int read_nothing(size_t size)
{
	static char buffer[1 << 16];
	int fd = open("/dev/null", O_RDONLY);

	return read(fd, buffer, size) < 0 || close(fd);
}

/* One packet from each of two CPUs. Nothing listens, so each is answered by a reset. */
static int connect_from_each_cpu(long port)
{
	struct sockaddr_in address = { .sin_family = AF_INET,
				       .sin_port = htons(port),
				       .sin_addr = { htonl(INADDR_LOOPBACK) } };

	for (int cpu = 0; cpu < 2; cpu++) {
		int fd = socket(AF_INET, SOCK_STREAM, 0);
		cpu_set_t only;

		CPU_ZERO(&only);
		CPU_SET(cpu, &only);
		if (sched_setaffinity(0, sizeof(only), &only) ||
		    connect(fd, (struct sockaddr *)&address, sizeof(address)) == 0 || close(fd))
			return 1;
	}
	return 0;
}

int main(int argc, char **argv)
{
	int failed = 0;

	for (int i = 2; i < argc; i++) {
		long number = strtol(argv[i], NULL, 10);

		if (strcmp(argv[1], "seek") == 0)
			failed |= seek_many(number);
		else if (strcmp(argv[1], "read") == 0)
			failed |= read_nothing(number);
		else if (strcmp(argv[1], "chdir") == 0)
			syscall(SYS_chdir, argv[i]);
		else
			failed |= connect_from_each_cpu(number);
	}
	return failed;
}
