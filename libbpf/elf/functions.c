/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * Looks up functions in the symbol tables of a binary. All the names of one call are found in a
 * single pass over each table, and later tables are read only while a name is still missing.
 */
#include "elf/functions.h"

#include <stdio.h>

#include "base/distinct.h"
#include "base/hash.h"
#include "base/log.h"
#include "base/process.h"
#include "base/text.h"
#include "elf/kept_symbols.h"

struct function_walk {
	const struct binary *binary;
	binary_function_visitor visit;
	void *context;
	bool takes_all_parts;
};

bool symbol_is_untyped_part(const struct elf_symbol *symbol)
{
	const char *name = symbol->name;

	return symbol->type == STT_NOTYPE && symbol->size &&
	       (text_ends_with(name, ".cold") || text_ends_with(name, ".eh") ||
		strstr(name, ".__part."));
}

static int visit_if_function(const struct versioned_symbol *symbol, void *context)
{
	const struct function_walk *walk = context;
	struct binary_function function = {
		.name = symbol->elf.name,
		.name_length = symbol->name_length,
		.version = symbol->version,
		.address = symbol->elf.value,
		.size = symbol->elf.size,
		.weak = symbol->elf.binding == STB_WEAK,
		.superseded = symbol->superseded,
		.indirect = symbol->elf.type == STT_GNU_IFUNC,
	};
	bool is_wanted = symbol->elf.type == STT_FUNC || function.indirect ||
			 (walk->takes_all_parts && symbol_is_untyped_part(&symbol->elf));

	if (!is_wanted || symbol->elf.section == SHN_UNDEF ||
	    !binary_file_offset(walk->binary, function.address, &function.offset))
		return 0;
	return walk->visit(&function, walk->context);
}

int binary_for_each_symbol(struct binary *binary, enum symbol_source source, symbol_visitor visit,
			   void *context, struct diag *diag)
{
	uint32_t table_type = source == SYMBOLS_DYNAMIC ? SHT_DYNSYM : SHT_SYMTAB;
	int err;

	if (source == SYMBOLS_KEPT)
		return binary_for_each_kept_symbol(binary, visit, context, diag);
	if (source != SYMBOLS_DEBUG_FILE)
		return elf_for_each_symbol(&binary->elf, table_type, visit, context, diag);
	err = debug_file_open(&binary->debug, &binary->elf, diag);
	if (err)
		return err == -ENOENT ? 0 : err;
	return elf_for_each_symbol(&binary->debug.elf, table_type, visit, context, diag);
}

int binary_for_each_function(struct binary *binary, enum symbol_source source,
			     binary_function_visitor visit, void *context, struct diag *diag)
{
	struct function_walk walk = { binary, visit, .context = context };

	return binary_for_each_symbol(binary, source, visit_if_function, &walk, diag);
}

int binary_for_each_part(struct binary *binary, enum symbol_source source,
			 binary_function_visitor visit, void *context, struct diag *diag)
{
	struct function_walk walk = { binary, visit, context, .takes_all_parts = true };

	return binary_for_each_symbol(binary, source, visit_if_function, &walk, diag);
}

/* One name to look up, and the best function for it so far. */
struct request {
	const char *name, *version;
	size_t name_length;
	struct request *same_name; /* the next request that differs at most in its version */
	struct binary_function best; /* its name is NULL until there is one */
	enum symbol_source source;
	uint64_t rival_offset; /* of another function that matches equally well, or 0 */
	bool has_older_version;
};

struct lookup {
	struct request *requests;
	struct name_table by_name;
	enum symbol_source source;
	size_t missing;
};

static void lookup_release(struct lookup *lookup)
{
	free_at(&lookup->requests);
	name_table_free(&lookup->by_name);
}

static int lookup_start(struct lookup *lookup, const char *const *names, size_t count)
{
	lookup->requests = calloc(count ?: 1, sizeof(*lookup->requests));
	if (!lookup->requests)
		return -ENOMEM;
	for (size_t i = 0; i < count; i++) {
		struct request *request = &lookup->requests[i];
		uint32_t *first;

		request->name = names[i];
		request->version = symbol_split_version(names[i], &request->name_length);
		first = name_table_find_n(&lookup->by_name, names[i], request->name_length);
		if (first) {
			request->same_name = &lookup->requests[*first];
			*first = i;
		} else if (name_table_add_n(&lookup->by_name, names[i], request->name_length, i)) {
			return -ENOMEM;
		}
	}
	lookup->missing = count;
	return 0;
}

static int rank(const struct binary_function *function)
{
	return 2 * !function->superseded + !function->weak;
}

static void weigh(struct request *request, const struct binary_function *function)
{
	if (function->offset != request->best.offset) {
		if (function->superseded != request->best.superseded)
			request->has_older_version = true;
		if (rank(function) == rank(&request->best) && !function->weak)
			request->rival_offset = function->offset;
	}
	if (rank(function) > rank(&request->best)) {
		request->best = *function;
		request->rival_offset = 0;
	}
}

static int offer_function(const struct binary_function *function, void *context)
{
	struct lookup *lookup = context;
	uint32_t *first =
		name_table_find_n(&lookup->by_name, function->name, function->name_length);

	for (struct request *request = first ? &lookup->requests[*first] : NULL; request;
	     request = request->same_name) {
		if (request->version && !text_equal(request->version, function->version ?: ""))
			continue;
		if (!request->best.name) {
			request->best = *function;
			request->source = lookup->source;
			lookup->missing--;
		} else if (request->source == lookup->source) {
			weigh(request, function);
		}
	}
	return 0;
}

/* Checks whether the traced program imports a version of a function other than the default one. */
struct import_check {
	const struct request *request;
	pid_t pid;
	struct diag *diag;
};

static int refuse_older_import(const struct versioned_symbol *symbol, void *context)
{
	const struct import_check *check = context;
	const struct request *request = check->request;
	const char *usual = request->best.version ?: "";

	if (symbol->elf.section != SHN_UNDEF || !symbol->version ||
	    !text_equal(symbol->elf.name, request->name) || text_equal(symbol->version, usual))
		return 0;
	diag_fail(check->diag, -LIBBPF_ERRNO__FORMAT,
		  "cannot probe '%s': process %d calls version %s of it, not only the default",
		  request->name, check->pid, symbol->version);
	return diag_hint(check->diag, "write '%s@%s' or '%s@@%s'", request->name, symbol->version,
			 request->name, usual);
}

static int check_imports(const struct request *request, pid_t pid, struct diag *diag)
{
	scoped(elf_file_close) struct elf_file program = {};
	struct import_check check = { request, pid, diag };
	pid_t thread = process_live_thread(pid);
	char path[32];
	int err;

	if (thread < 0)
		return diag_system(diag, thread, "cannot look into process %d", pid);
	snprintf(path, sizeof(path), "/proc/%d/exe", thread);
	err = elf_file_open(&program, path, diag);
	if (err)
		return is_shortage(err) ? err : 0;
	return elf_for_each_symbol(&program, SHT_DYNSYM, refuse_older_import, &check, diag);
}

/* Turns the outcome of one request into an offset, or into an error that explains it. */
static int settle(struct binary *binary, const struct request *request, pid_t pid, uint64_t *offset,
		  struct diag *diag)
{
	if (!request->best.name)
		return binary_explain_missing(binary, request->name, diag);
	if (request->rival_offset) {
		diag_fail(
			diag, -LIBBPF_ERRNO__FORMAT,
			"cannot probe '%s' in '%s': several functions have that name, at offsets %#llx and %#llx",
			request->name, binary->location.name,
			(unsigned long long)request->best.offset,
			(unsigned long long)request->rival_offset);
		return diag_hint(diag, "attach by offset, or to all with SEC(\"exec=%s;e=%s\")",
				 binary->location.name, request->name);
	}
	if (request->has_older_version && pid > 0 && check_imports(request, pid, diag))
		return diag->code;
	if (request->best.indirect)
		return binary_resolve_indirect(binary, &request->best, offset, diag);
	*offset = request->best.offset;
	return 0;
}

int binary_find_functions(struct binary *binary, const char *const *names, size_t count, pid_t pid,
			  uint64_t *offsets, struct diag *diag)
{
	scoped(lookup_release) struct lookup lookup = {};
	int err = 0;

	if (lookup_start(&lookup, names, count))
		return diag_no_memory(diag);
	for (; !err && lookup.missing && lookup.source < SYMBOL_SOURCE_COUNT; lookup.source++)
		err = binary_for_each_function(binary, lookup.source, offer_function, &lookup,
					       diag);
	for (size_t i = 0; !err && i < count; i++)
		err = settle(binary, &lookup.requests[i], pid, &offsets[i], diag);
	return err;
}

struct match {
	struct binary *binary;
	const char *pattern;
	offset_list *offsets;
	const char *unresolved; /* an indirect function that matched, and had to be left out */
	struct diag *diag;
};

static int collect_match(const struct binary_function *function, void *context)
{
	struct match *match = context;
	uint64_t offset = function->offset;
	int err = 0;

	if (!glob_matches(match->pattern, function->name))
		return 0;
	if (function->indirect)
		err = binary_resolve_indirect(match->binary, function, &offset, match->diag);
	if (err) {
		match->unresolved = function->name;
		return is_shortage(err) ? err : 0;
	}
	return vector_push(match->offsets, offset) ? diag_no_memory(match->diag) : 0;
}

int binary_match_functions(struct binary *binary, const char *pattern, offset_list *offsets,
			   struct diag *diag)
{
	static const enum symbol_source order[] = { SYMBOLS_STATIC, SYMBOLS_DYNAMIC, SYMBOLS_KEPT,
						    SYMBOLS_DEBUG_FILE };
	struct match match = {
		.binary = binary, .pattern = pattern, .offsets = offsets, .diag = diag
	};

	/*
	 * Use the first table that has a match. Kept symbols are always added, since MiniDebugInfo
	 * has only the functions that .dynsym lacks.
	 */
	for (size_t i = 0; i < ARRAY_SIZE(order); i++)
		if ((!offsets->count || order[i] == SYMBOLS_KEPT) &&
		    binary_for_each_function(binary, order[i], collect_match, &match, diag))
			return diag->code;
	if (match.unresolved && !offsets->count)
		return binary_refuse_indirect(binary, match.unresolved, diag);
	if (!offsets->count)
		return binary_explain_missing(binary, pattern, diag);
	if (match.unresolved)
		log_warn(
			"'%s' in '%s' leaves out '%s': it is an indirect function (IFUNC), and the code that it picks cannot be found",
			pattern, binary->location.name, match.unresolved);
	/* Aliases have the same offset, and two probes there would count each call twice. */
	offsets->count =
		sort_distinct(offsets->items, offsets->count, sizeof(uint64_t), compare_u64);
	return 0;
}
