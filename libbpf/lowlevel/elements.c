/* SPDX-License-Identifier: BSD-2-Clause */
/* The calls of <bpf/bpf.h> on a map's elements, one at a time and in batches. */
#include "lowlevel/request.h"

static inline int on_element(enum bpf_cmd command, int fd, const void *key, const void *value,
			     __u64 flags)
{
	BPF_REQUEST(request, flags);

	request.attr.map_fd = fd;
	request.attr.key = pointer_to_u64(key);
	request.attr.value = pointer_to_u64(value);
	request.attr.flags = flags;
	return call_bpf(command, &request);
}

int bpf_map_update_elem(int fd, const void *key, const void *value, __u64 flags)
{
	return on_element(BPF_MAP_UPDATE_ELEM, fd, key, value, flags);
}

int bpf_map_lookup_elem(int fd, const void *key, void *value)
{
	return on_element(BPF_MAP_LOOKUP_ELEM, fd, key, value, 0);
}

int bpf_map_lookup_elem_flags(int fd, const void *key, void *value, __u64 flags)
{
	return on_element(BPF_MAP_LOOKUP_ELEM, fd, key, value, flags);
}

int bpf_map_lookup_and_delete_elem(int fd, const void *key, void *value)
{
	return on_element(BPF_MAP_LOOKUP_AND_DELETE_ELEM, fd, key, value, 0);
}

int bpf_map_lookup_and_delete_elem_flags(int fd, const void *key, void *value, __u64 flags)
{
	return on_element(BPF_MAP_LOOKUP_AND_DELETE_ELEM, fd, key, value, flags);
}

int bpf_map_delete_elem(int fd, const void *key)
{
	return on_element(BPF_MAP_DELETE_ELEM, fd, key, NULL, 0);
}

int bpf_map_delete_elem_flags(int fd, const void *key, __u64 flags)
{
	return on_element(BPF_MAP_DELETE_ELEM, fd, key, NULL, flags);
}

/* In bpf_attr, `next_key` shares a union with `value`. */
int bpf_map_get_next_key(int fd, const void *key, void *next_key)
{
	return on_element(BPF_MAP_GET_NEXT_KEY, fd, key, next_key, 0);
}

int bpf_map_freeze(int fd)
{
	return on_element(BPF_MAP_FREEZE, fd, NULL, NULL, 0);
}

struct batch {
	const void *from, *next;
	const void *keys, *values;
};

static int on_batch(enum bpf_cmd command, int fd, struct batch batch, __u32 *count,
		    const struct bpf_map_batch_opts *opts)
{
	BPF_REQUEST(request, batch);
	struct bpf_map_batch_opts given;
	int err;

	if (options_accept(&given, opts, flags))
		return -EINVAL;
	request.attr.batch.map_fd = fd;
	request.attr.batch.in_batch = pointer_to_u64(batch.from);
	request.attr.batch.out_batch = pointer_to_u64(batch.next);
	request.attr.batch.keys = pointer_to_u64(batch.keys);
	request.attr.batch.values = pointer_to_u64(batch.values);
	request.attr.batch.count = *count;
	request.attr.batch.elem_flags = given.elem_flags;
	request.attr.batch.flags = given.flags;
	err = call_bpf(command, &request);

	/* The last batch of a walk gives ENOENT together with its elements. */
	*count = request.attr.batch.count;
	return err;
}

int bpf_map_lookup_batch(int fd, void *in_batch, void *out_batch, void *keys, void *values,
			 __u32 *count, const struct bpf_map_batch_opts *opts)
{
	struct batch batch = { in_batch, out_batch, keys, values };

	return on_batch(BPF_MAP_LOOKUP_BATCH, fd, batch, count, opts);
}

int bpf_map_lookup_and_delete_batch(int fd, void *in_batch, void *out_batch, void *keys,
				    void *values, __u32 *count,
				    const struct bpf_map_batch_opts *opts)
{
	struct batch batch = { in_batch, out_batch, keys, values };

	return on_batch(BPF_MAP_LOOKUP_AND_DELETE_BATCH, fd, batch, count, opts);
}

int bpf_map_update_batch(int fd, const void *keys, const void *values, __u32 *count,
			 const struct bpf_map_batch_opts *opts)
{
	struct batch batch = { .keys = keys, .values = values };

	return on_batch(BPF_MAP_UPDATE_BATCH, fd, batch, count, opts);
}

int bpf_map_delete_batch(int fd, const void *keys, __u32 *count,
			 const struct bpf_map_batch_opts *opts)
{
	return on_batch(BPF_MAP_DELETE_BATCH, fd, (struct batch){ .keys = keys }, count, opts);
}
