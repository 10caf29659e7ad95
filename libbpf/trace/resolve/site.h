/* SPDX-License-Identifier: BSD-2-Clause */
/* What a specification resolves to: its sites, and how each value is fetched at each. */
#pragma once

#include "base/vector.h"
#include "insn/expression.h"
#include "trace/language/tree.h"

/* The most values that a handler takes, in each of two ways. */
enum { REGISTER_VALUES = 3, ARRAY_VALUES = 12 };

/* The most bytes of one string or array: for a handler, and in a sample alone (PATH_MAX). */
enum { HANDLER_DATA_LIMIT = 256, SAMPLE_DATA_LIMIT = 4096 };

/* From this many sites on, it pays to attach them together. */
enum { MANY_SITES = 4 };

/* Where an address is looked up. */
enum memory_space {
	MEMORY_EITHER, /* the address tells, as the kernel's have their top bit set */
	MEMORY_KERNEL,
	MEMORY_USER,
};

struct enumerator {
	const char *name;
	uint64_t number; /* widened as the value is */
};

struct graft_value {
	const char *name, *type_name, *location;
	enum graft_format format;
	uint32_t size;
	const struct expression *expression; /* the number, or the address of the data */
	enum memory_space memory; /* of the data */
	bool exceeds_size; /* the data is longer than `size` or, as a string, it may be */
	const struct enumerator *enumerators;
	size_t enumerator_count;
};

/* Whether it is copied, rather than passed as a number. */
static inline bool value_is_data(const struct graft_value *value)
{
	return value->format >= GRAFT_FORMAT_STRING && value->format != GRAFT_FORMAT_FLOAT;
}

/* All but the first are hidden: they run no handler, come last, and callers never see them. */
enum site_role {
	SITE_REPORTS,
	/* At a function's entry, for sites further in that need its arguments. */
	SITE_SAVES_ARGUMENTS,
	/* At the entry of a function that can return through another's code. See exits.h. */
	SITE_MARKS_CALL,
};

/* What differs between sites that share a kernel program, and so is looked up at each hit. */
struct site_facts {
	uint64_t function; /* the address of the one whose returns are wanted */
	uint64_t offset, size; /* the site's place in the code around it, and that code's size */
};

/* How a site at an instruction that may end a user function's call finds out whether it does. */
struct exit_test {
	enum { MARK_UNUSED, MARK_CLEARED, MARK_NEEDED } mark;
	const struct expression *return_address; /* where marks are used */
	const struct expression
		*jump_target; /* of an indirect jump, which may stay inside; or NULL */
	struct site_facts facts;
};

struct graft_site {
	const char *name, *point, *function, *binary, *source, *skip_reason;
	enum graft_site_kind kind;
	uint64_t address;
	const char *symbol; /* that holds it, as the kernel takes it: [MODULE:]NAME */
	uint64_t offset; /* from there */
	bool is_in_process; /* a uprobe, or a plain program that may end up on one */
	bool is_foreign; /* its file is for another architecture than the kernel's */
	bool can_join_link; /* a multi link can take it; in the kernel, it is a hook of ftrace's */
	bool has_own_prototype; /* what the kernel's BTF has under its name is surely about it */
	enum site_role role;
	enum memory_space memory; /* of the pointers that its values follow */
	struct exit_test exit;
	struct graft_value *values;
	size_t value_count;
};

/* In a process, a return is probed at an instruction, as any other site is. */
static inline bool site_is_kretprobe(const struct graft_site *site)
{
	return site->kind == GRAFT_SITE_RETURN && !site->is_in_process;
}

struct site_list {
	struct graft_site *items;
	size_t count, capacity;
};

/* How many callers see, and how many of those are not skipped. */
size_t sites_shown(const struct site_list *sites);
size_t sites_probed(const struct site_list *sites);

/* Whether a value is computed from arguments that were saved at a function's entry. */
bool site_needs_entry(const struct graft_site *site);

bool site_is_in_process(const struct graft_site *site);
bool site_needs_facts(const struct graft_site *site);
bool site_reads_memory(const struct graft_site *site);

/* Whether one of the above is true of a site that is not skipped. */
bool any_site(const struct site_list *sites, bool (*is_true)(const struct graft_site *site));

/* The notice that so many sites are skipped. */
void tell_skipped_sites(const char *subject, size_t count, const struct graft_site *first);
