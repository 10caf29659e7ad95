/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * The graft command. It uses the library's public headers only. The command line and the small
 * verbs are in this folder; each of the others uses only those below it in this list:
 *
 *	run/		graft run
 *	compile/	from C to an object
 *	session/	an object's time in the kernel, which trace and run share
 *	symbols/	names for the frames of call chains
 *	types/		bytes that BTF describes
 *	base/		lists, files, signals, child processes, standard output and standard error
 */
#include "base/messages.h"
#include "base/output.h"
#include "options.h"

int main(int argc, char **argv)
{
	static int (*const mains[VERB_COUNT])(const struct options *) = {
		[VERB_TRACE] = trace_main,
		[VERB_RUN] = run_main,
		[VERB_SITES] = sites_main,
		[VERB_SHOW] = show_main,
	};
	scoped(options_free) struct options options = {};
	enum parse_outcome outcome = options_parse(&options, argc, argv);
	int status;

	if (outcome != PARSED)
		return outcome == ANSWERED ? EXIT_SUCCESS : EXIT_USAGE;
	messages_start(options.verbose);
	output_start(options.json);
	status = mains[options.verb](&options);
	return output_flush() == OUTPUT_FAILED ? EXIT_FAILURE : status;
}
