/* SPDX-License-Identifier: BSD-2-Clause */
/* Generating loaders, which takes no privileges and no kernel. */
#include "base/compiler.h"
#include "gen/loader.h"
#include "insn/insn.h"

static bool refuse_bpf(struct system_call *call, void *context maybe_unused)
{
	ck_assert_str_ne(call->name, "bpf");
	return false;
}

TEST(test_generating_asks_the_kernel_nothing_and_opens_nothing)
{
	int descriptors = open_descriptors();
	struct loader *loader;

	intercept_calls(refuse_bpf, NULL);
	loader = make_loader("gen/light", false);
	assert_descriptors(descriptors);
	assert_no_warning();
	ck_assert_ptr_nonnull(
		memmem(loader->made.data, loader->made.data_sz, "btf_trace_sys_enter", 20));
	ck_assert_int_eq(bpf_map__fd(map_in(loader->object, "ring")), -1);
}

TEST(test_the_same_object_gives_the_same_loader)
{
	const struct gen_loader_opts *first = &make_loader("gen/light", false)->made;
	const struct gen_loader_opts *second = &make_loader("gen/light", false)->made;

	ck_assert_uint_eq(first->data_sz, second->data_sz);
	ck_assert_uint_eq(first->insns_sz, second->insns_sz);
	ck_assert_mem_eq(first->data, second->data, first->data_sz);
	ck_assert_mem_eq(first->insns, second->insns, first->insns_sz);
}

static struct bpf_insn insn_of(const struct loader *loader, size_t index, bool big_endian)
{
	struct bpf_insn insn;

	memcpy(&insn, loader->made.insns + index * INSN_SIZE, INSN_SIZE);
	if (big_endian != HOST_IS_BIG_ENDIAN)
		insn_swap(&insn);
	return insn;
}

#define assert_data_has(loader, bytes)                                                             \
	ck_assert_ptr_nonnull(                                                                     \
		memmem((loader)->made.data, (loader)->made.data_sz, bytes, sizeof(bytes) - 1))

TEST(test_a_loader_has_its_objects_byte_order)
{
	struct loader *little = make_loader("gen/light.little", false);
	struct loader *big = make_loader("gen/light.big", false);

	/*
	 * The attributes of `outer`; the BTF's header; "call bpf_get_current_task"; and `r6 = r1`.
	 */
	assert_data_has(little, "\14\0\0\0\4\0\0\0\4\0\0\0\4\0\0\0");
	assert_data_has(big, "\0\0\0\14\0\0\0\4\0\0\0\4\0\0\0\4");
	assert_data_has(little, "\x9f\xeb\1\0\30\0\0\0");
	assert_data_has(big, "\xeb\x9f\1\0\0\0\0\30");
	assert_data_has(little, "\x85\0\0\0\43\0\0\0");
	assert_data_has(big, "\x85\0\0\0\0\0\0\43");
	ck_assert_mem_eq(little->made.insns, "\xbf\x16", 2);
	ck_assert_mem_eq(big->made.insns, "\xbf\x61", 2);

	ck_assert_uint_eq(big->made.insns_sz, little->made.insns_sz);
	for (size_t i = 0; i < big->made.insns_sz / INSN_SIZE; i++) {
		struct bpf_insn one = insn_of(little, i, false), other = insn_of(big, i, true);

		ck_assert(one.code == other.code && one.off == other.off &&
			  one.dst_reg == other.dst_reg && one.src_reg == other.src_reg);
	}
}

TEST(test_what_a_loader_cannot_do_is_named)
{
	assert_fails(bpf_object__load(open_loader("gen/small.tail", false)->object), ENOTSUP);
	assert_warning("map 'callees'", "program array with initial values", "ordinary skeleton");
	clear_log();
	assert_fails(bpf_object__load(open_loader("gen/small.maps", false)->object), E2BIG);
	assert_warning("too many maps", "it has 66, and the limit is 64");
}

TEST(test_a_descriptor_cannot_go_into_a_loader)
{
	struct bpf_object *object = open_loader("gen/light", false)->object;
	struct bpf_program *program = program_in(object, "on_entry");

	ck_assert_int_eq(bpf_program__set_attach_target(program, 1, NULL), 0);
	assert_fails(bpf_object__load(object), ENOTSUP);
	assert_warning("prog 'on_entry'", "its target is a descriptor");
}

TEST(test_what_a_loader_would_get_wrong_is_refused)
{
	struct bpf_object *object = open_loader("gen/light", false)->object;

	ck_assert_int_eq(bpf_map__set_pin_path(bpf_object__next_map(object, NULL), "/sys/fs/bpf/x"),
			 0);
	assert_fails(bpf_object__load(object), ENOTSUP);
	assert_warning("neither make nor reuse its pin");

	clear_log();
	assert_fails(bpf_object__load(open_loader("gen/elsewhere.module", false)->object), ENOTSUP);
	assert_warning("cannot attach to 'xfs:xfs_create'", "leave the module out");

	clear_log();
	assert_fails(bpf_object__load(open_loader("gen/elsewhere.gap", false)->object), ENOTSUP);
	assert_warning("prog 'first'", "the descriptor of 'second'");
}

TEST(test_a_loader_s_perf_event_array_suits_any_machine)
{
	struct bpf_object *object = open_loader("gen/elsewhere", false)->object;

	ck_assert_int_eq(bpf_object__load(object), 0);
	ck_assert_uint_eq(bpf_map__max_entries(map_in(object, "events")), 8192);
}

TEST(test_the_generator_checks_its_arguments)
{
	struct loader *loader = open_loader("gen/small", false);
	struct gen_loader_opts empty = {};

	assert_fails(bpf_object__gen_loader(NULL, &loader->made), EINVAL);
	assert_fails(bpf_object__gen_loader(loader->object, NULL), EFAULT);
	assert_fails(bpf_object__gen_loader(loader->object, &empty), EINVAL);
	ck_assert_int_eq(bpf_object__load(loader->object), 0);
	assert_fails(bpf_object__gen_loader(loader->object, &loader->made), EINVAL);
}

static int generate(void *path)
{
	LIBBPF_OPTS(gen_loader_opts, made, .gen_hash = true);
	struct bpf_object *object = bpf_object__open(path);
	int err =
		object ? bpf_object__gen_loader(object, &made) ?: bpf_object__load(object) : -errno;

	ck_assert(!made.insns == !!err);
	bpf_object__close(object);
	return err;
}

TEST(test_generating_survives_any_failed_allocation_or_call)
{
	void *path = (void *)fixture("gen/light");

	ck_assert_int_gt(sweep_allocations(generate, path), 10);
	ck_assert_int_gt(sweep_calls(NULL, ENOMEM, generate, path), 2);
	ck_assert_int_eq(sweep_calls("open", EMFILE, generate, path), 1);
}
