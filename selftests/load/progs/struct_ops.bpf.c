/* SPDX-License-Identifier: BSD-2-Clause */
/* Implementations of the played kernel's struct pump_ops, of which only `pump` is created. */
#include <linux/types.h>
#include <bpf/bpf_helpers.h>

#define PROGRAM(name, section)                                                                     \
	SEC(section) int name(void *ctx)                                                           \
	{                                                                                          \
		return 0;                                                                          \
	}

PROGRAM(start, "?struct_ops")
PROGRAM(stop, "struct_ops")
PROGRAM(spare_stop, "struct_ops")
PROGRAM(stray, "?struct_ops")

struct pump_ops___mine {
	int (*start)(void *);
	int (*stop)(void *);
	int (*strat)(void *);
	int (*owner)(void *);
	int rate;
	char name[8];
};

struct pump_ops___mine pump SEC(".struct_ops") = {
	.start = start,
	.stop = stop,
	.rate = 3,
	.name = "pump",
};
struct pump_ops___mine spare SEC("?.struct_ops") = { .start = start, .stop = spare_stop };

struct pump_ops___wide {
	long depth;
} wide SEC("?.struct_ops");

struct pump_ops___array {
	int depth[1];
} array SEC("?.struct_ops");

struct pump_ops___bits {
	int mode;
} bits SEC("?.struct_ops");

struct pomp_ops {
	int rate;
} misspelt SEC("?.struct_ops");
