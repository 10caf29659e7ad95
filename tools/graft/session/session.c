/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * Sets a session up, reads its samples, and takes it down with a summary. watch.c has the loop that
 * runs in between.
 */
#include "session/session.h"

#include <inttypes.h>
#include <sys/resource.h>
#include <sys/syscall.h>

#include "support/messages.h"
#include "support/output.h"
#include "support/signals.h"
#include "support/text.h"
#include "session/frames.h"
#include "session/hits.h"

/* Under a flood of records, stop after this many, so that signals and the output get their turn. */
enum { RECORDS_AT_ONCE = 8192 };

static bool wants_stacks(const struct options *options)
{
	return options->stacks || folds_chains(options);
}

/* A probe for each site can need more descriptors than the usual limit of 1024. */
static void allow_many_descriptors(void)
{
	struct rlimit limit;

	if (getrlimit(RLIMIT_NOFILE, &limit) == 0) {
		limit.rlim_cur = limit.rlim_max;
		setrlimit(RLIMIT_NOFILE, &limit);
	}
}

int session_begin(struct session *session, const struct options *options)
{
	*session =
		(struct session){ .options = options,
				  .signal_fd = signals_capture(),
				  .process_fd = -1,
				  .flame = { options->flame, options->operands.items[0], .fd = -1 },
				  .status = EXIT_FAILURE };
	if (session->signal_fd < 0)
		return fail("cannot watch for signals: %m");
	if (options->pid) {
		session->process_fd = (int)syscall(SYS_pidfd_open, options->pid, 0);
		if (session->process_fd < 0)
			return fail("cannot follow process %d: %s", options->pid,
				    errno == EINVAL || errno == ENOENT
					    ? "that is a thread; give the ID of its process"
					    : strerror(errno));
	}
	if (options->command && child_start(&session->child, options->command)) {
		session->status = session->child.status;
		return -1;
	}
	allow_many_descriptors();
	return 0;
}

struct graft_probe_opts session_probe_options(const struct session *session)
{
	const struct options *options = session->options;
	bool follows = options->pid || (options->command && !options->everywhere);
	/*
	 * When every hit is a sample, the samples give the count, and a counter would only cost
	 * time.
	 */
	LIBBPF_OPTS(graft_probe_opts, probe_options, .api = options->probe_api,
		    .scope = follows ? GRAFT_SCOPE_FOLLOWED : GRAFT_SCOPE_OTHERS,
		    .progress = show_progress, .buffer_size = options->buffer_size,
		    .count = options->count || options->verb == VERB_RUN,
		    .samples = !options->count, .kernel_stack = wants_stacks(options),
		    .user_stack = wants_stacks(options), .lookup_pid = options->pid,
		    .lookup_program = options->command ? options->command[0] : NULL,
		    .skip_unprobeable = true, .table_size = options->table_size,
		    .symbolizer = frames_symbolizer(), .reset_totals = options->interval_ms != 0);

	/* A buffer of the user's choice may be too small to go unwatched for a moment. */
	probe_options.wake_pause_ms = options->buffer_size ? 0 : WAKE_PAUSE_MS;

	return probe_options;
}

static bool collect_rings(void *context)
{
	struct session *session = context;

	return ring_buffer__consume_n(session->rings, RECORDS_AT_ONCE) == RECORDS_AT_ONCE;
}

int session_read_ring(struct session *session, int map_fd, ring_buffer_sample_fn receive,
		      void *context)
{
	if (session->rings)
		return ring_buffer__add(session->rings, map_fd, receive, context) ? -1 : 0;
	session->rings = ring_buffer__new(map_fd, receive, context, NULL);
	if (!session->rings)
		return -1;
	append(&session->sources, (struct source){ .fd = ring_buffer__epoll_fd(session->rings),
						   .collect = collect_rings,
						   .context = session });
	return 0;
}

bool session_saw(const struct session *session, const struct bpf_program *program)
{
	vector_for_each(hit, &session->programs_hit)
		if (*hit == program)
			return true;
	return false;
}

void session_note_hit(struct session *session, const struct bpf_program *program)
{
	if (!session_saw(session, program))
		append(&session->programs_hit, program);
}

static void keep_chain(struct session *session, const struct graft_sample *sample)
{
	struct folded_chain chain = fold_hit(sample);

	if (session->options->folded)
		chains_add(&session->folded, &chain);
	if (session->options->flame)
		chains_add(&session->flame.chains, &chain);
	free(chain.text);
}

static void print_sample(void *context, void *record, size_t size)
{
	struct session *session = context;
	LIBBPF_OPTS(graft_sample, sample);

	if (graft_object__decode_sample(session->object, record, size, &sample)) {
		session->lost++;
		return;
	}
	session_note_hit(session, sample.prog);
	if (folds_chains(session->options))
		keep_chain(session, &sample);
	if (prints_events(session->options))
		print_hit(&sample, session->options->stacks);
}

static int receive_sample(void *context, void *record, size_t size)
{
	struct session *session = context;

	session->samples++;
	backlog_add(&session->backlog, print_sample, session, record, size);
	return 0;
}

int session_read_samples(struct session *session)
{
	int fd = graft_object__sample_fd(session->object);

	return fd < 0 ? -1 : session_read_ring(session, fd, receive_sample, session);
}

static bool collect_stacks(void *context)
{
	struct session *session = context;
	int count;

	frames_update();
	count = graft_object__unwind(session->object);
	session->has_failed |= count < 0;
	return count > 0;
}

int session_prepare_output(struct session *session)
{
	bool has_user_frames = wants_stacks(session->options);
	struct bpf_program *program;

	bpf_object__for_each_program(program, session->object) {
		has_user_frames |= program_has_format(program, GRAFT_FORMAT_USER_STACK) ||
				   program_has_format(program, GRAFT_FORMAT_SYMBOL) ||
				   program_has_format(program, GRAFT_FORMAT_RETURN_ADDRESS);
		if (session->options->json)
			check_value_names(program);
	}
	if (has_user_frames) {
		frames_start(session->options->lines);
		append(&session->sources, (struct source){ graft_object__unwind_fd(session->object),
							   collect_stacks, .context = session });
	}
	return session->options->flame ? flame_open(&session->flame) : 0;
}

bool is_unprobeable(const struct bpf_program *program)
{
	size_t count = graft_program__site_cnt(program), skipped = 0;

	for (size_t i = 0; i < count; i++)
		skipped += graft_site__skip_reason(graft_program__site(program, i)) != NULL;
	return count && skipped == count;
}

/*
 * Adds up hits and misses. Some figures belong to the program and are the same for each of its
 * links, so only its first link is asked.
 */
static void note_counts(struct session *session)
{
	const struct bpf_program *previous = NULL;

	session->hits_known = session->misses_known = true;
	vector_for_each(attachment, &session->attachments) {
		LIBBPF_OPTS(graft_counts, counts);

		if (!attachment->program || attachment->program == previous)
			continue;
		previous = attachment->program;
		graft_link__counts(attachment->link, &counts);
		session->hits += counts.hits;
		session->misses += counts.probe_misses + counts.recursion_misses;
		session->hits_known &= counts.hits_known;
		session->misses_known &= counts.probe_misses_known && counts.recursion_misses_known;
	}
}

static void destroy_links(struct session *session)
{
	vector_for_each(attachment, &session->attachments)
		bpf_link__destroy(attachment->link);
	vector_free(&session->attachments);
}

static void print_the_rest(struct session *session)
{
	vector_for_each(source, &session->sources)
		while (source->collect(source->context))
			continue;
	while (session->backlog.first && output_flush() == OUTPUT_OPEN &&
	       !interrupted_by_user(session->signal_fd))
		backlog_print_some(&session->backlog);
	if (session->backlog.first && output_flush() == OUTPUT_OPEN)
		notice("interrupted: the last events are not printed");
	chains_print(&session->folded);
	if (session->options->flame && flame_write(&session->flame))
		session->has_failed = true;
}

static void note_left_out(struct session *session)
{
	struct bpf_program *program;

	bpf_object__for_each_program(program, session->object) {
		LIBBPF_OPTS(graft_left_out, own);

		session->has_failed |= graft_program__left_out(program, &own) != 0;
		session->left_out.unfetched += own.unfetched;
		session->left_out.keys += own.keys;
		session->left_out.spans += own.spans;
		session->left_out.stacks += own.stacks;
		session->left_out.sites += own.sites;
	}
}

uint64_t session_left_out(const struct session *session)
{
	const struct graft_left_out *left_out = &session->left_out;

	return left_out->unfetched + left_out->keys + left_out->spans + left_out->stacks;
}

void session_detach(struct session *session)
{
	__u64 lost = 0;

	mute_library(true);
	note_counts(session);
	mute_library(false);
	destroy_links(session);
	vector_for_each(source, &session->sources)
		if (source->finish)
			source->finish(source->context);
	if (!session->output_ended)
		print_the_rest(session);
	/* EINVAL says that the rings are the object's own, and that it has no samples. */
	if (session->rings && graft_object__lost_samples(session->object, &lost) && errno != EINVAL)
		session->lost_unknown = true;
	session->lost += lost;
	note_left_out(session);
}

/* Words one figure of the summary. A figure that is not fully known is a lower bound. */
static const char *figure(uint64_t number, bool known, const char *one, const char *many)
{
	if (!known && !number)
		return lasting_text("%s unknown", many);
	return lasting_text("%s%" PRIu64 " %s", known ? "" : "at least ", number,
			    number == 1 ? one : many);
}

/*
 * Returns the end of the summary, which says how many sites and hits were left out, why, and the
 * fix. It is "" if none were.
 */
static const char *tell_left_out(const struct session *session)
{
	const struct graft_left_out *left_out = &session->left_out;
	const struct {
		uint64_t count;
		const char *why;
	} reasons[] = {
		{ left_out->unfetched,
		  "a value could not be fetched, was divided by zero or needs a cast" },
		{ left_out->keys, "the table of keys was full" },
		{ left_out->spans, "the table of open spans was full" },
		{ left_out->stacks, "the table of call chains was full" },
	};
	const char *text = "";

	if (left_out->sites)
		text = lasting_text("; %s not probed",
				    figure(left_out->sites, true, "site", "sites"));
	for (size_t i = 0; i < ARRAY_SIZE(reasons); i++)
		if (reasons[i].count)
			text = lasting_text("%s; %s left out as %s", text,
					    figure(reasons[i].count, true, "hit", "hits"),
					    reasons[i].why);
	if (session_left_out(session) == left_out->unfetched)
		return text;
	return lasting_text("%s; ask for a larger --table-size", text);
}

int session_summarise(struct session *session)
{
	if (session->has_failed)
		return EXIT_FAILURE;
	if (session->output_ended || output_flush() != OUTPUT_OPEN)
		return session->status;
	notice("%s, %s, %s%s%s", figure(session->hits, session->hits_known, "hit", "hits"),
	       figure(session->misses, session->misses_known, "miss", "misses"),
	       figure(session->lost, !session->lost_unknown, "lost event", "lost events"),
	       session->lost ? "; ask for less, or for a larger --buffer" : "",
	       tell_left_out(session));
	return session->status;
}

int session_failure(const struct session *session)
{
	return failure_status(session->status);
}

void session_release(struct session *session)
{
	child_stop(&session->child, SIGKILL);
	destroy_links(session);
	vector_for_each(source, &session->sources)
		if (source->release)
			source->release(source->context);
	vector_free(&session->sources);
	vector_free(&session->programs_hit);
	backlog_discard(&session->backlog);
	chains_clear(&session->folded);
	flame_release(&session->flame);
	ring_buffer__free(session->rings);
	bpf_object__close(session->object);
	frames_stop();
	close_fd(&session->signal_fd);
	close_fd(&session->process_fd);
}
