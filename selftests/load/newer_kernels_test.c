/* SPDX-License-Identifier: BSD-2-Clause */
/* What only the newest guest can do, done there for real. */
#include <bpf/bpf.h>

#include "harness/test.h"
#include "support/bare.h"
#include "support/objects.h"

static struct bpf_object *exclusive_to(const char *owner, const char *enabled)
{
	struct bpf_object *object = opened_fixture("load/cloned", NULL);

	need_kernel(6, 18, "exclusive maps");
	enable_only(object, enabled);
	ck_assert_int_eq(
		bpf_map__set_exclusive_program(map_in(object, "totals"), program_in(object, owner)),
		0);
	return object;
}

KERNEL_TEST(test_an_exclusive_map_serves_only_its_program)
{
	struct bpf_object *object = exclusive_to("adds_eight", "adds_eight");

	ck_assert_int_eq(bpf_object__load(object), 0);
	ck_assert_uint_eq(result_of(object, "adds_eight"), 8);
	assert_fails(bpf_object__load(exclusive_to("adds_eight", "adds_one")), EACCES);
}

KERNEL_TEST(test_an_exclusive_program_need_not_be_enabled)
{
	ck_assert_int_eq(bpf_object__load(exclusive_to("adds_eight", "traces")), 0);
}

KERNEL_TEST(test_a_stream_gives_what_the_program_printed_once)
{
	struct bpf_object *object = opened_fixture("load/cloned", NULL);
	struct bpf_program *prints = enable_only(object, "prints");
	char text[64] = "";

	need_kernel(7, 0, "bpf_stream_vprintk()");
	ck_assert_int_eq(bpf_object__load(object), 0);
	ck_assert_uint_eq(result_of(object, "prints"), 0);
	ck_assert_int_eq(
		bpf_prog_stream_read(bpf_program__fd(prints), BPF_STREAM_STDERR, text, 63, NULL),
		0);
	ck_assert_int_eq(
		bpf_prog_stream_read(bpf_program__fd(prints), BPF_STREAM_STDOUT, text, 63, NULL),
		11);
	assert_text(text, "7 and eight");
	ck_assert_int_eq(
		bpf_prog_stream_read(bpf_program__fd(prints), BPF_STREAM_STDOUT, text, 63, NULL),
		0);
}

KERNEL_TEST(test_a_program_jumps_through_its_table)
{
	struct bpf_object *object = opened_fixture("load/recent", NULL);

	need_kernel(6, 19, "instruction arrays");
	enable_only(object, "jumps");
	ck_assert_int_eq(bpf_object__load(object), 0);
	ck_assert_uint_eq(result_of(object, "jumps"), 2);
}

KERNEL_TEST(test_a_counted_fd_array_binds_its_maps)
{
	const struct bpf_insn insns[] = { insn_mov_imm(BPF_REG_0, 0), insn_exit() };
	const int maps[] = { bare_map(BPF_MAP_TYPE_ARRAY, 4, 4, 1),
			     bare_map(BPF_MAP_TYPE_HASH, 4, 4, 1) };
	LIBBPF_OPTS(bpf_prog_load_opts, options, .fd_array = maps, .fd_array_cnt = 2);
	struct bpf_prog_info info = {};
	int fd;

	need_kernel(6, 14, "fd_array_cnt");
	fd = bpf_prog_load(BPF_PROG_TYPE_SOCKET_FILTER, NULL, "GPL", insns, 2, &options);
	ck_assert_int_eq(bpf_prog_get_info_by_fd(fd, &info, &(__u32){ sizeof(info) }), 0);
	ck_assert_uint_eq(info.nr_map_ids, 2);
}

KERNEL_TEST(test_creating_a_map_has_a_log_where_the_kernel_keeps_one)
{
	char text[256] = "";
	LIBBPF_OPTS(bpf_log_opts, log, .buf = text, .size = sizeof(text), .level = 1,
		    .true_size = 9);
	LIBBPF_OPTS(bpf_map_create_opts, options, .map_extra = 1, .log_opts = &log);

	ck_assert_int_lt(bpf_map_create(BPF_MAP_TYPE_ARRAY, NULL, 4, 4, 1, &options), 0);
	assert_text(text, kernel_at_least(7, 2) ? "Invalid map_extra.\n" : "");
	ck_assert_uint_eq(log.true_size, *text ? strlen(text) + 1 : 0);
	options.map_extra = 0;
	ck_assert_int_ge(bpf_map_create(BPF_MAP_TYPE_ARRAY, NULL, 4, 4, 1, &options), 3);
	log.sz = 1;
	assert_fails(bpf_map_create(BPF_MAP_TYPE_ARRAY, NULL, 4, 4, 1, &options), EINVAL);
}
