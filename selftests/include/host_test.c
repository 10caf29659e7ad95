/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * Tests that the headers compile as clients use them, and that the API reference is made from them.
 */
#include <bpf/bpf_endian.h>
#include <bpf/libbpf.h>
#include <glob.h>

#include "base/compiler.h"
#include "include/compile.h"

/* The headers for BPF programs expect the program to have included the kernel's types. */
#define WITH_KERNEL_TYPES " -D__TARGET_ARCH_x86 -include linux/bpf.h -include linux/ptrace.h"

TEST(test_each_header_compiles_alone_as_c99_and_as_cxx11)
{
	static const char for_programs[] =
		" bpf_core_read.h bpf_helper_defs.h bpf_helpers.h bpf_tracing.h usdt.bpf.h ";
	glob_t headers;

	ck_assert_int_eq(glob(build_path("include/bpf/*.h"), 0, NULL, &headers), 0);
	for (size_t i = 0; i < headers.gl_pathc; i++) {
		const char *name = basename(headers.gl_pathv[i]);
		const char *source = formatted("#include <bpf/%s>\nint unit;\n", name);

		if (strstr(for_programs, formatted(" %s ", name))) {
			compile(BPF_CLANG WITH_KERNEL_TYPES " -fsyntax-only -std=c99", source);
			compile(BPF_CLANG WITH_KERNEL_TYPES " -fsyntax-only -std=c++11 -x c++",
				source);
		} else {
			compile("gcc -fsyntax-only -std=c99 -pedantic", source);
			compile("g++ -fsyntax-only -std=c++11 -pedantic -x c++", source);
		}
	}
	globfree(&headers);
}

/* Every field is given, which is when compilers leave padding alone. */
static const char dirty_stack[] =
	"#include <bpf/libbpf.h>\n"
	"__attribute__((noinline)) void soil(void)\n"
	"{\n"
	"	char dirt[1024];\n"
	"	memset(dirt, 0xff, sizeof(dirt));\n"
	"	__asm__ volatile(\"\" : : \"r\"(dirt) : \"memory\");\n"
	"}\n"
	"__attribute__((noinline)) void show(const struct bpf_ksyscall_opts *opts)\n"
	"{\n"
	"	for (size_t i = 0; i < opts->sz; i++)\n"
	"		printf(\"%x\", ((const unsigned char *)opts)[i]);\n"
	"	puts(\"\");\n"
	"}\n"
	"__attribute__((noinline)) void use(unsigned one)\n"
	"{\n"
	"	LIBBPF_OPTS(bpf_ksyscall_opts, known, .bpf_cookie = 7, .retprobe = true);\n"
	"	LIBBPF_OPTS(bpf_ksyscall_opts, opts, .bpf_cookie = one, .retprobe = one > 0);\n"
	"	show(&known);\n"
	"	show(&opts);\n"
	"	LIBBPF_OPTS_RESET(opts, .bpf_cookie = opts.bpf_cookie + 1, .retprobe = false);\n"
	"	show(&opts);\n"
	"}\n"
	"int main(int argc, char **argv)\n"
	"{\n"
	"	soil();\n"
	"	use(argc);\n"
	"	return !argv;\n"
	"}\n";

TEST(test_options_have_zero_padding_with_any_compiler)
{
	static const char *const compilers[] = { "gcc -O0", "gcc -O2 -std=c99", "g++ -O2 -x c++",
						 CLANG " -O0", CLANG " -O2" };
	const char *program = temp_path("client");

	for (size_t i = 0; i < ARRAY_SIZE(compilers); i++) {
		compile(formatted("%s -o %s", compilers[i], program), dirty_stack);
		assert_text(shell("%s", program), "180000000"
						  "70000000"
						  "10000000\n"
						  "180000000"
						  "10000000"
						  "10000000\n"
						  "180000000"
						  "20000000"
						  "00000000\n");
	}
}

TEST(test_network_order_has_the_high_byte_first)
{
	static const uint16_t port = bpf_htons(0x0102);
	static const uint32_t address = bpf_htonl(0x01020304);
	static const uint64_t wide = bpf_cpu_to_be64(0x0102030405060708);

	ck_assert_mem_eq(&port, "\1\2", 2);
	ck_assert_mem_eq(&address, "\1\2\3\4", 4);
	ck_assert_mem_eq(&wide, "\1\2\3\4\5\6\7\10", 8);
	ck_assert_uint_eq(bpf_ntohs(port), 0x0102);
	ck_assert_uint_eq(bpf_ntohl(address), 0x01020304);
	ck_assert_uint_eq(bpf_be64_to_cpu(wide), 0x0102030405060708);
}

TEST(test_a_tc_parent_is_two_halves)
{
	ck_assert_uint_eq(BPF_TC_PARENT(0xffff, 0x1fff2), 0xfffffff2);
}

static struct process *write_reference(const char *declarations)
{
	const char *header = formatted("/* Licence */\n/* Things. */\n\n%s", declarations);

	return run_program(source_path("scripts/api-reference.py"), temp_folder(),
			   temp_text("things.h", header));
}

TEST(test_the_reference_has_a_page_for_each_function)
{
	struct process *script = write_reference(
		"/**\n * Counts `things`.\n *\n * Errors:\n * - ENOENT: None.\n */\n"
		"LIBBPF_API int bpf_count(int things);\n"
		"LIBBPF_API int bpf_recount(void);\n");

	ck_assert_int_eq(script->status, 0);
	assert_contains(contents_of(temp_path("man3/bpf_count.3"), NULL),
			"Counts \\fIthings\\fP.\n.SH ERRORS\n.TP\n.B ENOENT\nNone.\n");
	assert_text(contents_of(temp_path("man3/bpf_recount.3"), NULL), ".so man3/bpf_count.3\n");
	assert_contains(contents_of(temp_path("api/things.md"), NULL),
			"```c\nint bpf_count(int things);\nint bpf_recount(void);\n```");
}

TEST(test_the_reference_refuses_a_function_without_a_comment)
{
	struct process *script = write_reference(
		"/** Counts. */\nLIBBPF_API int bpf_count(void);\n\nLIBBPF_API int bpf_mute(void);\n");

	ck_assert_int_eq(script->status, 1);
	assert_contains(script->err, "bpf_mute() has no comment");
}
