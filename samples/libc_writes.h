/* SPDX-License-Identifier: BSD-2-Clause */
/* The key and the value of libc_writes' map. */
#pragma once

struct writer {
	char command[16];
	int fd;
};

struct volume {
	unsigned long long calls;
	unsigned long long bytes;
};
