/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * graft check: asks the library to check each object against each kernel, and prints a summary.
 * kernels.c opens the kernels' BTF, and print.h prints the result of each check.
 */
#include <sys/utsname.h>

#include "check/kernels.h"
#include "check/print.h"
#include "compile/compile.h"
#include "run/maps.h"
#include "support/messages.h"
#include "support/output.h"
#include "support/signals.h"
#include "support/text.h"

enum { NOT_CHECKED = -1 };

/*
 * One file to check. It is compiled once, but opened again for each kernel, because a check uses an
 * object up.
 */
struct subject {
	const char *name;
	struct input input;
	bool is_usable;
	const char *needs, *need; /* the oldest Linux that it needs, and a sentence that says why */
	const char *fix; /* how to avoid that need, or NULL */
	VECTOR(long) problem_counts; /* one for each kernel, or NOT_CHECKED */
};

struct checking {
	const struct options *options;
	VECTOR(struct subject) subjects;
	word_list kernels, labels;
	bool has_failed;
};

static void checking_release(struct checking *checking)
{
	vector_for_each(subject, &checking->subjects) {
		input_release(&subject->input);
		vector_free(&subject->problem_counts);
	}
	vector_free(&checking->subjects);
	vector_free(&checking->kernels);
	vector_free(&checking->labels);
}

static bool should_stop(void)
{
	return stop_signal_pending() || output_flush() != OUTPUT_OPEN;
}

static void add_subject(struct checking *checking, const char **name)
{
	struct options one_file = *checking->options;
	struct subject subject = { .name = *name };
	struct bpf_object *object;

	one_file.operands = (word_list){ .items = name, .count = 1 };
	object = input_open(&subject.input, &one_file);
	subject.is_usable = object;
	checking->has_failed |= !object;
	bpf_object__close(object);
	append(&checking->subjects, subject);
}

/*
 * Applies --set. Only globals affect what the verifier sees, so settings for maps are just
 * validated.
 */
static int apply_options(struct bpf_object *object, const struct options *options)
{
	struct run run = { .session = { .object = object, .options = options } };
	int err;

	if (given_for(&options->settings, "maps.", "", ""))
		note_maps(&run);
	err = apply_settings(&run, false);
	vector_free(&run.maps);
	return err;
}

/* Keeps the newest Linux version that any check of this file has found it to need. */
static void note_need(struct subject *subject, const struct graft_report *report)
{
	const char *source = source_of(&report->needed_at);

	if (subject->needs && strverscmp(report->needs, subject->needs) <= 0)
		return;
	subject->needs = lasting_text("%s", report->needs);
	subject->need = lasting_text("%s needs Linux %s, for %s%s%s", subject->name, report->needs,
				     report->needed_at.note, source ? " at " : "", source ?: "");
	subject->fix = report->needed_fix ? lasting_text("%s", report->needed_fix) : NULL;
}

DEFINE_SCOPED(close_object_at, struct bpf_object, bpf_object__close)

/* Opens the file quietly: the library's notices were shown when it was first opened. */
static struct bpf_object *open_again(const struct subject *subject)
{
	struct bpf_object *object;

	mute_library(true);
	object = bpf_object__open(subject->input.object_path);
	mute_library(false);
	if (!object)
		say_failure("%s", graft_last_error());
	return object;
}

/* Returns the number of problems, or NOT_CHECKED after printing the error. */
static long check_subject(const struct checking *checking, struct subject *subject,
			  struct graft_kernel *kernel, const char *label)
{
	LIBBPF_OPTS(graft_check_opts, options, .kernel = kernel);
	scoped(close_object_at) struct bpf_object *object = NULL;
	struct outcome outcome = { .object = subject->name, label, kernel };

	if (subject->is_usable)
		object = open_again(subject);
	subject->is_usable = object && !apply_options(object, checking->options);
	outcome.report = subject->is_usable ? graft_object__check(object, &options) : NULL;
	if (!outcome.report) {
		if (subject->is_usable && !kernel && errno == EPERM)
			notice("--kernel /sys/kernel/btf/vmlinux needs no privileges, but leaves out the verifier");
		return NOT_CHECKED;
	}
	(output_is_json() ? print_outcome_as_json : print_outcome_as_text)(&outcome);
	note_need(subject, outcome.report);
	return (long)outcome.report->problem_cnt;
}

static void check_subjects(struct checking *checking, struct graft_kernel *kernel,
			   const char *label)
{
	append(&checking->labels, label);
	vector_for_each(subject, &checking->subjects) {
		long count = should_stop() ? NOT_CHECKED
					   : check_subject(checking, subject, kernel, label);

		append(&subject->problem_counts, count);
		checking->has_failed |= count != 0;
	}
}

static void check_on_other_kernel(struct checking *checking, const char *name)
{
	struct graft_kernel *kernel = open_kernel(name);
	const char *directory = checking->options->min_btf;

	if (kernel)
		check_subjects(checking, kernel, kernel_label(name));
	if (!kernel ||
	    (directory && (should_stop() || write_min_btf(kernel, kernel_label(name), directory))))
		checking->has_failed = true;
	graft_kernel__close(kernel);
}

static const char *cell_for(long count)
{
	if (count == NOT_CHECKED)
		return "not checked";
	return count ? lasting_text("%ld problem%s", count, count == 1 ? "" : "s") : "ok";
}

/*
 * Prints a file's row of the table, or the heading if `subject` is NULL. A column is as wide as its
 * kernel's name or as "not checked", whichever is longer.
 */
static void print_row(const struct checking *checking, const struct subject *subject,
		      int first_width)
{
	text_name(subject ? subject->name : "", first_width);
	for (size_t i = 0; i < checking->labels.count; i++) {
		const char *label = checking->labels.items[i];
		int width = (int)MAX(strlen(label), strlen(cell_for(NOT_CHECKED)));

		text_plain("  ");
		text_name(subject ? cell_for(subject->problem_counts.items[i]) : label,
			  i + 1 < checking->labels.count ? width : 0);
	}
	text_plain("\n");
}

static void print_table(const struct checking *checking)
{
	int width = 0;

	vector_for_each(subject, &checking->subjects)
		width = MAX(width, (int)strlen(subject->name));
	text_plain("\n");
	print_row(checking, NULL, width);
	vector_for_each(subject, &checking->subjects)
		print_row(checking, subject, width);
	text_plain("\n");
}

static void print_summary(const struct checking *checking)
{
	if (checking->kernels.count && checking->labels.count)
		text_plain("note: not checked: the verifier's own verdict\n");
	if (checking->labels.count > 1)
		print_table(checking);
	vector_for_each(subject, &checking->subjects) {
		if (subject->need) {
			text_name(subject->need, 0);
			text_plain("\n");
		}
		if (subject->fix)
			text_plain("   = for an older kernel: %s\n", subject->fix);
	}
}

int check_main(const struct options *options)
{
	/* Catch signals, so that the compiler's temporary directories are removed. */
	auto_close int signal_fd maybe_unused = signals_capture();
	scoped(checking_release) struct checking checking = { .options = options };
	struct utsname system;

	if (list_kernels(options, &checking.kernels))
		return EXIT_FAILURE;
	vector_for_each(name, &options->operands)
		if (!stop_signal_pending())
			add_subject(&checking, name);
	if (!checking.kernels.count)
		check_subjects(&checking, NULL, uname(&system) ? "this kernel" : system.release);
	vector_for_each(kernel, &checking.kernels)
		if (!should_stop())
			check_on_other_kernel(&checking, *kernel);
	if (stop_signal_pending())
		return failure_status(EXIT_FAILURE);
	print_summary(&checking);
	return checking.has_failed ? EXIT_FAILURE : EXIT_SUCCESS;
}
