/* SPDX-License-Identifier: BSD-2-Clause */
/* The command, as docs/command.md shows it. */
#include <arpa/inet.h>
#include <signal.h>
#include <sys/stat.h>

#include "docs/example.h"

KERNEL_TEST(test_the_sessions_are_what_graft_prints)
{
	need_kernel(6, 7, "the count of misses that the pages show");
	replay_session("trace.session");
	replay_session("totals.session");
}

KERNEL_TEST(test_the_list_is_what_graft_prints)
{
	replay_session("list.session");
}

static void knock_at(uint16_t port)
{
	struct sockaddr_in address = { .sin_family = AF_INET,
				       .sin_port = htons(port),
				       .sin_addr = { htonl(INADDR_LOOPBACK) } };
	int fd = socket(AF_INET, SOCK_STREAM, 0);

	ck_assert_int_eq(connect(fd, (struct sockaddr *)&address, sizeof(address)), -1);
	ck_assert_int_eq(errno, ECONNREFUSED);
	close(fd);
}

#define CALLER "\ttcp_v4_rcv+0x"

/* It is compiled beforehand, as an emulated guest is slow at that. */
KERNEL_TEST(test_the_filter_gives_a_call_chain_for_port_443_alone)
{
	struct process *run =
		start_program(build_path("bin/graft"), "run", "-a", "-g", fixture("docs/ssl"));
	const char *frame;

	await_output(run, "Ctrl-C");
	knock_at(80);
	knock_at(443);
	ck_assert_int_eq(stop_program(run, SIGINT)->status, 0);
	frame = strstr(run->out, CALLER);
	ck_assert_ptr_nonnull(frame);
	assert_lacks(frame + 1, CALLER);
}

TEST(test_the_filter_compiles_as_it_stands)
{
	const struct process *show;

	setenv("GRAFT_CONFIG", temp_text("config", ""), 1);
	show = run_program(build_path("bin/graft"), "show", example_path("ssl.bpf.c"));
	assert_text(show->err, "");
	assert_contains(show->out, "func=__inet_lookup_established hnum");
}

TEST(test_the_config_file_names_a_compiler_and_one_argument_a_line)
{
	const char *source = temp_text("empty.c", ""), *graft = build_path("bin/graft");
	const char *clang = temp_text("clang", "#!/bin/sh\n"
					       "[ $1 = --version ] && exec echo clang version 19\n"
					       "printf '<%s>' \"$@\" >&2; exit 1\n");

	ck_assert_int_eq(chmod(clang, 0700), 0);
	unsetenv("CLANG");
	setenv("GRAFT_CONFIG", example_path("config.ini"), 1);
	if (access("/opt/llvm/bin/clang", F_OK))
		assert_contains(run_program(graft, "show", source)->err, "/opt/llvm/bin/clang");
	assert_contains(run_program(graft, "show", "--clang-path", clang, source)->err,
			"<-mcpu=v3><-I/home/me/my headers>");
}
