/* SPDX-License-Identifier: BSD-2-Clause */
/* The graft command. It uses the library's public headers only. */
#include "messages.h"
#include "options.h"
#include "output.h"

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
