/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * Answers questions about sites and their values (see site.h), and implements the public
 * graft_site__*() and graft_value__*() accessors.
 */
#include "trace/resolve/site.h"

#include <elf.h>

size_t sites_shown(const struct site_list *sites)
{
	return PARTITION_POINT(i, sites->count, sites->items[i].role == SITE_REPORTS);
}

size_t sites_probed(const struct site_list *sites)
{
	size_t count = 0;

	vector_for_each(site, sites)
		count += !site->skip_reason && site->role == SITE_REPORTS;
	return count;
}

static bool same_expression(const struct expression *a, const struct expression *b)
{
	return a && b ? expression_equal(a, b) : a == b;
}

bool value_is_fetched_as(const struct graft_value *a, const struct graft_value *b)
{
	if (!expression_equal(a->expression, b->expression) || a->usage != b->usage ||
	    a->detail_size != b->detail_size)
		return false;
	if (a->detail_size)
		return a->style == b->style;
	return (!value_is_data(a) && !value_is_data(b)) ||
	       (a->format == b->format && a->size == b->size &&
		a->exceeds_size == b->exceeds_size && same_expression(a->length, b->length));
}

bool sites_run_alike(const struct graft_site *a, const struct graft_site *b)
{
	for (size_t i = 0; a->fetch_count == b->fetch_count && i < a->fetch_count; i++)
		if (!value_is_fetched_as(&a->values[i], &b->values[i]) ||
		    a->values[i].slot != b->values[i].slot)
			return false;
	return a->fetch_count == b->fetch_count && a->role == b->role &&
	       a->probe_kind == b->probe_kind && a->memory == b->memory && a->span == b->span &&
	       a->serves_end == b->serves_end && site_is_kretprobe(a) == site_is_kretprobe(b) &&
	       site_lacks_caller(a) == site_lacks_caller(b) && a->exit.mark == b->exit.mark &&
	       a->loop_step == b->loop_step &&
	       same_expression(a->exit.jump_target, b->exit.jump_target) &&
	       same_expression(a->frame, b->frame) && same_expression(a->goroutine, b->goroutine) &&
	       a->spares_newer_spans == b->spares_newer_spans && a->is_32_bit == b->is_32_bit;
}

bool site_needs_entry(const struct graft_site *site)
{
	site_for_each_value(value, site)
		if (value->expression->needs_entry || (value->length && value->length->needs_entry))
			return true;
	return false;
}

unsigned int site_uses(const struct graft_site *site)
{
	unsigned int uses = 0;

	site_for_each_value(value, site)
		uses |= value->expression->uses | (value->length ? value->length->uses : 0);
	return uses;
}

unsigned int sites_use(const struct site_list *sites)
{
	unsigned int uses = 0;

	vector_for_each(site, sites)
		uses |= site_uses(site);
	return uses;
}

bool site_is_query(const struct graft_site *site)
{
	return site->fetch_count > site->value_count || site->frame ||
	       site_uses(site) & USES_SCRATCH;
}

bool site_lacks_caller(const struct graft_site *site)
{
	const struct architecture *host = architecture_of_host();

	return host && host->elf_machine == EM_AARCH64 && !site->is_in_process &&
	       (site->kind == GRAFT_SITE_FUNCTION || site->kind == GRAFT_SITE_CLONE);
}

bool site_is_in_process(const struct graft_site *site)
{
	return site->is_in_process;
}

bool site_tests_exit(const struct graft_site *site)
{
	return site->exit.return_address || site->exit.jump_target;
}

bool site_needs_facts(const struct graft_site *site)
{
	return site_tests_exit(site) || site->loop_step || site->frame ||
	       site_uses(site) & USES_FUNCTION;
}

bool site_reads_memory(const struct graft_site *site)
{
	site_for_each_value(value, site)
		if (value->expression->reads_memory || value->detail_size ||
		    (value_is_data(value) && !value->expression->may_be_kernel))
			return true;
	return site->exit.jump_target && site->exit.jump_target->reads_memory;
}

bool any_site(const struct site_list *sites, bool (*is_true)(const struct graft_site *site))
{
	vector_for_each(site, sites)
		if (!site->skip_reason && is_true(site))
			return true;
	return false;
}

const char *graft_site_kind_str(enum graft_site_kind kind)
{
	static const char names[][12] = {
		[GRAFT_SITE_FUNCTION] = "function",
		[GRAFT_SITE_CLONE] = "clone",
		[GRAFT_SITE_INLINED] = "inlined",
		[GRAFT_SITE_RETURN] = "return",
		[GRAFT_SITE_OFFSET] = "offset",
		[GRAFT_SITE_LINE] = "line",
		[GRAFT_SITE_TRACEPOINT] = "tracepoint",
		[GRAFT_SITE_SECTION] = "section",
		[GRAFT_SITE_USDT] = "usdt",
		[GRAFT_SITE_PROFILE] = "profile",
	};

	return (size_t)kind < ARRAY_SIZE(names) ? names[kind] : NULL;
}

const char *graft_site__name(const struct graft_site *site)
{
	return site->name;
}

const char *graft_site__point(const struct graft_site *site)
{
	return site->point;
}

enum graft_site_kind graft_site__kind(const struct graft_site *site)
{
	return site->kind;
}

const char *graft_site__function(const struct graft_site *site)
{
	return site->function;
}

const char *graft_site__binary(const struct graft_site *site)
{
	return site->binary;
}

const char *graft_site__source(const struct graft_site *site)
{
	return site->source;
}

__u64 graft_site__address(const struct graft_site *site)
{
	return site->address;
}

const char *graft_site__skip_reason(const struct graft_site *site)
{
	return site->skip_reason;
}

size_t graft_site__value_cnt(const struct graft_site *site)
{
	return site->value_count;
}

const struct graft_value *graft_site__value(const struct graft_site *site, size_t idx)
{
	return idx < site->value_count ? &site->values[idx] : null_with_errno(-ERANGE);
}

const char *graft_value__name(const struct graft_value *value)
{
	return value->name;
}

const char *graft_value__type_name(const struct graft_value *value)
{
	return value->type_name;
}

enum graft_format graft_value__format(const struct graft_value *value)
{
	return value->format;
}

size_t graft_value__size(const struct graft_value *value)
{
	return value->size;
}

const char *graft_value__enum_name(const struct graft_value *value, __u64 number)
{
	if (value->style == STYLE_FLAGS)
		return NULL;
	if (number < value->enumerator_count && value->names_function)
		return value->enumerators[number].name;
	for (size_t i = 0; i < value->enumerator_count; i++)
		if (value->enumerators[i].number == number)
			return value->enumerators[i].name;
	return NULL;
}

bool graft_value__available(const struct graft_value *value)
{
	return expression_is_known(value->expression);
}

const char *graft_value__location(const struct graft_value *value)
{
	return value->location;
}
