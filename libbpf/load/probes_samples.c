/* SPDX-License-Identifier: BSD-2-Clause */
/* Reads the samples that an object's programs write. */
#include <bpf/bpf.h>

#include "base/cursor.h"
#include "base/options.h"
#include "load/probes.h"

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

/* A handler has pointers into its sample, so even a string's end cannot be relied on. */
static bool decode_values(const uint8_t *record, size_t size, const struct sample_layout *layout,
			  struct graft_sample *sample)
{
	static const uint8_t nothing[DATA_SIZE_LIMIT];
	const uint64_t *numbers = (const void *)(record + sizeof(struct sample_header));
	const struct graft_site *site = sample->site;

	if (size < sizeof(struct sample_header) + site->value_count * sizeof(*numbers))
		return false;
	for (size_t i = 0; i < site->value_count; i++) {
		const struct graft_value *value = &site->values[i];
		size_t start = layout->data[i], room;

		if (!start) {
			sample->numbers[i] = numbers[i];
			continue;
		}
		room = start < size ? MIN(size - start, value->size) : 0;
		if (value->format == GRAFT_FORMAT_STRING ? room && memchr(record + start, 0, room)
							 : room == value->size) {
			sample->data[i] = record + start;
		} else {
			sample->data[i] = nothing;
			sample->failed |= UINT32_C(1) << i;
		}
	}
	return true;
}

static bool decode(const struct bpf_object *object, const void *record, size_t size,
		   struct graft_sample *sample)
{
	const struct sample_header *header = record;
	const struct resolved_probe *probe;
	struct sample_layout layout;
	size_t chains;

	if (!record || size < sizeof(*header) || (uintptr_t)record % sizeof(uint64_t) ||
	    header->program >= object->programs.count || header->comm[sizeof(header->comm) - 1])
		return false;
	probe = object->programs.items[header->program].probe;
	if (!probe || header->site >= probe->sites.count)
		return false;
	*sample = (struct graft_sample){ .sz = sample->sz,
					 .prog = &object->programs.items[header->program],
					 .site = &probe->sites.items[header->site],
					 .time_ns = header->time,
					 .cpu = header->cpu,
					 .pid = header->ids >> 32,
					 .tid = (uint32_t)header->ids,
					 .failed = header->failed,
					 .comm = header->comm };
	layout = sample_layout_of(sample->site, probe->has_array);
	chains = (size_t)header->kernel_chain_size + header->user_chain_size;
	if (chains && !range_within(layout.chains, chains, size))
		return false;
	if (chains) {
		sample->kernel_stack = (const void *)((const char *)record + layout.chains);
		sample->kernel_stack_cnt =
			header->kernel_chain_size / sizeof(*sample->kernel_stack);
		sample->user_stack =
			(const void *)(sample->kernel_stack + sample->kernel_stack_cnt);
		sample->user_stack_cnt = header->user_chain_size / sizeof(*sample->user_stack);
	}
	return decode_values(record, size, &layout, sample);
}

int graft_object__decode_sample(const struct bpf_object *obj, const void *record, size_t size,
				struct graft_sample *sample)
{
	/* Its fields are all results, so unlike options it need not be cleared between calls. */
	if (!options_have(sample, user_stack_cnt))
		return report_failure(-EINVAL,
				      "cannot decode a sample: declare it with LIBBPF_OPTS()");
	if (!decode(obj, record, size, sample))
		return report_failure(
			-EINVAL, "cannot decode a sample: it is not one of object '%s'", obj->name);
	return 0;
}
