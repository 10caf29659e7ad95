/* SPDX-License-Identifier: BSD-2-Clause */
/* A kprobe program that does nothing, so that only attaching is timed. */
char LICENSE[] __attribute__((section("license"), used)) = "Dual BSD/GPL";

__attribute__((section("kprobe"), used)) int nothing(void *context)
{
	return 0;
}
