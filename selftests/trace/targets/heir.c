/* SPDX-License-Identifier: BSD-2-Clause */
/* At SIGUSR1 the first thread exits, and then a second calls inherit() three times. */
/* flags: -pthread */
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/syscall.h>
#include <unistd.h>

__attribute__((noipa)) void inherit(void)
{
}

static void *carry_on(void *unused __attribute__((unused)))
{
	char first;

	/* This link goes when the first thread has let go of its memory. */
	while (readlink("/proc/self/exe", &first, 1) > 0)
		usleep(1000);
	for (int i = 0; i < 3; i++)
		inherit();
	exit(0);
}

int main(void)
{
	sigset_t signals;
	pthread_t second;
	int number;

	sigemptyset(&signals);
	sigaddset(&signals, SIGUSR1);
	sigprocmask(SIG_BLOCK, &signals, NULL);
	dprintf(STDOUT_FILENO, "ready\n");
	sigwait(&signals, &number);
	pthread_create(&second, NULL, carry_on, NULL);
	/* Unlike pthread_exit(), the system call needs no libgcc_s. */
	syscall(SYS_exit, 0);
}
