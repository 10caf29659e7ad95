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

/* How a person would want a value shown, beyond its format. */
enum style {
	STYLE_PLAIN,
	STYLE_STRING,
	STYLE_SYMBOL,
	STYLE_MEMBERS,
	STYLE_ELEMENTS, /* each as the one member says */
	STYLE_SOCKET_ADDRESS,
	STYLE_FLAGS,
	STYLE_DEVICE
};

struct graft_value {
	const char *name, *type_name, *location;
	enum graft_format format;
	uint32_t size;
	const struct expression *expression; /* the number, or the address of the data */
	const struct expression *length; /* of GRAFT_FORMAT_BUFFER */
	enum memory_space memory; /* of the data */
	bool exceeds_size; /* the data is longer than `size` or, as a string, it may be */
	enum usage usage;
	uint32_t slot; /* its offset in a row, if it goes to one */

	const struct enumerator *enumerators; /* or the names of flags */
	size_t enumerator_count;
	bool names_function; /* its enumerators are those of sites_number_functions() */
	enum style style;
	bool may_be_error; /* a kernel pointer */
	uint32_t detail_size; /* how much a sample has of what it points to, or 0 */
	const struct member *members;
	size_t member_count;
};

struct member {
	struct graft_value value;
	uint64_t bit_offset;
	uint32_t bit_size;
};

/* Whether it is copied, rather than passed as a number. */
static inline bool value_is_data(const struct graft_value *value)
{
	return (value->format >= GRAFT_FORMAT_STRING && value->format <= GRAFT_FORMAT_BYTES) ||
	       value->format == GRAFT_FORMAT_LONG_DOUBLE || value->format == GRAFT_FORMAT_STRINGS ||
	       value->format == GRAFT_FORMAT_BUFFER;
}

static inline void value_limit_size(struct graft_value *value, uint32_t limit)
{
	value->exceeds_size |= value->size > limit;
	value->size = MIN(value->size, limit);
}

/* Reading one byte more than a string may have shows whether it has more. */
static inline uint32_t value_read_size(const struct graft_value *value)
{
	return value->size + (value->format == GRAFT_FORMAT_STRING && value->exceeds_size);
}

/* What a pointer with a `detail_size` points to, as a value of its own. */
static inline struct graft_value value_detail(const struct graft_value *pointer)
{
	bool is_string = pointer->style == STYLE_STRING;

	return (struct graft_value){ .format = is_string ? GRAFT_FORMAT_STRING : GRAFT_FORMAT_BYTES,
				     .size = pointer->detail_size,
				     .expression = pointer->expression,
				     .memory = pointer->memory,
				     .exceeds_size = is_string };
}

/* Whether the same code fetches both. */
bool value_is_fetched_as(const struct graft_value *a, const struct graft_value *b);

/*
 * A row: values in one of a query's tables, as the key of a total or as what a hit saves for a
 * later one. Each value has a slot behind this head.
 */
struct row {
	uint64_t failed; /* a bit for each value, and bit SAVED_LIMIT for the time */
	union {
		uint64_t time;
		int64_t tag; /* of a total */
	};
};

enum { ROW_LIMIT = 2048 };

static inline uint32_t value_room(const struct graft_value *value)
{
	return value_is_data(value) ? round_up(value_read_size(value), 8) : sizeof(uint64_t);
}

/* All but the first are hidden: they run no handler, come last, and callers never see them. */
enum site_role {
	SITE_REPORTS,
	/* At a function's entry, for sites further in that need its arguments. */
	SITE_SAVES_ARGUMENTS,
	/* At the entry of a function that can return through another's code. See exits.h. */
	SITE_MARKS_CALL,
	/* At a function's entry, for a return that wants its values or its time. */
	SITE_ENTERS_CALL,
	/* At that end of a span which reports nothing. */
	SITE_KEEPS_SPANS,
};

enum span_end { SPAN_NONE, SPAN_STARTS, SPAN_ENDS };

/* The most values of all usages. */
enum { FETCH_LIMIT = GRAFT_MAX_VALUES + AGGREGATE_LIMIT + SPAN_KEY_LIMIT + 1 };

/* What differs between sites that share a kernel program, and so is looked up at each hit. */
struct site_facts {
	uint64_t function; /* the address of the one whose returns are wanted */
	uint64_t offset, size; /* the site's place in the code around it, and that code's size */
	uint64_t name; /* the number of its function's */
};

/* How a site at an instruction that may end a user function's call finds out whether it does. */
struct exit_test {
	enum { MARK_UNUSED, MARK_CLEARED, MARK_NEEDED } mark;
	const struct expression *return_address; /* where marks are used */
	const struct expression
		*jump_target; /* of an indirect jump, which may stay inside; or NULL */
};

struct graft_site {
	const char *name, *point, *function, *binary, *source, *skip_reason;
	enum graft_site_kind kind;
	uint64_t address;
	const char *symbol; /* that holds it, as the kernel takes it: [MODULE:]NAME */
	uint64_t offset; /* from there */
	bool is_in_process; /* a uprobe, or a plain program that may end up on one */
	bool is_foreign; /* its file is for another architecture than the kernel's */
	bool is_32_bit; /* its pointers have four bytes */
	bool can_join_link; /* a multi link can take it; in the kernel, it is a hook of ftrace's */
	bool has_own_prototype; /* what the kernel's BTF has under its name is surely about it */
	enum site_role role;
	enum memory_space memory; /* of the pointers that its values follow */
	struct exit_test exit;
	struct site_facts facts;

	uint32_t type_id; /* of its function in the kernel's BTF, once a shortcut has looked that up
			   */
	const struct probe_kind *probe_kind;
	bool is_solitary; /* its kind attaches one site at a time */
	const char *group; /* of a tracepoint or a USDT, whose name is `symbol` */
	uint64_t semaphore; /* of a USDT, as an offset in its file; or 0 */
	uint64_t frequency, period; /* of a profile */

	enum span_end span;
	bool serves_end; /* of a span, so it runs in every process */
	const struct expression *frame; /* by which a call's entry and return find each other */
	const struct expression *goroutine; /* if set, that takes the place of the thread */

	/* The first are USED_AS_VALUE: shown, keys of totals, or saved for a later hit. */
	struct graft_value *values;
	size_t value_count, fetch_count;
};

/* Those of every usage. */
#define site_for_each_value(value, site)                                                           \
	for (struct graft_value *value = (site)->values;                                           \
	     (value) && (value) != (site)->values + (site)->fetch_count; (value)++)

/* What $function is. */
static inline const char *site_function_name(const struct graft_site *site)
{
	return site->function ?: site->point;
}

/* What all sites of a query have in common. */
struct query_shape {
	const struct aggregate *aggregates;
	size_t aggregate_count;
	enum graft_format formats[AGGREGATE_LIMIT];
	struct graft_value *keys;
	size_t key_count;
	uint32_t key_size,
		row_size; /* an open span's row is a key, and a word for each aggregate */
	bool is_unfinished, spans_are_per_process;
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

/* Whether one kernel program can serve both. */
bool sites_run_alike(const struct graft_site *a, const struct graft_site *b);

/* Whether a value is computed from arguments that were saved at a function's entry. */
bool site_needs_entry(const struct graft_site *site);

bool site_is_in_process(const struct graft_site *site);
/* Whether it has more to do than to fetch values. */
bool site_is_query(const struct graft_site *site);

/*
 * Whether the direct caller is where no unwinder looks: at a kernel function's entry on arm64, and
 * at a user function's exit, where its frame is gone.
 */
bool site_lacks_caller(const struct graft_site *site);

/* The USES_* of their expressions. */
unsigned int site_uses(const struct graft_site *site);
unsigned int sites_use(const struct site_list *sites);

bool site_tests_exit(const struct graft_site *site);
bool site_needs_facts(const struct graft_site *site);
bool site_reads_memory(const struct graft_site *site);

/* Whether one of the above is true of a site that is not skipped. */
bool any_site(const struct site_list *sites, bool (*is_true)(const struct graft_site *site));

/* The notice that so many sites are skipped. */
void tell_skipped_sites(const char *subject, size_t count, const struct graft_site *first);
