/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * Parses the command line into a struct options, using the tables of help.c. Flags may appear
 * anywhere between the verb and "--".
 */
#include "options.h"

#include <limits.h>
#include <linux/if_link.h>

#include "support/choices.h"
#include "support/file.h"
#include "support/messages.h"
#include "support/text.h"
#include "help.h"

struct parser {
	struct options *options;
	char **next;
	bool wants_help;
	bool lists_kernels; /* the last flag was --kernel, which takes the words that follow */
};

static int read_number(const struct flag *flag, const char *text, double least, double most,
		       bool whole, double *number)
{
	char *end;

	*number = strtod(text, &end);
	if (end == text || *end || !(*number >= least && *number <= most) ||
	    (whole && *number != (double)(long long)*number))
		return fail("%s takes a %snumber from %g to %.0f, not '%s'", flag->name,
			    whole ? "whole " : "", least, most, text);
	return 0;
}

/* Returns 0 if `text` is `first`, 1 if it is `second`, or -1 after printing the error. */
static int read_either(const struct flag *flag, const char *text, const char *first,
		       const char *second)
{
	if (text_equal(text, first) || text_equal(text, second))
		return text_equal(text, second);
	return fail("%s takes %s or %s, not '%s'", flag->name, first, second, text);
}

static int apply_value(struct options *options, const struct flag *flag, const char *value)
{
	double number = 0;
	int result = 0;

	switch (flag - flags) {
	case FLAG_PID:
		result = read_number(flag, value, 1, INT_MAX, true, &number);
		options->pid = result ? 0 : (pid_t)number;
		break;
	case FLAG_DURATION:
		result = read_number(flag, value, 0.001, INT_MAX, false, &number);
		options->duration_ms = result ? 0 : (int64_t)(number * 1000);
		break;
	case FLAG_INTERVAL:
		result = read_number(flag, value, 0.01, INT_MAX, false, &number);
		options->interval_ms = result ? 0 : (int64_t)(number * 1000 + 0.5);
		break;
	case FLAG_TOP:
		result = read_number(flag, value, 1, INT_MAX, true, &number);
		options->top = result ? 0 : (size_t)number;
		break;
	case FLAG_TABLE_SIZE:
		result = read_number(flag, value, 1, 1 << 24, true, &number);
		options->table_size = result ? 0 : (__u32)number;
		break;
	case FLAG_FLAME:
		options->flame = value;
		break;
	case FLAG_BUFFER:
		result = read_number(flag, value, 0.01, 1024, false, &number);
		options->buffer_size = result ? 0 : (size_t)(number * (1 << 20));
		break;
	case FLAG_XDP_MODE:
		result = read_either(flag, value, "generic", "native");
		options->xdp_flags = result ? XDP_FLAGS_DRV_MODE : XDP_FLAGS_SKB_MODE;
		break;
	case FLAG_PROBE_API:
		result = read_either(flag, value, "pmu", "tracefs");
		options->probe_api = result ? GRAFT_PROBE_API_TRACEFS : GRAFT_PROBE_API_PMU;
		break;
	case FLAG_SET:
		append(&options->settings, value);
		break;
	case FLAG_HIST:
		append(&options->histograms, value);
		break;
	case FLAG_RECORD:
		append(&options->record_types, value);
		break;
	case FLAG_CLANG_OPT:
		append(&options->clang_options, value);
		break;
	case FLAG_KERNEL:
		append(&options->kernels, value);
		break;
	case FLAG_MIN_BTF:
		options->min_btf = value;
		break;
	case FLAG_CLANG_PATH:
		options->clang_path = value;
		break;
	default:
		options->interface = value;
	}
	return MIN(result, 0);
}

/* `value` is the text that came in the same word, as in --pid=1 or -p1, or else NULL. */
static int apply(struct parser *parser, const struct flag *flag, const char *value)
{
	struct options *options = parser->options;
	bool *const switches[FLAG_TOTAL] = {
		[FLAG_ALL] = &options->everywhere, [FLAG_COUNT] = &options->count,
		[FLAG_STACKS] = &options->stacks,  [FLAG_FOLDED] = &options->folded,
		[FLAG_LINES] = &options->lines,	   [FLAG_OFFLINE] = &options->offline,
		[FLAG_JSON] = &options->json,	   [FLAG_VERBOSE] = &options->verbose,
		[FLAG_HELP] = &parser->wants_help,
	};

	if (!(flag->verbs & 1U << options->verb))
		return fail("%s is not for 'graft %s', but for 'graft %s'", flag->name,
			    verbs[options->verb].name, verbs[__builtin_ctz(flag->verbs)].name);
	parser->lists_kernels = flag == &flags[FLAG_KERNEL];
	if (switches[flag - flags]) {
		*switches[flag - flags] = true;
		return value ? fail("%s takes no value", flag->name) : 0;
	}
	if (!value && (!*parser->next || text_equal(*parser->next, "--")))
		return fail("%s needs a value: %s", flag->name, flag->value);
	return apply_value(options, flag, value ?: *parser->next++);
}

static int parse_long(struct parser *parser, const char *word)
{
	const char *equals = strchrnul(word, '=');
	auto_free char *name = text_before(word, "=");
	struct choices choices = { .wanted = name };

	for (const struct flag *flag = flags; flag < flags + FLAG_TOTAL; flag++) {
		if (text_equal(flag->name, name))
			return apply(parser, flag, *equals ? equals + 1 : NULL);
		if (flag->verbs & 1U << parser->options->verb)
			choices_offer(&choices, flag->name);
	}
	return fail("there is no option '%s'%s", name, choices_hint(&choices));
}

static int parse_letters(struct parser *parser, const char *letters)
{
	for (; *letters; letters++) {
		const struct flag *flag = flags;

		while (flag < flags + FLAG_TOTAL && flag->letter != *letters)
			flag++;
		if (flag == flags + FLAG_TOTAL)
			return fail(
				"there is no option '-%c'; if it is a command's, put '--' before the command",
				*letters);
		if (flag->value)
			return apply(parser, flag, letters[1] ? letters + 1 : NULL);
		if (apply(parser, flag, NULL))
			return -1;
	}
	return 0;
}

/* A word after --kernel is another kernel, unless its suffix shows that it is a file to check. */
static word_list *list_for(const struct parser *parser, const char *word)
{
	bool is_program = text_ends_with(word, ".o") || text_ends_with(word, ".c");

	return parser->lists_kernels && !is_program ? &parser->options->kernels
						    : &parser->options->operands;
}

static int parse_words(struct parser *parser)
{
	while (*parser->next) {
		const char *word = *parser->next++;

		if (text_equal(word, "--")) {
			parser->options->command = parser->next;
			return *parser->next ? 0 : fail("'--' must be followed by a command");
		}
		if (word[0] != '-' || !word[1])
			append(list_for(parser, word), word);
		else if (word[1] == '-' ? parse_long(parser, word)
					: parse_letters(parser, word + 1))
			return -1;
	}
	return 0;
}

static int check_combination(const struct options *options)
{
	bool takes_file = options->verb == VERB_RUN || options->verb == VERB_SHOW;
	const char *verb = verbs[options->verb].name;

	if (!options->operands.count && options->verb != VERB_LIST)
		return fail("'graft %s' needs a %s; 'graft %s --help' has examples", verb,
			    takes_file || options->verb == VERB_CHECK ? "file" : "specification",
			    verb);
	if (takes_file && options->operands.count > 1)
		return fail("'graft %s' takes one file, not also '%s'; put '--' before a command",
			    verb, options->operands.items[1]);
	if (options->command && options->verb != VERB_TRACE && options->verb != VERB_RUN)
		return fail("'graft %s' runs no command", verb);
	if (options->pid && (options->everywhere || options->command))
		return fail("--pid follows one running process, so it does not go with %s",
			    options->everywhere ? "--all" : "a command");
	if (options->count && (options->stacks || folds_chains(options)))
		return fail("--count has no call chains; --folded alone counts those");
	if (options->folded && options->json)
		return fail("--folded and --json are two formats: choose one");
	if (options->min_btf && !options->kernels.count)
		return fail("--min-btf needs --kernel BTF");
	if (options->xdp_flags && !options->interface)
		return fail("--xdp-mode needs --iface NAME");
	return 0;
}

static int find_verb(const char *word, enum verb *verb)
{
	struct choices choices = { .wanted = word };

	for (*verb = 0; *verb < VERB_COUNT; ++*verb) {
		if (text_equal(verbs[*verb].name, word))
			return 0;
		choices_offer(&choices, verbs[*verb].name);
	}
	if (*word == '-')
		return fail("the verb comes before '%s'%s", word, choices_hint(&choices));
	return fail("there is no verb '%s'%s", word, choices_hint(&choices));
}

enum parse_outcome options_parse(struct options *options, int argc, char **argv)
{
	struct parser parser = { .options = options, .next = argv + 2 };

	if (argc < 2) {
		print_overview(stderr);
		return MISUSED;
	}
	if (text_equal(argv[1], "--version") || text_equal(argv[1], "-V")) {
		printf("graft %s (the interface of libbpf %s)\n", GRAFT_VERSION,
		       libbpf_version_string());
		return ANSWERED;
	}
	parser.wants_help = text_equal(argv[1], "--help") || text_equal(argv[1], "-h") ||
			    text_equal(argv[1], "help");
	if (parser.wants_help && argc == 2) {
		print_overview(stdout);
		return ANSWERED;
	}
	if (find_verb(argv[1 + parser.wants_help], &options->verb) || parse_words(&parser))
		return MISUSED;
	if (parser.wants_help) {
		print_verb_help(options->verb);
		return ANSWERED;
	}
	return check_combination(options) ? MISUSED : PARSED;
}

static bool can_be_parsed(const char *specification)
{
	libbpf_print_fn_t printer = libbpf_set_print(NULL);
	struct bpf_object *object = graft_object__open_specs(&specification, 1, NULL);
	bool is_parsed = object != NULL;

	bpf_object__close(object);
	libbpf_set_print(printer);
	return is_parsed;
}

/*
 * Returns the index of the specification that failed. The library first parses all of them, and
 * then resolves them in order. So without an object it is the first that does not parse, and
 * otherwise the first without sites.
 */
static size_t first_bad_operand(const struct options *options, const struct bpf_object *object)
{
	struct bpf_program *program = NULL;
	size_t i = 0;

	for (; i < options->operands.count; i++) {
		program = object ? bpf_object__next_program(object, program) : NULL;
		if (program ? !graft_program__site_cnt(program)
			    : !can_be_parsed(options->operands.items[i]))
			break;
	}
	return i;
}

void explain_loose_words(const struct options *options, const struct bpf_object *object)
{
	const char *const *words = options->operands.items;
	size_t i;

	if (errno != ENOENT && errno != ESRCH && errno != EINVAL)
		return;
	i = first_bad_operand(options, object);
	if (!i || i == options->operands.count || strpbrk(words[i], " ;"))
		return;
	if (options->verb == VERB_TRACE && !options->command && find_program(words[i]))
		notice("if '%s' is a command to run, put '--' before it", words[i]);
	else
		notice("if '%s' is a value, put it in quotes with its function: '%s %s'", words[i],
		       words[i - 1], words[i]);
}

void options_free(struct options *options)
{
	vector_free(&options->operands);
	vector_free(&options->settings);
	vector_free(&options->kernels);
	vector_free(&options->histograms);
	vector_free(&options->record_types);
	vector_free(&options->clang_options);
}
