/* SPDX-License-Identifier: BSD-2-Clause */
/* Tests how the command compiles C: the choice of compiler, the config file and the headers. */
#include <fcntl.h>
#include <signal.h>
#include <unistd.h>

#include "command/graft.h"

TEST(test_source_and_config_may_have_a_bom_crlf_and_any_path)
{
	const char *source = temp_text(
		"caf\xc3\xa9 $(x)/my probe.bpf.c",
		"\xef\xbb\xbf#include <linux/bpf.h>\r\n#include <bpf/bpf_helpers.h>\r\n"
		"char text[] = TEXT \"\\033\\377\";\r\nint code = LINUX_VERSION_CODE > KERNEL_VERSION(4, 0, 0) ? EXTRA : 0;\r\n");
	const char *shown;

	isolate();
	temp_text("graft/config",
		  "\xef\xbb\xbf# Defaults\r\n\r\n  clang-opt =\xc2\xa0-DTEXT=\"a b\" # why\r\n");
	shown = ended_with(0, graft("show", source, "--clang-opt", "-DEXTRA=7"))->out;
	assert_contains(shown, "value=\"a b\\x1b\\xff\"\n");
	assert_contains(shown, "type=\"int\" value=7\n");
	ck_assert_int_eq(rmdir(temp_path("tmp")), 0);
}

TEST(test_vmlinux_h_is_made_from_the_running_kernel)
{
	const char *source = temp_text(
		"task.c", "#include \"vmlinux.h\"\nint size = sizeof(struct list_head);\n");

	isolate();
	assert_contains(ended_with(0, graft("show", source))->out, "value=16\n");
}

TEST(test_a_compile_error_is_shown_in_clangs_words)
{
	const char *said;

	isolate();
	said = ended_with(1, graft("show", temp_text("bad.c", "int broken = nowhere;\n")))->err;
	assert_contains(said, "bad.c:1:14: error: use of undeclared identifier 'nowhere'");
	assert_contains(said, "did not compile");
	ck_assert_int_eq(rmdir(temp_path("tmp")), 0);
}

static const char *fake_clang(const char *name, const char *version)
{
	const char *path = temp_text(
		formatted("bin/%s", name),
		formatted("#!/bin/sh\necho '%s is clang version %s'\n[ \"$1\" = --version ]\n",
			  name, version));

	ck_assert_int_eq(chmod(path, 0700), 0);
	return path;
}

TEST(test_the_compiler_is_the_flags_the_environments_the_configs_or_the_newest)
{
	const char *source = temp_text("empty.c", "");

	isolate();
	setenv("PATH", temp_path("bin"), 1);
	assert_contains(ended_with(1, graft("show", source))->err, "apt install clang");
	fake_clang("clang", "7.0.1");
	assert_contains(ended_with(1, graft("show", source))->err, "is clang 7, which is too old");
	fake_clang("clang-12", "12.0.0");
	fake_clang("clang-30", "30.0.0");
	assert_contains(graft("show", source)->err, "clang-30 is");
	temp_text("graft/config", formatted("clang-path=\"%s\"\n", fake_clang("configured", "15")));
	assert_contains(graft("show", source)->err, "configured is");
	setenv("CLANG", "clang-12", 1);
	assert_contains(graft("show", source)->err, "clang-12 is");
	assert_contains(graft("show", source, "--clang-path", "absent")->err,
			"correct --clang-path");
	temp_text("graft/config", "\nclang-opts = -g\n");
	assert_contains(graft("show", source)->err,
			"config:2: there is no setting 'clang-opts'; did you mean 'clang-opt'?");
}

TEST(test_vmlinux_h_may_be_included_by_another_header)
{
	isolate();
	temp_text("common.h", "#include <vmlinux.h>\n");
	assert_contains(
		ended_with(
			0,
			graft("show",
			      temp_text(
				      "task.c",
				      "#include\"common.h\"\nint size = sizeof(struct list_head);\n")))
			->out,
		"value=16\n");
}

TEST(test_a_signal_ends_a_compiler_that_hangs)
{
	const char *clang =
		temp_text("clang-30", formatted("#!/bin/sh\nexec cat '%s'\n", temp_path("pipe")));
	struct process *process;
	int fd;

	isolate();
	ck_assert_int_eq(chmod(clang, 0700), 0);
	ck_assert_int_eq(mkfifo(temp_path("pipe"), 0600), 0);
	process = start_graft("show", temp_text("empty.c", ""), "--clang-path", clang);
	fd = open(temp_path("pipe"), O_WRONLY | O_CLOEXEC);
	assert_text(ended_with(128 + SIGTERM, stop_program(process, SIGTERM))->err, "");
	ck_assert_int_eq(rmdir(temp_path("tmp")), 0);
	close(fd);
}

TEST(test_a_tagged_struct_without_a_member_name_is_embedded_as_in_the_kernel)
{
	const char *source = temp_text("embedded.c", "struct head { long a, b; };\n"
						     "struct whole { struct head; long c; };\n"
						     "int size = sizeof(struct whole);\n");
	struct process *show;

	isolate();
	show = ended_with(0, graft("show", source));
	assert_contains(show->out, "value=24\n");
	assert_text(show->err, "");
}

TEST(test_a_line_of_the_config_loses_no_word)
{
	static const char *const mistakes[][2] = {
		{ "clang-opt = -DX=1 -DY=2", "config:1: this may be one argument or several" },
		{ "clang-opt = -DX=1 \"-DY=2\"", "config:1: this may be one argument or several" },
		{ "clang-opt = \"-DX=1\" -DY=2", "config:1: text follows a closing quote" },
		{ "clang-opt = \"-DX=1\", \"-DY=2\"", "config:1: text follows a closing quote" },
		{ "clang-opt = \"-DX=1", "config:1: a quote is not closed" },
		{ "clang-path = \"clang\" \"-DX=1\"", "config:1: clang-path takes one path" },
	};
	const char *source = temp_text("sum.c", "int sum = X + Y + sizeof(Z);\n");

	isolate();
	temp_text("graft/config", "clang-opt = \"-DX=10\" '-DY=20 + 30' # why\n"
				  "clang-opt = -DZ=\"a #b -c\" ; why\nclang-opt = # none\n");
	assert_contains(ended_with(0, graft("show", source))->out, "value=68\n");
	for (size_t i = 0; i < sizeof(mistakes) / sizeof(*mistakes); i++) {
		temp_text("graft/config", mistakes[i][0]);
		assert_contains(ended_with(1, graft("show", source))->err, mistakes[i][1]);
	}
}

TEST(test_an_enumerator_that_does_not_fit_its_bit_field_is_refused)
{
	const char *source =
		temp_text("levels.c", "struct { enum { LOUD = 3, DEAFENING } level : 2;\n"
				      "enum { LOW = -3, MINUS = -2, PLUS = 2 } sign : 2; } set;\n");

	isolate();
	setenv("CLANG", "clang-19", 1); /* before 15, BTF does not say that an enum is signed */
	assert_text(ended_with(1, graft("run", source, "--set", "set.level=LOUD", "--set",
					"set.level=DEAFENING"))
			    ->err,
		    "graft: --set set.level: DEAFENING does not fit; the range is 0 to 3\n");
	assert_text(ended_with(1, graft("run", source, "--set", "set.sign=MINUS", "--set",
					"set.sign=LOW"))
			    ->err,
		    "graft: --set set.sign: LOW does not fit; the range is -2 to 1\n");
	assert_contains(ended_with(1, graft("run", source, "--set", "set.sign=PLUS"))->err,
			"PLUS does not fit");
}

KERNEL_TEST(test_c_is_compiled_for_the_running_kernels_types_and_instructions)
{
	const char *source = temp_text(
		"layout.c", "#include \"vmlinux.h\"\n#include <bpf/bpf_core_read.h>\n"
			    "char LICENSE[] SEC(\"license\") = \"GPL\";\nlong agreements;\n"
			    "SEC(\"raw_tp/sched_process_exit\") int on_exit(void *ctx) {\n"
			    "if (sizeof(struct filename) == bpf_core_type_size(struct filename))\n"
			    "__sync_fetch_and_add(&agreements, 1);\nreturn 0; }\n");

	assert_text(ended_with(0, graft("run", source, "--", "true"))->out, "agreements = 1\n");
}
