/* SPDX-License-Identifier: BSD-2-Clause */
/* The life of a link: pins, forks, and failures at each step of making one. */
#include <sys/prctl.h>
#include <sys/wait.h>

#include "attach/rig.h"

#define PIN "/sys/fs/bpf/link_test"

static struct bpf_link *legacy_kprobe(void)
{
	LIBBPF_OPTS(bpf_kprobe_opts, options, .attach_mode = PROBE_ATTACH_MODE_LEGACY);

	return bpf_program__attach_kprobe_opts(program("probe"), "null_lseek", &options);
}

TEST(test_destroying_nothing_is_harmless)
{
	ck_assert_int_eq(bpf_link__destroy(NULL), 0);
	ck_assert_int_eq(bpf_link__destroy((struct bpf_link *)-ENOENT), 0);
	assert_no_warning();
}

KERNEL_TEST(test_a_pin_keeps_the_program_attached)
{
	struct bpf_link *link = attached(bpf_program__attach(load_hook("raw_tp")));

	assert_fails(bpf_link__unpin(link), EINVAL);
	assert_fails(bpf_link__pin(link, temp_path("link")), EINVAL);
	ck_assert_ptr_null(bpf_link__pin_path(link));
	ck_assert_int_eq(bpf_link__pin(link, PIN), 0);
	assert_logged("prog 'raw_tp': attached; section 'raw_tp/");
	assert_logged("link: pinned at '" PIN "'\n");
	assert_fails(bpf_link__pin(link, PIN "2"), EBUSY);
	clear_log();
	assert_fails(bpf_link__detach(link), EOPNOTSUPP);
	assert_warning("of type raw_tracepoint");
	bpf_link__destroy(link);

	link = attached(bpf_link__open(PIN));
	assert_text(bpf_link__pin_path(link), PIN);
	trigger();
	ck_assert_int_eq(seen->hits, 1);
	ck_assert_int_eq(bpf_link__unpin(link), 0);
	bpf_link__destroy(link);
	assert_refused(bpf_link__open(PIN), ENOENT, PIN);
}

KERNEL_TEST(test_a_disconnected_link_lasts_as_long_as_its_descriptor)
{
	struct bpf_link *link = attached(bpf_program__attach(load_hook("raw_tp")));
	int fd = bpf_link__fd(link);

	bpf_link__disconnect(link);
	ck_assert_int_eq(bpf_link__destroy(link), 0);
	trigger();
	ck_assert_int_eq(close(fd), 0);
	trigger();
	ck_assert_int_eq(seen->hits, 1);
}

KERNEL_TEST(test_a_forked_child_leaves_its_parents_probes)
{
	struct bpf_link *link;
	const char *events;

	load_hook("probe");
	link = attached(legacy_kprobe());
	assert_fails(bpf_link__pin(link, PIN), EINVAL);
	assert_warning("attached by ioctl");
	events = probe_events();
	if (fork() == 0)
		_exit(bpf_link__destroy(link));
	wait(NULL);
	assert_text(probe_events(), events);
	ck_assert_int_eq(hits_of(link), 1);
	assert_text(probe_events(), "");
}

KERNEL_TEST(test_a_daemon_removes_the_probes_that_it_inherited)
{
	int parent_is_gone[2];
	char byte;

	load_hook("probe");
	ck_assert(pipe(parent_is_gone) == 0 && prctl(PR_SET_CHILD_SUBREAPER, 1) == 0);
	if (fork() == 0) {
		struct bpf_link *link = legacy_kprobe();

		if (fork() == 0 && read(parent_is_gone[0], &byte, 1) == 1)
			bpf_link__destroy(link);
		_exit(0);
	}
	wait(NULL);
	assert_contains(probe_events(), "null_lseek");
	ck_assert_int_eq(write(parent_is_gone[1], "", 1), 1);
	wait(NULL);
	assert_text(probe_events(), "");
}

static struct bpf_link *by_section(void)
{
	struct bpf_program *prog;

	bpf_object__for_each_program(prog, object)
		if (bpf_program__autoload(prog))
			return bpf_program__attach(prog);
	return NULL;
}

struct attempt {
	struct bpf_link *(*attach)(void);
};

static int attach_and_destroy(void *context)
{
	const struct attempt *attempt = context;
	struct bpf_link *link = attempt->attach();
	int err = link ? 0 : -errno;

	ck_assert_int_eq(logged_warning_count(), err != 0);
	/*
	 * Inject faults only while attaching. If removing the probe failed too, it could not help
	 * being left behind.
	 */
	if (link && !fault_was_injected())
		stop_intercepting();
	ck_assert_int_eq(bpf_link__destroy(link), 0);
	assert_text(probe_events(), "");
	clear_log();
	return err;
}

static void sweep(struct bpf_link *(*attach)(void))
{
	struct attempt attempt = { attach };

	ck_assert_int_ge(sweep_allocations(attach_and_destroy, &attempt), 2);
	ck_assert_int_ge(sweep_calls(NULL, ENOMEM, attach_and_destroy, &attempt), 1);
	sweep_calls("open", EMFILE, attach_and_destroy, &attempt);
}

KERNEL_TEST(test_any_failure_of_a_kprobe_is_told_and_undone)
{
	load_hook("ksyscall");
	sweep(by_section);
	load_hook("probe");
	sweep(legacy_kprobe);
}

KERNEL_TEST(test_any_failure_of_a_tracepoint_or_a_uprobe_is_told_and_undone)
{
	const char *names[] = { "tp", "raw_tp", "uretprobe", "uprobe_multi" };

	for (int i = 0; i < (kernel_at_least(6, 6) ? 4 : 3); i++) {
		load_hook(names[i]);
		sweep(by_section);
	}
}

KERNEL_TEST(test_a_trampolines_program_attaches_again_or_the_failure_is_explained)
{
	struct bpf_program *fexit = load_hook("fexit");

	ck_assert_int_eq(hits_of(bpf_program__attach(fexit)), 1);
	if (kernel_at_least(5, 13))
		ck_assert_int_eq(hits_of(bpf_program__attach(fexit)), 1);
	else
		assert_refused(bpf_program__attach(fexit), ENOENT, "only once; load it again");
}

static struct bpf_link *congestion_control(void)
{
	return bpf_map__attach_struct_ops(bpf_object__find_map_by_name(object, "first"));
}

KERNEL_TEST(test_any_failure_of_other_kinds_is_told_and_undone)
{
	need_kernel(5, 13, "attaching an fexit program twice");
	load_hook("fexit");
	sweep(by_section);
	if (!kernel_at_least(6, 4))
		return;
	load_programs_of("congestion.linked", "outsider");
	sweep(congestion_control);
}

static struct bpf_link *usdt(void)
{
	return bpf_program__attach_usdt(program("anywhere"), -1, target(usdt_tracee()), "shop",
					"sale", NULL);
}

/*
 * The object has room for four specs and each attempt takes two, so a leaked one would soon be
 * noticed.
 */
KERNEL_TEST(test_any_failure_of_a_usdt_is_told_and_undone)
{
	load_programs_of("usdt", "anywhere");
	sweep(usdt);
}

static struct bpf_link *paged_usdt(void)
{
	return bpf_program__attach_usdt(program("uses_second"), -1, target("attach/ledger.fixed"),
					"shop", "fixed", NULL);
}

KERNEL_TEST(test_any_failure_of_a_usdt_s_pager_is_told_and_undone)
{
	need_kernel(6, 0, "sleepable uprobes");
	load_programs_of("usdt", "uses_second");
	sweep(paged_usdt);
}

KERNEL_TEST(test_an_lsm_program_that_would_never_run_is_refused)
{
	struct bpf_program *hook = load_hook("lsm");

	redirect_path("/sys/kernel/security/lsm", temp_text("lsm", "capability,yama"));
	assert_refused(bpf_program__attach(hook), EOPNOTSUPP, "boot with lsm=capability,yama,bpf");
}
