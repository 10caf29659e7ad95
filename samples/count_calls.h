/* SPDX-License-Identifier: BSD-2-Clause */
/* What count_calls keeps for each process. */
#pragma once

struct tally {
	char command[16];
	unsigned long long calls;
};
