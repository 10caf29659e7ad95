/* SPDX-License-Identifier: BSD-2-Clause */
/* Calls a kfunc of the module nf_conntrack, and traces a function of it. */
#include <linux/bpf.h>
#include <bpf/bpf_helpers.h>

char LICENSE[] SEC("license") = "Dual BSD/GPL";

struct lookup_options {
	int netns_id, error, rest;
};

struct nf_conn {
	int unused;
};

extern struct nf_conn *bpf_xdp_ct_lookup___flavour(struct xdp_md *context,
						   struct bpf_sock_tuple *tuple, __u32 tuple_size,
						   struct lookup_options *options,
						   __u32 options_size) __ksym;
extern void bpf_ct_release(struct nf_conn *connection) __ksym;

/* Protocol 0 is neither TCP nor UDP, so the kfunc answers EPROTO. */
SEC("xdp")
int look_up(struct xdp_md *context)
{
	struct lookup_options options = {};
	struct bpf_sock_tuple tuple = {};
	struct nf_conn *connection =
		bpf_xdp_ct_lookup___flavour(context, &tuple, 12, &options, sizeof(options));

	if (connection)
		bpf_ct_release(connection);
	return -options.error;
}

SEC("fentry/nf_conntrack_in")
int on_packet(void *context)
{
	return 0;
}
