/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * Decodes the samples that an object's programs write to their ring buffer. codegen/frame.h has the
 * layout, and codegen/emit_sample.c generates the code that writes them.
 */
#include <bpf/bpf.h>

#include "base/cursor.h"
#include "base/options.h"
#include "trace/runtime/unwinder.h"

static int check_sampling(const struct bpf_object *object, struct diag *diag)
{
	const struct object_probes *probes = probes_if_any(object);

	if (probes && probes->samples && probes->samples->fd >= 0)
		return 0;
	return diag_fail(
		diag, -EINVAL,
		"object '%s' has no samples: set `samples` in its probe options, then load it",
		object->name);
}

int graft_object__sample_fd(const struct bpf_object *obj)
{
	DIAG(diag);

	return diag_result(&diag, check_sampling(obj, &diag) ?: probes_if_any(obj)->samples->fd);
}

static int count_lost(const struct bpf_object *object, __u64 *lost, struct diag *diag)
{
	const struct bpf_map *map = probes_if_any(object)->tallies;
	auto_free __u64 *tallies = malloc(map->definition.value_size);
	uint32_t key = 0;
	int err = tallies ? bpf_map_lookup_elem(map->fd, &key, tallies) : -ENOMEM;

	if (err)
		return diag_system(diag, err, "cannot count the lost samples");
	*lost = tallies[0];
	return 0;
}

int graft_object__lost_samples(const struct bpf_object *obj, __u64 *lost)
{
	DIAG(diag);

	return diag_result(&diag, check_sampling(obj, &diag) ?: count_lost(obj, lost, &diag));
}

/*
 * Takes one value's data from the sample, or returns NULL if it is malformed. A handler can write
 * to its sample, so even a string's terminator has to be checked.
 */
static const void *take_data(struct cursor *data, const struct graft_value *value, uint64_t number,
			     bool is_packed)
{
	const void *start = data->at;
	size_t size = value->size;

	if (value->format == GRAFT_FORMAT_STRING)
		size = strnlen(start, MIN(data->left, value->size)) + 1;
	if (value->format == GRAFT_FORMAT_BUFFER)
		size = number;
	if (value->format == GRAFT_FORMAT_STRINGS) {
		struct cursor strings = *data;

		for (uint64_t i = 0; i < number && !strings.overrun; i++)
			cursor_string(&strings);
		return strings.overrun ? NULL
				       : cursor_take(data, round_up(data->left - strings.left, 8));
	}
	if (!cursor_take(data, is_packed ? round_up(size, 8) : value_slot_size(value)))
		return NULL;
	return size <= value->size ? start : NULL;
}

/* Decodes all values, and leaves `*data` at the call chains that follow them. */
static void decode_values(struct cursor *data, const struct sample_header *header, bool is_packed,
			  struct graft_sample *sample)
{
	static const uint8_t nothing[SAMPLE_DATA_LIMIT];
	const uint64_t *numbers = (const uint64_t *)(header + 1);
	const struct graft_site *site = sample->site;

	for (size_t i = 0; i < site->value_count; i++) {
		struct graft_value detail = value_detail(&site->values[i]);
		uint32_t bit = UINT32_C(1) << i;

		if (site->values[i].detail_size && !((sample->failed | header->undetailed) & bit))
			sample->data[i] = take_data(data, &detail, 0, true);
		if (!value_is_data(&site->values[i]) ||
		    (site->values[i].format >= GRAFT_FORMAT_STRINGS && !(sample->failed & bit)))
			sample->numbers[i] = numbers[i];
		if (!value_is_data(&site->values[i]))
			continue;
		if (!is_packed || !(sample->failed & bit))
			sample->data[i] = take_data(data, &site->values[i], numbers[i], is_packed);
		if (!sample->data[i]) {
			sample->data[i] = nothing;
			sample->numbers[i] = 0;
			sample->failed |= bit;
		}
	}
}

static void decode_chains(struct cursor *data, const struct sample_header *header,
			  const struct object_probes *probes, struct graft_sample *sample)
{
	if (!header->kernel_chain_size && !header->user_chain_size)
		return;
	sample->kernel_stack = cursor_take(data, header->kernel_chain_size);
	sample->kernel_stack_cnt = header->kernel_chain_size / sizeof(*sample->kernel_stack);
	sample->kernel_stack_cut =
		sample->kernel_stack_cnt && sample->kernel_stack_cnt >= probes->chain_depth;
	if (probes->unwinder && header->user_chain_size)
		return unwinder_lend_chain(probes->unwinder, cursor_u64(data), sample);
	sample->user_stack = cursor_take(data, header->user_chain_size);
	sample->user_stack_cnt = header->user_chain_size / sizeof(*sample->user_stack);
	sample->user_stack_cut = sample->user_stack_cnt > 0;
}

static bool decode(const struct bpf_object *object, const void *record, size_t size,
		   struct graft_sample *sample)
{
	const struct sample_header *header = record;
	const struct resolved_probe *probe;
	struct cursor data;

	if (!record || size < sizeof(*header) || (uintptr_t)record % sizeof(uint64_t) ||
	    header->program >= object->programs.count || header->comm[sizeof(header->comm) - 1])
		return false;
	probe = probe_if_any(&object->programs.items[header->program]);
	if (!probe || header->site >= probe->sites.count)
		return false;
	*sample = (struct graft_sample){ .sz = sizeof(*sample),
					 .prog = &object->programs.items[header->program],
					 .site = &probe->sites.items[header->site],
					 .time_ns = header->time,
					 .cpu = header->cpu,
					 .pid = header->ids >> 32,
					 .tid = (uint32_t)header->ids,
					 .failed = header->failed,
					 .cut = header->cut,
					 .comm = header->comm };
	data = cursor_at(record, size, false, sample_data_start(sample->site, probe->arguments));
	if (data.overrun)
		return false;
	decode_values(&data, header, probe->arguments == ARGUMENTS_NO_HANDLER, sample);
	decode_chains(&data, header, probes_if_any(object), sample);
	return !data.overrun;
}

int graft_object__decode_sample(const struct bpf_object *obj, const void *record, size_t size,
				struct graft_sample *sample)
{
	struct graft_sample decoded;

	/*
	 * All fields are results, so unlike an options struct it need not be zeroed between calls.
	 */
	if (!options_have(sample, user_stack_cnt))
		return report_failure(-EINVAL,
				      "cannot decode a sample: declare it with LIBBPF_OPTS()");
	if (!decode(obj, record, size, &decoded))
		return report_failure(
			-EINVAL, "cannot decode a sample: it is not one of object '%s'", obj->name);
	decoded.sz = sample->sz;
	memcpy(sample, &decoded, MIN(sample->sz, sizeof(decoded)));
	return 0;
}
