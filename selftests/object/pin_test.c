/* SPDX-License-Identifier: BSD-2-Clause */
/* Pins: by name, one at a time, and a whole object's. */
#include <sched.h>
#include <sys/mount.h>

#include <bpf/bpf.h>

#include "harness/test.h"
#include "object/pin.h"
#include "support/objects.h"

#define ROOT "/sys/fs/bpf"

/* A file system of the test's own, which goes with its process. */
static void start_without_pins(void)
{
	ck_assert_int_eq(unshare(CLONE_NEWNS), 0);
	ck_assert_int_eq(mount(NULL, "/", NULL, MS_REC | MS_PRIVATE, NULL), 0);
	ck_assert_int_eq(mount("bpf", ROOT, "bpf", 0, NULL), 0);
}

static bool is_pinned(const char *relative)
{
	return access(formatted(ROOT "/%s", relative), F_OK) == 0;
}

static __u32 id_of(const struct bpf_map *map)
{
	struct bpf_map_info info = {};
	__u32 size = sizeof(info);

	ck_assert_int_eq(bpf_map_get_info_by_fd(bpf_map__fd(map), &info, &size), 0);
	return info.id;
}

TEST(test_a_name_cannot_lead_out_of_the_pin_root)
{
	static const char *const names[] = { "../up", "a/b", "..", ".", "" };
	char path[PATH_MAX];
	DIAG(diag);

	for (size_t i = 0; i < ARRAY_SIZE(names); i++)
		ck_assert_int_eq(pin_path_join(path, ROOT, names[i], &diag), -EINVAL);
	ck_assert_int_eq(pin_path_join(path, formatted("%*s", PATH_MAX, ""), "x", &diag),
			 -ENAMETOOLONG);
}

KERNEL_TEST(test_a_map_pinned_by_name_is_reused_unless_it_differs)
{
	LIBBPF_OPTS(bpf_object_open_opts, options, .pin_root_path = ROOT "/app");
	struct bpf_object *objects[3];

	start_without_pins();
	for (size_t i = 0; i < ARRAY_SIZE(objects); i++)
		objects[i] = opened_fixture("object/handles", &options);
	assert_text(bpf_map__pin_path(map_in(objects[0], "shared")), ROOT "/app/shared");
	ck_assert_int_eq(bpf_object__load(objects[0]), 0);
	ck_assert_int_eq(bpf_object__load(objects[1]), 0);
	ck_assert(bpf_map__is_pinned(map_in(objects[1], "shared")));
	ck_assert_uint_eq(id_of(map_in(objects[1], "shared")), id_of(map_in(objects[0], "shared")));
	assert_logged("map 'shared': pinned at '" ROOT "/app/shared'\n");
	assert_logged("map 'shared': reused from the pin '" ROOT "/app/shared'\n");

	bpf_map__set_max_entries(map_in(objects[2], "shared"), 3);
	assert_fails(bpf_object__load(objects[2]), EINVAL);
	assert_warning("map 'shared'", "max_entries is 2 there and 3 here", "remove the pin");
	ck_assert(is_pinned("app/shared"));
}

KERNEL_TEST(test_a_failed_load_removes_only_the_pins_that_it_made)
{
	struct bpf_object *object = opened_fixture("object/handles", NULL);
	int descriptors;

	start_without_pins();
	loaded_fixture("object/handles");
	descriptors = open_descriptors();
	bpf_map__set_pin_path(map_in(object, "ring"), ROOT "/ring");
	enable_only(object, "custom");
	assert_fails(bpf_object__load(object), EINVAL);
	ck_assert(is_pinned("shared") && !is_pinned("ring"));
	/* Its BTF stays until the object is closed. */
	assert_descriptors(descriptors + 1);
}

KERNEL_TEST(test_a_failed_load_unpins_a_callers_map_but_leaves_the_callers_pin)
{
	struct bpf_object *object = opened_fixture("object/handles", NULL);
	struct bpf_map *ring = map_in(object, "ring");

	start_without_pins();
	ck_assert_int_eq(
		bpf_map__reuse_fd(ring,
				  bpf_map__fd(map_in(loaded_fixture("object/handles"), "ring"))),
		0);
	bpf_map__set_pin_path(ring, ROOT "/ring");
	enable_only(object, "custom");
	ck_assert_int_eq(bpf_object__prepare(object), 0);
	ck_assert_int_eq(bpf_map__pin(map_in(object, "each_cpu"), ROOT "/each_cpu"), 0);
	ck_assert(is_pinned("ring"));
	assert_fails(bpf_object__load(object), EINVAL);
	ck_assert(is_pinned("each_cpu") && !is_pinned("ring"));
}

static bool pin_first(struct system_call *call, void *context)
{
	bool *raced = context;

	if (!*raced && strcmp(call->name, "bpf") == 0 && call->arguments[0] == BPF_OBJ_PIN) {
		*raced = true;
		loaded_fixture("object/handles");
	}
	return false;
}

KERNEL_TEST(test_losing_the_race_for_a_pin_reuses_the_winners_map)
{
	bool raced = false;
	struct bpf_object *loser;

	start_without_pins();
	intercept_calls(pin_first, &raced);
	loser = loaded_fixture("object/handles");
	ck_assert(raced);
	ck_assert_uint_eq(id_of(map_in(loser, "shared")),
			  id_of(map_in(loaded_fixture("object/handles"), "shared")));
}

KERNEL_TEST(test_a_map_has_one_pin_in_a_bpf_file_system)
{
	struct bpf_object *object;
	struct bpf_map *ring;

	start_without_pins();
	object = loaded_fixture("object/handles");
	ring = map_in(object, "ring");
	assert_fails(bpf_map__pin(ring, NULL), EINVAL);
	clear_log();
	assert_fails(bpf_map__pin(ring, temp_path("new/ring")), EINVAL);
	assert_warning("not in a BPF file system", "mount -t bpf");
	ck_assert_int_eq(access(temp_path("new"), F_OK), -1);
	assert_fails(bpf_map__pin(ring, ROOT "/a.b"), EPERM);
	assert_warning("no dot");
	assert_fails(bpf_map__pin(ring, ROOT "/a/b/ring"), ENOENT);
	assert_fails(bpf_map__pin(ring, ROOT "/shared"), EEXIST);
	ck_assert_int_eq(bpf_map__pin(ring, ROOT "/a/ring"), 0);
	ck_assert_int_eq(bpf_map__pin(ring, ROOT "/a/ring"), 0);
	assert_fails(bpf_map__pin(ring, ROOT "/other"), EINVAL);
	assert_fails(bpf_map__unpin(ring, ROOT "/other"), EINVAL);
	ck_assert_int_eq(bpf_map__unpin(ring, NULL), 0);
	ck_assert(!is_pinned("a/ring") && !bpf_map__is_pinned(ring));

	ck_assert_int_eq(bpf_map__unpin(map_in(object, "shared"), NULL), 0);
	ck_assert_int_eq(bpf_program__pin(program_in(object, "multiply"), ROOT "/shared"), 0);
	clear_log();
	assert_fails(bpf_object__load(opened_fixture("object/handles", NULL)), EINVAL);
	assert_warning("not a map");
	ck_assert_int_eq(bpf_program__unpin(program_in(object, "multiply"), ROOT "/shared"), 0);
}

static struct bpf_object *with_custom_program(bool loaded)
{
	struct bpf_object *object = opened_fixture("object/handles", NULL);

	bpf_map__set_pin_path(map_in(object, "shared"), NULL);
	bpf_map__set_autocreate(map_in(object, "nest"), false);
	bpf_program__set_autoload(program_in(object, "dormant"), true);
	bpf_program__set_type(program_in(object, "custom"), BPF_PROG_TYPE_SOCKET_FILTER);
	bpf_program__set_autoload(program_in(object, "custom"), loaded);
	assert_fails(bpf_object__pin_maps(object, ROOT), ENOENT);
	assert_fails(bpf_object__pin_programs(object, ROOT), ENOENT);
	ck_assert_int_eq(bpf_object__load(object), 0);
	return object;
}

KERNEL_TEST(test_an_object_is_pinned_wholly_or_not_at_all)
{
	struct bpf_object *object = with_custom_program(false);

	start_without_pins();
	assert_fails(bpf_object__pin(object, ROOT "/all"), EINVAL);
	ck_assert_int_eq(rmdir(ROOT "/all"), 0);
	ck_assert_ptr_null(bpf_map__pin_path(map_in(object, "ring")));

	object = with_custom_program(true);
	ck_assert_int_eq(bpf_object__pin(object, ROOT "/all"), 0);
	ck_assert(is_pinned("all/handles_bss") && is_pinned("all/_data_list") &&
		  is_pinned("all/custom"));
	ck_assert(!is_pinned("all/nest"));
	ck_assert_int_eq(bpf_object__unpin_programs(object, ROOT "/all"), 0);
	ck_assert_int_eq(bpf_object__unpin_maps(object, NULL), 0);
	ck_assert_int_eq(bpf_object__pin_maps(object, NULL), 0);
	ck_assert_int_eq(bpf_object__pin_programs(object, ROOT "/all"), 0);
	ck_assert_int_eq(bpf_object__unpin(object, ROOT "/all"), 0);
	ck_assert_int_eq(rmdir(ROOT "/all"), 0);
}

KERNEL_TEST(test_a_map_with_limited_access_reuses_its_pin_and_stays_limited)
{
	const __u32 flags[] = { BPF_F_RDONLY, BPF_F_WRONLY }, key = 0;
	struct bpf_map *maps[2];
	__u64 value = 0;

	for (size_t i = 0; i < ARRAY_SIZE(flags); i++) {
		start_without_pins();
		for (size_t run = 0; run < ARRAY_SIZE(maps); run++) {
			struct bpf_object *object = opened_fixture("object/lone_pin", NULL);

			maps[run] = map_in(object, "runs");
			bpf_map__set_map_flags(maps[run], flags[i]);
			ck_assert_int_eq(bpf_object__load(object), 0);
		}
		ck_assert_uint_eq(id_of(maps[1]), id_of(maps[0]));
		ck_assert_uint_eq(bpf_map__map_flags(maps[1]), flags[i]);
		ck_assert_int_eq(bpf_map_lookup_elem(bpf_map__fd(maps[1]), &key, &value),
				 flags[i] == BPF_F_WRONLY ? -EPERM : 0);
		ck_assert_int_eq(bpf_map_update_elem(bpf_map__fd(maps[1]), &key, &value, 0),
				 flags[i] == BPF_F_RDONLY ? -EPERM : 0);
	}
}
