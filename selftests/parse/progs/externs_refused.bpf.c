/* SPDX-License-Identifier: BSD-2-Clause */
/* Undefined names that no kernel can supply, one for each variant. */
/* variant variable: -DUSE=use_variable */
/* variant option: -DUSE=use_option */
/* variant kfunc: -DUSE=use_kfunc */
/* variant helper: -DUSE=use_helper */
/* variant misspelt: -DUSE=use_misspelt */
/* variant libc: -DUSE=use_libc */
/* variant section: -DUSE=use_section */
/* variant pointer: -DUSE=use_pointer */
/* variant unsized: -DUSE=use_unsized */
#include <linux/types.h>
#include <bpf/bpf_helpers.h>

extern int forgotten(void), bpf_untagged(void), bpf_ktime_get_nss(void), remembred(void);
extern int unshared, CONFIG_HZ;
extern int elsewhere __attribute__((section(".data")));
extern char *CONFIG_POINTER __kconfig;
extern char CONFIG_UNSIZED[] __kconfig;

#define use_function forgotten()
#define use_variable unshared
#define use_option CONFIG_HZ
#define use_kfunc bpf_untagged()
#define use_helper bpf_ktime_get_nss()
#define use_misspelt remembred()
#define use_libc __builtin_memcmp(ctx, ctx + 1, *ctx)
#define use_section elsewhere
#define use_pointer CONFIG_POINTER[0]
#define use_unsized CONFIG_UNSIZED[0]

#ifndef USE
#define USE use_function
#endif

int remembered(void)
{
	return 1;
}

SEC("raw_tp")
int use(long *ctx)
{
	return USE;
}
