/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * Opens BPF object files, loads them into the kernel, attaches their programs and reads their
 * output.
 *
 * An object goes through these steps. Between opening and loading, its maps and programs can be
 * changed.
 *
 *	struct bpf_object *object = bpf_object__open("trace.bpf.o");
 *	bpf_object__load(object);
 *	struct bpf_link *link = bpf_program__attach(bpf_object__next_program(object, NULL));
 *	...
 *	bpf_link__destroy(link);
 *	bpf_object__close(object);
 *
 * Unless its description says otherwise, a function that returns `int` gives 0 or a negated errno,
 * and one that returns a pointer gives NULL on failure. Both also set `errno`. A description lists
 * the errors that have a special meaning; the kernel's errors and ENOMEM are passed on too. A
 * failure is explained once in the log, and by graft_last_error(), unless it is an ordinary answer
 * such as a missing key or name.
 *
 * Declare options with LIBBPF_OPTS(), or pass NULL for the defaults. In options, descriptor 0 means
 * none, so the library never returns a BPF descriptor below 3. Functions that free something accept
 * NULL.
 *
 * Only one thread at a time may use an object, its maps and its programs. Separate objects are
 * independent.
 */
#ifndef __LIBBPF_LIBBPF_H
#define __LIBBPF_LIBBPF_H

#include <stdarg.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <sys/types.h>
#include <linux/bpf.h>
#include "libbpf_common.h"
#include "libbpf_legacy.h"

#ifdef __cplusplus
extern "C" {
#endif

/* Handles, whose contents are private. */
struct bpf_link;
struct bpf_linker;
struct bpf_map;
struct bpf_object;
struct bpf_prog_linfo;
struct bpf_program;
struct btf;
struct perf_buffer;
struct ring;
struct ring_buffer;
struct user_ring_buffer;

/* From <bpf/bpf.h> and <linux/perf_event.h>. */
struct bpf_prog_assoc_struct_ops_opts;
struct bpf_prog_load_opts;
struct perf_event_attr;
struct perf_event_header;

/* # Version, errors and logging */

/**
 * Returns the version of the libbpf interface that the running library implements: 1, 8 and "v1.8".
 */
LIBBPF_API __u32 libbpf_major_version(void);
LIBBPF_API __u32 libbpf_minor_version(void);
LIBBPF_API const char *libbpf_version_string(void);

/**
 * The library's own error codes, which can appear wherever an errno does. Only LIBELF, FORMAT,
 * ENDIAN, INTERNAL and RELOC are ever returned.
 */
enum libbpf_errno {
	__LIBBPF_ERRNO__START = 4000,
	/** The file cannot be read as ELF at all, as when it is a directory. */
	LIBBPF_ERRNO__LIBELF = 4000,
	/** The file is not a well-formed BPF object. */
	LIBBPF_ERRNO__FORMAT = 4001,
	/** The `version` section is wrong. */
	LIBBPF_ERRNO__KVERSION = 4002,
	/** The object's byte order is not the machine's. */
	LIBBPF_ERRNO__ENDIAN = 4003,
	/** A fault in the library. */
	LIBBPF_ERRNO__INTERNAL = 4004,
	/** A reference in the code cannot be resolved. */
	LIBBPF_ERRNO__RELOC = 4005,
	/** A program could not be loaded, for no known reason. */
	LIBBPF_ERRNO__LOAD = 4006,
	/** The verifier rejected a program. */
	LIBBPF_ERRNO__VERIFY = 4007,
	/** A program is too large. */
	LIBBPF_ERRNO__PROG2BIG = 4008,
	/** A program names the wrong kernel version. */
	LIBBPF_ERRNO__KVER = 4009,
	/** The kernel lacks the program's type. */
	LIBBPF_ERRNO__PROGTYPE = 4010,
	/** A netlink reply was meant for another socket. */
	LIBBPF_ERRNO__WRNGPID = 4011,
	/** A netlink reply answers another request. */
	LIBBPF_ERRNO__INVSEQ = 4012,
	/** A netlink reply is malformed. */
	LIBBPF_ERRNO__NLPARSE = 4013,
	__LIBBPF_ERRNO__END = 4014,
};

/**
 * Writes the text for `err`, an errno or a library error of either sign, into `buf`.
 *
 * Errors:
 * - EINVAL: There is no buffer.
 * - ENOENT: The number is neither a system error nor one of the library's.
 * - ERANGE: The text of a library error was truncated. That of a system error is truncated without
 *   an error.
 */
LIBBPF_API int libbpf_strerror(int err, char *buf, size_t size);

/** How much a message matters. */
enum libbpf_print_level {
	/** Something failed. */
	LIBBPF_WARN = 0,
	/** Something was skipped or worked around. */
	LIBBPF_INFO = 1,
	/** A step of the library's work. */
	LIBBPF_DEBUG = 2,
};

/** Receives a message of any level, as a format and its arguments. Its result is ignored. */
typedef int (*libbpf_print_fn_t)(enum libbpf_print_level level, const char *format, va_list args);

/**
 * Sends the library's messages to `fn`, or discards them if it is NULL. This applies to the whole
 * process. Returns the previous function.
 *
 * The default function writes warnings and information to stderr. Set `LIBBPF_LOG_LEVEL` in the
 * environment to `warn`, `info` or `debug` to change how much it writes.
 */
LIBBPF_API libbpf_print_fn_t libbpf_set_print(libbpf_print_fn_t fn);

/**
 * Returns the name of an attach, link, map or program type. The name is that of the enumerator, in
 * lower case and without its prefix, as in "lru_hash". It is a static string, or NULL for an
 * unknown value.
 */
LIBBPF_API const char *libbpf_bpf_attach_type_str(enum bpf_attach_type t);
LIBBPF_API const char *libbpf_bpf_link_type_str(enum bpf_link_type t);
LIBBPF_API const char *libbpf_bpf_map_type_str(enum bpf_map_type t);
LIBBPF_API const char *libbpf_bpf_prog_type_str(enum bpf_prog_type t);

/* # Objects */

/** Options for opening an object. Strings are copied. */
struct bpf_object_open_opts {
	/** Set by LIBBPF_OPTS(). */
	size_t sz;
	/**
	 * The object's name, of which 15 characters are kept. The default is the skeleton's name,
	 * the file's name up to its first dot, or a buffer's address and size.
	 */
	const char *object_name;
	/** Ignore members of map definitions that the library does not know. */
	bool relaxed_maps;
	/** Where maps with `LIBBPF_PIN_BY_NAME` are pinned, instead of /sys/fs/bpf. */
	const char *pin_root_path;
	/* Unused. It keeps the later fields in their places. */
	__u32 : 32;
	/**
	 * Lines of the form `CONFIG_NAME=value`, which take precedence over the kernel's own
	 * configuration.
	 */
	const char *kconfig;
	/**
	 * A file whose BTF is used for CO-RE, and only for that, instead of the BTF of the kernel
	 * and its modules.
	 */
	const char *btf_custom_path;
	/**
	 * A buffer for the verifier's log, which must stay valid until the object is loaded. Each
	 * program that has no buffer of its own overwrites it. The log is then not printed.
	 */
	char *kernel_log_buf;
	/** The size of that buffer. */
	size_t kernel_log_size;
	/** The verifier's verbosity for all programs. With 0, only a failed load is logged. */
	__u32 kernel_log_level;
	/**
	 * A BPF file system from which to take a token. NULL means `LIBBPF_BPF_TOKEN_PATH` from the
	 * environment, or else /sys/fs/bpf if that works. An empty string means no token.
	 */
	const char *bpf_token_path;
};

/**
 * Opens the BPF object file at `path`, without loading anything into the kernel. The file is closed
 * before the call returns. Free the object with bpf_object__close().
 *
 * Errors:
 * - ENOENT: There is no such file; or it lacks symbols, BTF that it needs, or the definition of a
 *   function or variable.
 * - ESRCH: It has externs but no BTF.
 * - LIBBPF_ERRNO__FORMAT: It is damaged, or is not a 64-bit relocatable file for BPF.
 * - LIBBPF_ERRNO__RELOC: Its code refers to something that cannot be loaded.
 * - EINVAL: A definition in it is malformed.
 * - ENOTSUP: It uses something that the library does not support.
 */
LIBBPF_API struct bpf_object *bpf_object__open(const char *path);
LIBBPF_API struct bpf_object *bpf_object__open_file(const char *path,
						    const struct bpf_object_open_opts *opts);

/**
 * Reads an object from memory, as bpf_object__open_file() does from a file. The buffer is not used
 * after the call.
 *
 * Errors:
 * - EINVAL: The buffer is NULL or empty.
 */
LIBBPF_API struct bpf_object *bpf_object__open_mem(const void *obj_buf, size_t obj_buf_sz,
						   const struct bpf_object_open_opts *opts);

/**
 * Does everything that bpf_object__load() does except load the programs. It resolves externs and
 * probe specifications, applies CO-RE, links subprograms, loads the BTF and creates the maps.
 * Afterwards the maps can be used but no longer redefined, while programs can still be changed.
 * After a failure the object can only be closed.
 *
 * Errors:
 * - EINVAL: Preparing was tried before, a pinned map differs from its definition, a `__kconfig`
 *   option's value does not suit its extern, or a typed ksym or kfunc is missing or does not match.
 * - ESRCH: The kernel lacks a strong `__kconfig` option, a strong `void` ksym, or the type of a
 *   struct_ops map.
 * - ENOTSUP: A struct_ops value does not suit the kernel's type.
 * - EPERM: The process lacks the privileges.
 * - LIBBPF_ERRNO__ENDIAN: The object has the other byte order.
 * - LIBBPF_ERRNO__RELOC: A program uses a global that is initialised with an address.
 */
LIBBPF_API int bpf_object__prepare(struct bpf_object *obj);

/**
 * Loads the object into the kernel. It prepares the object if necessary, loads each program that
 * has autoload on, and fills the program arrays. A failure leaves no map, program or new pin
 * behind, and the object can then only be closed.
 *
 * The errors of bpf_object__prepare() apply too.
 *
 * Errors:
 * - EINVAL: Loading was tried before, or a program has no type or no target.
 * - EACCES: The verifier rejected a program; it uses EINVAL and E2BIG too.
 * - EPERM: The process lacks the privileges.
 * - ESRCH: The kernel lacks a program's target.
 * - ENOSPC: The verifier's log did not fit the caller's buffer.
 */
LIBBPF_API int bpf_object__load(struct bpf_object *obj);

/**
 * Frees the object with its maps and programs, and closes their descriptors. Pins and links stay,
 * and keep alive what they refer to. The memory of data maps and arenas is unmapped.
 */
LIBBPF_API void bpf_object__close(struct bpf_object *obj);

/** Returns the object's name, which the object owns. */
LIBBPF_API const char *bpf_object__name(const struct bpf_object *obj);

/**
 * Gets or sets the kernel version that is passed with each program. It comes from the `version`
 * section, or else from the running kernel. Only kernels before 5.0 check it.
 *
 * Errors:
 * - EINVAL: The object is loaded.
 */
LIBBPF_API unsigned int bpf_object__kversion(const struct bpf_object *obj);
LIBBPF_API int bpf_object__set_kversion(struct bpf_object *obj, __u32 kern_version);

/** Returns the object's BTF, which the object owns, or NULL if it has none. */
LIBBPF_API struct btf *bpf_object__btf(const struct bpf_object *obj);

/**
 * Returns the descriptor of the object's BTF, or -1 if the BTF is not loaded. The object owns the
 * descriptor.
 */
LIBBPF_API int bpf_object__btf_fd(const struct bpf_object *obj);

/**
 * Returns the descriptor of the object's BPF token, or -1 if it has none. The object owns the
 * descriptor.
 */
LIBBPF_API int bpf_object__token_fd(const struct bpf_object *obj);

/**
 * Returns the program whose function is called `name`. The object owns it.
 *
 * Errors:
 * - ENOENT: There is none.
 */
LIBBPF_API struct bpf_program *bpf_object__find_program_by_name(const struct bpf_object *obj,
								const char *name);

/**
 * Returns the program after, or before, `prog`. Pass NULL to get the first, or the last. Returns
 * NULL at the end. Programs are in the order of the file, and subprograms are left out.
 *
 * Errors:
 * - EINVAL: `prog` belongs to another object.
 */
LIBBPF_API struct bpf_program *bpf_object__next_program(const struct bpf_object *obj,
							struct bpf_program *prog);
LIBBPF_API struct bpf_program *bpf_object__prev_program(const struct bpf_object *obj,
							struct bpf_program *prog);

/** Loops over the programs of `obj`, setting `pos` to each in turn. */
#define bpf_object__for_each_program(pos, obj)                                                     \
	for ((pos) = NULL; ((pos) = bpf_object__next_program((obj), (pos))) != NULL;)

/**
 * Returns the map called `name`. A data map can also be found by its section's name, such as
 * ".bss". The object owns the map.
 *
 * Errors:
 * - ENOENT: There is none.
 */
LIBBPF_API struct bpf_map *bpf_object__find_map_by_name(const struct bpf_object *obj,
							const char *name);

/**
 * Returns the descriptor of the map called `name`, or -1 before the map is created. The object owns
 * the descriptor.
 *
 * Errors:
 * - EINVAL: There is no such map.
 */
LIBBPF_API int bpf_object__find_map_fd_by_name(const struct bpf_object *obj, const char *name);

/**
 * Returns the map after, or before, `map`. Pass NULL to get the first, or the last. Returns NULL at
 * the end. Defined maps come first, then data sections, `.kconfig` and struct_ops maps.
 *
 * Errors:
 * - EINVAL: `map` belongs to another object.
 */
LIBBPF_API struct bpf_map *bpf_object__next_map(const struct bpf_object *obj,
						const struct bpf_map *map);
LIBBPF_API struct bpf_map *bpf_object__prev_map(const struct bpf_object *obj,
						const struct bpf_map *map);

/** Loops over the maps of `obj`, setting `pos` to each in turn. */
#define bpf_object__for_each_map(pos, obj)                                                         \
	for ((pos) = NULL; ((pos) = bpf_object__next_map((obj), (pos))) != NULL;)
#define bpf_map__for_each bpf_object__for_each_map

/*
 * # Programs
 *
 * A program can be changed until its object is loaded. After that a setter fails with EBUSY, unless
 * its description names another error.
 */

/**
 * Returns the name of the program's function, or that of its section without a leading `?`. The
 * object owns both strings.
 */
LIBBPF_API const char *bpf_program__name(const struct bpf_program *prog);
LIBBPF_API const char *bpf_program__section_name(const struct bpf_program *prog);

/**
 * Returns the loaded program's descriptor, which the object owns. If a probe specification needs
 * several programs in the kernel, this is the descriptor of the first.
 *
 * Errors:
 * - ENOENT: The program is not loaded.
 */
LIBBPF_API int bpf_program__fd(const struct bpf_program *prog);

/** Closes the program's descriptor. The kernel keeps the program while a link or a pin holds it. */
LIBBPF_API void bpf_program__unload(struct bpf_program *prog);

/**
 * Gets or sets whether the program is loaded with its object. By default it is, unless its
 * section's name starts with `?`.
 *
 * Errors:
 * - EINVAL: The object is loaded.
 */
LIBBPF_API bool bpf_program__autoload(const struct bpf_program *prog);
LIBBPF_API int bpf_program__set_autoload(struct bpf_program *prog, bool autoload);

/** Gets or sets whether bpf_object__attach_skeleton() attaches the program. By default it does. */
LIBBPF_API bool bpf_program__autoattach(const struct bpf_program *prog);
LIBBPF_API void bpf_program__set_autoattach(struct bpf_program *prog, bool autoattach);

/**
 * Gets or sets the program's type, which at first is the one that its section implies. Setting a
 * different type discards everything else that the section implied, such as where to attach.
 */
LIBBPF_API enum bpf_prog_type bpf_program__type(const struct bpf_program *prog);
LIBBPF_API int bpf_program__set_type(struct bpf_program *prog, enum bpf_prog_type type);

/** Gets or sets the kind of hook for which the program is verified. */
LIBBPF_API enum bpf_attach_type bpf_program__expected_attach_type(const struct bpf_program *prog);
LIBBPF_API int bpf_program__set_expected_attach_type(struct bpf_program *prog,
						     enum bpf_attach_type type);

/**
 * Gets or sets the flags with which the program is loaded, such as `BPF_F_SLEEPABLE`. Setting
 * replaces the flags that the section implies, so add yours to the current ones unless you mean to
 * remove those.
 */
LIBBPF_API __u32 bpf_program__flags(const struct bpf_program *prog);
LIBBPF_API int bpf_program__set_flags(struct bpf_program *prog, __u32 flags);

/** Offloads the program to the network device `ifindex`, or binds it to that device. */
LIBBPF_API void bpf_program__set_ifindex(struct bpf_program *prog, __u32 ifindex);

/**
 * Sets the function to which a tracing, LSM or extension program attaches, overriding its section.
 * If `attach_prog_fd` is 0, `attach_func_name` is a kernel function, and `MODULE:NAME` limits the
 * search to one module. Otherwise it is a function of the loaded program `attach_prog_fd`, and may
 * be NULL to keep the section's name.
 *
 * The name is looked up at once, for the attach type that the program has at that time. The caller
 * still owns the descriptor, and must keep it open until the object is loaded.
 *
 * Errors:
 * - EINVAL: The object is loaded, no target is given, or the other program has no BTF.
 * - ESRCH: The kernel has no such function.
 * - ENOENT: The other program has no such function.
 */
LIBBPF_API int bpf_program__set_attach_target(struct bpf_program *prog, int attach_prog_fd,
					      const char *attach_func_name);

/**
 * Gets or sets the verifier's log level for this program. 1 logs its path and 2 every step, and
 * adding 4 logs statistics. With 0, only a failed load is logged.
 */
LIBBPF_API __u32 bpf_program__log_level(const struct bpf_program *prog);
LIBBPF_API int bpf_program__set_log_level(struct bpf_program *prog, __u32 log_level);

/**
 * Gets or sets a buffer for this program's verifier log. The buffer must stay valid until the
 * object is loaded. A log that goes there is not printed.
 *
 * Errors:
 * - EINVAL: There is a size without a buffer, or the size exceeds 32 bits.
 */
LIBBPF_API const char *bpf_program__log_buf(const struct bpf_program *prog, size_t *log_size);
LIBBPF_API int bpf_program__set_log_buf(struct bpf_program *prog, char *log_buf, size_t log_size);

/**
 * Returns the program's instructions, or their number. After open they are the function's own, as
 * compiled. After prepare they are final, with subprograms appended, if the program is to be
 * loaded. The program owns them, and prepare, load and bpf_program__set_insns() may move them.
 */
LIBBPF_API const struct bpf_insn *bpf_program__insns(const struct bpf_program *prog);
LIBBPF_API size_t bpf_program__insn_cnt(const struct bpf_program *prog);

/**
 * Replaces the program's instructions with a copy of `new_insns`. Relocations and function and line
 * records are not adjusted, so call this from a `prog_prepare_load_fn`.
 */
LIBBPF_API int bpf_program__set_insns(struct bpf_program *prog, struct bpf_insn *new_insns,
				      size_t new_insn_cnt);

/**
 * Returns the records that give each function of a prepared program its BTF type, or their number.
 * The program owns them. Any changes that you make to them are passed to the kernel.
 *
 * Errors:
 * - EOPNOTSUPP: There are none, or the object's records differ in size from this struct.
 */
LIBBPF_API struct bpf_func_info *bpf_program__func_info(const struct bpf_program *prog);
LIBBPF_API __u32 bpf_program__func_info_cnt(const struct bpf_program *prog);

/**
 * Returns the records that map a prepared program's instructions to source lines, or their number.
 * The program owns them. Any changes that you make to them are passed to the kernel.
 *
 * Errors:
 * - EOPNOTSUPP: There are none, or the object's records differ in size from this struct.
 */
LIBBPF_API struct bpf_line_info *bpf_program__line_info(const struct bpf_program *prog);
LIBBPF_API __u32 bpf_program__line_info_cnt(const struct bpf_program *prog);

/**
 * Loads a copy of one program of a prepared or loaded object, and returns a descriptor that the
 * caller owns. The program itself is unchanged, and need not have autoload on. Each option that is
 * not 0 overrides what the program or its object would pass. The log and `fd_array_cnt` come only
 * from the options.
 *
 * Errors:
 * - EINVAL: The object is not prepared, or the options give some but not all of the pointer, count
 *   and size of the function or line records.
 * - EACCES: The verifier rejected it; it uses EINVAL and E2BIG too.
 */
LIBBPF_API int bpf_program__clone(struct bpf_program *prog, const struct bpf_prog_load_opts *opts);

/**
 * Ties a loaded program to the struct_ops `map` (Linux 7.0), so that the kernel functions it calls
 * know which instance it serves.
 *
 * Errors:
 * - EINVAL: The program is not loaded or is itself of type struct_ops, or the map is not a created
 *   struct_ops map.
 * - EBUSY: It is tied to another map.
 */
LIBBPF_API int bpf_program__assoc_struct_ops(struct bpf_program *prog, struct bpf_map *map,
					     struct bpf_prog_assoc_struct_ops_opts *opts);

/*
 * # Maps
 *
 * A map's definition can be changed until its object is prepared, or until the map is given a
 * descriptor to reuse. After that a setter fails with EBUSY, unless its description names another
 * error. A data map is one that holds global variables, such as `.data`, `.rodata` or `.bss`.
 */

/**
 * Returns the map's name, which the object owns. For `.data`, `.rodata`, `.bss` and `.kconfig`, the
 * name starts with a part of the object's name.
 */
LIBBPF_API const char *bpf_map__name(const struct bpf_map *map);

/** Returns the map's descriptor, which the object owns, or -1 before the map is created. */
LIBBPF_API int bpf_map__fd(const struct bpf_map *map);

/**
 * Uses the existing map `fd` instead of creating one, and adopts its name and definition. The
 * descriptor is duplicated, so the caller keeps its own. A reused map is neither filled nor frozen.
 * If it is a data map that can be mapped, bpf_map__initial_value() shows its live value once the
 * object is prepared.
 */
LIBBPF_API int bpf_map__reuse_fd(struct bpf_map *map, int fd);

/**
 * Returns whether the map holds global variables or `.kconfig`, rather than being defined as a map.
 */
LIBBPF_API bool bpf_map__is_internal(const struct bpf_map *map);

/**
 * Gets or sets whether the map is created with its object. A program that refers to an uncreated
 * map still loads, provided that the verifier finds the reference unreachable.
 */
LIBBPF_API bool bpf_map__autocreate(const struct bpf_map *map);
LIBBPF_API int bpf_map__set_autocreate(struct bpf_map *map, bool autocreate);

/**
 * Gets or sets whether bpf_object__attach_skeleton() attaches this struct_ops map. By default it
 * does.
 *
 * Errors:
 * - EINVAL: It is another kind of map.
 */
LIBBPF_API bool bpf_map__autoattach(const struct bpf_map *map);
LIBBPF_API int bpf_map__set_autoattach(struct bpf_map *map, bool autoattach);

/** Gets or sets the map's type. */
LIBBPF_API enum bpf_map_type bpf_map__type(const struct bpf_map *map);
LIBBPF_API int bpf_map__set_type(struct bpf_map *map, enum bpf_map_type type);

/**
 * Gets or sets the map's capacity. For a ring buffer it is in bytes, and is rounded up to a
 * power-of-two number of pages. For a perf event array, 0 means one entry for each possible CPU.
 */
LIBBPF_API __u32 bpf_map__max_entries(const struct bpf_map *map);
LIBBPF_API int bpf_map__set_max_entries(struct bpf_map *map, __u32 max_entries);

/** Gets or sets the size of the map's keys, in bytes. */
LIBBPF_API __u32 bpf_map__key_size(const struct bpf_map *map);
LIBBPF_API int bpf_map__set_key_size(struct bpf_map *map, __u32 size);

/**
 * Gets or sets the size of the map's values, in bytes.
 *
 * Resizing a data map keeps its contents but may move them, so call bpf_map__initial_value() again.
 * If the map's last variable is an array whose elements can fill the new size, that array is
 * resized. Otherwise the map loses its BTF, with a warning.
 *
 * Errors:
 * - EINVAL: It is a data map, and the size is 0.
 * - EOPNOTSUPP: It is an arena with globals.
 */
LIBBPF_API __u32 bpf_map__value_size(const struct bpf_map *map);
LIBBPF_API int bpf_map__set_value_size(struct bpf_map *map, __u32 size);

/** Gets or sets the flags with which the map is created, such as `BPF_F_NO_PREALLOC`. */
LIBBPF_API __u32 bpf_map__map_flags(const struct bpf_map *map);
LIBBPF_API int bpf_map__set_map_flags(struct bpf_map *map, __u32 flags);

/**
 * Gets or sets the map's `map_extra`, whose meaning depends on the map's type. For a Bloom filter
 * it is the number of hash functions, and for an arena it is the address.
 */
LIBBPF_API __u64 bpf_map__map_extra(const struct bpf_map *map);
LIBBPF_API int bpf_map__set_map_extra(struct bpf_map *map, __u64 map_extra);

/**
 * Gets or sets the NUMA node of the map's memory, which applies if its flags include
 * `BPF_F_NUMA_NODE`.
 */
LIBBPF_API __u32 bpf_map__numa_node(const struct bpf_map *map);
LIBBPF_API int bpf_map__set_numa_node(struct bpf_map *map, __u32 numa_node);

/** Gets or sets the network device to which the map is offloaded. 0 means none. */
LIBBPF_API __u32 bpf_map__ifindex(const struct bpf_map *map);
LIBBPF_API int bpf_map__set_ifindex(struct bpf_map *map, __u32 ifindex);

/**
 * Returns the ID of the key's type, or the value's, in the object's BTF. The ID is 0 if the
 * definition has no such type, or if the map had to be created without BTF.
 */
LIBBPF_API __u32 bpf_map__btf_key_type_id(const struct bpf_map *map);
LIBBPF_API __u32 bpf_map__btf_value_type_id(const struct bpf_map *map);

/**
 * Returns the memory that holds a data map's value, an arena's globals or a struct_ops value. Its
 * size is stored in `*psize`, unless that is NULL. The object owns the memory. Returns NULL for
 * other maps.
 *
 * What you write there before the object is prepared becomes the map's initial value. Afterwards,
 * the same address is a mapping of the data map itself, and is read-only if the map is. A map that
 * cannot be mapped then gives NULL, and an arena gives its start, although its globals may lie at
 * its end. In a struct_ops value, each function pointer is a `struct bpf_program *`.
 */
LIBBPF_API void *bpf_map__initial_value(const struct bpf_map *map, size_t *psize);

/**
 * Copies `data` over the initial value of a data map, or of an arena's globals.
 *
 * Errors:
 * - EINVAL: `size` is not the value's, or the map is `.kconfig` or has no such value.
 * - EBUSY: The object is prepared, or the map is reused.
 */
LIBBPF_API int bpf_map__set_initial_value(struct bpf_map *map, const void *data, size_t size);

/**
 * Returns the template for the elements of a map of maps, or NULL if there is none. The template
 * can be changed like any map, and is valid until the outer map is created.
 */
LIBBPF_API struct bpf_map *bpf_map__inner_map(struct bpf_map *map);

/**
 * Uses the existing map `fd` as the template for the elements of a map of maps. The template that
 * bpf_map__inner_map() returned is no longer valid afterwards. The caller still owns the
 * descriptor, and must keep it open until the outer map is created.
 *
 * Errors:
 * - EINVAL: The map is not a map of maps, or it was given a descriptor before.
 */
LIBBPF_API int bpf_map__set_inner_map_fd(struct bpf_map *map, int fd);

/**
 * Gets or sets the only program that the kernel will let use this map (Linux 6.18). It is NULL if
 * any program may.
 *
 * Errors:
 * - EINVAL: The object is prepared, the map is reused, or the program belongs to another object.
 */
LIBBPF_API struct bpf_program *bpf_map__exclusive_program(struct bpf_map *map);
LIBBPF_API int bpf_map__set_exclusive_program(struct bpf_map *map, struct bpf_program *prog);

/*
 * # Elements of maps
 *
 * These functions do what those of <bpf/bpf.h> do, but check the sizes of keys and values. A wrong
 * size gives EINVAL. A map that is not created gives ENOENT before its object is prepared, and
 * EINVAL after. The value of a per-CPU map is an array with one value for each possible CPU, each
 * rounded up to 8 bytes. With `BPF_F_CPU` or `BPF_F_ALL_CPUS` it is a single value.
 */

/**
 * Copies the map's value at `key` into `value`. `flags` is 0, or `BPF_F_LOCK` to hold the value's
 * spin lock while copying.
 *
 * Errors:
 * - ENOENT: There is no such key.
 */
LIBBPF_API int bpf_map__lookup_elem(const struct bpf_map *map, const void *key, size_t key_sz,
				    void *value, size_t value_sz, __u64 flags);

/**
 * Stores `value` at `key`. `flags` is `BPF_ANY`, `BPF_NOEXIST` or `BPF_EXIST`.
 *
 * Errors:
 * - EEXIST: The key exists, with `BPF_NOEXIST`.
 * - ENOENT: It does not, with `BPF_EXIST`.
 * - E2BIG: The map is full.
 */
LIBBPF_API int bpf_map__update_elem(const struct bpf_map *map, const void *key, size_t key_sz,
				    const void *value, size_t value_sz, __u64 flags);

/**
 * Removes `key` from the map.
 *
 * Errors:
 * - ENOENT: There is no such key.
 */
LIBBPF_API int bpf_map__delete_elem(const struct bpf_map *map, const void *key, size_t key_sz,
				    __u64 flags);

/**
 * Copies the value at `key` and removes it, in one step.
 *
 * Errors:
 * - ENOENT: There is no such key.
 */
LIBBPF_API int bpf_map__lookup_and_delete_elem(const struct bpf_map *map, const void *key,
					       size_t key_sz, void *value, size_t value_sz,
					       __u64 flags);

/**
 * Copies the key that follows `cur_key` into `next_key`. If `cur_key` is NULL or not in the map, it
 * copies the first key.
 *
 * Errors:
 * - ENOENT: There are no more.
 */
LIBBPF_API int bpf_map__get_next_key(const struct bpf_map *map, const void *cur_key, void *next_key,
				     size_t key_sz);

/*
 * # Pinning
 *
 * A pin is a file in a BPF file system that keeps a map, program or link alive. Pinning creates the
 * last directory of the path if that is missing. A path on another file system gives EINVAL, and a
 * path that already exists gives EEXIST.
 */

/**
 * Gets or sets the path at which the map is, or will be, pinned. NULL means none, and the path is
 * copied. If a map is already pinned there when the object is prepared, it is reused, and it is an
 * error if its definition differs. Otherwise the new map is pinned there.
 */
LIBBPF_API const char *bpf_map__pin_path(const struct bpf_map *map);
LIBBPF_API int bpf_map__set_pin_path(struct bpf_map *map, const char *path);

/** Returns whether the map is pinned at its bpf_map__pin_path(). */
LIBBPF_API bool bpf_map__is_pinned(const struct bpf_map *map);

/**
 * Pins the map at `path`, or removes that pin. NULL means the map's own path, and a map without one
 * adopts `path`. Pinning a map again where it is pinned succeeds.
 *
 * Errors:
 * - EINVAL: There is no path, the map already has a different one, or the map to pin is not
 *   created.
 */
LIBBPF_API int bpf_map__pin(struct bpf_map *map, const char *path);
LIBBPF_API int bpf_map__unpin(struct bpf_map *map, const char *path);

/**
 * Pins the program at `path`, or removes that pin.
 *
 * Errors:
 * - EINVAL: The program is not loaded.
 */
LIBBPF_API int bpf_program__pin(struct bpf_program *prog, const char *path);
LIBBPF_API int bpf_program__unpin(struct bpf_program *prog, const char *path);

/**
 * Pins each created map in the directory `path`, or removes those pins. A pin has its map's name,
 * with `_` for each dot. If `path` is NULL, each map that has a pin path of its own is pinned
 * there. If one map cannot be pinned, the pins that the call made are removed. Unpinning stops at
 * the first failure.
 *
 * Errors:
 * - ENOENT: The object is not prepared, or a pin to remove is not there.
 * - EINVAL: A map has a different path of its own, or its name is not a plain file name.
 */
LIBBPF_API int bpf_object__pin_maps(struct bpf_object *obj, const char *path);
LIBBPF_API int bpf_object__unpin_maps(struct bpf_object *obj, const char *path);

/**
 * Pins each program in the directory `path`, under its function's name, or removes those pins. If
 * one cannot be pinned, the earlier ones are unpinned. Unpinning stops at the first failure.
 *
 * Errors:
 * - ENOENT: The object is not loaded, or a pin to remove is not there.
 * - EINVAL: `path` is NULL, or a program is not loaded, as when its autoload is off.
 */
LIBBPF_API int bpf_object__pin_programs(struct bpf_object *obj, const char *path);
LIBBPF_API int bpf_object__unpin_programs(struct bpf_object *obj, const char *path);

/**
 * Pins, or unpins, an object's maps and programs in the directory `path`. It does what
 * bpf_object__pin_maps() and bpf_object__pin_programs() do, and pins all or nothing.
 */
LIBBPF_API int bpf_object__pin(struct bpf_object *object, const char *path);
LIBBPF_API int bpf_object__unpin(struct bpf_object *object, const char *path);

/*
 * # Links
 *
 * A link keeps a program attached to its hook. The caller owns each link that a function returns,
 * and frees it with bpf_link__destroy(). A link may outlive its object. One link can consist of
 * several kernel links, as it does for a USDT probe or a probe specification with several sites.
 */

/**
 * Detaches the program, unless the link is pinned or disconnected, and frees the link. The link is
 * freed even if an error is returned. In a forked child, the call only closes that child's
 * descriptors, as long as the process that made the link is alive.
 */
LIBBPF_API int bpf_link__destroy(struct bpf_link *link);

/**
 * Makes bpf_link__destroy() free only memory. The descriptor stays open, so the program stays
 * attached until the process ends.
 */
LIBBPF_API void bpf_link__disconnect(struct bpf_link *link);

/**
 * Detaches the program at once, even if other descriptors or pins hold the link. You still have to
 * destroy the link.
 *
 * Errors:
 * - EOPNOTSUPP: This kind of link cannot be detached by force. Network, cgroup and struct_ops links
 *   can.
 * - EINVAL: The kernel has no link for it, as when it was attached by ioctl.
 */
LIBBPF_API int bpf_link__detach(struct bpf_link *link);

/**
 * Returns the link's descriptor, which the link owns. If there are several kernel links, it is that
 * of the first. For an attachment by ioctl, it is that of the perf event. For a struct_ops map
 * without `BPF_F_LINK`, it is the map's own descriptor, which the map's object owns.
 */
LIBBPF_API int bpf_link__fd(const struct bpf_link *link);

/**
 * Returns the link that is pinned at `path`. Free it with bpf_link__destroy(), which leaves the
 * pin.
 *
 * Errors:
 * - ENOENT: Nothing is pinned there.
 */
LIBBPF_API struct bpf_link *bpf_link__open(const char *path);

/**
 * Pins the link at `path`, so that the program stays attached after the process has ended.
 *
 * Errors:
 * - EBUSY: It is pinned already.
 * - EINVAL: It was attached by ioctl, or is several links in the kernel.
 */
LIBBPF_API int bpf_link__pin(struct bpf_link *link, const char *path);

/**
 * Removes the link's pin.
 *
 * Errors:
 * - EINVAL: It is not pinned.
 */
LIBBPF_API int bpf_link__unpin(struct bpf_link *link);

/** Returns the path at which the link is pinned, or NULL. The link owns the string. */
LIBBPF_API const char *bpf_link__pin_path(const struct bpf_link *link);

/**
 * Atomically replaces the link's program with the loaded program `prog`.
 *
 * Errors:
 * - EINVAL: The program is not loaded or is of another type, or this kind of link cannot be
 *   updated. Network, cgroup and iterator links can.
 * - ENOLINK: The link is detached.
 */
LIBBPF_API int bpf_link__update_program(struct bpf_link *link, struct bpf_program *prog);

/**
 * Atomically replaces the link's struct_ops map with `map`.
 *
 * Errors:
 * - EINVAL: One of the two maps is not from `.struct_ops.link`, they differ in type, or the new
 *   map's object is not loaded.
 */
LIBBPF_API int bpf_link__update_map(struct bpf_link *link, const struct bpf_map *map);

/*
 * # Attaching by section
 *
 * Every function that attaches returns a new link, and fails with EINVAL if the program is not
 * loaded. A cookie is a number that the program gets from `bpf_get_attach_cookie()`.
 */

/**
 * Attaches the program to what its section names, as in `kprobe/vfs_read`, or to the sites of its
 * probe specification. Other errors are those of the call for that kind of target.
 *
 * Errors:
 * - EOPNOTSUPP: The section names no target.
 * - EINVAL: The section's target is malformed.
 */
LIBBPF_API struct bpf_link *bpf_program__attach(const struct bpf_program *prog);

/**
 * Writes the value of a struct_ops map and registers it with the kernel. Destroying the link
 * unregisters it.
 *
 * Errors:
 * - EINVAL: It is another kind of map, it is not created, or its object is not loaded.
 * - EEXIST: An implementation of that name is registered already.
 */
LIBBPF_API struct bpf_link *bpf_map__attach_struct_ops(const struct bpf_map *map);

/* # Attaching to kernel functions and events */

/** Options for attaching to a perf event. */
struct bpf_perf_event_opts {
	/** Set by LIBBPF_OPTS(). */
	size_t sz;
	/** What `bpf_get_attach_cookie()` gives the program. */
	__u64 bpf_cookie;
	/** Attach by ioctl, even if the kernel has links for perf events. */
	bool force_ioctl_attach;
	/** Leave the event disabled. */
	bool dont_enable;
};

/**
 * Attaches the program to the perf event `pfd`, and enables the event. On success the link owns the
 * descriptor. After a failure the caller still does.
 *
 * Errors:
 * - EOPNOTSUPP: There is a cookie, but the attachment is by ioctl.
 * - EEXIST: The event has a program already.
 */
LIBBPF_API struct bpf_link *bpf_program__attach_perf_event(const struct bpf_program *prog, int pfd);
LIBBPF_API struct bpf_link *
bpf_program__attach_perf_event_opts(const struct bpf_program *prog, int pfd,
				    const struct bpf_perf_event_opts *opts);

/** How a kprobe or uprobe is created. A mode that the kernel lacks gives ENOTSUP. */
enum probe_attach_mode {
	/** The newest way that the kernel has. */
	PROBE_ATTACH_MODE_DEFAULT = 0,
	/** An event in tracefs, which is left behind if the process is killed. */
	PROBE_ATTACH_MODE_LEGACY = 1,
	/** A perf event, attached to by ioctl. */
	PROBE_ATTACH_MODE_PERF = 2,
	/** A perf event, attached to by a BPF link. */
	PROBE_ATTACH_MODE_LINK = 3,
};

/** Options for a kprobe. */
struct bpf_kprobe_opts {
	/** Set by LIBBPF_OPTS(). */
	size_t sz;
	/** What `bpf_get_attach_cookie()` gives the program. */
	__u64 bpf_cookie;
	/** Where to probe, in bytes from the function's start. */
	size_t offset;
	/** Probe the function's return. */
	bool retprobe;
	/** How to make the probe. */
	enum probe_attach_mode attach_mode;
};

/**
 * Runs the program when the kernel function `func_name` is entered, or returns. If the name is
 * NULL, the options' `offset` is the address to probe.
 *
 * Errors:
 * - ENOENT: The kernel has no such function.
 * - EADDRNOTAVAIL: It has several of that name.
 * - EINVAL: The kernel forbids probes there.
 * - EILSEQ: The offset is not the start of an instruction.
 * - ENOTSUP: The kernel lacks the `attach_mode`, or a cookie is given but the attachment has no BPF
 *   link to carry it.
 */
LIBBPF_API struct bpf_link *bpf_program__attach_kprobe(const struct bpf_program *prog,
						       bool retprobe, const char *func_name);
LIBBPF_API struct bpf_link *bpf_program__attach_kprobe_opts(const struct bpf_program *prog,
							    const char *func_name,
							    const struct bpf_kprobe_opts *opts);

/** Options for probing many kernel functions. Give exactly one of a pattern, `syms` and `addrs`. */
struct bpf_kprobe_multi_opts {
	/** Set by LIBBPF_OPTS(). */
	size_t sz;
	/** The functions' names. */
	const char **syms;
	/** The functions' addresses. */
	const unsigned long *addrs;
	/** A cookie for each, or NULL. */
	const __u64 *cookies;
	/** The length of these arrays. */
	size_t cnt;
	/** Probe the returns. */
	bool retprobe;
	/** Probe both entry and return. */
	bool session;
	/** Insist that the pattern matches one function only. */
	bool unique_match;
};

/**
 * Probes many kernel functions with one link (Linux 5.18). The functions are those that match
 * `pattern`, which may contain the wildcards `*` and `?`, or else those that the options list.
 *
 * Errors:
 * - ENOENT: Nothing matches the pattern.
 * - ESRCH: One of `syms` is not a function that can be probed.
 * - EINVAL: The options contradict each other, or the match is not unique as asked.
 * - EOPNOTSUPP: The kernel was built without `CONFIG_FPROBE`.
 */
LIBBPF_API struct bpf_link *
bpf_program__attach_kprobe_multi_opts(const struct bpf_program *prog, const char *pattern,
				      const struct bpf_kprobe_multi_opts *opts);

/** Options for probing a system call. */
struct bpf_ksyscall_opts {
	/** Set by LIBBPF_OPTS(). */
	size_t sz;
	/** What `bpf_get_attach_cookie()` gives the program. */
	__u64 bpf_cookie;
	/** Probe the call's return. */
	bool retprobe;
};

/**
 * Puts a kprobe on the handler of a system call such as "openat", whatever the handler is called in
 * this kernel. BPF_KSYSCALL() gives the program the call's arguments. The handlers for 32-bit
 * processes are not probed.
 *
 * Errors:
 * - ENOENT: The kernel has no such system call.
 */
LIBBPF_API struct bpf_link *bpf_program__attach_ksyscall(const struct bpf_program *prog,
							 const char *syscall_name,
							 const struct bpf_ksyscall_opts *opts);

/** Options for a tracepoint. */
struct bpf_tracepoint_opts {
	/** Set by LIBBPF_OPTS(). */
	size_t sz;
	/** What `bpf_get_attach_cookie()` gives the program. */
	__u64 bpf_cookie;
};

/**
 * Attaches the program to a tracepoint, such as "sched_switch" in the category "sched". The
 * program's context is the tracepoint's formatted record.
 *
 * Errors:
 * - ENOENT: There is no such tracepoint, or tracefs is not mounted.
 * - EACCES: The program reads beyond the record.
 */
LIBBPF_API struct bpf_link *bpf_program__attach_tracepoint(const struct bpf_program *prog,
							   const char *tp_category,
							   const char *tp_name);
LIBBPF_API struct bpf_link *
bpf_program__attach_tracepoint_opts(const struct bpf_program *prog, const char *tp_category,
				    const char *tp_name, const struct bpf_tracepoint_opts *opts);

/** Options for a raw tracepoint. */
struct bpf_raw_tracepoint_opts {
	/** Set by LIBBPF_OPTS(). */
	size_t sz;
	/** What `bpf_get_attach_cookie()` gives the program (Linux 6.10). */
	__u64 cookie;
};

/**
 * Runs the program on the tracepoint `tp_name`, with the arguments as the kernel passes them.
 *
 * Errors:
 * - ENOENT: There is no such tracepoint.
 */
LIBBPF_API struct bpf_link *bpf_program__attach_raw_tracepoint(const struct bpf_program *prog,
							       const char *tp_name);
LIBBPF_API struct bpf_link *
bpf_program__attach_raw_tracepoint_opts(const struct bpf_program *prog, const char *tp_name,
					struct bpf_raw_tracepoint_opts *opts);

/** Options for a program whose target was fixed at load. */
struct bpf_trace_opts {
	/** Set by LIBBPF_OPTS(). */
	size_t sz;
	/** What `bpf_get_attach_cookie()` gives the program. */
	__u64 cookie;
};

/**
 * Attaches an fentry, fexit, fsession, fmod_ret or tp_btf program to the target that it was loaded
 * for.
 */
LIBBPF_API struct bpf_link *bpf_program__attach_trace(const struct bpf_program *prog);
LIBBPF_API struct bpf_link *bpf_program__attach_trace_opts(const struct bpf_program *prog,
							   const struct bpf_trace_opts *opts);

/** Options for attaching to many kernel functions, in place of a pattern. */
struct bpf_tracing_multi_opts {
	/** Set by LIBBPF_OPTS(). */
	size_t sz;
	/** The functions' IDs in the kernel's BTF, or in that of the section's `MODULE:`. */
	const __u32 *ids;
	/** A cookie for each, or NULL. */
	const __u64 *cookies;
	/** The length of the arrays. */
	size_t cnt;
};

/**
 * Attaches an fentry.multi, fexit.multi or fsession.multi program to many kernel functions with one
 * link (Linux 7.2). `pattern` is `[MODULE:]GLOB`, or NULL if the options list the functions. A
 * pattern skips functions whose parameters or result a trampoline cannot hold.
 *
 * Errors:
 * - EINVAL: Both a pattern and IDs are given, or neither; nothing matches; or the pattern does not
 *   name the module that the program was loaded for.
 * - ENOENT: ftrace cannot hook one of the functions.
 */
LIBBPF_API struct bpf_link *
bpf_program__attach_tracing_multi(const struct bpf_program *prog, const char *pattern,
				  const struct bpf_tracing_multi_opts *opts);

/**
 * Attaches an LSM program to the hook that it was loaded for.
 *
 * Errors:
 * - EOPNOTSUPP: The kernel's BPF security module is off, so the program would never run.
 */
LIBBPF_API struct bpf_link *bpf_program__attach_lsm(const struct bpf_program *prog);

/**
 * Replaces the global function `attach_func_name` of the loaded program `target_fd` with this
 * extension. With 0 and NULL, the target is the one that it was loaded for.
 *
 * Errors:
 * - EINVAL: Only one of the two is given, or the program is not an extension.
 * - ENOENT: The target program has no such function.
 * - EBUSY: The function is replaced or traced already.
 */
LIBBPF_API struct bpf_link *bpf_program__attach_freplace(const struct bpf_program *prog,
							 int target_fd,
							 const char *attach_func_name);

/** Options for an iterator. */
struct bpf_iter_attach_opts {
	/** Set by LIBBPF_OPTS(). */
	size_t sz;
	/** What to iterate over: a map, a cgroup or a task. */
	union bpf_iter_link_info *link_info;
	/** The size of `*link_info`. */
	__u32 link_info_len;
};

/** Makes a link for an iterator program. Each bpf_iter_create() on it starts one pass. */
LIBBPF_API struct bpf_link *bpf_program__attach_iter(const struct bpf_program *prog,
						     const struct bpf_iter_attach_opts *opts);

/*
 * # Attaching to user programs
 *
 * `pid` is the process to probe: 0 for the caller, and -1 for all. A `binary_path` without a slash
 * is looked up in `PATH` and the system's directories or, if it names a shared library, where the
 * dynamic linker would look. `ARCHIVE!/MEMBER` names an uncompressed member of a ZIP file. Offsets
 * count from the start of the file or the member. The functions of a stripped file are looked up in
 * its MiniDebugInfo, its Go function table and its debug file.
 */

/** Options for a uprobe. */
struct bpf_uprobe_opts {
	/** Set by LIBBPF_OPTS(). */
	size_t sz;
	/**
	 * The file offset of a reference counter (a USDT semaphore) that the kernel increments
	 * while the probe is attached, or 0.
	 */
	size_t ref_ctr_offset;
	/** What `bpf_get_attach_cookie()` gives the program. */
	__u64 bpf_cookie;
	/** Probe the function's return. */
	bool retprobe;
	/**
	 * The function to probe, or NULL. `func_offset` then counts from its start. The name may
	 * end in `@VERSION` or `@@VERSION`.
	 */
	const char *func_name;
	/** How to make the probe. */
	enum probe_attach_mode attach_mode;
};

/**
 * Runs the program when a process reaches `func_offset` in `binary_path`, or returns from there.
 *
 * Errors:
 * - ENOENT: There is no such file or function, or it is an indirect function (IFUNC) of a file that
 *   the caller has not loaded.
 * - ESRCH: There is no such process.
 * - LIBBPF_ERRNO__FORMAT: The file is not ELF, several functions have that name, or the process
 *   calls a version of the symbol that is not the default.
 * - ENOTSUP: The kernel lacks the `attach_mode`, or a cookie is given but the attachment has no BPF
 *   link to carry it.
 */
LIBBPF_API struct bpf_link *bpf_program__attach_uprobe(const struct bpf_program *prog,
						       bool retprobe, pid_t pid,
						       const char *binary_path, size_t func_offset);
LIBBPF_API struct bpf_link *bpf_program__attach_uprobe_opts(const struct bpf_program *prog,
							    pid_t pid, const char *binary_path,
							    size_t func_offset,
							    const struct bpf_uprobe_opts *opts);

/**
 * Options for probing many functions of a file. Give exactly one of a pattern, `syms` and
 * `offsets`.
 */
struct bpf_uprobe_multi_opts {
	/** Set by LIBBPF_OPTS(). */
	size_t sz;
	/** The functions' names. */
	const char **syms;
	/** The functions' offsets. */
	const unsigned long *offsets;
	/** The file offset of a reference counter for each function, or NULL. */
	const unsigned long *ref_ctr_offsets;
	/** A cookie for each, or NULL. */
	const __u64 *cookies;
	/** The length of these arrays. */
	size_t cnt;
	/** Probe the returns. */
	bool retprobe;
	/** Probe both entry and return. */
	bool session;
};

/**
 * Probes many functions of one file with one link (Linux 6.6). The functions are those that match
 * `func_pattern`, which may contain the wildcards `*` and `?`, or else those that the options list.
 *
 * Errors:
 * - ENOENT: There is no such file, nothing matches, or one of `syms` is missing.
 * - ESRCH: There is no such process, or one of `syms` stands for several functions.
 * - EINVAL: The options contradict each other, or the file is not ELF.
 */
LIBBPF_API struct bpf_link *
bpf_program__attach_uprobe_multi(const struct bpf_program *prog, pid_t pid, const char *binary_path,
				 const char *func_pattern,
				 const struct bpf_uprobe_multi_opts *opts);

/** Options for a USDT probe. */
struct bpf_usdt_opts {
	/** Set by LIBBPF_OPTS(). */
	size_t sz;
	/** What bpf_usdt_cookie() gives the program. */
	__u64 usdt_cookie;
};

/**
 * Runs the program at every site of a static probe. The object must include <bpf/usdt.bpf.h>.
 *
 * Errors:
 * - ENOENT: The file has no such probe.
 * - ESRCH: The object lacks the maps of <bpf/usdt.bpf.h>.
 * - E2BIG: The object's `BPF_USDT_MAX_SPEC_CNT` is used up.
 * - EINVAL: An argument is in a place that the library cannot read.
 * - ENOTSUP: The kernel has no BPF cookies, the file is position-independent, and no `pid` is
 *   given.
 * - EBADF: The file is not an executable or a shared library, or cannot run on this machine.
 */
LIBBPF_API struct bpf_link *bpf_program__attach_usdt(const struct bpf_program *prog, pid_t pid,
						     const char *binary_path,
						     const char *usdt_provider,
						     const char *usdt_name,
						     const struct bpf_usdt_opts *opts);

/*
 * # Attaching to cgroups, sockets and devices
 *
 * The caller still owns the target's descriptor. If a hook runs several programs in order,
 * `BPF_F_BEFORE` or `BPF_F_AFTER` in `flags` places the new program next to the one that
 * `relative_fd` or `relative_id` names. Giving both of those is EINVAL.
 */

/** Where a program goes among those of a cgroup. */
struct bpf_cgroup_opts {
	/** Set by LIBBPF_OPTS(). */
	size_t sz;
	/** `BPF_F_BEFORE`, `BPF_F_AFTER` and the like. By default the program goes last. */
	__u32 flags;
	/** The neighbouring program; with `BPF_F_LINK`, its link. */
	__u32 relative_fd;
	/** The same, by ID. */
	__u32 relative_id;
	/** Act only if the hook is at this revision, unless it is 0. */
	__u64 expected_revision;
};

/** Attaches the program to the cgroup whose directory is open as `cgroup_fd`. */
LIBBPF_API struct bpf_link *bpf_program__attach_cgroup(const struct bpf_program *prog,
						       int cgroup_fd);
LIBBPF_API struct bpf_link *bpf_program__attach_cgroup_opts(const struct bpf_program *prog,
							    int cgroup_fd,
							    const struct bpf_cgroup_opts *opts);

/** Attaches a flow dissector or a socket lookup program to the network namespace `netns_fd`. */
LIBBPF_API struct bpf_link *bpf_program__attach_netns(const struct bpf_program *prog, int netns_fd);

/** Attaches a parser or verdict program to the sockmap or sockhash `map_fd` (Linux 6.10). */
LIBBPF_API struct bpf_link *bpf_program__attach_sockmap(const struct bpf_program *prog, int map_fd);

/**
 * Attaches an XDP program to the device `ifindex`.
 *
 * Errors:
 * - EBUSY: The device has one already.
 * - EEXIST: It has one in another mode.
 */
LIBBPF_API struct bpf_link *bpf_program__attach_xdp(const struct bpf_program *prog, int ifindex);

/** Where a program goes among those of a device's ingress or egress. */
struct bpf_tcx_opts {
	/** Set by LIBBPF_OPTS(). */
	size_t sz;
	/** `BPF_F_BEFORE`, `BPF_F_AFTER` and the like. By default the program goes last. */
	__u32 flags;
	/** The neighbouring program; with `BPF_F_LINK`, its link. */
	__u32 relative_fd;
	/** The same, by ID. */
	__u32 relative_id;
	/** Act only if the hook is at this revision, unless it is 0. */
	__u64 expected_revision;
};

/**
 * Attaches a `tcx/ingress` or `tcx/egress` program to the device `ifindex` (Linux 6.6).
 *
 * Errors:
 * - ESTALE: The revision is not the expected one.
 */
LIBBPF_API struct bpf_link *bpf_program__attach_tcx(const struct bpf_program *prog, int ifindex,
						    const struct bpf_tcx_opts *opts);

/** Where a program goes among those of a netkit device. */
struct bpf_netkit_opts {
	/** Set by LIBBPF_OPTS(). */
	size_t sz;
	/** `BPF_F_BEFORE`, `BPF_F_AFTER` and the like. By default the program goes last. */
	__u32 flags;
	/** The neighbouring program; with `BPF_F_LINK`, its link. */
	__u32 relative_fd;
	/** The same, by ID. */
	__u32 relative_id;
	/** Act only if the hook is at this revision, unless it is 0. */
	__u64 expected_revision;
};

/**
 * Attaches a `netkit/primary` or `netkit/peer` program to the device `ifindex` (Linux 6.7).
 *
 * Errors:
 * - ESTALE: The revision is not the expected one.
 */
LIBBPF_API struct bpf_link *bpf_program__attach_netkit(const struct bpf_program *prog, int ifindex,
						       const struct bpf_netkit_opts *opts);

/** Which netfilter hook to attach to. */
struct bpf_netfilter_opts {
	/** Set by LIBBPF_OPTS(). */
	size_t sz;
	/** The protocol family, such as `NFPROTO_IPV4`. */
	__u32 pf;
	/** The hook, such as `NF_INET_LOCAL_IN`. */
	__u32 hooknum;
	/** The place among the hook's functions. Lower runs first. */
	__s32 priority;
	/** `BPF_F_NETFILTER_IP_DEFRAG`, or 0. */
	__u32 flags;
};

/**
 * Attaches the program to a netfilter hook (Linux 6.4).
 *
 * Errors:
 * - EBUSY: Another program has that priority on the hook.
 */
LIBBPF_API struct bpf_link *bpf_program__attach_netfilter(const struct bpf_program *prog,
							  const struct bpf_netfilter_opts *opts);

/*
 * # XDP through netlink
 *
 * These attachments have no link, and last until they are removed. `flags` are the `XDP_FLAGS_` of
 * <linux/if_link.h>.
 */

/** Kept so that old source code compiles. No function takes this struct. */
struct bpf_xdp_set_link_opts {
	/** Set by LIBBPF_OPTS(). */
	size_t sz;
	/** The program to be replaced. */
	int old_fd;
};

/** Options for attaching and detaching an XDP program. */
struct bpf_xdp_attach_opts {
	/** Set by LIBBPF_OPTS(). */
	size_t sz;
	/** Act only if this is the attached program. It implies `XDP_FLAGS_REPLACE`. */
	int old_prog_fd;
};

/**
 * Sets, or removes, the XDP program of the device `ifindex`.
 *
 * Errors:
 * - EEXIST: The attached program is not `old_prog_fd`.
 * - EBUSY: A link holds the hook, or a program does and `flags` forbid replacing it.
 */
LIBBPF_API int bpf_xdp_attach(int ifindex, int prog_fd, __u32 flags,
			      const struct bpf_xdp_attach_opts *opts);
LIBBPF_API int bpf_xdp_detach(int ifindex, __u32 flags, const struct bpf_xdp_attach_opts *opts);

/** What bpf_xdp_query() finds. An ID of 0 means no program. */
struct bpf_xdp_query_opts {
	/** Set by LIBBPF_OPTS(). */
	size_t sz;
	/** The program, if only one mode has one. */
	__u32 prog_id;
	/** The program that runs in the driver. */
	__u32 drv_prog_id;
	/** The program that runs on the card. */
	__u32 hw_prog_id;
	/** The program that runs in the network stack. */
	__u32 skb_prog_id;
	/** One of `XDP_ATTACHED_`. */
	__u8 attach_mode;
	/** What the device can do, as `NETDEV_XDP_ACT_` flags; 0 before Linux 6.3. */
	__u64 feature_flags;
	/** The most fragments that a zero-copy packet may have. */
	__u32 xdp_zc_max_segs;
};

/**
 * Fills `opts` with the XDP programs and abilities of the device `ifindex`.
 *
 * Errors:
 * - EINVAL: `flags` name more than one mode, or are unknown.
 * - ENODEV: There is no such device. Before Linux 6.3 one reads as having no programs.
 */
LIBBPF_API int bpf_xdp_query(int ifindex, int flags, struct bpf_xdp_query_opts *opts);

/**
 * Stores the ID of the device's XDP program in the mode that `flags` name, or 0 if there is none.
 * If `flags` name no mode and several modes have a program, it also stores 0.
 */
LIBBPF_API int bpf_xdp_query_id(int ifindex, int flags, __u32 *prog_id);

/*
 * # Traffic control through netlink
 *
 * These attachments are direct-action filters for all protocols. They have no link, and last until
 * they are removed.
 */

/** Where a filter goes. */
enum bpf_tc_attach_point {
	/** On packets that arrive. */
	BPF_TC_INGRESS = 1,
	/** On packets that leave. */
	BPF_TC_EGRESS = 2,
	/** Under the hook's `parent`. */
	BPF_TC_CUSTOM = 4,
	/** No filter: the hook is the queueing discipline `qdisc` itself. */
	BPF_TC_QDISC = 8,
};

/** The handle that tc(8) writes as `a:b`. */
#define BPF_TC_PARENT(a, b) ((0xffffU & (a)) << 16 | (0xffffU & (b)))

/** Flags for bpf_tc_attach(). */
enum bpf_tc_flags {
	/** Replace a filter that has the same handle and priority. */
	BPF_TC_F_REPLACE = 1,
};

/** A place for filters on a device. */
struct bpf_tc_hook {
	/** Set by LIBBPF_OPTS(). */
	size_t sz;
	/** The device. */
	int ifindex;
	/**
	 * Where the filters go. `BPF_TC_INGRESS | BPF_TC_EGRESS` stands for the whole `clsact`
	 * qdisc.
	 */
	enum bpf_tc_attach_point attach_point;
	/** The parent, for `BPF_TC_CUSTOM` and `BPF_TC_QDISC`. */
	__u32 parent;
	/** The qdisc's handle, for `BPF_TC_QDISC`. */
	__u32 handle;
	/** The qdisc's name, for `BPF_TC_QDISC`. */
	const char *qdisc;
};

/** A filter. */
struct bpf_tc_opts {
	/** Set by LIBBPF_OPTS(). */
	size_t sz;
	/** The program to attach; 0 when detaching or querying. */
	int prog_fd;
	/** `BPF_TC_F_REPLACE`, when attaching. */
	__u32 flags;
	/** Receives the program's ID. It must be 0 on entry. */
	__u32 prog_id;
	/** The filter's handle. When attaching, 0 lets the kernel choose. */
	__u32 handle;
	/** The filter's priority. When attaching, 0 lets the kernel choose. */
	__u32 priority;
};

/**
 * Creates the queueing discipline (qdisc) that the hook needs.
 *
 * Errors:
 * - EEXIST: It is there already, which callers usually accept.
 * - EOPNOTSUPP: The hook is `BPF_TC_CUSTOM`.
 */
LIBBPF_API int bpf_tc_hook_create(struct bpf_tc_hook *hook);

/**
 * Removes every filter of one direction, whoever attached it. For both directions, or for
 * `BPF_TC_QDISC`, it removes the qdisc too.
 *
 * Errors:
 * - EOPNOTSUPP: The hook is `BPF_TC_CUSTOM`.
 */
LIBBPF_API int bpf_tc_hook_destroy(struct bpf_tc_hook *hook);

/**
 * Adds a filter to the hook, and stores its handle, priority and program ID in `opts`.
 *
 * Errors:
 * - EEXIST: The handle and priority are taken.
 * - EINVAL: There is no `prog_fd`, `prog_id` is not 0, or the hook is not created or is not one
 *   direction or `BPF_TC_CUSTOM`.
 */
LIBBPF_API int bpf_tc_attach(const struct bpf_tc_hook *hook, struct bpf_tc_opts *opts);

/**
 * Removes the filter with the handle and priority in `opts`, or stores its program's ID there.
 *
 * Errors:
 * - EINVAL: The handle or priority is 0, or another field is not.
 * - ENOENT: There is no such filter.
 */
LIBBPF_API int bpf_tc_detach(const struct bpf_tc_hook *hook, const struct bpf_tc_opts *opts);
LIBBPF_API int bpf_tc_query(const struct bpf_tc_hook *hook, struct bpf_tc_opts *opts);

/*
 * # Ring buffers
 *
 * A `struct ring_buffer` reads one or more maps of type `BPF_MAP_TYPE_RINGBUF`, and has a `struct
 * ring` for each. Only one thread may read at a time.
 */

/**
 * Receives a record, which is valid until the callback returns. A negative result stops the
 * reading, and the call that was reading returns it. The record still counts as consumed.
 */
typedef int (*ring_buffer_sample_fn)(void *ctx, void *data, size_t size);

/** Options for a ring buffer reader. There are none yet. */
struct ring_buffer_opts {
	/** Set by LIBBPF_OPTS(). */
	size_t sz;
};

/**
 * Creates a reader that passes each record of `map_fd` to `sample_cb`, with `ctx`. The caller still
 * owns the descriptor. Free the reader with ring_buffer__free().
 *
 * Errors:
 * - EINVAL: The map is not a ring buffer.
 */
LIBBPF_API struct ring_buffer *ring_buffer__new(int map_fd, ring_buffer_sample_fn sample_cb,
						void *ctx, const struct ring_buffer_opts *opts);

/**
 * Adds another map to the reader, with a callback of its own.
 *
 * Errors:
 * - EINVAL: The map is not a ring buffer.
 * - EEXIST: The reader has that descriptor already.
 */
LIBBPF_API int ring_buffer__add(struct ring_buffer *rb, int map_fd, ring_buffer_sample_fn sample_cb,
				void *ctx);

/** Frees the reader and its rings. The maps' descriptors stay open. */
LIBBPF_API void ring_buffer__free(struct ring_buffer *rb);

/**
 * Waits up to `timeout_ms` for records, and passes them to their callbacks. A timeout of -1 waits
 * for ever. Returns the number of records.
 *
 * Errors:
 * - EINTR: A signal came.
 */
LIBBPF_API int ring_buffer__poll(struct ring_buffer *rb, int timeout_ms);

/**
 * Passes the waiting records, or at most `n` of them, to their callbacks without blocking. Returns
 * the number of records.
 */
LIBBPF_API int ring_buffer__consume(struct ring_buffer *rb);
LIBBPF_API int ring_buffer__consume_n(struct ring_buffer *rb, size_t n);

/**
 * Returns an epoll descriptor that is readable when there are records, for use in your own event
 * loop. The reader owns it.
 */
LIBBPF_API int ring_buffer__epoll_fd(const struct ring_buffer *rb);

/**
 * Returns the ring with index `idx`. Rings are numbered in the order in which they were added. The
 * reader owns them.
 *
 * Errors:
 * - ERANGE: There is none.
 */
LIBBPF_API struct ring *ring_buffer__ring(struct ring_buffer *rb, unsigned int idx);

/**
 * Passes one ring's waiting records, or at most `n` of them, to its callback without blocking.
 * Returns the number of records.
 */
LIBBPF_API int ring__consume(struct ring *r);
LIBBPF_API int ring__consume_n(struct ring *r, size_t n);

/** Returns how many bytes have ever been consumed from the ring, or reserved in it. */
LIBBPF_API unsigned long ring__consumer_pos(const struct ring *r);
LIBBPF_API unsigned long ring__producer_pos(const struct ring *r);

/**
 * Returns how many bytes are waiting in the ring, including record headers. The number may be out
 * of date by the time the call returns.
 */
LIBBPF_API size_t ring__avail_data_size(const struct ring *r);

/** Returns the ring's capacity in bytes. */
LIBBPF_API size_t ring__size(const struct ring *r);

/** Returns the map descriptor with which the ring was added. The caller still owns it. */
LIBBPF_API int ring__map_fd(const struct ring *r);

/*
 * # User ring buffers
 *
 * A `struct user_ring_buffer` writes to a map of type `BPF_MAP_TYPE_USER_RINGBUF`, which a BPF
 * program drains. Only one thread may reserve at a time, but any thread may submit or discard.
 */

/** Options for a ring buffer writer. There are none yet. */
struct user_ring_buffer_opts {
	/** Set by LIBBPF_OPTS(). */
	size_t sz;
};

/**
 * Creates a writer for the map `map_fd`. The caller still owns the descriptor. Free the writer with
 * user_ring_buffer__free().
 *
 * Errors:
 * - EINVAL: The map is not a user ring buffer.
 */
LIBBPF_API struct user_ring_buffer *user_ring_buffer__new(int map_fd,
							  const struct user_ring_buffer_opts *opts);

/** Frees the writer. */
LIBBPF_API void user_ring_buffer__free(struct user_ring_buffer *rb);

/**
 * Reserves room for a record of `size` bytes, and returns its address, which is a multiple of 8.
 * The kernel sees no later record until this one is submitted or discarded.
 *
 * Errors:
 * - E2BIG: It can never fit.
 * - ENOSPC: It does not fit now.
 */
LIBBPF_API void *user_ring_buffer__reserve(struct user_ring_buffer *rb, __u32 size);

/**
 * As user_ring_buffer__reserve(), but waits up to `timeout_ms` for room, or for ever with -1.
 *
 * Errors:
 * - ENOSPC: The time ran out.
 * - E2BIG: It can never fit.
 * - EINTR: A signal came.
 * - EINVAL: `timeout_ms` is below -1.
 */
LIBBPF_API void *user_ring_buffer__reserve_blocking(struct user_ring_buffer *rb, __u32 size,
						    int timeout_ms);

/** Submits a reserved record to the kernel, or discards it. Do not access the record afterwards. */
LIBBPF_API void user_ring_buffer__submit(struct user_ring_buffer *rb, void *sample);
LIBBPF_API void user_ring_buffer__discard(struct user_ring_buffer *rb, void *sample);

/*
 * # Perf buffers
 *
 * A `struct perf_buffer` reads a map of type `BPF_MAP_TYPE_PERF_EVENT_ARRAY`, through one buffer
 * for each CPU. A record is valid until its callback returns, and always comes in one piece.
 */

/** Receives what a program wrote on `cpu`. The kernel may have padded it. */
typedef void (*perf_buffer_sample_fn)(void *ctx, int cpu, void *data, __u32 size);

/** Is called when `count` records were dropped because the buffer of `cpu` was full. */
typedef void (*perf_buffer_lost_fn)(void *ctx, int cpu, __u64 count);

/** Options for a perf buffer. */
struct perf_buffer_opts {
	/** Set by LIBBPF_OPTS(). */
	size_t sz;
	/** Wake the reader once in this many records. The default is 1. */
	__u32 sample_period;
};

/**
 * Creates a reader of the perf event array `map_fd`. For each online CPU that has an entry in the
 * map, it opens a perf event with a buffer of `page_cnt` pages and stores the event in the map.
 * Either callback may be NULL. The caller still owns the descriptor, and must keep it open until
 * perf_buffer__free().
 *
 * Errors:
 * - EINVAL: `page_cnt` is not a power of two, or the map is of another type.
 * - EPERM: The pages exceed what the process may lock.
 */
LIBBPF_API struct perf_buffer *perf_buffer__new(int map_fd, size_t page_cnt,
						perf_buffer_sample_fn sample_cb,
						perf_buffer_lost_fn lost_cb, void *ctx,
						const struct perf_buffer_opts *opts);

/** What a raw callback wants next. */
enum bpf_perf_event_ret {
	/** Stop reading this buffer. */
	LIBBPF_PERF_EVENT_DONE = 0,
	/** Stop, and make the reading call return -1. */
	LIBBPF_PERF_EVENT_ERROR = -1,
	/** Go on. */
	LIBBPF_PERF_EVENT_CONT = -2,
};

/** Receives a record of any type, with its header. */
typedef enum bpf_perf_event_ret (*perf_buffer_event_fn)(void *ctx, int cpu,
							struct perf_event_header *event);

/** Which CPUs a raw perf buffer covers. */
struct perf_buffer_raw_opts {
	/** Set by LIBBPF_OPTS(). */
	size_t sz;
	/** The length of the arrays; 0 for the same CPUs as perf_buffer__new() takes. */
	int cpu_cnt;
	/** The CPU of each buffer. */
	int *cpus;
	/** The key under which each buffer goes into the map. */
	int *map_keys;
};

/**
 * Creates a reader as perf_buffer__new() does, but opens the events with `attr` and passes records
 * on undecoded.
 *
 * Errors:
 * - EINVAL: `attr` is NULL, or `cpu_cnt` comes without both arrays.
 * - E2BIG: A key is not below the map's `max_entries`.
 */
LIBBPF_API struct perf_buffer *perf_buffer__new_raw(int map_fd, size_t page_cnt,
						    struct perf_event_attr *attr,
						    perf_buffer_event_fn event_cb, void *ctx,
						    const struct perf_buffer_raw_opts *opts);

/** Removes the reader's events from the map, and frees it. */
LIBBPF_API void perf_buffer__free(struct perf_buffer *pb);

/**
 * Waits up to `timeout_ms` for records, and passes them to the callbacks. A timeout of -1 waits for
 * ever. Returns the number of buffers that were ready.
 *
 * Errors:
 * - EINTR: A signal came.
 */
LIBBPF_API int perf_buffer__poll(struct perf_buffer *pb, int timeout_ms);

/** Delivers the records of all buffers, without waiting. Returns 0. */
LIBBPF_API int perf_buffer__consume(struct perf_buffer *pb);

/**
 * Returns an epoll descriptor that is readable when there are records, for use in your own event
 * loop. The reader owns it.
 */
LIBBPF_API int perf_buffer__epoll_fd(const struct perf_buffer *pb);

/** Returns the number of buffers that the reader has. Their indices need not be CPU numbers. */
LIBBPF_API size_t perf_buffer__buffer_cnt(const struct perf_buffer *pb);

/**
 * Delivers the records of the buffer `buf_idx`, without waiting. Returns 0.
 *
 * Errors:
 * - EINVAL: The index is out of range.
 */
LIBBPF_API int perf_buffer__consume_buffer(struct perf_buffer *pb, size_t buf_idx);

/**
 * Returns the descriptor of the perf event behind the buffer `buf_idx`. The reader owns it.
 *
 * Errors:
 * - EINVAL: The index is out of range.
 */
LIBBPF_API int perf_buffer__buffer_fd(const struct perf_buffer *pb, size_t buf_idx);

/**
 * Stores the address of the mapping of the buffer `buf_idx`, and the size of its data. The mapping
 * starts with the kernel's control page, which the size leaves out. The reader owns it.
 *
 * Errors:
 * - EINVAL: The index is out of range.
 */
LIBBPF_API int perf_buffer__buffer(struct perf_buffer *pb, int buf_idx, void **buf,
				   size_t *buf_size);

/* # Section names */

/**
 * Stores the program type and the expected attach type that the section `name` implies.
 *
 * Errors:
 * - ESRCH: The name is unknown.
 */
LIBBPF_API int libbpf_prog_type_by_name(const char *name, enum bpf_prog_type *prog_type,
					enum bpf_attach_type *expected_attach_type);

/**
 * Stores the attach type with which bpf_prog_attach() attaches programs of the section `name`.
 *
 * Errors:
 * - EINVAL: The name is unknown, or is not one for that call.
 */
LIBBPF_API int libbpf_attach_type_by_name(const char *name, enum bpf_attach_type *attach_type);

/** Adjusts a program while its object is opened. A negative errno fails the open. */
typedef int (*libbpf_prog_setup_fn_t)(struct bpf_program *prog, long cookie);

/** Adjusts a program, or its options, just before it is loaded. A negative errno fails the load. */
typedef int (*libbpf_prog_prepare_load_fn_t)(struct bpf_program *prog,
					     struct bpf_prog_load_opts *opts, long cookie);

/**
 * Attaches a program for bpf_program__attach() or a skeleton, and stores the link. Returning 0 with
 * a NULL link says that this program has nowhere to attach.
 */
typedef int (*libbpf_prog_attach_fn_t)(const struct bpf_program *prog, long cookie,
				       struct bpf_link **link);

/** The callbacks for a custom section. Each may be NULL. */
struct libbpf_prog_handler_opts {
	/** Set by LIBBPF_OPTS(). */
	size_t sz;
	/** Passed to each callback. */
	long cookie;
	/** Called at open. */
	libbpf_prog_setup_fn_t prog_setup_fn;
	/** Called at load. */
	libbpf_prog_prepare_load_fn_t prog_prepare_load_fn;
	/** Called to attach. */
	libbpf_prog_attach_fn_t prog_attach_fn;
};

/**
 * Registers a handler that gives a type and callbacks to the programs in sections that match `sec`.
 * It applies to the whole process. Returns the handler's ID, which is positive.
 *
 * "name" matches only itself, "name/" matches every section that starts with it, and "name+"
 * matches both. Handlers are tried in the order of registration, before the built-in names. NULL
 * registers the fallback handler, which gets the sections that nothing else matches.
 *
 * Errors:
 * - EBUSY: There is a fallback already.
 */
LIBBPF_API int libbpf_register_prog_handler(const char *sec, enum bpf_prog_type prog_type,
					    enum bpf_attach_type exp_attach_type,
					    const struct libbpf_prog_handler_opts *opts);

/**
 * Removes the section handler with that ID. Objects that are open go on using it.
 *
 * Errors:
 * - ENOENT: There is none.
 * - EINVAL: The ID is not positive.
 */
LIBBPF_API int libbpf_unregister_prog_handler(int handler_id);

/*
 * # What the kernel offers
 *
 * The `libbpf_probe_` functions try the feature out, and return 1 or 0. A type appears to be absent
 * if the process lacks the privileges to use it. `opts` must be NULL, or they fail with EINVAL. A
 * type that the library does not know gives EOPNOTSUPP.
 */

/** Returns whether the kernel supports this type of program, or of map. */
LIBBPF_API int libbpf_probe_bpf_prog_type(enum bpf_prog_type prog_type, const void *opts);
LIBBPF_API int libbpf_probe_bpf_map_type(enum bpf_map_type map_type, const void *opts);

/**
 * Returns whether programs of this type may call the helper. The answer is 0 only if the verifier
 * refuses the call, so first ask libbpf_probe_bpf_prog_type() whether such a program can be loaded
 * at all.
 *
 * Errors:
 * - EOPNOTSUPP: The type is tracing, extension, LSM or struct_ops, which cannot be tried without a
 *   target.
 */
LIBBPF_API int libbpf_probe_bpf_helper(enum bpf_prog_type prog_type, enum bpf_func_id helper_id,
				       const void *opts);

/**
 * Returns the ID in the kernel's BTF of the target `name`, for programs of `attach_type`. Modules
 * are not searched.
 *
 * Errors:
 * - ENOENT: There is none.
 */
LIBBPF_API int libbpf_find_vmlinux_btf_id(const char *name, enum bpf_attach_type attach_type);

/** Returns how many CPUs the machine could have, which is how many values a per-CPU element has. */
LIBBPF_API int libbpf_num_possible_cpus(void);

/* # Source lines of loaded programs */

/**
 * Returns a searchable copy of the line records that `info` points to, as bpf_prog_get_info_by_fd()
 * filled them in. Free it with bpf_prog_linfo__free().
 *
 * Errors:
 * - EINVAL: There are no records, or they are inconsistent.
 */
LIBBPF_API struct bpf_prog_linfo *bpf_prog_linfo__new(const struct bpf_prog_info *info);

/** Frees the line records that bpf_prog_linfo__new() copied. */
LIBBPF_API void bpf_prog_linfo__free(struct bpf_prog_linfo *prog_linfo);

/**
 * Returns the line record that covers the instruction `insn_off`, or the machine code at `addr` in
 * the function `func_idx`. The search skips the first `nr_skip` records. `prog_linfo` owns the
 * result.
 *
 * Errors:
 * - ENOENT: None covers it.
 */
LIBBPF_API const struct bpf_line_info *
bpf_prog_linfo__lfind(const struct bpf_prog_linfo *prog_linfo, __u32 insn_off, __u32 nr_skip);
LIBBPF_API const struct bpf_line_info *
bpf_prog_linfo__lfind_addr_func(const struct bpf_prog_linfo *prog_linfo, __u64 addr, __u32 func_idx,
				__u32 nr_skip);

/*
 * # Skeletons
 *
 * `bpftool gen skeleton` generates code that fills in these structs and calls these functions, so
 * applications rarely use them directly. The library steps through the arrays by the element sizes
 * that the skeleton records, so a skeleton from any version works.
 */

/** Where a skeleton keeps one map. */
struct bpf_map_skeleton {
	/** The map's name. */
	const char *name;
	/** Receives its handle. */
	struct bpf_map **map;
	/** Receives its bpf_map__initial_value(), unless NULL. */
	void **mmaped;
	/** Receives its link, if it is a struct_ops map. */
	struct bpf_link **link;
};

/** Where a skeleton keeps one program. */
struct bpf_prog_skeleton {
	/** The function's name. */
	const char *name;
	/** Receives its handle. */
	struct bpf_program **prog;
	/** Receives its link. */
	struct bpf_link **link;
};

/** An embedded object, and where its handles go. It and its arrays come from malloc(). */
struct bpf_object_skeleton {
	/** The size of this struct. */
	size_t sz;
	/** The object's name. */
	const char *name;
	/** The object file's contents. */
	const void *data;
	/** Their size. */
	size_t data_sz;
	/** Receives the object. */
	struct bpf_object **obj;
	/** How many maps there are. */
	int map_cnt;
	/** The size of an element of `maps`. */
	int map_skel_sz;
	/** The maps. */
	struct bpf_map_skeleton *maps;
	/** How many programs there are. */
	int prog_cnt;
	/** The size of an element of `progs`. */
	int prog_skel_sz;
	/** The programs. */
	struct bpf_prog_skeleton *progs;
};

/**
 * Opens the embedded object, and stores its handles and the addresses of its variables in the
 * skeleton. The address of `.kconfig` is stored only by the load. Call
 * bpf_object__destroy_skeleton() even after a failure.
 *
 * Errors:
 * - ESRCH: The object lacks a map or program that the skeleton names.
 */
LIBBPF_API int bpf_object__open_skeleton(struct bpf_object_skeleton *s,
					 const struct bpf_object_open_opts *opts);

/**
 * Loads the object, and stores the addresses of its variables anew. It fails as bpf_object__load()
 * does.
 */
LIBBPF_API int bpf_object__load_skeleton(struct bpf_object_skeleton *s);

/**
 * Attaches a skeleton's programs, and then its struct_ops maps. It skips those that are not loaded,
 * have auto-attach off, name no target or already have a link. After a failure the earlier links
 * remain.
 */
LIBBPF_API int bpf_object__attach_skeleton(struct bpf_object_skeleton *s);

/** Destroys the skeleton's links, and sets them to NULL. */
LIBBPF_API void bpf_object__detach_skeleton(struct bpf_object_skeleton *s);

/** Detaches, closes the object, and frees `s` with its arrays. */
LIBBPF_API void bpf_object__destroy_skeleton(struct bpf_object_skeleton *s);

/** Where a subskeleton keeps one global variable. */
struct bpf_var_skeleton {
	/** The variable's name. */
	const char *name;
	/** The handle of the data map that holds it. */
	struct bpf_map **map;
	/** Receives its address. */
	void **addr;
};

/**
 * A library's view of its own part of an object that someone else opened. It and its arrays come
 * from malloc().
 */
struct bpf_object_subskeleton {
	/** The size of this struct. */
	size_t sz;
	/** The open object, which still belongs to whoever opened it. */
	const struct bpf_object *obj;
	/** How many maps there are. */
	int map_cnt;
	/** The size of an element of `maps`. */
	int map_skel_sz;
	/** The maps. */
	struct bpf_map_skeleton *maps;
	/** How many programs there are. */
	int prog_cnt;
	/** The size of an element of `progs`. */
	int prog_skel_sz;
	/** The programs. */
	struct bpf_prog_skeleton *progs;
	/** How many variables there are. */
	int var_cnt;
	/** The size of an element of `vars`. */
	int var_skel_sz;
	/** The variables. */
	struct bpf_var_skeleton *vars;
};

/**
 * Stores a subskeleton's handles of maps and programs, and the addresses of its variables. The
 * address of one that the object lacks is left as it is.
 *
 * Errors:
 * - ESRCH: The object lacks a map or program that the subskeleton names.
 * - EINVAL: The object is NULL, or has no BTF.
 */
LIBBPF_API int bpf_object__open_subskeleton(struct bpf_object_subskeleton *s);

/** Frees `s` with its arrays, and leaves the object alone. */
LIBBPF_API void bpf_object__destroy_subskeleton(struct bpf_object_subskeleton *s);

/*
 * # Light skeletons
 *
 * A light skeleton needs no library at run time. A generated BPF program, the loader, creates the
 * maps and loads the programs. <bpf/skel_internal.h> runs it.
 */

/** Receives a generated loader. The object owns the data and the instructions. */
struct gen_loader_opts {
	/** Set by LIBBPF_OPTS(). */
	size_t sz;
	/** The loader's data. */
	const char *data;
	/** The loader's instructions. */
	const char *insns;
	/** The size of the data, in bytes. */
	__u32 data_sz;
	/** The size of the instructions, in bytes. */
	__u32 insns_sz;
	/**
	 * Set this if the loader will be signed, together with its data (Linux 7.3). The loader
	 * then ignores the sizes and initial values in its context, which no signature covers.
	 */
	bool gen_hash;
};

/**
 * Makes bpf_object__load() generate a loader instead of touching the kernel. The load fills `opts`,
 * which must exist until then. The object may have the other byte order.
 *
 * CO-RE, kernel symbols and attach targets are resolved when the loader runs; `.kconfig` is fixed
 * when it is generated. The load fails with E2BIG for more than 64 maps or 4096 programs. It fails
 * with ENOTSUP for what a loader cannot make: struct_ops and exclusive maps, initialised program
 * arrays and arenas, jump tables, probe specifications, and whatever was given a descriptor.
 *
 * Errors:
 * - EFAULT: `opts` is NULL.
 * - EINVAL: The object is prepared.
 */
LIBBPF_API int bpf_object__gen_loader(struct bpf_object *obj, struct gen_loader_opts *opts);

/*
 * # The static linker
 *
 * It joins object files into one, as `bpftool gen object` does. Externs that no input defines stay
 * externs. DWARF is dropped, and BTF is deduplicated. A call that fails leaves the linker as it
 * was.
 */

/** Options for a linker. There are none yet. */
struct bpf_linker_opts {
	/** Set by LIBBPF_OPTS(). */
	size_t sz;
};

/** Options for a linker's input. There are none yet. */
struct bpf_linker_file_opts {
	/** Set by LIBBPF_OPTS(). */
	size_t sz;
};

/**
 * Creates a linker that writes to the file `filename`, or to `fd`, which the caller still owns. A
 * missing file is created with mode 0644. An existing file keeps its contents until
 * bpf_linker__finalize(). Free the linker with bpf_linker__free().
 */
LIBBPF_API struct bpf_linker *bpf_linker__new(const char *filename, struct bpf_linker_opts *opts);
LIBBPF_API struct bpf_linker *bpf_linker__new_fd(int fd, struct bpf_linker_opts *opts);

/**
 * Adds an object from a path, a descriptor or memory. The input is not used after the call. A
 * strong definition replaces a weak one, and of two weak ones the first stays.
 *
 * Errors:
 * - EINVAL: The input is malformed, defines a symbol a second time, or disagrees with an earlier
 *   one about a type, a map or the license; or the linker is finalized.
 * - ENOENT: There is no such file, or its BTF does not describe a global symbol.
 * - EOPNOTSUPP: It is not for BPF, or has another byte order than the earlier ones.
 * - E2BIG: A section of the output would be too large.
 */
LIBBPF_API int bpf_linker__add_file(struct bpf_linker *linker, const char *filename,
				    const struct bpf_linker_file_opts *opts);
LIBBPF_API int bpf_linker__add_fd(struct bpf_linker *linker, int fd,
				  const struct bpf_linker_file_opts *opts);
LIBBPF_API int bpf_linker__add_buf(struct bpf_linker *linker, void *buf, size_t buf_sz,
				   const struct bpf_linker_file_opts *opts);

/**
 * Writes the linked object. Nothing can be added afterwards.
 *
 * Errors:
 * - EINVAL: It has been written already.
 */
LIBBPF_API int bpf_linker__finalize(struct bpf_linker *linker);

/** Frees the linker. Without bpf_linker__finalize(), nothing has been written. */
LIBBPF_API void bpf_linker__free(struct bpf_linker *linker);

/* # Kernel configuration */

/** The value of a `__kconfig` option that can be built as a module, as a skeleton shows it. */
enum libbpf_tristate {
	/** `n`, or not set. */
	TRI_NO = 0,
	/** `y`. */
	TRI_YES = 1,
	/** `m`. */
	TRI_MODULE = 2,
};

#ifdef __cplusplus
}
#endif

#endif
