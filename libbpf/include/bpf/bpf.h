/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * Thin wrappers for the commands of the bpf() system call. They work on descriptors, whereas
 * <bpf/libbpf.h> works on object files.
 *
 * A function returns 0, or a new descriptor if its description says so. On failure it returns a
 * negated errno, usually the kernel's, and sets `errno`. No failure is logged, so these calls are
 * suitable for probing for features. The caller must close the descriptors, which are close-on-exec
 * and never below 3.
 *
 * Declare options with LIBBPF_OPTS(). They may be NULL unless they receive results. In options,
 * descriptor 0 means none. Names are truncated to 15 characters.
 */
#ifndef __LIBBPF_BPF_H
#define __LIBBPF_BPF_H

#include <linux/bpf.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include "libbpf_common.h"
#include "libbpf_legacy.h"

#ifdef __cplusplus
extern "C" {
#endif

/* # Maps */

/**
 * A buffer in which the kernel says why it refused a command (Linux 7.2). Older kernels write
 * nothing.
 */
struct bpf_log_opts {
	/** Set by LIBBPF_OPTS(). */
	size_t sz;
	/** Receives the log. */
	char *buf;
	/** The size of the buffer. */
	__u32 size;
	/** How much the kernel says; 0 is nothing. */
	__u32 level;
	/** Receives the size that the whole log needs, after a failure too. */
	__u32 true_size;
};

/** Options for creating a map. */
struct bpf_map_create_opts {
	/** Set by LIBBPF_OPTS(). */
	size_t sz;
	/** The loaded BTF that describes the key and the value. */
	__u32 btf_fd;
	/** The ID of the key's type in that BTF. */
	__u32 btf_key_type_id;
	/** The ID of the value's type in that BTF. */
	__u32 btf_value_type_id;
	/** For struct_ops, the value's type in the kernel's BTF. */
	__u32 btf_vmlinux_value_type_id;
	/** For a map of maps, a map like those that it will hold. */
	__u32 inner_map_fd;
	/** Flags such as `BPF_F_NO_PREALLOC`. */
	__u32 map_flags;
	/**
	 * A Bloom filter's number of hash functions, an arena's address, or an rhash map's initial
	 * size.
	 */
	__u64 map_extra;
	/** The node for the map's memory, with `BPF_F_NUMA_NODE`. */
	__u32 numa_node;
	/** The network device to offload the map to. */
	__u32 map_ifindex;
	/** The module BTF that has the struct_ops type, with `BPF_F_VTYPE_BTF_OBJ_FD`. */
	__s32 value_type_btf_obj_fd;
	/** A BPF token, with `BPF_F_TOKEN_FD`. */
	__u32 token_fd;
	/** The SHA-256 of the only program that may use the map. */
	const void *excl_prog_hash;
	/** The size of that hash. */
	__u32 excl_prog_hash_size;
	/** The log, or NULL. */
	struct bpf_log_opts *log_opts;
};

/** Creates a map, and returns its descriptor. The name may be NULL. */
LIBBPF_API int bpf_map_create(enum bpf_map_type map_type, const char *map_name, __u32 key_size,
			      __u32 value_size, __u32 max_entries,
			      const struct bpf_map_create_opts *opts);

/** Kept so that old source code compiles. No function takes this flag. */
#define MAPS_RELAX_COMPAT 0x01

/**
 * Copies the value at `key` into `value`. A per-CPU map gives one value for each possible CPU, each
 * rounded up to 8 bytes. `BPF_F_LOCK` holds the value's spin lock while copying.
 *
 * Errors:
 * - ENOENT: There is no such key.
 */
LIBBPF_API int bpf_map_lookup_elem(int fd, const void *key, void *value);
LIBBPF_API int bpf_map_lookup_elem_flags(int fd, const void *key, void *value, __u64 flags);

/**
 * Stores `value` at `key`. `flags` is `BPF_ANY`, `BPF_NOEXIST` or `BPF_EXIST`.
 *
 * Errors:
 * - EEXIST: The key exists, with `BPF_NOEXIST`.
 * - ENOENT: It does not, with `BPF_EXIST`.
 * - E2BIG: The map is full.
 */
LIBBPF_API int bpf_map_update_elem(int fd, const void *key, const void *value, __u64 flags);

/**
 * Removes `key` from a map.
 *
 * Errors:
 * - ENOENT: There is no such key.
 */
LIBBPF_API int bpf_map_delete_elem(int fd, const void *key);
LIBBPF_API int bpf_map_delete_elem_flags(int fd, const void *key, __u64 flags);

/**
 * Copies the value at `key` and removes it, in one step. With a NULL key it pops a queue or a
 * stack.
 *
 * Errors:
 * - ENOENT: There is no such element.
 */
LIBBPF_API int bpf_map_lookup_and_delete_elem(int fd, const void *key, void *value);
LIBBPF_API int bpf_map_lookup_and_delete_elem_flags(int fd, const void *key, void *value,
						    __u64 flags);

/**
 * Copies the key that follows `key` into `next_key`. If `key` is NULL or not in the map, it copies
 * the first key.
 *
 * Errors:
 * - ENOENT: There are no more.
 */
LIBBPF_API int bpf_map_get_next_key(int fd, const void *key, void *next_key);

/**
 * Forbids all further writes from user space. If programs cannot write the map either, the verifier
 * treats its contents as constants.
 *
 * Errors:
 * - EBUSY: It is frozen already, or mapped for writing.
 */
LIBBPF_API int bpf_map_freeze(int fd);

/*
 * # Many elements at once
 *
 * Set `*count` to the length of the arrays. On return it holds the number of elements that were
 * processed, even after a failure.
 */

/** Options for a batch. */
struct bpf_map_batch_opts {
	/** Set by LIBBPF_OPTS(). */
	size_t sz;
	/** Flags for each element, such as `BPF_F_LOCK`. */
	__u64 elem_flags;
	/** Flags for the whole batch. */
	__u64 flags;
};

/**
 * Copies the next batch of elements into `keys` and `values`. The `and_delete` form also removes
 * them. Pass NULL as `in_batch` at first, and afterwards the position that the previous call stored
 * in `out_batch`. The buffer for a position must be as large as a key, and at least 4 bytes.
 *
 * Errors:
 * - ENOENT: The end is reached. `*count` elements were still copied.
 * - ENOSPC: The arrays are too short for one bucket of a hash map.
 */
LIBBPF_API int bpf_map_lookup_batch(int fd, void *in_batch, void *out_batch, void *keys,
				    void *values, __u32 *count,
				    const struct bpf_map_batch_opts *opts);
LIBBPF_API int bpf_map_lookup_and_delete_batch(int fd, void *in_batch, void *out_batch, void *keys,
					       void *values, __u32 *count,
					       const struct bpf_map_batch_opts *opts);

/** Stores, or removes, the elements with these keys, and stops at the first that fails. */
LIBBPF_API int bpf_map_update_batch(int fd, const void *keys, const void *values, __u32 *count,
				    const struct bpf_map_batch_opts *opts);
LIBBPF_API int bpf_map_delete_batch(int fd, const void *keys, __u32 *count,
				    const struct bpf_map_batch_opts *opts);

/* # Programs and BTF */

/** Options for loading a program. */
struct bpf_prog_load_opts {
	/** Set by LIBBPF_OPTS(). */
	size_t sz;
	/** How many times to try if signals interrupt the verifier (EAGAIN). The default is 5. */
	int attempts;
	/** The kind of hook that the program is for. */
	enum bpf_attach_type expected_attach_type;
	/** The loaded BTF that the function and line records refer to. */
	__u32 prog_btf_fd;
	/** Flags such as `BPF_F_SLEEPABLE`. */
	__u32 prog_flags;
	/** The network device to offload the program to, or to bind it to. */
	__u32 prog_ifindex;
	/** The kernel's version, which kernels before 5.0 check for kprobes. */
	__u32 kern_version;
	/** The target's ID in the BTF of the kernel, of a module or of a program. */
	__u32 attach_btf_id;
	/** The program that has the target. */
	__u32 attach_prog_fd;
	/** The module BTF that has the target. It cannot be combined with `attach_prog_fd`. */
	__u32 attach_btf_obj_fd;
	/** Descriptors of maps and of module BTF, which instructions name by index. */
	const int *fd_array;
	/** The function records. */
	const void *func_info;
	/** The number of function records. */
	__u32 func_info_cnt;
	/** The size of one function record. */
	__u32 func_info_rec_size;
	/** The line records. */
	const void *line_info;
	/** The number of line records. */
	__u32 line_info_cnt;
	/** The size of one line record. */
	__u32 line_info_rec_size;
	/**
	 * The log level. If it is 0 and there is a buffer, a failed load is repeated at level 1.
	 */
	__u32 log_level;
	/** The size of `log_buf`. */
	__u32 log_size;
	/** Receives the kernel's log, unless NULL. */
	char *log_buf;
	/** Receives the size that the whole log needs (Linux 6.4). */
	__u32 log_true_size;
	/** A BPF token, with `BPF_F_TOKEN_FD`. */
	__u32 token_fd;
	/**
	 * The length of `fd_array`. If it is given, the program keeps a reference to every element.
	 */
	__u32 fd_array_cnt;
};

/** A size for a verifier log that every kernel accepts, and that is nearly always enough. */
#define BPF_LOG_BUF_SIZE (UINT32_MAX >> 8)

/**
 * Verifies and loads a program of `insn_cnt` instructions, and returns its descriptor. The name may
 * be NULL.
 *
 * Errors:
 * - EACCES: The verifier rejected the program; it uses EINVAL and E2BIG too.
 * - EPERM: The process lacks the privileges.
 * - ENOSPC: The log did not fit.
 * - EINVAL: Only one of `log_buf` and `log_size` is given, or both `attach_prog_fd` and
 *   `attach_btf_obj_fd`.
 * - EAGAIN: Signals interrupted each of the `attempts`.
 */
LIBBPF_API int bpf_prog_load(enum bpf_prog_type prog_type, const char *prog_name,
			     const char *license, const struct bpf_insn *insns, size_t insn_cnt,
			     struct bpf_prog_load_opts *opts);

/** Options for loading BTF. */
struct bpf_btf_load_opts {
	/** Set by LIBBPF_OPTS(). */
	size_t sz;
	/** Receives the kernel's log, unless NULL. */
	char *log_buf;
	/**
	 * The log level. If it is 0 and there is a buffer, a failed load is repeated at level 1.
	 */
	__u32 log_level;
	/** The size of `log_buf`. */
	__u32 log_size;
	/** Receives the size that the whole log needs (Linux 6.4). */
	__u32 log_true_size;
	/** `BPF_F_TOKEN_FD`, or 0. */
	__u32 btf_flags;
	/** A BPF token. */
	__u32 token_fd;
};

/**
 * Loads raw BTF into the kernel, and returns its descriptor.
 *
 * Errors:
 * - EINVAL: The kernel rejected it.
 * - ENOSPC: The log did not fit.
 */
LIBBPF_API int bpf_btf_load(const void *btf_data, size_t btf_size, struct bpf_btf_load_opts *opts);

/** Options for binding a map to a program. */
struct bpf_prog_bind_opts {
	/** Set by LIBBPF_OPTS(). */
	size_t sz;
	/** None are defined. */
	__u32 flags;
};

/** Keeps a map alive as long as a program, although the program's code does not refer to it. */
LIBBPF_API int bpf_prog_bind_map(int prog_fd, int map_fd, const struct bpf_prog_bind_opts *opts);

/** Options for tying a program to a struct_ops map. */
struct bpf_prog_assoc_struct_ops_opts {
	/** Set by LIBBPF_OPTS(). */
	size_t sz;
	/** None are defined. */
	__u32 flags;
};

/**
 * Ties a program to a struct_ops map (Linux 7.0), so that the kernel functions it calls know which
 * instance it serves.
 */
LIBBPF_API int bpf_prog_assoc_struct_ops(int prog_fd, int map_fd,
					 struct bpf_prog_assoc_struct_ops_opts *opts);

/** Options for reading a program's stream. There are none yet. */
struct bpf_prog_stream_read_opts {
	/** Set by LIBBPF_OPTS(). */
	size_t sz;
};

/**
 * Reads up to `buf_len` bytes from a program's `BPF_STREAM_STDOUT` or `BPF_STREAM_STDERR` (Linux
 * 6.17). Returns the number of bytes, which are removed from the stream.
 */
LIBBPF_API int bpf_prog_stream_read(int prog_fd, __u32 stream_id, void *buf, __u32 buf_len,
				    struct bpf_prog_stream_read_opts *opts);

/* # Test runs */

/** The input and the results of a test run. */
struct bpf_test_run_opts {
	/** Set by LIBBPF_OPTS(). */
	size_t sz;
	/** The packet. */
	const void *data_in;
	/** Receives the packet as the program left it, unless NULL. */
	void *data_out;
	/** The packet's size. */
	__u32 data_size_in;
	/** The room in `data_out`. Receives the size of the resulting packet. */
	__u32 data_size_out;
	/** The program's context, such as a `struct __sk_buff`, or NULL. */
	const void *ctx_in;
	/** Receives the context as the program left it, unless NULL. */
	void *ctx_out;
	/** The context's size. */
	__u32 ctx_size_in;
	/** The room in `ctx_out`. Receives the size of the resulting context. */
	__u32 ctx_size_out;
	/** Receives what the program returned. */
	__u32 retval;
	/** How many times to run it; 0 means once. */
	int repeat;
	/** Receives the mean time of a run, in nanoseconds. */
	__u32 duration;
	/** Flags such as `BPF_F_TEST_RUN_ON_CPU`. */
	__u32 flags;
	/** The CPU to run on, with that flag. */
	__u32 cpu;
	/** How many frames to send at a time, with `BPF_F_TEST_XDP_LIVE_FRAMES`. */
	__u32 batch_size;
};

/**
 * Runs a program on the given input, without attaching it. Results are stored even after a failure.
 *
 * Errors:
 * - ENOSPC: An output did not fit.
 */
LIBBPF_API int bpf_prog_test_run_opts(int prog_fd, struct bpf_test_run_opts *opts);

/** An older form of `struct bpf_test_run_opts`, which no function takes any more. */
struct bpf_prog_test_run_attr {
	int prog_fd;
	int repeat;
	const void *data_in;
	__u32 data_size_in;
	void *data_out;
	__u32 data_size_out;
	__u32 retval;
	__u32 duration;
	const void *ctx_in;
	__u32 ctx_size_in;
	void *ctx_out;
	__u32 ctx_size_out;
};

/*
 * # Attaching without a link
 *
 * Such an attachment lasts until it is detached, or its target goes away. The target is the
 * descriptor of a cgroup, a sockmap or the like; for tcx and netkit it is a device's index.
 */

/** Options for attaching. */
struct bpf_prog_attach_opts {
	/** Set by LIBBPF_OPTS(). */
	size_t sz;
	/** `BPF_F_ALLOW_MULTI`, `BPF_F_REPLACE`, `BPF_F_BEFORE` and the like. */
	__u32 flags;
	__extension__ union {
		/** The program to replace, with `BPF_F_REPLACE`. */
		int replace_prog_fd;
		/** Another name for `replace_prog_fd`. */
		int replace_fd;
	};
	/** The neighbouring program; with `BPF_F_LINK`, its link. */
	int relative_fd;
	/** The same, by ID. */
	__u32 relative_id;
	/** Act only if the hook is at this revision, unless it is 0. */
	__u64 expected_revision;
};

/**
 * Attaches a program to the hook `type` of a target.
 *
 * Errors:
 * - EINVAL: Both `relative_fd` and `relative_id` are given, or the program does not suit the hook.
 * - ESTALE: The revision is not the expected one.
 */
LIBBPF_API int bpf_prog_attach(int prog_fd, int attachable_fd, enum bpf_attach_type type,
			       unsigned int flags);
LIBBPF_API int bpf_prog_attach_opts(int prog_fd, int target, enum bpf_attach_type type,
				    const struct bpf_prog_attach_opts *opts);

/** Options for detaching. */
struct bpf_prog_detach_opts {
	/** Set by LIBBPF_OPTS(). */
	size_t sz;
	/** `BPF_F_BEFORE` or `BPF_F_AFTER`: detach what is on that side of the neighbour. */
	__u32 flags;
	/** The neighbouring program; with `BPF_F_LINK`, its link. */
	int relative_fd;
	/** The same, by ID. */
	__u32 relative_id;
	/** Act only if the hook is at this revision, unless it is 0. */
	__u64 expected_revision;
};

/**
 * Detaches the hook's only program, or the program `prog_fd`.
 *
 * Errors:
 * - ENOENT: It is not attached.
 */
LIBBPF_API int bpf_prog_detach(int attachable_fd, enum bpf_attach_type type);
LIBBPF_API int bpf_prog_detach2(int prog_fd, int attachable_fd, enum bpf_attach_type type);
LIBBPF_API int bpf_prog_detach_opts(int prog_fd, int target, enum bpf_attach_type type,
				    const struct bpf_prog_detach_opts *opts);

/** The question and the answer of a query. Each array may be NULL. */
struct bpf_prog_query_opts {
	/** Set by LIBBPF_OPTS(). */
	size_t sz;
	/** `BPF_F_QUERY_EFFECTIVE` includes what a cgroup inherits. */
	__u32 query_flags;
	/** Receives the hook's flags. */
	__u32 attach_flags;
	/** Receives the programs' IDs. */
	__u32 *prog_ids;
	__extension__ union {
		/** The length of the arrays. Receives the number of programs. */
		__u32 prog_cnt;
		/** Another name for `prog_cnt`. */
		__u32 count;
	};
	/** Receives each program's flags. */
	__u32 *prog_attach_flags;
	/** Receives the ID of each program's link, or 0. */
	__u32 *link_ids;
	/** Receives each link's flags. */
	__u32 *link_attach_flags;
	/** Receives the hook's revision, which every change raises. */
	__u64 revision;
};

/**
 * Lists the programs on the hook `type` of a target. Results are stored even after a failure.
 *
 * Errors:
 * - ENOSPC: The arrays are too short. The count tells how long they must be.
 */
LIBBPF_API int bpf_prog_query(int target_fd, enum bpf_attach_type type, __u32 query_flags,
			      __u32 *attach_flags, __u32 *prog_ids, __u32 *prog_cnt);
LIBBPF_API int bpf_prog_query_opts(int target, enum bpf_attach_type type,
				   struct bpf_prog_query_opts *opts);

/*
 * # Links
 *
 * A link's program stays attached until the link's last descriptor and pin are gone.
 */

/** Options for creating a link. Only the part for the link's attach type may be set. */
struct bpf_link_create_opts {
	/** Set by LIBBPF_OPTS(). */
	size_t sz;
	/** Flags such as `BPF_F_BEFORE`. */
	__u32 flags;
	/** For an iterator, what to iterate over. */
	union bpf_iter_link_info *iter_info;
	/** The size of `*iter_info`. */
	__u32 iter_info_len;
	/** For an extension, the function to replace in the target program. */
	__u32 target_btf_id;
	__extension__ union {
		struct {
			/** What `bpf_get_attach_cookie()` gives the program. */
			__u64 bpf_cookie;
		} perf_event;
		struct {
			/** `BPF_F_KPROBE_MULTI_RETURN`, or 0. */
			__u32 flags;
			/** The length of the arrays. */
			__u32 cnt;
			/** The functions' names. */
			const char **syms;
			/** Or else their addresses. */
			const unsigned long *addrs;
			/** A cookie for each, or NULL. */
			const __u64 *cookies;
		} kprobe_multi;
		struct {
			/** `BPF_F_UPROBE_MULTI_RETURN` and `BPF_F_UPROBE_MULTI_PATH_FD`. */
			__u32 flags;
			/** The length of the arrays. */
			__u32 cnt;
			/** The file to probe. */
			const char *path;
			/** The file offsets to probe. */
			const unsigned long *offsets;
			/** The file offset of a reference counter for each, or NULL. */
			const unsigned long *ref_ctr_offsets;
			/** A cookie for each, or NULL. */
			const __u64 *cookies;
			/** The process to probe, or 0 for all. */
			__u32 pid;
			/** The file, with `BPF_F_UPROBE_MULTI_PATH_FD` and no path. */
			__u32 path_fd;
		} uprobe_multi;
		struct {
			/** The functions, by their IDs in the BTF that the program is for. */
			const __u32 *ids;
			/** A cookie for each, or NULL. */
			const __u64 *cookies;
			/** The length of the arrays. */
			__u32 cnt;
		} tracing_multi;
		struct {
			/** What `bpf_get_attach_cookie()` gives the program. */
			__u64 cookie;
		} tracing;
		struct {
			/** The protocol family, such as `NFPROTO_IPV4`. */
			__u32 pf;
			/** The hook, such as `NF_INET_LOCAL_IN`. */
			__u32 hooknum;
			/** The place among the hook's functions. Lower runs first. */
			__s32 priority;
			/** `BPF_F_NETFILTER_IP_DEFRAG`, or 0. */
			__u32 flags;
		} netfilter;
		struct {
			/** The neighbouring program; with `BPF_F_LINK`, its link. */
			__u32 relative_fd;
			/** The same, by ID. */
			__u32 relative_id;
			/** Act only if the hook is at this revision, unless it is 0. */
			__u64 expected_revision;
		} tcx;
		struct {
			/** The neighbouring program; with `BPF_F_LINK`, its link. */
			__u32 relative_fd;
			/** The same, by ID. */
			__u32 relative_id;
			/** Act only if the hook is at this revision, unless it is 0. */
			__u64 expected_revision;
		} netkit;
		struct {
			/** The neighbouring program; with `BPF_F_LINK`, its link. */
			__u32 relative_fd;
			/** The same, by ID. */
			__u32 relative_id;
			/** Act only if the hook is at this revision, unless it is 0. */
			__u64 expected_revision;
		} cgroup;
	};
};

/**
 * Attaches a program, or a struct_ops map, to a target, and returns the link's descriptor. For XDP,
 * tcx and netkit the target is a device's index. If the kernel cannot attach a tracing or LSM
 * program with this command and no options are set, the call falls back to
 * bpf_raw_tracepoint_open().
 *
 * Errors:
 * - EINVAL: An option belongs to another attach type.
 */
LIBBPF_API int bpf_link_create(int prog_fd, int target_fd, enum bpf_attach_type attach_type,
			       const struct bpf_link_create_opts *opts);

/** Options for updating a link. */
struct bpf_link_update_opts {
	/** Set by LIBBPF_OPTS(). */
	size_t sz;
	/** With `BPF_F_REPLACE`, the update happens only if the link has the old program or map. */
	__u32 flags;
	/** The old program. */
	__u32 old_prog_fd;
	/** Or else the old struct_ops map. */
	__u32 old_map_fd;
};

/**
 * Atomically replaces a link's program, or its struct_ops map.
 *
 * Errors:
 * - EPERM: The link does not have the expected old program or map.
 * - EINVAL: This kind of link cannot be updated, or both an old program and an old map are given.
 */
LIBBPF_API int bpf_link_update(int link_fd, int new_prog_fd,
			       const struct bpf_link_update_opts *opts);

/**
 * Detaches a link's program at once, even if other descriptors or pins hold the link.
 *
 * Errors:
 * - EOPNOTSUPP: This kind of link cannot be detached by force.
 */
LIBBPF_API int bpf_link_detach(int link_fd);

/** Which raw tracepoint to attach to. */
struct bpf_raw_tp_opts {
	/** Set by LIBBPF_OPTS(). */
	size_t sz;
	/** Its name, or NULL for a program whose target was fixed at load. */
	const char *tp_name;
	/** What `bpf_get_attach_cookie()` gives the program. */
	__u64 cookie;
};

/**
 * Attaches a program to a raw tracepoint, or with no name to the target that it was loaded for.
 * Returns the link's descriptor.
 *
 * Errors:
 * - ENOENT: There is no such tracepoint.
 */
LIBBPF_API int bpf_raw_tracepoint_open(const char *name, int prog_fd);
LIBBPF_API int bpf_raw_tracepoint_open_opts(int prog_fd, struct bpf_raw_tp_opts *opts);

/** Starts a pass of an iterator's link. Returns a descriptor from which its output is read. */
LIBBPF_API int bpf_iter_create(int link_fd);

/* # Pins */

/** Options for pinning. */
struct bpf_obj_pin_opts {
	/** Set by LIBBPF_OPTS(). */
	size_t sz;
	/** `BPF_F_PATH_FD`, or 0. */
	__u32 file_flags;
	/** With that flag, the directory from which a relative path starts. */
	int path_fd;
};

/**
 * Gives a map, program or link a name in a BPF file system, which keeps it alive.
 *
 * Errors:
 * - EEXIST: The name is taken.
 * - EPERM: The path is not in a BPF file system, or the name has a dot.
 */
LIBBPF_API int bpf_obj_pin(int fd, const char *pathname);
LIBBPF_API int bpf_obj_pin_opts(int fd, const char *pathname, const struct bpf_obj_pin_opts *opts);

/** Options for opening a pin. */
struct bpf_obj_get_opts {
	/** Set by LIBBPF_OPTS(). */
	size_t sz;
	/** `BPF_F_RDONLY`, `BPF_F_WRONLY` and `BPF_F_PATH_FD`. */
	__u32 file_flags;
	/** With `BPF_F_PATH_FD`, the directory from which a relative path starts. */
	int path_fd;
};

/** Returns a descriptor for what is pinned at `pathname`. */
LIBBPF_API int bpf_obj_get(const char *pathname);
LIBBPF_API int bpf_obj_get_opts(const char *pathname, const struct bpf_obj_get_opts *opts);

/* # Looking at what is loaded */

/**
 * Stores the lowest ID above `start_id` of a loaded program, map, BTF or link. Start from 0.
 *
 * Errors:
 * - ENOENT: There are no more.
 * - EPERM: The process lacks `CAP_SYS_ADMIN`.
 */
LIBBPF_API int bpf_prog_get_next_id(__u32 start_id, __u32 *next_id);
LIBBPF_API int bpf_map_get_next_id(__u32 start_id, __u32 *next_id);
LIBBPF_API int bpf_btf_get_next_id(__u32 start_id, __u32 *next_id);
LIBBPF_API int bpf_link_get_next_id(__u32 start_id, __u32 *next_id);

/** Options for opening by ID. */
struct bpf_get_fd_by_id_opts {
	/** Set by LIBBPF_OPTS(). */
	size_t sz;
	/** For a map, `BPF_F_RDONLY` or `BPF_F_WRONLY`. For BTF, `BPF_F_TOKEN_FD`. */
	__u32 open_flags;
	/** A BPF token, for BTF. */
	__u32 token_fd;
};

/**
 * Returns a descriptor for the program, map, BTF or link with that ID.
 *
 * Errors:
 * - ENOENT: It is gone.
 * - EPERM: The process lacks `CAP_SYS_ADMIN`.
 */
LIBBPF_API int bpf_prog_get_fd_by_id(__u32 id);
LIBBPF_API int bpf_prog_get_fd_by_id_opts(__u32 id, const struct bpf_get_fd_by_id_opts *opts);
LIBBPF_API int bpf_map_get_fd_by_id(__u32 id);
LIBBPF_API int bpf_map_get_fd_by_id_opts(__u32 id, const struct bpf_get_fd_by_id_opts *opts);
LIBBPF_API int bpf_btf_get_fd_by_id(__u32 id);
LIBBPF_API int bpf_btf_get_fd_by_id_opts(__u32 id, const struct bpf_get_fd_by_id_opts *opts);
LIBBPF_API int bpf_link_get_fd_by_id(__u32 id);
LIBBPF_API int bpf_link_get_fd_by_id_opts(__u32 id, const struct bpf_get_fd_by_id_opts *opts);

/**
 * Fills `info` with what the kernel knows about a program, map, BTF or link. Set `*info_len` to the
 * size of `info`; on return it holds the size that was filled in. Zero `info` first, because its
 * pointers and counts are inputs, which ask the kernel to fill arrays.
 */
LIBBPF_API int bpf_obj_get_info_by_fd(int bpf_fd, void *info, __u32 *info_len);
LIBBPF_API int bpf_prog_get_info_by_fd(int prog_fd, struct bpf_prog_info *info, __u32 *info_len);
LIBBPF_API int bpf_map_get_info_by_fd(int map_fd, struct bpf_map_info *info, __u32 *info_len);
LIBBPF_API int bpf_btf_get_info_by_fd(int btf_fd, struct bpf_btf_info *info, __u32 *info_len);
LIBBPF_API int bpf_link_get_info_by_fd(int link_fd, struct bpf_link_info *info, __u32 *info_len);

/**
 * Finds out which program is attached through the descriptor `fd` of the process `pid`, and where.
 * The name of the tracepoint, function or file is stored in `buf`, and a `BPF_FD_TYPE_` constant in
 * `*fd_type`. Set `*buf_len` to the size of `buf`; on return it holds the name's length.
 *
 * Errors:
 * - ENOSPC: The name was cut to fit.
 */
LIBBPF_API int bpf_task_fd_query(int pid, int fd, __u32 flags, char *buf, __u32 *buf_len,
				 __u32 *prog_id, __u32 *fd_type, __u64 *probe_offset,
				 __u64 *probe_addr);

/**
 * Makes the kernel count the runs and the run time of every program, until the returned descriptor
 * is closed.
 */
LIBBPF_API int bpf_enable_stats(enum bpf_stats_type type);

/* # Privileges */

/** Options for creating a token. */
struct bpf_token_create_opts {
	/** Set by LIBBPF_OPTS(). */
	size_t sz;
	/** None are defined. */
	__u32 flags;
};

/**
 * Returns the descriptor of a token (Linux 6.9), which lets a user namespace do what the BPF file
 * system `bpffs_fd` delegates.
 *
 * Errors:
 * - ENOENT: The file system delegates nothing.
 * - EOPNOTSUPP: The process is in the initial user namespace.
 */
LIBBPF_API int bpf_token_create(int bpffs_fd, struct bpf_token_create_opts *opts);

/**
 * Sets the value to which `RLIMIT_MEMLOCK` is raised before the first map, program or BTF is
 * created, on kernels that charge those against it (before 5.11). The default is no limit, and 0
 * leaves the limit alone.
 *
 * Errors:
 * - EBUSY: It has been raised already.
 */
LIBBPF_API int libbpf_set_memlock_rlim(size_t memlock_bytes);

#ifdef __cplusplus
}
#endif

#endif
