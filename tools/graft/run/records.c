/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * Prints the records of an object's own ring buffers and perf event arrays, and its bpf_printk()
 * texts. The library counts those that are lost, as the programs fail to emit them.
 */
#include "run/run.h"

#include "support/output.h"
#include "support/perf_rings.h"
#include "run/maps.h"
#include "run/record_types.h"
#include "types/print.h"

enum { PERF_PAGES = 256, MOST_PADDING = 7 };

struct buffer {
	struct run *run;
	const struct bpf_map *map;
	struct record_format format;
};

/* Returns the record's last member, looking into structs, or the record if it has no members. */
static struct member last_member(struct typed record)
{
	struct member last = { .name = "value", .value = typed_fitted(record) };

	for (int depth = 0; depth < DEPTH_LIMIT && btf_is_struct(typed_type(last.value)); depth++)
		if (!typed_member(last.value, btf_vlen(typed_type(last.value)) - 1, &last))
			break;
	return last;
}

/*
 * For a perf record whose true size is unknown: drops the elements of the last array that may be
 * padding. Returns the array's name if there were any, and otherwise NULL.
 */
static const char *drop_doubtful(struct typed *record)
{
	size_t certain = record->size - MIN(record->size, MOST_PADDING);
	struct member last;

	if (!record->type_id) {
		record->size = certain;
		return "bytes";
	}
	last = last_member(*record);
	if (typed_is_text(last.value) && memchr(last.value.bytes, '\0', last.value.size))
		return NULL;
	for (size_t i = 0, length = typed_length(last.value); i < length; i++) {
		size_t offset = (char *)typed_element(last.value, i).bytes - (char *)record->bytes;

		if (offset >= certain) {
			record->size = offset;
			return last.name;
		}
	}
	return NULL;
}

static void mark_as_cut(const char *name)
{
	text_plain("...");
	if (!output_is_json())
		return;
	field("cut");
	group_begin(GROUP_ARRAY);
	element();
	put_word(name);
	group_end();
}

static void print_record(void *context, void *data, size_t size)
{
	struct buffer *buffer = context;
	int exact = bpf_map__type(buffer->map) == BPF_MAP_TYPE_RINGBUF
			    ? (int)size
			    : graft_map__unpadded_size(buffer->map, size);
	struct typed record = { buffer->run->record_btf, 0, data,
				exact < 0 ? size : (size_t)exact };
	const char *cut;

	record.type_id = type_of_record(buffer->run, &buffer->format,
					(struct record_size){ record.size, exact < 0 });
	cut = exact < 0 ? drop_doubtful(&record) : NULL;
	line_begin();
	json_word("buffer", buffer->format.buffer);
	text_heading(buffer->format.buffer);
	text_plain(":");
	json_field("values");
	group_begin(GROUP_SECTION);
	if (record.type_id) {
		put_typed_fields(typed_fitted(record), "value");
	} else {
		field("bytes");
		put_bytes(data, record.size);
	}
	group_end();
	if (cut)
		mark_as_cut(cut);
	line_end();
}

static int receive_record(void *context, void *data, size_t size)
{
	struct buffer *buffer = context;
	struct session *session = &buffer->run->session;

	if (prints_events(session->options))
		backlog_add(&session->backlog, print_record, buffer, data, size);
	return 0;
}

static enum bpf_perf_event_ret receive_perf_event(void *context, int cpu maybe_unused,
						  struct perf_event_header *header)
{
	struct {
		__u32 size;
		char data[];
	} *sample = (void *)(header + 1);

	if (header->type == PERF_RECORD_SAMPLE)
		receive_record(context, sample->data, sample->size);
	return LIBBPF_PERF_EVENT_CONT;
}

static bool collect_perf_events(void *rings)
{
	perf_rings_consume(rings);
	return false;
}

static void release_perf_rings(void *rings)
{
	perf_rings_free(rings);
}

/*
 * Each CPU has a ring of its own, so each gets a quarter of --buffer, rounded up to a power of two.
 */
static size_t perf_pages(const struct options *options)
{
	size_t pages = 1;

	if (!options->buffer_size)
		return PERF_PAGES;
	while (pages * (size_t)getpagesize() < options->buffer_size / 4)
		pages *= 2;
	return pages;
}

static int read_perf_events(struct session *session, const struct bpf_map *map,
			    struct buffer *buffer)
{
	struct perf_rings *rings = perf_rings_open((struct perf_recipe){
		.map_fd = bpf_map__fd(map),
		.slots = (int)bpf_map__max_entries(map),
		.pages = perf_pages(session->options),
		.attr = { .type = PERF_TYPE_SOFTWARE,
			  .size = sizeof(struct perf_event_attr),
			  .config = PERF_COUNT_SW_BPF_OUTPUT,
			  .sample_type = PERF_SAMPLE_RAW,
			  .sample_period = 1,
			  .wakeup_events = 1 },
		.receive = receive_perf_event,
		.context = buffer,
	});

	if (!rings)
		return -1;
	append(&session->sources, (struct source){ .fd = perf_rings_fd(rings),
						   .collect = collect_perf_events,
						   .release = release_perf_rings,
						   .context = rings });
	return 0;
}

static int read_buffer(struct run *run, const struct declared_map *declared)
{
	struct buffer *buffer = checked(malloc(sizeof(*buffer)));
	int fd = bpf_map__fd(declared->map);

	*buffer = (struct buffer){ run, declared->map, record_format_of(run, declared) };
	append(&run->buffers, buffer);
	if (bpf_map__type(declared->map) == BPF_MAP_TYPE_RINGBUF)
		return session_read_ring(&run->session, fd, receive_record, buffer);
	return read_perf_events(&run->session, declared->map, buffer);
}

static void print_text(void *context maybe_unused, void *text, size_t size maybe_unused)
{
	line_begin();
	json_word("printk", text);
	text_heading("printk");
	text_plain(": ");
	text_name(text, 0);
	line_end();
}

/* Many formats end in a newline out of habit. It is not part of the message, so it is dropped. */
static int receive_text(void *context, void *data, size_t size)
{
	struct session *session = context;
	size_t length = strnlen(data, size);
	auto_free char *text = checked(strndup(data, length));

	if (length && text[length - 1] == '\n')
		text[length - 1] = '\0';
	if (prints_events(session->options))
		backlog_add(&session->backlog, print_text, NULL, text, length + 1);
	return 0;
}

int read_records(struct run *run)
{
	int texts = graft_object__printk_fd(run->session.object);

	vector_for_each(declared, &run->maps) {
		bool holds_counters = given_for(&run->session.options->settings, "maps.",
						bpf_map__name(declared->map), ".event=");

		if (map_is_buffer(declared->map) && !holds_counters && read_buffer(run, declared))
			return -1;
	}
	return texts < 0 ? 0 : session_read_ring(&run->session, texts, receive_text, &run->session);
}

void count_lost_records(struct session *session)
{
	__u64 lost = 0;

	if (graft_object__lost_output(session->object, &lost))
		session->lost_unknown = true;
	session->lost += lost;
}
