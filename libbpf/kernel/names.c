/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * Tables of the kernel's map, program, attach and link types and flags, with the Linux version that
 * added each.
 */
#include "kernel/names.h"

#include <bpf/libbpf.h>

#include "kernel/version.h"

static const struct kernel_name map_types[] = {
	[BPF_MAP_TYPE_UNSPEC] = { "unspec", LINUX(3, 18) },
	[BPF_MAP_TYPE_HASH] = { "hash", LINUX(3, 19) },
	[BPF_MAP_TYPE_ARRAY] = { "array", LINUX(3, 19) },
	[BPF_MAP_TYPE_PROG_ARRAY] = { "prog_array", LINUX(4, 2) },
	[BPF_MAP_TYPE_PERF_EVENT_ARRAY] = { "perf_event_array", LINUX(4, 3) },
	[BPF_MAP_TYPE_PERCPU_HASH] = { "percpu_hash", LINUX(4, 6) },
	[BPF_MAP_TYPE_PERCPU_ARRAY] = { "percpu_array", LINUX(4, 6) },
	[BPF_MAP_TYPE_STACK_TRACE] = { "stack_trace", LINUX(4, 6) },
	[BPF_MAP_TYPE_CGROUP_ARRAY] = { "cgroup_array", LINUX(4, 8) },
	[BPF_MAP_TYPE_LRU_HASH] = { "lru_hash", LINUX(4, 10) },
	[BPF_MAP_TYPE_LRU_PERCPU_HASH] = { "lru_percpu_hash", LINUX(4, 10) },
	[BPF_MAP_TYPE_LPM_TRIE] = { "lpm_trie", LINUX(4, 11) },
	[BPF_MAP_TYPE_ARRAY_OF_MAPS] = { "array_of_maps", LINUX(4, 12) },
	[BPF_MAP_TYPE_HASH_OF_MAPS] = { "hash_of_maps", LINUX(4, 12) },
	[BPF_MAP_TYPE_DEVMAP] = { "devmap", LINUX(4, 14) },
	[BPF_MAP_TYPE_SOCKMAP] = { "sockmap", LINUX(4, 14) },
	[BPF_MAP_TYPE_CPUMAP] = { "cpumap", LINUX(4, 15) },
	[BPF_MAP_TYPE_XSKMAP] = { "xskmap", LINUX(4, 18) },
	[BPF_MAP_TYPE_SOCKHASH] = { "sockhash", LINUX(4, 18) },
	[BPF_MAP_TYPE_CGROUP_STORAGE] = { "cgroup_storage", LINUX(4, 19) },
	[BPF_MAP_TYPE_REUSEPORT_SOCKARRAY] = { "reuseport_sockarray", LINUX(4, 19) },
	[BPF_MAP_TYPE_PERCPU_CGROUP_STORAGE] = { "percpu_cgroup_storage", LINUX(4, 20) },
	[BPF_MAP_TYPE_QUEUE] = { "queue", LINUX(4, 20) },
	[BPF_MAP_TYPE_STACK] = { "stack", LINUX(4, 20) },
	[BPF_MAP_TYPE_SK_STORAGE] = { "sk_storage", LINUX(5, 2) },
	[BPF_MAP_TYPE_DEVMAP_HASH] = { "devmap_hash", LINUX(5, 4) },
	[BPF_MAP_TYPE_STRUCT_OPS] = { "struct_ops", LINUX(5, 6) },
	[BPF_MAP_TYPE_RINGBUF] = { "ringbuf", LINUX(5, 8) },
	[BPF_MAP_TYPE_INODE_STORAGE] = { "inode_storage", LINUX(5, 10) },
	[BPF_MAP_TYPE_TASK_STORAGE] = { "task_storage", LINUX(5, 11) },
	[BPF_MAP_TYPE_BLOOM_FILTER] = { "bloom_filter", LINUX(5, 16) },
	[BPF_MAP_TYPE_USER_RINGBUF] = { "user_ringbuf", LINUX(6, 1) },
	[BPF_MAP_TYPE_CGRP_STORAGE] = { "cgrp_storage", LINUX(6, 2) },
	[BPF_MAP_TYPE_ARENA] = { "arena", LINUX(6, 9) },
	[BPF_MAP_TYPE_INSN_ARRAY] = { "insn_array", LINUX(6, 19) },
	[BPF_MAP_TYPE_RHASH] = { "rhash", LINUX(7, 2) },
};

static const struct kernel_name program_types[] = {
	[BPF_PROG_TYPE_UNSPEC] = { "unspec", LINUX(3, 18) },
	[BPF_PROG_TYPE_SOCKET_FILTER] = { "socket_filter", LINUX(3, 19) },
	[BPF_PROG_TYPE_KPROBE] = { "kprobe", LINUX(4, 1) },
	[BPF_PROG_TYPE_SCHED_CLS] = { "sched_cls", LINUX(4, 1) },
	[BPF_PROG_TYPE_SCHED_ACT] = { "sched_act", LINUX(4, 1) },
	[BPF_PROG_TYPE_TRACEPOINT] = { "tracepoint", LINUX(4, 7) },
	[BPF_PROG_TYPE_XDP] = { "xdp", LINUX(4, 8) },
	[BPF_PROG_TYPE_PERF_EVENT] = { "perf_event", LINUX(4, 9) },
	[BPF_PROG_TYPE_CGROUP_SKB] = { "cgroup_skb", LINUX(4, 10) },
	[BPF_PROG_TYPE_CGROUP_SOCK] = { "cgroup_sock", LINUX(4, 10) },
	[BPF_PROG_TYPE_LWT_IN] = { "lwt_in", LINUX(4, 10) },
	[BPF_PROG_TYPE_LWT_OUT] = { "lwt_out", LINUX(4, 10) },
	[BPF_PROG_TYPE_LWT_XMIT] = { "lwt_xmit", LINUX(4, 10) },
	[BPF_PROG_TYPE_SOCK_OPS] = { "sock_ops", LINUX(4, 13) },
	[BPF_PROG_TYPE_SK_SKB] = { "sk_skb", LINUX(4, 14) },
	[BPF_PROG_TYPE_CGROUP_DEVICE] = { "cgroup_device", LINUX(4, 15) },
	[BPF_PROG_TYPE_SK_MSG] = { "sk_msg", LINUX(4, 17) },
	[BPF_PROG_TYPE_RAW_TRACEPOINT] = { "raw_tracepoint", LINUX(4, 17) },
	[BPF_PROG_TYPE_CGROUP_SOCK_ADDR] = { "cgroup_sock_addr", LINUX(4, 17) },
	[BPF_PROG_TYPE_LWT_SEG6LOCAL] = { "lwt_seg6local", LINUX(4, 18) },
	[BPF_PROG_TYPE_LIRC_MODE2] = { "lirc_mode2", LINUX(4, 18) },
	[BPF_PROG_TYPE_SK_REUSEPORT] = { "sk_reuseport", LINUX(4, 19) },
	[BPF_PROG_TYPE_FLOW_DISSECTOR] = { "flow_dissector", LINUX(4, 20) },
	[BPF_PROG_TYPE_CGROUP_SYSCTL] = { "cgroup_sysctl", LINUX(5, 2) },
	[BPF_PROG_TYPE_RAW_TRACEPOINT_WRITABLE] = { "raw_tracepoint_writable", LINUX(5, 2) },
	[BPF_PROG_TYPE_CGROUP_SOCKOPT] = { "cgroup_sockopt", LINUX(5, 3) },
	[BPF_PROG_TYPE_TRACING] = { "tracing", LINUX(5, 5) },
	[BPF_PROG_TYPE_STRUCT_OPS] = { "struct_ops", LINUX(5, 6) },
	[BPF_PROG_TYPE_EXT] = { "ext", LINUX(5, 6) },
	[BPF_PROG_TYPE_LSM] = { "lsm", LINUX(5, 7) },
	[BPF_PROG_TYPE_SK_LOOKUP] = { "sk_lookup", LINUX(5, 9) },
	[BPF_PROG_TYPE_SYSCALL] = { "syscall", LINUX(5, 14) },
	[BPF_PROG_TYPE_NETFILTER] = { "netfilter", LINUX(6, 4) },
};

static const struct kernel_name attach_types[] = {
	[BPF_CGROUP_INET_INGRESS] = { "cgroup_inet_ingress", LINUX(4, 10) },
	[BPF_CGROUP_INET_EGRESS] = { "cgroup_inet_egress", LINUX(4, 10) },
	[BPF_CGROUP_INET_SOCK_CREATE] = { "cgroup_inet_sock_create", LINUX(4, 10) },
	[BPF_CGROUP_SOCK_OPS] = { "cgroup_sock_ops", LINUX(4, 13) },
	[BPF_SK_SKB_STREAM_PARSER] = { "sk_skb_stream_parser", LINUX(4, 14) },
	[BPF_SK_SKB_STREAM_VERDICT] = { "sk_skb_stream_verdict", LINUX(4, 14) },
	[BPF_CGROUP_DEVICE] = { "cgroup_device", LINUX(4, 15) },
	[BPF_SK_MSG_VERDICT] = { "sk_msg_verdict", LINUX(4, 17) },
	[BPF_CGROUP_INET4_BIND] = { "cgroup_inet4_bind", LINUX(4, 17) },
	[BPF_CGROUP_INET6_BIND] = { "cgroup_inet6_bind", LINUX(4, 17) },
	[BPF_CGROUP_INET4_CONNECT] = { "cgroup_inet4_connect", LINUX(4, 17) },
	[BPF_CGROUP_INET6_CONNECT] = { "cgroup_inet6_connect", LINUX(4, 17) },
	[BPF_CGROUP_INET4_POST_BIND] = { "cgroup_inet4_post_bind", LINUX(4, 17) },
	[BPF_CGROUP_INET6_POST_BIND] = { "cgroup_inet6_post_bind", LINUX(4, 17) },
	[BPF_CGROUP_UDP4_SENDMSG] = { "cgroup_udp4_sendmsg", LINUX(4, 18) },
	[BPF_CGROUP_UDP6_SENDMSG] = { "cgroup_udp6_sendmsg", LINUX(4, 18) },
	[BPF_LIRC_MODE2] = { "lirc_mode2", LINUX(4, 18) },
	[BPF_FLOW_DISSECTOR] = { "flow_dissector", LINUX(4, 20) },
	[BPF_CGROUP_SYSCTL] = { "cgroup_sysctl", LINUX(5, 2) },
	[BPF_CGROUP_UDP4_RECVMSG] = { "cgroup_udp4_recvmsg", LINUX(5, 2) },
	[BPF_CGROUP_UDP6_RECVMSG] = { "cgroup_udp6_recvmsg", LINUX(5, 2) },
	[BPF_CGROUP_GETSOCKOPT] = { "cgroup_getsockopt", LINUX(5, 3) },
	[BPF_CGROUP_SETSOCKOPT] = { "cgroup_setsockopt", LINUX(5, 3) },
	[BPF_TRACE_RAW_TP] = { "trace_raw_tp", LINUX(5, 5) },
	[BPF_TRACE_FENTRY] = { "trace_fentry", LINUX(5, 5) },
	[BPF_TRACE_FEXIT] = { "trace_fexit", LINUX(5, 5) },
	[BPF_MODIFY_RETURN] = { "modify_return", LINUX(5, 7) },
	[BPF_LSM_MAC] = { "lsm_mac", LINUX(5, 7) },
	[BPF_TRACE_ITER] = { "trace_iter", LINUX(5, 8) },
	[BPF_CGROUP_INET4_GETPEERNAME] = { "cgroup_inet4_getpeername", LINUX(5, 8) },
	[BPF_CGROUP_INET6_GETPEERNAME] = { "cgroup_inet6_getpeername", LINUX(5, 8) },
	[BPF_CGROUP_INET4_GETSOCKNAME] = { "cgroup_inet4_getsockname", LINUX(5, 8) },
	[BPF_CGROUP_INET6_GETSOCKNAME] = { "cgroup_inet6_getsockname", LINUX(5, 8) },
	[BPF_XDP_DEVMAP] = { "xdp_devmap", LINUX(5, 8) },
	[BPF_CGROUP_INET_SOCK_RELEASE] = { "cgroup_inet_sock_release", LINUX(5, 9) },
	[BPF_XDP_CPUMAP] = { "xdp_cpumap", LINUX(5, 9) },
	[BPF_SK_LOOKUP] = { "sk_lookup", LINUX(5, 9) },
	[BPF_XDP] = { "xdp", LINUX(5, 9) },
	[BPF_SK_SKB_VERDICT] = { "sk_skb_verdict", LINUX(5, 13) },
	[BPF_SK_REUSEPORT_SELECT] = { "sk_reuseport_select", LINUX(5, 14) },
	[BPF_SK_REUSEPORT_SELECT_OR_MIGRATE] = { "sk_reuseport_select_or_migrate", LINUX(5, 14) },
	[BPF_PERF_EVENT] = { "perf_event", LINUX(5, 15) },
	[BPF_TRACE_KPROBE_MULTI] = { "trace_kprobe_multi", LINUX(5, 18) },
	[BPF_LSM_CGROUP] = { "lsm_cgroup", LINUX(6, 0) },
	[BPF_STRUCT_OPS] = { "struct_ops", LINUX(6, 4) },
	[BPF_NETFILTER] = { "netfilter", LINUX(6, 4) },
	[BPF_TCX_INGRESS] = { "tcx_ingress", LINUX(6, 6) },
	[BPF_TCX_EGRESS] = { "tcx_egress", LINUX(6, 6) },
	[BPF_TRACE_UPROBE_MULTI] = { "trace_uprobe_multi", LINUX(6, 6) },
	[BPF_CGROUP_UNIX_CONNECT] = { "cgroup_unix_connect", LINUX(6, 7) },
	[BPF_CGROUP_UNIX_SENDMSG] = { "cgroup_unix_sendmsg", LINUX(6, 7) },
	[BPF_CGROUP_UNIX_RECVMSG] = { "cgroup_unix_recvmsg", LINUX(6, 7) },
	[BPF_CGROUP_UNIX_GETPEERNAME] = { "cgroup_unix_getpeername", LINUX(6, 7) },
	[BPF_CGROUP_UNIX_GETSOCKNAME] = { "cgroup_unix_getsockname", LINUX(6, 7) },
	[BPF_NETKIT_PRIMARY] = { "netkit_primary", LINUX(6, 7) },
	[BPF_NETKIT_PEER] = { "netkit_peer", LINUX(6, 7) },
	[BPF_TRACE_KPROBE_SESSION] = { "trace_kprobe_session", LINUX(6, 10) },
	[BPF_TRACE_UPROBE_SESSION] = { "trace_uprobe_session", LINUX(6, 13) },
	[BPF_TRACE_FSESSION] = { "trace_fsession", LINUX(7, 0) },
	[BPF_TRACE_FENTRY_MULTI] = { "trace_fentry_multi", LINUX(7, 2) },
	[BPF_TRACE_FEXIT_MULTI] = { "trace_fexit_multi", LINUX(7, 2) },
	[BPF_TRACE_FSESSION_MULTI] = { "trace_fsession_multi", LINUX(7, 2) },
};

static const struct kernel_name link_types[] = {
	[BPF_LINK_TYPE_UNSPEC] = { "unspec", LINUX(5, 8) },
	[BPF_LINK_TYPE_RAW_TRACEPOINT] = { "raw_tracepoint", LINUX(5, 8) },
	[BPF_LINK_TYPE_TRACING] = { "tracing", LINUX(5, 8) },
	[BPF_LINK_TYPE_CGROUP] = { "cgroup", LINUX(5, 8) },
	[BPF_LINK_TYPE_ITER] = { "iter", LINUX(5, 8) },
	[BPF_LINK_TYPE_NETNS] = { "netns", LINUX(5, 8) },
	[BPF_LINK_TYPE_XDP] = { "xdp", LINUX(5, 9) },
	[BPF_LINK_TYPE_PERF_EVENT] = { "perf_event", LINUX(5, 15) },
	[BPF_LINK_TYPE_KPROBE_MULTI] = { "kprobe_multi", LINUX(5, 18) },
	[BPF_LINK_TYPE_STRUCT_OPS] = { "struct_ops", LINUX(5, 19) },
	[BPF_LINK_TYPE_NETFILTER] = { "netfilter", LINUX(6, 4) },
	[BPF_LINK_TYPE_TCX] = { "tcx", LINUX(6, 6) },
	[BPF_LINK_TYPE_UPROBE_MULTI] = { "uprobe_multi", LINUX(6, 6) },
	[BPF_LINK_TYPE_NETKIT] = { "netkit", LINUX(6, 7) },
	[BPF_LINK_TYPE_SOCKMAP] = { "sockmap", LINUX(6, 10) },
	[BPF_LINK_TYPE_TRACING_MULTI] = { "tracing_multi", LINUX(7, 2) },
};

struct flag {
	uint32_t bit;
	struct kernel_name about;
};

#define FLAG(flag, major, minor)                                                                   \
	{                                                                                          \
		flag,                                                                              \
		{                                                                                  \
#flag, LINUX(major, minor)                                                 \
		}                                                                                  \
	}

/* clang-format off */
static const struct flag map_flags[] = {
	FLAG(BPF_F_NO_PREALLOC, 4, 6),
	FLAG(BPF_F_NO_COMMON_LRU, 4, 10),
	FLAG(BPF_F_NUMA_NODE, 4, 14),
	FLAG(BPF_F_RDONLY, 4, 15),
	FLAG(BPF_F_WRONLY, 4, 15),
	FLAG(BPF_F_STACK_BUILD_ID, 4, 17),
	FLAG(BPF_F_ZERO_SEED, 5, 0),
	FLAG(BPF_F_RDONLY_PROG, 5, 2),
	FLAG(BPF_F_WRONLY_PROG, 5, 2),
	FLAG(BPF_F_CLONE, 5, 4),
	FLAG(BPF_F_MMAPABLE, 5, 5),
	FLAG(BPF_F_PRESERVE_ELEMS, 5, 10),
	FLAG(BPF_F_INNER_MAP, 5, 10),
	FLAG(BPF_F_LINK, 6, 4),
	FLAG(BPF_F_PATH_FD, 6, 5),
	FLAG(BPF_F_VTYPE_BTF_OBJ_FD, 6, 9),
	FLAG(BPF_F_TOKEN_FD, 6, 9),
	FLAG(BPF_F_SEGV_ON_FAULT, 6, 9),
	FLAG(BPF_F_NO_USER_CONV, 6, 9),
	FLAG(BPF_F_RB_OVERWRITE, 6, 19),
};

static const struct flag program_flags[] = {
	FLAG(BPF_F_STRICT_ALIGNMENT, 4, 12),
	FLAG(BPF_F_ANY_ALIGNMENT, 5, 0),
	FLAG(BPF_F_TEST_RND_HI32, 5, 3),
	FLAG(BPF_F_TEST_STATE_FREQ, 5, 4),
	FLAG(BPF_F_SLEEPABLE, 5, 10),
	FLAG(BPF_F_XDP_HAS_FRAGS, 5, 18),
	FLAG(BPF_F_XDP_DEV_BOUND_ONLY, 6, 3),
	FLAG(BPF_F_TEST_REG_INVARIANTS, 6, 8),
	FLAG(BPF_F_TOKEN_FD, 6, 9),
};
/* clang-format on */

static struct kernel_name value_name(const struct kernel_name *table, size_t count, uint32_t value)
{
	return value < count ? table[value] : (struct kernel_name){};
}

static struct kernel_name flag_name(const struct flag *table, size_t count, uint32_t bit)
{
	for (size_t i = 0; i < count; i++)
		if (table[i].bit == bit)
			return table[i].about;
	return (struct kernel_name){};
}

struct kernel_name map_type_name(uint32_t type)
{
	return value_name(map_types, ARRAY_SIZE(map_types), type);
}

struct kernel_name program_type_name(uint32_t type)
{
	return value_name(program_types, ARRAY_SIZE(program_types), type);
}

struct kernel_name attach_type_name(uint32_t type)
{
	return value_name(attach_types, ARRAY_SIZE(attach_types), type);
}

struct kernel_name link_type_name(uint32_t type)
{
	return value_name(link_types, ARRAY_SIZE(link_types), type);
}

struct kernel_name map_flag_name(uint32_t flag)
{
	return flag_name(map_flags, ARRAY_SIZE(map_flags), flag);
}

struct kernel_name program_flag_name(uint32_t flag)
{
	return flag_name(program_flags, ARRAY_SIZE(program_flags), flag);
}

const char *libbpf_bpf_map_type_str(enum bpf_map_type t)
{
	return map_type_name(t).name;
}

const char *libbpf_bpf_prog_type_str(enum bpf_prog_type t)
{
	return program_type_name(t).name;
}

const char *libbpf_bpf_attach_type_str(enum bpf_attach_type t)
{
	return attach_type_name(t).name;
}

const char *libbpf_bpf_link_type_str(enum bpf_link_type t)
{
	return link_type_name(t).name;
}
