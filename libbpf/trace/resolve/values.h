/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * The interfaces between the files that work out how a value is fetched at a site. A request goes
 * from values.c through operand.c and operators.c, which evaluate its tree, to formats.c and
 * styles.c, which decide how it is copied and printed.
 */
#pragma once

#include "trace/resolve/draft.h"

struct value_source;

/* How one kind of site finds its variables. A failure says why a name means nothing there. */
struct value_operations {
	int (*locate)(const struct value_source *source, const struct node *origin,
		      struct variable *variable, struct diag *diag);
	/* Visits what $params stands for. A visitor's result other than 0 ends the walk. */
	int (*for_each_parameter)(const struct value_source *source, type_part_visitor visit,
				  void *context, struct diag *diag);
};

/* The values that a call's entry must save for its return. Working out the return's adds to it. */
struct call_values {
	const struct value_source *entry;
	const char *obstacle; /* why the two cannot be paired, or NULL */
	struct graft_value values[SAVED_LIMIT];
	size_t count;
	uint32_t size; /* the total size of their slots */
	bool is_needed;
};

/* The site at which values are being worked out, and all that is known about it. */
struct value_source {
	const struct value_operations *operations;
	struct resolver *resolver;
	const struct draft *draft; /* NULL unless the site is a point in code */
	const void *record; /* otherwise, the kind's own data for `operations` */
	const struct graft_site *site;
	struct call_values *call; /* NULL except at a return */
	const struct saved_value *started; /* what the start saved; NULL except at a span's end */
	uint32_t data_limit; /* the most bytes of one string or array */
	enum value_destination destination;
};

/* variables.c: the operations for points in code. */
extern const struct value_operations draft_values;

/*
 * values.c
 */

/*
 * What became of each request, over all sites. If at least one site understands a request, it is
 * merely unknown at the others. If none does, it is an error.
 */
struct value_outcomes {
	struct {
		bool understood;
		const struct diag *mistake; /* the first failure */
	} of[FETCH_LIMIT];
};

/* Sets the site's values, and records in `outcomes` which requests it understood. */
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
	struct variable variable; /* its `type` is that of the part, not of the whole */
	uint64_t bit_offset;
	uint32_t bit_size; /* 0 unless it is a bit-field */
	const char *name; /* the last field or the variable, which can hint at a format */
	const char *text; /* the text of a string that is known at compile time; else NULL */
	/* The finished value, if it has a format already; else NULL. */
	const struct graft_value *model;
	/* It was reached through a reference. The user may still write '->', as for a pointer. */
	bool is_referred_to;
	const struct expression *doubt; /* as in struct number */
};

/* Finds what an expression stands for at a site. A failure has the column of its cause. */
int operand_find(const struct value_source *source, const struct node *node,
		 struct operand *operand, struct diag *diag);

/* Makes an operand of a finished value. If `type` is void, an integer or char array is used. */
int operand_from_value(const struct value_source *source, const struct graft_value *value,
		       struct source_type type, struct operand *operand, struct diag *diag);

/*
 * Reads the operand's first `size` bytes (at most 8), or a bit-field's bits, extended to 64 bits.
 */
const struct expression *operand_read(const struct operand *operand, uint64_t size, bool is_signed,
				      struct arena *arena);
const struct expression *operand_address(const struct operand *operand, struct arena *arena);

/* Completes a type that is only declared, and stores its size, or 0 if it has none. */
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
	/*
	 * If it comes from untyped words, such as registers, this is nonzero when one of them may
	 * be a negative number. Otherwise NULL.
	 */
	const struct expression *doubt;
};

/* The value of a number whose magnitude matters. Fetching it fails while it is in doubt. */
const struct expression *number_magnitude(const struct number *number, struct arena *arena);

int number_from_operand(const struct value_source *source, struct operand *operand,
			struct number *number, struct diag *diag);
int number_find(const struct value_source *source, const struct node *node, struct number *number,
		struct diag *diag);
int operand_from_number(const struct value_source *source, struct number number,
			struct operand *operand, struct diag *diag);

/* Evaluates a node of kind NODE_ADDRESS or later. */
int operator_apply(const struct value_source *source, const struct node *node,
		   struct operand *result, struct diag *diag);

/*
 * strings.c
 */

/*
 * If ==, != or ~ compares strings, stores an expression for whether they match, and returns 1.
 * Returns 0 if the operands are not strings, or a negative errno.
 */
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
 * caller.c
 */

/* Finds the address that $caller stands for, or fails if the site cannot know it. */
int caller_find(const struct value_source *source, const struct expression **address,
		struct diag *diag);

/*
 * goroutines.c
 */

/* Outside Go code, the goroutine is $tid and the stack is empty. */
int go_fact_find(const struct value_source *source, enum go_fact fact, struct operand *operand,
		 struct diag *diag);

/* A goroutine's stack, as an earlier hit saw it, and where its top is now. */
struct moved_stack {
	const struct expression *old_top, *old_size, *top;
};

/* If the pointer pointed into the old stack, the result points to the same depth in the new one. */
const struct expression *go_follow_pointer(struct moved_stack stack,
					   const struct expression *pointer, struct arena *arena);

/* Makes a span's key that points into a goroutine's stack independent of where that stack is. */
int go_steady_key(const struct value_source *source, struct graft_value *key, struct diag *diag);

/*
 * pairs.c
 */

/*
 * These find $start() and $latency. They refer to the span that ends at this site if there is one,
 * and otherwise to the call that returns here.
 */
int start_find(const struct value_source *source, const struct node *node, struct operand *operand,
	       struct diag *diag);
int latency_find(const struct value_source *source, const struct expression **latency,
		 struct diag *diag);

/* Makes the call's entry save a variable, and changes `*variable` to refer to the saved copy. */
int call_save_variable(const struct value_source *source, struct variable *variable,
		       struct diag *diag);

/*
 * type_names.c
 */

int type_new(const struct value_source *source, struct type_facts facts, struct source_type *type,
	     struct diag *diag);
int integer_type(const struct value_source *source, uint64_t size, bool is_signed,
		 struct source_type *type, struct diag *diag);

/* The type of a value whose real type is unknown, such as a register: a word, shown in hex. */
int word_type(const struct value_source *source, struct source_type *type, struct diag *diag);
bool type_is_word(struct source_type type);

/*
 * Parses a type as C spells it. `loosely` is for a tracepoint's format: an unknown name then gives
 * void, and a struct is not looked up until one of its fields is needed.
 */
int type_from_text(const struct value_source *source, const char *text, bool loosely,
		   struct source_type *type, struct diag *diag);

/* Looks up NULL, an errno or one of the target's enumerators. Returns 1, 0 or a negative errno. */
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
 * Works out one request. Sets all of `*value` except its name and location, and sets `*type` to the
 * operand's type, or to void if the request has a ":TYPE".
 */
int value_find(const struct value_source *source, const struct value_request *request,
	       struct graft_value *value, struct source_type *type, struct diag *diag);

/*
 * styles.c
 */

/* Chooses how to print a value of this operand's type for people. Returns 0 or -ENOMEM. */
int value_set_style(const struct value_source *source, const struct operand *operand,
		    struct graft_value *value);

/* Makes a value of a slice's elements. Returns 0 or -ENOMEM. */
int value_set_elements(const struct value_source *source, const struct sequence *slice,
		       struct graft_value *value);

/*
 * Gives a value the names for `type`, which is "errno", "signal" or "syscall". Positive errnos are
 * named too if the variable's `name` contains "err". Returns 0 or -ENOMEM.
 */
int value_name_numbers(struct graft_value *value, const char *type, const char *name,
		       struct arena *arena);

/*
 * field_styles.c
 */

/* Makes a field print as its tracepoint's print format has it. Returns 0 or -ENOMEM. */
int field_set_style(const char *print_format, const char *field, struct arena *arena,
		    struct graft_value *value);
