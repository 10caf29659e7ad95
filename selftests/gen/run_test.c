/* SPDX-License-Identifier: BSD-2-Clause */
/* Generated loaders, run by the kernel. */
#include "gen/loader.h"

/* The context of progs/light.bpf.c. */
struct light {
	struct bpf_loader_ctx header;
	struct bpf_map_desc inner, outer, ring, data, rodata, bss, kconfig;
	struct bpf_prog_desc report, on_entry, on_syscall;
};

struct small {
	struct bpf_loader_ctx header;
	struct bpf_map_desc rodata, data;
	struct bpf_prog_desc programs[33];
};

static int run_loader(const struct loader *loader, struct bpf_loader_ctx *context, size_t size)
{
	struct bpf_load_and_run_opts options = {
		.ctx = context,
		.data = loader->made.data,
		.data_sz = loader->made.data_sz,
		.insns = loader->made.insns,
		.insns_sz = loader->made.insns_sz,
	};

	need_kernel(5, 14, "light skeletons");
	context->sz = size;
	return bpf_load_and_run(&options);
}

#define load_into(context, loader) run_loader(loader, &(context)->header, sizeof(*(context)))

static int run(int program)
{
	LIBBPF_OPTS(bpf_test_run_opts, options);

	ck_assert_int_eq(bpf_prog_test_run_opts(program, &options), 0);
	return (int)options.retval;
}

static const int64_t *results_of(const struct light *light)
{
	static int64_t results[8];

	ck_assert_int_eq(bpf_map_lookup_elem(light->bss.map_fd, &(int){ 0 }, results), 0);
	return results;
}

/* An early line of a file that is slow to read. */
static uint64_t start_of_kernel(void)
{
	return strtoull(shell("grep -m1 ' _stext$' /proc/kallsyms"), NULL, 16);
}

KERNEL_TEST(test_a_loader_does_all_that_a_load_does)
{
	struct loader *loader = make_loader("gen/light", false);
	int descriptors = open_descriptors();
	struct light light = {};
	const int64_t *results;

	ck_assert_int_eq(load_into(&light, loader), 0);
	assert_descriptors(descriptors + 7 + 3);
	ck_assert_int_eq(bpf_map_update_elem(light.inner.map_fd, &(int){ 0 }, &(int){ 9 }, 0), 0);
	ck_assert_int_eq(run(light.report.prog_fd), 1);

	results = results_of(&light);
	ck_assert_int_eq(results[0], 5 * 7);
	ck_assert_int_eq(results[1], 9);
	ck_assert_int_eq(results[2], getpid());
	ck_assert_int_eq(results[3], 65536);
	ck_assert_int_eq(results[4], atoi(shell("uname -r")));
	ck_assert_uint_eq(results[5], start_of_kernel());
	ck_assert_int_eq(results[6], 0);
	ck_assert_int_eq(results[7], 0);
	assert_fails(bpf_map_update_elem(light.rodata.map_fd, &(int){ 0 }, &(int){ 1 }, 0), EPERM);

	ck_assert_int_gt(skel_raw_tracepoint_open(NULL, light.on_entry.prog_fd), 0);
	run(light.on_entry.prog_fd);
	ck_assert_int_eq(results_of(&light)[0], 101);
}

KERNEL_TEST(test_the_context_overrides_sizes_and_values)
{
	const int variable = 11, constant = 13;
	struct light light = {
		.ring.max_entries = 131072,
		.data.initial_value = (uintptr_t)&variable,
		.rodata.initial_value = (uintptr_t)&constant,
	};

	ck_assert_int_eq(load_into(&light, make_loader("gen/light", false)), 0);
	run(light.report.prog_fd);
	ck_assert_int_eq(results_of(&light)[0], 11 * 13);
	ck_assert_int_eq(results_of(&light)[3], 131072);
}

KERNEL_TEST(test_in_the_kernel_values_are_read_from_its_memory)
{
	struct loader *loader = make_loader("gen/small", false);
	struct small small = { .rodata.initial_value = start_of_kernel() };

	assert_fails(load_into(&small, loader), EFAULT);
	small.header.flags = BPF_SKEL_KERNEL;
	ck_assert_int_eq(load_into(&small, loader), 0);
}

KERNEL_TEST(test_a_loader_finds_kfuncs_and_targets_in_modules)
{
	const char packet[64] = {};
	LIBBPF_OPTS(bpf_test_run_opts, options, .data_in = packet, .data_size_in = sizeof(packet));
	struct loader *loader = make_loader("gen/module", false);
	struct {
		struct bpf_loader_ctx header;
		struct bpf_prog_desc look_up, on_packet;
	} context = {};
	int descriptors;

	shell("modprobe nf_conntrack");
	descriptors = open_descriptors();
	ck_assert_int_eq(load_into(&context, loader), 0);
	assert_descriptors(descriptors + 2);
	ck_assert_int_eq(bpf_prog_test_run_opts(context.look_up.prog_fd, &options), 0);
	ck_assert_int_eq(options.retval, EPROTO);
}

KERNEL_TEST(test_a_loader_that_fails_leaves_nothing)
{
	struct loader *absent = make_loader("gen/small.absent", false);
	struct loader *sound = make_loader("gen/small", false);
	int descriptors = open_descriptors();
	struct small small = {};

	assert_fails(load_into(&small, absent), ENOENT);
	small.data.initial_value = 1;
	assert_fails(load_into(&small, sound), EFAULT);
	assert_descriptors(descriptors);
	ck_assert(!small.rodata.map_fd && !small.data.map_fd && !small.programs[0].prog_fd);
}

KERNEL_TEST(test_a_map_that_is_not_created_keeps_its_entry_and_a_program_does_not)
{
	struct loader *loader = open_loader("gen/light", false);
	struct light light = {};

	bpf_map__set_autocreate(map_in(loader->object, "ring"), false);
	bpf_program__set_autoload(program_in(loader->object, "report"), false);
	ck_assert_int_eq(bpf_object__load(loader->object), 0);
	ck_assert_int_eq(load_into(&light, loader), 0);
	ck_assert(light.outer.map_fd > 0 && !light.ring.map_fd && light.kconfig.map_fd > 0);
	ck_assert(light.report.prog_fd > 0 && light.on_entry.prog_fd > 0 &&
		  !light.on_syscall.prog_fd);
}

KERNEL_TEST(test_many_programs_each_get_their_descriptor)
{
	struct loader *loader = make_loader("gen/small.programs", false);
	struct small small = {};

	ck_assert_int_eq(load_into(&small, loader), 0);
	for (int i = 0; i < 32; i++)
		ck_assert_int_eq(run(small.programs[1 + i].prog_fd), i);
}

KERNEL_TEST(test_the_verifiers_log_goes_to_the_context)
{
	enum { SIZE = 1 << 20 };
	char *log = keep_until_end(calloc(1, SIZE));
	struct small small = {
		.header = { .log_level = 2, .log_size = SIZE, .log_buf = (uintptr_t)log }
	};

	ck_assert_int_eq(load_into(&small, make_loader("gen/small", false)), 0);
	assert_contains(log, "product *= factor;");
}

KERNEL_TEST(test_a_loader_that_is_to_be_signed_ignores_the_context)
{
	const int variable = 11;
	struct light light = { .ring.max_entries = 131072,
			       .data.initial_value = (uintptr_t)&variable };

	ck_assert_int_eq(load_into(&light, make_loader("gen/light", true)), 0);
	run(light.report.prog_fd);
	ck_assert_int_eq(results_of(&light)[0], 5 * 7);
	ck_assert_int_eq(results_of(&light)[3], 65536);
}

KERNEL_TEST(test_a_loader_gives_each_cpu_the_initial_value)
{
	const int values[2] = { 6, 20 };
	struct {
		struct bpf_loader_ctx header;
		struct bpf_map_desc percpu, more;
		struct bpf_prog_desc count;
	} context = { .percpu.initial_value = (uintptr_t)values };

	need_kernel(7, 3, "per-CPU variables");
	ck_assert_int_eq(load_into(&context, make_loader("load/percpu", false)), 0);
	for (int cpu = 0; cpu < 2; cpu++) {
		move_to_cpu(cpu);
		ck_assert_int_eq(run(context.count.prog_fd), 126);
	}
}

KERNEL_TEST(test_a_loader_tells_of_its_steps_if_the_object_has_a_log_level)
{
	LIBBPF_OPTS(bpf_object_open_opts, options, .kernel_log_level = 1);
	struct loader loader = { opened_fixture("gen/small.absent", &options),
				 { .sz = sizeof(loader.made) } };
	struct small small = {};
	const char *trace;

	ck_assert_int_eq(bpf_object__gen_loader(loader.object, &loader.made), 0);
	ck_assert_int_eq(bpf_object__load(loader.object), 0);
	assert_fails(load_into(&small, &loader), ENOENT);
	trace = shell("cat /sys/kernel/tracing/trace; echo >/sys/kernel/tracing/trace");
	assert_contains(trace, "loader: freeze map 'small.rodata': 0");
	assert_matches(trace, "loader: load prog 'multiply': [0-9]+$");
	assert_contains(trace, "loader: find 'no_such_function': -2");
}
