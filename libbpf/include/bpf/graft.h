/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * What Graft offers beyond libbpf's interface, chiefly probe specifications:
 *
 *	SEC("seek=null_lseek file->f_mode offset orig")
 *	int on_seek(struct pt_regs *ctx, int err, unsigned long f_mode, long offset, int orig)
 *
 * Such a program needs nothing from this header: it is loaded and attached as any other.
 *
 * The conventions are libbpf's. A failure is a negative error code or NULL, and sets errno. A
 * struct that starts with `sz` is declared with LIBBPF_OPTS(), whether it carries options or
 * results. Sites, values and the strings that are returned last until their object is closed.
 */
#ifndef GRAFT_GRAFT_H
#define GRAFT_GRAFT_H

#include "libbpf.h"

#ifdef __cplusplus
extern "C" {
#endif

/* # Errors */

/**
 * The message of the calling thread's last failure: what failed, why, and the fix where one is
 * known. It is "" before the first, and is overwritten by the next. Calls that fail without a
 * message, such as lookups and those of <bpf/bpf.h>, leave it alone.
 */
LIBBPF_API const char *graft_last_error(void);

/* # Objects */

/** The text of the object's `license` section; "" if it has none. */
LIBBPF_API const char *graft_object__license(const struct bpf_object *obj);

/** The kernel interface through which probes are made. */
enum graft_probe_api {
	/** The probe PMUs for a few sites; for many, a multi link or else one tracefs event. */
	GRAFT_PROBE_API_AUTO = 0,
	/** A perf event for each site. */
	GRAFT_PROBE_API_PMU = 1,
	/** The text files of tracefs, which also count hits and misses at each site. */
	GRAFT_PROBE_API_TRACEFS = 2,
};

/** The processes in which an object's tracing programs run. Elsewhere a hit is not even counted. */
enum graft_scope {
	GRAFT_SCOPE_ALL = 0,
	/** All but the process that loads the object. */
	GRAFT_SCOPE_OTHERS = 1,
	/** Those given to graft_object__follow() and their descendants, but never the loader. */
	GRAFT_SCOPE_FOLLOWED = 2,
};

/**
 * Called often during a step that can take long, such as "searching debug information" or
 * "attaching probes". The step's last call has `done` equal to `total`, unless the step fails.
 * A result other than 0 abandons the step, which then fails with ECANCELED.
 */
typedef int (*graft_progress_fn)(void *ctx, const char *step, size_t done, size_t total);

/** How an object's probes are found, made and reported. */
struct graft_probe_opts {
	/** Set by LIBBPF_OPTS(). */
	size_t sz;
	/** The kernel interface to use. */
	enum graft_probe_api api;
	/** Holds for kprobe, uprobe, tracepoint, fentry, fexit and perf event programs alike. */
	enum graft_scope scope;
	/** Told of long steps, with `progress_ctx`, unless NULL. */
	graft_progress_fn progress;
	void *progress_ctx;
	/**
	 * Of the ring buffer for samples, in bytes. It is rounded up. 0 means 1 MiB for each CPU,
	 * from 2 to 16 MiB, and four times that with call chains.
	 */
	size_t buffer_size;
	/** As if each specification had `count=yes`. */
	bool count;
	/**
	 * A kprobe, uprobe, tracepoint or perf event program that returns non-zero writes a sample,
	 * on whichever CPU it runs and however it is attached. See graft_object__sample_fd().
	 */
	bool samples;
	/** Samples hold call chains. */
	bool kernel_stack;
	bool user_stack;
	/**
	 * Take the file that `vmlinux=` names for the kernel, and ask the running one nothing. The
	 * sites can then be listed, but the object cannot be loaded.
	 */
	bool offline;
	size_t : 0;
	/** Look `exec=` up as this process sees it, where a specification has no `pid=`. */
	pid_t lookup_pid;
	/**
	 * Leave a program out, with a notice, if none of its specification's sites can be probed.
	 * It is still an error to name what is not there, or to be left with no program.
	 */
	bool skip_unprobeable;
	size_t : 0;
	/**
	 * How many keys a query's totals can have, where each bucket of a histogram counts as one;
	 * 0 means 16384. It can have four times as many open spans, and a quarter as many call
	 * chains.
	 */
	__u32 table_size;
	/** Each graft_program__totals() gives what has come since the last. */
	bool reset_totals;
	size_t : 0;
	/**
	 * Without a PID, look a library's name in `exec=` up as this program would: by its RUNPATH
	 * and its architecture. The text must last until the object is resolved.
	 */
	const char *lookup_program;
	/**
	 * Unwind user stacks by their files' tables, which this symbolizer reads, and not by frame
	 * pointers. It must outlive the object, and only it can name the frames. Call
	 * graft_symbolizer__watch() before attaching, and then graft_object__unwind() often.
	 */
	struct graft_symbolizer *symbolizer;
	size_t : 0;
};

/**
 * Replaces the probe options of an object. They are copied.
 *
 * Errors:
 * - EBUSY: The object is resolved or prepared.
 * - EINVAL: `api` or `scope` is unknown, call chains come without `samples`, or `buffer_size` is
 *   over 2 GiB.
 */
LIBBPF_API int graft_object__set_probe_opts(struct bpf_object *obj,
					    const struct graft_probe_opts *opts);

/**
 * Makes an object from specifications alone, with one program for each, in order. Every handler
 * asks for a sample, so set `samples` to see each hit, or only `count` for totals. `EVENT=` may be
 * left out, and a site can have up to GRAFT_MAX_VALUES values. Load it, attach each program and
 * close it as any other object. The texts are copied.
 *
 * Errors:
 * - EINVAL: A specification is malformed, or `cnt` is not from 1 to 65,535.
 */
LIBBPF_API struct bpf_object *graft_object__open_specs(const char *const *specs, size_t cnt,
						       const struct graft_probe_opts *opts);

/**
 * Finds the sites of every specification, as preparing or loading an object does, but loads nothing
 * of the object. It leaves out programs whose autoload is off, and does nothing once the object is
 * prepared.
 *
 * Errors:
 * - EINVAL: A specification is malformed.
 * - ENOENT: What it names is not there.
 * - ECANCELED: The progress function gave up.
 */
LIBBPF_API int graft_object__resolve(struct bpf_object *obj);

/**
 * Adds a process, and all that it starts from now on, to the scope of a loaded object that has
 * GRAFT_SCOPE_FOLLOWED.
 *
 * Errors:
 * - EINVAL: The object is not loaded, or has another scope.
 * - ESRCH: There is no such process.
 * - EOPNOTSUPP: The caller is in a PID namespace and the process in one below it, and the kernel
 *   has no BTF.
 */
LIBBPF_API int graft_object__follow(struct bpf_object *obj, pid_t pid);

/**
 * Keeps a process out of the scope of a loaded object until execve() gives it a new name. It is
 * for a child that the caller has forked to run a command. A later call replaces the process.
 *
 * Errors:
 * - EINVAL: The object is not loaded, or has GRAFT_SCOPE_ALL.
 * - ESRCH: There is no such process.
 * - EOPNOTSUPP: As for graft_object__follow().
 */
LIBBPF_API int graft_object__ignore_until_exec(struct bpf_object *obj, pid_t pid);

/* # Programs */

/**
 * Gives a program a specification in place of its section's meaning. `EVENT=` may be left out. The
 * text is copied.
 *
 * Errors:
 * - EINVAL: The specification is malformed.
 * - EBUSY: The object is resolved or prepared.
 */
LIBBPF_API int graft_program__set_spec(struct bpf_program *prog, const char *spec);

/** The program's specification as it was given; NULL if it has none. */
LIBBPF_API const char *graft_program__spec(const struct bpf_program *prog);

/**
 * The name of the program's event: its specification's `EVENT`, else its function or tracepoint.
 * Without a specification, it is the program's name.
 */
LIBBPF_API const char *graft_program__event(const struct bpf_program *prog);

/** The point of the program's specification, such as "tcp_*%return"; NULL if it has none. */
LIBBPF_API const char *graft_program__point(const struct bpf_program *prog);

/**
 * For people to read: why a resolved program's sites may leave inlined copies out, and the fix. It
 * is NULL if there is no such doubt.
 */
LIBBPF_API const char *graft_program__caveat(const struct bpf_program *prog);

/**
 * Whether the object can do without the program. An optional one that cannot be resolved or loaded
 * is left out with a notice, and one that cannot be attached does not fail its skeleton. A shortage
 * of memory or descriptors still fails the call.
 *
 * Errors:
 * - EBUSY: The object is prepared.
 */
LIBBPF_API int graft_program__set_optional(struct bpf_program *prog, bool optional);
LIBBPF_API bool graft_program__optional(const struct bpf_program *prog);

/* # Sites */

/** A place where a specification's source code runs. */
struct graft_site;

/** How a site relates to the source code. */
enum graft_site_kind {
	GRAFT_SITE_FUNCTION = 0,
	/** A copy that the compiler made, such as NAME.isra.0. */
	GRAFT_SITE_CLONE = 1,
	GRAFT_SITE_INLINED = 2,
	GRAFT_SITE_RETURN = 3,
	GRAFT_SITE_OFFSET = 4,
	GRAFT_SITE_LINE = 5,
	GRAFT_SITE_TRACEPOINT = 6,
	/** Wherever a program without a specification is attached. Only samples have these. */
	GRAFT_SITE_SECTION = 7,
	GRAFT_SITE_USDT = 8,
	/** A clock or a counter of perf's, on every CPU. */
	GRAFT_SITE_PROFILE = 9,
};

/**
 * The name of a kind of site, such as "function", "clone" or "inlined"; NULL for an unknown kind.
 */
LIBBPF_API const char *graft_site_kind_str(enum graft_site_kind kind);

/**
 * How many sites the program's specification has, and the one with index `idx`. Skipped sites count
 * too. There are none until the object is resolved.
 *
 * Errors:
 * - ERANGE: There is no such site.
 */
LIBBPF_API size_t graft_program__site_cnt(const struct bpf_program *prog);
LIBBPF_API const struct graft_site *graft_program__site(const struct bpf_program *prog, size_t idx);

/**
 * The site's name: "SYMBOL+OFFSET" with a decimal offset, "SYMBOL%return" or "GROUP:TRACEPOINT".
 */
LIBBPF_API const char *graft_site__name(const struct graft_site *site);

/**
 * The point of the source code that the site stands for, as a specification names it, such as
 * "vfs_read", "vfs_read%return" or "sched:sched_switch". A pattern gives each function its own.
 */
LIBBPF_API const char *graft_site__point(const struct graft_site *site);

/** The site's kind. */
LIBBPF_API enum graft_site_kind graft_site__kind(const struct graft_site *site);

/** The site's function as the source code has it; NULL if it lies in none. */
LIBBPF_API const char *graft_site__function(const struct graft_site *site);

/** What holds the site: "vmlinux", a module's name, or the path of a user program. */
LIBBPF_API const char *graft_site__binary(const struct graft_site *site);

/** The source file that was compiled to this code; NULL without debug information. */
LIBBPF_API const char *graft_site__source(const struct graft_site *site);

/**
 * Where the site is: a kernel address, or an offset in a user program's file. It is 0 if there is
 * none, or the kernel hides it.
 */
LIBBPF_API __u64 graft_site__address(const struct graft_site *site);

/**
 * Why the site is not probed; NULL if it is. The kernel refuses some instructions only when it is
 * asked to probe them, so attaching can add reasons.
 */
LIBBPF_API const char *graft_site__skip_reason(const struct graft_site *site);

/* # Values */

/** What a site fetches for one value of the specification. */
struct graft_value;

/** The most values that a site can have. */
#define GRAFT_MAX_VALUES 32

/** How a value is best shown. A later release may add formats: show those as GRAFT_FORMAT_HEX. */
enum graft_format {
	GRAFT_FORMAT_UNSIGNED = 0,
	GRAFT_FORMAT_SIGNED = 1,
	/** Pointers, registers and `:x8` to `:x64`. */
	GRAFT_FORMAT_HEX = 2,
	GRAFT_FORMAT_BOOL = 3,
	/** See graft_value__enum_name(). A number without a name is shown as signed. */
	GRAFT_FORMAT_ENUM = 4,
	/** An unsigned number in network byte order, such as a port. It arrives as it is stored. */
	GRAFT_FORMAT_BIG_ENDIAN = 5,
	/** A number as struct in_addr holds it. */
	GRAFT_FORMAT_IPV4 = 6,
	/** The next three are data: a handler gets a pointer to a copy. */
	GRAFT_FORMAT_STRING = 7,
	GRAFT_FORMAT_IPV6 = 8,
	GRAFT_FORMAT_BYTES = 9,
	/** A number: the bits of a float or, if the size is 8, of a double. */
	GRAFT_FORMAT_FLOAT = 10,
	/** Data: this machine's long double, perhaps unaligned. */
	GRAFT_FORMAT_LONG_DOUBLE = 11,
	/** A number of nanoseconds. */
	GRAFT_FORMAT_DURATION = 12,
	/** Each is a number for graft_program__stack(). */
	GRAFT_FORMAT_KERNEL_STACK = 13,
	GRAFT_FORMAT_USER_STACK = 14,
	/** A number: an address in code. */
	GRAFT_FORMAT_SYMBOL = 15,
	/**
	 * Data: as many strings as the value's number says, each behind the last one's terminator.
	 */
	GRAFT_FORMAT_STRINGS = 16,
	/** Data: as many bytes as the value's number says. */
	GRAFT_FORMAT_BUFFER = 17,
};

/**
 * How many values the site fetches, and the one with index `idx`. With `$params` and a glob, they
 * differ from site to site. A skipped site has none.
 *
 * Errors:
 * - ERANGE: There is no such value.
 */
LIBBPF_API size_t graft_site__value_cnt(const struct graft_site *site);
LIBBPF_API const struct graft_value *graft_site__value(const struct graft_site *site, size_t idx);

/** The value's name: its `NAME=`, else its last field or its variable; "retval" for `$retval`. */
LIBBPF_API const char *graft_value__name(const struct graft_value *value);

/** The value's type as C spells it, such as "struct file *", or the one that was asked for. */
LIBBPF_API const char *graft_value__type_name(const struct graft_value *value);

/** How the value is best shown. */
LIBBPF_API enum graft_format graft_value__format(const struct graft_value *value);

/**
 * The value's size in bytes: of a number before it was widened, of data, or of a string at most.
 */
LIBBPF_API size_t graft_value__size(const struct graft_value *value);

/** The enumerator that stands for `number`; NULL if there is none. */
LIBBPF_API const char *graft_value__enum_name(const struct graft_value *value, __u64 number);

/**
 * The format in which a person would rather see the value. A pointer to a function has
 * GRAFT_FORMAT_SYMBOL. A `char *` has GRAFT_FORMAT_STRING, and a sample has its text as data beside
 * the number, or NULL if that could not be read.
 */
LIBBPF_API enum graft_format graft_value__human_format(const struct graft_value *value);

/**
 * Spells what a sample or a total has for the value, where there is more to it than its format: a
 * struct by field, a slice, a socket address, an ERR_PTR, flags or a device. It returns the length
 * of the text, which is cut to fit, or 0 if there is none. Strings of a traced program are not
 * escaped.
 */
LIBBPF_API size_t graft_value__text(const struct graft_value *value, __u64 number, const void *data,
				    char *buf, size_t size);

/** Whether the value can be fetched at its site. It cannot if it was optimised out, for one. */
LIBBPF_API bool graft_value__available(const struct graft_value *value);

/**
 * How the value is fetched, such as "*(u32 *)(%rdi + 20)", or why it is not. The text is for people
 * to read.
 */
LIBBPF_API const char *graft_value__location(const struct graft_value *value);

/* # Points */

/** A function's parameter, a tracepoint's field or a USDT's argument, as a value names it. */
struct graft_parameter {
	const char *name;
	const char *type_name;
};

/** Something that can be probed. It lasts as long as the call that it is given to. */
struct graft_point {
	/** As a specification names it: FUNCTION, GROUP:TRACEPOINT or PROVIDER:NAME. */
	const char *name;
	/** GRAFT_SITE_FUNCTION, GRAFT_SITE_TRACEPOINT or GRAFT_SITE_USDT. */
	enum graft_site_kind kind;
	/** As for graft_site__binary(). */
	const char *binary;
	/** A function's are unknown without its BTF or, in a user program, its DWARF. */
	bool parameters_known;
	const struct graft_parameter *parameters;
	size_t parameter_cnt;
};

/** A result other than 0 ends the walk, and is returned. */
typedef int (*graft_point_fn)(void *ctx, const struct graft_point *point);

/**
 * Gives `fn` the functions that match `[SETTING;]... [PATTERN]`, in the order of their names, and
 * then the tracepoints or, with `exec=`, the USDTs. A pattern may have `*` and `?`, and may leave
 * out a tracepoint's group or a USDT's provider. No pattern, or NULL, matches everything.
 *
 * Errors:
 * - EINVAL: A setting is malformed.
 * - ENOENT: Nothing matches, or what a setting names is not there.
 */
LIBBPF_API int graft_list_points(const char *pattern, graft_point_fn fn, void *ctx);

/* # Samples */

/**
 * The descriptor of the ring buffer map that receives an object's samples. Give it to
 * ring_buffer__new() or ring_buffer__add(), and each record to graft_object__decode_sample(). The
 * object owns it.
 *
 * Errors:
 * - EINVAL: The object is not loaded, or does not have `samples` set.
 */
LIBBPF_API int graft_object__sample_fd(const struct bpf_object *obj);

/**
 * One hit. The name, data and call chains lie in the record, and last only as long as it does. A
 * user chain that was unwound lasts until the object's next chain is read.
 */
struct graft_sample {
	size_t sz;
	const struct bpf_program *prog;
	const struct graft_site *site;
	__u64 time_ns; /* CLOCK_MONOTONIC */
	__u32 cpu;
	/** As the loader's PID namespace has them; for a task outside it, as the kernel does. */
	__u32 pid;
	__u32 tid;
	/** Bit N is set if the site's value N could not be fetched. */
	__u32 failed;
	const char *comm;
	/** For each of the site's values, one of these is set, as its format says. */
	__u64 numbers[GRAFT_MAX_VALUES];
	const void *data[GRAFT_MAX_VALUES];
	/** Innermost frame first. A user frame has a build ID and file offset, or an address. */
	const __u64 *kernel_stack;
	size_t kernel_stack_cnt;
	const struct bpf_stack_build_id *user_stack;
	size_t user_stack_cnt;
	/** Bit N is set if value N is only the start of a longer string, array or structure. */
	__u32 cut;
	/** Outer frames may be missing: the chain is too deep, or its next frame is not known. */
	bool kernel_stack_cut;
	bool user_stack_cut;
	size_t : 0;
};

/**
 * Fills `sample` from a record of the object's ring buffer for samples.
 *
 * Errors:
 * - EINVAL: The record is not one of those, or the sample's `sz` is not set.
 */
LIBBPF_API int graft_object__decode_sample(const struct bpf_object *obj, const void *record,
					   size_t size, struct graft_sample *sample);

/**
 * Stores how many of the object's samples have found the ring buffer full.
 *
 * Errors:
 * - EINVAL: The object is not loaded, or does not have `samples` set.
 */
LIBBPF_API int graft_object__lost_samples(const struct bpf_object *obj, __u64 *lost);

/* # Totals */

/** What a query adds up. */
enum graft_aggregate_kind {
	GRAFT_AGGREGATE_COUNT = 0,
	GRAFT_AGGREGATE_SUM = 1,
	GRAFT_AGGREGATE_MIN = 2,
	GRAFT_AGGREGATE_MAX = 3,
	GRAFT_AGGREGATE_AVG = 4,
	GRAFT_AGGREGATE_HIST = 5,
};

/** The values with `from <= value < to`. The bounds are signed as the aggregate's format says. */
struct graft_bucket {
	__u64 from;
	__u64 to;
	__u64 count;
	/** The lowest and the highest bucket may each lack a bound. */
	bool has_from;
	bool has_to;
};

/** One aggregate of one total. */
struct graft_aggregate {
	/** Its `NAME=`, else its function's name. */
	const char *name;
	enum graft_aggregate_kind kind;
	/** GRAFT_FORMAT_UNSIGNED, GRAFT_FORMAT_SIGNED or GRAFT_FORMAT_DURATION. */
	enum graft_format format;
	/**
	 * The count, sum, minimum or maximum; of an average the sum, and of a histogram the count.
	 */
	__u64 number;
	double average;
	/** Those that are not empty, from low to high. */
	const struct graft_bucket *buckets;
	size_t bucket_cnt;
};

/** What a query has added up for one key. It lasts as long as the call that it is given to. */
struct graft_total {
	const struct bpf_program *prog;
	/** Of hits. It can be 0 only without keys, and then a minimum, maximum or average is
	 * unknown. */
	__u64 count;
	/**
	 * The values after `by`. Of `numbers` and `data`, one is set for each, as its format says.
	 */
	size_t key_cnt;
	const struct graft_value *keys[GRAFT_MAX_VALUES];
	__u64 numbers[GRAFT_MAX_VALUES];
	const void *data[GRAFT_MAX_VALUES];
	/** Bit N is set if key N is only the start of something longer, which others may share. */
	__u32 cut;
	/** It is of spans that are open now, so the next reading may have the same ones again. */
	bool unfinished;
	size_t aggregate_cnt;
	const struct graft_aggregate *aggregates;
};

/** Whether the program's query gives totals, rather than samples. */
LIBBPF_API bool graft_program__has_totals(const struct bpf_program *prog);

/** A result other than 0 ends the walk, and is returned. */
typedef int (*graft_total_fn)(void *ctx, const struct graft_total *total);

/**
 * Gives `fn` each total of a loaded program, in the order of their first aggregates, with the
 * largest last. They can be read while the program is attached, and afterwards. With
 * `unfinished=yes` they are those of the spans that are open now, and are never reset.
 *
 * Errors:
 * - EINVAL: The program has no totals, or is not loaded.
 */
LIBBPF_API int graft_program__totals(const struct bpf_program *prog, graft_total_fn fn, void *ctx);

/** The hits that a program has left out since it was loaded, by their reason. */
struct graft_left_out {
	size_t sz;
	/** A condition, a key or an aggregated value could not be fetched, or divided by zero. */
	__u64 unfetched;
	/** That table was full. `table_size` in the probe options makes them larger. */
	__u64 keys;
	__u64 spans;
	__u64 stacks;
};

/**
 * Stores them. They are all 0 for a program that has no reason to leave any out.
 *
 * Errors:
 * - EINVAL: `sz` is not set.
 */
LIBBPF_API int graft_program__left_out(const struct bpf_program *prog,
				       struct graft_left_out *left_out);

/** The most frames that a call chain has. */
#define GRAFT_MAX_FRAMES 127

/** A call chain, with the innermost frame first. */
struct graft_stack {
	size_t sz;
	size_t cnt;
	/** A process that had it, for graft_symbolizer__user_frame(). */
	pid_t pid;
	/** Outer frames may be missing: it is too deep, or its next frame is not known. */
	bool cut;
	/** One of these is filled in, as the value's format says. */
	__u64 kernel[GRAFT_MAX_FRAMES];
	struct bpf_stack_build_id user[GRAFT_MAX_FRAMES];
};

/**
 * Stores the call chain that a number of `value` stands for, in a sample or a total of the program.
 *
 * Errors:
 * - EINVAL: `sz` is not set, or the value is no call chain.
 * - ENOENT: The program has no chain with that number.
 */
LIBBPF_API int graft_program__stack(const struct bpf_program *prog, const struct graft_value *value,
				    __u64 number, struct graft_stack *stack);

/**
 * With a `symbolizer` in the probe options, a hit with a user chain that is new sends its stack to
 * the library. This is a descriptor that is readable when there are such stacks. The object owns
 * it.
 *
 * Errors:
 * - ENOENT: The object is not loaded, or unwinds no stacks. This is not logged.
 */
LIBBPF_API int graft_object__unwind_fd(const struct bpf_object *obj);

/**
 * Unwinds some of those stacks without waiting, and returns how much work it found: 0 if none. A
 * hit whose stack finds no room meanwhile still counts, but its chain is empty and cut.
 */
LIBBPF_API int graft_object__unwind(const struct bpf_object *obj);

/* # Output */

/**
 * Has the object's own bpf_printk() texts collected, and has every record that its programs fail to
 * emit counted. It holds for all types of program, and needs no tracefs. `buffer_size` is that of
 * the ring buffer for the texts, in bytes. It is rounded up; 0 means 4 MiB.
 *
 * The texts still reach the kernel's trace_pipe too. There, each is followed by a line
 * "graft: NUMBER", by which the library tells it from those of other programs.
 *
 * Errors:
 * - EBUSY: The object is prepared.
 * - EINVAL: `buffer_size` is over 2 GiB.
 */
LIBBPF_API int graft_object__watch_output(struct bpf_object *obj, size_t buffer_size);

/**
 * The descriptor of the ring buffer map that gets one record for each bpf_printk() of the object:
 * its text and a terminator. Give it to ring_buffer__new() or ring_buffer__add(). The object owns
 * it.
 *
 * Errors:
 * - EINVAL: The object is not loaded, or its output is not watched.
 * - ENOENT: None of its programs prints. This is not logged.
 */
LIBBPF_API int graft_object__printk_fd(const struct bpf_object *obj);

/**
 * Stores how many times the object's programs have failed to write to a ring buffer or perf event
 * array, to reserve room in a ring buffer, or to print. Read it once they have stopped running, as
 * a text counts while it is on its way.
 *
 * Returns 0, or 1 if some calls are not watched, so that more may be lost. Those are the calls over
 * 32,000 instructions from their function's end, and without CAP_PERFMON bpf_ringbuf_reserve().
 *
 * Errors:
 * - EINVAL: The object is not loaded, or its output is not watched.
 */
LIBBPF_API int graft_object__lost_output(const struct bpf_object *obj, __u64 *lost);

/* # Links */

/** Options for attaching to a list of kernel functions. */
struct graft_functions_opts {
	/** Set by LIBBPF_OPTS(). */
	size_t sz;
	/** Addresses, to be used if `names` is NULL. */
	const unsigned long *addrs;
	/** The kernel interface to use. */
	enum graft_probe_api api;
	/** Probe the returns. */
	bool retprobe;
	size_t : 0;
};

/**
 * Attaches a loaded kprobe program to `cnt` kernel functions, or to none if one fails.
 * bpf_link__destroy() detaches from all. A program in SEC("kprobe.multi") gets one multi link where
 * the kernel has those, and still works where it does not.
 *
 * Errors:
 * - EINVAL: The program is not loaded or has a specification, there are both or neither of `names`
 *   and `addrs`, or `api` is forced for a multi link.
 * - ENOENT: The kernel lacks one of the functions. A multi link says ESRCH.
 */
LIBBPF_API struct bpf_link *
graft_program__attach_functions(const struct bpf_program *prog, const char *const *names,
				size_t cnt, const struct graft_functions_opts *opts);

/**
 * Extends the link of a `profile:` to a CPU that has come online since it was attached. The kernel
 * stops sampling a CPU that goes offline, so call this each time that one comes back.
 *
 * Errors:
 * - EINVAL: The program is no attached profile.
 * - ENODEV: The CPU is offline.
 */
LIBBPF_API int graft_program__add_cpu(const struct bpf_program *prog, struct bpf_link *link,
				      int cpu);

/**
 * Stores up to `cnt` of the link's perf event descriptors, which stay the link's, and returns how
 * many it has. A multi link has none. A probe's event is opened on CPU 0 and samples only there,
 * though its program runs on every CPU.
 */
LIBBPF_API int graft_link__perf_fds(const struct bpf_link *link, int *fds, size_t cnt);

/**
 * A link's figures. One that is not known is 0. Those that are kept for a program include its other
 * links: all that it has had, unless this one is from a specification or a list of functions.
 */
struct graft_counts {
	size_t sz;
	/** Known with `count=yes`, through tracefs, or while the kernel's BPF statistics are on. */
	__u64 hits;
	/** The probe did not fire: it was hit inside another, or a return probe had no room. */
	__u64 probe_misses;
	/** The probe fired while another BPF program was running, so the handler did not run. */
	__u64 recursion_misses;
	bool hits_known;
	bool probe_misses_known;
	bool recursion_misses_known;
	size_t : 0;
};

/**
 * Stores the hits and misses of a link, which may be any link of a program.
 *
 * Errors:
 * - EINVAL: `sz` is not set.
 */
LIBBPF_API int graft_link__counts(const struct bpf_link *link, struct graft_counts *counts);

/**
 * Stores the hits and misses at each of a link's sites. It fills up to `cnt` structs of an array,
 * and returns how many sites there are. Their order is that of graft_program__site(), or of the
 * list of functions. Only the first one's `sz` has to be set. Nothing is known of a site that was
 * skipped.
 *
 * Errors:
 * - EINVAL: `sz` is not set.
 */
LIBBPF_API int graft_link__site_counts(const struct bpf_link *link, struct graft_counts *counts,
				       size_t cnt);

/** Names the frames of call chains. It belongs to one thread at a time. */
struct graft_symbolizer;

/** Declare it with LIBBPF_OPTS(). Its strings last until the symbolizer is freed. */
struct graft_frame {
	size_t sz;
	/** NULL if it is not known. */
	const char *function;
	/** Into the function; else into the file; else the address. */
	__u64 offset;
	/** "kernel", a module or a path; NULL if it is not known. */
	const char *binary;
	size_t : 0;
};

/** Makes a symbolizer, which reads nothing until it is asked for a frame. */
LIBBPF_API struct graft_symbolizer *graft_symbolizer__new(void);

/** Frees it. NULL is allowed. */
LIBBPF_API void graft_symbolizer__free(struct graft_symbolizer *sym);

/**
 * Tells of code that a process has mapped, as perf reports it, so that its frames can be named
 * after the process has gone. At least the latest 16384 are kept. A running process needs none.
 */
LIBBPF_API int graft_symbolizer__add_mapping(struct graft_symbolizer *sym, pid_t pid, __u64 start,
					     __u64 size, __u64 offset, const char *path);

/**
 * Has the kernel tell the symbolizer of all code that is mapped from now on, on one CPU or, with
 * -1, on all that are online. Call it again for a CPU that comes online. It takes CAP_PERFMON.
 *
 * Errors:
 * - ENODEV: The CPU is offline.
 */
LIBBPF_API int graft_symbolizer__watch(struct graft_symbolizer *sym, int cpu);

/** Takes in what the kernel has told. Call it ten times a second, so that nothing is lost. */
LIBBPF_API int graft_symbolizer__update(struct graft_symbolizer *sym);

/**
 * Names an address of the kernel. That it has no name is no failure. For a return address, ask for
 * the one before it.
 */
LIBBPF_API int graft_symbolizer__kernel_frame(struct graft_symbolizer *sym, __u64 address,
					      struct graft_frame *frame);

/**
 * Likewise names a frame of a process, as a sample or bpf_get_stack() with BPF_F_USER_BUILD_ID
 * gives it, by the symbols of its file or of that file's debug file. Generated code is named by the
 * process's /tmp/perf-PID.map, and has "[jit]" as its binary.
 */
LIBBPF_API int graft_symbolizer__user_frame(struct graft_symbolizer *sym, pid_t pid,
					    const struct bpf_stack_build_id *entry,
					    struct graft_frame *frame);

/** One of the source's functions that a frame is in. What is not known is NULL or 0. */
struct graft_source {
	const char *function;
	const char *file;
	__u32 line;
};

/**
 * Stores the functions that a frame of a process is in, by its file's DWARF, and returns how many
 * they are: 0 without DWARF. The inlined ones come first, from the innermost. The last is the
 * frame's own, and has no name here. Only `with_lines`, which takes longer, do they have files and
 * lines. They last until the symbolizer is freed.
 */
LIBBPF_API int graft_symbolizer__user_sources(struct graft_symbolizer *sym, pid_t pid,
					      const struct bpf_stack_build_id *entry,
					      bool with_lines, const struct graft_source **sources);

/** Is told of a type by its ID. */
typedef void (*graft_type_fn)(void *ctx, __u32 type_id);

/**
 * Adds to `btf` each struct that a local variable of the object file at `path` is or points to,
 * unless it has one of that name, and calls `found` with its ID or its typedef's. Compilers leave
 * such structs, which programs often emit, out of BTF. Those of the kernel's and the system's
 * headers are not added, and pointers in the others lead to void. A file without DWARF has none.
 *
 * Errors:
 * - EOPNOTSUPP: libdw is not installed.
 */
LIBBPF_API int graft_btf__add_local_structs(struct btf *btf, const char *path, graft_type_fn found,
					    void *ctx);

/* # Checking */

/** A line of a program's source. */
struct graft_line {
	/** As the compiler recorded it. NULL if the line is not known, as without -g. */
	const char *file;
	__u32 line;
	/** From 1; 0 if it is not known. */
	__u32 column;
	/** The line's own text, or "". */
	const char *text;
	/** What happens there, or "". */
	const char *note;
};

/** Where the fault lies. */
enum graft_problem_kind {
	/** The cause is not known. */
	GRAFT_PROBLEM_UNKNOWN = 0,
	/** A mistake in the source. */
	GRAFT_PROBLEM_MISTAKE = 1,
	/** The source is sound, but not the code that the compiler made of it. */
	GRAFT_PROBLEM_COMPILER = 2,
	/** A limit of the verifier. */
	GRAFT_PROBLEM_LIMIT = 3,
	/** The kernel lacks something. */
	GRAFT_PROBLEM_KERNEL = 4,
	/** The privileges of the process, or a setting of the machine. */
	GRAFT_PROBLEM_SETUP = 5,
};

/**
 * One reason why an object does not load. The library makes these, and may add fields at the end.
 * They last until their object is closed. A string that does not apply is "".
 */
struct graft_problem {
	/** A stable name, such as "packet-bounds" or "unknown". The manual lists them. */
	const char *id;
	enum graft_problem_kind kind;
	/** The index of the instruction in the loaded program, or -1. */
	int insn;
	/** The program's name; "" for a problem of the whole object. */
	const char *program;
	const char *message;
	const char *fix;
	/** The field, type, function or feature that is missing. */
	const char *name;
	/** The verifier's own words. */
	const char *verifier;
	struct graft_line where;
	/** Where the value came from, where it was checked, and the like. */
	const struct graft_line *related;
	size_t related_cnt;
};

/** Why the verifier rejected the program when its object was loaded. NULL if it did not. */
LIBBPF_API const struct graft_problem *graft_program__problem(const struct bpf_program *prog);

/** A kernel that is known only by its BTF. It belongs to one thread at a time. */
struct graft_kernel;

/**
 * Reads a kernel's BTF, and that of `module_cnt` of its modules. Each file is raw BTF, or ELF with
 * a .BTF section. A module is named after its file, up to the first dot.
 *
 * Errors:
 * - EINVAL: The BTF is not a whole kernel's.
 */
LIBBPF_API struct graft_kernel *graft_kernel__open(const char *path, const char *const *modules,
						   size_t module_cnt);

/** Frees it. NULL is allowed. */
LIBBPF_API void graft_kernel__close(struct graft_kernel *kernel);

/**
 * Makes BTF with only those of the kernel's types that CO-RE needs for the objects which have been
 * checked against it. It serves as `btf_custom_path` on that kernel. Free it with btf__free().
 */
LIBBPF_API struct btf *graft_kernel__min_btf(struct graft_kernel *kernel);

/** Options of graft_object__check(). */
struct graft_check_opts {
	size_t sz;
	/** Judge by this kernel's BTF, with no privileges. NULL loads into the running kernel. */
	struct graft_kernel *kernel;
	size_t : 0;
};

/** How one program fared. A figure that is not known is -1. Fields may be added at the end. */
struct graft_verdict {
	const char *program;
	/** Nothing was found that keeps it from loading. */
	bool ok;
	/** The instructions that the verifier went through, of the million that it allows. */
	long verified_insns;
	long stack_bytes;
	long verification_us;
};

/** What a check has found. It lasts until its object is closed. Fields may be added at the end. */
struct graft_report {
	const struct graft_problem *const *problems;
	size_t problem_cnt;
	/** One for each program, in the object's order. */
	const struct graft_verdict *const *verdicts;
	size_t verdict_cnt;
	/** What was not checked, or does not keep the object from loading. */
	const char *const *remarks;
	size_t remark_cnt;
	/** The oldest Linux with the features that the object cannot do without: "5.17". */
	const char *needs;
	/** The line that needs it. Its `note` names the feature. */
	struct graft_line needed_at;
};

/**
 * Finds every problem that keeps an open object from loading. Each program is tried, even one whose
 * autoload is off. Nothing is attached or pinned, no pin is reused, and nothing stays in the
 * kernel. Afterwards the object can only be closed. A problem is no failure of this call.
 *
 * Errors:
 * - EINVAL: The object is prepared, loaded or checked already.
 * - EPERM: Without `kernel`, this process may not load programs.
 */
LIBBPF_API const struct graft_report *graft_object__check(struct bpf_object *obj,
							  const struct graft_check_opts *opts);

#ifdef __cplusplus
}
#endif

#endif
