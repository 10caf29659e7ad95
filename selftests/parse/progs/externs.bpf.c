/* SPDX-License-Identifier: BSD-2-Clause */
/* An extern of every kind, declared in no particular order. */
/* variant bare: -g0 */
/* variant big: -target bpfeb */
#include <linux/types.h>
#include <bpf/bpf_helpers.h>

extern char CONFIG_NAME[7] __kconfig;
extern _Bool CONFIG_SWITCH __kconfig __weak;
extern int CONFIG_WIDTH __kconfig;
extern enum libbpf_tristate CONFIG_DRIVER __kconfig;
extern __u64 CONFIG_OFFSET __kconfig;
extern __u16 CONFIG_PORT __kconfig;
extern char CONFIG_LETTER __kconfig;

extern const void plain_address __ksym;
extern const long counter __ksym __weak;
extern int kernel_function(int, void *) __ksym;

SEC("raw_tp")
int use_all(void *ctx)
{
	return CONFIG_NAME[1] + CONFIG_SWITCH + CONFIG_WIDTH + CONFIG_DRIVER + CONFIG_OFFSET +
	       CONFIG_PORT + CONFIG_LETTER + (long)&plain_address + counter +
	       kernel_function(1, ctx);
}
