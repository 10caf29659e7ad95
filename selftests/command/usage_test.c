/* SPDX-License-Identifier: BSD-2-Clause */
/* Tests --help, and the error for each mistake on the command line. */
#include "base/compiler.h"
#include "command/graft.h"

TEST(test_help_has_examples_and_only_the_verbs_own_flags)
{
	const char *help = ended_with(0, graft("run", "--help"))->out;

	assert_contains(help, "  -g, --stacks ");
	assert_contains(help, "graft run -a -g ssl.bpf.c");
	assert_lacks(help, "--count");
	assert_text(ended_with(0, graft("help", "run"))->out, help);
	assert_contains(ended_with(0, graft("--help"))->out, "graft trace 'do_sys_openat2");
	assert_matches(ended_with(0, graft("--version"))->out, "^graft [0-9.]+ .*v1\\.8");
}

TEST(test_a_mistake_gets_its_fix_and_status_2)
{
	static const char *const mistakes[][6] = {
		{ "did you mean 'trace'?", "trcae" },
		{ "did you mean '--folded'?", "trace", "--fodled" },
		{ "the verb comes before '--json'", "--json", "show" },
		{ "needs a specification", "trace" },
		{ "put '--' before a command", "run", "a.o", "ls" },
		{ "put '--' before the command", "trace", "f", "ls", "-l" },
		{ "--hist is not for 'graft trace', but for 'graft run'", "trace", "--hist=m" },
		{ "--duration takes a number", "trace", "f", "-d", "1,5" },
		{ "--pid needs a value", "trace", "f", "-p" },
		{ "does not go with --all", "trace", "f", "-ap1" },
		{ "takes pmu or tracefs, not 'perf'", "trace", "f", "--probe-api", "perf" },
		{ "--xdp-mode needs --iface", "run", "a.o", "--xdp-mode=generic" },
	};

	for (size_t i = 0; i < sizeof(mistakes) / sizeof(*mistakes); i++) {
		const char *const *words = mistakes[i];
		struct process *process =
			ended_with(2, graft(words[1], words[2], words[3], words[4]));

		assert_contains(process->err, words[0]);
		assert_text(process->out, "");
	}
}

TEST(test_a_command_that_does_not_exist_gives_a_shells_status)
{
	assert_contains(ended_with(127, graft("trace", "f", "--", "no such"))->err, "use sh -c");
}

TEST(test_without_privileges_the_capabilities_are_named)
{
	assert_matches(
		ended_with(1, graft("run", fixture("command/packets"), "--iface", "lo"))->err,
		"CAP_BPF|CONFIG_BPF_SYSCALL");
}

TEST(test_a_bad_setting_is_refused_before_anything_is_loaded)
{
	static const char *const mistakes[][3] = {
		{ "--set", "totl=1", "did you mean 'total'?" },
		{ "--set", "total", "write total=VALUE" },
		{ "--set", "total=1,000", "'1,000' is no number" },
		{ "--set", "limits=1", "write {MEMBER=VALUE, ...}" },
		{ "--set", "limits.shifts=1", "set one at a time" },
		{ "--set", "limits={least=1, shifts[1]=128}", "the range is -128 to 127" },
		{ "--set", "limits={least}", "expected MEMBER=VALUE at 'least'" },
		{ "--set", "maps.weights.value[1=1", "a bracket is not closed" },
		{ "--set", "limits.laest=1", "did you mean 'least'?" },
		{ "--set", "limits.shifts[1]=-129", "the range is -128 to 127" },
		{ "--set", "limits.shifts[2]=1", "from 0 to 1" },
		{ "--set", "limits.label=12345678", "it may have 7 bytes" },
		{ "--set", "maps.wieghts.value[1]=1", "did you mean 'weights'?" },
		{ "--set", "maps.weights.value=1", "maps.weights.value[KEY]" },
		{ "--set", "maps.weights.event=cycles", "only a BPF_MAP_TYPE_PERF_EVENT_ARRAY" },
		{ "--set", "maps.clocks.event=cpu-clok", "did you mean 'cpu-clock'?" },
		{ "--hist", "events", "holds no counts" },
		{ "--record", "sizes=measure", "is no ring buffer or perf event array" },
		{ "--record", "events=maesure", "did you mean 'measure'?" },
		{ "--iface", "lo", "has no XDP or TC program" },
	};

	for (size_t i = 0; i < sizeof(mistakes) / sizeof(*mistakes); i++)
		assert_contains(ended_with(1, graft("run", fixture("command/reads"), mistakes[i][0],
						    mistakes[i][1]))
					->err,
				mistakes[i][2]);
}

TEST(test_a_setting_reaches_into_anonymous_members)
{
	const char *object = fixture("command/shapes");

	assert_contains(ended_with(1, graft("run", object, "--set", "peer.port=65536"))->err,
			"the range is 0 to 65535");
	assert_contains(ended_with(1, graft("run", object, "--set", "peer.nothing=1"))->err,
			"choose from family, port, code, weight\n");
}

TEST(test_a_float_or_a_bit_field_takes_only_what_fits)
{
	static const char *const mistakes[][2] = {
		{ "peer.weight=1.5kg", "'1.5kg' is no number" },
		{ "peer.weight=", "'' is no number" },
		{ "peer.weight=1e39", "too large for a float" },
		{ "packing.ratio=-1e309", "too large for a double" },
		{ "packing.low=8", "the range is 0 to 7" },
		{ "packing.across=-1025", "the range is -1024 to 1023" },
		{ "packing.low.low=1", "'low' is a bit-field, which has no parts" },
	};

	for (size_t i = 0; i < ARRAY_SIZE(mistakes); i++)
		assert_contains(ended_with(1, graft("run", fixture("command/shapes"), "--set",
						    mistakes[i][0]))
					->err,
				mistakes[i][1]);
}

TEST(test_libdw_is_opened_only_when_it_is_needed)
{
	setenv("LD_DEBUG", "files", 1);
	assert_lacks(graft("show", fixture("command/reads"))->err, "libdw");
	assert_contains(graft("run", fixture("command/reads"), "--record", "events=none")->err,
			"libdw");
}

TEST(test_without_libdw_a_notice_names_the_package)
{
	const char *said;

	temp_text("libdw.so.1", "");
	setenv("LD_LIBRARY_PATH", temp_folder(), 1);
	said = ended_with(1, graft("run", fixture("command/reads"), "--record", "events=none"))
		       ->err;
	assert_contains(said, "install libdw (libdw1 or elfutils-libs)");
	assert_contains(said, "choose from measure\n");
}

TEST(test_a_struct_without_a_name_goes_by_its_typedef)
{
	assert_contains(ended_with(1, graft("run", fixture("command/tails"), "--record",
					    "positions=postion_t"))
				->err,
			"did you mean 'position_t'?");
}

TEST(test_a_value_outside_the_quotes_is_recognised)
{
	const char *spec = formatted("exec=%s;seek_once", WORKLOAD);

	assert_contains(ended_with(1, graft("sites", spec, "$params"))->err,
			formatted("put it in quotes with its function: '%s $params'", spec));
}

TEST(test_the_manual_page_and_the_completion_have_every_flag)
{
	static const char *const verbs[] = { "trace", "run", "list", "sites", "show", "check" };
	const char *page = shell("tr -d '\\\\' <'%s'", source_path("tools/graft/graft.1"));

	for (size_t i = 0; i < sizeof(verbs) / sizeof(*verbs); i++) {
		const char *help = graft(verbs[i], "--help")->out;
		const char *offered =
			run_program(
				"bash", "-c",
				". \"$0\"; COMP_WORDS=(\"$1\" \"$2\" --) COMP_CWORD=2; _graft \"$1\" -- \"$2\"; echo \"${COMPREPLY[*]} \"",
				source_path("tools/graft/graft.bash"), build_path("bin/graft"),
				verbs[i])
				->out;

		for (const char *at = help; (at = strstr(at + 1, " --"));) {
			const char *flag = formatted("%.*s", (int)strcspn(at + 1, " \n"), at + 1);

			assert_contains(page, flag);
			if (flag[2])
				assert_contains(offered, formatted("%s ", flag));
		}
	}
}
