/* SPDX-License-Identifier: BSD-2-Clause */
/* The public view of sites and their values. */
#include "trace/resolve/site.h"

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

bool site_needs_entry(const struct graft_site *site)
{
	for (size_t i = 0; i < site->value_count; i++)
		if (site->values[i].expression->needs_entry)
			return true;
	return false;
}

bool site_is_in_process(const struct graft_site *site)
{
	return site->is_in_process;
}

bool site_needs_facts(const struct graft_site *site)
{
	return site->exit.return_address || site->exit.jump_target;
}

bool site_reads_memory(const struct graft_site *site)
{
	for (size_t i = 0; i < site->value_count; i++)
		if (site->values[i].expression->reads_memory || value_is_data(&site->values[i]))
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
