/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * graft sites: prints the sites of specifications, and how each value is fetched there. It attaches
 * nothing.
 */
#include <ctype.h>

#include "support/messages.h"
#include "support/output.h"
#include "support/text.h"
#include "options.h"

static void put_value(const struct graft_value *value)
{
	if (output_is_json()) {
		element();
		group_begin(GROUP_STRUCT);
		json_word("name", graft_value__name(value));
		json_word("type", graft_value__type_name(value));
		field("available");
		put_bool(graft_value__available(value));
		json_word("location", graft_value__location(value));
		group_end();
		return;
	}
	text_plain("\n    ");
	text_name(graft_value__name(value), 14);
	text_plain(" ");
	text_name(graft_value__type_name(value), 22);
	text_plain(" ");
	text_name(graft_value__location(value), 0);
}

static void put_heading(const struct graft_site *site)
{
	text_heading(graft_site__name(site));
	text_plain("  %s", graft_site_kind_str(graft_site__kind(site)));
	if (graft_site__function(site) && graft_site__kind(site) == GRAFT_SITE_INLINED) {
		text_plain(" copy of ");
		text_name(graft_site__function(site), 0);
	}
	text_plain(" in ");
	text_name(graft_site__binary(site), 0);
	if (graft_site__source(site)) {
		text_plain(" (");
		text_name(graft_site__source(site), 0);
		text_plain(")");
	}
	if (graft_site__skip_reason(site)) {
		text_plain(", skipped: ");
		text_name(graft_site__skip_reason(site), 0);
	}
}

static void put_values(const char *key, const struct graft_site *site)
{
	json_field(key);
	group_begin(output_is_json() ? GROUP_ARRAY : GROUP_SECTION);
	for (size_t i = 0; i < graft_site__value_cnt(site); i++)
		put_value(graft_site__value(site, i));
	group_end();
}

/* `described` is the same site with its parameters as values, or NULL. */
static void print_site(const struct bpf_program *program, const struct graft_site *site,
		       const struct graft_site *described)
{
	line_begin();
	json_word("site", graft_site__name(site));
	json_word("kind", graft_site_kind_str(graft_site__kind(site)));
	json_word("event", graft_program__event(program));
	json_word("function", graft_site__function(site));
	json_word("binary", graft_site__binary(site));
	json_word("source", graft_site__source(site));
	json_unsigned("address", graft_site__address(site));
	json_word("skipped", graft_site__skip_reason(site));
	put_heading(site);
	put_values("values", site);
	if (described)
		put_values("parameters", described);
	line_end();
}

static bool has_values(const struct bpf_program *program)
{
	for (size_t i = 0; i < graft_program__site_cnt(program); i++)
		if (graft_site__value_cnt(graft_program__site(program, i)))
			return true;
	return false;
}

/*
 * Returns the specification up to the end of its point, followed by $params. The caller frees it.
 */
static char *ask_for_parameters(const struct bpf_program *program)
{
	const char *text = graft_program__spec(program), *point = graft_program__point(program);
	const char *at = strstr(text, point);
	size_t length = strlen(point);

	/* A setting or the event's name may contain the same text as the point. */
	while (at && at[length] && !isspace((unsigned char)at[length]))
		at = strstr(at + 1, point);
	return format_text("%.*s $params", at ? (int)(at + length - text) : 0, text);
}

/*
 * Resolves the program's point again, with its parameters as values. Returns NULL if they are
 * unknown.
 */
static struct bpf_object *resolve_parameters(const struct bpf_program *program,
					     const struct graft_probe_opts *probe_options)
{
	auto_free char *text = ask_for_parameters(program);
	struct bpf_object *object;

	mute_library(true);
	object = graft_object__open_specs(&(const char *){ text }, 1, probe_options);
	if (object && graft_object__resolve(object))
		bpf_object__close(take(object));
	mute_library(false);
	return object;
}

/*
 * Returns the site of `object` with that index, if it is the same as `site`. Otherwise returns
 * NULL.
 */
static const struct graft_site *counterpart(const struct bpf_object *object,
					    const struct graft_site *site, size_t index)
{
	const struct graft_site *other =
		object ? graft_program__site(bpf_object__next_program(object, NULL), index) : NULL;

	return other && text_equal(graft_site__name(other), graft_site__name(site)) ? other : NULL;
}

static void print_sites(const struct bpf_program *program,
			const struct graft_probe_opts *probe_options)
{
	struct bpf_object *described =
		has_values(program) ? NULL : resolve_parameters(program, probe_options);

	for (size_t i = 0; i < graft_program__site_cnt(program); i++) {
		const struct graft_site *site = graft_program__site(program, i);

		print_site(program, site, counterpart(described, site, i));
	}
	bpf_object__close(described);
}

/* Consecutive programs that have the same caveat get one notice between them. */
static void tell_caveats(const struct bpf_object *object)
{
	struct bpf_program *program;
	const char *told = "";

	bpf_object__for_each_program(program, object) {
		const char *caveat = graft_program__caveat(program);

		if (caveat && !text_equal(caveat, told))
			notice("'%s': %s", graft_program__point(program), caveat);
		told = caveat ?: told;
	}
}

int sites_main(const struct options *options)
{
	LIBBPF_OPTS(graft_probe_opts, probe_options, .progress = show_progress,
		    .offline = options->offline);
	struct bpf_object *object = graft_object__open_specs(
		options->operands.items, options->operands.count, &probe_options);
	struct bpf_program *program;

	if (!object || graft_object__resolve(object)) {
		explain_loose_words(options, object);
		bpf_object__close(object);
		return EXIT_FAILURE;
	}
	tell_caveats(object);
	bpf_object__for_each_program(program, object)
		print_sites(program, &probe_options);
	bpf_object__close(object);
	return EXIT_SUCCESS;
}
