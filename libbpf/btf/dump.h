/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * The state and helpers that the btf_dump__*() functions share. To print types as C, dump_order.c
 * decides the order of definitions, dump_declaration.c spells them, dump_names.c keeps their names
 * apart and dump_padding.c preserves their layout. dump_data.c prints values.
 *
 * The first failure is recorded in the call's diagnostic. From then on nothing is printed and
 * dump_enter() returns NULL, so the recursion unwinds without a check after every word.
 */
#pragma once

#include <string.h>

#include "base/hash.h"
#include "btf/types.h"

enum {
	/* Text goes to the callback in pieces, as callbacks often format into a small buffer. */
	DUMP_PIECE_SIZE = 255,
	DUMP_SPELLINGS = 1024,
	DUMP_SPELLING_SIZE = 26,
	DUMP_DEPTH_LIMIT = 1024,
	/* An anonymous type is printed at each use, so a few records can make endless text. */
	DUMP_STEP_LIMIT = 1 << 22,
};

enum dump_progress { DUMP_NOT_BEGUN, DUMP_UNDER_WAY, DUMP_DONE };

enum { DUMP_SMALL_SIZE = 15 };

/*
 * What the dumper remembers about one type. It takes two bytes, so that the array stays in cache.
 */
struct dump_marks {
	uint8_t settled : 2; /* enum dump_progress: whether the types it embeds are defined */
	uint8_t printed : 2; /* enum dump_progress */
	bool announced : 1; /* it is declared, so other types can mention it */
	bool referenced : 1;
	bool named : 1; /* it has taken its name */
	bool renamed : 1; /* an earlier type has the same name, so this one gets a suffix */
	uint8_t alignment : 4; /* 0 until known */
	uint8_t size : 4; /* 0 until known; sizes over DUMP_SMALL_SIZE are never stored */
};

struct dump_name {
	uint32_t offset; /* not a pointer: strings move when types are added between calls */
	uint32_t hash, uses;
	uint32_t earlier; /* the previous entry of its bucket, counted from 1; or 0 */
};

/* One of C's name spaces. */
struct dump_names {
	VECTOR(struct dump_name) entries;
	struct dump_bucket {
		uint32_t latest; /* entry, counted from 1; or 0 */
		uint32_t filter; /* each of its names sets one bit */
	} * buckets;
	uint32_t bucket_count;
	size_t possible; /* the most names that the types seen so far can add */
};

/*
 * A cache entry with the text of a type that is written entirely before the declared name, such as
 * "const struct file *".
 */
struct dump_spelling {
	uint32_t id; /* 0 if there is none */
	uint8_t length;
	bool tight; /* a name follows it without a space */
	char text[DUMP_SPELLING_SIZE];
};

struct btf_dump {
	const struct btf *btf;
	btf_dump_printf_fn_t print;
	void *context;
	uint32_t pointer_size;

	VECTOR(struct dump_marks) marks; /* by ID */
	struct hash_table ordinals; /* by ID: N for the suffix "___N", which starts at 2 */
	struct dump_names tags, identifiers;
	size_t named_types; /* how many types might need an ordinal */
	uint32_t ready_for; /* the number of types that these tables have room for */
	struct dump_spelling spellings[DUMP_SPELLINGS]; /* by the low bits of the ID */

	/* The call in progress. */
	struct diag *diag;
	unsigned int depth;
	uint64_t steps_left;
	size_t length;
	uint32_t pieces; /* how many have been passed to the callback */
	char piece[DUMP_PIECE_SIZE + 1];
};

/* How to spell a declaration. */
struct dump_style {
	int level; /* of indentation */
	bool bare; /* without qualifiers and type tags */
	bool brief; /* without the bodies of anonymous types */
};

/*
 * False for functions, variables, sections and declaration tags, which have IDs but are not types.
 */
static inline bool dump_is_c_type(const struct btf_type *type)
{
	return !btf_is_func(type) && !btf_is_var(type) && !btf_is_datasec(type) &&
	       !btf_is_decl_tag(type);
}

/* dump.c */

/* Fails for a bad ID. Otherwise it makes room for any types added since the last call. */
int dump_prepare(struct btf_dump *dump, uint32_t id);

static inline bool dump_is_ready(const struct btf_dump *dump, uint32_t id)
{
	return dump->ready_for == btf_count(dump->btf) && id < dump->ready_for;
}

/* Starts a call about type `id`. */
static inline int dump_begin(struct btf_dump *dump, uint32_t id, struct diag *diag)
{
	dump->diag = diag;
	dump->steps_left = DUMP_STEP_LIMIT;
	return dump_is_ready(dump, id) ? 0 : dump_prepare(dump, id);
}

/* Passes on the remaining text. Returns 0, or the recorded failure with the type's name added. */
int dump_end(struct btf_dump *dump, uint32_t id);

static inline bool dump_failed(const struct btf_dump *dump)
{
	return dump->diag->code != 0;
}

/* Records a failure, unless there is one already. */
#define dump_fail(dump, code, ...)                                                                 \
	((void)(dump_failed(dump) || diag_record((dump)->diag, code, __VA_ARGS__)))

/* Counts a step of work against the limit. False once the call has failed. */
bool dump_step(struct btf_dump *dump);

/* Records why dump_enter() gives NULL. */
void dump_refuse_entry(struct btf_dump *dump, uint32_t id) cold_path;

/* Starts a level of recursion into type `id`. Unless this returns NULL, call dump_leave() later. */
static inline const struct btf_type *dump_enter(struct btf_dump *dump, uint32_t id)
{
	if (id >= dump->marks.count || dump->depth == DUMP_DEPTH_LIMIT || !dump->steps_left ||
	    dump_failed(dump)) {
		dump_refuse_entry(dump, id);
		return NULL;
	}
	dump->steps_left--;
	dump->depth++;
	return btf_type_at(dump->btf, id);
}

static inline void dump_leave(struct btf_dump *dump)
{
	dump->depth--;
}

/* The slow path of dump_bytes(), for text that fills the current piece. */
void dump_bytes_across(struct btf_dump *dump, const char *bytes, size_t size);

static inline void dump_bytes(struct btf_dump *dump, const char *bytes, size_t size)
{
	if (size >= DUMP_PIECE_SIZE - dump->length || dump_failed(dump)) {
		dump_bytes_across(dump, bytes, size);
		return;
	}
	memcpy(dump->piece + dump->length, bytes, size);
	dump->length += size;
}

/*
 * Prints the first `size` bytes of an array of `whole` bytes. It copies the whole array, because
 * the compiler inlines a copy of constant size.
 */
static inline void dump_start_of(struct btf_dump *dump, const char *array, size_t whole,
				 size_t size)
{
	if (whole >= DUMP_PIECE_SIZE - dump->length || dump_failed(dump)) {
		dump_bytes_across(dump, array, size);
		return;
	}
	memcpy(dump->piece + dump->length, array, whole);
	dump->length += size;
}

void dump_unsigned(struct btf_dump *dump, uint64_t number);
void dump_signed(struct btf_dump *dump, int64_t number);

/* Prints with a format. Each use calls the callback, so this is for rare cases. */
void dump_format(struct btf_dump *dump, const char *format, ...) printf_like(2, 3);

static inline void dump_text(struct btf_dump *dump, const char *text)
{
	dump_bytes(dump, text, strlen(text));
}

/* Ends the line and indents the next. */
static inline void dump_new_line(struct btf_dump *dump, int level)
{
	/* Deeper levels are not indented any further. */
	static const char deepest[16] = "\n\t\t\t\t\t\t\t\t\t\t\t\t\t";

	dump_start_of(dump, deepest, sizeof(deepest),
		      MIN(1 + (size_t)MAX(level, 0), strlen(deepest)));
}

/* dump_names.c */

/* Makes room for `names->possible` names. Returns 0 or -ENOMEM. */
int dump_names_reserve(struct dump_names *names);
void dump_names_free(struct dump_names *names);

/* Gives the type its ordinal among the types of its name, unless it has one. */
void dump_claim_name(struct btf_dump *dump, uint32_t id, const struct btf_type *type);

/* Both add "___2", "___3" and so on to a name that has been taken. */
void dump_type_name(struct btf_dump *dump, uint32_t id, const struct btf_type *type);
void dump_enumerator_name(struct btf_dump *dump, uint32_t offset);

/* dump_declaration.c */

/* Declares `name`, which may be empty, to be of type `id`. */
void dump_declaration(struct btf_dump *dump, uint32_t id, const char *name,
		      struct dump_style style);

/* "struct NAME", and the like for a union, an enum or a forward declaration. */
void dump_tag(struct btf_dump *dump, uint32_t id, const struct btf_type *type);

/* The definition of a struct, union, enum or typedef, without the semicolon. */
void dump_definition(struct btf_dump *dump, uint32_t id, const struct btf_type *type,
		     struct dump_style style);

/* Prints a number as a C constant with the signedness and width of this enum. */
void dump_enum_constant(struct btf_dump *dump, const struct btf_type *type, uint64_t value);

/* dump_padding.c */

/* Tracks where a compiler would put the members of a struct, while they are printed. */
struct dump_layout {
	const struct btf_type *type;
	uint64_t end; /* in bits, of what has been printed */
	uint32_t alignment;
	int level;
	bool packed;
	bool after_bit_field;
};

struct dump_layout dump_layout_of(struct btf_dump *dump, const struct btf_type *type, int level);

/* Each prints the unnamed bit-fields that it takes to reach a member, or the end. */
void dump_pad_to_member(struct btf_dump *dump, struct dump_layout *layout, uint32_t index);
void dump_pad_to_end(struct btf_dump *dump, struct dump_layout *layout);
