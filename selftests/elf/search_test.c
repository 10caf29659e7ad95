/* SPDX-License-Identifier: BSD-2-Clause */
/* Finding programs and libraries by name. */
#include <elf.h>
#include <sys/stat.h>

#include "elf/search.h"
#include "harness/test.h"

static struct diag diag;
static char path[PATH_MAX];

TEST(test_libraries_and_programs_have_their_own_paths)
{
	temp_text("lib/libthing.so.1", "");
	temp_text("first/thing", "not executable");
	temp_text("second/thing/is-a-folder", "");
	chmod(temp_text("third/thing", ""), 0700);
	setenv("LD_LIBRARY_PATH", formatted("::%s", temp_path("lib")), 1);
	setenv("PATH",
	       formatted("%s:%s:%s", temp_path("first"), temp_path("second"), temp_path("third")),
	       1);

	ck_assert_int_eq(path_search("libthing.so.1", path, &diag), 0);
	assert_text(path, temp_path("lib/libthing.so.1"));
	ck_assert_int_eq(path_search("thing", path, &diag), 0);
	assert_text(path, temp_path("third/thing"));
	ck_assert_int_eq(path_search("sh", path, &diag), 0);
	assert_matches(path, "/bin/sh$");
	ck_assert_int_eq(path_search("./absent", path, &diag), 0);
	assert_text(path, "./absent");
}

TEST(test_a_library_of_another_machine_is_passed_over)
{
	size_t size;
	char *library = contents_of(target("elf/libmarked.anonymous.so"), &size);

	if (is_emulated())
		skip_test("the libraries are this machine's");
	temp_file("ours/libthing.so.1", library, size);
	library[offsetof(Elf64_Ehdr, e_machine)] ^= 1;
	temp_file("theirs/libthing.so.1", library, size);
	setenv("LD_LIBRARY_PATH", formatted("%s:%s", temp_path("theirs"), temp_path("ours")), 1);
	ck_assert_int_eq(path_search("libthing.so.1", path, &diag), 0);
	assert_text(path, temp_path("ours/libthing.so.1"));
}

TEST(test_a_file_that_is_not_found_gets_a_hint)
{
	temp_text("libthing.so.1", "");
	temp_text("local-thing", "");
	setenv("LD_LIBRARY_PATH", temp_folder(), 1);
	ck_assert_int_eq(chdir(temp_folder()), 0);

	ck_assert_int_eq(path_search("libthing.so", path, &diag), -ENOENT);
	assert_contains(text_of(&diag), "did you mean 'libthing.so.1'?");
	ck_assert_int_eq(path_search("libthing", path, &diag), -ENOENT);
	assert_contains(text_of(&diag), "needs its whole name");
	ck_assert_int_eq(path_search("local-thing", path, &diag), -ENOENT);
	assert_contains(text_of(&diag), "write './local-thing'");
	ck_assert_int_eq(path_search(formatted("%*s", PATH_MAX, "/"), path, &diag), -ENAMETOOLONG);
}

/* Builds libtock.so.1 in a folder of the test's. */
static const char *library_in(const char *folder, const char *flags)
{
	shell("cd %s && mkdir -p %s && echo 'int tock;' | "
	      "gcc %s -shared -nostdlib -Wl,-soname,libtock.so.1 -xc - -o %s/libtock.so.1",
	      temp_folder(), folder, flags, folder);
	return temp_path(formatted("%s/libtock.so.1", folder));
}

static const char *found_for(const char *program)
{
	ck_assert_msg(path_search_for_program("libtock.so.1", program, path, &diag) == 0, "%s",
		      text_of(&diag));
	return path;
}

/* Has ldconfig list these folders of the test's, and the library read that cache. */
static void make_cache(const char *format, const char *folders)
{
	shell("cd %s && for folder in %s; do echo $PWD/$folder; done >conf && "
	      "/sbin/ldconfig -X -i -c %s -C $PWD/cache -f conf",
	      temp_folder(), folders, format);
	redirect_path("/etc/ld.so.cache", temp_path("cache"));
}

TEST(test_a_library_is_found_in_the_linker_s_cache)
{
	const char *wanted = library_in("local", "");

	if (is_emulated())
		skip_test("ldconfig is this machine's");
	library_in("narrow", "-m32");
	make_cache("compat", "narrow local");
	assert_text(found_for(NULL), wanted);
	make_cache("new", "narrow local");
	assert_text(found_for(NULL), wanted);
	assert_text(found_for(temp_path("narrow/libtock.so.1")), temp_path("narrow/libtock.so.1"));

	setenv("LD_LIBRARY_PATH", temp_path("narrow"), 1);
	assert_text(found_for(NULL), wanted);
	setenv("LD_LIBRARY_PATH", temp_path("chosen"), 1);
	wanted = library_in("chosen", "");
	assert_text(found_for(NULL), wanted);
}

/* What the dynamic linker loads for a program. */
static const char *loaded_by(const char *program)
{
	return shell("LD_TRACE_LOADED_OBJECTS=1 %s | awk '/libtock/ { printf \"%%s\", $3 }'",
		     program);
}

TEST(test_a_program_s_library_is_the_one_that_the_dynamic_linker_loads)
{
	static const char *const tags[] = { "enable", "disable" };
	const char *program = temp_path("program"), *first = library_in("own", "");

	if (is_emulated())
		skip_test("the dynamic linker is this machine's");
	library_in("chosen", "");
	library_in("chosen/glibc-hwcaps/x86-64-v2", "");
	library_in("chosen/glibc-hwcaps/x86-64-v3", "");
	for (size_t i = 0; i < ARRAY_SIZE(tags); i++) {
		shell("echo 'extern int tock; int main(void) { return tock; }' | gcc -xc - -xnone %s "
		      "-Wl,--%s-new-dtags,-rpath,'/absent:$ORIGIN/own' -o %s",
		      first, tags[i], program);
		unsetenv("LD_LIBRARY_PATH");
		assert_text(found_for(program), first);
		setenv("LD_LIBRARY_PATH", temp_path("chosen"), 1);
		assert_text(found_for(program), loaded_by(program));
	}
}

TEST(test_the_cache_gives_the_build_that_a_search_of_its_folder_would)
{
	const char *wanted;

	if (is_emulated())
		skip_test("ldconfig is this machine's");
	library_in("local", "");
	library_in("local/glibc-hwcaps/x86-64-v2", "");
	library_in("local/glibc-hwcaps/x86-64-v9", "");
	setenv("LD_LIBRARY_PATH", temp_path("local"), 1);
	wanted = formatted("%s", found_for(NULL));
	unsetenv("LD_LIBRARY_PATH");
	make_cache("new", "local");
	assert_text(found_for(NULL), wanted);
}

KERNEL_TEST(test_links_are_followed_within_the_root_of_a_process)
{
	scoped(process_view_close) struct process_view view = {};
	const char *root = formatted("/proc/%d/root", getpid());
	const char *real = formatted("%s%s", root, temp_text("real/file", ""));

	shell("cd %s && ln -s $PWD/real absolute && ln -s ../real/./file real/relative && ln -s loop loop",
	      temp_folder());
	ck_assert_int_eq(process_view_open(&view, 0, &diag), 0);
	ck_assert(process_view_follow(&view, temp_path("absolute/relative"), path));
	assert_text(path, real);
	ck_assert_uint_eq(path_root_length(path), strlen(root));
	ck_assert_int_eq(chdir(temp_folder()), 0);
	ck_assert(process_view_follow(&view, "real/file", path));
	assert_text(path, real);
	ck_assert(process_view_follow(&view, "/../../etc", path));
	assert_text(path, formatted("%s/etc", root));
	ck_assert_int_eq(path_search_in_process("./loop", getpid(), path, &diag), -ELOOP);
	ck_assert_int_eq(path_search_in_process("sh", INT_MAX, path, &diag), -ESRCH);

	/* The test program is on no search path, but the process has mapped it. */
	ck_assert_int_eq(path_search_in_process("tests", getpid(), path, &diag), 0);
	assert_matches(path, "^/proc/[0-9]+/root/.*/elf/tests$");
}

KERNEL_TEST(test_a_library_that_is_not_loaded_yet_is_sought_where_the_process_would)
{
	const char *library = temp_text("own/liblater.so", "");
	struct process *process =
		start_program("env", formatted("LD_LIBRARY_PATH=%s", temp_path("own")), "sh", "-c",
			      "echo ready; sleep 100; true");

	await_output(process, "ready");
	ck_assert_int_eq(path_search_in_process("liblater.so", process->pid, path, &diag), 0);
	assert_text(path + path_root_length(path), library);
	ck_assert_int_eq(path_search_in_process("libnever.so", process->pid, path, &diag), -ENOENT);
	assert_contains(text_of(&diag), "cannot find the library 'libnever.so'");
}
