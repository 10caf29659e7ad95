/* SPDX-License-Identifier: BSD-2-Clause */
/* What a file alone says of a USDT probe: where its globals are, and if its semaphore can work. */
#include "attach/usdt_globals.h"
#include "attach/usdt_semaphores.h"
#include "elf/code.h"
#include "harness/test.h"

static struct diag diag;

/* Builds a program for this machine from one.c and two.c. */
static const char *built(const char *compiler, const char *one, const char *two)
{
	if (is_emulated())
		skip_test("the compilers are this machine's");
	temp_text("one.c", one);
	temp_text("two.c", two);
	/* musl-gcc does not look among the system's headers. */
	shell("cd %s && mkdir -p sys && cp /usr/include/*/sys/sdt*.h sys && "
	      "%s -O2 -I. one.c two.c -o program",
	      temp_folder(), compiler);
	return temp_path("program");
}

/* The int that the probe's argument is in the file, or why it cannot be read. */
static const char *value_at(const char *path, const char *probe)
{
	scoped(binary_close) struct binary binary = {};
	scoped(usdt_globals_release) struct usdt_globals globals = { .binary = &binary };
	auto_vector usdt_site_list sites = {};
	struct usdt_arguments arguments;
	struct cursor bytes;

	ck_assert_int_eq(binary_open(&binary, path, &diag), 0);
	ck_assert_int_eq(usdt_find_sites(&binary, "app", probe, &sites, &diag), 0);
	ck_assert_int_eq(usdt_site_arguments(&globals, sites.items, &arguments, &diag), 0);
	if (arguments.items[0].obstacle)
		return arguments.items[0].obstacle;
	bytes = binary_bytes_at(&binary, sites.items->address + arguments.items[0].value, 4);
	return formatted("%u", cursor_u32(&bytes));
}

#define COUNTER(name, start)                                                                       \
	"#include <sys/sdt.h>\n"                                                                   \
	"static int count = " #start ";\n"                                                         \
	"static __attribute__((noipa)) void inner(void) { STAP_PROBE1(app, " #name ", count); }\n" \
	"void " #name "(void) { STAP_PROBE1(app, outer, count); inner(); count++; }\n"

TEST(test_a_static_variable_is_never_taken_for_its_namesake)
{
	const char *path = built("gcc", COUNTER(main, 11), COUNTER(other, 22));

	assert_text(value_at(path, "main"), "11");
	assert_text(value_at(path, "other"), "22");
	assert_text(value_at(path, "outer"), "several variables have its name");
}

TEST(test_a_stripped_file_s_globals_are_in_its_debug_file)
{
	const char *path = built("gcc", COUNTER(main, 11), "");

	shell("cd %s && cp program program.debug && "
	      "objcopy -S --add-gnu-debuglink=program.debug program",
	      temp_folder());
	assert_text(value_at(path, "outer"), "11");
	unlink(temp_path("program.debug"));
	assert_text(value_at(path, "outer"), "its variable's symbol is not in the file");
}

/* Why the semaphore of a program is refused, where no BPF program can be loaded. */
static const char *semaphore_refusal(const char *compiler, const char *rest)
{
	const char *path = built(compiler,
				 "#define _SDT_HAS_SEMAPHORES 1\n#include <sys/sdt.h>\n"
				 "short app_go_semaphore __attribute__((section(\".probes\")));\n"
				 "int main(void) { STAP_PROBE(app, go); }\n",
				 rest);
	scoped(binary_close) struct binary binary = {};
	auto_vector usdt_site_list sites = {};

	answer_bpf(BPF_PROG_LOAD, -EPERM);
	ck_assert_int_eq(binary_open(&binary, path, &diag), 0);
	ck_assert_int_eq(usdt_find_sites(&binary, "app", "go", &sites, &diag), 0);
	return usdt_secure_semaphores(NULL, (struct perf_attachment){ .pid = -1 }, -1, &binary,
				      &sites, &diag)
		       ? text_of(&diag)
		       : "";
}

TEST(test_a_semaphore_that_the_kernel_would_miss_is_never_left_at_0)
{
	const char *data = "char data[8192] = { 1 }; char room[8192];";

	assert_text(semaphore_refusal("gcc", ""), "");
	assert_text(semaphore_refusal("musl-gcc -static", ""), "");
	assert_text(semaphore_refusal("gcc -fuse-ld=lld", data), "");
	assert_contains(semaphore_refusal("gcc -fuse-ld=lld", ""), "CAP_SYS_ADMIN");
	assert_contains(
		semaphore_refusal("musl-gcc -static -fuse-ld=lld -Wl,--no-dynamic-linker", ""),
		"two writable segments share that page");
	assert_contains(
		semaphore_refusal("gcc -fuse-ld=lld -no-pie -z now",
				  "char after[8192] __attribute__((section(\".later\"))) = { 1 };"),
		"nothing writes to it early");
}
