/* SPDX-License-Identifier: BSD-2-Clause */
/* The kernel's tracepoints, as tracefs describes them. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "base/arena.h"
#include "base/diag.h"

/*
 * Returns the ID that perf_event_open() takes. The message for -ENOENT suggests the most similar
 * tracepoint.
 */
int tracepoint_id(const char *group, const char *name, struct diag *diag);

/* A result other than 0 ends the walk and is returned. */
typedef int (*tracepoint_visitor)(const char *group, const char *name, void *context);
int tracepoint_for_each(tracepoint_visitor visit, void *context, struct diag *diag);

enum tracepoint_storage {
	TRACEPOINT_SCALAR,
	TRACEPOINT_ARRAY, /* the elements are in the record */
	/*
	 * The field has a length in its upper 16 bits and an offset in its lower 16. The offset
	 * counts from the record's start for DATA_LOC, and from the field's end for REL_LOC.
	 */
	TRACEPOINT_DATA_LOC,
	TRACEPOINT_REL_LOC,
};

struct tracepoint_field {
	const char *name;
	const char *type; /* the C type, or that of an array's elements: "const char *", "__u8" */
	uint32_t offset, size;
	enum tracepoint_storage storage;
	bool is_signed;
	bool is_common; /* in the header of every record, which a program cannot read */
};

struct tracepoint_format {
	uint32_t id;
	struct tracepoint_field *fields;
	size_t field_count;
	const char *print; /* how the kernel prints a record, in C; or "" */
};

/* Everything in the result is allocated from `arena`. */
int tracepoint_format_read(const char *group, const char *name, struct arena *arena,
			   struct tracepoint_format *format, struct diag *diag);
int tracepoint_format_parse(const char *text, struct arena *arena, struct tracepoint_format *format,
			    struct diag *diag);

/* Adds to a recorded failure why there is no such tracepoint. `group` is NULL for a raw one. */
int tracepoint_explain_missing(struct diag *diag, const char *group, const char *name) cold_path;
