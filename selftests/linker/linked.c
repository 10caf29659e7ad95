/* SPDX-License-Identifier: BSD-2-Clause */
/* Compiling and linking small sources, and looking into the result. */
#include "linked.h"

#include "btf/ext.h"

static const char prelude[] = "#define SEC(name) __attribute__((section(name), used))\n"
			      "#define WEAK __attribute__((weak))\n"
			      "#define USE(name) SEC(\"uses\") static const void *use_##name(void) "
			      "{ return (const void *)&name; }\n";

const char *compiled_with(const char *flags, const char *source)
{
	static int count;
	const char *object = temp_path(formatted("%d.o", ++count));

	shell("clang -target %s -O2 -g -w %s -c '%s' -o '%s'",
	      HOST_IS_BIG_ENDIAN ? "bpfeb" : "bpfel", flags,
	      temp_text(formatted("%d.c", count), formatted("%s%s\n", prelude, source)), object);
	return object;
}

const char *compiled(const char *source)
{
	return compiled_with("", source);
}

int try_link_all(const char *output, const char *const *inputs)
{
	struct bpf_linker *linker = bpf_linker__new(output, NULL);
	int err = linker ? 0 : -errno;

	for (; *inputs && !err; inputs++)
		err = bpf_linker__add_file(linker, *inputs, NULL);
	if (!err)
		err = bpf_linker__finalize(linker);
	bpf_linker__free(linker);
	return err;
}

static void release(void *pointer)
{
	struct linked *linked = pointer;

	btf_ext__free(linked->ext);
	btf__free(linked->btf);
	elf_file_close(&linked->elf);
	free(linked);
}

const struct linked *read_linked(const char *path)
{
	struct linked *linked = calloc(1, sizeof(*linked));
	DIAG(diag);

	ck_assert_ptr_nonnull(linked);
	at_test_end(release, linked);
	linked->path = path;
	ck_assert_msg(!elf_file_open(&linked->elf, path, &diag), "%s", text_of(&diag));
	if (elf_section_named(&linked->elf, ".BTF")) {
		linked->btf = btf__parse_elf(path, &linked->ext);
		ck_assert_ptr_nonnull(linked->btf);
	}
	return linked;
}

const struct linked *link_all(const char *const *inputs)
{
	static int count;
	const char *output = temp_path(formatted("linked%d.o", ++count));

	ck_assert_int_eq(try_link_all(output, inputs), 0);
	return read_linked(output);
}

const struct linked *link_halves(void)
{
	return link_objects(fixture("linker/first"), fixture("linker/second"));
}

const struct elf_section *linked_section(const struct linked *linked, const char *name)
{
	const struct elf_section *section = elf_section_named(&linked->elf, name);

	if (!section)
		fail_test("there is no section '%s'", name);
	return section;
}

struct elf_symbol linked_symbol(const struct linked *linked, const char *name)
{
	const struct elf_section *table = linked_section(linked, ".symtab");
	struct elf_symbol symbol;
	DIAG(diag);

	for (size_t i = elf_symbol_count(&linked->elf, table); i-- > 0;) {
		ck_assert_int_eq(elf_symbol_at(&linked->elf, table, i, &symbol, &diag), 0);
		if (strcmp(symbol.name, name) == 0)
			return symbol;
	}
	fail_test("there is no symbol '%s'", name);
}

const char *linked_variables(const struct linked *linked, const char *section)
{
	int id = btf__find_by_name_kind(linked->btf, section, BTF_KIND_DATASEC);
	const struct btf_type *type = id > 0 ? btf__type_by_id(linked->btf, id) : NULL;
	const char *text = "";

	for (uint32_t i = 0; type && i < btf_vlen(type); i++) {
		const struct btf_var_secinfo *entry = &btf_var_secinfos(type)[i];

		text = formatted("%s%s %u %u\n", text, btf_name_of(linked->btf, entry->type),
				 entry->offset, entry->size);
	}
	return text;
}
