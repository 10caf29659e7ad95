/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * The calls of <bpf/bpf.h> on a loaded program: test runs, attaching without a link, and queries.
 */
#include "lowlevel/request.h"

int bpf_prog_test_run_opts(int prog_fd, struct bpf_test_run_opts *opts)
{
	BPF_REQUEST(request, test);
	union bpf_attr *attr = &request.attr;
	struct bpf_test_run_opts given;
	int err;

	if (options_accept(&given, opts, batch_size))
		return -EINVAL;
	attr->test.prog_fd = prog_fd;
	attr->test.data_in = pointer_to_u64(given.data_in);
	attr->test.data_size_in = given.data_size_in;
	attr->test.data_out = pointer_to_u64(given.data_out);
	attr->test.data_size_out = given.data_size_out;
	attr->test.ctx_in = pointer_to_u64(given.ctx_in);
	attr->test.ctx_size_in = given.ctx_size_in;
	attr->test.ctx_out = pointer_to_u64(given.ctx_out);
	attr->test.ctx_size_out = given.ctx_size_out;
	attr->test.repeat = given.repeat;
	attr->test.duration = given.duration;
	attr->test.flags = given.flags;
	attr->test.cpu = given.cpu;
	attr->test.batch_size = given.batch_size;
	err = call_bpf(BPF_PROG_TEST_RUN, &request);

	/* Output that does not fit gives ENOSPC, with the sizes that it needs. */
	options_write(opts, data_size_out, attr->test.data_size_out);
	options_write(opts, ctx_size_out, attr->test.ctx_size_out);
	options_write(opts, duration, attr->test.duration);
	options_write(opts, retval, attr->test.retval);
	return err;
}

static int change_attachment(enum bpf_cmd command, int prog_fd, int target,
			     enum bpf_attach_type type, const struct bpf_prog_attach_opts *given)
{
	BPF_REQUEST(request, expected_revision);
	union bpf_attr *attr = &request.attr;

	attr->target_fd = target;
	attr->attach_bpf_fd = prog_fd;
	attr->attach_type = type;
	attr->attach_flags = given->flags;
	attr->replace_bpf_fd = given->replace_fd;
	attr->expected_revision = given->expected_revision;
	return with_errno(place_relative(given->relative_fd, given->relative_id, &attr->relative_fd,
					 &attr->attach_flags)
				  ?: sys_bpf(command, &request));
}

int bpf_prog_attach_opts(int prog_fd, int target, enum bpf_attach_type type,
			 const struct bpf_prog_attach_opts *opts)
{
	struct bpf_prog_attach_opts given;

	if (options_accept(&given, opts, expected_revision))
		return -EINVAL;
	return change_attachment(BPF_PROG_ATTACH, prog_fd, target, type, &given);
}

int bpf_prog_attach(int prog_fd, int attachable_fd, enum bpf_attach_type type, unsigned int flags)
{
	struct bpf_prog_attach_opts given = { .flags = flags };

	return change_attachment(BPF_PROG_ATTACH, prog_fd, attachable_fd, type, &given);
}

int bpf_prog_detach_opts(int prog_fd, int target, enum bpf_attach_type type,
			 const struct bpf_prog_detach_opts *opts)
{
	struct bpf_prog_detach_opts given;

	if (options_accept(&given, opts, expected_revision))
		return -EINVAL;
	return change_attachment(BPF_PROG_DETACH, prog_fd, target, type,
				 &(struct bpf_prog_attach_opts){
					 .flags = given.flags,
					 .relative_fd = given.relative_fd,
					 .relative_id = given.relative_id,
					 .expected_revision = given.expected_revision,
				 });
}

int bpf_prog_detach(int attachable_fd, enum bpf_attach_type type)
{
	return bpf_prog_detach_opts(0, attachable_fd, type, NULL);
}

int bpf_prog_detach2(int prog_fd, int attachable_fd, enum bpf_attach_type type)
{
	return bpf_prog_detach_opts(prog_fd, attachable_fd, type, NULL);
}

int bpf_prog_query_opts(int target, enum bpf_attach_type type, struct bpf_prog_query_opts *opts)
{
	BPF_REQUEST(request, query);
	union bpf_attr *attr = &request.attr;
	struct bpf_prog_query_opts given;
	int err;

	if (options_accept(&given, opts, revision))
		return -EINVAL;
	attr->query.target_fd = target;
	attr->query.attach_type = type;
	attr->query.query_flags = given.query_flags;
	attr->query.count = given.count;
	attr->query.prog_ids = pointer_to_u64(given.prog_ids);
	attr->query.prog_attach_flags = pointer_to_u64(given.prog_attach_flags);
	attr->query.link_ids = pointer_to_u64(given.link_ids);
	attr->query.link_attach_flags = pointer_to_u64(given.link_attach_flags);
	err = call_bpf(BPF_PROG_QUERY, &request);

	options_write(opts, attach_flags, attr->query.attach_flags);
	options_write(opts, count, attr->query.count);
	options_write(opts, revision, attr->query.revision);
	return err;
}

int bpf_prog_query(int target_fd, enum bpf_attach_type type, __u32 query_flags, __u32 *attach_flags,
		   __u32 *prog_ids, __u32 *prog_cnt)
{
	LIBBPF_OPTS(bpf_prog_query_opts, opts, .query_flags = query_flags, .prog_ids = prog_ids,
		    .count = *prog_cnt);
	int err = bpf_prog_query_opts(target_fd, type, &opts);

	if (attach_flags)
		*attach_flags = opts.attach_flags;
	*prog_cnt = opts.count;
	return err;
}

int bpf_prog_bind_map(int prog_fd, int map_fd, const struct bpf_prog_bind_opts *opts)
{
	BPF_REQUEST(request, prog_bind_map);
	struct bpf_prog_bind_opts given;

	if (options_accept(&given, opts, flags))
		return -EINVAL;
	request.attr.prog_bind_map.prog_fd = prog_fd;
	request.attr.prog_bind_map.map_fd = map_fd;
	request.attr.prog_bind_map.flags = given.flags;
	return call_bpf(BPF_PROG_BIND_MAP, &request);
}

int bpf_prog_assoc_struct_ops(int prog_fd, int map_fd, struct bpf_prog_assoc_struct_ops_opts *opts)
{
	BPF_REQUEST(request, prog_assoc_struct_ops);
	struct bpf_prog_assoc_struct_ops_opts given;

	if (options_accept(&given, opts, flags))
		return -EINVAL;
	request.attr.prog_assoc_struct_ops.prog_fd = prog_fd;
	request.attr.prog_assoc_struct_ops.map_fd = map_fd;
	request.attr.prog_assoc_struct_ops.flags = given.flags;
	return call_bpf(BPF_PROG_ASSOC_STRUCT_OPS, &request);
}

int bpf_prog_stream_read(int prog_fd, __u32 stream_id, void *buf, __u32 buf_len,
			 struct bpf_prog_stream_read_opts *opts)
{
	BPF_REQUEST(request, prog_stream_read);
	struct bpf_prog_stream_read_opts given;

	if (options_accept(&given, opts, sz))
		return -EINVAL;
	request.attr.prog_stream_read.prog_fd = prog_fd;
	request.attr.prog_stream_read.stream_id = stream_id;
	request.attr.prog_stream_read.stream_buf = pointer_to_u64(buf);
	request.attr.prog_stream_read.stream_buf_len = buf_len;
	return call_bpf(BPF_PROG_STREAM_READ_BY_FD, &request);
}

int bpf_enable_stats(enum bpf_stats_type type)
{
	BPF_REQUEST(request, enable_stats);

	request.attr.enable_stats.type = type;
	return call_bpf_fd(BPF_ENABLE_STATS, &request);
}
