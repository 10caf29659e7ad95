/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * Tells whether the run that made a TC filter or a struct_ops map is still alive. The run "claims"
 * the thing by locking one byte of a file that all runs can open, at the offset of the thing's ID.
 * Unlike a PID, such a lock means the same in every container, and the kernel drops it however the
 * run ends.
 */
#pragma once

#include <fcntl.h>
#include <linux/types.h>
#include <stdbool.h>

/* The claim lasts until `fd` is closed. Returns 0, or -1 with errno set. */
static inline int claim(int fd, __u32 id)
{
	return fcntl(fd, F_OFD_SETLK, &(struct flock){ F_RDLCK, .l_start = id, .l_len = 1 });
}

/*
 * `fd` must not be the descriptor that holds the claim. If the kernel cannot tell, this assumes
 * that there is a claim.
 */
static inline bool is_claimed(int fd, __u32 id)
{
	struct flock lock = { F_WRLCK, .l_start = id, .l_len = 1 };

	return fcntl(fd, F_OFD_GETLK, &lock) || lock.l_type != F_UNLCK;
}
