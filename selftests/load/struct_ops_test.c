/* SPDX-License-Identifier: BSD-2-Clause */
/* Carrying struct_ops values over to the kernel's layout, and choosing the programs to load. */
#include <netinet/in.h>
#include <netinet/tcp.h>

#include "load/played_kernel.h"

#define POINTER(type, name) type name __attribute__((aligned(8)))

/* struct pump_ops___mine, as callers see it. */
struct shadow {
	POINTER(struct bpf_program *, start);
	POINTER(struct bpf_program *, stop);
	POINTER(struct bpf_program *, strat);
	POINTER(struct bpf_program *, owner);
	POINTER(int, rate);
};

/* The start of the played kernel's struct bpf_struct_ops_pump_ops. */
struct kernel_value {
	uint64_t references[2];
	char name[8];
	POINTER(unsigned long, stop);
	POINTER(unsigned long, start);
	POINTER(int, rate);
};

static struct played_kernel kernel;

static struct shadow *open_pump(void)
{
	size_t size;

	kernel = play_kernel_for("load/struct_ops", NULL);
	return bpf_map__initial_value(map_in(kernel.object, "pump"), &size);
}

static const char *loaded_programs(void)
{
	const char *names = "";

	ck_assert_int_eq(bpf_object__load(kernel.object), 0);
	vector_for_each(program, &kernel.recording->programs)
		names = formatted("%s%s:%d ", names, program->name,
				  program->options.expected_attach_type);
	return names;
}

TEST(test_members_move_to_where_the_kernel_has_them)
{
	const struct kernel_value *value;
	const struct recorded_map *map;

	open_pump()->rate = 9;
	assert_text(loaded_programs(), "start:2 stop:1 ");
	map = recorded_map(kernel.recording, "pump");
	ck_assert_uint_eq(map->definition.value_size, 64);
	ck_assert_uint_eq(map->options.btf_vmlinux_value_type_id,
			  id_in(kernel.vmlinux, "bpf_struct_ops_pump_ops"));
	ck_assert_uint_eq(recorded_program(kernel.recording, "stop")->options.attach_btf_id,
			  id_in(kernel.vmlinux, "pump_ops"));

	value = map_in(kernel.object, "pump")->struct_ops.bytes;
	assert_text(value->name, "pump");
	ck_assert_int_eq(value->rate, 9);
	ck_assert_uint_eq(value->start, recorded_program(kernel.recording, "start")->fd);
	ck_assert_uint_eq(value->stop, recorded_program(kernel.recording, "stop")->fd);
}

TEST(test_a_program_is_loaded_exactly_when_a_created_map_holds_it)
{
	struct shadow *shadow = open_pump();

	shadow->stop = program_in(kernel.object, "stray");
	assert_text(loaded_programs(), "start:2 stray:1 ");

	open_pump()->start = NULL;
	assert_text(loaded_programs(), "stop:1 ");

	open_pump()->start = NULL;
	bpf_map__set_autocreate(map_in(kernel.object, "spare"), true);
	assert_text(loaded_programs(), "start:2 stop:1 spare_stop:1 ");
}

TEST(test_an_enabled_program_must_be_in_a_map)
{
	open_pump();
	bpf_program__set_autoload(program_in(kernel.object, "stray"), true);
	assert_fails(bpf_object__load(kernel.object), EINVAL);
	assert_warning("prog 'stray': failed to load", "no struct_ops map");
}

TEST(test_a_map_s_program_cannot_be_switched_off_after_prepare)
{
	open_pump();
	ck_assert_int_eq(bpf_object__prepare(kernel.object), 0);
	bpf_program__set_autoload(program_in(kernel.object, "stop"), false);
	assert_fails(bpf_object__load(kernel.object), EINVAL);
	assert_warning("map 'pump'", "prog 'stop' was switched off");
}

TEST(test_a_program_implements_one_member_only)
{
	struct shadow *shadow = open_pump();

	shadow->stop = shadow->start;
	assert_fails(bpf_object__load(kernel.object), EINVAL);
	assert_warning("map 'pump'", "member 'stop'", "prog 'start'", "another member");
}

TEST(test_a_pointer_needs_a_program_and_a_member_to_take_it)
{
	struct shadow *shadow = open_pump();

	shadow->strat = program_in(kernel.object, "stray");
	assert_fails(bpf_object__load(kernel.object), ENOTSUP);
	assert_warning("member 'strat'", "did you mean 'start'?");

	shadow = open_pump();
	shadow->owner = program_in(kernel.object, "stray");
	assert_fails(bpf_object__load(kernel.object), ENOTSUP);
	assert_warning("member 'owner'", "not a function pointer in the kernel");

	shadow = open_pump();
	shadow->start = (struct bpf_program *)shadow;
	assert_fails(bpf_object__load(kernel.object), ENOTSUP);
	assert_warning("member 'start'", "one of this object's struct_ops programs");
}

static void assert_refused(const char *map, int code, const char *cause)
{
	open_pump();
	bpf_map__set_autocreate(map_in(kernel.object, map), true);
	assert_fails(bpf_object__load(kernel.object), code);
	assert_warning(map, cause);
}

TEST(test_a_struct_that_differs_from_the_kernel_s_is_told_how)
{
	assert_refused("wide", ENOTSUP, "its size is 4 in the kernel, not 8");
	assert_refused("array", ENOTSUP, "its kind is int in the kernel, not array");
	assert_refused("bits", ENOTSUP, "bit-field");
	assert_refused("misspelt", ESRCH, "did you mean 'pump_ops'?");
}

static void connect_with(const char *algorithm)
{
	struct sockaddr_in address = { AF_INET, .sin_addr.s_addr = htonl(INADDR_LOOPBACK) };
	socklen_t size = sizeof(address);
	auto_close int server = socket(AF_INET, SOCK_STREAM, 0);
	auto_close int client = socket(AF_INET, SOCK_STREAM, 0);

	ck_assert_int_eq(bind(server, (struct sockaddr *)&address, size), 0);
	ck_assert_int_eq(listen(server, 1), 0);
	ck_assert_int_eq(getsockname(server, (struct sockaddr *)&address, &size), 0);
	ck_assert_int_eq(
		setsockopt(client, IPPROTO_TCP, TCP_CONGESTION, algorithm, strlen(algorithm)), 0);
	ck_assert_int_eq(connect(client, (struct sockaddr *)&address, size), 0);
}

KERNEL_TEST(test_a_congestion_control_runs_and_calls_a_module_s_kfunc)
{
	struct bpf_object *object = opened_fixture("load/struct_ops_tcp", NULL);
	struct bpf_map *map = map_in(object, "counting");
	const uint32_t *globals;
	struct bpf_link *link;
	size_t size;

	need_kernel(5, 16, "the kfuncs of modules");
	shell("modprobe tcp_dctcp && ip link set lo up");
	memcpy(bpf_map__initial_value(map, &size), "counting", sizeof("counting"));
	ck_assert_int_eq(bpf_object__load(object), 0);
	link = bpf_map__attach_struct_ops(map);
	ck_assert_ptr_nonnull(link);
	connect_with("counting");
	connect_with("counting");
	ck_assert_int_eq(bpf_link__destroy(link), 0);

	globals = bpf_map__initial_value(map_in(object, ".bss"), &size);
	ck_assert_uint_eq(globals[0], 2);
	/* Without congestion, DCTCP keeps the initial window. */
	ck_assert_uint_eq(globals[1], 10);
}
