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

/* A reader that has gone is no failure. A failure has been reported. */
enum output_state { OUTPUT_OPEN, OUTPUT_CLOSED, OUTPUT_FAILED };
enum output_state output_flush(void);

/* How many bytes wait for the next flush. */
size_t output_pending(void);

/* Turns what is written from now on into a string, perhaps as text without colour. They nest. */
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

/* A copy, which the caller frees, that is escaped as text_name() does it. */
char *printable_text(const char *text) __attribute__((returns_nonnull));

void line_begin(void);
void line_end(void);

/* Only in text: the command's own words, a foreign name padded to `width`, and one in bold. */
void text_plain(const char *format, ...) printf_like(1, 2);
void text_name(const char *name, int width);
void text_heading(const char *name);

/* Comes before each value in a line or struct. json_field() names it only in JSON. */
void field(const char *name);
void json_field(const char *name);

/* Comes before each value in an array. */
void element(void);

/* A section is a struct in JSON, and in text its fields stand with the line's. */
enum group { GROUP_STRUCT, GROUP_ARRAY, GROUP_SECTION };
void group_begin(enum group group);
void group_end(void);

void put_unsigned(uint64_t number);
void put_signed(int64_t number);
void put_hex(uint64_t number); /* a plain number in JSON */
void put_duration(uint64_t nanoseconds); /* likewise */
void put_bool(bool truth);
void put_null(void);

/* With as few digits as tell it from every other number of its size. */
void put_float(long double number, size_t size);

/* Up to a terminator or `limit` bytes, in quotes. */
void put_string(const char *text, size_t limit);

/* A name or an address: without quotes in text. NULL is put_null(). */
void put_word(const char *word);
void put_bytes(const void *bytes, size_t size);

/* Only in JSON: a field and its value. */
void json_word(const char *name, const char *word);
void json_unsigned(const char *name, uint64_t number);
