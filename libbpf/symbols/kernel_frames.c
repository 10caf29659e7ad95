/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * Names the frames of kernel call chains. kallsyms is read for the first frame, and read again when
 * a frame lies in a module or a BPF program that was loaded since.
 */
#include <inttypes.h>
#include <stdio.h>

#include "base/file.h"
#include "base/log.h"
#include "base/text.h"
#include "kernel/jitted.h"
#include "kernel/module_files.h"
#include "kernel/traceable.h"
#include "symbols/symbolizer.h"

#define VMLINUX "kernel"

/*
 * Whether the symbol only marks the start or end of a region of code. kallsyms lists such bounds
 * like functions.
 */
static bool is_bound(const char *name)
{
	static const char *const patterns[] = {
		"_text",       "__pi__text",	  "__bhi_args_end", "_stext",
		"_etext",      "_?inittext",	  "__*text_start",  "__*text_begin",
		"__*text_end", "__*_thunk_start", "__*_thunk_end",  "__init_begin",
		"__init_end",  "__end_entry_*",	  "__*_rodata*",
	};

	for (size_t i = 0; name[0] == '_' && i < ARRAY_SIZE(patterns); i++)
		if (glob_matches(patterns[i], name))
			return true;
	return false;
}

static int list_symbol(const struct kernel_symbol *symbol, void *context)
{
	struct graft_symbolizer *symbolizer = context;
	struct arena *arena = &symbolizer->catalog.arena;
	__auto_type symbols = &symbolizer->kernel.symbols;
	const char *last_module =
		symbols->count ? symbols->items[symbols->count - 1].module : VMLINUX;
	const char *module = symbol->module ?: VMLINUX;
	struct listed_symbol listed = { symbol->address, .line = symbols->count };

	if (!symbol->address || !kernel_symbol_is_code(symbol->type))
		return 0;
	listed.module = text_equal(module, last_module) ? last_module : arena_strdup(arena, module);
	if (symbol->module || !is_bound(symbol->name)) {
		listed.name = arena_copy(arena, symbol->name, symbol->name_length);
		if (!listed.name)
			return diag_no_memory(symbolizer->catalog.diag);
	}
	return !listed.module || vector_push(symbols, listed)
		       ? diag_no_memory(symbolizer->catalog.diag)
		       : 0;
}

/*
 * Of several names for one address, the last after sorting is used. That is the one that kallsyms
 * lists last, not counting bounds.
 */
static int compare_symbols(const void *a, const void *b)
{
	const struct listed_symbol *left = a, *right = b;

	return COMPARE(left->address, right->address)
		       ?: COMPARE(left->name != NULL, right->name != NULL) ?: COMPARE(left->line, right->line);
}

static int read_symbols(struct graft_symbolizer *symbolizer)
{
	struct kernel_names *names = &symbolizer->kernel;
	int err;

	names->symbols.count = 0;
	names->newest_program = jitted_newest_program();
	err = kallsyms_for_each(KALLSYMS_PATH, list_symbol, symbolizer, symbolizer->catalog.diag);
	names->is_read = !is_shortage(err);
	if (!names->is_read)
		return err;
	vector_sort(&names->symbols, compare_symbols);
	if (!names->symbols.count)
		log_info(
			"kernel frames have no names: that takes CAP_SYSLOG, and kernel.kptr_restrict below 2");
	return 0;
}

static struct graft_frame frame_by_symbols(const struct kernel_names *names, uint64_t address)
{
	const struct listed_symbol *symbols = names->symbols.items;
	size_t after = PARTITION_POINT(i, names->symbols.count, symbols[i].address <= address);
	bool vmlinux_goes_on =
		after < names->symbols.count && text_equal(symbols[after].module, VMLINUX);

	if (!after || !symbols[after - 1].name ||
	    (text_equal(symbols[after - 1].module, VMLINUX) && !vmlinux_goes_on))
		return (struct graft_frame){ .offset = address };
	return (struct graft_frame){ .function = symbols[after - 1].name,
				     .offset = address - symbols[after - 1].address,
				     .binary = symbols[after - 1].module };
}

struct module_search {
	uint64_t address, nearest;
	char name[MODULE_NAME_SIZE];
};

/*
 * Parses "NAME SIZE USERS DEPENDENTS STATE START". The size includes data that may be allocated
 * elsewhere, so ranges can overlap, and the nearest start wins.
 */
static int consider_module(char *line, size_t length maybe_unused, void *context)
{
	struct module_search *search = context;
	uint64_t start, size;

	if (sscanf(line, "%*s %" SCNu64 " %*s %*s %*s %" SCNx64, &size, &start) == 2 &&
	    search->address - start < size && start > search->nearest) {
		search->nearest = start;
		text_copy_n(search->name, sizeof(search->name), line, strcspn(line, " "));
	}
	return 0;
}

static bool has_symbols_of(const struct kernel_names *names, const char *module)
{
	vector_for_each(symbol, &names->symbols)
		if (text_equal(symbol->module, module))
			return true;
	return false;
}

/*
 * Checks a frame that is in neither vmlinux nor a module. A BPF program's extent is known exactly.
 * Other generated code, such as a trampoline, takes at most a page.
 */
static int look_up_generated(struct graft_symbolizer *symbolizer, uint64_t address,
			     struct graft_frame *frame)
{
	struct kernel_names *names = &symbolizer->kernel;
	struct jitted_function function;
	int found = jitted_function_at(address, &function);
	bool is_right;

	if (found < 0)
		return diag_system(symbolizer->catalog.diag, found, "cannot list the BPF programs");
	if (found && function.program > names->newest_program) {
		if (read_symbols(symbolizer))
			return symbolizer->catalog.diag->code;
		*frame = frame_by_symbols(names, address);
	}
	if (found)
		is_right = frame->offset == address - function.start;
	else
		is_right = frame->function && kernel_module_is_generated(frame->binary) &&
			   !text_starts_with(frame->function, "bpf_prog_") &&
			   frame->offset < (uint64_t)getpagesize();
	if (!is_right)
		*frame = (struct graft_frame){ .offset = address };
	return 0;
}

/*
 * Modules and BPF programs come and go, so outside vmlinux the nearest symbol below an address may
 * belong to other code, and must be checked.
 */
static int look_up(struct graft_symbolizer *symbolizer, uint64_t address, struct graft_frame *frame)
{
	struct kernel_names *names = &symbolizer->kernel;
	struct module_search module = { .address = address };
	int err;

	*frame = frame_by_symbols(names, address);
	if (!names->symbols.count || (frame->binary && text_equal(frame->binary, VMLINUX)))
		return 0;
	err = file_for_each_line("/proc/modules", consider_module, &module);
	if (is_shortage(err))
		return diag_system(symbolizer->catalog.diag, err, "cannot list the modules");
	if (*module.name && !has_symbols_of(names, module.name) && read_symbols(symbolizer))
		return symbolizer->catalog.diag->code;
	*frame = frame_by_symbols(names, address);
	if (frame->binary && text_equal(frame->binary, module.name))
		return 0;
	return look_up_generated(symbolizer, address, frame);
}

int kernel_frame_find(struct graft_symbolizer *symbolizer, uint64_t address,
		      struct graft_frame *frame)
{
	struct kernel_names *names = &symbolizer->kernel;

	hash_table_for_each(match, &names->known_index, hash_number(address)) {
		*frame = names->known.items[match.value].frame;
		if (names->known.items[match.value].address == address)
			return 0;
	}
	if ((!names->is_read && read_symbols(symbolizer)) || look_up(symbolizer, address, frame))
		return symbolizer->catalog.diag->code;
	if (vector_push(&names->known, (struct known_frame){ address, *frame }) ||
	    hash_table_add(&names->known_index, hash_number(address), names->known.count - 1))
		return diag_no_memory(symbolizer->catalog.diag);
	return 0;
}
