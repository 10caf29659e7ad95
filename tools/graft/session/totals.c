/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * Reads the queries' totals, keeps the largest, and passes them to the backlog, the screen or the
 * flame graph. The library's struct is valid only during its callback, so each is formatted at
 * once.
 */
#include "session/totals.h"

#include <sys/timerfd.h>

#include "session/total_lines.h"
#include "base/clock.h"
#include "support/messages.h"
#include "support/output.h"
#include "support/screen.h"
#include "support/text.h"

/* One total, formatted for output. */
struct entry {
	char *text; /* NULL if it is not to be printed */
	struct folded_chain chain; /* its text is NULL without --folded and --flame */
};

/* The totals from one reading of one program, with the largest last. */
struct table {
	struct reader *reader;
	const struct bpf_program *program;
	char *column_names;
	VECTOR(struct entry) entries;
	size_t first; /* entries before this index are not shown */
	bool is_unfinished;
};

/* The session's source of totals. It reads them at each interval, and once more at the end. */
struct reader {
	struct session *session;
	const struct options *options;
	int timer;
	size_t program_count, tables_printed;
	int64_t started_ns, previous_ns, now_ns; /* the run's start, and the last two readings */
	bool redraws, is_last, is_done;
};

static bool any_program(const struct bpf_object *object, bool with_totals)
{
	struct bpf_program *program;

	bpf_object__for_each_program(program, object)
		if (graft_program__has_totals(program) == with_totals)
			return true;
	return false;
}

bool has_totals(const struct bpf_object *object)
{
	return any_program(object, true);
}

bool has_plain_hits(const struct bpf_object *object)
{
	return any_program(object, false);
}

/*
 * A chain's weight must be something that adds up, so it is the first count or sum, or else the
 * number of hits.
 */
static struct folded_chain fold_total(struct session *session, const struct graft_total *total)
{
	struct row row;

	row_of_total(&row, total);
	for (size_t i = 0; i < total->aggregate_cnt; i++) {
		const struct graft_aggregate *aggregate = &total->aggregates[i];

		if (aggregate->kind != GRAFT_AGGREGATE_COUNT &&
		    aggregate->kind != GRAFT_AGGREGATE_SUM)
			continue;
		session->flame.weighs_time = aggregate->format == GRAFT_FORMAT_DURATION;
		return fold_row(&row, (int64_t)aggregate->number);
	}
	return fold_row(&row, (int64_t)total->count);
}

static int take_total(void *context, const struct graft_total *total)
{
	struct table *table = context;
	const struct reader *reader = table->reader;
	struct entry entry = {};
	struct capture capture;

	/* Open spans are not reset, so each reading repeats them. Count them only in the last. */
	table->is_unfinished = total->unfinished;
	if (!total->unfinished || reader->is_last)
		reader->session->totalled += total->count;
	if (total->count && !session_saw(reader->session, total->prog)) {
		session_note_hit(reader->session, total->prog);
		check_aggregate_names(total);
	}
	if (folds_chains(reader->options))
		entry.chain = fold_total(reader->session, total);
	if (prints_events(reader->options)) {
		if (!table->column_names) {
			capture_begin(&capture, CAPTURE_AS_IS);
			print_column_names(total);
			table->column_names = capture_end(&capture);
		}
		capture_begin(&capture, CAPTURE_AS_IS);
		print_total(total, reader->options->interval_ms ? reader->now_ns : 0);
		entry.text = capture_end(&capture);
	}
	append(&table->entries, entry);
	return 0;
}

static void table_free(struct table *table)
{
	vector_for_each(entry, &table->entries) {
		free(entry->text);
		free(entry->chain.text);
	}
	vector_free(&table->entries);
	free(table->column_names);
}

static size_t count_lines(const char *text)
{
	size_t count = 0;

	for (; text && *text; text++)
		count += *text == '\n';
	return count;
}

/*
 * Drops the smallest totals until the rest fit the table's share of the screen. The largest always
 * stays.
 */
static void fit_to_screen(struct table *table)
{
	size_t room = screen_height() / table->reader->program_count;
	size_t lines = 2 + count_lines(table->column_names), first = table->entries.count;

	for (; first > table->first; first--) {
		lines += count_lines(table->entries.items[first - 1].text);
		if (lines > room && first < table->entries.count)
			break;
	}
	table->first = first;
}

static void print_heading(const struct table *table)
{
	struct reader *reader = table->reader;
	size_t count = table->entries.count;
	char clock[sizeof("00:00:00")];
	struct tm now;

	text_plain("%s", reader->tables_printed++ || reader->session->samples ? "\n" : "");
	text_heading(graft_program__event(table->program));
	if (reader->options->interval_ms && localtime_r(&(time_t){ time(NULL) }, &now) &&
	    strftime(clock, sizeof(clock), "%T", &now))
		text_plain("  %s to %s",
			   duration_text((double)(reader->now_ns - reader->previous_ns)).text,
			   clock);
	if (table->first)
		text_plain("  (the largest %zu of %zu)", count - table->first, count);
	text_plain("%s\n%s", count ? "" : "  (no hits)", table->column_names ?: "");
}

static void print_text(void *context maybe_unused, void *text, size_t size)
{
	fwrite(text, 1, size, stdout);
}

/* Queues the text line by line, so that a slow reader holds up neither signals nor hits. */
static void queue_lines(struct session *session, const char *text)
{
	for (size_t length; *text; text += length) {
		length = strcspn(text, "\n");
		length += text[length] != '\0';
		backlog_add(&session->backlog, print_text, NULL, text, length);
	}
}

static void draw_picture(void *context maybe_unused, void *text, size_t size maybe_unused)
{
	screen_draw(text);
}

static void leave_picture(void *context maybe_unused, void *text maybe_unused,
			  size_t size maybe_unused)
{
	screen_leave();
}

static void report_program(struct reader *reader, const struct bpf_program *program,
			   struct chain_set *folded)
{
	scoped(table_free) struct table table = { reader, .program = program };
	const struct options *options = reader->options;

	if (graft_program__totals(program, take_total, &table)) {
		reader->session->has_failed = true;
		return;
	}
	if (options->top && table.entries.count > options->top)
		table.first = table.entries.count - options->top;
	if (reader->redraws && !reader->is_last)
		fit_to_screen(&table);
	if (prints_events(options))
		print_heading(&table);
	for (size_t i = table.first; i < table.entries.count; i++) {
		const struct entry *entry = &table.entries.items[i];

		if (entry->text)
			fputs(entry->text, stdout);
		if (options->folded)
			chains_add(folded, &entry->chain);
		if (options->flame && (!table.is_unfinished || reader->is_last))
			chains_add(&reader->session->flame.chains, &entry->chain);
	}
}

static void report(struct reader *reader)
{
	struct session *session = reader->session;
	bool draws = reader->redraws && !reader->is_last;
	scoped(chains_clear) struct chain_set folded = {};
	auto_free char *text = NULL;
	struct bpf_program *program;
	struct capture capture;

	reader->previous_ns = reader->now_ns;
	reader->now_ns = now_ns();
	if (draws)
		reader->tables_printed = 0;
	capture_begin(&capture, CAPTURE_AS_IS);
	bpf_object__for_each_program(program, session->object)
		if (graft_program__has_totals(program) && !is_unprobeable(program))
			report_program(reader, program, &folded);
	chains_print(&folded);
	text = capture_end(&capture);
	if (draws)
		return backlog_add(&session->backlog, draw_picture, NULL, text, strlen(text) + 1);
	backlog_add(&session->backlog, leave_picture, NULL, "", 0);
	queue_lines(session, text);
}

/*
 * If an interval ends just as -d does, leave it to the final reading, which would otherwise be
 * empty.
 */
static bool is_due(const struct reader *reader)
{
	int64_t limit_ms = reader->options->duration_ms;
	uint64_t expirations;

	return reader->timer >= 0 && read(reader->timer, &expirations, sizeof(expirations)) > 0 &&
	       (!limit_ms || (now_ns() - reader->started_ns) / 1000000 < limit_ms);
}

static bool collect(void *context)
{
	struct reader *reader = context;

	if (!reader->is_done && (reader->is_last || is_due(reader)))
		report(reader);
	reader->is_done = reader->is_last;
	return false;
}

static void finish(void *context)
{
	((struct reader *)context)->is_last = true;
}

static void release(void *context)
{
	close_fd(&((struct reader *)context)->timer);
	free(context);
}

static int start_timer(int64_t interval_ms)
{
	struct timespec interval = { interval_ms / 1000, interval_ms % 1000 * 1000000 };
	auto_close int timer = timerfd_create(CLOCK_MONOTONIC, TFD_CLOEXEC | TFD_NONBLOCK);

	if (timer < 0 ||
	    timerfd_settime(timer, 0, &(struct itimerspec){ interval, interval }, NULL))
		return fail("cannot start a timer: %m");
	return take_fd(&timer);
}

int session_read_totals(struct session *session)
{
	const struct options *options = session->options;
	struct reader *reader = checked(calloc(1, sizeof(*reader)));
	struct bpf_program *program;

	*reader = (struct reader){ session, options, .started_ns = now_ns() };
	reader->now_ns = reader->started_ns;
	reader->timer = options->interval_ms ? start_timer(options->interval_ms) : -1;
	/*
	 * Printed hits scroll the terminal, so totals are redrawn in place only if there are none.
	 */
	reader->redraws = is_capable_terminal(STDOUT_FILENO) && !options->json &&
			  prints_events(options) &&
			  (options->count || !has_plain_hits(session->object));
	bpf_object__for_each_program(program, session->object)
		reader->program_count += graft_program__has_totals(program);
	append(&session->sources,
	       (struct source){ reader->timer, collect, finish, release, reader });
	return options->interval_ms && reader->timer < 0 ? -1 : 0;
}
