/* SPDX-License-Identifier: BSD-2-Clause */
/* Loading and attaching from a user namespace, with a token that the kernel has really made. */
#include <sched.h>
#include <sys/mount.h>
#include <sys/pidfd.h>
#include <sys/wait.h>

#include "attach/rig.h"
#include "support/objects.h"

/*
 * Only a process that is privileged in the initial user namespace can set what a bpffs delegates.
 */
static int delegate_all(pid_t owner, int channel)
{
	static const char *const options[] = { "delegate_cmds", "delegate_maps", "delegate_progs",
					       "delegate_attachs" };
	int context, err = 0;

	if (read(channel, &context, sizeof(context)) != sizeof(context))
		return 1;
	context = pidfd_getfd(pidfd_open(owner, 0), context, 0);
	for (size_t i = 0; i < 4; i++)
		err |= fsconfig(context, FSCONFIG_SET_STRING, options[i], "any", 0);
	return err || fsconfig(context, FSCONFIG_CMD_CREATE, NULL, NULL, 0);
}

/* Moves the test into a user namespace, and returns the path at which it gets tokens. */
static const char *enter_container(void)
{
	int channel[2], context, status;
	pid_t helper;

	ck_assert_int_eq(pipe(channel), 0);
	helper = fork();
	if (!helper) {
		close(channel[1]);
		_exit(delegate_all(getppid(), channel[0]));
	}
	ck_assert_int_eq(unshare(CLONE_NEWUSER | CLONE_NEWNS), 0);
	context = fsopen("bpf", 0);
	ck_assert_int_eq(write(channel[1], &context, sizeof(context)), sizeof(context));
	ck_assert(waitpid(helper, &status, 0) == helper && status == 0);
	return formatted("/proc/self/fd/%d", fsmount(context, 0, 0));
}

KERNEL_TEST(test_a_token_lets_a_container_replace_a_function)
{
	LIBBPF_OPTS(bpf_object_open_opts, options);
	struct bpf_object *host, *patch;
	struct bpf_program *asks, *replacement;
	struct bpf_link *link;

	need_kernel(6, 15, "tokens for BTF IDs");
	options.bpf_token_path = enter_container();
	assert_fails(bpf_object__load(opened_fixture("attach/network", NULL)), EPERM);
	host = opened_fixture("attach/network", &options);
	patch = opened_fixture("attach/network", &options);
	asks = enable_only(host, "asks");
	replacement = enable_only(patch, "replacement");
	ck_assert_int_eq(bpf_object__load(host), 0);

	/* The object gets its token as it is prepared. */
	ck_assert_int_eq(bpf_object__prepare(patch), 0);
	ck_assert_int_eq(
		bpf_program__set_attach_target(replacement, bpf_program__fd(asks), "answer"), 0);
	ck_assert_int_eq(bpf_object__load(patch), 0);
	link = attached(bpf_program__attach_freplace(replacement, bpf_program__fd(asks), "answer"));
	ck_assert_uint_eq(result_of(host, "asks"), 42);
	bpf_link__destroy(link);
}
