/* SPDX-License-Identifier: BSD-2-Clause */
/* Searches depmod's lists in /lib/modules, and the module files that they name. */
#include "kernel/module_files.h"

#include <stdio.h>
#include <sys/utsname.h>

#include "base/file.h"
#include "base/scope.h"
#include "base/text.h"
#include "elf/symbols.h"

/* Keeps a misspelt "snd_..." from opening hundreds of files. */
enum { MODULES_TO_OPEN = 64 };

struct module_search {
	const char *symbol, *name;
	char *module;
	enum module_evidence evidence;
	unsigned int opened;
};

void module_folder_path(char path[PATH_MAX], const char *file)
{
	struct utsname system = {};

	uname(&system);
	snprintf(path, PATH_MAX, "/lib/modules/%s/%s", system.release, file);
}

static bool find_line(const char *file, line_visitor visit, void *context)
{
	char path[PATH_MAX];

	module_folder_path(path, file);
	return file_for_each_line(path, visit, context) > 0;
}

/* From "kernel/net/a-b.ko.xz: DEPENDENCIES" to "a_b". Cuts the line down to the file. */
static void name_of_entry(char *line, char module[MODULE_NAME_SIZE])
{
	*strchrnul(line, ':') = '\0';
	text_copy(module, MODULE_NAME_SIZE, basename(line));
	*strchrnul(module, '.') = '\0';
	for (char *dash = module; (dash = strchr(dash, '-'));)
		*dash = '_';
}

bool module_is_loaded(const char *module)
{
	char path[PATH_MAX];

	snprintf(path, sizeof(path), "/sys/module/%s/initstate", module);
	return access(path, F_OK) == 0;
}

struct file_search {
	const char *module;
	char *file;
};

static int is_entry_of(char *line, size_t length maybe_unused, void *context)
{
	const struct file_search *search = context;
	char module[MODULE_NAME_SIZE];

	name_of_entry(line, module);
	if (!text_equal(module, search->module))
		return 0;
	text_copy(search->file, PATH_MAX, line);
	return 1;
}

int module_find_file(const char *module, char file[PATH_MAX])
{
	char list[PATH_MAX];
	int found;

	module_folder_path(list, "modules.dep");
	found = file_for_each_line(list, is_entry_of, &(struct file_search){ module, file });
	return is_shortage(found) ? found : found > 0;
}

bool module_is_installed(const char *module)
{
	char file[PATH_MAX];

	return module_find_file(module, file) > 0;
}

/* "alias symbol:NAME MODULE" */
static int try_export(char *line, size_t length maybe_unused, void *context)
{
	struct module_search *search = context;
	const char *rest = text_after(text_after(line, "alias symbol:") ?: "", search->symbol);

	if (!rest || *rest != ' ' || module_is_loaded(rest + 1))
		return 0;
	text_copy(search->module, MODULE_NAME_SIZE, rest + 1);
	return 1;
}

static int is_definition_of(const struct versioned_symbol *symbol, void *name)
{
	return symbol->elf.section != SHN_UNDEF && text_equal(symbol->elf.name, name);
}

static bool file_defines(const char *file, const char *symbol)
{
	scoped(elf_file_close) struct elf_file module = {};
	char path[PATH_MAX];
	DIAG(ignored);

	module_folder_path(path, file);
	return !elf_file_open(&module, path, &ignored) &&
	       elf_for_each_symbol(&module, SHT_SYMTAB, is_definition_of, (void *)symbol,
				   &ignored) > 0;
}

static bool starts_with_words(const char *name, const char *words, size_t length)
{
	return strncmp(name, words, length) == 0 && name[length] == '_';
}

static bool shares_first_word(const char *name, const char *module)
{
	for (size_t length; *module; module += length + (module[length] == '_')) {
		length = strcspn(module, "_");
		if (starts_with_words(name, module, length))
			return true;
	}
	return false;
}

/*
 * Scores how likely a function is to be in a module: "veth_xmit" fits veth well, and "htb_enqueue"
 * fits sch_htb less well.
 */
static size_t likeness(const char *name, const char *module)
{
	const char *tail = strchr(module, '_');

	if (starts_with_words(name, module, strlen(module)))
		return 1 + strlen(module);
	return tail && starts_with_words(name, tail + 1, strlen(tail + 1));
}

/* A compressed module is not opened, so it can be judged only by its name. */
static int try_entry(char *line, size_t length maybe_unused, void *context)
{
	struct module_search *search = context;
	char module[MODULE_NAME_SIZE];

	name_of_entry(line, module);
	if (!shares_first_word(search->name, module) || module_is_loaded(module))
		return 0;
	if (text_ends_with(line, ".ko") && search->opened++ < MODULES_TO_OPEN) {
		if (!file_defines(line, search->symbol))
			return 0;
		search->evidence = MODULE_CERTAIN;
	} else if (likeness(search->name, module) > likeness(search->name, search->module)) {
		search->evidence = MODULE_LIKELY;
	} else {
		return 0;
	}
	text_copy(search->module, MODULE_NAME_SIZE, module);
	return search->evidence == MODULE_CERTAIN;
}

enum module_evidence module_guess_unloaded(const char *symbol, const char *name,
					   char module[MODULE_NAME_SIZE])
{
	struct module_search search = { .symbol = symbol, .name = name, .module = module };

	module[0] = '\0';
	if (find_line("modules.symbols", try_export, &search))
		return MODULE_CERTAIN;
	search.name += strspn(name, "_");
	find_line("modules.dep", try_entry, &search);
	return search.evidence;
}
