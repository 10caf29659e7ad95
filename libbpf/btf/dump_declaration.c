/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * Spells types in C, for definitions and for btf_dump__emit_type_decl().
 *
 * A C declaration wraps its name, as in `int (*name[3])(void)`. BTF has a chain of types that runs
 * from the name outward: array, pointer, function, int. So the text to the left of the name is
 * printed on the way back from the end of the chain, and the text to the right by following the
 * chain forward.
 */
#include "btf/dump.h"

#include "base/options.h"
#include "base/text.h"
#include "btf/kinds.h"

struct declarator {
	struct btf_dump *dump;
	struct dump_style style;
	bool named;
	bool tight; /* what comes next needs no space before it */
	bool has_right_part; /* the chain has an array or a function */
	bool has_body; /* it ends in an anonymous type */
};

/* What comes before a type in the chain, on the side of the name. That decides the parentheses. */
enum nearer { NEARER_NAME, NEARER_ARRAY, NEARER_OTHER };

static void print_members(struct btf_dump *dump, const struct btf_type *type,
			  struct dump_style style)
{
	struct dump_layout layout = dump_layout_of(dump, type, ++style.level);
	const struct btf_member *members = btf_members(type);

	dump_text(dump, " {");
	for (uint32_t i = 0; i < btf_vlen(type) && !dump_failed(dump); i++) {
		uint32_t width = btf_member_bitfield_size(type, i);

		dump_pad_to_member(dump, &layout, i);
		dump_new_line(dump, style.level);
		dump_declaration(dump, members[i].type, btf_name(dump->btf, members[i].name_off),
				 style);
		if (width) {
			dump_text(dump, ": ");
			dump_unsigned(dump, width);
		}
		dump_text(dump, ";");
	}
	dump_pad_to_end(dump, &layout);
	if (btf_vlen(type) || type->size)
		dump_new_line(dump, style.level - 1);
	dump_text(dump, layout.packed ? "} __attribute__((packed))" : "}");
}

void dump_enum_constant(struct btf_dump *dump, const struct btf_type *type, uint64_t value)
{
	bool is_signed = btf_kflag(type);

	if (is_signed)
		dump_signed(dump, (int64_t)value);
	else
		dump_unsigned(dump, value);
	if (btf_is_enum64(type))
		dump_text(dump, is_signed ? "LL" : "ULL");
}

static void print_enumerators(struct btf_dump *dump, const struct btf_type *type, int level)
{
	bool widened = false; /* by a value that does not fit 32 bits */

	dump_text(dump, " {");
	for (uint32_t i = 0; i < btf_vlen(type) && dump_step(dump); i++) {
		uint64_t value = btf_enumerator_value(type, i);

		if (btf_is_enum64(type))
			widened |= value > UINT32_MAX;
		else if (!btf_kflag(type))
			value = (uint32_t)value;
		dump_new_line(dump, level + 1);
		dump_enumerator_name(dump, btf_enumerator_name_off(type, i));
		dump_text(dump, " = ");
		dump_enum_constant(dump, type, value);
		dump_text(dump, ",");
	}
	dump_new_line(dump, level);
	dump_text(dump, "}");
	if (type->size == 1)
		dump_text(dump, " __attribute__((mode(byte)))");
	else if (type->size == 8 && dump->pointer_size == 8 && !widened)
		dump_text(dump, " __attribute__((mode(word)))");
}

void dump_tag(struct btf_dump *dump, uint32_t id, const struct btf_type *type)
{
	if (btf_is_any_enum(type))
		dump_text(dump, "enum");
	else if (btf_declared_kind(type) == BTF_KIND_STRUCT)
		dump_text(dump, "struct");
	else
		dump_text(dump, btf_kind_name(btf_declared_kind(type)));
	if (type->name_off) {
		dump_text(dump, " ");
		dump_type_name(dump, id, type);
	}
}

static bool is_derived(const struct btf_type *type)
{
	return btf_is_ptr(type) || btf_is_array(type) || btf_is_func_proto(type);
}

static uint32_t next_in_chain(const struct btf_type *type)
{
	return btf_is_array(type) ? btf_array(type)->type : type->type;
}

static void print_qualifier(struct declarator *declarator, const struct btf_type *type)
{
	struct btf_dump *dump = declarator->dump;

	if (btf_is_type_tag(type)) {
		/* With kind_flag set, the tag's text is an arbitrary attribute. */
		dump_text(dump,
			  btf_kflag(type) ? "__attribute__((" : "__attribute__((btf_type_tag(\"");
		dump_text(dump, btf_name(dump->btf, type->name_off));
		dump_text(dump, btf_kflag(type) ? "))" : "\")))");
	} else if (btf_is_const(type)) {
		dump_text(dump, "const");
	} else {
		dump_text(dump, btf_is_volatile(type) ? "volatile" : "restrict");
	}
	declarator->tight = false;
}

/* Which of a run of qualifiers to print, and on which side of what they qualify. */
enum placing { KEYWORDS_BEFORE, TAGS_AFTER, ALL_AFTER };

/* Prints the qualifiers that start at `id`, last first. The caller has ruled out a cycle. */
static void print_qualifiers(struct declarator *declarator, uint32_t id, enum placing placing)
{
	const struct btf_type *type = btf_type_at(declarator->dump->btf, id);

	if (declarator->style.bare || !btf_is_mod(type))
		return;
	print_qualifiers(declarator, type->type, placing);
	if (placing != ALL_AFTER && btf_is_type_tag(type) != (placing == TAGS_AFTER))
		return;
	if (placing != KEYWORDS_BEFORE)
		dump_text(declarator->dump, " ");
	print_qualifier(declarator, type);
	if (placing == KEYWORDS_BEFORE)
		dump_text(declarator->dump, " ");
}

/* As dump_enter(), for the first type from `*id` on that is not a qualifier. */
static inline const struct btf_type *enter_unqualified(struct btf_dump *dump, uint32_t *id)
{
	for (int length = 0; length <= BTF_CHAIN_LIMIT; length++) {
		const struct btf_type *type = dump_enter(dump, *id);

		if (!type || !btf_is_mod(type))
			return type;
		dump_leave(dump);
		*id = type->type;
	}
	dump_fail(dump, -ELOOP, "the qualifiers at type %u form a cycle, or are more than %d", *id,
		  BTF_CHAIN_LIMIT);
	return NULL;
}

/* Prints the type at the end of the chain, such as "int" or "struct file". */
static void print_specifier(struct btf_dump *dump, uint32_t id, const struct btf_type *type,
			    struct dump_style style)
{
	switch (btf_kind(type)) {
	case BTF_KIND_UNKN:
		dump_text(dump, "void");
		break;
	case BTF_KIND_INT:
	case BTF_KIND_FLOAT:
		dump_text(dump, btf_name(dump->btf, type->name_off));
		break;
	case BTF_KIND_TYPEDEF:
		dump_type_name(dump, id, type);
		break;
	default:
		if (!type->name_off && !style.brief)
			dump_definition(dump, id, type, style);
		else if (!type->name_off && btf_is_any_enum(type))
			dump_text(dump, "enum ");
		else
			dump_tag(dump, id, type);
	}
}

static bool needs_parentheses(const struct btf_type *type, enum nearer nearer)
{
	return btf_is_array(type) ? nearer == NEARER_OTHER
				  : btf_is_func_proto(type) && nearer != NEARER_NAME;
}

static enum nearer as_nearer(const struct btf_type *type)
{
	return btf_is_array(type) ? NEARER_ARRAY : NEARER_OTHER;
}

/* C has no qualified arrays or functions; compilers repeat an element's qualifiers there. */
static void print_left_of_derived(struct declarator *declarator, uint32_t qualified,
				  const struct btf_type *type, enum nearer nearer)
{
	struct btf_dump *dump = declarator->dump;

	declarator->has_right_part |= !btf_is_ptr(type);
	if (btf_is_ptr(type)) {
		if (!declarator->tight)
			dump_text(dump, " ");
		dump_text(dump, "*");
		declarator->tight = true;
		print_qualifiers(declarator, qualified, ALL_AFTER);
	} else if (nearer != NEARER_NAME) {
		if (btf_is_func_proto(type) || (declarator->named && !declarator->tight))
			dump_text(dump, " ");
		if (needs_parentheses(type, nearer))
			dump_text(dump, "(");
		declarator->tight = true;
	}
}

/* Returns false if the chain ends in something that cannot be spelt. */
static bool print_left(struct declarator *declarator, uint32_t qualified, enum nearer nearer)
{
	struct btf_dump *dump = declarator->dump;
	uint32_t id = qualified;
	const struct btf_type *type = enter_unqualified(dump, &id);
	bool spelt;

	if (!type)
		return false;
	if (is_derived(type)) {
		spelt = print_left(declarator, next_in_chain(type), as_nearer(type));
		if (spelt)
			print_left_of_derived(declarator, qualified, type, nearer);
	} else {
		spelt = dump_is_c_type(type);
		if (spelt) {
			if (qualified != id)
				print_qualifiers(declarator, qualified, KEYWORDS_BEFORE);
			declarator->has_body = id && !type->name_off;
			print_specifier(dump, id, type, declarator->style);
			if (qualified != id)
				print_qualifiers(declarator, qualified, TAGS_AFTER);
		}
	}
	dump_leave(dump);
	return spelt;
}

static void print_parameters(struct btf_dump *dump, const struct btf_type *type,
			     struct dump_style style)
{
	const struct btf_param *parameters = btf_params(type);
	uint32_t count = btf_vlen(type);

	/* A last parameter of type void means "...", which C does not allow alone. */
	if (count == 0 || (count == 1 && !parameters[0].type)) {
		dump_text(dump, "(void)");
		return;
	}
	for (uint32_t i = 0; i < count && !dump_failed(dump); i++) {
		dump_text(dump, i ? ", " : "(");
		if (i == count - 1 && !parameters[i].type)
			dump_text(dump, "...");
		else
			dump_declaration(dump, parameters[i].type,
					 btf_name(dump->btf, parameters[i].name_off), style);
	}
	dump_text(dump, ")");
}

static void print_right(struct declarator *declarator, uint32_t id)
{
	struct btf_dump *dump = declarator->dump;
	enum nearer nearer = NEARER_NAME;
	const struct btf_type *type;

	while ((type = enter_unqualified(dump, &id))) {
		if (needs_parentheses(type, nearer))
			dump_text(dump, ")");
		if (btf_is_array(type)) {
			dump_text(dump, "[");
			dump_unsigned(dump, btf_array(type)->nelems);
			dump_text(dump, "]");
		} else if (btf_is_func_proto(type)) {
			print_parameters(dump, type, declarator->style);
		}
		dump_leave(dump);
		if (!is_derived(type))
			return;
		nearer = as_nearer(type);
		id = next_in_chain(type);
	}
}

/*
 * Caches the text from `start` on, if it is all in the current piece and is the same at each use.
 */
static void keep_spelling(const struct declarator *declarator, uint32_t id, size_t start,
			  uint32_t pieces)
{
	struct btf_dump *dump = declarator->dump;
	struct dump_spelling *spelling = &dump->spellings[id % DUMP_SPELLINGS];

	if (declarator->style.bare || declarator->has_right_part || declarator->has_body ||
	    dump->pieces != pieces || dump->length - start > DUMP_SPELLING_SIZE ||
	    dump_failed(dump))
		return;
	spelling->id = id;
	spelling->length = dump->length - start;
	spelling->tight = declarator->tight;
	memcpy(spelling->text, dump->piece + start, spelling->length);
}

/* Prints all that precedes the name. If that returns true, the name and the right part follow. */
static inline bool open_declarator(struct declarator *declarator, uint32_t id)
{
	struct btf_dump *dump = declarator->dump;
	const struct dump_spelling *spelling = &dump->spellings[id % DUMP_SPELLINGS];
	uint32_t pieces = dump->pieces;
	size_t start = dump->length;

	if (spelling->id == id && id && !declarator->style.bare) {
		dump_start_of(dump, spelling->text, sizeof(spelling->text), spelling->length);
		declarator->tight = spelling->tight;
	} else if (print_left(declarator, id, NEARER_NAME)) {
		keep_spelling(declarator, id, start, pieces);
	} else {
		return false;
	}
	dump_start_of(dump, " ", 1, declarator->named && !declarator->tight);
	return true;
}

void dump_declaration(struct btf_dump *dump, uint32_t id, const char *name, struct dump_style style)
{
	struct declarator declarator = { .dump = dump, .style = style, .named = *name != '\0' };

	if (!open_declarator(&declarator, id))
		return;
	if (declarator.named)
		dump_text(dump, name);
	if (declarator.has_right_part)
		print_right(&declarator, id);
}

static void print_typedef(struct btf_dump *dump, uint32_t id, const struct btf_type *type,
			  struct dump_style style)
{
	struct declarator declarator = { .dump = dump, .style = style, .named = type->name_off };

	dump_text(dump, "typedef ");
	/* Old versions of GCC emit this typedef without its target type. */
	if (!type->type && text_equal(btf_name(dump->btf, type->name_off), "__gnuc_va_list")) {
		dump_text(dump, "__builtin_va_list ");
		dump_type_name(dump, id, type);
		return;
	}
	dump_claim_name(dump, id, type);
	if (!open_declarator(&declarator, type->type))
		return;
	dump_type_name(dump, id, type);
	if (declarator.has_right_part)
		print_right(&declarator, type->type);
}

void dump_definition(struct btf_dump *dump, uint32_t id, const struct btf_type *type,
		     struct dump_style style)
{
	if (btf_is_typedef(type)) {
		print_typedef(dump, id, type, style);
		return;
	}
	dump_tag(dump, id, type);
	if (btf_is_composite(type))
		print_members(dump, type, style);
	else if (btf_is_any_enum(type) && btf_vlen(type))
		print_enumerators(dump, type, style.level);
}

static int declare(struct btf_dump *dump, uint32_t id,
		   const struct btf_dump_emit_type_decl_opts *given, struct diag *diag)
{
	struct btf_dump_emit_type_decl_opts options;
	int err = options_read(&options, given, strip_mods, diag) ?: dump_begin(dump, id, diag);

	if (err)
		return err;
	dump_declaration(dump, id, options.field_name ?: "",
			 (struct dump_style){ .level = MIN(options.indent_level, DUMP_DEPTH_LIMIT),
					      .bare = options.strip_mods });
	return dump_end(dump, id);
}

int btf_dump__emit_type_decl(struct btf_dump *d, __u32 id,
			     const struct btf_dump_emit_type_decl_opts *opts)
{
	DIAG(diag);

	return diag_result(&diag, declare(d, id, opts, &diag));
}
