/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * Graft's additions to libbpf's interface: tracing by probe specification, symbolizing call chains,
 * and finding out why an object does not load.
 *
 * A probe specification names a point of the source code and the values to fetch there. The library
 * finds each place where that code runs, which is called a site, and passes the values to the
 * program as arguments:
 *
 *	SEC("seek=null_lseek file->f_mode offset orig")
 *	int on_seek(struct pt_regs *ctx, int err, unsigned long f_mode, long offset, int orig)
 *
 * Such a program needs nothing from this header, since it is loaded and attached like any other.
 * Use this header to list its sites, to read its hits and totals, or to trace without writing a BPF
 * program at all (see graft_object__open_specs()).
 *
 * The conventions are libbpf's. A function that fails returns a negative error code or NULL, and
 * sets errno. Declare any struct that starts with `sz` with LIBBPF_OPTS(), whether it carries
 * options or results. The sites, values and strings that functions return are valid until their
 * object is closed.
 */
#ifndef GRAFT_GRAFT_H
#define GRAFT_GRAFT_H

#include "libbpf.h"

#ifdef __cplusplus
extern "C" {
#endif

/* # Errors */

/**
 * Returns the message of the calling thread's last failure, which says what failed, why, and the
 * fix if one is known. The message is "" until a call fails, and the next failure overwrites it.
 * Calls that fail without a message, such as lookups and the functions of <bpf/bpf.h>, leave it
 * unchanged.
 */
LIBBPF_API const char *graft_last_error(void);

/* # Objects */

/** Returns the text of the object's `license` section, or "" if it has none. */
LIBBPF_API const char *graft_object__license(const struct bpf_object *obj);

/** The kernel interface through which kprobes and uprobes are created. */
enum graft_probe_api {
	/**
	 * Use the probe PMUs for a few sites. For many, use a multi link if possible, or else one
	 * tracefs event.
	 */
	GRAFT_PROBE_API_AUTO = 0,
	/** Open a perf event for each site, through the kprobe or uprobe PMU. */
	GRAFT_PROBE_API_PMU = 1,
	/** Use the text files of tracefs, which also count hits and misses at each site. */
	GRAFT_PROBE_API_TRACEFS = 2,
};

/**
 * The processes in which an object's tracing programs run. A hit in any other process is ignored,
 * and is not counted.
 */
enum graft_scope {
	/** Every process. */
	GRAFT_SCOPE_ALL = 0,
	/** Every process except the one that loads the object. */
	GRAFT_SCOPE_OTHERS = 1,
	/**
	 * The processes given to graft_object__follow() and their descendants, but never the one
	 * that loads the object.
	 */
	GRAFT_SCOPE_FOLLOWED = 2,
};

/**
 * A callback that is called often during a slow step, such as "searching debug information" or
 * "attaching probes". In a step's last call `done` equals `total`, unless the step fails. Return
 * non-zero to abandon the step, which then fails with ECANCELED.
 */
typedef int (*graft_progress_fn)(void *ctx, const char *step, size_t done, size_t total);

/** How an object's probes are found, made and reported. */
struct graft_probe_opts {
	/** Set by LIBBPF_OPTS(). */
	size_t sz;
	/** The kernel interface to use. */
	enum graft_probe_api api;
	/**
	 * The processes to trace. It applies to kprobe, uprobe, tracepoint, fentry, fexit and perf
	 * event programs.
	 */
	enum graft_scope scope;
	/** Called with `progress_ctx` during slow steps. It may be NULL. */
	graft_progress_fn progress;
	void *progress_ctx;
	/**
	 * The size of the ring buffer for samples, in bytes. It is rounded up. 0 means 1 MiB for
	 * each CPU, within a total of 2 to 16 MiB, and four times that with call chains.
	 */
	size_t buffer_size;
	/** Count the hits at every site, as if each specification had `count=yes`. */
	bool count;
	/**
	 * Write a sample whenever a kprobe, uprobe, tracepoint or perf event program returns
	 * non-zero, on whichever CPU it runs and however it is attached. See
	 * graft_object__sample_fd().
	 */
	bool samples;
	/** Include the kernel's call chain, or the process's, in each sample. */
	bool kernel_stack;
	bool user_stack;
	/**
	 * Resolve against the file that `vmlinux=` names, without consulting the running kernel.
	 * The sites can then be listed, but the object cannot be loaded.
	 */
	bool offline;
	size_t : 0;
	/** If a specification has no `pid=`, look up its `exec=` as this process sees it. */
	pid_t lookup_pid;
	/**
	 * If none of a specification's sites can be probed, skip its program with a notice instead
	 * of failing. It is still an error to name something that does not exist, or to be left
	 * with no program.
	 */
	bool skip_unprobeable;
	size_t : 0;
	/**
	 * The most keys that a query's totals can have, where each bucket of a histogram counts as
	 * one key. 0 means 16384. The query can have four times as many open spans, and a quarter
	 * as many call chains.
	 */
	__u32 table_size;
	/** Make each graft_program__totals() report only the hits since the previous call. */
	bool reset_totals;
	size_t : 0;
	/**
	 * If there is no PID, look up a library's name in `exec=` as this executable would, by its
	 * RUNPATH and its architecture. The string must stay valid until the object is resolved.
	 */
	const char *lookup_program;
	/**
	 * The symbolizer that reads the files by which user stacks are unwound. It must outlive the
	 * object; call graft_symbolizer__watch() before attaching. If this is NULL, the object
	 * keeps one of its own. Pass the one that will name the frames, which then knows the files
	 * of processes that have exited.
	 */
	struct graft_symbolizer *symbolizer;
	/**
	 * Waking the reader is the dearest part of a sample. If this is not 0, a CPU that has woken
	 * it does not do so again for this long. After each sample, the reader must then keep
	 * consuming for that time without waiting to be woken. It must also never wait without a
	 * timeout, because a program that was preempted can deliver its sample after the pause.
	 */
	__u32 wake_pause_ms;
	size_t : 0;
};

/**
 * Replaces an object's probe options with a copy of `opts`.
 *
 * Errors:
 * - EBUSY: The object is resolved or prepared.
 * - EINVAL: `api` or `scope` is unknown, call chains are requested without `samples`, or
 *   `buffer_size` is over 2 GiB.
 */
LIBBPF_API int graft_object__set_probe_opts(struct bpf_object *obj,
					    const struct graft_probe_opts *opts);

/**
 * Creates an object from specifications alone, with one generated program for each, in order. Load
 * the object, attach each program and close it like any other. The strings are copied.
 *
 * Every generated program asks for a sample, so set `samples` to see each hit, or only `count` to
 * count them. `EVENT=` may be left out, and a site can have up to GRAFT_MAX_VALUES values.
 *
 * Errors:
 * - EINVAL: A specification is malformed, or `cnt` is not from 1 to 65,535.
 */
LIBBPF_API struct bpf_object *graft_object__open_specs(const char *const *specs, size_t cnt,
						       const struct graft_probe_opts *opts);

/**
 * Finds the sites of every specification, without loading anything of the object. Preparing or
 * loading an object does this too. Programs whose autoload is off are left out. The call does
 * nothing once the object is prepared.
 *
 * Errors:
 * - EINVAL: A specification is malformed.
 * - ENOENT: A specification names something that does not exist.
 * - ECANCELED: The progress callback returned non-zero.
 */
LIBBPF_API int graft_object__resolve(struct bpf_object *obj);

/**
 * Adds a process, and every process that it starts from now on, to an object's scope. The object
 * must be loaded, with GRAFT_SCOPE_FOLLOWED.
 *
 * Errors:
 * - EINVAL: The object is not loaded, or has another scope.
 * - ESRCH: There is no such process.
 * - EOPNOTSUPP: The caller is inside a PID namespace, the process is in one nested below that, and
 *   the kernel has no BTF.
 */
LIBBPF_API int graft_object__follow(struct bpf_object *obj, pid_t pid);

/**
 * Keeps a process out of a loaded object's scope until execve() gives it a new name. Use it for a
 * child that you have forked to run a command. Only one process is ignored at a time, so a later
 * call replaces it.
 *
 * Errors:
 * - EINVAL: The object is not loaded, or has GRAFT_SCOPE_ALL.
 * - ESRCH: There is no such process.
 * - EOPNOTSUPP: As for graft_object__follow().
 */
LIBBPF_API int graft_object__ignore_until_exec(struct bpf_object *obj, pid_t pid);

/* # Programs */

/**
 * Gives a program a specification, which overrides its section name. `EVENT=` may be left out. The
 * string is copied.
 *
 * Errors:
 * - EINVAL: The specification is malformed.
 * - EBUSY: The object is resolved or prepared.
 */
LIBBPF_API int graft_program__set_spec(struct bpf_program *prog, const char *spec);

/** Returns the program's specification as it was given, or NULL if it has none. */
LIBBPF_API const char *graft_program__spec(const struct bpf_program *prog);

/**
 * Returns the name of the program's event. That is the `EVENT` of its specification if there is
 * one, and otherwise the function or tracepoint. For a program without a specification, it is the
 * program's name.
 */
LIBBPF_API const char *graft_program__event(const struct bpf_program *prog);

/**
 * Returns the point that the program's specification names, such as "tcp_*%return", or NULL if it
 * has no specification.
 */
LIBBPF_API const char *graft_program__point(const struct bpf_program *prog);

/**
 * Returns a message that says why a resolved program's sites may not cover every inlined copy, and
 * how to fix that. Returns NULL if there is no such doubt. The message is meant for people, so do
 * not parse it.
 */
LIBBPF_API const char *graft_program__caveat(const struct bpf_program *prog);

/**
 * Sets or gets whether the object can do without the program. An optional program that cannot be
 * resolved or loaded is left out with a notice, and one that cannot be attached does not fail its
 * skeleton. A shortage of memory or descriptors is still a failure. This does not turn autoload on.
 *
 * Errors:
 * - EBUSY: The object is prepared.
 */
LIBBPF_API int graft_program__set_optional(struct bpf_program *prog, bool optional);
LIBBPF_API bool graft_program__optional(const struct bpf_program *prog);

/* # Sites */

/**
 * One place in the machine code where a specification's point runs. An inlined function has a site
 * for each copy.
 */
struct graft_site;

/** How a site relates to the source code. */
enum graft_site_kind {
	/** The entry of the function itself. */
	GRAFT_SITE_FUNCTION = 0,
	/** A copy that the compiler made, such as NAME.isra.0. */
	GRAFT_SITE_CLONE = 1,
	/** A copy that is inlined into another function. */
	GRAFT_SITE_INLINED = 2,
	GRAFT_SITE_RETURN = 3,
	GRAFT_SITE_OFFSET = 4,
	GRAFT_SITE_LINE = 5,
	GRAFT_SITE_TRACEPOINT = 6,
	/**
	 * The attach point of a program that has no specification. Only samples have such sites.
	 */
	GRAFT_SITE_SECTION = 7,
	GRAFT_SITE_USDT = 8,
	/** A perf clock or counter that is sampled on every CPU. */
	GRAFT_SITE_PROFILE = 9,
};

/**
 * Returns the name of a kind of site, such as "function", "clone" or "inlined". Returns NULL for an
 * unknown kind.
 */
LIBBPF_API const char *graft_site_kind_str(enum graft_site_kind kind);

/**
 * Returns the number of sites that the program's specification has, or the site with index `idx`.
 * Skipped sites are included. There are no sites until the object is resolved.
 *
 * Errors:
 * - ERANGE: There is no such site.
 */
LIBBPF_API size_t graft_program__site_cnt(const struct bpf_program *prog);
LIBBPF_API const struct graft_site *graft_program__site(const struct bpf_program *prog, size_t idx);

/**
 * Returns the site's name, which is "SYMBOL+OFFSET" with a decimal offset, "SYMBOL%return" or
 * "GROUP:TRACEPOINT".
 */
LIBBPF_API const char *graft_site__name(const struct graft_site *site);

/**
 * Returns the point of the source code that the site stands for, as a specification would name it.
 * Examples are "vfs_read", "vfs_read%return" and "sched:sched_switch". With a pattern, each
 * function that matches is a point of its own.
 */
LIBBPF_API const char *graft_site__point(const struct graft_site *site);

/** Returns the site's kind. */
LIBBPF_API enum graft_site_kind graft_site__kind(const struct graft_site *site);

/**
 * Returns the name that the site's function has in the source code, or NULL if the site is not in a
 * function.
 */
LIBBPF_API const char *graft_site__function(const struct graft_site *site);

/**
 * Returns the binary that contains the site, which is "vmlinux", a module's name, or the path of a
 * user program.
 */
LIBBPF_API const char *graft_site__binary(const struct graft_site *site);

/**
 * Returns the source file from which the site's code was compiled, or NULL without debug
 * information.
 */
LIBBPF_API const char *graft_site__source(const struct graft_site *site);

/**
 * Returns the site's kernel address, or its offset in a user program's file. Returns 0 if the site
 * has no address or the kernel hides it.
 */
LIBBPF_API __u64 graft_site__address(const struct graft_site *site);

/**
 * Returns the reason why the site is not probed, or NULL if it is probed. The kernel refuses some
 * instructions only when it is asked to probe them, so more sites may be skipped after attaching.
 */
LIBBPF_API const char *graft_site__skip_reason(const struct graft_site *site);

/* # Values */

/** One value of a specification, as a particular site fetches it. */
struct graft_value;

/** The most values that a site can have. */
#define GRAFT_MAX_VALUES 32

/**
 * How to show a value. A value is either a number or data, which is bytes that are copied from the
 * traced code. A later release may add formats, so show unknown ones as GRAFT_FORMAT_HEX.
 */
enum graft_format {
	GRAFT_FORMAT_UNSIGNED = 0,
	GRAFT_FORMAT_SIGNED = 1,
	/** Pointers, registers and `:x8` to `:x64`. */
	GRAFT_FORMAT_HEX = 2,
	GRAFT_FORMAT_BOOL = 3,
	/** See graft_value__enum_name(). A number without a name is shown as signed. */
	GRAFT_FORMAT_ENUM = 4,
	/** An unsigned number in network byte order, such as a port. Its bytes are not swapped. */
	GRAFT_FORMAT_BIG_ENDIAN = 5,
	/** An IPv4 address, as the number that struct in_addr holds. */
	GRAFT_FORMAT_IPV4 = 6,
	/** This and the next two are data, so a BPF program gets a pointer to a copy. */
	GRAFT_FORMAT_STRING = 7,
	GRAFT_FORMAT_IPV6 = 8,
	GRAFT_FORMAT_BYTES = 9,
	/** A number that holds the bits of a float or, if the size is 8, of a double. */
	GRAFT_FORMAT_FLOAT = 10,
	/** Data that holds this machine's long double. It may be unaligned. */
	GRAFT_FORMAT_LONG_DOUBLE = 11,
	/** A number of nanoseconds. */
	GRAFT_FORMAT_DURATION = 12,
	/** This and the next are numbers that graft_program__stack() turns into call chains. */
	GRAFT_FORMAT_KERNEL_STACK = 13,
	GRAFT_FORMAT_USER_STACK = 14,
	/** A number that is an address in code. */
	GRAFT_FORMAT_SYMBOL = 15,
	/**
	 * Data that holds NUL-terminated strings, one after another. The value's number is their
	 * count.
	 */
	GRAFT_FORMAT_STRINGS = 16,
	/** Data whose length in bytes is the value's number. */
	GRAFT_FORMAT_BUFFER = 17,
	/** The address behind a call. The calling function is at the byte before it. */
	GRAFT_FORMAT_RETURN_ADDRESS = 18,
};

/**
 * Returns the number of values that the site fetches, or the value with index `idx`. If a
 * specification uses `$params` with a pattern, the values differ from site to site. A skipped site
 * has no values.
 *
 * Errors:
 * - ERANGE: There is no such value.
 */
LIBBPF_API size_t graft_site__value_cnt(const struct graft_site *site);
LIBBPF_API const struct graft_value *graft_site__value(const struct graft_site *site, size_t idx);

/**
 * Returns the value's name. That is its `NAME=` if it has one, and otherwise the name of its last
 * field or of its variable. `$retval` is named "retval".
 */
LIBBPF_API const char *graft_value__name(const struct graft_value *value);

/**
 * Returns the value's type as C spells it, such as "struct file *", or the type that the
 * specification asked for.
 */
LIBBPF_API const char *graft_value__type_name(const struct graft_value *value);

/** Returns the format in which to show the value. */
LIBBPF_API enum graft_format graft_value__format(const struct graft_value *value);

/**
 * Returns the value's size in bytes. For a number, that is its size before it was widened to 64
 * bits. For a string, it is the largest possible size.
 */
LIBBPF_API size_t graft_value__size(const struct graft_value *value);

/** Returns the name of the enumerator that equals `number`, or NULL if there is none. */
LIBBPF_API const char *graft_value__enum_name(const struct graft_value *value, __u64 number);

/**
 * Returns the format in which a person would rather see the value. A pointer to a function has
 * GRAFT_FORMAT_SYMBOL. A `char *` has GRAFT_FORMAT_STRING, and a sample then holds both the
 * pointer, as the number, and the text, as the data. The data is NULL if the text could not be
 * read.
 */
LIBBPF_API enum graft_format graft_value__human_format(const struct graft_value *value);

/**
 * Writes a value into `buf` as text, if its format alone cannot describe it. That applies to a
 * struct, a slice, a socket address, an ERR_PTR, flags and a device number. Take `number` and
 * `data` from a sample or a total.
 *
 * Returns the length of the text, which is truncated to fit, or 0 for any other value. Strings from
 * the traced program are not escaped.
 */
LIBBPF_API size_t graft_value__text(const struct graft_value *value, __u64 number, const void *data,
				    char *buf, size_t size);

/**
 * Returns whether the value can be fetched at its site. It cannot if, for example, the compiler
 * optimised it out.
 */
LIBBPF_API bool graft_value__available(const struct graft_value *value);

/**
 * Returns a description of how the value is fetched, such as "*(u32 *)(%rdi + 20)", or of why it
 * cannot be. The text is meant for people, so do not parse it.
 */
LIBBPF_API const char *graft_value__location(const struct graft_value *value);

/* # Points */

/**
 * A function's parameter, a tracepoint's field or a USDT's argument, under the name that a
 * specification uses for it.
 */
struct graft_parameter {
	const char *name;
	const char *type_name;
};

/** Something that can be probed. The struct is valid only until the callback returns. */
struct graft_point {
	/** The name to use in a specification: FUNCTION, GROUP:TRACEPOINT or PROVIDER:NAME. */
	const char *name;
	/** GRAFT_SITE_FUNCTION, GRAFT_SITE_TRACEPOINT or GRAFT_SITE_USDT. */
	enum graft_site_kind kind;
	/** As for graft_site__binary(). */
	const char *binary;
	/** False for a function that has no BTF or, in a user program, no DWARF. */
	bool parameters_known;
	const struct graft_parameter *parameters;
	size_t parameter_cnt;
};

/** Receives one point. A non-zero result stops graft_list_points(), which returns it. */
typedef int (*graft_point_fn)(void *ctx, const struct graft_point *point);

/**
 * Calls `fn` for each point that matches `pattern`, whose form is `[SETTING;]... [PATTERN]`.
 * Functions come first, sorted by name, and then tracepoints or, with `exec=`, USDTs. The pattern
 * may contain `*` and `?`, and may leave out a tracepoint's group or a USDT's provider. An empty or
 * NULL pattern matches everything.
 *
 * Errors:
 * - EINVAL: A setting is malformed.
 * - ENOENT: Nothing matches, or a setting names something that does not exist.
 */
LIBBPF_API int graft_list_points(const char *pattern, graft_point_fn fn, void *ctx);

/* # Samples */

/**
 * Returns the descriptor of the ring buffer map that receives an object's samples. Pass it to
 * ring_buffer__new() or ring_buffer__add(), and pass each record to graft_object__decode_sample().
 * The object owns the descriptor.
 *
 * Errors:
 * - EINVAL: The object is not loaded, or does not have `samples` set.
 */
LIBBPF_API int graft_object__sample_fd(const struct bpf_object *obj);

/**
 * One hit of a probe. `comm`, the data and the call chains are valid only as long as both the
 * record and the object are.
 */
struct graft_sample {
	size_t sz;
	const struct bpf_program *prog;
	const struct graft_site *site;
	__u64 time_ns; /* CLOCK_MONOTONIC */
	__u32 cpu;
	/**
	 * The IDs in the loader's PID namespace. A task outside it has those of the initial
	 * namespace.
	 */
	__u32 pid;
	__u32 tid;
	/** Bit N is set if the site's value N could not be fetched. */
	__u32 failed;
	const char *comm;
	/** The site's value N is in `numbers[N]` or in `data[N]`, depending on its format. */
	__u64 numbers[GRAFT_MAX_VALUES];
	const void *data[GRAFT_MAX_VALUES];
	/**
	 * The call chains, innermost frame first. A user frame has either a build ID and a file
	 * offset, or an address.
	 */
	const __u64 *kernel_stack;
	size_t kernel_stack_cnt;
	const struct bpf_stack_build_id *user_stack;
	size_t user_stack_cnt;
	/**
	 * Bit N is set if value N was truncated: it is the start of a longer string, array or
	 * struct.
	 */
	__u32 cut;
	/**
	 * Outer frames may be missing, because the chain is too deep or its next frame is unknown.
	 */
	bool kernel_stack_cut;
	bool user_stack_cut;
	size_t : 0;
};

/**
 * Fills `sample` from a record of the object's ring buffer for samples.
 *
 * Errors:
 * - EINVAL: The record is not a sample of this object, or the sample's `sz` is not set.
 */
LIBBPF_API int graft_object__decode_sample(const struct bpf_object *obj, const void *record,
					   size_t size, struct graft_sample *sample);

/**
 * Stores the number of the object's samples that were dropped because the ring buffer was full.
 *
 * Errors:
 * - EINVAL: The object is not loaded, or does not have `samples` set.
 */
LIBBPF_API int graft_object__lost_samples(const struct bpf_object *obj, __u64 *lost);

/* # Totals */

/** The function with which a query aggregates its hits. */
enum graft_aggregate_kind {
	GRAFT_AGGREGATE_COUNT = 0,
	GRAFT_AGGREGATE_SUM = 1,
	GRAFT_AGGREGATE_MIN = 2,
	GRAFT_AGGREGATE_MAX = 3,
	GRAFT_AGGREGATE_AVG = 4,
	GRAFT_AGGREGATE_HIST = 5,
};

/**
 * One bucket of a histogram, which counts the values with `from <= value < to`. The bounds are
 * signed if the aggregate's format is.
 */
struct graft_bucket {
	__u64 from;
	__u64 to;
	__u64 count;
	/** The lowest and the highest bucket may each lack a bound. */
	bool has_from;
	bool has_to;
};

/** The result of one aggregate function for one key. */
struct graft_aggregate {
	/** The aggregate's `NAME=`, or else the name of its function. */
	const char *name;
	enum graft_aggregate_kind kind;
	/** GRAFT_FORMAT_UNSIGNED, GRAFT_FORMAT_SIGNED or GRAFT_FORMAT_DURATION. */
	enum graft_format format;
	/**
	 * The count, sum, minimum or maximum. For an average this is the sum, and for a histogram
	 * it is the count.
	 */
	__u64 number;
	double average;
	/** A histogram's buckets, from low to high. Empty ones are left out. */
	const struct graft_bucket *buckets;
	size_t bucket_cnt;
};

/** What a query has aggregated for one key. The struct is valid only until the callback returns. */
struct graft_total {
	const struct bpf_program *prog;
	/**
	 * The number of hits. It can be 0 only in a query without keys, and then any minimum,
	 * maximum or average is unknown.
	 */
	__u64 count;
	/**
	 * The keys are the values after `by`. Key N is in `numbers[N]` or in `data[N]`, depending
	 * on its format.
	 */
	size_t key_cnt;
	const struct graft_value *keys[GRAFT_MAX_VALUES];
	__u64 numbers[GRAFT_MAX_VALUES];
	const void *data[GRAFT_MAX_VALUES];
	/** Bit N is set if key N was truncated, so that different keys may share this total. */
	__u32 cut;
	/**
	 * The total covers spans that are still open, so the next reading may report them again.
	 */
	bool unfinished;
	size_t aggregate_cnt;
	const struct graft_aggregate *aggregates;
	/** The value of the key `$pid`, or 0 if the query has none. */
	__u32 pid;
};

/** Returns whether the program's query gives totals rather than samples. */
LIBBPF_API bool graft_program__has_totals(const struct bpf_program *prog);

/** Receives one total. A non-zero result stops graft_program__totals(), which returns it. */
typedef int (*graft_total_fn)(void *ctx, const struct graft_total *total);

/**
 * Calls `fn` for each total of a loaded program, sorted by the first aggregate, with the largest
 * last. Totals can be read while the program is attached, and afterwards. With `unfinished=yes`
 * they cover the spans that are open now, and are never reset.
 *
 * Errors:
 * - EINVAL: The program has no totals, or is not loaded.
 */
LIBBPF_API int graft_program__totals(const struct bpf_program *prog, graft_total_fn fn, void *ctx);

/** The numbers of hits that a program has had to leave out since it was loaded, by reason. */
struct graft_left_out {
	size_t sz;
	/** A condition, a key or an aggregated value could not be fetched, or divided by zero. */
	__u64 unfetched;
	/**
	 * The table of keys, of open spans or of call chains was full. `table_size` in the probe
	 * options makes the tables larger.
	 */
	__u64 keys;
	__u64 spans;
	__u64 stacks;
	/**
	 * The skipped sites through which calls can pass unseen. Unless this is 0, the hits and all
	 * totals are only lower bounds.
	 */
	__u64 sites;
};

/**
 * Stores the numbers of hits that the program has had to leave out. They are all 0 for a program
 * that has no reason to leave any out.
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
	/** One of the processes that had this chain. Pass it to graft_symbolizer__user_frame(). */
	pid_t pid;
	/**
	 * Outer frames may be missing, because the chain is too deep or its next frame is unknown.
	 */
	bool cut;
	/** One of these two arrays is filled in, depending on the value's format. */
	__u64 kernel[GRAFT_MAX_FRAMES];
	struct bpf_stack_build_id user[GRAFT_MAX_FRAMES];
};

/**
 * Stores the call chain that `number` stands for. Take `number` from a sample or a total of the
 * program, where it is the number of `value`.
 *
 * Errors:
 * - EINVAL: `sz` is not set, or the value is not a call chain.
 * - ENOENT: The program has no chain with that number.
 */
LIBBPF_API int graft_program__stack(const struct bpf_program *prog, const struct graft_value *value,
				    __u64 number, struct graft_stack *stack);

/**
 * Returns a descriptor that is readable when user stacks are waiting for graft_object__unwind().
 * Each hit whose user call chain is new sends a copy of its stack to the library to be unwound. The
 * object owns the descriptor.
 *
 * Errors:
 * - ENOENT: The object is not loaded, or unwinds no stacks. This is not logged.
 */
LIBBPF_API int graft_object__unwind_fd(const struct bpf_object *obj);

/**
 * Unwinds some of the user stacks that are waiting, without blocking. Returns a positive number if
 * there was work to do, and 0 if there was none. Decoding a sample and reading totals unwind too.
 * If you do those seldom, call this often: a hit whose stack finds the buffer full is still
 * counted, but its call chain is empty and marked as cut.
 */
LIBBPF_API int graft_object__unwind(const struct bpf_object *obj);

/* # Output */

/**
 * Makes the library collect the object's bpf_printk() messages, and count every record that its
 * programs fail to emit. This works for all types of program, and does not need tracefs.
 * `buffer_size` is the size of the ring buffer for the messages, in bytes. It is rounded up, and 0
 * means 4 MiB.
 *
 * The messages still reach the kernel's trace_pipe too. There, each is followed by a line "graft:
 * NUMBER", by which the library tells it from the messages of other programs.
 *
 * Errors:
 * - EBUSY: The object is prepared.
 * - EINVAL: `buffer_size` is over 2 GiB.
 */
LIBBPF_API int graft_object__watch_output(struct bpf_object *obj, size_t buffer_size);

/**
 * Returns the descriptor of the ring buffer map that receives the object's bpf_printk() messages.
 * Each record is one NUL-terminated message. Pass the descriptor to ring_buffer__new() or
 * ring_buffer__add(). The object owns it.
 *
 * Errors:
 * - EINVAL: The object is not loaded, or its output is not watched.
 * - ENOENT: None of its programs prints. This is not logged.
 */
LIBBPF_API int graft_object__printk_fd(const struct bpf_object *obj);

/**
 * Stores how many times the object's programs have failed to write to a ring buffer or perf event
 * array, to reserve room in a ring buffer, or to print. Call it after the programs have stopped
 * running, because a message counts as lost while it is on its way.
 *
 * Returns 0, or 1 if some helper calls could not be watched, so that more may have been lost. A
 * call is not watched if it is over 32,000 instructions from its function's end. Without
 * CAP_PERFMON, calls of bpf_ringbuf_reserve() are not watched either.
 *
 * Errors:
 * - EINVAL: The object is not loaded, or its output is not watched.
 */
LIBBPF_API int graft_object__lost_output(const struct bpf_object *obj, __u64 *lost);

/**
 * Returns the size that a program gave to a record of this perf event array, which arrived with
 * `size` bytes. The kernel adds up to seven bytes of padding, which hold whatever the buffer held
 * before, and does not say how many. The answer comes from the constants in the object's code.
 *
 * Errors:
 * - EINVAL: The object is not loaded, or its output is not watched.
 * - ENOENT: The code does not tell, because it computes a size for this map at run time, or has no
 *   single size that fits. This is not logged.
 */
LIBBPF_API int graft_map__unpadded_size(const struct bpf_map *map, size_t size);

/* # Links */

/** Options for attaching to a list of kernel functions. */
struct graft_functions_opts {
	/** Set by LIBBPF_OPTS(). */
	size_t sz;
	/** The functions' addresses, which are used if `names` is NULL. */
	const unsigned long *addrs;
	/** The kernel interface to use. */
	enum graft_probe_api api;
	/** Probe the returns. */
	bool retprobe;
	size_t : 0;
};

/**
 * Attaches a loaded kprobe program to `cnt` kernel functions. If one of them fails, none is
 * attached. bpf_link__destroy() detaches from all of them. A program in SEC("kprobe.multi") gets
 * one multi link on kernels that support those, and still works on other kernels.
 *
 * Errors:
 * - EINVAL: The program is not loaded or has a specification, both or neither of `names` and
 *   `addrs` are given, or `api` is forced for a multi link.
 * - ENOENT: The kernel lacks one of the functions. With a multi link the error is ESRCH.
 */
LIBBPF_API struct bpf_link *
graft_program__attach_functions(const struct bpf_program *prog, const char *const *names,
				size_t cnt, const struct graft_functions_opts *opts);

/**
 * Extends a profile's link to a CPU that has come online since it was attached. The kernel stops
 * sampling a CPU that goes offline, so call this each time that one comes back.
 *
 * Errors:
 * - EINVAL: The program is not an attached `profile:`.
 * - ENODEV: The CPU is offline.
 */
LIBBPF_API int graft_program__add_cpu(const struct bpf_program *prog, struct bpf_link *link,
				      int cpu);

/**
 * Stores up to `cnt` of the link's perf event descriptors, and returns how many the link has. The
 * link still owns them. A multi link has none. A probe's event is opened on CPU 0 and samples only
 * there, although its program runs on every CPU.
 */
LIBBPF_API int graft_link__perf_fds(const struct bpf_link *link, int *fds, size_t cnt);

/**
 * The hits and misses of a link or a site. A figure that is unknown is 0, and its `_known` flag is
 * false.
 *
 * Some figures are kept for a program rather than a link, and so include the program's other links.
 * They cover every link that it has had, unless this link was made from a specification or a list
 * of functions.
 */
struct graft_counts {
	size_t sz;
	/** Known with `count=yes`, through tracefs, or while the kernel's BPF statistics are on. */
	__u64 hits;
	/**
	 * Times that the probe did not fire, because it was hit inside another probe or a return
	 * probe had no free instance.
	 */
	__u64 probe_misses;
	/**
	 * Times that the probe fired inside another BPF program, so that this program did not run.
	 */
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
 * Stores the hits and misses at each of a link's sites. It fills up to `cnt` elements of the array
 * `counts`, and returns the number of sites. Their order is that of graft_program__site(), or of
 * the list of functions. Only the first element's `sz` has to be set. All figures of a skipped site
 * are unknown.
 *
 * Errors:
 * - EINVAL: `sz` is not set.
 */
LIBBPF_API int graft_link__site_counts(const struct bpf_link *link, struct graft_counts *counts,
				       size_t cnt);

/** Turns the frames of call chains into names. Only one thread may use it at a time. */
struct graft_symbolizer;

/**
 * The name of a frame. Declare it with LIBBPF_OPTS(). Its strings are valid until the symbolizer is
 * freed.
 */
struct graft_frame {
	size_t sz;
	/** The function's name, or NULL if it is unknown. */
	const char *function;
	/**
	 * The offset into the function if that is known, or else into the file. If both are
	 * unknown, this is the address.
	 */
	__u64 offset;
	/** "kernel", a module's name or a file's path. It is NULL if unknown. */
	const char *binary;
	size_t : 0;
};

/** Creates a symbolizer, which reads no files until it is asked for a frame. */
LIBBPF_API struct graft_symbolizer *graft_symbolizer__new(void);

/** Frees a symbolizer. `sym` may be NULL. */
LIBBPF_API void graft_symbolizer__free(struct graft_symbolizer *sym);

/**
 * Tells the symbolizer about code that a process has mapped, as perf reports it. The process's
 * frames can then be named after it has exited; for a running process this is not needed. At least
 * the latest 16384 mappings are kept.
 */
LIBBPF_API int graft_symbolizer__add_mapping(struct graft_symbolizer *sym, pid_t pid, __u64 start,
					     __u64 size, __u64 offset, const char *path);

/**
 * Makes the kernel report to the symbolizer all code that is mapped from now on. It watches one CPU
 * or, if `cpu` is -1, all that are online. Call it again for a CPU that comes online later. It
 * needs CAP_PERFMON.
 *
 * Errors:
 * - ENODEV: The CPU is offline.
 */
LIBBPF_API int graft_symbolizer__watch(struct graft_symbolizer *sym, int cpu);

/**
 * Reads the mappings that the kernel has reported since graft_symbolizer__watch(). Call it ten
 * times a second, so that none is lost.
 */
LIBBPF_API int graft_symbolizer__update(struct graft_symbolizer *sym);

/**
 * Names a kernel address. An address without a name is not a failure. For a return address, pass
 * the address minus 1, which lies inside the call instruction.
 */
LIBBPF_API int graft_symbolizer__kernel_frame(struct graft_symbolizer *sym, __u64 address,
					      struct graft_frame *frame);

/**
 * Names a frame of a process, using the symbols of its file or of that file's debug file. `entry`
 * comes from a sample, or from bpf_get_stack() with BPF_F_USER_BUILD_ID. A frame without a name is
 * not a failure. JIT-compiled code is named from the process's /tmp/perf-PID.map, and has "[jit]"
 * as its binary.
 */
LIBBPF_API int graft_symbolizer__user_frame(struct graft_symbolizer *sym, pid_t pid,
					    const struct bpf_stack_build_id *entry,
					    struct graft_frame *frame);

/** One of the source functions that a frame is in. An unknown field is NULL or 0. */
struct graft_source {
	const char *function;
	const char *file;
	__u32 line;
};

/**
 * Finds the source functions, including inlined ones, that a frame of a process is in. It stores
 * their array in `*sources` and returns its length, which is 0 if the frame's file has no DWARF.
 * The array is valid until the symbolizer is freed.
 *
 * Inlined functions come first, starting with the innermost. The last element is the frame's own
 * function, and has no name here. Files and lines are filled in only if `with_lines` is set, which
 * takes longer.
 */
LIBBPF_API int graft_symbolizer__user_sources(struct graft_symbolizer *sym, pid_t pid,
					      const struct bpf_stack_build_id *entry,
					      bool with_lines, const struct graft_source **sources);

/** Receives the BTF ID of a type. */
typedef void (*graft_type_fn)(void *ctx, __u32 type_id);

/**
 * Adds to `btf` the structs that local variables use in the BPF object file at `path`. Programs
 * often emit such structs as records, but compilers leave them out of BTF, so they are read from
 * DWARF. A file without DWARF adds nothing.
 *
 * A struct is added if a local variable is one or points to one, unless `btf` has a struct of that
 * name. `found` is called with its ID, or with that of its typedef. Structs from the kernel's and
 * the system's headers are not added, and pointers in the added structs point to void.
 *
 * Errors:
 * - EOPNOTSUPP: libdw is not installed.
 */
LIBBPF_API int graft_btf__add_local_structs(struct btf *btf, const char *path, graft_type_fn found,
					    void *ctx);

/* # Checking */

/** A line of a program's source. */
struct graft_line {
	/**
	 * The file as the compiler recorded it. It is NULL if the line is unknown, as without -g.
	 */
	const char *file;
	__u32 line;
	/** The column, counted from 1, or 0 if it is unknown. */
	__u32 column;
	/** The text of the line, or "". */
	const char *text;
	/** A remark on what happens at this line, or "". */
	const char *note;
};

/** Where the fault lies. */
enum graft_problem_kind {
	/** The cause is not known. */
	GRAFT_PROBLEM_UNKNOWN = 0,
	/** A mistake in the source. */
	GRAFT_PROBLEM_MISTAKE = 1,
	/**
	 * The source is correct, but the verifier rejects the code that the compiler made of it.
	 */
	GRAFT_PROBLEM_COMPILER = 2,
	/** A limit of the verifier. */
	GRAFT_PROBLEM_LIMIT = 3,
	/** The kernel lacks something. */
	GRAFT_PROBLEM_KERNEL = 4,
	/** The privileges of the process, or a setting of the machine. */
	GRAFT_PROBLEM_SETUP = 5,
};

/**
 * One reason why an object does not load. Only the library allocates this struct, and later
 * releases may add fields at its end. It is valid until its object is closed. A string that does
 * not apply is "".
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
	/** Other lines that matter, such as where the value came from and where it was checked. */
	const struct graft_line *related;
	size_t related_cnt;
};

/**
 * Returns why the verifier rejected the program when its object was loaded, or NULL if it was not
 * rejected.
 */
LIBBPF_API const struct graft_problem *graft_program__problem(const struct bpf_program *prog);

/** A kernel that is known only by its BTF. Only one thread may use it at a time. */
struct graft_kernel;

/**
 * Reads a kernel's BTF, and that of `module_cnt` of its modules. Each file is raw BTF, or ELF with
 * a .BTF section. A module is named after its file, up to the first dot.
 *
 * Errors:
 * - EINVAL: The BTF does not describe a whole kernel.
 */
LIBBPF_API struct graft_kernel *graft_kernel__open(const char *path, const char *const *modules,
						   size_t module_cnt);

/** Frees a kernel that graft_kernel__open() returned. `kernel` may be NULL. */
LIBBPF_API void graft_kernel__close(struct graft_kernel *kernel);

/**
 * Returns minimal BTF for a kernel, with only the types that CO-RE needs for the objects that have
 * been checked against it. Use it as `btf_custom_path` on that kernel. Free it with btf__free().
 */
LIBBPF_API struct btf *graft_kernel__min_btf(struct graft_kernel *kernel);

/** Options of graft_object__check(). */
struct graft_check_opts {
	size_t sz;
	/**
	 * Judge the object by this kernel's BTF, which needs no privileges. If it is NULL, the
	 * object is loaded into the running kernel.
	 */
	struct graft_kernel *kernel;
	size_t : 0;
};

/**
 * The result of checking one program. A figure that is unknown is -1. Later releases may add fields
 * at the end.
 */
struct graft_verdict {
	const char *program;
	/** True if nothing was found that keeps the program from loading. */
	bool ok;
	/** How many instructions the verifier processed, of the million that it allows. */
	long verified_insns;
	long stack_bytes;
	long verification_us;
};

/**
 * The result of checking an object. It is valid until the object is closed. Later releases may add
 * fields at the end.
 */
struct graft_report {
	const struct graft_problem *const *problems;
	size_t problem_cnt;
	/** One verdict for each program, in the object's order. */
	const struct graft_verdict *const *verdicts;
	size_t verdict_cnt;
	/**
	 * Notes on what was not checked, and on findings that do not keep the object from loading.
	 */
	const char *const *remarks;
	size_t remark_cnt;
	/**
	 * The oldest Linux version that has every feature which the object requires, such as
	 * "5.17".
	 */
	const char *needs;
	/** The line that requires that version. Its `note` names the feature. */
	struct graft_line needed_at;
	/** How to do without the feature, if the compiler or a macro has chosen it; or NULL. */
	const char *needed_fix;
};

/**
 * Finds every problem that keeps an open object from loading. Each program is tried, even if its
 * autoload is off. Nothing is attached or pinned, no pin is reused, and nothing stays in the
 * kernel. Afterwards the object can only be closed. Finding problems is not a failure: they are
 * listed in the report.
 *
 * Errors:
 * - EINVAL: The object is already prepared, loaded or checked.
 * - EPERM: No `kernel` is given, and this process may not load programs.
 */
LIBBPF_API const struct graft_report *graft_object__check(struct bpf_object *obj,
							  const struct graft_check_opts *opts);

#ifdef __cplusplus
}
#endif

#endif
