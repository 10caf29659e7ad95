/* SPDX-License-Identifier: BSD-2-Clause */
/* graft show: prints an object's programs, maps and globals, without loading anything. */
#include <fcntl.h>
#include <gelf.h>

#include "support/output.h"
#include "support/signals.h"
#include "support/text.h"
#include "compile/compile.h"
#include "types/globals.h"
#include "types/print.h"
#include "types/typed.h"

struct file_facts {
	const char *byte_order; /* NULL if the file cannot be read again */
	bool has_version;
};

/*
 * Reads the ELF file for what the library does not tell. For an object without a version section,
 * bpf_object__kversion() gives the running kernel's version.
 */
static struct file_facts read_facts(const char *path)
{
	auto_close int fd = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
	Elf *elf = elf_version(EV_CURRENT) ? elf_begin(fd, ELF_C_READ, NULL) : NULL;
	struct file_facts facts = {};
	GElf_Ehdr header;
	GElf_Shdr section;
	size_t names;

	if (elf && gelf_getehdr(elf, &header) && elf_getshdrstrndx(elf, &names) == 0) {
		facts.byte_order = header.e_ident[EI_DATA] == ELFDATA2MSB ? "big" : "little";
		for (Elf_Scn *at = NULL; (at = elf_nextscn(elf, at)) && gelf_getshdr(at, &section);)
			facts.has_version |= text_equal(
				elf_strptr(elf, names, section.sh_name) ?: "", "version");
	}
	elf_end(elf);
	return facts;
}

static void begin_entry(const char *kind, const char *name)
{
	line_begin();
	json_word(kind, name);
	text_plain("%-8s", kind);
	text_heading(name);
}

static void word_field(const char *name, const char *word)
{
	field(name);
	put_word(word);
}

static void number_field(const char *name, uint64_t number)
{
	field(name);
	put_unsigned(number);
}

static void print_object(const struct bpf_object *object, struct file_facts facts)
{
	unsigned int version = bpf_object__kversion(object);
	auto_free char *dotted =
		format_text("%u.%u.%u", version >> 16, version >> 8 & 0xff, version & 0xff);

	begin_entry("object", bpf_object__name(object));
	field("license");
	put_string(graft_object__license(object), SIZE_MAX);
	word_field("version", facts.has_version			      ? dotted
			      : output_is_json() || !facts.byte_order ? NULL
								      : "none");
	word_field("byte_order", facts.byte_order);
	field("btf");
	put_bool(bpf_object__btf(object));
	line_end();
}

static void print_program(const struct bpf_program *program)
{
	begin_entry("program", bpf_program__name(program));
	field("section");
	put_string(bpf_program__section_name(program), SIZE_MAX);
	word_field("type", libbpf_bpf_prog_type_str(bpf_program__type(program)));
	number_field("instructions", bpf_program__insn_cnt(program));
	field("autoload");
	put_bool(bpf_program__autoload(program));
	line_end();
}

static void print_map(const struct bpf_map *map)
{
	begin_entry("map", bpf_map__name(map));
	word_field("type", libbpf_bpf_map_type_str(bpf_map__type(map)));
	number_field("key_size", bpf_map__key_size(map));
	number_field("value_size", bpf_map__value_size(map));
	number_field("max_entries", bpf_map__max_entries(map));
	field("flags");
	put_hex(bpf_map__map_flags(map));
	if (bpf_map__pin_path(map))
		word_field("pin", bpf_map__pin_path(map));
	line_end();
}

/* Returns the value's type as C spells it. The caller frees the string. */
static char *type_name(struct typed value)
{
	LIBBPF_OPTS(btf_dump_emit_type_decl_opts, options, .field_name = "");
	char *text = NULL;
	size_t size;
	FILE *stream = checked(open_memstream(&text, &size));
	struct btf_dump *dump = checked(btf_dump__new(value.btf, print_to_stream, stream, NULL));

	btf_dump__emit_type_decl(dump, value.type_id, &options);
	btf_dump__free(dump);
	fclose(stream);
	return checked(text);
}

static void print_global(const struct global *global)
{
	auto_free char *type = type_name(global->value);

	begin_entry("global", global->name);
	word_field("map", bpf_map__name(global->map));
	field("type");
	put_string(type, SIZE_MAX);
	field("value");
	if (global->value.bytes)
		put_typed(global->value);
	else
		put_null();
	line_end();
}

int show_main(const struct options *options)
{
	/*
	 * Catch signals, so that one that comes while compiling does not leave a temporary
	 * directory behind.
	 */
	auto_close int signal_fd maybe_unused = signals_capture();
	scoped(input_release) struct input input = {};
	auto_vector global_list globals = {};
	struct bpf_object *object = input_open(&input, options);
	struct bpf_program *program;
	struct bpf_map *map;

	if (!object)
		return failure_status(EXIT_FAILURE);
	print_object(object, read_facts(input.object_path));
	input_release(&input);
	signals_restore();
	bpf_object__for_each_program(program, object)
		print_program(program);
	bpf_object__for_each_map(map, object)
		print_map(map);
	list_globals(object, &globals);
	vector_for_each(global, &globals)
		print_global(global);
	bpf_object__close(object);
	return EXIT_SUCCESS;
}
