/* SPDX-License-Identifier: BSD-2-Clause */
/* Fills the facts of a finding into the phrases of its cause. */
#include "verifier/wording.h"

#include <ctype.h>

#include "base/text.h"

enum { SENTENCE_SIZE = 768 };

/* Called after a count of 1. If a plural unit follows, this writes its singular and skips it. */
static const char *put_singular(struct text_writer *writer, const char *at)
{
	static const char *const units[] = { " byte", " element" };

	for (size_t i = 0; i < ARRAY_SIZE(units); i++) {
		const char *rest = text_after(at, units[i]);

		if (rest && *rest == 's') {
			text_put(writer, "%s", units[i]);
			return rest + 1;
		}
	}
	return at;
}

/* Writes the text up to `end`, and returns whether all of its facts are known. */
static bool put_part(struct text_writer *writer, const struct finding *facts, const char *at,
		     const char *end)
{
	bool is_complete = true;

	while (at < end) {
		char key[sizeof(facts->facts->key)];
		size_t length = 0;

		if (*at++ != '$') {
			text_put(writer, "%c", at[-1]);
			continue;
		}
		while (islower((unsigned char)at[length]))
			length++;
		text_copy_n(key, sizeof(key), at, length);
		at += length;
		is_complete = is_complete && *finding_fact(facts, key);
		text_put(writer, "%s", *finding_fact(facts, key) ? finding_fact(facts, key) : "it");
		if (text_equal(finding_fact(facts, key), "1"))
			at = put_singular(writer, at);
	}
	return is_complete;
}

/* `at` follows the opening bracket. Returns what follows the closing one. */
static const char *put_choice(struct text_writer *writer, const struct finding *facts,
			      const char *at)
{
	const char *closing = strchr(at, ']');

	if (at == closing)
		text_put(writer, "[]");
	while (at < closing) {
		const char *end = at + strcspn(at, "|]");
		struct text_writer attempt = *writer;

		if (put_part(&attempt, facts, at, end)) {
			*writer = attempt;
			break;
		}
		*writer->at = '\0';
		at = end + 1;
	}
	return closing + 1;
}

static const char *fill_in(const char *phrase, const struct finding *facts, struct arena *arena)
{
	char sentence[SENTENCE_SIZE] = "";
	struct text_writer writer = { sentence, sizeof(sentence) };

	while (*phrase) {
		const char *bracket = strchrnul(phrase, '[');

		put_part(&writer, facts, phrase, bracket);
		phrase = *bracket ? put_choice(&writer, facts, bracket + 1) : bracket;
	}
	return arena_strdup(arena, sentence);
}

static void set_line(struct finding *facts, const char *key, const struct graft_line *line,
		     const struct graft_line *own)
{
	if (line->file && own->file && text_equal(line->file, own->file))
		finding_set(facts, key, "line %u", line->line);
	else if (line->file)
		finding_set(facts, key, "%s:%u", basename(line->file), line->line);
}

static bool is_written(const struct finding *facts, const struct listing *listing, const char *name)
{
	for (size_t i = 0; i < facts->mark_count; i++)
		if (strstr(listing_line(listing, facts->marks[i].insn).text, name))
			return true;
	return strstr(listing_line(listing, facts->insn).text, name);
}

/* A kfunc such as bpf_obj_new_impl() is called through a macro that lacks the suffix. */
static void hide_suffix(char *text, const struct finding *facts, const struct listing *listing)
{
	struct name name;

	if (!glob_matches("bpf_*_impl()", text))
		return;
	text_copy_n(name.text, sizeof(name.text), text, strlen(text) - strlen("()"));
	if (!is_written(facts, listing, name.text))
		memcpy(text + strlen(text) - strlen("_impl()"), "()", sizeof("()"));
}

static void hide_suffixes(struct finding *facts, const struct listing *listing)
{
	for (size_t i = 0; i < facts->fact_count; i++)
		hide_suffix(facts->facts[i].text, facts, listing);
	for (size_t i = 0; i < facts->mark_count; i++)
		hide_suffix(facts->marks[i].subject.text, facts, listing);
}

/*
 * Whether the instruction has the line of its function's declaration, as the code of BPF_PROG() and
 * the like does.
 */
static bool is_at_header(const struct listing *listing, uint32_t insn)
{
	const struct listed_function *function = listing_function(listing, insn);
	const char *text = listing_line(listing, insn).text;

	return function && strstr(text, function->name) && !strstr(text, "return ") &&
	       !isspace((unsigned char)*text) && !strchr(text, ';');
}

/*
 * Whether a call has the wrong line. One that the compiler has merged with another gets no line, or
 * that of the code before it. The right line has the callee's name, or a macro's, at the column.
 */
static bool is_call_astray(const struct listing *listing, uint32_t insn)
{
	struct graft_line line = listing_line(listing, insn);
	struct name written = source_call(&line);
	const char *callee = listing_callee(listing, insn);

	if (!*callee || (line.column && (!*line.text || strstr(line.text, callee))) ||
	    is_written_as(callee, written.text) || (line.column && strstr(line.text, "asm")))
		return false;
	for (uint32_t at = 0; at < listing->count; at++)
		if (is_written_as(listing_callee(listing, at), written.text))
			return true;
	return line.file && !*written.text;
}

/* The result's `file` is NULL if the line cannot be the one that the note is about. */
static struct graft_line line_of_mark(const struct listing *listing, const struct mark *mark)
{
	if (mark->note == NOTE_INLINED)
		return listing_inlining_line(listing, mark->insn);
	/* Every instruction of an asm statement has the statement's first line. */
	if (is_call_astray(listing, mark->insn) ||
	    strstr(listing_line(listing, mark->insn).text, "asm volatile") ||
	    (is_at_header(listing, mark->insn) && mark->note != NOTE_COMES_FROM &&
	     mark->note != NOTE_USES_STACK && mark->note != NOTE_OWN_LINE))
		return (struct graft_line){};
	return listing_line(listing, mark->insn);
}

static const char *own_note(const struct finding *finding, const struct listing *listing,
			    const char *note)
{
	uint32_t insn = finding->insn;

	if (finding->is_moved)
		return "the compiler computes the address here, ahead of its use";
	if (insn_is_exit(listing_insn(listing, insn)) && is_at_header(listing, insn))
		return "it happens when this function returns";
	if (is_call_astray(listing, insn))
		return "the compiler has given the call no line of its own; this is the last before it";
	return note;
}

static int word_marks(struct finding *facts, const struct listing *listing, struct arena *arena,
		      struct graft_problem *problem)
{
	struct graft_line *related = arena_new(arena, struct graft_line, facts->mark_count);

	if (!related)
		return -ENOMEM;
	problem->related = related;
	for (const struct mark *mark = facts->marks; mark < facts->marks + facts->mark_count;
	     mark++) {
		struct graft_line line = line_of_mark(listing, mark);

		if (!line.file)
			continue;
		if (mark == facts->marks && mark->note != NOTE_OWN_LINE &&
		    mark->note != NOTE_INLINED)
			set_line(facts, "noted", &line, &problem->where);
		finding_set(facts, "subject", "%s", mark->subject.text);
		finding_set_number(facts, "amount", mark->amount);
		line.note = fill_in(note_phrases[mark->note], facts, arena);
		if (!line.note)
			return -ENOMEM;
		related[problem->related_cnt++] = line;
	}
	return 0;
}

int word_finding(const struct finding *finding, const struct listing *listing, struct arena *arena,
		 struct graft_problem *problem)
{
	const struct phrase *phrase = &cause_phrases[finding->cause];
	struct graft_line deadline = listing_line(listing, finding->sum_insn ?: finding->insn);
	struct finding facts = *finding;

	*problem = (struct graft_problem){
		.id = phrase->id,
		.kind = phrase->kind,
		.where = listing_line(listing, finding->insn),
		.insn = finding->insn == NO_INSN ? -1 : (int)finding->insn,
	};
	hide_suffixes(&facts, listing);
	if (!finding->is_moved && !is_call_astray(listing, finding->insn))
		set_line(&facts, "line", &deadline, &problem->where);
	if (word_marks(&facts, listing, arena, problem))
		return -ENOMEM;
	problem->message = fill_in(phrase->message, &facts, arena);
	problem->where.note = fill_in(own_note(finding, listing, phrase->here), &facts, arena);
	problem->fix = fill_in(phrase->fix, &facts, arena);
	problem->name = arena_strdup(arena, finding_fact(&facts, "name"));
	return problem->message && problem->where.note && problem->fix && problem->name ? 0
											: -ENOMEM;
}
