/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * libbpf_register_prog_handler() and its registry, and the lookup of a section name among both the
 * registered and the built-in names.
 */
#include "object/handlers.h"

#include <limits.h>
#include <pthread.h>

#include "base/options.h"
#include "base/text.h"
#include "base/vector.h"

struct registration {
	char *pattern; /* NULL for the fallback */
	enum bpf_prog_type program_type;
	enum bpf_attach_type attach_type;
	struct section_handler handler;
};

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static VECTOR(struct registration) registrations;
static int last_id;

/* "name/" is a prefix, "name+" is the name alone or before a slash, and any other is exact. */
static bool pattern_matches(const char *pattern, const char *name)
{
	size_t length = strlen(pattern);

	if (length && pattern[length - 1] == '/')
		return text_starts_with(name, pattern);
	if (length && pattern[length - 1] == '+')
		return strncmp(name, pattern, length - 1) == 0 &&
		       (name[length - 1] == '\0' || name[length - 1] == '/');
	return text_equal(name, pattern);
}

/* A NULL name finds the fallback. */
static const struct registration *registration_for(const char *name)
{
	vector_for_each(entry, &registrations)
		if (name ? entry->pattern && pattern_matches(entry->pattern, name)
			 : !entry->pattern)
			return entry;
	return NULL;
}

struct section_match section_match(const char *section_name)
{
	const struct section_kind *kind = section_kind_of(section_name);
	const struct registration *entry;
	struct section_match match = {};

	pthread_mutex_lock(&lock);
	entry = registration_for(section_name) ?: kind ? NULL : registration_for(NULL);
	if (entry)
		match = (struct section_match){ NULL, entry->handler, entry->program_type,
						entry->attach_type };
	else if (kind)
		match = (struct section_match){ kind, {}, kind->program_type, kind->attach_type };
	pthread_mutex_unlock(&lock);
	return match;
}

static int add_registration(struct registration entry, const char *pattern, struct diag *diag)
{
	if (!pattern && registration_for(NULL))
		return diag_fail(
			diag, -EBUSY,
			"cannot register a fallback section handler: there is one already");
	if (last_id == INT_MAX)
		return diag_fail(diag, -E2BIG,
				 "cannot register a section handler: all IDs are spent");
	if (vector_reserve(&registrations, 1))
		return diag_no_memory(diag);
	entry.pattern = pattern ? strdup(pattern) : NULL;
	if (pattern && !entry.pattern)
		return diag_no_memory(diag);
	entry.handler.is_fallback = !pattern;
	entry.handler.id = ++last_id;
	registrations.items[registrations.count++] = entry;
	return last_id;
}

int libbpf_register_prog_handler(const char *sec, enum bpf_prog_type prog_type,
				 enum bpf_attach_type exp_attach_type,
				 const struct libbpf_prog_handler_opts *opts)
{
	struct registration entry = { .program_type = prog_type, .attach_type = exp_attach_type };
	struct libbpf_prog_handler_opts options;
	DIAG(diag);
	int id;

	if (options_read(&options, opts, prog_attach_fn, &diag))
		return diag_report(&diag);
	entry.handler = (struct section_handler){
		.cookie = options.cookie,
		.setup = options.prog_setup_fn,
		.prepare_load = options.prog_prepare_load_fn,
		.attach = options.prog_attach_fn,
	};
	pthread_mutex_lock(&lock);
	id = add_registration(entry, sec, &diag);
	pthread_mutex_unlock(&lock);
	return diag_result(&diag, id);
}

static bool remove_registration(int id)
{
	vector_for_each(entry, &registrations) {
		if (entry->handler.id != id)
			continue;
		free(entry->pattern);
		registrations.count--;
		memmove(entry, entry + 1,
			(registrations.items + registrations.count - entry) * sizeof(*entry));
		if (!registrations.count)
			vector_free(&registrations);
		return true;
	}
	return false;
}

int libbpf_unregister_prog_handler(int handler_id)
{
	bool removed;

	pthread_mutex_lock(&lock);
	removed = remove_registration(handler_id);
	pthread_mutex_unlock(&lock);
	if (removed)
		return 0;
	return report_failure(handler_id > 0 ? -ENOENT : -EINVAL, "there is no section handler %d",
			      handler_id);
}

/* Callers use these functions to test names, so an unknown one is not logged as a warning. */
static int report_unknown(int code, const char *name)
{
	DIAG(diag);

	diag_fail(&diag, code, "unknown section name '%s'", name);
	diag_suggest_section(&diag, name);
	return diag_report_quietly(&diag);
}

int libbpf_prog_type_by_name(const char *name, enum bpf_prog_type *prog_type,
			     enum bpf_attach_type *expected_attach_type)
{
	struct section_match match;

	if (!name)
		return with_errno(-EINVAL);
	match = section_match(name);
	if (!match.kind && !match.handler.id)
		return report_unknown(-ESRCH, name);
	*prog_type = match.program_type;
	*expected_attach_type = match.attach_type;
	return 0;
}

int libbpf_attach_type_by_name(const char *name, enum bpf_attach_type *attach_type)
{
	struct section_match match;

	if (!name)
		return with_errno(-EINVAL);
	match = section_match(name);
	if (!match.kind && !match.handler.id)
		return report_unknown(-EINVAL, name);
	if (!match.kind || !(match.kind->flags & SECTION_ATTACHABLE))
		return with_errno(-EINVAL);
	*attach_type = match.attach_type;
	return 0;
}
