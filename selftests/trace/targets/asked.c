/* SPDX-License-Identifier: BSD-2-Clause */
/* What queries ask about. Its argument names a scene, whose calls have known values. */
/* variant bare: -g0 */
#include <netinet/in.h>
#include <pthread.h>
#include <sched.h>
#include <stdlib.h>
#include <string.h>
#include <sys/sdt.h>
#include <sys/prctl.h>
#include <time.h>
#include <unistd.h>

#define PROBED __attribute__((noipa))

enum colour { RED, GREEN = 7 };

struct item {
	enum colour colour;
	char label[8];
	int small : 4;
	struct {
		short x, y;
	} at;
	long weights[3];
};

PROBED long mix(signed char a, unsigned short b, int c, unsigned int d, long e, unsigned long f)
{
	return a + b + c + d + e + (long)f;
}

PROBED long factorial(int n)
{
	volatile long rest = n < 2 ? 1 : factorial(n - 1);

	return (long)(n * (unsigned long)rest);
}

PROBED void measure(long number, const char *text)
{
	(void)number, (void)text;
}

PROBED void look(struct item *item, void *opaque, int index, const struct sockaddr *peer,
		 void (*callback)(long, const char *), char **words)
{
	(void)item, (void)opaque, (void)index, (void)peer, (void)callback, (void)words;
}

PROBED void begin(long id, const char *name)
{
	(void)id, (void)name;
}

PROBED void finish(long job)
{
	(void)job;
}

PROBED void take(int number)
{
	(void)number;
}

PROBED void give_up(void)
{
	_exit(0);
}

/* Its return address lies beyond its own code. */
PROBED __attribute__((noreturn)) void despair(void)
{
	give_up();
	__builtin_unreachable();
}

static inline __attribute__((always_inline)) void offer(int number)
{
	take(number);
}

PROBED void offer_all(void)
{
	offer(7);
	take(-1);
	take(300);
	despair();
}

static void *finish_late(void *id)
{
	usleep(50000);
	finish((long)id);
	return NULL;
}

static void *flood(void *cpu)
{
	cpu_set_t set;

	CPU_ZERO(&set);
	CPU_SET((long)cpu, &set);
	sched_setaffinity(0, sizeof(set), &set);
	for (long i = 1; i <= 5000; i++)
		lseek(-1, i, SEEK_SET);
	return NULL;
}

static void run_jobs(void)
{
	char name[] = "job1";
	pthread_t thread;

	for (long id = 1; id <= 4; id++, name[3]++)
		begin(id, name);
	finish(9);
	finish(1);
	finish(1);
	pthread_create(&thread, NULL, finish_late, (void *)2);
	pthread_join(thread, NULL);
}

static void show_values(void)
{
	struct item item = { GREEN, "box", -3, { 1, -2 }, { 10, 20, 30 } };
	struct sockaddr_in peer = { AF_INET, htons(443), { htonl(0x7f000001) }, {} };
	char first[] = "one", second[] = "two", *words[] = { first, second, NULL };
	char paths[][24] = { "/usr/lib/libc.so", "/etc/passwd", "",
			     "/etc/passwd",	 "a;b",		"/usr/bin/lib" };
	static const long numbers[] = { -5, 0, 1, 100, 127, 128 };

	look(&item, &item, 2, (struct sockaddr *)&peer, measure, words);
	for (int i = 0; i < 6; i++)
		measure(numbers[i], paths[i]);
	STAP_PROBE2(asked, request, first, item.at.y);
	factorial(4);
}

int main(int argc, char **argv)
{
	const char *scene = argc > 1 ? argv[1] : "";
	pthread_t threads[2];

	if (!strcmp(scene, "jobs")) {
		run_jobs();
	} else if (!strcmp(scene, "flood")) {
		for (long i = 0; i < 2; i++)
			pthread_create(&threads[i], NULL, flood, (void *)i);
		for (int i = 0; i < 2; i++)
			pthread_join(threads[i], NULL);
	} else if (!strcmp(scene, "offers")) {
		offer_all();
	} else if (!strcmp(scene, "deep")) {
		factorial(2500);
	} else if (!strcmp(scene, "spin")) {
		prctl(PR_SET_NAME, "spinning");
		for (clock_t end = clock() + CLOCKS_PER_SEC / 4; clock() < end;)
			continue;
		prctl(PR_SET_NAME, "asked");
	} else {
		show_values();
	}
	return 0;
}
