/* SPDX-License-Identifier: BSD-2-Clause */
/* Prints named values and call chains, as text or JSON. types/value.c prints each single format. */
#include "session/values.h"

#include <inttypes.h>
#include <limits.h>

#include "support/output.h"
#include "support/text.h"
#include "types/value.h"

void row_of_sample(struct row *row, const struct graft_sample *sample)
{
	*row = (struct row){ sample->prog,
			     .count = graft_site__value_cnt(sample->site),
			     .numbers = sample->numbers,
			     .data = sample->data,
			     .failed = sample->failed,
			     .cut = sample->cut,
			     .pid = (pid_t)sample->pid };
	for (size_t i = 0; i < row->count; i++)
		row->values[i] = graft_site__value(sample->site, i);
}

void row_of_total(struct row *row, const struct graft_total *total)
{
	*row = (struct row){
		total->prog,	     .count = total->key_cnt, .numbers = total->numbers,
		.data = total->data, .cut = total->cut,	      .pid = (pid_t)total->pid
	};
	for (size_t i = 0; i < row->count; i++)
		row->values[i] = total->keys[i];
}

/* JSON keeps the plain format, so that a number stays a number. Text uses the format for people. */
static enum graft_format shown_format(const struct graft_value *value)
{
	return output_is_json() ? graft_value__format(value) : graft_value__human_format(value);
}

bool program_has_format(const struct bpf_program *program, enum graft_format format)
{
	for (size_t i = 0; i < graft_program__site_cnt(program); i++) {
		const struct graft_site *site = graft_program__site(program, i);

		for (size_t j = 0; j < graft_site__value_cnt(site); j++)
			if (shown_format(graft_site__value(site, j)) == format)
				return true;
	}
	return false;
}

bool row_chain(const struct row *row, size_t index, struct graft_stack *stack,
	       struct call_chain *chain)
{
	const struct graft_value *value = row->values[index];
	bool is_user = graft_value__format(value) == GRAFT_FORMAT_USER_STACK;

	stack->sz = sizeof(*stack);
	if (row->failed >> index & 1 ||
	    graft_program__stack(row->program, value, row->numbers[index], stack))
		return false;
	*chain = (struct call_chain){ is_user ? NULL : stack->kernel, is_user ? stack->user : NULL,
				      stack->cnt, stack->pid, stack->cut };
	return true;
}

static struct plain_value value_in(const struct row *row, size_t index)
{
	const struct graft_value *value = row->values[index];
	enum graft_format format = graft_value__format(value);
	uint64_t number = row->numbers[index];

	return (struct plain_value){ format, graft_value__size(value), number, row->data[index],
				     format == GRAFT_FORMAT_ENUM
					     ? graft_value__enum_name(value, number)
					     : NULL };
}

/* Prints an address in code as FUNCTION+OFFSET. Returns false if it is in no known function. */
static bool put_symbol(enum graft_format format, __u64 address, pid_t pid)
{
	bool is_return = format == GRAFT_FORMAT_RETURN_ADDRESS;
	auto_free char *text = NULL;
	struct graft_frame frame;

	if (format != GRAFT_FORMAT_SYMBOL && !is_return)
		return false;
	frame = frame_at_address(address - is_return, pid);
	if (!frame.function)
		return false;
	frame.offset += is_return;
	text = format_text("%s+0x%llx", frame.function, frame.offset);
	put_word(frame.offset ? text : frame.function);
	return true;
}

/* Prints a value that has a richer form than its plain format. Returns false if it has none. */
static bool put_for_people(const struct row *row, size_t index)
{
	const struct graft_value *value = row->values[index];
	const void *data = row->data[index];
	static char text[4 * PATH_MAX];

	if (put_symbol(shown_format(value), row->numbers[index], row->pid))
		return true;
	if (output_is_json())
		return false;
	if (graft_value__text(value, row->numbers[index], data, text, sizeof(text)))
		put_word(text);
	else if (data && shown_format(value) != graft_value__format(value))
		put_string(data, SIZE_MAX);
	else
		return false;
	return true;
}

void put_row_value(const struct row *row, size_t index)
{
	if (row->failed >> index & 1)
		put_null();
	else if (!put_for_people(row, index))
		put_value(value_in(row, index));
	if (row->cut >> index & 1)
		text_plain("...");
}

static void put_json_frame(const struct shown_frame *frame)
{
	element();
	group_begin(GROUP_STRUCT);
	json_word("function", frame->function);
	if (frame->is_inlined) {
		json_word("offset", NULL);
	} else {
		json_unsigned("offset", frame->offset);
	}
	json_word("binary", frame->binary);
	if (frame->is_inlined) {
		field("inlined");
		put_value((struct plain_value){ GRAFT_FORMAT_BOOL, .number = true });
	}
	if (frame->file) {
		json_word("file", frame->file);
		json_unsigned("line", frame->line);
	}
	group_end();
}

static void put_frame(const struct shown_frame *frame)
{
	if (output_is_json())
		return put_json_frame(frame);
	text_plain("\n\t");
	if (frame->function || frame->is_inlined)
		text_name(frame->function ?: "?", 0);
	if (frame->is_inlined)
		text_plain(" [inlined] (");
	else
		text_plain("%s0x%" PRIx64 " (", frame->function ? "+" : "", frame->offset);
	text_name(frame->binary ?: "unknown", 0);
	text_plain(")");
	if (frame->file) {
		text_plain(" at ");
		text_name(frame->file, 0);
		text_plain(":%" PRIu32, frame->line);
	}
}

void put_chain(const struct call_chain *chain, const char *key)
{
	auto_vector frame_list frames = {};

	frames_of(chain, &frames);
	json_field(key);
	group_begin(output_is_json() ? GROUP_ARRAY : GROUP_SECTION);
	vector_for_each(frame, &frames)
		put_frame(frame);
	if (chain->is_cut)
		text_plain("\n\t...");
	group_end();
}

static void put_row_chain(struct row *row, size_t index)
{
	const char *name = graft_value__name(row->values[index]);
	struct graft_stack stack;
	struct call_chain chain;

	if (row_chain(row, index, &stack, &chain)) {
		put_chain(&chain, name);
		row->cut |= (uint32_t)chain.is_cut << index;
	} else {
		json_field(name);
		text_plain("\n\t");
		put_null();
	}
}

/* In text the kernel's frames come first, as they are the innermost. */
static bool put_chains_below(struct row *row)
{
	static const enum graft_format order[] = { GRAFT_FORMAT_KERNEL_STACK,
						   GRAFT_FORMAT_USER_STACK };
	bool any = false;

	for (size_t turn = 0; turn < ARRAY_SIZE(order); turn++) {
		for (size_t i = 0; i < row->count; i++) {
			if (graft_value__format(row->values[i]) != order[turn])
				continue;
			put_row_chain(row, i);
			any = true;
		}
	}
	return any;
}

bool put_row(struct row *row, const char *key)
{
	json_field(key);
	group_begin(GROUP_SECTION);
	for (size_t i = 0; i < row->count; i++) {
		if (!value_is_chain(row->values[i])) {
			field(graft_value__name(row->values[i]));
			put_row_value(row, i);
		} else if (output_is_json()) {
			put_row_chain(row, i);
		}
	}
	group_end();
	return !output_is_json() && put_chains_below(row);
}

static void put_word_if(bool condition, const char *word)
{
	if (condition) {
		element();
		put_word(word);
	}
}

void put_cut_list(const struct row *row, const char *const more[2])
{
	if (!output_is_json() || !(row->cut || more[0] || more[1]))
		return;
	field("cut");
	group_begin(GROUP_ARRAY);
	for (size_t i = 0; i < row->count; i++)
		put_word_if(row->cut >> i & 1, graft_value__name(row->values[i]));
	put_word_if(more[0], more[0]);
	put_word_if(more[1], more[1]);
	group_end();
}
