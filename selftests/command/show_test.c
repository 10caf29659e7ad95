/* SPDX-License-Identifier: BSD-2-Clause */
/* Tests `graft show` and `graft sites`, which need no privileges. */
#include <fcntl.h>
#include <signal.h>
#include <sys/stat.h>
#include <unistd.h>

#include "command/graft.h"

TEST(test_a_big_endian_object_is_shown_with_its_values)
{
	const char *shown = ended_with(0, graft("show", fixture("command/reads.big")))->out;

	assert_matches(shown,
		       "^object  reads license=\"GPL\" version=6\\.1\\.2 byte_order=big btf=true$");
	assert_matches(
		shown,
		"^program on_read section=\"null=read_null count\" type=kprobe instructions=[0-9]+ ");
	assert_matches(
		shown,
		"^map     sizes type=percpu_array key_size=4 value_size=8 max_entries=20 flags=0x0$");
	assert_contains(shown, "value={least=16909060, shifts=[-1, 2], label=\"plain\"}\n");
}

TEST(test_json_has_one_object_a_line)
{
	const char *shown = ended_with(0, graft("show", "--json", fixture("command/packets")))->out;

	assert_matches(shown, "^\\{\"object\":\"packets\",\"license\":\"\",\"version\":null,");
	assert_contains(
		shown,
		"\n{\"global\":\"at_tc\",\"map\":\"packets.bss\",\"type\":\"__u64\",\"value\":0}\n");
}

TEST(test_sites_lists_each_place_and_how_its_values_are_fetched)
{
	const char *spec = formatted("exec=%s;seek_once offset", WORKLOAD);

	assert_matches(ended_with(0, graft("sites", spec))->out,
		       "^seek_once\\+0  function in .*workload.*\n    offset +long.* %");
	assert_matches(
		ended_with(0, graft("sites", "--json", spec))->out,
		"^\\{\"site\":\"seek_once\\+0\",\"kind\":\"function\",.*\"values\":\\[\\{\"name\":\"offset\",");
	assert_contains(
		ended_with(1, graft("sites", formatted("exec=%s;seek_onec", WORKLOAD)))->err,
		"did you mean 'seek_once'?");
}

TEST(test_a_signal_ends_the_wait_for_a_file_in_a_pipe)
{
	static const char *const cases[][2] = { { "show", "a.o" },
						{ "run", "b.o" },
						{ "run", "c.c" } };

	for (size_t i = 0; i < sizeof(cases) / sizeof(*cases); i++) {
		const char *path = temp_path(cases[i][1]);
		struct process *process;
		int fd;

		ck_assert_int_eq(mkfifo(path, 0600), 0);
		process = start_graft(cases[i][0], path);
		fd = open(path, O_WRONLY | O_CLOEXEC);
		ended_with(128 + SIGTERM, stop_program(process, SIGTERM));
		close(fd);
	}
}

TEST(test_an_output_that_does_not_block_is_waited_for)
{
	const char *source = temp_text("large.c", "int numbers[100000];\n");
	struct process *process;
	int ends[2];

	isolate();
	ck_assert_int_eq(pipe(ends), 0);
	fcntl(ends[1], F_SETFL, O_NONBLOCK);
	fcntl(ends[1], F_SETPIPE_SZ, 1);
	process = start_program("bash", "-c", formatted("exec \"$@\" >&%d", ends[1]), "bash",
				build_path("bin/graft"), "show", source);
	close(ends[1]);
	ck_assert_uint_gt(strlen(contents_of_fd(ends[0], NULL)), 300000);
	ended_with(0, finish_program(process));
	close(ends[0]);
}

TEST(test_a_full_disk_is_a_failure)
{
	assert_text(ended_with(1, run_program("sh", "-c", "\"$@\" >/dev/full", "sh",
					      build_path("bin/graft"), "show",
					      fixture("command/packets")))
			    ->err,
		    "graft: cannot write the output: No space left on device\n");
}

TEST(test_json_keeps_the_code_point_of_a_control_character)
{
	const char *source = temp_text("text.c", "char text[] = \"\\302\\205\\303\\251\";\n");

	isolate();
	assert_contains(ended_with(0, graft("show", "--json", source))->out,
			"\"value\":\"\\u0085\xc3\xa9\"");
}

TEST(test_unions_of_unions_are_not_shown_without_end)
{
	const char *shown = ended_with(0, graft("show", fixture("command/shapes")))->out;

	assert_contains(shown, "value={family=2, port=80, code=[0, 80], weight=0.5}\n");
	ck_assert_uint_lt(strlen(shown), 100000);
}
