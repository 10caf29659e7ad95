/* SPDX-License-Identifier: BSD-2-Clause */
/* What libFuzzer calls. It ignores options with two dashes, so --target=NAME chooses the target. */
#include <bpf/libbpf.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "elf/reader.h"
#include "fuzz/fuzz.h"
#include "harness/runner.h"

static const struct {
	const char *option;
	fuzz_target *run;
} targets[] = {
	{ "--target=object", fuzz_object },
	{ "--target=kconfig", fuzz_kconfig },
	{ "--target=linker", fuzz_linker },
	{ "--target=btf", fuzz_btf },
	{ "--target=btf-ext", fuzz_btf_ext },
	{ "--target=specification", fuzz_specification },
	{ "--target=names", fuzz_names },
	{ "--target=usdt", fuzz_usdt },
	{ "--target=zip", fuzz_zip },
	{ "--target=symbols", fuzz_symbols },
	{ "--target=program", fuzz_program },
	{ "--target=linker-cache", fuzz_linker_cache },
	{ "--target=verifier-log", fuzz_verifier_log },
	{ "--target=unwinding", fuzz_unwinding },
	{ "--target=perf-map", fuzz_perf_map },
#ifndef GRAFT_NO_DWARF
	{ "--target=location", fuzz_location },
	{ "--target=line-table", fuzz_line_table },
#endif
};

static fuzz_target *chosen;

struct test_run test_run = { .source_folder = "." };

void fail_at(const char *file, int line, const char *format, ...)
{
	va_list arguments;

	fprintf(stderr, "%s:%d: ", file, line);
	va_start(arguments, format);
	vfprintf(stderr, format, arguments);
	va_end(arguments);
	fputc('\n', stderr);
	abort();
}

const char *fuzz_fixture(const char *name)
{
	static char path[PATH_MAX];

	snprintf(path, sizeof(path), BUILD_FOLDER "/selftests/%.*s/progs%s.bpf.o",
		 (int)strcspn(name, "/"), name, strchrnul(name, '/'));
	return path;
}

char *fuzz_text(const uint8_t *data, size_t size)
{
	char *text = strndup((const char *)data, size);

	require(text);
	return text;
}

/* Messages quote the input, so they are formatted too. */
static int format_message(enum libbpf_print_level level maybe_unused, const char *format,
			  va_list arguments)
{
	return vsnprintf(NULL, 0, format, arguments);
}

int LLVMFuzzerInitialize(const int *argc, char ***argv)
{
	for (int i = 1; i < *argc; i++)
		for (size_t j = 0; j < ARRAY_SIZE(targets); j++)
			if (strcmp((*argv)[i], targets[j].option) == 0)
				chosen = targets[j].run;
	if (!chosen) {
		fprintf(stderr, "Choose one of:\n");
		for (size_t i = 0; i < ARRAY_SIZE(targets); i++)
			fprintf(stderr, "  %s\n", targets[i].option);
		exit(2);
	}
	drop_capabilities();
	unsetenv("DEBUGINFOD_URLS");
	libbpf_set_print(format_message);
	return 0;
}

size_t LLVMFuzzerMutate(uint8_t *data, size_t size, size_t room);

/*
 * Inserting a byte into a program moves all of its sections, and then little of it is read. So most
 * changes are kept within one section.
 */
size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t room, unsigned int seed)
{
	scoped(elf_file_close) struct elf_file file = {};
	const struct elf_section *section;
	DIAG(diag);

	if ((chosen != fuzz_symbols && chosen != fuzz_program) || seed % 8 == 0 ||
	    elf_file_open_memory(&file, data, size, &diag) || !file.section_count)
		return LLVMFuzzerMutate(data, size, room);
	section = elf_section_named(&file, ".debug_info");
	if (!section || chosen != fuzz_program || seed % 2)
		section = &file.sections[seed / 8 % file.section_count];
	if (!section->data || !section->size)
		return LLVMFuzzerMutate(data, size, room);
	LLVMFuzzerMutate(data + section->offset, section->size, section->size);
	return size;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	chosen(data, size);
	return 0;
}
