/* SPDX-License-Identifier: BSD-2-Clause */
/* From what a specification asks for to how each value is fetched at a site. */
#pragma once

#include "trace/resolve/draft.h"

struct value_source;

/* How a site answers for its variables. A failure says why a name means nothing there. */
struct value_operations {
	int (*locate)(const struct value_source *source, const struct node *origin,
		      struct variable *variable, struct diag *diag);
	/* Visits what $params stands for. A visitor's result other than 0 ends the walk. */
	int (*for_each_parameter)(const struct value_source *source, type_part_visitor visit,
				  void *context, struct diag *diag);
};

/* What a return wants of its call's entry. It grows as the return's values are worked out. */
struct call_values {
	const struct value_source *entry;
	const char *obstacle; /* why the two cannot be paired, or NULL */
	struct graft_value values[SAVED_LIMIT];
	size_t count;
	uint32_t size; /* of their slots */
	bool is_needed;
};

struct value_source {
	const struct value_operations *operations;
	struct resolver *resolver;
	const struct draft *draft; /* NULL but in code */
	const void *record; /* else what the operations go by */
	const struct graft_site *site;
	struct call_values *call; /* NULL but at a return */
	const struct saved_value *started; /* NULL but at a span's end */
	uint32_t data_limit; /* the most bytes of one string or array */
	enum value_destination destination;
};

extern const struct value_operations draft_values;

/*
 * values.c
 */

/*
 * What became of each request over all sites. A request that some site understands is only flagged
 * at the others; one that none understands is an error.
 */
struct value_outcomes {
	struct {
		bool understood;
		const struct diag *mistake; /* the first */
	} of[FETCH_LIMIT];
};

int site_fill_values(const struct value_source *source, const struct resolution *resolution,
		     struct graft_site *site, struct value_outcomes *outcomes);

/* Fails for a request that no site understood. */
int values_check(const struct specification *specification, const struct value_outcomes *outcomes,
		 struct diag *diag);

/*
 * operand.c
 */

/* A variable, a part of one, or the result of an operator. */
struct operand {
	struct variable variable; /* its type is the part's */
	uint64_t bit_offset;
	uint32_t bit_size; /* 0 unless it is a bit-field */
	const char *name; /* the last field or the variable, which can hint at a format */
	const char *text; /* of a string that is known already; else NULL */
	const struct graft_value *model; /* if it has been given a format; else NULL */
	bool is_referred_to; /* it was reached through a reference, which may be written as a
				pointer */
};

/* Finds what an expression stands for at a site. A failure has the column of its cause. */
int operand_find(const struct value_source *source, const struct node *node,
		 struct operand *operand, struct diag *diag);

/* Makes an operand of a value that is finished. `type` may be void, for the plainest that fits. */
int operand_from_value(const struct value_source *source, const struct graft_value *value,
		       struct source_type type, struct operand *operand, struct diag *diag);

/* Its first `size` bytes, up to 8, or its bits if it is a bit-field; widened to 64 bits. */
const struct expression *operand_read(const struct operand *operand, uint64_t size, bool is_signed,
				      struct arena *arena);
const struct expression *operand_address(const struct operand *operand, struct arena *arena);

/* The size of a type, once its definition is found; 0 if it has none. */
int complete_size(const struct value_source *source, struct source_type *type, uint64_t *size,
		  struct diag *diag);

/*
 * operators.c
 */

/* An operand after C's promotions: an int, a long or a pointer, widened to 64 bits by its sign. */
struct number {
	const struct expression *value;
	uint8_t size;
	bool is_signed;
	struct source_type pointer; /* its type, if it is one; else void */
};

int number_from_operand(const struct value_source *source, struct operand *operand,
			struct number *number, struct diag *diag);
int number_find(const struct value_source *source, const struct node *node, struct number *number,
		struct diag *diag);
int operand_from_number(const struct value_source *source, struct number number,
			struct operand *operand, struct diag *diag);

/* For the nodes from NODE_ADDRESS on. */
int operator_apply(const struct value_source *source, const struct node *node,
		   struct operand *result, struct diag *diag);

/*
 * strings.c
 */

/* If ==, != or ~ is about strings, stores whether they agree and returns 1. Else 0 or a failure. */
int strings_compare(const struct value_source *source, enum c_operator operation,
		    struct operand sides[2], const struct expression **truth, struct diag *diag);

/*
 * sequences.c
 */

/* A string or a slice that knows its length. */
struct sequence {
	const struct expression *address, *length;
	struct source_type element;
	bool is_text;
};

bool sequence_find(const struct operand *operand, struct arena *arena, struct sequence *sequence);

/*
 * builtins.c
 */

int builtin_find(const struct value_source *source, const char *name, struct operand *operand,
		 struct diag *diag);

/*
 * pairs.c
 */

/* $start() and $latency: of the span that ends here, or else of the call that returns here. */
int start_find(const struct value_source *source, const struct node *node, struct operand *operand,
	       struct diag *diag);
int latency_find(const struct value_source *source, const struct expression **latency,
		 struct diag *diag);

/* Has a variable of the call's entry saved there, and leaves it as the return finds it. */
int call_save_variable(const struct value_source *source, struct variable *variable,
		       struct diag *diag);

/*
 * type_names.c
 */

int type_new(const struct value_source *source, struct type_facts facts, struct source_type *type,
	     struct diag *diag);
int integer_type(const struct value_source *source, uint64_t size, bool is_signed,
		 struct source_type *type, struct diag *diag);

/* What a register holds: a word that shows in hexadecimal. */
int word_type(const struct value_source *source, struct source_type *type, struct diag *diag);
bool type_is_word(struct source_type type);

/*
 * Reads a type as C spells it. A tracepoint's format is read `loosely`: a name that is not known is
 * void, and a struct is not looked up until its fields are wanted.
 */
int type_from_text(const struct value_source *source, const char *text, bool loosely,
		   struct source_type *type, struct diag *diag);

/* An errno's name, or an enumerator of the target's. Returns 1, 0 or a failure. */
int constant_find(const struct value_source *source, const char *name, struct number *number,
		  struct diag *diag);

/* Whether types are looked up in the DWARF of the site's image, rather than in the kernel's BTF. */
static inline bool has_own_types(const struct value_source *source)
{
	const struct image *image = source->draft ? source->draft->image : NULL;

	return image && image->debug &&
	       (image->kind == IMAGE_USER || source->resolver->catalog.offline);
}

/*
 * formats.c
 */

bool operand_points_to_text(const struct operand *operand);

/* Sets a value's format, size and expression by the operand's type alone. Returns 0 or -ENOMEM. */
int value_set_by_type(struct graft_value *value, struct operand *operand, struct arena *arena);
int value_set_string(struct graft_value *value, const struct operand *operand, struct arena *arena,
		     struct diag *diag);

/*
 * Sets all of `*value` but its name and location, and `*type` to its operand's unless it is cast.
 */
int value_find(const struct value_source *source, const struct value_request *request,
	       struct graft_value *value, struct source_type *type, struct diag *diag);

/*
 * styles.c
 */

/* Says how a person would want a value of this operand's type shown. Returns 0 or -ENOMEM. */
int value_set_style(const struct value_source *source, const struct operand *operand,
		    struct graft_value *value);

/* Makes a value of a slice's elements. Returns 0 or -ENOMEM. */
int value_set_elements(const struct value_source *source, const struct sequence *slice,
		       struct graft_value *value);

/* Names the numbers of the type errno, signal or syscall, for a variable `name`. Returns 0 or
 * -ENOMEM. */
int value_name_numbers(struct graft_value *value, const char *type, const char *name,
		       struct arena *arena);

/*
 * field_styles.c
 */

/* Has a field shown as its tracepoint's print format shows it. Returns 0 or -ENOMEM. */
int field_set_style(const char *print_format, const char *field, struct arena *arena,
		    struct graft_value *value);
