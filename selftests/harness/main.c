/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * The main function of each folder's test program, which selftests/run drives:
 *
 *   tests           lists the tests, as "KIND FILE NAME"
 *   tests NAME...   runs these, and prints for each its output and then "VERDICT NAME SECONDS"
 *
 * A verdict is pass, fail, skip, or unsupported where the kernel lacks what the test needs.
 * Output is indented by a tab, so that it is never taken for a verdict.
 */
#include <fcntl.h>
#include <ftw.h>
#include <stdarg.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <time.h>

#include "base/compiler.h"
#include "harness/runner.h"
#include "harness/test.h"

enum { DEFAULT_TIMEOUT_SECONDS = 180 };

struct test_run test_run;

static struct test_entry *first_test;
static struct test_entry **last_link = &first_test;
static const struct test_entry *current;

/* Shared with the test's process, which sets it only if it gets to a proper end. */
static const char **verdict;

void test_register(struct test_entry *entry)
{
	*last_link = entry;
	last_link = &entry->next;
}

static void give_up(const char *what)
{
	perror(what);
	exit(2);
}

static const char *private_path(char path[static PATH_MAX], const char *name)
{
	if (snprintf(path, PATH_MAX, "%s/%s", test_run.private_folder, name) >= PATH_MAX)
		give_up("TMPDIR is too long");
	return path;
}

__attribute__((noreturn)) static void end_early(const char *reason)
{
	*verdict = reason;
	run_cleanups();
	_exit(0);
}

void skip_test(const char *format, ...)
{
	va_list arguments;

	va_start(arguments, format);
	vprintf(format, arguments);
	va_end(arguments);
	putchar('\n');
	end_early("skip");
}

void need_kernel(int major, int minor, const char *feature)
{
	if (kernel_at_least(major, minor))
		return;
	printf("needs Linux %d.%d for %s\n", major, minor, feature);
	end_early("unsupported");
}

void need_kernel_option(const char *option)
{
	if (kernel_has_option(option))
		return;
	printf("needs a kernel with CONFIG_%s\n", option);
	end_early("unsupported");
}

static void redirect_output(void)
{
	char path[PATH_MAX];
	int fd = open(private_path(path, "output"), O_WRONLY | O_CREAT | O_APPEND, 0600);

	if (fd < 0 || dup2(fd, STDOUT_FILENO) < 0 || dup2(fd, STDERR_FILENO) < 0)
		give_up(path);
	close(fd);
}

/* In the process that Check has forked for the test. */
static void run_current(maybe_unused int iteration)
{
	redirect_output();
	if (current->kind == TEST_KIND_UNIT)
		drop_capabilities();
	start_log_capture();
	_mark_point(current->file, current->line);
	current->body();
	stop_intercepting();
	run_cleanups();
	*verdict = "pass";
}

static void show_output(void)
{
	char path[PATH_MAX];
	FILE *output = fopen(private_path(path, "output"), "re");
	char *line = NULL;
	size_t room = 0;

	if (!output)
		return;
	while (getline(&line, &room, output) > 0)
		printf("\t%.*s\n", (int)strcspn(line, "\n"), line);
	free(line);
	fclose(output);
}

static void show_failure(TestResult *result)
{
	printf("\t%s:%d: %s", tr_lfile(result), tr_lno(result),
	       tr_rtype(result) == CK_ERROR ? "after this point: " : "");
	for (const char *at = tr_msg(result); *at; at++) {
		putchar(*at);
		if (*at == '\n')
			putchar('\t');
	}
	putchar('\n');
}

static bool run_in_check(const struct test_entry *entry)
{
	const TTest test = { entry->name, run_current, entry->file, entry->line };
	const char *timeout = getenv("TEST_TIMEOUT");
	Suite *suite = suite_create(entry->file);
	TCase *group = tcase_create(entry->name);
	SRunner *runner = srunner_create(suite);
	TestResult **results;
	bool passed;

	tcase_set_timeout(group, timeout ? strtod(timeout, NULL) : DEFAULT_TIMEOUT_SECONDS);
	tcase_add_test(group, &test);
	suite_add_tcase(suite, group);
	srunner_run(runner, entry->file, entry->name, CK_SILENT);
	passed = srunner_ntests_failed(runner) == 0;
	results = srunner_results(runner);
	show_output();
	if (!passed)
		show_failure(results[0]);
	else if (!*verdict)
		puts("\tthe process exited before the test's end");
	free(results);
	srunner_free(runner);
	return passed && *verdict;
}

/*
 * Makes the test's directories. A kernel test may change its user, so anyone may write in its
 * directories.
 */
static void make_folders(void)
{
	const char *parent = getenv("TMPDIR");

	snprintf(test_run.private_folder, PATH_MAX, "%s/graft-test-XXXXXX",
		 parent && *parent ? parent : "/tmp");
	if (!mkdtemp(test_run.private_folder) ||
	    mkdir(private_path(test_run.temp_folder, "files"), 0700))
		give_up(test_run.private_folder);
	if (current->kind != TEST_KIND_UNIT &&
	    (chmod(test_run.private_folder, 01777) || chmod(test_run.temp_folder, 01777)))
		give_up(test_run.private_folder);
}

static int remove_entry(const char *path, maybe_unused const struct stat *status,
			maybe_unused int type, maybe_unused struct FTW *walk)
{
	remove(path);
	return 0;
}

static double now(void)
{
	struct timespec time;

	clock_gettime(CLOCK_MONOTONIC, &time);
	return (double)time.tv_sec + (double)time.tv_nsec / 1e9;
}

static bool run_test(const struct test_entry *entry)
{
	double start = now();
	bool passed;

	current = entry;
	*verdict = NULL;
	make_folders();
	/* Some systems set it for everyone, and no test may reach for the network. */
	unsetenv("DEBUGINFOD_URLS");
	passed = run_in_check(entry);
	nftw(test_run.private_folder, remove_entry, 16, FTW_DEPTH | FTW_PHYS | FTW_MOUNT);
	printf("%s %s %.2f\n", passed ? *verdict : "fail", entry->name, now() - start);
	return passed;
}

static const struct test_entry *find_test(const char *name)
{
	for (const struct test_entry *entry = first_test; entry; entry = entry->next)
		if (strcmp(entry->name, name) == 0)
			return entry;
	fprintf(stderr, "there is no test named %s\n", name);
	exit(2);
}

static void list_tests(void)
{
	static const char *const kinds[] = {
		[TEST_KIND_UNIT] = "unit",
		[TEST_KIND_KERNEL] = "kernel",
		[TEST_KIND_DWARF] = "dwarf",
	};

	for (const struct test_entry *entry = first_test; entry; entry = entry->next)
		printf("%s %s %s\n", kinds[entry->kind], entry->file, entry->name);
}

int main(int argc, char **argv)
{
	bool passed = true;

	setvbuf(stdout, NULL, _IOLBF, 0);
	if (!realpath(".", test_run.source_folder) ||
	    !realpath(BUILD_FOLDER, test_run.build_folder))
		give_up("run the tests from the top of the source tree: " BUILD_FOLDER);
	verdict = mmap(NULL, sizeof(*verdict), PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS,
		       -1, 0);
	if (verdict == MAP_FAILED)
		give_up("mmap");
	if (argc == 1)
		list_tests();
	for (int i = 1; i < argc; i++)
		passed &= run_test(find_test(argv[i]));
	return !passed;
}
