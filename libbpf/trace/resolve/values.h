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

struct value_source {
	const struct value_operations *operations;
	struct resolver *resolver;
	const struct draft *draft; /* NULL at a tracepoint */
	const struct tracepoint *tracepoint;
	uint32_t data_limit; /* the most bytes of one string or array */
};

extern const struct value_operations draft_values;

/*
 * What became of each request over all sites. A request that some site understands is only flagged
 * at the others; one that none understands is an error.
 */
struct value_outcomes {
	struct {
		bool understood;
		const struct diag *mistake; /* the first */
	} of[GRAFT_MAX_VALUES];
};

int site_fill_values(const struct value_source *source, const struct resolution *resolution,
		     struct graft_site *site, struct value_outcomes *outcomes);

/* Fails for a request that no site understood. */
int values_check(const struct specification *specification, const struct value_outcomes *outcomes,
		 struct diag *diag);

/* A variable, or a part of one. */
struct operand {
	struct variable variable; /* its type is the part's */
	uint64_t bit_offset;
	uint32_t bit_size; /* 0 unless it is a bit-field */
	const char *name; /* the last field or the variable, which can hint at a format */
};

/* Finds what an expression stands for at a site. */
int operand_find(const struct value_source *source, const struct node *node,
		 struct operand *operand, struct diag *diag);

/* Its first `size` bytes, up to 8, or its bits if it is a bit-field; widened to 64 bits. */
const struct expression *operand_read(const struct operand *operand, uint64_t size, bool is_signed,
				      struct arena *arena);
const struct expression *operand_address(const struct operand *operand, struct arena *arena);

/* Sets all of `*value` but its name and location, from the operand's type or from the cast. */
int value_from_operand(const struct value_source *source, struct operand *operand,
		       const struct cast *cast, struct graft_value *value, struct diag *diag);

/* The names that a tracepoint's own format gives to a field's numbers, if any. 0 or -ENOMEM. */
int tracepoint_name_numbers(const char *print_format, const char *field, struct arena *arena,
			    struct graft_value *value);
