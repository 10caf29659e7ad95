/* SPDX-License-Identifier: BSD-2-Clause */
/* An object's name, options and parts, and its programs' attributes. */
#include <limits.h>

#include "harness/test.h"
#include "insn/insn.h"
#include "kernel/version.h"
#include "support/objects.h"
#include "support/recording.h"

static const char *map_names(const struct bpf_object *object)
{
	const char *names = "";
	struct bpf_map *map;

	bpf_object__for_each_map(map, object)
		names = formatted("%s%s ", names, bpf_map__name(map));
	return names;
}

TEST(test_data_maps_are_named_after_the_object)
{
	LIBBPF_OPTS(bpf_object_open_opts, options, .object_name = "my-long-object-name");
	struct bpf_object *object = opened_fixture("object/handles", &options);

	assert_text(bpf_object__name(object), "my-long-object-");
	assert_text(
		map_names(object),
		"counts_with_a_long_name each_cpu ring nest shared my_long_.rodata .data.list my_long_.bss .bss.private ");
	ck_assert_ptr_eq(map_in(object, ".bss"), map_in(object, "my_long_.bss"));
	assert_text(bpf_object__name(opened_fixture("object/handles", NULL)), "handles");
}

TEST(test_programs_and_maps_are_walked_both_ways)
{
	struct bpf_object *object = opened_fixture("object/handles", NULL);
	struct bpf_object *other = opened_fixture("object/handles", NULL);

	ck_assert_ptr_eq(bpf_object__next_program(object, NULL), program_in(object, "multiply"));
	ck_assert_ptr_eq(bpf_object__prev_program(object, NULL), program_in(object, "custom"));
	ck_assert_ptr_null(bpf_object__prev_program(object, program_in(object, "multiply")));
	ck_assert_ptr_eq(bpf_object__prev_map(object, map_in(object, "ring")),
			 map_in(object, "each_cpu"));
	ck_assert_ptr_eq(bpf_object__prev_map(object, NULL), map_in(object, ".bss.private"));
	ck_assert_ptr_null(bpf_object__prev_map(object, bpf_object__next_map(object, NULL)));
	assert_fails_null(bpf_object__next_program(object, program_in(other, "custom")), EINVAL);
	assert_fails_null(bpf_object__next_map(object, map_in(other, "ring")), EINVAL);
	assert_fails_null(bpf_object__find_program_by_name(object, "absent"), ENOENT);
	assert_fails_null(bpf_object__find_map_by_name(object, "absent"), ENOENT);
	assert_fails(bpf_object__find_map_fd_by_name(object, "absent"), EINVAL);
}

TEST(test_bad_arguments_to_open_are_refused)
{
	LIBBPF_OPTS(bpf_object_open_opts, no_buffer, .kernel_log_size = 1);
	LIBBPF_OPTS(bpf_object_open_opts, long_path,
		    .btf_custom_path = formatted("%*s", PATH_MAX, ""));

	assert_fails_null(bpf_object__open_file(NULL, NULL), EINVAL);
	assert_fails_null(bpf_object__open_mem("", 0, NULL), EINVAL);
	assert_fails_null(bpf_object__open_file(fixture("object/handles"), &no_buffer), EINVAL);
	assert_fails_null(bpf_object__open_file(fixture("object/handles"), &long_path),
			  ENAMETOOLONG);
	bpf_object__close(NULL);
	bpf_object__close((struct bpf_object *)(long)-ENOENT);
}

TEST(test_a_programs_settings_reach_the_kernel_and_then_stay)
{
	struct bpf_object *object = opened_fixture("object/handles", NULL);
	struct bpf_program *program = program_in(object, "dormant");
	struct recording *recording = record_loading(object);
	const struct recorded_program *loaded;
	char log[128];
	size_t size;

	ck_assert(!bpf_program__autoload(program));
	assert_text(bpf_program__section_name(program), "tc");
	assert_fails(bpf_program__fd(program), ENOENT);
	ck_assert_uint_eq(bpf_object__kversion(object), kernel_version());
	bpf_map__set_pin_path(map_in(object, "shared"), NULL);
	bpf_program__set_ifindex(program, 4);
	ck_assert_int_eq(bpf_program__set_autoload(program, true) |
				 bpf_object__set_kversion(object, 77) |
				 bpf_program__set_type(program, BPF_PROG_TYPE_XDP) |
				 bpf_program__set_expected_attach_type(program, BPF_XDP) |
				 bpf_program__set_flags(program, BPF_F_ANY_ALIGNMENT) |
				 bpf_program__set_log_level(program, 2) |
				 bpf_program__set_log_buf(program, log, sizeof(log)) |
				 bpf_object__load(object),
			 0);

	loaded = recorded_program(recording, "dormant");
	ck_assert_int_eq(loaded->type, BPF_PROG_TYPE_XDP);
	ck_assert_int_eq(loaded->options.expected_attach_type, BPF_XDP);
	ck_assert_uint_eq(loaded->options.prog_flags, BPF_F_ANY_ALIGNMENT);
	ck_assert_uint_eq(loaded->options.prog_ifindex, 4);
	ck_assert_uint_eq(loaded->options.kern_version, 77);
	ck_assert_uint_eq(loaded->options.log_level, 2);
	ck_assert_ptr_eq(loaded->options.log_buf, log);
	ck_assert_int_eq(bpf_program__fd(program), loaded->fd);

	assert_fails(bpf_program__set_type(program, BPF_PROG_TYPE_KPROBE), EBUSY);
	assert_fails(bpf_program__set_flags(program, 0), EBUSY);
	assert_fails(bpf_program__set_log_buf(program, NULL, 0), EBUSY);
	assert_fails(bpf_program__set_insns(program, NULL, 0), EBUSY);
	assert_fails(bpf_program__set_autoload(program, false), EINVAL);
	assert_fails(bpf_object__set_kversion(object, 1), EINVAL);
	ck_assert_int_eq(bpf_program__get_type(program), bpf_program__type(program));
	ck_assert_int_eq(bpf_program__get_expected_attach_type(program), BPF_XDP);
	ck_assert_uint_eq(bpf_program__flags(program), BPF_F_ANY_ALIGNMENT);
	ck_assert_uint_eq(bpf_program__log_level(program), 2);
	ck_assert_ptr_eq(bpf_program__log_buf(program, &size), log);
	bpf_program__unload(program);
	assert_fails(bpf_program__fd(program), ENOENT);
}

static int set_up(struct bpf_program *program, long cookie)
{
	return cookie < 0 ? (int)cookie : bpf_program__set_autoload(program, true);
}

static int rewrite(struct bpf_program *program, struct bpf_prog_load_opts *options, long cookie)
{
	struct bpf_insn insns[] = { insn_mov_imm(BPF_REG_0, 0),
				    insn_mov_imm(BPF_REG_0, (int)cookie), insn_exit() };

	options->prog_flags |= BPF_F_SLEEPABLE;
	return bpf_program__set_insns(program, insns, ARRAY_SIZE(insns));
}

TEST(test_a_registered_handler_sets_up_and_rewrites_its_programs)
{
	LIBBPF_OPTS(libbpf_prog_handler_opts, handler, .cookie = 42, .prog_setup_fn = set_up,
		    .prog_prepare_load_fn = rewrite);
	int id = libbpf_register_prog_handler("mine+", BPF_PROG_TYPE_SYSCALL, 0, &handler);
	struct bpf_object *object = opened_fixture("object/handles", NULL);
	struct recording *recording = record_loading(object);

	ck_assert_int_gt(id, 0);
	ck_assert_int_eq(libbpf_unregister_prog_handler(id), 0);
	assert_fails(libbpf_unregister_prog_handler(id), ENOENT);
	assert_fails(libbpf_unregister_prog_handler(0), EINVAL);
	bpf_map__set_pin_path(map_in(object, "shared"), NULL);
	ck_assert_int_eq(bpf_object__load(object), 0);
	ck_assert_int_eq(recorded_program(recording, "custom")->type, BPF_PROG_TYPE_SYSCALL);
	ck_assert_uint_eq(recorded_program(recording, "custom")->options.prog_flags,
			  BPF_F_SLEEPABLE);
	ck_assert_int_eq(recorded_program(recording, "custom")->insns[1].imm, 42);

	handler.cookie = -EDOM;
	libbpf_register_prog_handler("mine/", BPF_PROG_TYPE_SYSCALL, 0, &handler);
	assert_fails_null(bpf_object__open(fixture("object/handles")), EDOM);
}

static int type_of(const char *section)
{
	enum bpf_attach_type attach_type;
	enum bpf_prog_type type;

	return libbpf_prog_type_by_name(section, &type, &attach_type) ?: (int)type;
}

TEST(test_registered_names_come_before_built_in_ones_and_the_fallback_last)
{
	libbpf_register_prog_handler("xdp", BPF_PROG_TYPE_LWT_IN, 0, NULL);
	libbpf_register_prog_handler("a/", BPF_PROG_TYPE_LWT_OUT, 0, NULL);
	libbpf_register_prog_handler("a+", BPF_PROG_TYPE_LWT_XMIT, 0, NULL);
	ck_assert_int_eq(type_of("xdp"), BPF_PROG_TYPE_LWT_IN);
	ck_assert_int_eq(type_of("a/b"), BPF_PROG_TYPE_LWT_OUT);
	ck_assert_int_eq(type_of("a"), BPF_PROG_TYPE_LWT_XMIT);
	ck_assert_int_eq(type_of("ab"), -ESRCH);
	ck_assert_int_gt(libbpf_register_prog_handler(NULL, BPF_PROG_TYPE_SYSCALL, 0, NULL), 0);
	assert_fails(libbpf_register_prog_handler(NULL, BPF_PROG_TYPE_XDP, 0, NULL), EBUSY);
	ck_assert_int_eq(type_of("ab"), BPF_PROG_TYPE_SYSCALL);
	ck_assert_int_eq(type_of("tc"), BPF_PROG_TYPE_SCHED_CLS);
}

TEST(test_a_kernel_version_of_zero_is_kept)
{
	struct bpf_object *object = opened_fixture("object/handles", NULL);
	struct recording *recording = record_loading(object);

	bpf_map__set_pin_path(map_in(object, "shared"), NULL);
	bpf_program__set_autoload(program_in(object, "dormant"), true);
	ck_assert_int_eq(bpf_object__set_kversion(object, 0), 0);
	ck_assert_uint_eq(bpf_object__kversion(object), 0);
	ck_assert_int_eq(bpf_object__load(object), 0);
	ck_assert_uint_eq(recorded_program(recording, "dormant")->options.kern_version, 0);
}
