/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * The run-time support for light skeletons, which `bpftool gen skeleton -L` generates. It works in
 * a process or in a kernel module, and needs no library.
 *
 * Functions that return `int` fail with -1 and `errno` in a process, and with a negated errno in
 * the kernel. Only bpf_load_and_run() gives a negated errno in both.
 */
#ifndef __SKEL_INTERNAL_H
#define __SKEL_INTERNAL_H

#ifdef __KERNEL__
#include <linux/bpf.h>
#include <linux/fdtable.h>
#include <linux/mm.h>
#include <linux/mman.h>
#include <linux/slab.h>
#else
#include <errno.h>
#include <linux/keyctl.h> /* for the keyring that a signed skeleton names */
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "bpf.h"
#endif

/* The headers of old MIPS systems lack the number of the bpf() system call. */
#if !defined(__NR_bpf) && defined(__mips__) && defined(_MIPS_SIM)
#define __NR_bpf (_MIPS_SIM == _ABIO32 ? 4355 : _MIPS_SIM == _ABIN32 ? 6319 : 5315)
#endif

#ifndef SHA256_DIGEST_LENGTH
#define SHA256_DIGEST_LENGTH 32
#endif

#ifndef offsetofend
#define offsetofend(TYPE, MEMBER) (offsetof(TYPE, MEMBER) + sizeof(((TYPE *)0)->MEMBER))
#endif

/*
 * # The loader's context
 *
 * The context is how a skeleton and its loader exchange settings and descriptors. It consists of a
 * `struct bpf_loader_ctx`, a `struct bpf_map_desc` for each of the object's maps, and then a
 * `struct bpf_prog_desc` for each program that is loaded. A loader that fails stores nothing there,
 * and leaves no descriptor open.
 */

/** Flags of the context. */
enum {
	/** Initial values are in the kernel's memory, not the process's. */
	BPF_SKEL_KERNEL = 1
};

/** The start of the context. */
struct bpf_loader_ctx {
	/** The size of the whole context. */
	__u32 sz;
	/** `BPF_SKEL_KERNEL`, or 0. */
	__u32 flags;
	/** The verifier's verbosity for the object's BTF and programs. */
	__u32 log_level;
	/** The size of the log's buffer. */
	__u32 log_size;
	/** The address of the log's buffer. */
	__aligned_u64 log_buf;
};

/** A map's part of the context. */
struct bpf_map_desc {
	/** Receives the descriptor, if the map is created. */
	int map_fd;
	/** Replaces the map's own capacity, unless it is 0 or the loader is a signed one. */
	__u32 max_entries;
	/**
	 * The address of a data map's initial value. It is ignored if it is 0 or the loader is
	 * signed.
	 */
	__aligned_u64 initial_value;
};

/** A program's part of the context. */
struct bpf_prog_desc {
	/** Receives the descriptor. */
	int prog_fd;
};

/*
 * Memory for global variables. They start in a private copy, which the map's own value replaces
 * after the load. Each function has one version for the kernel and one for a process.
 */
#define __skel_size(value_size, entries) ((((size_t)(value_size) + 7) & ~(size_t)7) * (entries))

#ifdef __KERNEL__

long kern_sys_bpf(__u32 cmd, void *attr, __u32 attr_size);

#define __skel_error(result) (result)
#define __skel_page_size PAGE_SIZE
#define __skel_no_copy (~0ULL)

static inline int skel_sys_bpf(enum bpf_cmd cmd, union bpf_attr *attr, unsigned int size)
{
	return kern_sys_bpf(cmd, attr, size);
}

static inline int close(int fd)
{
	return close_fd(fd);
}

static inline void *skel_alloc(size_t size)
{
	struct bpf_loader_ctx *context = kzalloc(size, GFP_KERNEL);

	if (context)
		context->flags = BPF_SKEL_KERNEL;
	return context;
}

static inline void skel_free(const void *skeleton)
{
	kfree(skeleton);
}

static inline void *skel_prep_map_data(const void *value, size_t mapped_size, size_t size)
{
	void *copy = kvmalloc(size, GFP_KERNEL);

	return copy ? memcpy(copy, value, size) : NULL;
}

/* The skeleton's descriptor keeps the map, and so its value, alive. */
static inline void *skel_finalize_map_data(__u64 *copy, size_t mapped_size, int protection, int fd)
{
	struct bpf_map *map = bpf_map_get(fd);
	void *value = NULL;

	kvfree((void *)(long)*copy);
	*copy = __skel_no_copy;
	if (IS_ERR(map))
		return NULL;
	if (map->map_type == BPF_MAP_TYPE_ARRAY)
		value = container_of(map, struct bpf_array, map)->value;
	bpf_map_put(map);
	return value;
}

/* Per-CPU data stays in its copy. Memory on the kernel's heap cannot be made read-only. */
static inline int skel_protect_map_data(void *data, __u64 *copy, __u32 value_size, __u32 entries)
{
	return 0;
}

static inline void skel_free_map_data(void *data, __u64 copy, size_t mapped_size)
{
	if (copy != __skel_no_copy)
		kvfree(data);
}

#else

#define __skel_error(result) (-errno)
#define __skel_page_size ((size_t)sysconf(_SC_PAGESIZE))

/* The C library hides these from strict ISO C. */
#if !defined(__cplusplus) && !defined(_DEFAULT_SOURCE) && !defined(_GNU_SOURCE) &&                 \
	!defined(_BSD_SOURCE)
long syscall(long number, ...);
#endif
#ifndef MAP_ANONYMOUS
#include <linux/mman.h>
#endif

static inline int skel_sys_bpf(enum bpf_cmd cmd, union bpf_attr *attr, unsigned int size)
{
	return (int)syscall(__NR_bpf, cmd, attr, size);
}

static inline void *skel_alloc(size_t size)
{
	return calloc(1, size);
}

static inline void skel_free(void *skeleton)
{
	free(skeleton);
}

static inline void *skel_prep_map_data(const void *value, size_t mapped_size, size_t size)
{
	void *copy =
		mmap(NULL, mapped_size, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);

	return copy == MAP_FAILED ? NULL : memcpy(copy, value, size);
}

/* The map is mapped over the copy, so that pointers into the data stay valid. */
static inline void *skel_finalize_map_data(__u64 *copy, size_t mapped_size, int protection, int fd)
{
	void *address = (void *)(uintptr_t)*copy;

	if (mmap(address, mapped_size, protection, MAP_SHARED | MAP_FIXED, fd, 0) != MAP_FAILED)
		return address;
	munmap(address, mapped_size);
	return NULL;
}

/* Per-CPU data cannot be mapped. Its copy stays, read-only, since a write would reach no CPU. */
static inline int skel_protect_map_data(void *data, __u64 *copy, __u32 value_size, __u32 entries)
{
	(void)copy;
	return mprotect(data, __skel_size(value_size, entries), PROT_READ) ? -errno : 0;
}

static inline void skel_free_map_data(void *data, __u64 copy, size_t mapped_size)
{
	(void)copy;
	if (data)
		munmap(data, mapped_size);
}

#endif

static inline size_t skel_map_mmap_sz(__u32 value_size, __u32 entries)
{
	return (__skel_size(value_size, entries) + __skel_page_size - 1) & ~(__skel_page_size - 1);
}

/*
 * The bpftool of Linux 7.3 passes a value's size and the number of entries, where older ones pass
 * the mapped size. These macros take both forms.
 */
#define __skel_sixth(a, b, c, d, e, f, ...) f

#define __skel_prep_entries(value, value_size, entries, size)                                      \
	(skel_prep_map_data)(value, __skel_size(value_size, entries), size)
#define __skel_free_entries(data, copy, value_size, entries)                                       \
	(skel_free_map_data)(data, copy, __skel_size(value_size, entries))
#define __skel_finalize_entries(copy, value_size, entries, protection, fd)                         \
	(skel_finalize_map_data)(copy, __skel_size(value_size, entries), protection, fd)

#define skel_prep_map_data(...)                                                                    \
	__skel_sixth(_, __VA_ARGS__, __skel_prep_entries, skel_prep_map_data, _)(__VA_ARGS__)
#define skel_free_map_data(...)                                                                    \
	__skel_sixth(_, __VA_ARGS__, __skel_free_entries, skel_free_map_data, _)(__VA_ARGS__)
#define skel_finalize_map_data(...)                                                                \
	__skel_sixth(__VA_ARGS__, __skel_finalize_entries, skel_finalize_map_data, _)(__VA_ARGS__)

/* Generated code may set `err` from the last call with this. */
#define set_err err = __skel_error(err)

/*
 * The attributes of bpf() commands. The system's <linux/bpf.h> may be too old to have some fields,
 * so this union places them by offset.
 */
union __skel_attr {
	union bpf_attr attr;
	struct {
		char known[80];
		__aligned_u64 hash;
		__u32 hash_size;
	} exclusive;
	struct {
		char known[148];
		__u32 fd_array_cnt;
		__aligned_u64 bytes;
		__u32 size;
		__s32 keyring_id;
	} signature;
};

#define __skel_address(pointer) ((__u64)(uintptr_t)(pointer))

static inline union bpf_attr *__skel_blank(union __skel_attr *request)
{
	memset(request, 0, sizeof(*request));
	return &request->attr;
}

/* The kernel accepts attributes that are longer than its own, as long as the rest is zero. */
static inline int __skel_call(enum bpf_cmd cmd, union __skel_attr *request)
{
	return skel_sys_bpf(cmd, &request->attr, sizeof(*request));
}

static inline void __skel_name(char *to, const char *name)
{
	int i;

	for (i = 0; name && name[i] && i < (int)BPF_OBJ_NAME_LEN - 1; i++)
		to[i] = name[i];
}

/* A skeleton starts out zeroed, so 0 means that there is no descriptor. */
static inline int skel_closenz(int fd)
{
	return fd > 0 ? close(fd) : -EINVAL;
}

static inline int skel_map_create(enum bpf_map_type map_type, const char *map_name, __u32 key_size,
				  __u32 value_size, __u32 max_entries, const void *excl_prog_hash,
				  __u32 excl_prog_hash_sz)
{
	union __skel_attr request;
	union bpf_attr *attr = __skel_blank(&request);

	__skel_name(attr->map_name, map_name);
	attr->map_type = map_type;
	attr->key_size = key_size;
	attr->value_size = value_size;
	attr->max_entries = max_entries;
	request.exclusive.hash = __skel_address(excl_prog_hash);
	request.exclusive.hash_size = excl_prog_hash_sz;
	return __skel_call(BPF_MAP_CREATE, &request);
}

static inline int __skel_map_call(enum bpf_cmd cmd, int fd, const void *key, const void *value,
				  __u64 flags)
{
	union __skel_attr request;
	union bpf_attr *attr = __skel_blank(&request);

	attr->map_fd = (__u32)fd;
	attr->key = __skel_address(key);
	attr->value = __skel_address(value);
	attr->flags = flags;
	return __skel_call(cmd, &request);
}

static inline int skel_map_update_elem(int fd, const void *key, const void *value, __u64 flags)
{
	return __skel_map_call(BPF_MAP_UPDATE_ELEM, fd, key, value, flags);
}

static inline int skel_map_delete_elem(int fd, const void *key)
{
	return __skel_map_call(BPF_MAP_DELETE_ELEM, fd, key, NULL, 0);
}

static inline int skel_map_freeze(int fd)
{
	return __skel_map_call(BPF_MAP_FREEZE, fd, NULL, NULL, 0);
}

static inline int skel_map_get_fd_by_id(__u32 id)
{
	union __skel_attr request;

	__skel_blank(&request)->map_id = id;
	return __skel_call(BPF_MAP_GET_FD_BY_ID, &request);
}

/* Asks for a frozen map's hash, which is what makes the kernel compute it (Linux 6.18). */
static inline int skel_obj_get_info_by_fd(int fd)
{
	__u8 hash[SHA256_DIGEST_LENGTH];
	struct {
		char known[88];
		__aligned_u64 hash;
		__u32 hash_size, unused;
	} info = { { 0 }, __skel_address(hash), sizeof(hash), 0 };
	union __skel_attr request;
	union bpf_attr *attr = __skel_blank(&request);

	attr->info.bpf_fd = (__u32)fd;
	attr->info.info = __skel_address(&info);
	attr->info.info_len = sizeof(info);
	return __skel_call(BPF_OBJ_GET_INFO_BY_FD, &request);
}

static inline int skel_raw_tracepoint_open(const char *name, int prog_fd)
{
	union __skel_attr request;
	union bpf_attr *attr = __skel_blank(&request);

	attr->raw_tracepoint.name = __skel_address(name);
	attr->raw_tracepoint.prog_fd = (__u32)prog_fd;
	return __skel_call(BPF_RAW_TRACEPOINT_OPEN, &request);
}

static inline int skel_link_create(int prog_fd, int target_fd, enum bpf_attach_type attach_type)
{
	union __skel_attr request;
	union bpf_attr *attr = __skel_blank(&request);

	attr->link_create.prog_fd = (__u32)prog_fd;
	attr->link_create.target_fd = (__u32)target_fd;
	attr->link_create.attach_type = attach_type;
	return __skel_call(BPF_LINK_CREATE, &request);
}

/* # Running a loader */

/** A loader, as bpf_object__gen_loader() made it, and its context. */
struct bpf_load_and_run_opts {
	/** The context. */
	struct bpf_loader_ctx *ctx;
	/** The loader's data. */
	const void *data;
	/** The loader's instructions. */
	const void *insns;
	/** The size of the data, in bytes. */
	__u32 data_sz;
	/** The size of the instructions, in bytes. */
	__u32 insns_sz;
	/** Receives a static text that names the step that failed. */
	const char *errstr;
	/** A PKCS#7 signature over the instructions and then the data, or NULL. Not for modules. */
	void *signature;
	/** The size of the signature. */
	__u32 signature_sz;
	/** The keyring against which the kernel checks it. */
	__s32 keyring_id;
	/** The SHA-256 of the instructions, so that no other program can use the data; or NULL. */
	void *excl_prog_hash;
	/** The size of that hash. */
	__u32 excl_prog_hash_sz;
};

static inline int __skel_check(struct bpf_load_and_run_opts *opts, int result, const char *failure)
{
	if (result >= 0)
		return result;
	opts->errstr = failure;
	return __skel_error(result);
}

static inline int __skel_store_data(struct bpf_load_and_run_opts *opts, int map_fd)
{
	const __u32 key = 0;
	int err = __skel_check(opts, skel_map_update_elem(map_fd, &key, opts->data, 0),
			       "cannot store the loader's data");

#ifndef __KERNEL__
	if (err)
		return err;
	err = __skel_check(opts, skel_map_freeze(map_fd), "cannot freeze the loader's data");
	/* A signed loader from before libbpf 1.8 checks the hash itself, and fails without it. */
	if (!err)
		skel_obj_get_info_by_fd(map_fd);
#endif
	return err;
}

static inline int __skel_load_loader(struct bpf_load_and_run_opts *opts, int map_fd)
{
	union __skel_attr request;
	union bpf_attr *attr = __skel_blank(&request);

	__skel_name(attr->prog_name, "__loader.prog");
	attr->prog_type = BPF_PROG_TYPE_SYSCALL;
	attr->prog_flags = BPF_F_SLEEPABLE;
	attr->insns = __skel_address(opts->insns);
	attr->insn_cnt = opts->insns_sz / (__u32)sizeof(struct bpf_insn);
	attr->license = __skel_address("Dual BSD/GPL");
	attr->fd_array = __skel_address(&map_fd);
	attr->log_level = opts->ctx->log_level;
	attr->log_size = opts->ctx->log_size;
	attr->log_buf = opts->ctx->log_buf;
	if (opts->signature) {
		/* With `fd_array_cnt` set, the signature must cover the array's maps too. */
		request.signature.fd_array_cnt = 1;
		request.signature.bytes = __skel_address(opts->signature);
		request.signature.size = opts->signature_sz;
		request.signature.keyring_id = opts->keyring_id;
	}
	return __skel_check(opts, __skel_call(BPF_PROG_LOAD, &request),
			    "the kernel refused the loader");
}

static inline int __skel_run_loader(struct bpf_load_and_run_opts *opts, int map_fd)
{
	int prog_fd = __skel_load_loader(opts, map_fd);
	union __skel_attr request;
	union bpf_attr *attr = __skel_blank(&request);
	int err;

	if (prog_fd < 0)
		return prog_fd;
	attr->test.prog_fd = (__u32)prog_fd;
	attr->test.ctx_in = __skel_address(opts->ctx);
	attr->test.ctx_size_in = opts->ctx->sz;
	err = __skel_check(opts, __skel_call(BPF_PROG_TEST_RUN, &request), "cannot run the loader");
	close(prog_fd);
	if (err || (int)attr->test.retval >= 0)
		return err;
	opts->errstr = "the loader could not load the object";
	return (int)attr->test.retval;
}

/**
 * Runs a loader (Linux 5.14), which creates the object's maps, loads its programs and stores their
 * descriptors in the context. Returns 0, or a negated errno with `errstr` set.
 *
 * Errors:
 * - ENOENT: The kernel lacks an attach target, or a symbol that is not weak.
 * - EKEYREJECTED: The signature does not fit the instructions and the data (Linux 7.3).
 * - EACCES: The verifier rejected a program; it uses EINVAL and E2BIG too.
 */
static inline int bpf_load_and_run(struct bpf_load_and_run_opts *opts)
{
	int map_fd =
		skel_map_create(BPF_MAP_TYPE_ARRAY, "__loader.map", sizeof(__u32), opts->data_sz, 1,
				opts->excl_prog_hash, opts->excl_prog_hash_sz);
	int err = __skel_check(opts, map_fd, "cannot create the map for the loader's data");

	if (map_fd >= 0) {
		err = __skel_store_data(opts, map_fd);
		if (!err)
			err = __skel_run_loader(opts, map_fd);
		close(map_fd);
	}
#ifndef __KERNEL__
	if (err)
		errno = -err;
#endif
	return err;
}

#endif
