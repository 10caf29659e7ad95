/* SPDX-License-Identifier: BSD-2-Clause */
/* Kernel frames, by /proc/kallsyms. It is read at the first, when every module in use is loaded. */
#include "symbols/symbols.h"

#include <fnmatch.h>

#include "base/file.h"
#include "base/list.h"
#include "base/messages.h"

struct symbol {
	uint64_t address;
	const char *name, *module;
	bool is_marker;
};

static LIST(struct symbol) symbols;

/* Whether it is a bound of a section or of a run of code, which kallsyms lists as a function. */
static bool is_marker(const char *name)
{
	static const char *const patterns[] = {
		"_text",	 "_[se]text",	"_[se]inittext",   "__*text_start",
		"__*text_begin", "__*text_end", "__*_thunk_start", "__*_thunk_end",
		"__init_begin",	 "__init_end",	"__end_entry_*",   "__*_rodata*",
	};

	for (size_t i = 0; name[0] == '_' && i < ARRAY_SIZE(patterns); i++)
		if (fnmatch(patterns[i], name, 0) == 0)
			return true;
	return false;
}

static int compare_addresses(const void *left, const void *right)
{
	const struct symbol *a = left, *b = right;

	/* Of several names, markers aside, the one that is listed last is the function's own. */
	return COMPARE(a->address, b->address)
		       ?: COMPARE(b->is_marker, a->is_marker) ?: COMPARE(a->name, b->name);
}

/* A line is "ADDRESS TYPE NAME", then perhaps a tab and "[MODULE]". */
static void add_line(char *line)
{
	char *rest, *tab = strchr(line, '\t');
	struct symbol symbol = { .address = strtoull(line, &rest, 16), .module = "kernel" };

	if (!symbol.address || strnlen(rest, 3) < 3 || !strchr("tTwW", rest[1]))
		return;
	if (tab && tab[1] == '[') {
		*tab = *strchrnul(tab + 2, ']') = '\0';
		symbol.module = tab + 2;
	}
	symbol.name = rest + 3;
	symbol.is_marker = !tab && is_marker(symbol.name);
	list_add(&symbols, symbol);
}

static void read_symbols(void)
{
	/* The names point into it. */
	static char *text;

	if (text)
		return;
	text = read_file("/proc/kallsyms", NULL) ?: checked(strdup(""));
	for (char *rest = text, *line; (line = strsep(&rest, "\n"));)
		add_line(line);
	list_sort(&symbols, compare_addresses);
	if (!symbols.count)
		notice("kernel frames have no names: that takes CAP_SYSLOG, and kernel.kptr_restrict below 2");
}

struct frame kernel_frame(uint64_t address)
{
	size_t low = 0, high;

	read_symbols();
	for (high = symbols.count; low < high;) {
		size_t middle = low + (high - low) / 2;

		if (symbols.items[middle].address <= address)
			low = middle + 1;
		else
			high = middle;
	}
	if (!low || symbols.items[low - 1].is_marker)
		return (struct frame){ .offset = address };
	return (struct frame){ symbols.items[low - 1].name,
			       address - symbols.items[low - 1].address,
			       symbols.items[low - 1].module };
}
