/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * The graft command's entry point: parses the command line, and calls the verb's main function.
 * README.md, beside this file, says how the command's directories fit together.
 */
#include <fcntl.h>

#include "support/file.h"
#include "support/messages.h"
#include "support/output.h"
#include "options.h"

/*
 * If we were started with a standard stream closed, the next map or pipe would get its number, and
 * we would print into that. So fill the gap with a descriptor that can be neither read nor written.
 * It is close-on-exec, so a traced command still finds the stream closed.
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
