/* SPDX-License-Identifier: BSD-2-Clause */
/* Passes values that are easy to print wrongly: values floats|strings|depth|pointers|linger */
/* flags: -pthread -fno-omit-frame-pointer */
#include <fcntl.h>
#include <math.h>
#include <pthread.h>
#include <string.h>
#include <sys/time.h>
#include <sys/uio.h>
#include <unistd.h>

#define apart __attribute__((noipa))

volatile int sink;

struct reading {
	double mean;
	float low, none;
	long double exact;
	char block[5000];
};

apart void record(struct reading *reading)
{
	sink = reading->block[0];
}

apart void note(const char *first, const char *second)
{
	sink = first == second;
}

/* Nothing has touched the two pages that its text lies on. */
static const struct {
	char before[(1 << 20) - 3], text[8], after[1 << 20];
} far __attribute__((aligned(4096))) = { "a", "hello", "b" };

static void pass_strings(void)
{
	static char path[4097];

	memset(path, 'z', sizeof(path) - 1);
	note(path + 1, "whole");
	note(path, NULL);
	note(far.text, "far");
}

apart int descend(int levels)
{
	return sink = levels ? descend(levels - 1) + 1 : getsid(0);
}

static void pass_pointers(void)
{
	char first[] = "first", second[] = "second", *words[] = { first, second, NULL };
	struct iovec parts[] = { { first, 3 }, { second, 4 } };
	char missing[] = "/no/such/file";

	sink = (int)writev(77, parts, 2);
	sink = openat(77, missing, O_RDONLY);
	execv(missing, words);
}

apart void tick(int number)
{
	sink = number;
}

/* Says when the first thread has exited, and then ticks for ever. */
static void *outlive(void *first)
{
	pthread_join(*(pthread_t *)first, NULL);
	sink = (int)write(STDOUT_FILENO, "alone\n", 6);
	for (int number = 0;; number++) {
		tick(number);
		usleep(20000);
	}
	return NULL;
}

int main(int argc, char **argv)
{
	static struct reading reading = { 0.1, -2.1F, NAN, 1.5L, "x" };
	static pthread_t first, second;
	const char *job = argc > 1 ? argv[1] : "";

	if (strcmp(job, "floats") == 0) {
		record(&reading);
	} else if (strcmp(job, "strings") == 0) {
		pass_strings();
	} else if (strcmp(job, "depth") == 0) {
		descend(200);
	} else if (strcmp(job, "pointers") == 0) {
		pass_pointers();
	} else if (strcmp(job, "linger") == 0) {
		first = pthread_self();
		pthread_create(&second, NULL, outlive, &first);
		pthread_exit(NULL);
	}
	tick(1);
	return 0;
}
