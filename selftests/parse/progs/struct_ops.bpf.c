/* SPDX-License-Identifier: BSD-2-Clause */
/* Variables in each struct_ops section; the variants each add one that is wrong. */
/* variant bare: -g0 */
/* variant integer: -DWRONG=1 */
/* variant anonymous: -DWRONG=2 */
/* variant data: -DWRONG=3 */
/* variant other_type: -DWRONG=4 */
#include <linux/types.h>
#include <bpf/bpf_helpers.h>

struct pump_ops {
	int rate;
	int (*start)(void *);
	void *data;
};

SEC("struct_ops")
int start(void *ctx)
{
	return 0;
}

SEC("raw_tp")
int tracer(void *ctx)
{
	return 0;
}

struct pump_ops first SEC(".struct_ops") = { .rate = 3 };
struct pump_ops second SEC(".struct_ops") = { .rate = 4, .start = start };
struct pump_ops linked SEC(".struct_ops.link") = { .start = start };
struct pump_ops spare SEC("?.struct_ops.link"), second_spare SEC("?.struct_ops.link");

#if WRONG == 1
int wrong SEC(".struct_ops") = 1;
#elif WRONG == 2
struct {
	int rate;
} wrong SEC(".struct_ops");
#elif WRONG == 3
struct pump_ops wrong SEC(".struct_ops") = { .data = &first };
#elif WRONG == 4
struct pump_ops wrong SEC(".struct_ops") = { .start = tracer };
#endif
