/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * Resolves the global variables in USDT arguments. The arguments are stored as text, which the
 * linker does not relocate, so a global appears by name. It is looked up in the symbol table and
 * then addressed relative to the program counter, which works wherever the file is loaded.
 */
#include "attach/usdt_globals.h"

#include "elf/functions.h"

/* At most this many variables with one name are examined. */
enum { NAMESAKE_LIMIT = 64 };

struct reading {
	struct usdt_globals *globals;
	uint32_t source;
	struct diag *diag;
};

static int add_variable(struct usdt_globals *globals, const struct versioned_symbol *symbol,
			struct usdt_symbol variable)
{
	uint32_t *first =
		name_table_find_n(&globals->by_name, symbol->elf.name, symbol->name_length);
	uint32_t index = globals->variables.count;

	variable.namesake = first ? *first + 1 : 0;
	if (vector_push(&globals->variables, variable))
		return -ENOMEM;
	if (!first)
		return name_table_add_n(&globals->by_name, symbol->elf.name, symbol->name_length,
					index);
	*first = index;
	return 0;
}

/*
 * In a symbol table, the local symbols of each source file follow an STT_FILE symbol, so counting
 * those numbers the source files.
 */
static int note_symbol(const struct versioned_symbol *symbol, void *context)
{
	struct reading *reading = context;
	bool is_local = symbol->elf.binding == STB_LOCAL;
	struct usdt_symbol entry = { symbol->elf.value, symbol->elf.size,
				     .source = is_local ? reading->source : 0 };
	int err = 0;

	if (symbol->elf.type == STT_FILE)
		reading->source++;
	else if (symbol->elf.type == STT_FUNC && is_local)
		err = vector_push(&reading->globals->static_functions, entry);
	else if (symbol->elf.section != SHN_UNDEF &&
		 (symbol->elf.type == STT_OBJECT || symbol->elf.type == STT_NOTYPE))
		err = add_variable(reading->globals, symbol, entry);
	return err ? diag_no_memory(reading->diag) : 0;
}

static int compare_addresses(const void *a, const void *b)
{
	return COMPARE(((const struct usdt_symbol *)a)->address,
		       ((const struct usdt_symbol *)b)->address);
}

static int read_symbols(struct usdt_globals *globals, struct diag *diag)
{
	static const enum symbol_source order[] = { SYMBOLS_STATIC, SYMBOLS_DEBUG_FILE,
						    SYMBOLS_DYNAMIC };
	struct reading reading = { globals, 1, diag };

	for (size_t i = 0; i < ARRAY_SIZE(order) && !globals->variables.count; i++)
		if (binary_for_each_symbol(globals->binary, order[i], note_symbol, &reading, diag))
			return diag->code;
	vector_sort(&globals->static_functions, compare_addresses);
	globals->is_read = true;
	return 0;
}

/*
 * Returns the number of the source file whose code is at `address`, or 0. The symbol table shows
 * this only for static functions.
 */
static uint32_t source_at(const struct usdt_globals *globals, uint64_t address)
{
	const struct usdt_symbol *all = globals->static_functions.items;
	size_t after =
		PARTITION_POINT(i, globals->static_functions.count, all[i].address <= address);

	return after && address - all[after - 1].address < all[after - 1].size
		       ? all[after - 1].source
		       : 0;
}

/*
 * Sets `*address` and returns NULL, or returns why the variable cannot be identified. Static
 * variables in different source files can share a name, and then the one in the site's file is
 * chosen.
 */
static const char *find_variable(const struct usdt_globals *globals,
				 const struct usdt_argument *argument, uint64_t site,
				 uint64_t *address)
{
	const uint32_t *first =
		name_table_find_n(&globals->by_name, argument->symbol, argument->symbol_length);
	uint32_t source = source_at(globals, site), count = 0;

	if (!first)
		return *argument->symbol == '.' ? "it is at a label that has no symbol"
						: "its variable's symbol is not in the file";
	for (uint32_t next = *first + 1; next && count++ < NAMESAKE_LIMIT;) {
		const struct usdt_symbol *variable = &globals->variables.items[next - 1];

		*address = variable->address;
		if (source && variable->source == source)
			return NULL;
		next = variable->namesake;
	}
	return count == 1 ? NULL : "several variables have its name";
}

/* Resolves the argument's reference. Returns NULL, or the reason why it cannot be read. */
static const char *place_argument(const struct usdt_globals *globals,
				  struct usdt_argument *argument, uint64_t site)
{
	enum { LOW_12_BITS = 0xfff };
	const struct machine_register *pc = register_program_counter(architecture_of_host());
	uint64_t address = 0;
	const char *obstacle =
		argument->symbol ? find_variable(globals, argument, site, &address) : NULL;

	if (obstacle)
		return obstacle;
	if (argument->reference != USDT_FROM_SITE && argument->reference != USDT_IN_PAGE &&
	    globals->binary->elf.header.e_type != ET_EXEC)
		return "it has a fixed address in a file that has none";
	argument->value += address;
	if (argument->reference == USDT_IN_PAGE)
		argument->value &= LOW_12_BITS;
	if (argument->reference == USDT_FROM_SITE || argument->reference == USDT_WITHOUT_BASE) {
		argument->base = pc->offset;
		argument->value -= site;
	}
	return NULL;
}

int usdt_site_arguments(struct usdt_globals *globals, const struct usdt_site *site,
			struct usdt_arguments *arguments, struct diag *diag)
{
	uint64_t address = binary_address_at(globals->binary, site->offset);
	const struct elf_file *file = &globals->binary->elf;

	if (usdt_parse_arguments(site->arguments,
				 architecture_of_program(file->header.e_machine, file->is_64_bit),
				 arguments, diag))
		return diag->code;
	for (size_t i = 0; i < arguments->count; i++) {
		struct usdt_argument *argument = &arguments->items[i];

		if (!argument->reference)
			continue;
		if (argument->symbol && !globals->is_read && read_symbols(globals, diag))
			return diag->code;
		argument->obstacle = place_argument(globals, argument, address);
	}
	return 0;
}

void usdt_globals_release(struct usdt_globals *globals)
{
	vector_free(&globals->variables);
	vector_free(&globals->static_functions);
	name_table_free(&globals->by_name);
}
