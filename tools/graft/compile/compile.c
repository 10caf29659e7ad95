/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * Turns the FILE of a verb into an open object. A C file is first compiled in a temporary
 * directory, with the flags and headers that BPF programs usually need.
 */
#include "compile/compile.h"

#include <glob.h>
#include <sys/stat.h>
#include <sys/utsname.h>

#include "support/child.h"
#include "support/file.h"
#include "support/messages.h"
#include "support/signals.h"
#include "support/text.h"
#include "compile/clang.h"
#include "compile/headers.h"

/*
 * This architecture's name in bpf_tracing.h, its directory in the kernel's tree, and its C macro.
 */
static const struct {
	const char *target, *kernel, *macro;
} architecture =
#if defined(__x86_64__)
	{ "x86", "x86", "__x86_64__" };
#elif defined(__aarch64__)
	{ "arm64", "arm64", "__aarch64__" };
#elif defined(__arm__)
	{ "arm", "arm", "__arm__" };
#elif defined(__s390x__)
	{ "s390", "s390", "__s390x__" };
#elif defined(__powerpc64__)
	{ "powerpc", "powerpc", "__powerpc64__" };
#elif defined(__riscv)
	{ "riscv", "riscv", "__riscv" };
#elif defined(__loongarch__)
	{ "loongarch", "loongarch", "__loongarch__" };
#else
	{ "unknown", "unknown", "__bpf__" };
#endif

/* One compilation. `extra` holds the user's own arguments for clang. */
struct job {
	const char *clang, *source;
	const char *cpu; /* the -mcpu flag that Graft adds, or NULL */
	const struct input *input;
	word_list extra;
	struct utsname system;
};

static void job_release(struct job *job)
{
	vector_free(&job->extra);
}

static void add_pair(word_list *argv, const char *flag, const char *value)
{
	append(argv, flag);
	append(argv, value);
}

static void add_system_headers(const struct job *job, word_list *argv)
{
	auto_free char *pattern = format_text("/usr/include/%.3s*-linux-*", job->system.machine);
	glob_t folders = {};

	/*
	 * With -target bpf, clang neither defines this architecture's macro nor searches its
	 * multiarch directory, which holds <asm/types.h>.
	 */
	add_pair(argv, "-D", architecture.macro);
	glob(pattern, GLOB_ONLYDIR, NULL, &folders);
	for (size_t i = 0; i < folders.gl_pathc; i++)
		add_pair(argv, "-idirafter", lasting_text("%s", folders.gl_pathv[i]));
	globfree(&folders);
}

static const char *kernel_build_folder(const struct job *job)
{
	const char *folder = lasting_text("/lib/modules/%s/build", job->system.release);

	return access(folder, R_OK) == 0 ? folder : NULL;
}

/* Debian keeps the headers that all kernel configurations share in a second tree, "source". */
static void add_kernel_headers(const struct job *job, word_list *argv)
{
	static const char *const trees[] = { "build", "source" };
	static const char *const parts[] = { "include", "include/generated", "include/uapi",
					     "include/generated/uapi" };

	for (size_t i = 0; i < ARRAY_SIZE(parts); i++) {
		for (size_t j = 0; j < ARRAY_SIZE(trees); j++) {
			const char *tree =
				lasting_text("/lib/modules/%s/%s", job->system.release, trees[j]);

			add_pair(
				argv, "-isystem",
				lasting_text("%s/arch/%s/%s", tree, architecture.kernel, parts[i]));
			add_pair(argv, "-isystem", lasting_text("%s/%s", tree, parts[i]));
		}
	}
	add_pair(argv, "-D", "__KERNEL__");
	add_pair(argv, "-D", "__BPF_TRACING__");
	add_pair(argv, "-D", "KBUILD_MODNAME=\"bpf\"");
	add_pair(argv, "-include", "linux/kconfig.h");
}

/*
 * Returns the upstream kernel version as LINUX_VERSION_CODE. Debian's release string lacks the
 * patch level, so there it is read from the build's description.
 */
static unsigned int kernel_version_code(const struct utsname *system)
{
	const char *debian = strstr(system->version, "Debian ");
	unsigned int major = 0, minor = 0, patch = 0;

	sscanf(debian ? debian + strlen("Debian ") : system->release, "%u.%u.%u", &major, &minor,
	       &patch);
	return (major << 16) + (minor << 8) + MIN(patch, 255);
}

/* Returns the user's own -mcpu flag, or NULL. clang obeys the last. */
static const char *given_cpu(const struct job *job)
{
	const char *found = NULL;

	vector_for_each(argument, &job->extra)
		if (text_starts_with(*argument, "-mcpu="))
			found = *argument;
	return found;
}

/*
 * From version 20, clang compiles every __sync_fetch_and_add() to a fetching atomic by default.
 * Kernels before 5.12 lack that instruction, and those of --kernel may be as old.
 */
static bool wants_old_instructions(const struct job *job, const struct options *options)
{
	enum { FETCHING_ATOMICS_SINCE = (5 << 16) + (12 << 8) };

	return !given_cpu(job) && (options->kernels.count ||
				   kernel_version_code(&job->system) < FETCHING_ATOMICS_SINCE);
}

/* Runs clang, and stores its output in `printed`. Returns its exit status, or -1. */
static int compile_once(const struct job *job, bool with_kernel_headers, char **printed)
{
	const char *folder = job->input->scratch.path, *log = lasting_text("%s/log", folder);
	auto_vector word_list argv = {};
	int status;

	append(&argv, job->clang);
	add_pair(&argv, "-target", "bpf");
	add_pair(&argv, "-O2", "-g");
	append(&argv,
	       wants_colour(STDERR_FILENO) ? "-fcolor-diagnostics" : "-fno-color-diagnostics");
	/*
	 * Define these for files that include no header. A header may redefine them without a
	 * warning.
	 */
	add_pair(&argv, "-D", "SEC(name)=__attribute__((section(name), used))");
	add_pair(&argv, "-D",
		 lasting_text("LINUX_VERSION_CODE=%u", kernel_version_code(&job->system)));
	add_pair(&argv, "-Wno-macro-redefined", "-Wno-visibility");
	add_pair(&argv, "-D", lasting_text("__TARGET_ARCH_%s", architecture.target));
	/*
	 * Newer kernels embed a tagged struct without naming the member. Standard C would ignore
	 * such a declaration.
	 */
	add_pair(&argv, "-fms-extensions", "-Wno-microsoft-anon-tag");
	/* clang may crash on code that needs a newer -mcpu, and would leave files behind. */
	if (job->cpu)
		add_pair(&argv, job->cpu, "-fno-crash-diagnostics");
	vector_for_each(argument, &job->extra)
		append(&argv, *argument);
	add_pair(&argv, "-isystem", folder);
	add_pair(&argv, "-idirafter", lasting_text("%s/bpf", folder));
	(with_kernel_headers ? add_kernel_headers : add_system_headers)(job, &argv);
	add_pair(&argv, "-o", job->input->object_path);
	add_pair(&argv, "-x", "c");
	/* To clang, "-" starts an option and "@" names a file of options. */
	add_pair(&argv, "-c",
		 strchr("-@", job->source[0]) ? lasting_text("./%s", job->source) : job->source);
	append(&argv, NULL);
	status = run_into(argv.items, log);
	*printed = read_file(log, NULL) ?: checked(strdup(""));
	return status;
}

/* vmlinux.h may be included indirectly. If clang cannot find it, write it and try again. */
static int compile_with_system_headers(const struct job *job, char **printed)
{
	int status = compile_once(job, false, printed);

	if (status != 1 || !strstr(*printed, "'vmlinux.h' file not found") ||
	    write_vmlinux_header(job->input->scratch.path))
		return status;
	free(*printed);
	return compile_once(job, false, printed);
}

/*
 * The kernel's headers would hide the system's headers of the same names, so they are used only in
 * a second attempt. If both attempts fail, show the errors of the first, unless it failed for lack
 * of a header.
 */
static int compile_with_any_headers(const struct job *job, bool has_includes, char **printed)
{
	auto_free char *second = NULL;
	int status = compile_with_system_headers(job, printed);

	if (status != 1 || !has_includes || !kernel_build_folder(job))
		return status;
	status = compile_once(job, true, &second);
	if (status == 0 || strstr(*printed, "file not found")) {
		free(*printed);
		*printed = take(second);
	}
	return status;
}

/*
 * Some atomic operations do not compile with -mcpu=v2. With v3 they do, and the user then learns
 * which kernels lack them.
 */
static int run_compiler(struct job *job, bool has_includes)
{
	auto_free char *shown = NULL;
	int status = compile_with_any_headers(job, has_includes, &shown);

	if (status > 0 && job->cpu && !strstr(shown, "file not found") && !stop_signal_pending()) {
		job->cpu = "-mcpu=v3";
		free(take(shown));
		status = compile_with_any_headers(job, has_includes, &shown);
	}
	if (status < 0 || stop_signal_pending())
		return -1;
	fputs(shown, stderr);
	if (status == 0)
		return 0;
	return fail(
		"%s did not compile '%s'%s", job->clang, job->source,
		strstr(shown, "file not found")
			? "; add a folder with --clang-opt -IFOLDER, or include \"vmlinux.h\" for the kernel's types"
			: "");
}

/* Blocks signals first, since there will be a directory to clean up. */
static int make_folder(struct input *input)
{
	signals_let_through(false);
	return scratch_make(&input->scratch);
}

/* A pipe can be read only once, but clang and the search for record types need the file again. */
static const char *keep_copy(const struct input *input, const char *path, const char *bytes,
			     size_t size)
{
	const char *folder = lasting_text("%s/given", input->scratch.path);
	const char *copy = lasting_text("%s/%s", folder, basename(path));

	if (mkdir(folder, 0700) == 0 && write_file(copy, bytes, size) == 0)
		return copy;
	say_failure("cannot write %s: %m", copy);
	return NULL;
}

static int compile(struct input *input, const struct options *options, const char *source)
{
	scoped(job_release) struct job job = { .source = source, .input = input };
	size_t size;
	auto_free char *text = read_given_file(source, &size);

	if (!text)
		return fail("cannot read '%s': %s", source, why_unreadable(errno));
	uname(&job.system);
	job.clang = clang_choose(options, &job.extra);
	if (!job.clang || make_folder(input) || write_bpf_headers(input->scratch.path))
		return -1;
	if (is_special_file(source))
		job.source = keep_copy(input, source, text, size);
	input->object_path = lasting_text("%s/%.*s.o", input->scratch.path,
					  (int)strlen(basename(source)) - 2, basename(source));
	/* Writing vmlinux.h is slow, so do it only if the source mentions it. */
	if (strstr(text, "vmlinux.h"))
		write_vmlinux_header(input->scratch.path);
	job.cpu = wants_old_instructions(&job, options) ? "-mcpu=v2" : NULL;
	if (!job.source || run_compiler(&job, strstr(text, "include")))
		return -1;
	if (options->kernels.count)
		notice("compiled '%s' with %s %s; use the same -mcpu for the object that you ship",
		       source, basename(job.clang), job.cpu ?: given_cpu(&job));
	return 0;
}

static int find_object(struct input *input, const char *path)
{
	auto_free char *bytes = NULL;
	size_t size;

	input->object_path = path;
	if (!is_special_file(path))
		return 0;
	bytes = read_given_file(path, &size);
	if (!bytes || !size)
		return fail("cannot read '%s': %s", path,
			    bytes ? "it is empty" : why_unreadable(errno));
	input->object_path = make_folder(input) ? NULL : keep_copy(input, path, bytes, size);
	return input->object_path ? 0 : -1;
}

struct bpf_object *input_open(struct input *input, const struct options *options)
{
	const char *path = options->operands.items[0];
	bool is_source = strcasecmp(strrchr(path, '.') ?: "", ".c") == 0;
	int err;

	/*
	 * Reading a pipe may block for ever, so let signals kill the process. There is nothing to
	 * clean up yet.
	 */
	signals_let_through(true);
	err = is_source ? compile(input, options, path) : find_object(input, path);
	signals_let_through(false);
	return err ? NULL : bpf_object__open(input->object_path);
}

void input_release(struct input *input)
{
	scratch_remove(&input->scratch);
}
