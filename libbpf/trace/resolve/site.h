/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * The result of resolving a specification: its sites, and how each value is fetched at each.
 * Everything after resolve/ works from these structs, and callers see them through <bpf/graft.h>.
 */
#pragma once

#include "base/vector.h"
#include "elf/code.h"
#include "insn/expression.h"
#include "trace/language/tree.h"

/* The most values that a handler can take in registers, and with args=array. */
enum { REGISTER_VALUES = 3, ARRAY_VALUES = 12 };

/* The most bytes of one string or array: for a handler, and in a sample without one (PATH_MAX). */
enum { HANDLER_DATA_LIMIT = 256, SAMPLE_DATA_LIMIT = 4096 };

/* From this many sites on, it pays to attach them together. */
enum { MANY_SITES = 4 };

/* The address space that a pointer is read in. */
enum memory_space {
	MEMORY_EITHER, /* decided at run time: a kernel address has its top bit set */
	MEMORY_KERNEL,
	MEMORY_USER,
};

struct enumerator {
	const char *name;
	uint64_t number; /* extended to 64 bits in the same way as the value */
};

/* How a value is printed for people, beyond what its format says. See runtime/text.c. */
enum style {
	STYLE_PLAIN,
	STYLE_STRING,
	STYLE_SYMBOL,
	STYLE_MEMBERS,
	STYLE_ELEMENTS, /* a slice, whose element type `members[0]` describes */
	STYLE_SOCKET_ADDRESS,
	STYLE_FLAGS,
	STYLE_DEVICE
};

/* One value at one site. */
struct graft_value {
	const char *name, *type_name, *location;
	enum graft_format format;
	uint32_t size;
	const struct expression *expression; /* the number, or the address of the data */
	const struct expression *length; /* of GRAFT_FORMAT_BUFFER */
	enum memory_space memory; /* of the data */
	bool exceeds_size; /* the data is longer than `size` or, for a string, may be */
	enum usage usage;
	uint32_t slot; /* its offset in a row, if it goes to one */

	const struct enumerator *enumerators; /* with STYLE_FLAGS, the names of the flags */
	size_t enumerator_count;
	bool names_function; /* this is $function; sites_number_functions() sets its enumerators */
	enum style style;
	bool may_be_error; /* a kernel pointer, which may be an ERR_PTR() */
	/* For a pointer, how many bytes of its target a sample also holds; or 0. */
	uint32_t detail_size;
	const struct member *members;
	size_t member_count;
};

/* A member of a struct that is printed member by member. */
struct member {
	struct graft_value value;
	uint64_t bit_offset;
	uint32_t bit_size;
	bool is_signed; /* kept apart from the format, since an enum can have either sign */
};

/* Whether the value is copied from memory, as a string is, rather than passed as a number. */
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

/* The bytes to read. For a string that may be too long, one extra byte shows whether it is. */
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

/* Whether the same generated code fetches both values. */
bool value_is_fetched_as(const struct graft_value *a, const struct graft_value *b);

/*
 * A row is a set of values in one of a query's hidden maps: the key of a total, or what a hit saves
 * for a later one. This is its header, and each value follows at the offset in its `slot`.
 */
struct row {
	/* Bit i is set if value i could not be fetched. Bit SAVED_LIMIT stands for `time`. */
	uint64_t failed;
	union {
		uint64_t time;
		int64_t tag; /* in the key of a total; see codegen/query.h */
	};
};

enum { ROW_LIMIT = 2048 };

/* The size of a value's slot. */
static inline uint32_t value_room(const struct graft_value *value)
{
	return value_is_data(value) ? round_up(value_read_size(value), 8) : sizeof(uint64_t);
}

/*
 * What a site is for. Sites of all roles but the first are hidden: they run no handler, come last
 * in the list, and are never shown to callers.
 */
enum site_role {
	SITE_REPORTS,
	/* At a function's entry, for sites further in that need its arguments. */
	SITE_SAVES_ARGUMENTS,
	/*
	 * At the entry of a function that can return through another's code (see exits.h), or in a
	 * loop that leads back to an entry.
	 */
	SITE_MARKS_CALL,
	/* At a function's entry, for a return that wants its values or its time. */
	SITE_ENTERS_CALL,
	/* At the silent side of a span: its start or, with unfinished=yes, its end. */
	SITE_KEEPS_SPANS,
};

enum span_end { SPAN_NONE, SPAN_STARTS, SPAN_ENDS };

/* The most values that a site fetches, counting every usage. */
enum { FETCH_LIMIT = GRAFT_MAX_VALUES + AGGREGATE_LIMIT + SPAN_KEY_LIMIT + 1 };

/*
 * What differs between the sites that share a kernel program. Generated code looks it up in a
 * hidden map, by the site's index.
 */
struct site_facts {
	uint64_t function; /* identifies the function whose returns are probed */
	struct near_range within[2]; /* where an indirect jump does not end the call */
	uint64_t name; /* the value of $function */
	uint64_t loop; /* identifies an entry's mark, as one instruction can be several entries */
};

/*
 * A user function's returns are probed at each instruction that may leave it. This says how such a
 * site finds out whether a hit really ends a call (see symbols/exits.h).
 */
struct exit_test {
	/*
	 * An exit deletes the mark that the entry set. With MARK_NEEDED, the exit lies in another
	 * function's code, and counts only if there was a mark.
	 */
	enum { MARK_UNUSED, MARK_CLEARED, MARK_NEEDED } mark;
	/* Part of a mark's key; NULL if marks are unused. */
	const struct expression *return_address;
	/* The target of an indirect jump, which may stay inside the function; or NULL. */
	const struct expression *jump_target;
};

/* How an entry tells a call from the next round of a loop that starts there (see loops.c). */
enum loop_step { LOOP_NONE, LOOP_TESTS_MARK, LOOP_SETS_MARK, LOOP_CLEARS_MARK };

struct graft_site {
	const char *name, *point, *function, *binary, *source, *skip_reason;
	enum graft_site_kind kind;
	/* A kernel address, or 0 if that is unknown. In a user program, an offset in the file. */
	uint64_t address;
	uint64_t image_address; /* the same place as the symbols and DWARF have it */
	const char *symbol; /* the symbol around the site, as the kernel names it: [MODULE:]NAME */
	uint64_t offset; /* from the start of `symbol` */
	bool is_in_process; /* a uprobe, or a plain program that may end up on one */
	bool is_foreign; /* its file is for another architecture than the kernel's */
	bool is_32_bit; /* its pointers have four bytes */
	/* A multi link can attach it. In the kernel, that means that it is an ftrace hook. */
	bool can_join_link;
	/* The prototype that the kernel's BTF has under this name is certainly this function's. */
	bool has_own_prototype;
	enum site_role role;
	enum memory_space memory; /* where the pointers in its values point */
	struct exit_test exit;
	enum loop_step loop_step;
	struct site_facts facts;

	/* Its function's ID in the kernel's BTF, if a shortcut has looked it up. */
	uint32_t type_id;
	const struct probe_kind *probe_kind;
	bool is_solitary; /* its kind attaches one site at a time */
	/* The group of a tracepoint or the provider of a USDT; `symbol` is its name. */
	const char *group;
	uint64_t semaphore; /* of a USDT, as an offset in its file; or 0 */
	uint64_t frequency, period; /* of a profile */

	enum span_end span;
	bool serves_end; /* it belongs to a span's end, which runs in every process */
	/*
	 * It ends only a span that is older than the call that returns here. A newer one with that
	 * key is the call's own, or another thread's that has reused what the call released.
	 */
	bool spares_newer_spans;
	const struct expression *frame; /* identifies a call, to pair its entry and return */
	/* If set, identifies the caller in place of the thread. */
	const struct expression *goroutine;

	/*
	 * There are `fetch_count` values. The first `value_count` are USED_AS_VALUE: they are
	 * shown, are keys of totals, or are saved for a later hit.
	 */
	struct graft_value *values;
	size_t value_count, fetch_count;
};

/* Loops over all of a site's values, whatever their usage. */
#define site_for_each_value(value, site)                                                           \
	for (struct graft_value *value = (site)->values;                                           \
	     (value) && (value) != (site)->values + (site)->fetch_count; (value)++)

/* The text of $function at this site. */
static inline const char *site_function_name(const struct graft_site *site)
{
	return site->function ?: site->point;
}

/* The layout of a query's totals and spans, which all of its sites share. */
struct query_shape {
	const struct aggregate *aggregates;
	size_t aggregate_count;
	enum graft_format formats[AGGREGATE_LIMIT];
	struct graft_value *keys;
	size_t key_count;
	size_t process_key; /* the index of the key $pid; `key_count` if there is none */
	/*
	 * A row for the totals is the key, followed by a word for each aggregate. `row_size` is the
	 * size of both.
	 */
	uint32_t key_size, row_size;
	bool is_unfinished, spans_are_per_process;
};

/* Only the kernel's returns use return probes. A user function's are probed at its exits. */
static inline bool site_is_kretprobe(const struct graft_site *site)
{
	return site->kind == GRAFT_SITE_RETURN && !site->is_in_process;
}

struct site_list {
	struct graft_site *items;
	size_t count, capacity;
};

/* The number of sites that callers see, and the number of those that are not skipped. */
size_t sites_shown(const struct site_list *sites);
size_t sites_probed(const struct site_list *sites);

/* explain.c: how many skipped sites can still run, so that their calls go unseen. */
size_t sites_missed(const struct site_list *sites);

/* Whether one kernel program can serve both. */
bool sites_run_alike(const struct graft_site *a, const struct graft_site *b);

/* Whether a value is computed from arguments that were saved at a function's entry. */
bool site_needs_entry(const struct graft_site *site);

bool site_is_in_process(const struct graft_site *site);
/* Whether the site does more than fetch values, and so needs a query's state and scratch memory. */
bool site_is_query(const struct graft_site *site);

/*
 * Whether the kernel's walk of its own stack would miss the direct caller. It does at the entry of
 * a function on arm64.
 */
bool site_lacks_caller(const struct graft_site *site);

/* The USES_* flags of all the expressions of a site, or of a list of sites. */
unsigned int site_uses(const struct graft_site *site);
unsigned int sites_use(const struct site_list *sites);

bool site_tests_exit(const struct graft_site *site);
bool site_needs_facts(const struct graft_site *site);
bool site_reads_memory(const struct graft_site *site);

/* Whether `is_true` holds for any site that is not skipped. */
bool any_site(const struct site_list *sites, bool (*is_true)(const struct graft_site *site));

/* Logs the notice that `count` sites are skipped, with `first` as the example. */
void tell_skipped_sites(const char *subject, size_t count, const struct graft_site *first);
