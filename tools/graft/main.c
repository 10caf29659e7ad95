/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * The graft command. It uses the library's public headers only. The command line and the small
 * verbs are in this folder; each of the others uses only those below it in this list:
 *
 *	check/		graft check
 *	run/		graft run
 *	compile/	from C to an object
 *	session/	an object's time in the kernel, which trace and run share
 *	symbols/	names for the frames of call chains
 *	types/		bytes that BTF describes
 *	base/		lists, files, signals, CPUs, child processes, standard output and error
 */
#include <fcntl.h>

#include "support/file.h"
#include "support/messages.h"
#include "support/output.h"
#include "options.h"

/*
 * Otherwise a map or a pipe would get the number of a closed stream, and be written to. These can
 * be neither read nor written, and a command finds them closed as we did.
 */
static void reserve_closed_streams(void)
{
	for (int fd = STDIN_FILENO; fd <= STDERR_FILENO; fd++)
		if (fcntl(fd, F_GETFD) < 0)
			open("/", O_PATH | O_CLOEXEC);
}

int main(int argc, char **argv)
{
	static int (*const mains[VERB_COUNT])(const struct options *) = {
		[VERB_TRACE] = trace_main, [VERB_RUN] = run_main,   [VERB_LIST] = list_main,
		[VERB_SITES] = sites_main, [VERB_SHOW] = show_main, [VERB_CHECK] = check_main,
	};
	scoped(options_free) struct options options = {};
	enum parse_outcome outcome = options_parse(&options, argc, argv);
	int status;

	if (outcome != PARSED)
		return outcome == ANSWERED ? EXIT_SUCCESS : EXIT_USAGE;
	reserve_closed_streams();
	messages_start(options.verbose);
	if (!is_writable(STDOUT_FILENO)) {
		say_failure("standard output is closed; to discard it, use >/dev/null");
		return EXIT_FAILURE;
	}
	output_start(options.json);
	status = mains[options.verb](&options);
	return output_flush() == OUTPUT_FAILED ? EXIT_FAILURE : status;
}
