/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * Does a known amount of everything that the recipes watch. Its argument names one group of them.
 */
/* flags: -fno-omit-frame-pointer -fno-optimize-sibling-calls -fno-builtin -D_GNU_SOURCE -pthread */
#include <arpa/inet.h>
#include <err.h>
#include <fcntl.h>
#include <netdb.h>
#include <poll.h>
#include <pthread.h>
#include <signal.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#define must(call)                                                                                 \
	({                                                                                         \
		long result_ = (call);                                                             \
                                                                                                   \
		if (result_ < 0)                                                                   \
			err(1, "%s", #call);                                                       \
		(int)result_;                                                                      \
	})

static char buffer[1 << 16] __attribute__((aligned(4096)));

static void use_files(void)
{
	int zero = must(open("/dev/zero", O_RDONLY));
	struct statx extended;
	struct stat status;

	open("/no/such/file", O_RDONLY);
	syscall(SYS_newfstatat, AT_FDCWD, "/no/such/status", &status, 0);
	must(statx(AT_FDCWD, "/dev/zero", 0, STATX_SIZE, &extended));
	for (int i = 0; i < 3; i++)
		must(read(zero, buffer, 40000));
	for (int i = 0; i < 7; i++)
		must(syscall(SYS_getpgid, 0));
	for (int i = 0; i < 5; i++)
		must(mkdir("/tmp/chores", 0700) ?: rmdir("/tmp/chores"));
}

static void *idle_thread(void *unused)
{
	return unused;
}

static void in_child(void (*job)(void))
{
	pid_t child = must(fork());

	if (!child) {
		job();
		_exit(0);
	}
	must(waitpid(child, NULL, 0));
}

/* A tracepoint cannot wait for a page, so the words are in one that is in use. */
static void echo(void)
{
	char name[] = "echo", option[] = "-n", empty[] = "";

	execl("/bin/echo", name, option, empty, NULL);
}

static void type_into_bash(void)
{
	int ends[2];

	must(pipe(ends));
	must(dprintf(ends[1], ": typed by chores\n"));
	close(ends[1]);
	must(dup2(ends[0], STDIN_FILENO));
	setsid();
	execl("/bin/bash", "bash", "--norc", "-i", NULL);
}

/* That takes CAP_SYS_CHROOT, which is number 18. */
static void change_root_as_nobody(void)
{
	must(setuid(65534));
	if (chroot("/") == 0)
		errx(1, "nobody may change the root");
}

/* The test has made that group, with a limit. */
static void exhaust_memory(void)
{
	must(dprintf(must(open("/sys/fs/cgroup/chores/cgroup.procs", O_WRONLY)), "0"));
	pthread_setname_np(pthread_self(), "glutton");
	for (int i = 0; i < 64; i++)
		memset(mmap(NULL, 1 << 20, PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0), 1,
		       1 << 20);
}

static void use_processes(void)
{
	pthread_t thread;

	pthread_create(&thread, NULL, idle_thread, NULL);
	pthread_join(thread, NULL);
	kill(999999, SIGUSR1);
	in_child(echo);
	in_child(type_into_bash);
	in_child(change_root_as_nobody);
	in_child(exhaust_memory);
	printf("pid %d\n", getpid());
}

/*
 * Three small requests and two large ones, and then a small one that is synced. fsync() would not
 * do for that, as some kernels have vfs_fsync_range() inlined there.
 */
static void use_disk(void)
{
	int direct = must(open("/dev/nullb0", O_WRONLY | O_DIRECT));
	int cached = must(open("/dev/nullb0", O_WRONLY | O_DSYNC));

	for (int i = 0; i < 5; i++)
		must(write(direct, buffer, i < 3 ? 4096 : 32768));
	must(write(cached, buffer, 4096));
}

static int loopback_socket(int port, int (*use)(int, __CONST_SOCKADDR_ARG, socklen_t), int flags)
{
	struct sockaddr_in address = { AF_INET, htons(port), { htonl(INADDR_LOOPBACK) }, {} };
	int fd = must(socket(AF_INET, SOCK_STREAM | flags, 0));

	(void)use(fd, (struct sockaddr *)&address, sizeof(address));
	return fd;
}

static void use_network(void)
{
	int listener = loopback_socket(4441, bind, 0), client, server;
	struct addrinfo *found;

	/* One connection carries 1000 bytes, and lasts a tenth of a second. */
	must(listen(listener, 0));
	client = loopback_socket(4441, connect, 0);
	server = must(accept(listener, NULL, NULL));
	must(write(client, buffer, 1000));
	must(recv(server, buffer, 1000, MSG_WAITALL));
	usleep(100000);
	close(client);
	must(read(server, buffer, 1));
	close(server);

	/* The first of these fills the queue, so the second has to send its SYN again. */
	listener = loopback_socket(4442, bind, 0);
	must(listen(listener, 0));
	loopback_socket(4442, connect, 0);
	must(poll(&(struct pollfd){ listener, POLLIN, 0 }, 1, -1));
	client = loopback_socket(4442, connect, SOCK_NONBLOCK);
	usleep(200000);
	must(accept(listener, NULL, NULL));
	must(poll(&(struct pollfd){ client, POLLOUT, 0 }, 1, -1));

	/* Nothing listens here, for TCP three times and for UDP once. */
	for (int i = 0; i < 3; i++)
		close(loopback_socket(4443, connect, 0));
	must(sendto(must(socket(AF_INET, SOCK_DGRAM, 0)), "", 1, 0,
		    (struct sockaddr *)&(struct sockaddr_in){
			    AF_INET, htons(4443), { htonl(INADDR_LOOPBACK) }, {} },
		    sizeof(struct sockaddr_in)));
	getaddrinfo("127.0.0.7", NULL, &(struct addrinfo){ .ai_flags = AI_NUMERICHOST }, &found);
}

__attribute__((noipa)) static void spin(void)
{
	for (clock_t end = clock() + CLOCKS_PER_SEC / 2; clock() < end;)
		for (volatile int i = 0; i < 1000000; i++)
			continue;
}

static void use_time(void)
{
	spin();
	for (int i = 0; i < 10; i++)
		usleep(30000);
}

__attribute__((noipa)) static void leak(void)
{
	for (int i = 0; i < 3; i++)
		*(void *volatile *)buffer = malloc(100000);
}

__attribute__((noipa)) static void borrow(void)
{
	free(malloc(77777));
}

/* glibc clears a block of this size by a tail call. */
__attribute__((noipa)) static void *clear(void)
{
	return *(void *volatile *)buffer = calloc(25, 40);
}

__attribute__((noipa)) static void *resize(void *block, size_t size)
{
	return *(void *volatile *)buffer = realloc(block, size);
}

/* Leaves one block from clear(), and three from resize() that have 200000, 500 and 30 bytes. */
static void change_sizes(void)
{
	void *moving = clear(), *staying = clear();

	if (resize(moving, 200000) == moving || resize(staying, 500) != staying ||
	    resize(clear(), PTRDIFF_MAX) || !resize(NULL, 30) || resize(clear(), 0))
		exit(1);
	free(resize(NULL, 40));
}

static void use_memory(void)
{
	leak();
	change_sizes();
	borrow();
}

int main(int argc, char **argv)
{
	static const struct {
		const char *name;
		void (*run)(void);
	} groups[] = {
		{ "files", use_files }, { "processes", use_processes },
		{ "disk", use_disk },	{ "network", use_network },
		{ "time", use_time },	{ "memory", use_memory },
	};

	for (size_t i = 0; argc == 2 && i < sizeof(groups) / sizeof(*groups); i++)
		if (strcmp(argv[1], groups[i].name) == 0)
			groups[i].run();
	return 0;
}
