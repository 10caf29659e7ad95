/* SPDX-License-Identifier: BSD-2-Clause */
/* What the programs record, in a global of this type. */
#pragma once

struct seen {
	long long hits;
	long long cookies; /* their sum */
	long long values[4];
	int process; /* set by the test: only its hits count, or with 0 all */
};
