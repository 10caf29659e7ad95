/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * Telling whether the run that made something is alive. It locks one byte of a file that all runs
 * can open, at the offset of the thing's ID. Unlike a PID, that means the same in every container,
 * and the kernel drops it however the run ends.
 */
#pragma once

#include <fcntl.h>
#include <linux/types.h>
#include <stdbool.h>

/* It lasts until `fd` is closed. Returns 0, or -1 with errno. */
static inline int claim(int fd, __u32 id)
{
	return fcntl(fd, F_OFD_SETLK, &(struct flock){ F_RDLCK, .l_start = id, .l_len = 1 });
}

/* Through another descriptor than the claim's. What cannot be told counts as claimed. */
static inline bool is_claimed(int fd, __u32 id)
{
	struct flock lock = { F_WRLCK, .l_start = id, .l_len = 1 };

	return fcntl(fd, F_OFD_GETLK, &lock) || lock.l_type != F_UNLCK;
}
