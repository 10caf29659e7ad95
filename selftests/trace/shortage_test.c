/* SPDX-License-Identifier: BSD-2-Clause */
/* Makes each allocation and system call fail in turn, from parsing a specification to attaching. */
#include <zlib.h>

#include "trace/rig.h"
#include "support/played_files.h"
#include "support/recording.h"

struct attempt {
	const char *const *specs;
	struct graft_probe_opts options;
	uint32_t digest; /* of the first attempt, which is undisturbed */
};

static struct bpf_object *open_attempt(const struct attempt *attempt)
{
	size_t count = 0;

	while (attempt->specs[count])
		count++;
	return graft_object__open_specs(attempt->specs, count, &attempt->options);
}

static uLong add_text(uLong digest, const char *text)
{
	return text ? crc32(digest, (const void *)text, strlen(text) + 1) : digest;
}

static uint32_t digest_of_sites(const struct bpf_object *object)
{
	struct bpf_program *program;
	uLong digest = 0;

	bpf_object__for_each_program(program, object) {
		for (size_t i = 0; i < graft_program__site_cnt(program); i++) {
			const struct graft_site *site = graft_program__site(program, i);

			digest = add_text(digest, graft_site__name(site));
			digest = add_text(digest, graft_site__skip_reason(site));
			for (size_t j = 0; j < graft_site__value_cnt(site); j++) {
				const struct graft_value *value = graft_site__value(site, j);

				digest = add_text(digest, graft_value__location(value));
				digest = add_text(digest, graft_value__type_name(value));
			}
		}
	}
	return digest;
}

/* A load that survives a failure must find the same sites, and generate as much code for them. */
static int play_load(void *context)
{
	struct attempt *attempt = context;
	struct bpf_object *object = open_attempt(attempt);
	struct recording recording = {};
	uint32_t digest;
	int err;

	if (!object)
		return -errno;
	err = recording_start(&recording, object)
		      ?: graft_object__resolve(object) ?: bpf_object__load(object);
	digest = err ? attempt->digest : digest_of_sites(object) + recording.maps.count;
	for (size_t i = 0; !err && i < recording.programs.count; i++)
		digest += recording.programs.items[i].insn_count;
	bpf_object__close(object);
	recording_release(&recording);
	ck_assert_int_le(logged_warning_count(), err != 0);
	attempt->digest = attempt->digest ?: digest;
	ck_assert_msg(digest == attempt->digest, "the result differs: %s", logged_text());
	return err;
}

static void sweep_loading(const char *const *specs)
{
	struct attempt attempt = { specs, .options = { sizeof(attempt.options), .count = true,
						       .samples = true } };

	ck_assert_int_eq(play_load(&attempt), 0);
	ck_assert_int_gt(sweep_allocations(play_load, &attempt), 10);
	ck_assert_int_gt(sweep_calls(NULL, ENOMEM, play_load, &attempt), 1);
	ck_assert_int_gt(sweep_calls("open", EMFILE, play_load, &attempt), 0);
}

static const char *in_shapes(const char *variant, const char *point)
{
	return formatted("exec=%s;%s", target(formatted("trace/shapes%s", variant)), point);
}

TEST(test_loading_for_a_program_fails_cleanly_or_gives_the_same)
{
	/* Values in another architecture's program cannot be loaded. */
	if (is_emulated()) {
		sweep_loading(SPECS(in_shapes("", "scale"), in_shapes("", "stepwise:4")));
		return;
	}
	sweep_loading(SPECS(in_shapes("", "scale factor amount"), in_shapes("", "note original"),
			    in_shapes("", "stepwise:4 doubled"),
			    in_shapes("", "inspect item->colour item->text:string")));
	sweep_loading(SPECS(in_shapes(".bare", "inlines=no;*e?%return $retval")));
}

TEST(test_loading_for_the_kernel_fails_cleanly_or_gives_the_same)
{
	play_kernel_files();
	if (played_kernel_has_values())
		sweep_loading(SPECS("bpf_task_wake task->comm flags", "vfs_write%return $retval"));
	sweep_loading(SPECS("tcp_*"));
	sweep_loading(SPECS("sched:sched_switch"));
}

static int attach_and_destroy(void *program)
{
	struct bpf_link *link = bpf_program__attach(program);
	int err = link ? 0 : -errno;

	ck_assert_int_eq(logged_warning_count(), err != 0);
	/*
	 * Inject failures only while attaching. If removing a probe fails, nothing can clean it up.
	 */
	stop_intercepting();
	ck_assert_int_eq(bpf_link__destroy(link), 0);
	assert_text(contents_of("/sys/kernel/tracing/kprobe_events", NULL), "");
	assert_text(contents_of("/sys/kernel/tracing/uprobe_events", NULL), "");
	return err;
}

static void sweep_attaching(const char *const *specs, enum graft_probe_api api)
{
	LIBBPF_OPTS(graft_probe_opts, options, .api = api, .count = true);
	struct bpf_object *object = object_of(specs, &options);
	struct bpf_program *program;

	ck_assert_int_eq(bpf_object__load(object), 0);
	bpf_object__for_each_program(program, object) {
		printf("%s, by interface %d\n", graft_program__spec(program), api);
		ck_assert_int_gt(sweep_allocations(attach_and_destroy, program), 1);
		ck_assert_int_gt(sweep_calls(NULL, ENOMEM, attach_and_destroy, program), 1);
	}
}

KERNEL_TEST(test_any_failure_to_attach_to_a_program_is_told_and_undone)
{
	sweep_attaching(SPECS(in_shapes("", "blend mode"), in_shapes("", "inlines=no;*e?")),
			GRAFT_PROBE_API_AUTO);
	sweep_attaching(SPECS(in_shapes("", "blend mode")), GRAFT_PROBE_API_TRACEFS);
}

KERNEL_TEST(test_any_failure_to_attach_to_the_kernel_is_told_and_undone)
{
	sweep_attaching(SPECS("inlines=no;m_show", "sched:sched_process_exec"),
			GRAFT_PROBE_API_AUTO);
}

static int load_and_follow(void *attempt)
{
	struct bpf_object *object = open_attempt(attempt);
	int err = object ? bpf_object__load(object) ?: graft_object__follow(object, 1) : -errno;

	bpf_object__close(object);
	ck_assert_int_eq(logged_warning_count(), err != 0);
	return err;
}

KERNEL_TEST(test_any_failure_to_follow_processes_is_told_and_undone)
{
	struct attempt attempt = { SPECS(in_shapes(".bare", "inlines=no;mixed")),
				   .options = { sizeof(attempt.options),
						.scope = GRAFT_SCOPE_FOLLOWED } };

	ck_assert_int_gt(sweep_allocations(load_and_follow, &attempt), 10);
	ck_assert_int_gt(sweep_calls(NULL, ENOMEM, load_and_follow, &attempt), 10);
}
