/* SPDX-License-Identifier: BSD-2-Clause */
/* Parses the operands of USDT notes, which the compiler wrote in its assembler's syntax. */
#include "attach/usdt_arguments.h"

#include <ctype.h>
#include <elf.h>
#include <stdlib.h>

#include "base/text.h"

#ifndef EM_LOONGARCH
#define EM_LOONGARCH 258
#endif

enum memory_syntax {
	X86, /* 8(%rax), 8(%rax,%rbx,4) and total(%rip) */
	OFFSET_THEN_PARENTHESES, /* 8(sp) */
	BRACKETS, /* [x0, 8] */
	REGISTER_THEN_OFFSET, /* $r3,8 */
};

static const struct syntax {
	uint16_t machine;
	const char *register_mark, *constant_mark;
	enum memory_syntax memory;
} syntaxes[] = {
	{ EM_X86_64, "%", "$", X86 },
	{ EM_386, "%", "$", X86 },
	{ EM_S390, "%", "", OFFSET_THEN_PARENTHESES },
	{ EM_RISCV, "", "", OFFSET_THEN_PARENTHESES },
	{ EM_PPC64, "", "i", OFFSET_THEN_PARENTHESES },
	{ EM_AARCH64, "", "", BRACKETS },
	{ EM_ARM, "", "#", BRACKETS },
	{ EM_LOONGARCH, "$", "", REGISTER_THEN_OFFSET },
};

/*
 * The parser's position. The take_*() functions skip spaces, and return whether they found their
 * token. Those that take several tokens may have advanced when they fail.
 */
struct scanner {
	const char *at;
	const struct syntax *syntax;
	const struct architecture *architecture;
	bool unknown_register;
};

static const char *next_word(const struct scanner *scanner)
{
	return scanner->at + strspn(scanner->at, " \t");
}

static bool take_text(struct scanner *scanner, const char *text)
{
	const char *rest = text_after(next_word(scanner), text);

	scanner->at = rest ?: scanner->at;
	return rest != NULL;
}

static bool take_number(struct scanner *scanner, const char *mark, uint64_t *number)
{
	const char *digits = text_after(next_word(scanner), mark);
	char *end;

	if (!digits || !isdigit((unsigned char)digits[*digits == '-' || *digits == '+']))
		return false;
	*number = strtoull(digits, &end, 0);
	scanner->at = end;
	return true;
}

static bool take_register(struct scanner *scanner, uint16_t *offset)
{
	const char *name = text_after(next_word(scanner), scanner->syntax->register_mark);
	const struct machine_register *found;
	size_t length = 0;

	while (name && isalnum((unsigned char)name[length]))
		length++;
	if (!length)
		return false;
	found = register_named(scanner->architecture, name, length);
	scanner->unknown_register = !found;
	if (!found)
		return false;
	*offset = found->offset;
	scanner->at = name + length;
	return true;
}

static bool take_symbol(struct scanner *scanner, struct usdt_argument *argument)
{
	const char *name = next_word(scanner), *end = name;

	while (isalnum((unsigned char)*end) || (*end && strchr("_.$", *end)) || *end & 0x80)
		end++;
	if (argument->symbol || end == name || isdigit((unsigned char)*name) || *name == '$')
		return false;
	argument->symbol = name;
	argument->symbol_length = end - name;
	argument->reference = USDT_ABSOLUTE;
	scanner->at = end;
	return true;
}

/* Takes a sum of numbers and at most one symbol, as in `8+pair` and `table-4`. */
static bool take_sum(struct scanner *scanner, struct usdt_argument *argument)
{
	do {
		uint64_t number = 0;

		if (!take_number(scanner, "", &number) && !take_symbol(scanner, argument))
			return false;
		argument->value += number;
	} while (*scanner->at == '-' || (*scanner->at == '+' && scanner->at++));
	return true;
}

static bool take_index(struct scanner *scanner, struct usdt_argument *argument)
{
	uint64_t scale = 1;

	argument->operand = USDT_INDEXED;
	if (!take_register(scanner, &argument->index) ||
	    (take_text(scanner, ",") && !take_number(scanner, "", &scale)) ||
	    (scale != 1 && scale != 2 && scale != 4 && scale != 8))
		return false;
	argument->scale_shift = __builtin_ctzll(scale);
	return true;
}

static bool take_offset(struct scanner *scanner, uint64_t *offset)
{
	return take_number(scanner, "#", offset) || take_number(scanner, "", offset);
}

/* An x86 memory operand can contain a symbol, and can omit the base register or both registers. */
static bool take_x86_memory(struct scanner *scanner, struct usdt_argument *argument)
{
	bool has_sum = take_sum(scanner, argument);

	/*
	 * 32-bit code addresses a global relative to the GOT, whose address is in the base
	 * register. The probe addresses it relative to the site instead.
	 */
	if (argument->symbol && take_text(scanner, "@GOTOFF")) {
		argument->reference = USDT_FROM_SITE;
		if (*scanner->at != '(' && !take_sum(scanner, argument))
			return false;
	}
	if (!take_text(scanner, "(")) {
		argument->reference = USDT_WITHOUT_BASE;
		return has_sum;
	}
	if (take_text(scanner, "%rip")) {
		argument->reference = USDT_FROM_SITE;
		return argument->symbol && take_text(scanner, ")");
	}
	if (*scanner->at == ',')
		argument->reference = USDT_WITHOUT_BASE;
	else if (!take_register(scanner, &argument->base))
		return false;
	return (!take_text(scanner, ",") || take_index(scanner, argument)) &&
	       take_text(scanner, ")");
}

static bool take_bracketed_offset(struct scanner *scanner, struct usdt_argument *argument)
{
	if (!take_text(scanner, "#:lo12:") && !take_text(scanner, ":lo12:"))
		return take_offset(scanner, &argument->value);
	if (!take_sum(scanner, argument))
		return false;
	argument->reference = USDT_IN_PAGE;
	return true;
}

static bool take_memory(struct scanner *scanner, struct usdt_argument *argument)
{
	argument->operand = USDT_MEMORY;
	switch (scanner->syntax->memory) {
	case X86:
		return take_x86_memory(scanner, argument);
	case OFFSET_THEN_PARENTHESES:
		take_offset(scanner, &argument->value);
		return take_text(scanner, "(") && take_register(scanner, &argument->base) &&
		       (!take_text(scanner, ",") || take_index(scanner, argument)) &&
		       take_text(scanner, ")");
	case BRACKETS:
		return take_text(scanner, "[") && take_register(scanner, &argument->base) &&
		       (!take_text(scanner, ",") || take_bracketed_offset(scanner, argument)) &&
		       take_text(scanner, "]");
	default:
		return take_register(scanner, &argument->base) && take_text(scanner, ",") &&
		       take_offset(scanner, &argument->value);
	}
}

static bool take_operand(struct scanner *scanner, struct usdt_argument *argument)
{
	const char *start = scanner->at;

	if (take_memory(scanner, argument))
		return true;
	if (scanner->unknown_register)
		return false;
	scanner->at = start;
	*argument = (struct usdt_argument){ .operand = USDT_CONSTANT };
	if (scanner->syntax->memory == X86 && take_text(scanner, "$"))
		return take_sum(scanner, argument);
	if (take_number(scanner, scanner->syntax->constant_mark, &argument->value))
		return true;
	argument->operand = USDT_REGISTER;
	return take_register(scanner, &argument->base);
}

/* Returns the end of an operand, which is the first space outside brackets and parentheses. */
static const char *operand_end(const char *at)
{
	for (bool is_inside = false; *at && (is_inside || !isblank((unsigned char)*at)); at++)
		is_inside = (is_inside || *at == '[' || *at == '(') && *at != ']' && *at != ')';
	return at;
}

static cold_path const char *explain_operand(const struct scanner *scanner, const char *start,
					     const char *end)
{
	if (memmem(start, end - start, "tpoff", strlen("tpoff")))
		return "it is a thread-local variable";
	return scanner->unknown_register ? "it is in a register that a probe cannot see"
					 : "its operand has an unknown form";
}

static bool take_argument(struct scanner *scanner, struct usdt_argument *argument)
{
	bool is_signed = take_text(scanner, "-"), is_float;
	const char *start, *end;
	uint64_t size;

	if (!take_number(scanner, "", &size) || size > UINT32_MAX)
		return false;
	is_float = take_text(scanner, "f");
	if (!take_text(scanner, "@"))
		return false;
	start = scanner->at;
	end = operand_end(start);
	scanner->unknown_register = false;
	if (!take_operand(scanner, argument) || scanner->at != end)
		*argument =
			(struct usdt_argument){ .obstacle = explain_operand(scanner, start, end) };
	scanner->at = end;
	argument->size = size;
	argument->is_signed = is_signed && !is_float;
	argument->is_float = is_float;
	if (argument->operand == USDT_REGISTER && size > scanner->architecture->word_size)
		argument->obstacle = "it is spread over several registers";
	return end != start;
}

int usdt_parse_arguments(const char *text, const struct architecture *architecture,
			 struct usdt_arguments *arguments, struct diag *diag)
{
	struct scanner scanner = { .at = text, .architecture = architecture };

	for (size_t i = 0; architecture && i < ARRAY_SIZE(syntaxes); i++)
		if (syntaxes[i].machine == architecture->elf_machine)
			scanner.syntax = &syntaxes[i];
	for (*arguments = (struct usdt_arguments){}; *next_word(&scanner); arguments->count++) {
		if (!scanner.syntax)
			return diag_fail(diag, -ENOTSUP,
					 "USDT arguments are not supported on this architecture");
		if (arguments->count == USDT_ARGUMENT_LIMIT)
			return diag_fail(diag, -E2BIG, "'%s' has more than %d arguments", text,
					 USDT_ARGUMENT_LIMIT);
		if (!take_argument(&scanner, &arguments->items[arguments->count]))
			return diag_fail(
				diag, -EINVAL,
				"cannot read argument %zu of '%s': it must be SIZE@OPERAND",
				arguments->count + 1, text);
	}
	return 0;
}
