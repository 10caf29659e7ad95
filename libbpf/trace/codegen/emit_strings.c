/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * Generates the code that compares a string with a literal, a glob pattern or another string. Most
 * comparisons are unrolled, eight bytes at a time. Only the part of a pattern between two stars
 * needs a loop.
 */
#include "trace/codegen/generator.h"

/* How many positions that loop tries. The verifier follows each turn, so it cannot be long. */
enum { SEARCH_REACH = 512 };

struct match {
	const struct generator *generator;
	bool has_wildcards;
	struct ir_value length; /* of the string, without its terminator */
	struct label mismatch, failure;
};

/*
 * A counted string is copied and given a terminator. One that contains a zero byte fails, since it
 * would be mistaken for a shorter string.
 */
struct ir_value put_read_text(const struct generator *generator, const struct expression *string,
			      enum memory_space memory, struct ir_value to, uint32_t size,
			      struct ir_value from, struct label failure)
{
	struct ir *ir = generator->ir;
	struct ir_value count, length;
	struct label fits;

	if (string->kind != EXPRESSION_COUNTED)
		return put_read_string(generator, memory, to, size, from, failure);
	fits = ir_new_label(ir);
	count = ir_variable(ir);
	ir_set(ir, count, put_expression(generator, string->operands[1], failure));
	ir_branch(ir, BPF_JSLT, count, ir_constant(0), failure);
	ir_branch(ir, BPF_JLT, count, ir_constant(size), fits);
	ir_set(ir, count, ir_constant(size - 1));
	ir_label(ir, fits);
	ir_store(ir, 1,
		 ir_compute(ir, BPF_ADD, to, ir_at_most(ir, count, (int32_t)size - 1, failure)),
		 ir_constant(0));
	put_read_some(generator, memory, to, ir_at_most(ir, count, (int32_t)size - 1, failure),
		      from, failure);
	length = put_read_string(generator, MEMORY_KERNEL, to, size, to, failure);
	ir_branch(ir, BPF_JLE, length, count, failure);
	return length;
}

/*
 * Gives 0 if the bytes at `at` match `text`. The caller makes sure, before or after, that they lie
 * before the string's terminator.
 */
static struct ir_value put_difference(const struct match *match, struct ir_value at,
				      const char *text, size_t size)
{
	struct ir *ir = match->generator->ir;
	struct ir_value difference = ir_constant(0);

	for (size_t done = 0; done < size; done += sizeof(uint64_t)) {
		uint64_t wanted = 0, mask = 0;
		struct ir_value word = ir_load(ir, sizeof(uint64_t), ir_plus(at, (int32_t)done));

		for (size_t i = 0; i < MIN(size - done, sizeof(uint64_t)); i++) {
			((char *)&wanted)[i] = text[done + i];
			((uint8_t *)&mask)[i] =
				match->has_wildcards && text[done + i] == '?' ? 0 : UINT8_MAX;
		}
		word = ir_compute(ir, BPF_AND, ir_compute(ir, BPF_XOR, word, ir_constant(wanted)),
				  ir_constant(mask));
		difference = done ? ir_compute(ir, BPF_OR, difference, word) : word;
	}
	return difference;
}

static struct ir_value put_place(const struct match *match, struct ir_value offset)
{
	struct ir *ir = match->generator->ir;

	return ir_compute(ir, BPF_ADD, IN_SCRATCH(match->generator, work),
			  ir_at_most(ir, offset, SAMPLE_DATA_LIMIT, match->mismatch));
}

/*
 * Searches for the next occurrence of `part` that leaves room for the pattern's suffix. The
 * position is kept in map memory, whose contents the verifier does not track, so that different
 * positions do not multiply its states.
 */
static void put_search(const struct match *match, const char *part, size_t size, size_t suffix)
{
	struct ir *ir = match->generator->ir;
	struct ir_value place = IN_SCRATCH(match->generator, word), turn = ir_variable(ir),
			position, difference;
	struct label next = ir_new_label(ir);

	ir_set(ir, turn, ir_constant(0));
	ir_loop_label(ir, next);
	ir_branch(ir, BPF_JEQ, turn, ir_constant(SEARCH_REACH), match->failure);
	ir_set(ir, turn, ir_plus(turn, 1));
	position = ir_load(ir, sizeof(uint64_t), place);
	ir_branch(ir, BPF_JGT, ir_plus(position, (int32_t)(size + suffix)), match->length,
		  match->mismatch);
	ir_store(ir, sizeof(uint64_t), place, ir_plus(position, 1));
	difference = put_difference(match, put_place(match, position), part, size);
	ir_unless_zero(ir, difference, next);
	ir_store(ir, sizeof(uint64_t), place,
		 ir_plus(ir_load(ir, sizeof(uint64_t), place), (int32_t)size - 1));
}

/* Matches the pattern from its first star on: the suffix first, and then each part in between. */
static void put_rest(const struct match *match, const char *pattern, size_t prefix)
{
	const char *suffix = strrchr(pattern, '*') + 1;
	struct ir *ir = match->generator->ir;
	size_t size = strlen(suffix);

	ir_branch(ir, BPF_JLT, match->length, ir_constant(prefix + size), match->mismatch);
	if (size)
		ir_unless_zero(
			ir,
			put_difference(match,
				       put_place(match, ir_plus(match->length, -(int32_t)size)),
				       suffix, size),
			match->mismatch);
	ir_store(ir, sizeof(uint64_t), IN_SCRATCH(match->generator, word), ir_constant(prefix));
	for (const char *part = pattern + prefix; (part += strspn(part, "*")) < suffix;
	     part += strcspn(part, "*"))
		put_search(match, part, strcspn(part, "*"), size);
}

/*
 * Copies a string, reading at most `wanted` bytes, and gives its length with the terminator. It
 * fails if the string goes on beyond its extent and the comparison would need the rest.
 */
static struct ir_value put_text(const struct generator *generator, const struct expression *string,
				uint32_t extent, uint32_t wanted, struct ir_value address,
				struct ir_value to, struct label failure)
{
	uint32_t size = extent & ~EXTENT_MAY_BE_LONGER, most = size + (size != extent);
	struct ir_value length = put_read_text(generator, string, memory_for(generator, string), to,
					       MIN(most, wanted), address, failure);

	if (size != extent && wanted >= most)
		ir_branch(generator->ir, BPF_JGT, length, ir_constant(size), failure);
	return length;
}

struct ir_value put_match(const struct generator *generator, const struct expression *test,
			  struct label failure)
{
	struct ir *ir = generator->ir;
	struct match match = { generator, test->size, .mismatch = ir_new_label(ir),
			       .failure = failure };
	const char *pattern = test->text;
	size_t prefix = match.has_wildcards ? strcspn(pattern, "*") : strlen(pattern);
	bool needs_end = pattern[prefix + strspn(pattern + prefix, "*")];
	struct ir_value address = put_expression(generator, test->operands[0], failure),
			matches = ir_variable(ir);

	match.length = ir_plus(put_text(generator, test->operands[0], test->number,
					needs_end ? UINT32_MAX : prefix + 2, address,
					IN_SCRATCH(generator, work), failure),
			       -1);
	ir_set(ir, matches, ir_constant(0));
	ir_unless_zero(ir, put_difference(&match, IN_SCRATCH(generator, work), pattern, prefix),
		       match.mismatch);
	if (pattern[prefix])
		put_rest(&match, pattern, prefix);
	else
		ir_branch(ir, BPF_JNE, match.length, ir_constant(prefix), match.mismatch);
	ir_set(ir, matches, ir_constant(1));
	ir_label(ir, match.mismatch);
	return matches;
}

struct ir_value put_same_text(const struct generator *generator, const struct expression *test,
			      struct label failure)
{
	enum { ROOM = HANDLER_DATA_LIMIT + sizeof(uint64_t) };
	struct ir *ir = generator->ir;
	struct ir_value work = IN_SCRATCH(generator, work), addresses[2],
			difference = ir_constant(0);

	for (int i = 0; i < 2; i++)
		addresses[i] = put_expression(generator, test->operands[i], failure);
	put_zeros(ir, work, 2 * ROOM);
	for (int i = 0; i < 2; i++)
		put_text(generator, test->operands[i], test->number >> 32 * i, UINT32_MAX,
			 addresses[i], ir_plus(work, i * ROOM), failure);
	for (int32_t at = 0; at < ROOM; at += sizeof(uint64_t))
		difference = ir_compute(
			ir, BPF_OR, difference,
			ir_compute(ir, BPF_XOR, ir_load(ir, sizeof(uint64_t), ir_plus(work, at)),
				   ir_load(ir, sizeof(uint64_t), ir_plus(work, ROOM + at))));
	return ir_compute(ir, BPF_XOR, put_is_nonzero(ir, difference), ir_constant(1));
}
