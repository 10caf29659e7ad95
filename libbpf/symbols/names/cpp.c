/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * Demangles C++ with libstdc++. A symbol can refer back to its own parts, so 300 characters can
 * expand to gigabytes, and the library can be neither limited nor interrupted. The few symbols that
 * could grow like that are therefore demangled in a child process with a time limit.
 */
#include <fcntl.h>
#include <signal.h>
#include <sys/time.h>
#include <sys/wait.h>

#include "base/optional_library.h"
#include "base/scope.h"
#include "base/text.h"
#include "symbols/names/demangle.h"

enum { GROWTH_LIMIT = 1 << 19, CHILD_MICROSECONDS = 100000, RUNAWAY_LIMIT = 8 };

static struct {
	char *(*demangle)(const char *symbol, char *buffer, size_t *size, int *status);
} library;

/* Whether the demangled name could exceed GROWTH_LIMIT, by a rough upper estimate. */
static bool may_explode(const char *symbol)
{
	uint16_t uses[64] = {};
	size_t length = strlen(symbol);
	uint64_t growth = length;

	for (const char *at = symbol; *at && growth <= GROWTH_LIMIT; at++) {
		size_t digits = strspn(at + 1, "0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ");
		bool is_reference = at[1 + digits] == '_';

		if (*at == 'S' && is_reference) {
			/*
			 * A substitution cannot contain itself, so N uses multiply the size by at
			 * most N + 1.
			 */
			size_t part = digits ? strtoul(at + 1, NULL, 36) + 1 : 0;
			unsigned int count = part < ARRAY_SIZE(uses) ? ++uses[part] : 1;

			growth = growth / count * (count + 1);
		} else if ((*at == 'T' && is_reference) || text_starts_with(at, "cv")) {
			growth *= 2; /* a template's parameter, or a type that is parsed twice */
		} else if (text_starts_with(at, "Dp") || text_starts_with(at, "sp")) {
			growth *= length; /* a pack's expansion */
		}
	}
	return growth > GROWTH_LIMIT;
}

static void remove_abi_tags(char *text)
{
	char *to = text;

	for (const char *from = text, *end; *from;) {
		if (*from == '[' && text_starts_with(from, "[abi:") && (end = strchr(from, ']')))
			from = end + 1;
		else
			*to++ = *from++;
	}
	*to = '\0';
}

/* Skips the qualifiers that may follow a method's parameters. */
static const char *skip_qualifiers(const char *at)
{
	for (const char *next;; at = next) {
		next = text_after(at, " const") ?: text_after(at, " volatile");
		next = next ?: text_after(at, " &&") ?: text_after(at, " &");
		if (!next)
			return at;
	}
}

/*
 * Copies the name and the parameters, without the result type that a template's symbol starts with.
 * `has_words` is set for a symbol such as a thunk, whose leading words ("virtual thunk to") are
 * kept.
 */
static bool cut_out_name(const char *text, bool has_words, struct source_name *name)
{
	const char *start = text, *at = text, *next = text;
	bool is_operator = false;

	for (; *at; at = next) {
		next = name_skip_token(text, at);
		is_operator |= *at == 'o' && next > at + 1;
		if (*at == ' ' && !is_operator && !has_words) {
			start = next;
		} else if (at == start && *at == '(' && (at[1] == '*' || at[1] == '&')) {
			/* A result type that is a function pointer is written around the name. */
			start = next = at + 2;
		} else if (*at == '(' && at > start) {
			next = skip_qualifiers(next);
			if (*next != ':')
				break;
			is_operator = false; /* it was the function around a lambda */
		}
	}
	name->length = at - start;
	text_copy_n(name->text, sizeof(name->text), start, next - start);
	return name->length && name->length < sizeof(name->text);
}

/* Returns 1, 0 if the symbol is invalid, -ENOMEM, or -E2BIG if the result is too long. */
static int demangle_here(const char *symbol, struct source_name *name)
{
	int status;
	auto_free char *text = library.demangle(symbol, NULL, NULL, &status);

	if (!text)
		return status == -1 ? -ENOMEM : 0;
	if (strlen(text) > GROWTH_LIMIT)
		return -E2BIG;
	remove_abi_tags(text);
	return cut_out_name(text, symbol[2] == 'T' || symbol[2] == 'G', name);
}

struct answer {
	int result;
	struct source_name name;
};

/*
 * Runs in the child. The answer fits in a pipe's buffer, so the write cannot block. The timer
 * counts only the child's own CPU time.
 */
__attribute__((noreturn)) static void answer_and_end(const char *symbol, int pipe)
{
	struct answer answer = {};
	sigset_t others;

	sigfillset(&others);
	sigdelset(&others, SIGVTALRM);
	signal(SIGVTALRM, SIG_DFL);
	sigprocmask(SIG_SETMASK, &others, NULL);
	if (!setitimer(ITIMER_VIRTUAL,
		       &(struct itimerval){ .it_value.tv_usec = CHILD_MICROSECONDS }, NULL))
		answer.result = demangle_here(symbol, &answer.name);
	_exit(write(pipe, &answer, sizeof(answer)) < 0);
}

static int demangle_apart(const char *symbol, struct source_name *name)
{
	struct answer answer;
	int ends[2];
	pid_t child;

	if (pipe2(ends, O_CLOEXEC | O_NONBLOCK))
		return -ENOMEM;
	auto_close int reader = ends[0], writer = ends[1];

	child = fork();
	if (!child)
		answer_and_end(symbol, writer);
	if (child < 0)
		return errno == ENOMEM || errno == EAGAIN ? -ENOMEM : 0;
	/* The application's SIGCHLD handler may reap the child first. It has ended either way. */
	TEMP_FAILURE_RETRY(waitpid(child, NULL, 0));
	if (read(reader, &answer, sizeof(answer)) != sizeof(answer))
		return -E2BIG;
	*name = answer.name;
	return answer.result;
}

int demangle_cpp(struct demangler *demangler, const char *symbol, struct source_name *name)
{
	static struct optional_library libstdcxx = {
		"libstdc++.so.6",   "demangle C++",    "libstdc++",
		"__cxa_demangle\0", .table = &library,
	};
	int result;
	DIAG(diag);

	if (symbol[1] != 'Z' || demangler->lacks_library)
		return 0;
	result = optional_library_open(&libstdcxx, &diag);
	demangler->lacks_library = result == -EOPNOTSUPP;
	if (result)
		return demangler->lacks_library ? 0 : -ENOMEM;
	if (!may_explode(symbol))
		result = demangle_here(symbol, name);
	else if (demangler->runaways < RUNAWAY_LIMIT)
		result = demangle_apart(symbol, name);
	demangler->runaways += result == -E2BIG;
	return result == -E2BIG ? 0 : result;
}
