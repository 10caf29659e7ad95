/* SPDX-License-Identifier: BSD-2-Clause */
/* The calls of <bpf/bpf.h> against a real kernel. */
#include <bpf/btf.h>
#include <bpf/libbpf.h>
#include <fcntl.h>

#include "base/compiler.h"
#include "harness/test.h"
#include "support/bare.h"

KERNEL_TEST(test_elements_are_stored_walked_and_removed)
{
	int fd = bare_map(BPF_MAP_TYPE_HASH, 4, 4, 2);
	int key = 1, value = 10, next = 0;

	ck_assert_int_eq(bpf_map_update_elem(fd, &key, &value, BPF_NOEXIST), 0);
	assert_fails(bpf_map_update_elem(fd, &key, &value, BPF_NOEXIST), EEXIST);
	ck_assert_int_eq(bpf_map_get_next_key(fd, NULL, &next), 0);
	ck_assert_int_eq(next, 1);
	assert_fails(bpf_map_get_next_key(fd, &next, &next), ENOENT);
	assert_fails(bpf_map_lookup_elem_flags(fd, &key, &next, BPF_F_LOCK), EINVAL);
	assert_fails(bpf_map_lookup_and_delete_elem_flags(fd, &key, &next, BPF_F_LOCK), EINVAL);
	assert_fails(bpf_map_delete_elem_flags(fd, &key, 1), EINVAL);
	if (kernel_at_least(5, 14))
		ck_assert_int_eq(bpf_map_lookup_and_delete_elem(fd, &key, &next), 0);
	else
		ck_assert(!bpf_map_lookup_elem(fd, &key, &next) && !bpf_map_delete_elem(fd, &key));
	ck_assert_int_eq(next, 10);
	assert_fails(bpf_map_lookup_elem(fd, &key, &next), ENOENT);
	assert_fails(bpf_map_delete_elem(fd, &key), ENOENT);
	ck_assert_int_eq(bpf_map_freeze(fd), 0);
	assert_fails(bpf_map_update_elem(fd, &key, &value, BPF_ANY), EPERM);
	assert_text(logged_text(), "");
}

KERNEL_TEST(test_batches_report_their_count_even_when_they_end)
{
	int fd = bare_map(BPF_MAP_TYPE_HASH, 4, 4, 8);
	int keys[8] = { 1, 2, 3 }, values[8] = { 10, 20, 30 };
	__u32 count = 3, next;

	ck_assert_int_eq(bpf_map_update_batch(fd, keys, values, &count, NULL), 0);
	count = 1;
	ck_assert_int_eq(bpf_map_delete_batch(fd, keys, &count, NULL), 0);
	count = 8;
	assert_fails(bpf_map_lookup_batch(fd, NULL, &next, keys, values, &count, NULL), ENOENT);
	ck_assert_uint_eq(count, 2);
	ck_assert_int_eq(values[0] + values[1], 50);
	count = 8;
	assert_fails(bpf_map_lookup_and_delete_batch(fd, NULL, &next, keys, values, &count, NULL),
		     ENOENT);
	ck_assert_uint_eq(count, 2);
	assert_fails(bpf_map_get_next_key(fd, NULL, keys), ENOENT);
}

static __u32 map_id(int fd)
{
	struct bpf_map_info info;
	__u32 size = sizeof(info);

	memset(&info, 0, sizeof(info));
	ck_assert_int_eq(bpf_map_get_info_by_fd(fd, &info, &size), 0);
	return info.id;
}

KERNEL_TEST(test_objects_are_found_by_path_and_by_id)
{
	LIBBPF_OPTS(bpf_get_fd_by_id_opts, read_only, .open_flags = BPF_F_RDONLY);
	int map = bare_map(BPF_MAP_TYPE_ARRAY, 4, 4, 1), zero = 0;
	int program = bare_program_returning(BPF_PROG_TYPE_XDP, XDP_PASS);
	__u32 next;

	ck_assert_int_eq(bpf_obj_pin(map, "/sys/fs/bpf/found_by_path"), 0);
	ck_assert_uint_eq(map_id(bpf_obj_get("/sys/fs/bpf/found_by_path")), map_id(map));
	ck_assert_int_eq(unlink("/sys/fs/bpf/found_by_path"), 0);

	ck_assert_int_eq(bpf_map_get_next_id(map_id(map) - 1, &next), 0);
	ck_assert_uint_eq(map_id(bpf_map_get_fd_by_id(next)), map_id(map));
	assert_fails(
		bpf_map_update_elem(bpf_map_get_fd_by_id_opts(next, &read_only), &zero, &zero, 0),
		EPERM);
	ck_assert_int_eq(bpf_prog_get_next_id(bare_program_id(program) - 1, &next), 0);
	ck_assert_uint_eq(bare_run(bpf_prog_get_fd_by_id(next), 1), XDP_PASS);
	ck_assert_int_eq(bpf_prog_bind_map(program, map, NULL), 0);
	ck_assert_int_ge(bpf_enable_stats(BPF_STATS_RUN_TIME), 3);
}

KERNEL_TEST(test_a_run_reports_the_room_that_its_output_needs)
{
	char in[64] = "", out[10];
	LIBBPF_OPTS(bpf_test_run_opts, opts, .data_in = in, .data_size_in = sizeof(in),
		    .data_out = out, .data_size_out = sizeof(out));

	assert_fails(
		bpf_prog_test_run_opts(bare_program_returning(BPF_PROG_TYPE_XDP, XDP_TX), &opts),
		ENOSPC);
	ck_assert_uint_eq(opts.data_size_out, 64);
	ck_assert_uint_eq(opts.retval, XDP_TX);
}

KERNEL_TEST(test_records_longer_than_the_kernel_knows_are_trimmed)
{
	const struct bpf_insn insns[] = { insn_mov_imm(BPF_REG_0, 2), insn_exit() };
	struct btf *btf = btf__new_empty();
	int prototype = btf__add_func_proto(btf, btf__add_int(btf, "int", 4, BTF_INT_SIGNED));
	__u32 function[] = { 0, btf__add_func(btf, "main", BTF_FUNC_GLOBAL, prototype), 0xbad };
	__u32 line[] = { 0, 1, 1, 7 << 10, 0xbad };
	LIBBPF_OPTS(bpf_prog_load_opts, opts, .func_info = function, .func_info_cnt = 1,
		    .func_info_rec_size = sizeof(function), .line_info = line, .line_info_cnt = 1,
		    .line_info_rec_size = sizeof(line));

	ck_assert_int_eq(btf__load_into_kernel(btf), 0);
	opts.prog_btf_fd = btf__fd(btf);
	ck_assert_uint_eq(
		bare_run(bpf_prog_load(BPF_PROG_TYPE_XDP, "x", "GPL", insns, 2, &opts), 1), 2);
	btf__free(btf);
}

KERNEL_TEST(test_programs_attach_to_a_cgroup_with_and_without_a_link)
{
	const enum bpf_attach_type hook = BPF_CGROUP_INET_EGRESS;
	int first = bare_program_returning(BPF_PROG_TYPE_CGROUP_SKB, 1);
	int second = bare_program_returning(BPF_PROG_TYPE_CGROUP_SKB, 1);
	int cgroup = open("/sys/fs/cgroup", O_RDONLY), link;
	LIBBPF_OPTS(bpf_link_update_opts, update, .flags = BPF_F_REPLACE, .old_prog_fd = first);
	struct bpf_link_info info;
	__u32 ids[2], count = 2, flags, size = sizeof(info);

	ck_assert_int_eq(bpf_prog_attach(first, cgroup, hook, BPF_F_ALLOW_MULTI), 0);
	ck_assert_int_eq(bpf_prog_query(cgroup, hook, 0, &flags, ids, &count), 0);
	ck_assert_int_eq(bpf_prog_detach2(first, cgroup, hook), 0);
	assert_fails(bpf_prog_detach(cgroup, hook), ENOENT);
	ck_assert_uint_eq(count, 1);
	ck_assert_uint_eq(ids[0], bare_program_id(first));
	ck_assert_uint_eq(flags, BPF_F_ALLOW_MULTI);

	link = bpf_link_create(first, cgroup, hook, NULL);
	ck_assert_int_eq(bpf_link_update(link, second, &update), 0);
	memset(&info, 0, sizeof(info));
	ck_assert_int_eq(bpf_link_get_info_by_fd(link, &info, &size), 0);
	ck_assert_uint_eq(info.prog_id, bare_program_id(second));
	ck_assert_int_eq(bpf_link_get_next_id(info.id - 1, ids), 0);
	ck_assert_int_eq(bpf_link_detach(bpf_link_get_fd_by_id(ids[0])), 0);
	ck_assert_int_eq(bpf_prog_query(cgroup, hook, 0, NULL, ids, &count), 0);
	ck_assert_uint_eq(count, 0);
}

KERNEL_TEST(test_a_raw_tracepoint_is_described_by_its_descriptor)
{
	int program = bare_program_returning(BPF_PROG_TYPE_RAW_TRACEPOINT, 0);
	int link = bpf_raw_tracepoint_open("task_rename", program);
	char name[8];
	__u32 length = sizeof(name), id, type;
	__u64 offset, address;

	assert_fails(
		bpf_task_fd_query(getpid(), link, 0, name, &length, &id, &type, &offset, &address),
		ENOSPC);
	ck_assert_str_eq(name, "task_re");
	ck_assert_uint_eq(length, strlen("task_rename"));
	ck_assert_uint_eq(id, bare_program_id(program));
	assert_fails(bpf_iter_create(link), EINVAL);
}

static int round_trip(void *original)
{
	struct btf *copy = NULL;
	struct bpf_btf_info info = {};
	__u32 size = sizeof(info);

	if (bpf_btf_get_info_by_fd(btf__fd(original), &info, &size) == 0)
		copy = btf__load_from_kernel_by_id(info.id);
	if (!copy)
		return -errno;
	ck_assert_str_eq(btf__name_by_offset(copy, btf__type_by_id(copy, 1)->name_off), "word");
	btf__free(copy);
	return 0;
}

KERNEL_TEST(test_btf_comes_back_out_of_the_kernel)
{
	struct btf *btf = btf__new_empty();

	btf__add_int(btf, "word", 4, 0);
	ck_assert_int_eq(btf__load_into_kernel(btf), 0);
	assert_fails(btf__load_into_kernel(btf), EEXIST);
	ck_assert_int_ge(sweep_allocations(round_trip, btf), 2);
	ck_assert_int_ge(sweep_calls(NULL, ENOMEM, round_trip, btf), 2);
	clear_log();
	assert_fails_null(btf__load_from_kernel_by_id(INT32_MAX), ENOENT);
	assert_no_warning();
	keep_capabilities(KEEP_BPF);
	assert_fails_null(btf__load_from_kernel_by_id(1), EPERM);
	assert_warning("BTF object 1", "CAP_SYS_ADMIN");
	btf__free(btf);
}

KERNEL_TEST(test_a_second_lock_in_a_struct_is_not_blamed_on_the_last_type)
{
	struct btf *btf = btf__new_empty();
	int word = btf__add_int(btf, "word", 4, 0);
	int lock = btf__add_struct(btf, "bpf_spin_lock", 4);

	btf__add_field(btf, "value", word, 0, 0);
	btf__add_struct(btf, "pair", 8);
	btf__add_field(btf, "first", lock, 0, 0);
	btf__add_field(btf, "second", lock, 32, 0);
	btf__add_typedef(btf, "innocent", word);
	/* Earlier kernels look at the fields only when a map is created. */
	if (kernel_at_least(6, 2)) {
		assert_fails(btf__load_into_kernel(btf), E2BIG);
		assert_lacks(logged_warnings(), "innocent");
		assert_warning("too many special fields", "one bpf_spin_lock");
	} else {
		ck_assert_int_eq(btf__load_into_kernel(btf), 0);
	}
	btf__free(btf);
}

KERNEL_TEST(test_refused_btf_is_told_by_type_and_member)
{
	struct btf *btf = btf__new_empty();
	int word = btf__add_int(btf, "word", 4, 0);

	btf__add_struct(btf, "pair", 4);
	btf__add_field(btf, "first", word, 0, 0);
	btf__add_field(btf, "not<valid>", word, 0, 0);
	assert_fails(btf__load_into_kernel(btf), EINVAL);
	assert_warning("the kernel refused the BTF (EINVAL)", "STRUCT pair", "not<valid>",
		       "Invalid name");
	keep_capabilities(KEEP_NOTHING);
	assert_fails(btf__load_into_kernel(btf), EPERM);
	assert_warning("CAP_BPF");
	btf__free(btf);
}
