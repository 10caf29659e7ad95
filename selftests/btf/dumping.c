/* SPDX-License-Identifier: BSD-2-Clause */
/* What the dumper's tests share. */
#include "dumping.h"

#include "base/compiler.h"
#include "support/types.h"

static struct {
	FILE *stream;
	char *text;
	size_t size, largest_piece;
} collected;

struct btf *btf_of_source(const char *source)
{
	const char *object = temp_path("types.o");

	shell("clang -target %s -O2 -g -w -c '%s' -o '%s'", HOST_IS_BIG_ENDIAN ? "bpfeb" : "bpfel",
	      temp_text("types.c", source), object);
	return kept(btf__parse_elf(object, NULL));
}

struct btf *btf_with_int(void)
{
	struct btf *btf = kept(btf__new_empty());

	ck_assert_int_eq(btf__set_pointer_size(btf, 8), 0);
	ck_assert_int_eq(btf__add_int(btf, "int", 4, BTF_INT_SIGNED), 1);
	return btf;
}

static void collect(void *context, const char *format, va_list arguments)
{
	size_t size;

	if (context != &collected)
		fail_test("the print function was given another context");
	if (!collected.stream)
		collected.stream = open_memstream(&collected.text, &collected.size);
	size = vfprintf(collected.stream, format, arguments);
	collected.largest_piece = MAX(collected.largest_piece, size);
}

const char *collected_text(void)
{
	if (!collected.stream)
		return "";
	fclose(collected.stream);
	collected.stream = NULL;
	return keep_until_end(collected.text);
}

size_t largest_piece(void)
{
	return collected.largest_piece;
}

static void free_dumper(void *dump)
{
	btf_dump__free(dump);
	if (collected.stream) {
		fclose(collected.stream);
		collected.stream = NULL;
		free(collected.text);
	}
}

struct btf_dump *collecting_dumper(const struct btf *btf)
{
	struct btf_dump *dump = btf_dump__new(btf, collect, &collected, NULL);

	if (dump)
		at_test_end(free_dumper, dump);
	return dump;
}

const char *all_types_as_c(const struct btf *btf)
{
	struct btf_dump *dump = collecting_dumper(btf);

	for (uint32_t id = 1; id < btf__type_cnt(btf); id++)
		if (btf_dump__dump_type(dump, id))
			fail_test("type %u cannot be dumped", id);
	return collected_text();
}
