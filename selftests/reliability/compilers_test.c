/* SPDX-License-Identifier: BSD-2-Clause */
/* The same sources give the same results, whichever compiler made the object. See rules.mk. */
#include "base/compiler.h"
#include "base/scope.h"
#include "elf/reader.h"
#include "harness/test.h"
#include "support/objects.h"

static struct bpf_object *loaded(const char *name, const char *compiler)
{
	LIBBPF_OPTS(bpf_object_open_opts, options, .kconfig = "CONFIG_HZ=250",
		    .btf_custom_path = fixture("load/played_vmlinux"));
	struct bpf_object *object =
		opened_fixture(formatted("reliability/%s.%s", name, compiler), &options);
	struct bpf_map *map;

	printf("%s from %s\n", name, compiler);
	bpf_object__for_each_map(map, object)
		ck_assert_int_eq(bpf_map__set_pin_path(map, NULL), 0);
	ck_assert_int_eq(bpf_object__load(object), 0);
	return object;
}

KERNEL_TEST(test_each_current_compiler_gives_the_same_results)
{
	static const char *const compilers[] = { "clang-14", "clang-19", "clang-22",
						 "current-gcc" };

	need_kernel(5, 17, "bpf_loop()");
	for (size_t i = 0; i < ARRAY_SIZE(compilers); i++) {
		struct bpf_object *calls = loaded("calls", compilers[i]);
		struct bpf_object *tables = loaded("tables", compilers[i]);

		ck_assert_uint_eq(result_of(calls, "tree"), 409);
		ck_assert_uint_eq(result_of(calls, "loop"), 10);
		ck_assert_uint_eq(result_of(tables, "gather"), 235);
		ck_assert_uint_eq(result_of(tables, "jump"), 77);
		ck_assert_uint_eq(result_of(loaded("everything", compilers[i]), "digits"), 2502834);
		ck_assert_uint_eq(result_of(loaded("globals", compilers[i]), "digits"), 12345678);
		ck_assert_uint_eq(result_of(loaded("statics", compilers[i]), "digits"), 1234);
	}
}

KERNEL_TEST(test_gcc_12_gives_the_same_results)
{
	ck_assert_uint_eq(result_of(loaded("statics", "gcc"), "digits"), 1234);
	assert_no_warning();
}

KERNEL_TEST(test_an_object_of_the_current_gcc_survives_the_linker)
{
	const char *path = temp_path("linked.o");
	struct bpf_linker *linker = bpf_linker__new(path, NULL);
	struct bpf_object *object;

	ck_assert_int_eq(
		bpf_linker__add_file(linker, fixture("reliability/globals.current-gcc"), NULL), 0);
	ck_assert_int_eq(bpf_linker__finalize(linker), 0);
	bpf_linker__free(linker);
	object = bpf_object__open(path);
	ck_assert_int_eq(bpf_object__load(object), 0);
	ck_assert_uint_eq(result_of(object, "digits"), 12345678);
	bpf_object__close(object);
}

/* Its BTF calls every function static. */
TEST(test_the_linker_refuses_an_object_of_gcc_12)
{
	struct bpf_linker *linker = bpf_linker__new(temp_path("linked.o"), NULL);

	assert_fails(bpf_linker__add_file(linker, fixture("reliability/statics.gcc"), NULL),
		     ENOENT);
	assert_warning("BTF does not describe the global symbol");
	bpf_linker__free(linker);
}

static const char *map_line(const struct bpf_map *map)
{
	return formatted("%s %d %u %u %u %#x", bpf_map__name(map), bpf_map__type(map),
			 bpf_map__key_size(map), bpf_map__value_size(map),
			 bpf_map__max_entries(map), bpf_map__map_flags(map));
}

static const char *program_line(const struct bpf_program *program)
{
	return formatted("%s %s %d %d %d", bpf_program__name(program),
			 bpf_program__section_name(program), bpf_program__type(program),
			 bpf_program__expected_attach_type(program),
			 bpf_program__autoload(program));
}

/* Compilers differ in their order, and in where they put globals. */
static void assert_declares_all_of(const struct bpf_object *object, const struct bpf_object *model)
{
	struct bpf_program *program;
	const struct bpf_map *map;

	bpf_object__for_each_program(program, model)
		assert_text(program_line(program_in(object, bpf_program__name(program))),
			    program_line(program));
	bpf_object__for_each_map(map, model)
		if (!bpf_map__is_internal(map))
			assert_text(map_line(map_in(object, bpf_map__name(map))), map_line(map));
}

TEST(test_gcc_12_declares_the_same_maps_and_programs)
{
	static const char *const names[] = { "attach/hooks", "attach/network", "load/targets" };

	for (size_t i = 0; i < ARRAY_SIZE(names); i++) {
		struct bpf_object *by_clang = opened_fixture(names[i], NULL);
		struct bpf_object *by_gcc =
			opened_fixture(formatted("reliability%s.gcc", strchr(names[i], '/')), NULL);

		printf("%s\n", names[i]);
		assert_declares_all_of(by_gcc, by_clang);
		assert_declares_all_of(by_clang, by_gcc);
	}
}

/* Whether an object with this comment and code passes for a BPF object. */
static bool is_accepted(const char *comment, const char *code)
{
	scoped(elf_file_close) struct elf_file file = {};
	const char *path = temp_path("addend.o");
	DIAG(diag);

	shell("\"$(selftests/guest/compiler gcc-12-as)\" -E%c '%s' -o '%s'",
	      HOST_IS_BIG_ENDIAN ? 'B' : 'L',
	      temp_text("addend.s", formatted(".ident \"%s\"\n.data\n.globl top\ntop: .zero 16\n"
					      ".globl row\nrow: .zero 64\n.text\n%s\n",
					      comment, code)),
	      path);
	ck_assert_int_eq(elf_file_open(&file, path, &diag), 0);
	return elf_require_bpf_object(&file, &diag) == 0;
}

/* This assembler stores 16 too much. With "row-16" it writes what a sound one does for "row". */
TEST(test_an_object_is_refused_where_its_assembler_may_have_miscounted)
{
	ck_assert(!is_accepted("GCC: (Debian 12.2.0-14) 12.2.0", "lddw %r0, row"));
	ck_assert(!is_accepted("GCC: (GNU) 13.1.0", "lddw %r0, row-16\nlddw %r0, row"));
	ck_assert(is_accepted("GCC: (GNU) 13.1.0", "lddw %r0, row-16"));
	ck_assert(is_accepted("GCC: (GNU) 12.2.0", "lddw %r0, top+8"));
	ck_assert(is_accepted("GCC: (GNU) 14.2.0", "lddw %r0, row"));
	ck_assert(is_accepted("clang version 12.0.0", "lddw %r0, row"));

	assert_fails_null(bpf_object__open(fixture("reliability/globals.gcc")),
			  LIBBPF_ERRNO__RELOC);
	assert_warning("the assembler of GCC 12 counts a global's offset twice", "GCC 14");
}
