/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * Lets a BPF program read the arguments of user-space static probes (USDT).
 *
 * Each site of a probe may keep its arguments in different registers or memory. When the library
 * attaches, it describes those locations in a "spec", and stores that in a map. The functions here
 * look up the current site's spec and follow it.
 */
#ifndef __USDT_BPF_H__
#define __USDT_BPF_H__

#include <linux/errno.h>
#include "bpf_helpers.h"
#include "bpf_tracing.h"

/**
 * How many different specs an object can have attached. To change it, define it before including
 * this header.
 */
#ifndef BPF_USDT_MAX_SPEC_CNT
#define BPF_USDT_MAX_SPEC_CNT 256
#endif

/** How many sites an object can have attached on kernels without cookies (before Linux 5.15). */
#ifndef BPF_USDT_MAX_IP_CNT
#define BPF_USDT_MAX_IP_CNT (4 * BPF_USDT_MAX_SPEC_CNT)
#endif

/** The most arguments that a probe can have. */
#define BPF_USDT_MAX_ARG_CNT 12

/* The library writes these types, so their layout is fixed. */
enum __bpf_usdt_arg_type {
	/* val_off itself. */
	BPF_USDT_ARG_CONST,
	/* The register. */
	BPF_USDT_ARG_REG,
	/* Memory at the register plus val_off. */
	BPF_USDT_ARG_REG_DEREF,
	/* Memory at the register, plus the scaled index register, plus val_off. */
	BPF_USDT_ARG_SIB,
};

struct __bpf_usdt_arg_spec {
	__u64 val_off;
	enum __bpf_usdt_arg_type arg_type : 8;
	__u8 : 8;
	/* Registers are offsets into pt_regs. */
	__u16 idx_reg_off : 12;
	__u16 scale_bitshift : 4;
	__u16 : 16;
	short reg_off;
	_Bool arg_signed;
	/* 64 minus the argument's width in bits. */
	__u8 arg_bitshift;
};

struct __bpf_usdt_spec {
	struct __bpf_usdt_arg_spec args[BPF_USDT_MAX_ARG_CNT];
	__u64 usdt_cookie;
	short arg_cnt;
};

/*
 * Every definition here is weak, so that objects which include this header can be linked together.
 */
struct __bpf_usdt_spec_map {
	__uint(type, BPF_MAP_TYPE_ARRAY);
	__uint(max_entries, BPF_USDT_MAX_SPEC_CNT);
	__type(key, int);
	__type(value, struct __bpf_usdt_spec);
} __bpf_usdt_specs SEC(".maps") __weak;

struct __bpf_usdt_site_map {
	__uint(type, BPF_MAP_TYPE_HASH);
	__uint(max_entries, BPF_USDT_MAX_IP_CNT);
	__type(key, long);
	__type(value, __u32);
} __bpf_usdt_ip_to_spec_id SEC(".maps") __weak;

extern const _Bool LINUX_HAS_BPF_COOKIE __kconfig;

static __always_inline int __bpf_usdt_spec_id(struct pt_regs *ctx)
{
	const __u32 *id;
	long site;

	if (LINUX_HAS_BPF_COOKIE)
		return (int)bpf_get_attach_cookie(ctx);
	site = (long)PT_REGS_IP(ctx);
	id = (const __u32 *)bpf_map_lookup_elem(&__bpf_usdt_ip_to_spec_id, &site);
	return id ? (int)*id : -ESRCH;
}

/* A negative ID is beyond the array, so it finds nothing. */
static __always_inline const struct __bpf_usdt_spec *__bpf_usdt_find_spec(struct pt_regs *ctx)
{
	int id = __bpf_usdt_spec_id(ctx);

	return (const struct __bpf_usdt_spec *)bpf_map_lookup_elem(&__bpf_usdt_specs, &id);
}

static __always_inline int __bpf_usdt_find_arg(struct pt_regs *ctx, __u64 index,
					       const struct __bpf_usdt_arg_spec **arg)
{
	const struct __bpf_usdt_spec *spec = __bpf_usdt_find_spec(ctx);

	if (!spec)
		return -ESRCH;
	if (index >= (__u64)spec->arg_cnt)
		return -ENOENT;
	barrier_var(index);
	if (index >= BPF_USDT_MAX_ARG_CNT)
		return -ENOENT;
	*arg = &spec->args[index];
	return 0;
}

/* The verifier allows no variable offset into the context, so a helper reads it. */
static __always_inline long __bpf_usdt_register(struct pt_regs *ctx, int offset, __u64 *value)
{
	return bpf_probe_read_kernel(value, sizeof(*value), (const char *)ctx + offset);
}

/* Reads no more than the argument, which may be the last thing in its page. */
static __always_inline long __bpf_usdt_memory(const struct __bpf_usdt_arg_spec *arg, __u64 address,
					      __u64 *value)
{
	__u64 size = 8 - (arg->arg_bitshift / 8 & 7);
	long err = bpf_probe_read_user(value, (__u32)size, (const void *)(address + arg->val_off));

	if (__BYTE_ORDER__ == __ORDER_BIG_ENDIAN__)
		*value >>= arg->arg_bitshift;
	return err;
}

/* Leaves the argument in the low bits of *value. */
static __always_inline long __bpf_usdt_fetch(struct pt_regs *ctx,
					     const struct __bpf_usdt_arg_spec *arg, __u64 *value)
{
	__u64 base;
	long err;

	if (arg->arg_type == BPF_USDT_ARG_CONST) {
		*value = arg->val_off;
		return 0;
	}
	if (arg->arg_type > BPF_USDT_ARG_SIB)
		return -EINVAL;
	err = __bpf_usdt_register(ctx, arg->reg_off, value);
	if (err || arg->arg_type == BPF_USDT_ARG_REG)
		return err;
	base = *value;
	if (arg->arg_type == BPF_USDT_ARG_SIB) {
		err = __bpf_usdt_register(ctx, arg->idx_reg_off, value);
		if (err)
			return err;
		base += *value << arg->scale_bitshift;
	}
	return __bpf_usdt_memory(arg, base, value);
}

static __always_inline int __bpf_usdt_read(struct pt_regs *ctx, __u64 arg_num, long *res)
{
	const struct __bpf_usdt_arg_spec *arg;
	__u64 value = 0;
	long err = __bpf_usdt_find_arg(ctx, arg_num, &arg);

	*res = 0;
	if (!err)
		err = __bpf_usdt_fetch(ctx, arg, &value);
	if (err)
		return (int)err;
	value <<= arg->arg_bitshift;
	*res = arg->arg_signed ? (long)value >> arg->arg_bitshift
			       : (long)(value >> arg->arg_bitshift);
	return 0;
}

/** Returns how many arguments the probe has at this site, or -ESRCH if this is no USDT site. */
__weak __hidden int bpf_usdt_arg_cnt(struct pt_regs *ctx)
{
	const struct __bpf_usdt_spec *spec = __bpf_usdt_find_spec(ctx);

	return spec ? spec->arg_cnt : -ESRCH;
}

/**
 * Returns the size in bytes of argument `arg_num`, counted from 0, or -ENOENT if there is no such
 * argument. The size is 0 if it is not that of an integer, as for most structs.
 */
__weak __hidden int bpf_usdt_arg_size(struct pt_regs *ctx, __u64 arg_num)
{
	const struct __bpf_usdt_arg_spec *arg;
	int err = __bpf_usdt_find_arg(ctx, arg_num, &arg);

	return err ? err : 8 - arg->arg_bitshift / 8;
}

/**
 * Stores argument `arg_num`, counted from 0 and extended by its sign, in `*res`. Returns 0, -ENOENT
 * if there is no such argument, -EINVAL if it is one that cannot be read, such as a struct, or the
 * error from reading it; `*res` is then 0. A float or a double is stored as its bits.
 */
__weak __hidden int bpf_usdt_arg(struct pt_regs *ctx, __u64 arg_num, long *res)
{
	return __bpf_usdt_read(ctx, arg_num, res);
}

/** Returns the `usdt_cookie` that was given when the program was attached, or 0. */
__weak __hidden long bpf_usdt_cookie(struct pt_regs *ctx)
{
	const struct __bpf_usdt_spec *spec = __bpf_usdt_find_spec(ctx);

	return spec ? (long)spec->usdt_cookie : 0;
}

/*
 * As this is pure, the compiler drops the call for an argument that BPF_USDT() names but the
 * program never uses. The library looks for the calls that remain, by this function's name.
 */
__weak __hidden __attribute__((pure)) long __bpf_usdt_value(struct pt_regs *ctx, __u64 arg_num)
{
	long value;

	__bpf_usdt_read(ctx, arg_num, &value);
	return value;
}

#define __bpf_fetch_usdt(i) __bpf_usdt_value(ctx, i)

/**
 * Defines a USDT program with up to twelve named arguments. The registers are `ctx`. Attaching
 * fails if the program uses an argument that cannot be read, such as a struct.
 */
#define BPF_USDT(name, ...)                                                                        \
	__bpf_fetching_program(name, struct pt_regs *, __bpf_fetch_usdt, ##__VA_ARGS__)

#endif
