/* SPDX-License-Identifier: BSD-2-Clause */
/* One line for each hit, with its call chain below it, or the chains folded. */
#include "session/hits.h"

#include <ctype.h>
#include <inttypes.h>
#include <search.h>

#include "session/frames.h"
#include "support/messages.h"
#include "support/output.h"
#include "support/text.h"
#include "types/value.h"

enum { COMM_SIZE = 16 };

static struct plain_value value_in(const struct graft_sample *sample, size_t index)
{
	const struct graft_value *value = graft_site__value(sample->site, index);
	enum graft_format format = graft_value__format(value);
	uint64_t number = sample->numbers[index];

	return (struct plain_value){ format, graft_value__size(value), number, sample->data[index],
				     format == GRAFT_FORMAT_ENUM
					     ? graft_value__enum_name(value, number)
					     : NULL };
}

static void put_values(const struct graft_sample *sample)
{
	json_field("values");
	group_begin(GROUP_SECTION);
	for (size_t i = 0; i < graft_site__value_cnt(sample->site); i++) {
		const struct graft_value *value = graft_site__value(sample->site, i);

		field(graft_value__name(value));
		if (sample->failed >> i & 1)
			put_null();
		else
			put_value(value_in(sample, i));
		if (sample->cut >> i & 1)
			text_plain("...");
	}
	group_end();
}

static void put_word_if(bool condition, const char *word)
{
	if (condition) {
		element();
		put_word(word);
	}
}

/* In JSON, the keys of all that is only the start of something longer. */
static void put_cut_list(const struct graft_sample *sample)
{
	if (!output_is_json() ||
	    !(sample->cut || sample->kernel_stack_cut || sample->user_stack_cut))
		return;
	field("cut");
	group_begin(GROUP_ARRAY);
	for (size_t i = 0; i < graft_site__value_cnt(sample->site); i++)
		put_word_if(sample->cut >> i & 1,
			    graft_value__name(graft_site__value(sample->site, i)));
	put_word_if(sample->kernel_stack_cut, "kernel_stack");
	put_word_if(sample->user_stack_cut, "user_stack");
	group_end();
}

static const char *repeated_name(const struct graft_site *site)
{
	for (size_t i = 1; i < graft_site__value_cnt(site); i++) {
		const char *name = graft_value__name(graft_site__value(site, i));

		for (size_t j = 0; j < i; j++)
			if (text_equal(name, graft_value__name(graft_site__value(site, j))))
				return name;
	}
	return NULL;
}

void check_value_names(const struct bpf_program *program)
{
	const char *name = NULL;

	for (size_t i = 0; !name && i < graft_program__site_cnt(program); i++)
		name = repeated_name(graft_program__site(program, i));
	if (name)
		notice("two values of '%s' have the key '%s'; give one another with NAME=",
		       graft_program__event(program), name);
}

static void put_frame(struct graft_frame frame)
{
	if (output_is_json()) {
		element();
		group_begin(GROUP_STRUCT);
		json_word("function", frame.function);
		json_unsigned("offset", frame.offset);
		json_word("binary", frame.binary);
		group_end();
		return;
	}
	text_plain("\n\t");
	if (frame.function)
		text_name(frame.function, 0);
	text_plain("%s0x%llx (", frame.function ? "+" : "", frame.offset);
	text_name(frame.binary ?: "unknown", 0);
	text_plain(")");
}

static void put_stack(const struct graft_sample *sample, const char *name, size_t first,
		      size_t count, bool is_cut)
{
	json_field(name);
	group_begin(output_is_json() ? GROUP_ARRAY : GROUP_SECTION);
	for (size_t i = first; i < first + count; i++)
		put_frame(frame_at(sample, i));
	if (is_cut)
		text_plain("\n\t...");
	group_end();
}

/* The exits of one function are several sites with one name. */
static bool sites_differ(const struct bpf_program *program, const char *name)
{
	size_t count = graft_program__site_cnt(program);

	return count > 1 &&
	       (!text_equal(name, graft_site__name(graft_program__site(program, 0))) ||
		!text_equal(name, graft_site__name(graft_program__site(program, count - 1))));
}

void print_hit(const struct graft_sample *sample, bool with_stacks)
{
	const char *event = graft_program__event(sample->prog),
		   *site = graft_site__name(sample->site);
	char comm[COMM_SIZE + 1] = "";

	strncat(comm, sample->comm, COMM_SIZE);
	line_begin();
	json_word("event", event);
	json_word("site", site);
	json_unsigned("time_ns", sample->time_ns);
	json_unsigned("cpu", sample->cpu);
	json_unsigned("pid", sample->pid);
	json_unsigned("tid", sample->tid);
	json_word("comm", comm);

	text_name(comm, COMM_SIZE - 1);
	text_plain(" %7u [%03u] %5" PRIu64 ".%06u ", sample->tid, sample->cpu,
		   (uint64_t)sample->time_ns / 1000000000,
		   (unsigned int)(sample->time_ns / 1000 % 1000000));
	text_heading(event);
	if (sites_differ(sample->prog, site)) {
		text_plain(" at ");
		text_name(site, 0);
	}
	put_values(sample);
	if (with_stacks) {
		put_stack(sample, "kernel_stack", 0, sample->kernel_stack_cnt,
			  sample->kernel_stack_cut);
		put_stack(sample, "user_stack", sample->kernel_stack_cnt, sample->user_stack_cnt,
			  sample->user_stack_cut);
		text_plain("\n");
	}
	put_cut_list(sample);
	line_end();
}

struct chain {
	char *text;
	uint64_t count;
};

static void *chains;

static int compare_chains(const void *left, const void *right)
{
	return strcmp(((const struct chain *)left)->text, ((const struct chain *)right)->text);
}

/* The format has no escapes, so what would break it becomes an underscore. */
static void fold_name(FILE *stream, const char *name, size_t limit)
{
	for (size_t i = 0; i < limit && name[i]; i++)
		fputc(name[i] == ';' || iscntrl((unsigned char)name[i]) ? '_' : name[i], stream);
}

void fold_hit(const struct graft_sample *sample)
{
	struct chain *chain = checked(calloc(1, sizeof(*chain))), **known;
	size_t size;
	FILE *stream = checked(open_memstream(&chain->text, &size));

	fold_name(stream, sample->comm, COMM_SIZE);
	for (size_t i = sample->kernel_stack_cnt + sample->user_stack_cnt; i--;) {
		if ((sample->user_stack_cut &&
		     i + 1 == sample->kernel_stack_cnt + sample->user_stack_cnt) ||
		    (sample->kernel_stack_cut && i + 1 == sample->kernel_stack_cnt))
			fputs(";[cut]", stream);
		fputc(';', stream);
		fold_name(stream, frame_at(sample, i).function ?: "[unknown]", SIZE_MAX);
	}
	fclose(stream);
	checked(chain->text);
	known = checked(tsearch(chain, &chains, compare_chains));
	(*known)->count++;
	if (*known != chain) {
		free(chain->text);
		free(chain);
	}
}

static void print_chain(const void *node, VISIT visit, int depth maybe_unused)
{
	const struct chain *chain = *(const struct chain *const *)node;

	if (visit == postorder || visit == leaf) {
		text_name(chain->text, 0);
		text_plain(" %" PRIu64 "\n", chain->count);
	}
}

void print_folded(void)
{
	twalk(chains, print_chain);
}
