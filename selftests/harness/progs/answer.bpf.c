/* SPDX-License-Identifier: BSD-2-Clause */
/* The least that a fixture can be, in the variants that the harness's own tests look at. */
/* variant big: -target bpfeb */
/* variant bare: -g0 */
#include <linux/bpf.h>
#include <bpf/bpf_helpers.h>

SEC("socket")
int answer(void *context)
{
	return 42;
}
