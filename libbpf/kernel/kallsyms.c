/* SPDX-License-Identifier: BSD-2-Clause */
/* Splits the lines of /proc/kallsyms: "ADDRESS TYPE NAME", and for a module a tab and "[NAME]". */
#include "kernel/kallsyms.h"

#include <stdbool.h>
#include <string.h>

#include "base/file.h"
#include "base/text.h"

struct symbol_walk {
	kernel_symbol_visitor visit;
	void *context;
	size_t line_number;
	int verdict; /* the visitor's */
	bool malformed;
};

/*
 * Each hex digit's value plus one, and 0 for other characters. A table is faster than comparisons,
 * which mispredict on addresses.
 */
static const uint8_t hex_digits[256] = {
	['0'] = 1,  ['1'] = 2,	['2'] = 3,  ['3'] = 4,	['4'] = 5,  ['5'] = 6,
	['6'] = 7,  ['7'] = 8,	['8'] = 9,  ['9'] = 10, ['a'] = 11, ['b'] = 12,
	['c'] = 13, ['d'] = 14, ['e'] = 15, ['f'] = 16,
};

static bool split_line(char *line, size_t length, struct kernel_symbol *symbol)
{
	char *at = line, *end = line + length;
	uint64_t address = 0;

	for (uint8_t digit; (digit = hex_digits[(uint8_t)*at]); at++)
		address = address << 4 | (digit - 1U);
	if (at == line || end - at < 4 || at[0] != ' ' || at[2] != ' ')
		return false;
	*symbol = (struct kernel_symbol){ .address = address, .type = at[1], .name = at + 3 };
	if (end[-1] == ']') {
		char *tab = memrchr(at + 3, '\t', end - (at + 3));

		if (!tab || tab[1] != '[')
			return false;
		end[-1] = *tab = '\0';
		symbol->module = tab + 2;
		end = tab;
	}
	symbol->name_length = end - symbol->name;
	return true;
}

static int visit_line(char *line, size_t length, void *context)
{
	struct symbol_walk *walk = context;
	struct kernel_symbol symbol;

	walk->line_number++;
	if (!split_line(line, length, &symbol)) {
		walk->malformed = true;
		return 1;
	}
	walk->verdict = walk->visit(&symbol, walk->context);
	return walk->verdict != 0;
}

int kallsyms_for_each(const char *path, kernel_symbol_visitor visit, void *context,
		      struct diag *diag)
{
	struct symbol_walk walk = { .visit = visit, .context = context };
	int err = file_for_each_line(path, visit_line, &walk);

	if (err == -ENOENT)
		return diag_fail(diag, err,
				 "cannot read %s: /proc is not mounted, or the kernel was built "
				 "without CONFIG_KALLSYMS",
				 path);
	if (err < 0)
		return diag_system(diag, err, "cannot read %s", path);
	if (walk.malformed)
		return diag_fail(diag, -EINVAL, "cannot read %s: line %zu is not a symbol", path,
				 walk.line_number);
	return walk.verdict;
}

bool kernel_module_is_generated(const char *module)
{
	return text_equal(module, "bpf") || text_starts_with(module, "__builtin__");
}
