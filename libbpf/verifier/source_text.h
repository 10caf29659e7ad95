/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * Reads names out of a line of C. BTF gives each instruction the text of its line and the column of
 * its expression, so this works without DWARF. An expression that is not simple enough to parse
 * gets an empty name.
 */
#pragma once

#include <bpf/graft.h>
#include <ctype.h>

static inline bool is_word_character(char c)
{
	return isalnum((unsigned char)c) || c == '_';
}

/* A short string that is returned by value. It is empty if the name is unknown. */
struct name {
	char text[64];
};

struct name name_from(const char *text);

/*
 * A load or store as the source writes it. "event->name[i]" has the pointer "event", the array
 * "event->name" and the index "i".
 */
struct written_access {
	struct name whole, pointer;
	struct name array, index;
};

struct written_access source_access(const struct graft_line *line);

/* Does the same for what an argument such as "&event->name[i]" points to. */
struct written_access source_pointee(const char *argument);

/* Whether the line has a '<' or '>' other than in "->", as a range check does. */
bool source_compares(const struct graft_line *line);

/*
 * Returns what the line compares with the end of a packet, whose variable is `end`, or "" if that
 * is unknown. Of several such comparisons, only one at the column counts.
 */
struct name source_compared_with_end(const struct graft_line *line, const char *end);

/* Whether the text uses a variable of this name, as opposed to a member or a longer name. */
bool source_uses(const char *text, const char *variable);

bool source_opens_loop(const struct graft_line *line);

/* The name of the function or macro that is called at the column. */
struct name source_call(const struct graft_line *line);

/*
 * Whether `word` is how the source calls `callee`. A kfunc such as bpf_obj_new_impl() is called
 * through a macro that lacks the suffix.
 */
bool is_written_as(const char *callee, const char *word);

/* The variable that the expression at the column is assigned to. */
struct name source_assignee(const struct graft_line *line);

/*
 * Returns an argument, counted from 1, if the column is at a call of `callee`. Most casts are
 * removed.
 */
struct name source_argument(const struct graft_line *line, const char *callee, int number);
