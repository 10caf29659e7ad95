/* SPDX-License-Identifier: BSD-2-Clause */
/* Cleanup by scope, so that early returns are safe. No cleanup changes errno. */
#pragma once

#include <errno.h>
#include <stdlib.h>
#include <unistd.h>

/* `scoped(release) struct thing thing = {};` calls release(&thing) when the scope ends. */
#define scoped(function) __attribute__((cleanup(function)))

#define auto_free scoped(free_at)
#define auto_close scoped(close_fd)

/* Defines NAME(TYPE **), which destroys what the pointer holds, for use with scoped(). */
#define DEFINE_SCOPED(name, type, destroy)                                                         \
	static inline void name(__typeof__(type) **pointer)                                        \
	{                                                                                          \
		int saved = errno;                                                                 \
                                                                                                   \
		if (*pointer)                                                                      \
			destroy(*pointer);                                                         \
		errno = saved;                                                                     \
	}

/* Moves a pointer out of a scoped variable. */
#define take(pointer)                                                                              \
	({                                                                                         \
		__auto_type taken_ = (pointer);                                                    \
		(pointer) = NULL;                                                                  \
		taken_;                                                                            \
	})

static inline int take_fd(int *fd)
{
	int taken = *fd;

	*fd = -1;
	return taken;
}

static inline void free_at(void *address_of_pointer)
{
	int saved = errno;

	free(*(void **)address_of_pointer);
	errno = saved;
}

/* Closes `*fd` unless it is negative, and sets it to -1. */
static inline void close_fd(int *fd)
{
	int saved = errno;

	if (*fd >= 0)
		close(*fd);
	*fd = -1;
	errno = saved;
}
