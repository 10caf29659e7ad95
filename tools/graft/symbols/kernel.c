/* SPDX-License-Identifier: BSD-2-Clause */
/* Kernel frames, by /proc/kallsyms. It is read at the first, and again for a module that is new. */
#include "symbols/symbols.h"

#include <fnmatch.h>
#include <inttypes.h>
#include <search.h>

#include "support/file.h"
#include "support/messages.h"
#include "support/text.h"

struct symbol {
	uint64_t address;
	const char *name, *module;
	bool is_marker;
};

static VECTOR(struct symbol) symbols;

/* Whether it is a bound of a section or of a run of code, which kallsyms lists as a function. */
static bool is_marker(const char *name)
{
	static const char *const patterns[] = {
		"_text",	   "__pi__text",    "__bhi_args_end", "_[se]text",
		"_[se]inittext",   "__*text_start", "__*text_begin",  "__*text_end",
		"__*_thunk_start", "__*_thunk_end", "__init_begin",   "__init_end",
		"__end_entry_*",   "__*_rodata*",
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
	append(&symbols, symbol);
}

static void read_symbols(void)
{
	/* The names of frames point into each. */
	static word_list texts;
	char *text = read_file("/proc/kallsyms", NULL) ?: checked(strdup(""));

	append(&texts, text);
	symbols.count = 0;
	for (char *rest = text, *line; (line = strsep(&rest, "\n"));)
		add_line(line);
	vector_sort(&symbols, compare_addresses);
}

static struct frame frame_by_symbols(uint64_t address)
{
	size_t low = 0, high = symbols.count;

	while (low < high) {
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

/*
 * The module that holds the address now, which the caller frees, or NULL. A line of the file is
 * "NAME SIZE USERS DEPENDENTS STATE START", and the size counts data that may lie elsewhere.
 */
static char *module_at(uint64_t address)
{
	auto_free char *text = read_file("/proc/modules", NULL);
	const char *found = NULL;
	uint64_t start, size, nearest = 0;

	for (char *rest = text, *line; (line = strsep(&rest, "\n"));) {
		if (sscanf(line, "%*s %" SCNu64 " %*s %*s %*s %" SCNx64, &size, &start) != 2 ||
		    address - start >= size || start <= nearest)
			continue;
		nearest = start;
		found = line;
	}
	return found ? text_before(found, " ") : NULL;
}

static bool has_symbols_of(const char *module)
{
	vector_for_each(symbol, &symbols)
		if (text_equal(symbol->module, module))
			return true;
	return false;
}

/* kallsyms lists code that the kernel has generated as if it were in modules of these names. */
static bool is_generated(const char *module)
{
	return text_equal(module, "bpf") || text_after(module, "__builtin__");
}

/* Modules come and go, so the nearest symbol below an address may be another's. */
static struct frame find_frame(uint64_t address)
{
	struct frame frame = frame_by_symbols(address);
	auto_free char *module = NULL;

	if (!symbols.count || (frame.binary && text_equal(frame.binary, "kernel")))
		return frame;
	module = module_at(address);
	if (module && !has_symbols_of(module)) {
		read_symbols();
		frame = frame_by_symbols(address);
	}
	if (frame.binary && (is_generated(frame.binary) || text_equal(frame.binary, module ?: "")))
		return frame;
	return (struct frame){ .offset = address };
}

struct known_frame {
	uint64_t address;
	struct frame frame;
};

static int compare_known(const void *left, const void *right)
{
	return COMPARE(*(const uint64_t *)left, *(const uint64_t *)right);
}

struct frame kernel_frame(uint64_t address)
{
	static void *frames_by_address;
	struct known_frame **known = tfind(&address, &frames_by_address, compare_known), *added;

	if (known)
		return (*known)->frame;
	if (!frames_by_address)
		read_symbols();
	if (!frames_by_address && !symbols.count)
		notice("kernel frames have no names: that takes CAP_SYSLOG, and kernel.kptr_restrict below 2");
	added = checked(malloc(sizeof(*added)));
	*added = (struct known_frame){ address, find_frame(address) };
	checked(tsearch(added, &frames_by_address, compare_known));
	return added->frame;
}
