/* SPDX-License-Identifier: BSD-2-Clause */
/* Targets for what says where to probe: specifications, names, USDT notes and ZIP archives. */
#include <elf.h>

#include "attach/usdt_arguments.h"
#include "attach/usdt_specs.h"
#include "base/cursor.h"
#include "base/scope.h"
#include "elf/zip.h"
#include "fuzz/fuzz.h"
#include "symbols/names/pattern.h"
#include "trace/language/tree.h"

void fuzz_specification(const uint8_t *data, size_t size)
{
	auto_free char *text = fuzz_text(data, size);
	scoped(arena_free) struct arena arena = {};
	struct specification specification;
	DIAG(diag);

	if (specification_parse(&specification, text, &arena, &diag))
		require(diag.code < 0 && diag.failure[0]);
	else
		require(specification.point.function || specification.point.file);
}

/* The input is a symbol, a name and a pattern at once. */
void fuzz_names(const uint8_t *data, size_t size)
{
	auto_free char *text = fuzz_text(data, size);
	const char *patterns[] = { text, "*a*::add(int, *)", "Cart::fmt", "main.(*T).*" };
	struct demangler demangler = {};
	struct source_name name;
	bool is_demangled = demangle(&demangler, text, strlen(text), &name) > 0;

	require(!is_demangled || (name.length && name.length <= strlen(name.text)));
	for (size_t i = 0; i < ARRAY_SIZE(patterns); i++) {
		struct name_pattern pattern;

		name_pattern_init(&pattern, patterns[i]);
		name_matches(&pattern, text, strlen(text));
		if (is_demangled)
			name_matches(&pattern, name.text, name.length);
	}
}

static void read_arguments(const char *text, const struct architecture *architecture)
{
	uint8_t old_spec[USDT_OLD_SPEC_SIZE], spec[USDT_SPEC_SIZE];
	struct usdt_arguments arguments;
	DIAG(diag);

	if (!architecture || usdt_parse_arguments(text, architecture, &arguments, &diag))
		return;
	require(arguments.count <= USDT_ARGUMENT_LIMIT);
	usdt_encode_spec(&arguments, 0, old_spec, sizeof(old_spec), &diag);
	require(usdt_encode_spec(&arguments, 0, spec, sizeof(spec), &diag) == 0);
}

void fuzz_usdt(const uint8_t *data, size_t size)
{
	auto_free char *text = fuzz_text(data, size);

	for (uint16_t machine = 0; machine < EM_NUM; machine++) {
		read_arguments(text, architecture_of_elf(machine, true));
		read_arguments(text, architecture_of_elf(machine, false));
	}
}

/* The seeds have a member of this name. */
void fuzz_zip(const uint8_t *data, size_t size)
{
	struct zip_member member;
	DIAG(diag);

	if (zip_find_member(&(struct zip_archive){ data, size, NULL }, "libbpf.map", &member,
			    &diag) == 0)
		require(range_within(member.offset, member.size, size));
}
