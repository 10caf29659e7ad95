/* SPDX-License-Identifier: BSD-2-Clause */
/* The questions of <bpf/bpf_core_read.h> that each compiler wants put in a way of its own. */
#include <linux/bpf.h>
#include <bpf/bpf_core_read.h>
#include <bpf/bpf_helpers.h>

char LICENSE[] SEC("license") = "Dual BSD/GPL";

long results[12];
char text[64];

struct list_head {
	struct list_head *prev, *next;
};

struct list_head___other {
	struct list_head___other *sideways;
};

struct ethhdr {
	unsigned char h_source[2];
	int no_such_array[2];
};

struct iphdr {
	unsigned char ihl : 3;
};

typedef struct {
	int counter[4];
} atomic_t;

typedef enum { SS_CONNECTED, SS_NO_SUCH_STATE } socket_state;

struct task_struct {
	int tgid;
} __attribute__((preserve_access_index));

SEC("raw_tp")
int fields(void *context)
{
	struct ethhdr *header = (void *)text;

	results[0] = bpf_core_field_size(header->h_source);
	results[1] = bpf_core_field_offset(struct ethhdr, h_source);
	results[2] = bpf_core_field_exists(header->no_such_array);
	results[3] = bpf_core_field_offset(header->h_source[1]);
	results[4] = bpf_core_field_offset(((struct list_head *)0)->prev);
	results[5] = bpf_core_field_exists(struct iphdr, ihl);
	return 0;
}

SEC("raw_tp")
int types(void *context)
{
	results[0] = bpf_core_type_size(atomic_t);
	results[1] = bpf_core_type_matches(struct list_head);
	results[2] = bpf_core_type_matches(struct list_head___other);
	results[3] = bpf_core_enum_value(socket_state, SS_CONNECTED);
	results[4] = bpf_core_enum_value_exists(socket_state, SS_NO_SUCH_STATE);
	results[5] = bpf_core_type_id_local(struct ethhdr);
	results[6] = bpf_core_type_id_kernel(struct ethhdr);
	return 0;
}

SEC("syscall")
int casts(void *context)
{
	results[0] = bpf_core_cast((void *)bpf_get_current_task(), struct task_struct)->tgid;
	return 0;
}

typedef struct ethhdr *header_pointer;

SEC("?raw_tp")
int outer_type_id(void *context)
{
	return bpf_core_type_id_local(header_pointer);
}

SEC("?raw_tp")
int inner_type_id(void *context)
{
	return bpf_core_type_id_local(struct inner { int member; });
}

SEC("?raw_tp")
int inner_type_size(void *context)
{
	return bpf_core_type_size(struct inner { int member; });
}
