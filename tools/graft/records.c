/* SPDX-License-Identifier: BSD-2-Clause */
/* Prints the records of an object's own ring buffers and perf event arrays. */
#include "run.h"

#include "messages.h"
#include "output.h"

enum { PERF_PAGES = 256 };

struct buffer {
	struct run *run;
	const char *name;
	struct perf_buffer *perf; /* NULL for a ring buffer */
	__u32 type_id; /* that the user or the map's definition gave, or 0 */
	bool doubt_told;
};

/* The kernel pads a perf record so that it and its 4-byte size fill whole words. */
static bool fits(const struct buffer *buffer, __u32 type_id, size_t size)
{
	size_t own = btf__type_by_id(buffer->run->record_btf, type_id)->size;

	return size == (buffer->perf ? (own + 4 + 7) / 8 * 8 - 4 : own);
}

static const char *name_of(const struct btf *btf, __u32 type_id)
{
	const char *name = btf__name_by_offset(btf, btf__type_by_id(btf, type_id)->name_off);

	return *name ? name : "(anonymous)";
}

static bool is_map_type(const struct run *run, __u32 type_id)
{
	list_for_each(declared, &run->maps)
		if (btf__resolve_type(run->record_btf, declared->key_type_id) == (int)type_id ||
		    btf__resolve_type(run->record_btf, declared->value_type_id) == (int)type_id)
			return true;
	return false;
}

/* How many candidates have that size, among the keys and values of maps or among the rest. */
static size_t find_fitting(const struct buffer *buffer, size_t size, bool of_maps,
			   struct choices *choices, __u32 *found)
{
	list_for_each(id, &buffer->run->record_type_ids) {
		if (fits(buffer, *id, size) && is_map_type(buffer->run, *id) == of_maps) {
			choices_offer(choices, name_of(buffer->run->record_btf, *id));
			*found = *id;
		}
	}
	return choices->count;
}

/* The one struct that has the record's size, or 0: between several it does not guess. */
static __u32 infer_type(struct buffer *buffer, size_t size)
{
	struct choices choices = { .wanted = "" };
	__u32 found = 0;
	size_t count = find_fitting(buffer, size, false, &choices, &found)
			       ?: find_fitting(buffer, size, true, &choices, &found);

	if (count == 1)
		return found;
	if (!buffer->doubt_told && count)
		notice("several structs have the size of a record of '%s' (%s); choose with --record %s=TYPE",
		       buffer->name, choices.listed, buffer->name);
	else if (!buffer->doubt_told)
		notice("no struct has the %zu bytes of a record of '%s'; compile with -g, or name its type with --record %s=TYPE",
		       size, buffer->name, buffer->name);
	buffer->doubt_told = true;
	return 0;
}

static void print_record(void *context, void *data, size_t size)
{
	struct buffer *buffer = context;
	struct typed record = { buffer->run->record_btf,
				buffer->type_id ?: infer_type(buffer, size), data, size };

	if (buffer->run->session.options->folded)
		return;
	line_begin();
	json_word("buffer", buffer->name);
	text_heading(buffer->name);
	text_plain(":");
	json_field("values");
	group_begin(GROUP_SECTION);
	if (record.type_id) {
		put_typed_fields(typed_part(record, record.type_id, 0), "value");
	} else {
		field("bytes");
		put_bytes(data, size);
	}
	group_end();
	line_end();
}

static int receive_from_ring(void *context, void *data, size_t size)
{
	struct buffer *buffer = context;

	backlog_add(&buffer->run->session.backlog, print_record, buffer, data, size);
	return 0;
}

static void receive_from_perf(void *context, int cpu maybe_unused, void *data, __u32 size)
{
	receive_from_ring(context, data, size);
}

static void count_lost(void *context, int cpu maybe_unused, __u64 count)
{
	((struct buffer *)context)->run->session.lost += count;
}

static bool collect(void *context)
{
	struct buffer *buffer = context;

	if (buffer->perf)
		perf_buffer__consume(buffer->perf);
	return false;
}

static void release(void *context)
{
	perf_buffer__free(((struct buffer *)context)->perf);
	free(context);
}

/* "event" and "struct event" mean the same. Returns the type's ID, or -1. */
static int find_record_type(const struct run *run, const char *given)
{
	const char *name = text_after(given, "struct ") ?: given;
	struct choices choices = { .wanted = name };
	const struct btf *btf = run->record_btf;

	for (__u32 id = 1; btf && id < btf__type_cnt(btf); id++)
		if (!btf_is_var(btf__type_by_id(btf, id)) && btf__resolve_size(btf, id) > 0 &&
		    text_equal(name_of(btf, id), name))
			return (int)id;
	list_for_each(id, &run->record_type_ids)
		choices_offer(&choices, name_of(btf, *id));
	return fail("--record: the object has no type '%s'%s", name, choices_hint(&choices));
}

/* What follows "PREFIX" MAP "SUFFIX" in the last of the words that starts so, or NULL. */
static const char *given_for(const word_list *words, const char *prefix, const char *map,
			     const char *suffix)
{
	auto_free char *start = format_text("%s%s%s", prefix, map, suffix);
	const char *found = NULL;

	list_for_each(word, words)
		found = text_after(*word, start) ?: found;
	return found;
}

/* Each CPU has a buffer of its own, so each gets a quarter of --buffer, in a power of two. */
static size_t perf_pages(const struct options *options)
{
	size_t pages = 1;

	if (!options->buffer_size)
		return PERF_PAGES;
	while (pages * (size_t)getpagesize() < options->buffer_size / 4)
		pages *= 2;
	return pages;
}

static int read_buffer(struct run *run, const struct declared_map *declared, bool is_ring)
{
	const char *name = bpf_map__name(declared->map);
	const char *type_name = given_for(&run->session.options->record_types, "", name, "=");
	int type_id = type_name ? find_record_type(run, type_name)
		      : is_ring ? (int)declared->value_type_id
				: 0;
	struct source source = { .fd = -1, .collect = collect, .release = release };
	struct buffer *buffer;

	if (type_id < 0)
		return -1;
	source.context = buffer = checked(malloc(sizeof(*buffer)));
	*buffer = (struct buffer){ .run = run, .name = name, .type_id = type_id };
	if (!is_ring)
		buffer->perf = perf_buffer__new(bpf_map__fd(declared->map),
						perf_pages(run->session.options), receive_from_perf,
						count_lost, buffer, NULL);
	if (buffer->perf)
		source.fd = perf_buffer__epoll_fd(buffer->perf);
	list_add(&run->session.sources, source);
	if (is_ring)
		return session_read_ring(&run->session, bpf_map__fd(declared->map),
					 receive_from_ring, buffer);
	return buffer->perf ? 0 : -1;
}

int check_record_types(const struct run *run)
{
	list_for_each(given, &run->session.options->record_types) {
		const char *equals = strchrnul(*given, '=');
		auto_free char *name = checked(strndup(*given, equals - *given));
		const struct declared_map *declared;

		if (!*equals)
			return fail("--record takes MAP=TYPE, not '%s'", *given);
		declared = find_map(run, name, "--record");
		if (declared && !map_is_buffer(declared->map))
			return fail("--record: map '%s' is no ring buffer or perf event array",
				    name);
		if (!declared || find_record_type(run, equals + 1) < 0)
			return -1;
	}
	return 0;
}

int read_records(struct run *run)
{
	list_for_each(declared, &run->maps) {
		bool holds_counters = given_for(&run->session.options->settings, "maps.",
						bpf_map__name(declared->map), ".event=");

		if (map_is_buffer(declared->map) && !holds_counters &&
		    read_buffer(run, declared,
				bpf_map__type(declared->map) == BPF_MAP_TYPE_RINGBUF))
			return -1;
	}
	return 0;
}
