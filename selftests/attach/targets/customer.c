/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * customer [-l LIBRARY] [-r ROOT] [-s | -t] calls sell(), its own or the library's, for each
 * SIGUSR1, and prints the results. -r changes its root. -s and -t call from a second thread, and -t
 * also ends the first.
 */
/* flags: -pthread */
/* variant lld: -fuse-ld=lld */
/* variant lld_fixed: -fuse-ld=lld -no-pie */
/* variant bss: -DSEMAPHORE_SECTION= */
#include <dlfcn.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "shop.h"

__attribute__((noinline)) long sell(void)
{
	return announce();
}

static long (*volatile seller)(void) = sell;
static sigset_t signals;
static pthread_t first;

static void *serve(void *after_first)
{
	int number;

	if (after_first)
		pthread_join(first, NULL);
	dprintf(STDOUT_FILENO, "ready\n");
	for (int call = 1; sigwait(&signals, &number) == 0; call++)
		dprintf(STDOUT_FILENO, "call %d: %ld\n", call, seller());
	return NULL;
}

int main(int count, char **words)
{
	pthread_t second;
	int option;

	sigemptyset(&signals);
	sigaddset(&signals, SIGUSR1);
	sigprocmask(SIG_BLOCK, &signals, NULL);
	first = pthread_self();
	while ((option = getopt(count, words, "l:r:st")) > 0) {
		if (option == 'l')
			seller = (long (*)(void))dlsym(dlopen(optarg, RTLD_NOW), "sell");
		if (option == 'r' && (chroot(optarg) || chdir("/")))
			return 1;
		if (option == 's' && pthread_create(&second, NULL, serve, NULL) == 0)
			return pthread_join(second, NULL);
		/* Unlike pthread_exit(), the system call needs no libgcc_s. */
		if (option == 't' && pthread_create(&second, NULL, serve, &first) == 0)
			syscall(SYS_exit, 0);
	}
	serve(NULL);
}
