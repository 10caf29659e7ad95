/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * Files that would keep a reader waiting, and files that are truncated while they are being read.
 */
#include <linux/userfaultfd.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/syscall.h>

#include <bpf/btf.h>
#include <bpf/graft.h>

#include "base/scope.h"
#include "elf/functions.h"
#include "harness/test.h"
#include "elf/lookups.h"

enum { LARGE = 1 << 20, LARGE_DWARF = 64 << 20 };

/*
 * Each of these reads a file through one of the library's entry points, and returns 0 or an error.
 */
typedef int reader(const char *path);

static int open_object(const char *path)
{
	struct bpf_object *object = bpf_object__open(path);
	int err = object ? 0 : -errno;

	bpf_object__close(object);
	return err;
}

static int link_object(const char *path)
{
	struct bpf_linker *linker = bpf_linker__new(temp_path("linked.o"), NULL);
	int err = bpf_linker__add_file(linker, path, NULL) ?: bpf_linker__finalize(linker);

	bpf_linker__free(linker);
	return err;
}

static int parse_btf(const char *path)
{
	struct btf *btf = btf__parse(path, NULL);
	int err = btf ? 0 : -errno;

	btf__free(btf);
	return err;
}

static int find_function(const char *path)
{
	uint64_t offset;
	DIAG(diag);

	return diag_result(&diag, find_offset(path, "inner", &offset, &diag));
}

static int find_in_archive(const char *path)
{
	return find_function(formatted("%s!/program", path));
}

static int resolve(const char *spec, const struct graft_probe_opts *options)
{
	struct bpf_object *object = graft_object__open_specs(&spec, 1, options);
	int err = graft_object__resolve(object);

	if (!err)
		ck_assert_uint_eq(graft_program__site_cnt(bpf_object__next_program(object, NULL)),
				  1);
	bpf_object__close(object);
	return err;
}

static int find_value(const char *path)
{
	return resolve(formatted("exec=%s;inner pair->second", path), NULL);
}

static int find_in_kernel(const char *path)
{
	LIBBPF_OPTS(graft_probe_opts, options, .offline = true);

	return resolve(formatted("vmlinux=%s;inner", path), &options);
}

static const char *fifo_at(const char *name)
{
	unlink(temp_path(name));
	ck_assert_int_eq(mkfifo(temp_path(name), 0600), 0);
	return temp_path(name);
}

TEST(test_what_is_no_regular_file_is_refused_at_once)
{
	reader *const readers[] = { open_object,     link_object, parse_btf,	 find_function,
				    find_in_archive, find_value,  find_in_kernel };
	const char *const kinds[][2] = { { fifo_at("waiting"), "a FIFO" },
					 { "/dev/zero", "a device" },
					 { temp_folder(), "a directory" } };

	for (size_t i = 0; i < ARRAY_SIZE(readers); i++) {
		for (size_t j = 0; j < ARRAY_SIZE(kinds); j++) {
			ck_assert_int_lt(readers[i](kinds[j][0]), 0);
			assert_warning(kinds[j][0], kinds[j][1]);
		}
	}
}

TEST(test_a_pipe_is_no_program)
{
	int ends[2];

	ck_assert_int_eq(pipe(ends), 0);
	ck_assert_int_lt(find_function(formatted("/proc/self/fd/%d", ends[0])), 0);
	assert_warning("not a regular file");
}

/* A copy with a section of zeros, so that it is not read in one go. */
static const char *padded(const char *original, const char *name, size_t size)
{
	shell("cd %s && truncate -s %zu zeros && objcopy --add-section .debug_padding=zeros %s %s",
	      temp_folder(), size, original, name);
	return temp_path(name);
}

struct truncation {
	const char *path;
	_Atomic int reads_left;
};

static bool truncate_before_read(struct system_call *call, void *context)
{
	struct truncation *truncation = context;

	if (strncmp(call->name, "pread", strlen("pread")) == 0 && truncation->reads_left-- == 0)
		ck_assert_int_eq(truncate(truncation->path, 100), 0);
	return false;
}

/* Truncates `victim` before each read in turn. Returns how often `path` was then refused. */
static int refusals_of(reader *read_file, const char *path, const char *victim)
{
	int refusals = 0, descriptors = open_descriptors();

	shell("cp %s %s", victim, temp_path("whole"));
	for (int reads = 0;; reads++) {
		struct truncation truncation = { victim, reads };
		int err;

		shell("cp %s %s", temp_path("whole"), victim);
		clear_log();
		intercept_calls(truncate_before_read, &truncation);
		err = read_file(path);
		stop_intercepting();
		assert_descriptors(descriptors);
		if (truncation.reads_left >= 0) {
			ck_assert_int_eq(err, 0);
			return refusals;
		}
		ck_assert_int_lt(err, 0);
		refusals += err == -ESTALE;
		if (err == -ESTALE)
			assert_warning("changed while it was being read");
	}
}

TEST(test_an_object_that_is_truncated_while_it_is_read_is_refused)
{
	const char *path = temp_path("object.o");

	shell("cp %s %s", fixture("elf/bulky"), path);
	ck_assert_int_ge(refusals_of(open_object, path, path), 3);
	ck_assert_int_ge(refusals_of(link_object, path, path), 3);
	ck_assert_int_ge(refusals_of(parse_btf, path, path), 2);
}

TEST(test_a_program_that_is_truncated_while_it_is_read_is_refused)
{
	const char *path = padded(target("elf/pairs"), "program", LARGE);
	const char *archive = temp_path("a.zip");

	ck_assert_int_ge(refusals_of(find_function, path, path), 2);
	ck_assert_int_ge(refusals_of(find_value, path, path), 3);
	shell("cd %s && zip -q -0 a.zip program", temp_folder());
	ck_assert_int_ge(refusals_of(find_in_archive, archive, archive), 3);
}

/* A sandbox may forbid userfaultfd, and then all of the DWARF has to be read. */
static bool has_userfaultfd(void)
{
	auto_close int fd = (int)syscall(SYS_userfaultfd, UFFD_USER_MODE_ONLY);

	return fd >= 0;
}

TEST(test_large_dwarf_is_read_as_it_is_needed_and_may_be_truncated)
{
	const char *debug = padded(target("elf/pairs"), "program.debug", LARGE_DWARF);
	const char *path = temp_path("program");
	struct rusage before, after;

	shell("objcopy -S --add-gnu-debuglink=%s %s %s", debug, target("elf/pairs"), path);
	ck_assert_int_eq(find_value(target("elf/pairs")), 0);
	getrusage(RUSAGE_SELF, &before);
	ck_assert_int_ge(refusals_of(find_value, path, debug), 1);
	getrusage(RUSAGE_SELF, &after);
	if (has_userfaultfd())
		ck_assert_int_lt(after.ru_maxrss - before.ru_maxrss, LARGE_DWARF / 1024 / 2);

	answer_call("syscall", -EPERM);
	ck_assert_int_eq(find_value(path), 0);
}

static int truncate_midway(void *path, const char *step maybe_unused, size_t done, size_t total)
{
	return done == total ? truncate(path, 0) : 0;
}

static const char *built_with_split_dwarf(const char *compiler)
{
	shell("cd %s && %s -g -gsplit-dwarf -w -c %s && gcc pairs.o -o program", temp_folder(),
	      compiler, source_path("selftests/elf/targets/pairs.c"));
	return temp_path("program");
}

TEST(test_a_split_unit_s_file_may_be_truncated_or_a_fifo)
{
	const char *path = built_with_split_dwarf("gcc");
	LIBBPF_OPTS(graft_probe_opts, options, .progress = truncate_midway,
		    .progress_ctx = (void *)temp_path("pairs.dwo"));

	ck_assert_int_eq(resolve(formatted("exec=%s;inner pair->second", path), &options), 0);
	assert_text(contents_of(temp_path("pairs.dwo"), NULL), "");
	fifo_at("pairs.dwo");
	ck_assert_int_lt(find_value(path), 0);
	assert_warning("pairs.dwo", "a FIFO");
}

static int look_for_mapping(void *context maybe_unused, const char *step maybe_unused,
			    size_t done maybe_unused, size_t total maybe_unused)
{
	assert_lacks(contents_of("/proc/self/maps", NULL), "pairs.dwo");
	return 0;
}

TEST(test_libdw_never_opens_a_split_unit_s_own_file)
{
	const char *path = built_with_split_dwarf("gcc");
	LIBBPF_OPTS(graft_probe_opts, options, .progress = look_for_mapping);

	/* Only the library's own calls are redirected. */
	ck_assert_int_eq(rename(temp_path("pairs.dwo"), temp_path("hidden.pairs.dwo")), 0);
	redirect_path(temp_path("pairs.dwo"), temp_path("hidden.pairs.dwo"));
	ck_assert_int_eq(resolve(formatted("exec=%s;inner pair->second", path), &options), 0);
}

TEST(test_a_split_unit_s_file_may_be_compressed_and_move_with_the_program)
{
	static const char *const compilers[] = { "gcc", "gcc -gdwarf-4", "clang -O0" };

	for (size_t i = 0; i < ARRAY_SIZE(compilers); i++) {
		built_with_split_dwarf(compilers[i]);
		shell("cd %s && objcopy --compress-debug-sections=zstd pairs.dwo && mkdir -p moved && "
		      "mv program pairs.dwo moved",
		      temp_folder());
		ck_assert_int_eq(find_value(temp_path("moved/program")), 0);
	}
}

TEST(test_a_missing_or_stale_split_file_is_named_as_the_cause)
{
	const char *path = built_with_split_dwarf("gcc");
	const char *missing = formatted("'%s' is missing", temp_path("pairs.dwo"));

	unlink(temp_path("pairs.dwo"));
	ck_assert_int_eq(find_value(path), -ENODATA);
	assert_warning("its DWARF is split", missing);
	ck_assert_int_eq(resolve(formatted("exec=%s;pairs.c:9", path), NULL), -ENODATA);
	assert_warning(missing);
	ck_assert_int_eq(resolve(formatted("exec=%s;inner", path), NULL), 0);

	shell("cd %s && echo 'int other;' | gcc -g -gsplit-dwarf -xc -c - -o pairs.o",
	      temp_folder());
	ck_assert_int_eq(find_value(path), -ENODATA);
	assert_warning("pairs.dwo' is damaged, or from another build");
}

TEST(test_a_supplement_may_be_truncated_or_a_fifo)
{
	const char *path = temp_path("program"), *common = temp_path("common");
	LIBBPF_OPTS(graft_probe_opts, options, .progress = truncate_midway,
		    .progress_ctx = (void *)common);

	shell("cd %s && cp %s program && cp program twin && dwz -m %s program twin", temp_folder(),
	      target("elf/pairs"), common);
	ck_assert_int_eq(resolve(formatted("exec=%s;inner pair->second", path), &options), 0);
	assert_text(contents_of(common, NULL), "");
	fifo_at("common");
	ck_assert_int_lt(find_value(path), 0);
	assert_warning(common, "a FIFO");
	unlink(common);
	ck_assert_int_lt(find_value(path), 0);
	assert_warning(common, "the file is missing");
}

TEST(test_a_supplement_may_have_a_relative_path_and_must_be_of_the_same_build)
{
	shell("cd %s && cp %s program && cp program twin && dwz -m common program twin",
	      temp_folder(), target("elf/pairs"));
	ck_assert_int_eq(find_value(temp_path("program")), 0);
	shell("cp %s %s", target("elf/libmarked.so"), temp_path("common"));
	ck_assert_int_lt(find_value(temp_path("program")), 0);
	assert_warning("common' is from another build");
}
