/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * Picks the verdict out of a verifier's log. The log ends with the path that failed, an instruction
 * to a line, then the reason, then statistics. It may be megabytes long, so it is read backwards.
 */
#include "load/explain_log.h"

#include <ctype.h>
#include <stdio.h>

#include "base/text.h"
#include "btf/open.h"
#include "kernel/btf_object.h"

#define REPORT_TITLE "Verification failed: "

enum { REASON_LINES = 3 };

struct line {
	const char *start;
	size_t length;
};

/* Steps to the line before. To begin, `start` is the end of the log. */
static bool previous_line(const char *log, struct line *line)
{
	const char *end = line->start;

	if (end == log)
		return false;
	if (end[-1] == '\n')
		end--;
	line->start = text_line_start(log, end);
	line->length = end - line->start;
	return true;
}

/* "12: (61) r0 = ..." gives 12. So does "12: <invalid CO-RE relocation>", which replaces one. */
static long instruction_of(struct line line)
{
	char *rest;
	long index;

	if (!isdigit((unsigned char)line.start[0]))
		return -1;
	index = strtol(line.start, &rest, 10);
	return text_starts_with(rest, ": (") || text_starts_with(rest, ": <") ? index : -1;
}

/* States, bookkeeping and statistics, as opposed to complaints. */
static bool is_commentary(struct line line)
{
	static const char *const openings[] = {
		" ",
		"\t",
		"; ",
		"from ",
		"func#",
		"Func#",
		"Validating ",
		"caller:",
		"callee:",
		"returning from ",
		"to caller ",
		"last_idx ",
		"regs=",
		"parent ",
		"mark_precise:",
		"propagating",
		"cur state:",
		"old state:",
		"Live regs ",
		"verification time ",
		"stack depth ",
		"processed ",
		"insns processed ",
		"reg type unsupported for arg#",
		/* Newer kernels add a report, which says the reason again under these headings. */
		REPORT_TITLE,
		"Reason:",
		"At:",
		"Active lock:",
		"Causal path:",
		"Suggestion:",
	};

	if (!line.length || isdigit((unsigned char)line.start[0]))
		return true;
	for (size_t i = 0; i < ARRAY_SIZE(openings); i++)
		if (text_starts_with(line.start, openings[i]))
			return true;
	return false;
}

/* Keeps the last lines whole, if not all fit. */
static void prepend_reason(struct verdict *verdict, struct line line)
{
	char later[VERDICT_REASON_SIZE];
	size_t used = strlen(verdict->reason);
	/* Some complaints lack their newline, and the statistics follow at once. */
	const char *statistics =
		memmem(line.start, line.length, "processed 0 insns", strlen("processed 0 insns"));
	int length = (int)MIN(statistics ? (size_t)(statistics - line.start) : line.length,
			      sizeof(later) - 1);

	if (used && used + line.length + sizeof("; ") > sizeof(later))
		return;
	memcpy(later, verdict->reason, used + 1);
	text_copy_n(verdict->reason, sizeof(verdict->reason), line.start, length);
	if (used)
		snprintf(verdict->reason + length, sizeof(verdict->reason) - length, "; %.*s",
			 (int)used, later);
}

/* "; return *value; @ count.bpf.c:12", where the place came with Linux 6.9. */
static void read_annotation(struct verdict *verdict, struct line line)
{
	const char *text = line.start + strlen("; "), *end = line.start + line.length;
	const char *at = memrchr(text, '@', end - text);

	if (at && at[-1] == ' ' && at[1] == ' ' && isdigit((unsigned char)end[-1])) {
		text_copy_n(verdict->place, sizeof(verdict->place), at + 2, end - at - 2);
		end = MAX(at - 1, text);
	}
	text_copy_n(verdict->source, sizeof(verdict->source), text, end - text);
}

static void read_log(struct verdict *verdict, const char *log)
{
	struct line line = { .start = log + strlen(log) };
	int reasons = 0;

	while (previous_line(log, &line)) {
		if (verdict->instruction >= 0) {
			if (!text_starts_with(line.start, "; "))
				continue;
			read_annotation(verdict, line);
			return;
		}
		/* A remark on the program's own argument often opens the log, and is harmless. */
		if (reasons && line.start == log && text_starts_with(log, "arg#0 reference type"))
			break;
		verdict->instruction = instruction_of(line);
		if (!is_commentary(line) && reasons++ < REASON_LINES)
			prepend_reason(verdict, line);
	}
}

/* Checks of the control flow come before any instruction is listed, and give its number. */
static long instruction_in(const char *reason)
{
	const char *word = strstr(reason, "insn ");

	return word && isdigit((unsigned char)word[5]) ? strtol(word + 5, NULL, 10) : -1;
}

static void look_up_line(struct verdict *verdict, const struct bpf_prog_load_opts *opts)
{
	struct bpf_line_info found = {}, record;
	auto_btf struct btf *btf = NULL;
	const char *file, *text;
	DIAG(ignored);

	if (!opts->line_info || opts->line_info_rec_size < sizeof(record))
		return;
	for (size_t i = 0; i < opts->line_info_cnt; i++) {
		memcpy(&record, (const char *)opts->line_info + i * opts->line_info_rec_size,
		       sizeof(record));
		/* The compiler gives line 0 to code that belongs to no line. */
		if (record.insn_off <= (unsigned long)verdict->instruction &&
		    BPF_LINE_INFO_LINE_NUM(record.line_col))
			found = record;
	}
	if (!found.line_col || btf_object_read((int)opts->prog_btf_fd, NULL, &btf, &ignored))
		return;
	file = btf_name(btf, found.file_name_off);
	text = btf_name(btf, found.line_off);
	snprintf(verdict->place, sizeof(verdict->place), "%s:%u", basename(file),
		 BPF_LINE_INFO_LINE_NUM(found.line_col));
	text_copy(verdict->source, sizeof(verdict->source), text + strspn(text, " \t"));
}

void verdict_read(struct verdict *verdict, const char *log, const struct bpf_prog_load_opts *opts)
{
	const char *title = log ? strstr(log, "\n" REPORT_TITLE) : NULL;

	*verdict = (struct verdict){ .instruction = -1 };
	read_log(verdict, log ?: "");
	if (title && !verdict->reason[0]) {
		title += strlen("\n" REPORT_TITLE);
		text_copy_n(verdict->reason, sizeof(verdict->reason), title, strcspn(title, "\n"));
	}
	if (verdict->instruction < 0)
		verdict->instruction = instruction_in(verdict->reason);
	if (verdict->instruction >= 0)
		look_up_line(verdict, opts);
}
