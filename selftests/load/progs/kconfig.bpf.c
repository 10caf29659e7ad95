/* SPDX-License-Identifier: BSD-2-Clause */
/* Options of each type, all weak; the variants each add one that is not. */
/* variant strong: -DTYPE=int -DNAME=CONFIG_HZ */
/* variant unknown: -DTYPE=int -DNAME=LINUX_FLAVOUR */
/* variant narrow: -DTYPE=char -DNAME=LINUX_KERNEL_VERSION */
#include <linux/types.h>
#include <bpf/bpf_helpers.h>

extern __u64 CONFIG_WIDE __kconfig __weak;
extern enum libbpf_tristate CONFIG_DRIVER __kconfig __weak;
extern int CONFIG_INT __kconfig __weak;
extern __u16 CONFIG_PORT __kconfig __weak;
extern _Bool CONFIG_BOOL __kconfig __weak;
extern char CONFIG_CHAR __kconfig __weak;
extern _Bool LINUX_HAS_BPF_COOKIE __kconfig;
extern _Bool LINUX_HAS_SYSCALL_WRAPPER __kconfig;
extern _Bool LINUX_OF_THE_FUTURE __kconfig __weak;
extern char CONFIG_TEXT[5] __kconfig __weak;

#ifdef NAME
extern TYPE NAME __kconfig;
#else
#define NAME 0
#endif

SEC("raw_tp")
int sum(void *ctx)
{
	return CONFIG_WIDE + CONFIG_DRIVER + CONFIG_INT + CONFIG_PORT + CONFIG_BOOL + CONFIG_CHAR +
	       LINUX_HAS_BPF_COOKIE + LINUX_HAS_SYSCALL_WRAPPER + LINUX_OF_THE_FUTURE +
	       CONFIG_TEXT[0] + NAME;
}
