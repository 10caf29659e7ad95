/* SPDX-License-Identifier: BSD-2-Clause */
/* Mistakes with map values, globals, the stack and ring buffers. */
/* flags: -w */
#include "common.h"

long slots[16];
const volatile int limit = 4;
struct record *remembered;

#define LOOK_UP(name)                                                                              \
	__u32 key = 0;                                                                             \
	struct record *name = bpf_map_lookup_elem(&records, &key);                                 \
	if (!name)                                                                                 \
	return 0

SEC("raw_tp") int lookup_untested(void *ctx)
{
	__u32 key = 0;
	struct record *found = bpf_map_lookup_elem(&records, &key);

	found->length++; /* <- null-pointer */
	return 0;
}

SEC("raw_tp") int tested_other_lookup(void *ctx)
{
	__u32 key = 0;
	struct record *found;

	if (!bpf_map_lookup_elem(&records, &key))
		return 0;
	found = bpf_map_lookup_elem(&records, &key);
	return found->length; /* <- null-pointer */
}

SEC("raw_tp") int test_does_not_return(void *ctx)
{
	__u32 key = 0;
	struct record *found = bpf_map_lookup_elem(&records, &key);

	if (!found)
		bpf_printk("none");
	return found->length; /* <- null-pointer */
}

SEC("raw_tp") int reservation_untested(void *ctx)
{
	struct record *event = bpf_ringbuf_reserve(&ring, sizeof(*event), 0);

	bpf_get_current_comm(event->name, 16); /* <- null-pointer */
	bpf_ringbuf_submit(event, 0);
	return 0;
}

SEC("raw_tp") int used_after_submit(void *ctx)
{
	struct record *event = bpf_ringbuf_reserve(&ring, sizeof(*event), 0);

	if (!event)
		return 0;
	bpf_ringbuf_submit(event, 0);
	return event->length; /* <- use-after-release */
}

SEC("raw_tp") int reservation_kept(void *ctx)
{
	struct record *event = bpf_ringbuf_reserve(&ring, 8, 0); /* <- reference-leak */

	if (!event)
		return 0;
	if (any() > 9)
		return 0;
	bpf_ringbuf_submit(event, 0);
	return 0;
}

SEC("raw_tp") int reservation_small(void *ctx)
{
	struct record *event = bpf_ringbuf_reserve(&ring, sizeof(event), 0);

	if (!event)
		return 0;
	event->counts[2] = 1; /* <- out-of-bounds */
	bpf_ringbuf_submit(event, 0);
	return 0;
}

SEC("raw_tp") int submits_the_stack(void *ctx)
{
	long event = 1;

	bpf_ringbuf_submit(&event, 0); /* <- not-acquired */
	return 0;
}

SEC("raw_tp") int reservation_varies(void *ctx)
{
	void *event = bpf_ringbuf_reserve(&ring, any() & 63, 0); /* <- constant-needed */

	if (event)
		bpf_ringbuf_submit(event, 0);
	return 0;
}

SEC("raw_tp") int index_masked_too_wide(void *ctx)
{
	__u32 slot = any() & 31;

	return slots[slot]; /* <- index-range */
}

SEC("raw_tp") int index_unchecked(void *ctx)
{
	LOOK_UP(found);

	return found->counts[found->length]; /* <- index-range */
}

SEC("raw_tp") int index_one_too_far(void *ctx)
{
	LOOK_UP(found);
	__u64 at = bpf_ktime_get_ns();

	if (at > sizeof(found->name))
		return 0;
	return found->name[at]; /* <- index-range */
}

SEC("raw_tp") int index_signed(void *ctx)
{
	LOOK_UP(found);
	int at = any();

	if (at >= 8)
		return 0;
	return found->counts[at]; /* <- index-range */
}

SEC("raw_tp") int index_read_again(void *ctx)
{
	LOOK_UP(found);

	if (found->length >= 8)
		return 0;
	bpf_printk("in range");
	return found->counts[found->length]; /* <- lost-proof */
}

SEC("raw_tp") int index_into_stack(void *ctx)
{
	char name[16];
	__u64 at = any() & 63;

	bpf_get_current_comm(name, sizeof(name));
	return name[at]; /* <- index-range */
}

SEC("raw_tp") int loop_one_too_far(void *ctx)
{
	LOOK_UP(found);

#pragma nounroll
	for (int i = 0; i <= sizeof(found->name); i++)
		found->name[i] = any(); /* <- out-of-bounds */
	return 0;
}

SEC("raw_tp") int value_of_other_type(void *ctx)
{
	LOOK_UP(found);
	long *longer = (void *)found;

	return longer[20]; /* <- out-of-bounds */
}

SEC("raw_tp") int size_unchecked(void *ctx)
{
	LOOK_UP(found);
	__u32 length = found->length;

	return bpf_probe_read_kernel(found->name, length, NULL); /* <- size-range */
}

SEC("raw_tp") int size_check_loose(void *ctx)
{
	char text[32];
	__u64 length = bpf_ktime_get_ns();

	if (length > 48)
		return 0;
	return bpf_probe_read_kernel(text, length, NULL); /* <- size-range */
}

SEC("raw_tp") int size_from_failed_call(void *ctx)
{
	LOOK_UP(found);
	long length = bpf_probe_read_kernel_str(found->name, sizeof(found->name), NULL);

	return bpf_ringbuf_output(&ring, found->name, length, 0); /* <- size-range */
}

SEC("raw_tp") int maybe_size_and_offset(void *ctx)
{
	LOOK_UP(found);
	__u64 used = any() & 63;

	return bpf_probe_read_kernel(found->name + used, 64 - used, NULL); /* <- size-range */
}

SEC("tc") int size_may_be_zero(struct __sk_buff *skb)
{
	char text[64];
	__u32 length = skb->len & 63;

	return bpf_skb_load_bytes(skb, 0, text, length); /* <- size-range */
}

SEC("raw_tp") int buffer_too_small(void *ctx)
{
	char name[8];

	return bpf_get_current_comm(name, 16); /* <- buffer-size */
}

SEC("raw_tp") int value_too_small(void *ctx)
{
	__u32 key = 0;
	long zero = 0;

	return bpf_map_update_elem(&records, &key, &zero, 0); /* <- buffer-size */
}

SEC("raw_tp") int maybe_padding_unset(void *ctx)
{
	struct {
		char kind;
		long time;
	} event;

	event.kind = 1;
	event.time = 2;
	return bpf_ringbuf_output(&ring, &event, sizeof(event), 0); /* <- uninitialised */
}

SEC("raw_tp") int stack_misaligned(void *ctx)
{
	char bytes[16] __attribute__((aligned(8)));
	int *odd = (int *)(bytes + 1);

	bpf_get_current_comm(bytes, sizeof(bytes));
	barrier_var(odd);
	return *odd; /* <- misaligned */
}

SEC("raw_tp") int constant_written(void *ctx)
{
	*(volatile int *)&limit = 5; /* <- read-only */
	return 0;
}

SEC("raw_tp") int pointer_in_global(void *ctx)
{
	return remembered->length; /* <- not-a-pointer */
}

SEC("raw_tp") int pointer_masked(void *ctx)
{
	LOOK_UP(found);

	return *(int *)((long)found->name & ~7L); /* <- pointer-arithmetic */
}

SEC("raw_tp") int key_by_value(void *ctx)
{
	long key = any();

	return bpf_map_delete_elem(&records, (void *)key); /* <- argument-type */
}

SEC("raw_tp") int global_as_map(void *ctx)
{
	__u32 key = 0;

	return bpf_map_delete_elem(&slots, &key); /* <- argument-type */
}

SEC("raw_tp") int output_to_hash(void *ctx)
{
	long event = 1;

	return bpf_ringbuf_output(&records, &event, sizeof(event), 0); /* <- map-type */
}

SEC("raw_tp") int literal_written(void *ctx)
{
	char *name = "................";

	return bpf_get_current_comm(name, 16); /* <- read-only */
}

SEC("raw_tp") int address_of_pointer(void *ctx)
{
	__u32 key = 0;
	struct record *found = bpf_map_lookup_elem(&records, &key);

	if (!found)
		return 0;
	return bpf_ringbuf_output(&ring, &found, sizeof(*found), 0); /* <- buffer-size */
}

SEC("raw_tp") int appended_whole(void *ctx)
{
	__u32 key = 0;
	struct record *found = bpf_map_lookup_elem(&records, &key);

	if (!found)
		return 0;
	return bpf_get_current_comm(found->name + (any() & 15), 64); /* <- size-range */
}

SEC("tc") int key_in_context(struct __sk_buff *skb)
{
	return !bpf_map_lookup_elem(&records, &skb->mark); /* <- argument-type */
}

SEC("raw_tp") int added_before_use(void *ctx)
{
	static char letters[16];
	char *letter = letters + (any() & 63);

	barrier_var(letter);
	*letter = 1; /* <- index-range */
	return 0;
}
