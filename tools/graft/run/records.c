/* SPDX-License-Identifier: BSD-2-Clause */
/* Prints the records of an object's own ring buffers and perf event arrays. */
#include "run/run.h"

#include "base/list.h"
#include "base/output.h"
#include "run/maps.h"
#include "run/perf_records.h"
#include "run/record_types.h"
#include "types/print.h"

struct buffer {
	struct run *run;
	struct record_format format;
};

static void print_record(void *context, void *data, size_t size)
{
	struct buffer *buffer = context;
	struct typed record = { buffer->run->record_btf,
				type_of_record(buffer->run, &buffer->format, size), data, size };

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
		put_bytes(data, size);
	}
	group_end();
	line_end();
}

static int receive_record(void *context, void *data, size_t size)
{
	struct buffer *buffer = context;
	struct session *session = &buffer->run->session;

	if (!session->options->folded)
		backlog_add(&session->backlog, print_record, buffer, data, size);
	return 0;
}

static int read_buffer(struct run *run, const struct declared_map *declared)
{
	struct buffer *buffer = checked(malloc(sizeof(*buffer)));
	int fd = bpf_map__fd(declared->map);

	*buffer = (struct buffer){ run, record_format_of(run, declared) };
	list_add(&run->buffers, buffer);
	if (bpf_map__type(declared->map) == BPF_MAP_TYPE_RINGBUF)
		return session_read_ring(&run->session, fd, receive_record, buffer);
	return read_perf_records(&run->session, fd, receive_record, buffer);
}

int read_records(struct run *run)
{
	list_for_each(declared, &run->maps) {
		bool holds_counters = given_for(&run->session.options->settings, "maps.",
						bpf_map__name(declared->map), ".event=");

		if (map_is_buffer(declared->map) && !holds_counters && read_buffer(run, declared))
			return -1;
	}
	return 0;
}
