/* SPDX-License-Identifier: BSD-2-Clause */
/* What a specification resolves to: its sites, and how each value is fetched at each. */
#pragma once

#include "base/vector.h"
#include "insn/expression.h"
#include "probe/specification.h"

enum { DATA_SIZE_LIMIT = 256 };

struct enumerator {
	const char *name;
	uint64_t number; /* widened as the value is */
};

struct graft_value {
	const char *name, *type_name, *location;
	enum graft_format format;
	uint32_t size;
	const struct expression *expression; /* the number, or the address of the data */
	bool in_user_memory; /* of the data */
	const struct enumerator *enumerators;
	size_t enumerator_count;
};

/* Whether it is copied, rather than passed as a number. */
static inline bool value_is_data(const struct graft_value *value)
{
	return value->format >= GRAFT_FORMAT_STRING;
}

struct graft_site {
	const char *name, *function, *binary, *source, *skip_reason;
	enum graft_site_kind kind;
	uint64_t address;
	const char *symbol; /* that holds it, as the kernel takes it: [MODULE:]NAME */
	uint64_t offset; /* from there */
	bool is_foreign; /* its file is for another architecture than the kernel's */
	bool is_ftrace_entry; /* or seems to be, so a multi link can take it */
	/*
	 * It runs no handler, but saves a function's argument registers for sites further in, whose
	 * values are computed from those. Such sites come last, and callers never see them.
	 */
	bool saves_arguments;
	struct graft_value *values;
	size_t value_count;
};

enum probe_domain {
	DOMAIN_KERNEL,
	DOMAIN_USER,
	DOMAIN_TRACEPOINT,
	DOMAIN_SECTION, /* a program without a specification, which only gets a scope or samples */
};

struct site_list {
	struct graft_site *items;
	size_t count, capacity;
};

static inline enum probe_domain specification_domain(const struct specification *specification)
{
	if (specification->point.kind == POINT_TRACEPOINT)
		return DOMAIN_TRACEPOINT;
	return specification->exec ? DOMAIN_USER : DOMAIN_KERNEL;
}

/* How many callers see, and how many of those are not skipped. */
size_t sites_shown(const struct site_list *sites);
size_t sites_probed(const struct site_list *sites);

/* Whether a value is computed from arguments that were saved at a function's entry. */
bool site_needs_entry(const struct graft_site *site);
bool sites_need_entries(const struct site_list *sites);
