/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * Turns call chains into the "folded" lines that flame graph tools read, and adds up equal lines.
 */
#include "session/folded.h"

#include <ctype.h>
#include <inttypes.h>
#include <search.h>

#include "support/output.h"
#include "support/text.h"

enum { COMM_SIZE = 16 };

/* Builds one folded line by capturing the output, and counts its parts. */
struct folder {
	struct capture capture;
	size_t parts;
};

/*
 * Appends one part. The folded format has no escapes, so a ';' or a control character becomes an
 * underscore.
 */
static void fold_name(struct folder *folder, const char *name, size_t limit)
{
	auto_free char *plain = checked(*name ? strndup(name, limit) : strdup("[empty]"));

	for (char *at = plain; *at; at++)
		if (*at == ';' || iscntrl((unsigned char)*at))
			*at = '_';
	text_plain("%s", folder->parts++ ? ";" : "");
	text_name(plain, 0);
}

static void fold_frame(struct folder *folder, const struct shown_frame *frame)
{
	const char *name = frame->function ?: "[unknown]";
	auto_free char *with_line = frame->file ? format_text("%s (%s:%" PRIu32 ")", name,
							      basename(frame->file), frame->line)
						: NULL;

	fold_name(folder, with_line ?: name, SIZE_MAX);
}

static void fold_chain(struct folder *folder, const struct call_chain *chain)
{
	auto_vector frame_list frames = {};

	frames_of(chain, &frames);
	if (chain->is_cut)
		fold_name(folder, "[cut]", SIZE_MAX);
	for (size_t i = frames.count; i--;)
		fold_frame(folder, &frames.items[i]);
}

struct folded_chain fold_hit(const struct graft_sample *sample)
{
	struct call_chain user = user_chain_of(sample), kernel = kernel_chain_of(sample);
	struct folded_chain folded = { .user_from = 1, .weight = 1 };
	struct folder folder = {};

	capture_begin(&folder.capture, CAPTURE_PLAIN);
	fold_name(&folder, sample->comm, COMM_SIZE);
	fold_chain(&folder, &user);
	folded.kernel_from = folder.parts;
	fold_chain(&folder, &kernel);
	folded.text = capture_end(&folder.capture);
	return folded;
}

static void fold_key(struct folder *folder, const struct row *row, size_t index)
{
	const struct graft_value *value = row->values[index];
	auto_free char *text = NULL;
	struct capture capture;

	if (graft_value__format(value) == GRAFT_FORMAT_STRING && row->data[index])
		return fold_name(folder, row->data[index], graft_value__size(value));
	capture_begin(&capture, CAPTURE_PLAIN);
	put_row_value(row, index);
	text = capture_end(&capture);
	fold_name(folder, text, SIZE_MAX);
}

static void fold_chains(struct folder *folder, const struct row *row, enum graft_format format)
{
	struct graft_stack stack;
	struct call_chain chain;

	for (size_t i = 0; i < row->count; i++) {
		if (graft_value__format(row->values[i]) != format)
			continue;
		if (row_chain(row, i, &stack, &chain))
			fold_chain(folder, &chain);
		else
			fold_name(folder, "[unknown]", SIZE_MAX);
	}
}

struct folded_chain fold_row(const struct row *row, int64_t weight)
{
	struct folded_chain folded = { .weight = weight };
	struct folder folder = {};

	capture_begin(&folder.capture, CAPTURE_PLAIN);
	for (size_t i = 0; i < row->count; i++)
		if (!value_is_chain(row->values[i]))
			fold_key(&folder, row, i);
	folded.user_from = folder.parts;
	fold_chains(&folder, row, GRAFT_FORMAT_USER_STACK);
	folded.kernel_from = folder.parts;
	fold_chains(&folder, row, GRAFT_FORMAT_KERNEL_STACK);
	/* A kernel thread has no user frames, and a sample of user code has no kernel frames. */
	if (!folder.parts) {
		fold_name(&folder, "[no frames]", SIZE_MAX);
		folded.user_from = folded.kernel_from = 1;
	}
	folded.text = capture_end(&folder.capture);
	return folded;
}

/* The separator sorts before every other character, or "a.b" would come between "a" and "a;c". */
static int rank(char letter)
{
	return letter == ';' ? 1 : (unsigned char)letter;
}

static int compare_chains(const void *left, const void *right)
{
	const char *a = ((const struct folded_chain *)left)->text;
	const char *b = ((const struct folded_chain *)right)->text;

	for (; *a && *a == *b; a++)
		b++;
	return rank(*a) - rank(*b);
}

void chains_add(struct chain_set *set, const struct folded_chain *chain)
{
	struct folded_chain **known = tfind(chain, &set->tree, compare_chains), *copy;

	if (known) {
		(*known)->weight += chain->weight;
		return;
	}
	copy = checked(malloc(sizeof(*copy)));
	*copy = *chain;
	copy->text = checked(strdup(chain->text));
	checked(tsearch(copy, &set->tree, compare_chains));
}

static void list_chain(const void *node, VISIT visit, void *context)
{
	chain_list *list = context;

	if (visit == postorder || visit == leaf)
		append(list, *(const struct folded_chain *const *)node);
}

void chains_list(const struct chain_set *set, chain_list *list)
{
	twalk_r(set->tree, list_chain, list);
}

void chains_print(const struct chain_set *set)
{
	auto_vector chain_list list = {};

	chains_list(set, &list);
	vector_for_each(chain, &list)
		text_plain("%s %" PRId64 "\n", (*chain)->text, (*chain)->weight);
}

static void free_chain(void *chain)
{
	free(((struct folded_chain *)chain)->text);
	free(chain);
}

void chains_clear(struct chain_set *set)
{
	tdestroy(take(set->tree), free_chain);
}
