/* SPDX-License-Identifier: BSD-2-Clause */
/* Works out why a program or shared library has no function of some name. */
#include "elf/functions.h"

#include <stdio.h>

#include "base/suggest.h"
#include "base/text.h"

struct clues {
	char name[SUGGESTION_SIZE]; /* without its version */
	char mangled[SUGGESTION_SIZE + 8]; /* LENGTH + NAME, as in a mangled C++ or Rust symbol */
	size_t length;
	struct suggestion nearest;
	const char *other_version, *clone, *mangled_match;
	bool unversioned, imported, is_data;
};

static void note_namesake(struct clues *clues, const struct versioned_symbol *symbol,
			  bool is_function)
{
	if (symbol->elf.section == SHN_UNDEF)
		clues->imported = true;
	else if (!is_function)
		clues->is_data = true;
	else if (!symbol->version)
		clues->unversioned = true;
	else if (!clues->other_version || !symbol->superseded)
		clues->other_version = symbol->version;
}

static int gather(const struct versioned_symbol *symbol, void *context)
{
	bool is_function = symbol->elf.type == STT_FUNC || symbol->elf.type == STT_GNU_IFUNC;
	const char *name = symbol->elf.name;
	struct clues *clues = context;
	const char *rest = text_after(name, clues->name);

	if (rest && symbol->name_length == clues->length) {
		note_namesake(clues, symbol, is_function);
	} else if (is_function && symbol->elf.section != SHN_UNDEF) {
		if (rest && *rest == '.' && !strstr(rest, ".cold"))
			clues->clone = name;
		else if (name[0] == '_' && strstr(name, clues->mangled))
			clues->mangled_match = name;
		suggestion_consider(&clues->nearest, name);
	}
	return 0;
}

static int explain_absence(struct binary *binary, const struct clues *clues, struct diag *diag)
{
	DIAG(ignored);

	diag_because(diag,
		     is_glob(clues->name) ? "no function matches" : "it has no such function");
	if (binary->kept.fault)
		return diag_because(diag, "%s", binary->kept.fault);
	diag_suggest(diag, &clues->nearest);
	if (clues->nearest.best[0] || elf_section_of_type(&binary->elf, SHT_SYMTAB) ||
	    debug_file_open(&binary->debug, &binary->elf, &ignored) != -ENOENT)
		return diag->code;
	return diag_hint(diag, "the file is stripped, so install its debug symbols (%s)",
			 binary->debug.absence);
}

int binary_explain_missing(struct binary *binary, const char *name, struct diag *diag)
{
	const char *path = binary->location.name;
	struct clues clues = {};

	symbol_split_version(name, &clues.length);
	text_copy_n(clues.name, sizeof(clues.name), name, clues.length);
	snprintf(clues.mangled, sizeof(clues.mangled), "%hu%s", (unsigned short)clues.length,
		 clues.name);
	clues.nearest = suggestion_for(clues.name);
	for (enum symbol_source source = 0; source < SYMBOL_SOURCE_COUNT; source++)
		binary_for_each_symbol(binary, source, gather, &clues, diag);

	diag_fail(diag, -ENOENT, "cannot probe '%s' in '%s'", name, path);
	if (clues.other_version)
		return diag_because(diag, "it has no such version; did you mean '%s@%s'?",
				    clues.name, clues.other_version);
	if (clues.unversioned)
		return diag_because(diag, "the function has no versions; did you mean '%s'?",
				    clues.name);
	if (clues.imported)
		return diag_because(
			diag, "it only calls that function; probe the library that defines it");
	if (clues.is_data)
		return diag_because(diag, "that symbol is not a function");
	if (clues.clone)
		return diag_because(
			diag,
			"the compiler left only the clone '%s'; SEC(\"exec=%s;e=%s\") follows clones",
			clues.clone, path, clues.name);
	if (clues.mangled_match)
		return diag_because(diag, "its names are mangled; did you mean '%s'?",
				    clues.mangled_match);
	return explain_absence(binary, &clues, diag);
}
