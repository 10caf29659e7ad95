/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * Standard output, as text or as one JSON object per line. The same calls write both:
 *
 *	pid=7 peer={port=80, tags=[1, 2]}	{"pid":7,"peer":{"port":80,"tags":[1,2]}}
 *
 * Whatever comes from a traced program or a file is escaped in either form.
 */
#pragma once

#include "support/common.h"

void output_start(bool json);
bool output_is_json(void);

/*
 * OUTPUT_CLOSED means that the reader has gone, which is not a failure. OUTPUT_FAILED has been
 * reported already.
 */
enum output_state { OUTPUT_OPEN, OUTPUT_CLOSED, OUTPUT_FAILED };
enum output_state output_flush(void);

/* How many bytes wait for the next flush. */
size_t output_pending(void);

/*
 * Redirects the output into a string, from capture_begin() to capture_end(). Captures can nest.
 * CAPTURE_PLAIN forces text without colour.
 */
struct capture {
	FILE *outer;
	bool was_json, had_colour;
	char *text;
	size_t size;
};

enum capture_style { CAPTURE_AS_IS, CAPTURE_PLAIN };
void capture_begin(struct capture *capture, enum capture_style style);

/* The caller frees the string. */
char *capture_end(struct capture *capture) __attribute__((returns_nonnull));

/* Returns a copy of the text, escaped as by text_name(). The caller frees it. */
char *printable_text(const char *text) __attribute__((returns_nonnull));

void line_begin(void);
void line_end(void);

/*
 * These print nothing in JSON. text_plain() is for the command's own words. text_name() escapes an
 * untrusted name and pads it to `width`, and text_heading() escapes one and makes it bold.
 */
void text_plain(const char *format, ...) printf_like(1, 2);
void text_name(const char *name, int width);
void text_heading(const char *name);

/*
 * Call one of these before each value of a line or struct. json_field() prints the name only in
 * JSON.
 */
void field(const char *name);
void json_field(const char *name);

/* Call this before each value of an array. */
void element(void);

/*
 * A section is an object in JSON. In text it has no brackets, so its fields join those of the line.
 */
enum group { GROUP_STRUCT, GROUP_ARRAY, GROUP_SECTION };
void group_begin(enum group group);
void group_end(void);

void put_unsigned(uint64_t number);
void put_signed(int64_t number);
void put_hex(uint64_t number); /* a plain number in JSON */
void put_duration(uint64_t nanoseconds); /* likewise */
void put_bool(bool truth);
void put_null(void);

/* Prints the fewest digits that distinguish the number from all others of its size. */
void put_float(long double number, size_t size);

/* Prints a quoted string, up to its NUL or to `limit` bytes. */
void put_string(const char *text, size_t limit);

/* Prints a name or an address, which is quoted only in JSON. NULL is printed as by put_null(). */
void put_word(const char *word);
void put_bytes(const void *bytes, size_t size);

/* These print a field and its value in JSON, and nothing in text. */
void json_word(const char *name, const char *word);
void json_unsigned(const char *name, uint64_t number);
