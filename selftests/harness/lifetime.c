/* SPDX-License-Identifier: BSD-2-Clause */
/* Runs cleanups, and frees memory, when a test ends. */
#include <pthread.h>
#include <stdarg.h>

#include "harness/runner.h"
#include "harness/test.h"

struct cleanup {
	void (*function)(void *);
	void *argument;
	pid_t owner;
	struct cleanup *next;
};

static struct cleanup *cleanups;
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;

void at_test_end(void (*function)(void *), void *argument)
{
	struct cleanup *cleanup = malloc(sizeof(*cleanup));

	if (!cleanup)
		fail_test("out of memory");
	pthread_mutex_lock(&lock);
	*cleanup = (struct cleanup){ function, argument, getpid(), cleanups };
	cleanups = cleanup;
	pthread_mutex_unlock(&lock);
}

/* A child that the test forked leaves its parent's cleanups alone. */
void run_cleanups(void)
{
	while (cleanups && cleanups->owner == getpid()) {
		struct cleanup *cleanup = cleanups;

		cleanups = cleanup->next;
		cleanup->function(cleanup->argument);
		free(cleanup);
	}
}

void *keep_until_end(void *block)
{
	if (!block)
		fail_test("expected a block of memory, not NULL");
	at_test_end(free, block);
	return block;
}

char *formatted(const char *format, ...)
{
	va_list arguments;
	char *text;
	int length;

	va_start(arguments, format);
	length = vasprintf(&text, format, arguments);
	va_end(arguments);
	return keep_until_end(length < 0 ? NULL : text);
}
