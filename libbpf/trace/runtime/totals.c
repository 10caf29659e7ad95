/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * Reads a query's totals, for graft_program__totals(). It sums the CPUs' copies of each entry of
 * the kernel's map (see codegen/query.h), groups the entries by key, and reports the groups in the
 * order of their first aggregate.
 */
#include <bpf/bpf.h>

#include "kernel/cpus.h"
#include "trace/runtime/unwinder.h"

enum { ENTRIES_AT_ONCE = 1024 };

/* The entries of one key: its scalars, and the buckets of its histograms. */
struct group {
	const struct tally_entry *first;
	size_t count;
	uint64_t hits;
	long double rank;
};

struct reading {
	const struct bpf_program *program;
	struct resolved_probe *probe;
	const struct query_shape *shape;
	struct diag *diag;
	uint64_t generation;
	struct tally tally;
	VECTOR(struct group) groups;
	VECTOR(struct graft_bucket) buckets;
};

static void reading_free(struct reading *reading)
{
	tally_clear(&reading->tally);
	vector_free(&reading->groups);
	vector_free(&reading->buckets);
}

static int take_total(struct reading *reading, const void *key, const char *copies, size_t size)
{
	int64_t tag = ((const struct row *)key)->tag;
	struct tally_entry entry = { key, .aggregate = (uint8_t)tag >> TAG_AGGREGATE_SHIFT,
				     .bucket = tag >> TAG_BUCKET_SHIFT };

	if ((tag & 1) != (int64_t)reading->generation)
		return 0;
	for (size_t at = 0; at < size; at += total_size(reading->shape))
		tally_add_words(reading->shape, entry.words, (const uint64_t *)(copies + at));
	return tally_add(&reading->tally, entry);
}

static int take_span(struct reading *reading, const void *key maybe_unused, const char *row,
		     size_t size maybe_unused)
{
	struct unwinder *unwinder = probes_if_any(reading->program->object)->unwinder;

	return unwinder_catch_up(unwinder, reading->diag)
		       ?: unwinder_tally_row(unwinder, &reading->tally, (const struct row *)row);
}

/*
 * Reads a map in batches. Walking it key by key would start again whenever the current key is
 * deleted.
 */
static int read_table(struct reading *reading, const struct bpf_map *map, size_t copies,
		      int (*take_one)(struct reading *, const void *, const char *, size_t))
{
	size_t key_size = map->definition.key_size,
	       value_size = map->definition.value_size * copies;
	auto_free char *keys = calloc(ENTRIES_AT_ONCE, key_size),
		       *values = calloc(ENTRIES_AT_ONCE, value_size);
	uint32_t position, *from = NULL;
	int err = keys && values ? 0 : -ENOMEM;

	for (bool is_done = false; !err && !is_done; from = &position) {
		uint32_t count = ENTRIES_AT_ONCE;

		err = bpf_map_lookup_batch(map->fd, from, &position, keys, values, &count, NULL);
		is_done = err == -ENOENT;
		err = is_done ? 0 : err;
		for (uint32_t i = 0; !err && i < count; i++)
			err = take_one(reading, keys + i * key_size, values + i * value_size,
				       value_size);
	}
	return err ? diag_system(reading->diag, err, "cannot read the totals") : 0;
}

/*
 * Waits until every BPF program that is running now has finished. Updating a map of maps is the one
 * bpf() call that does this, so we make one just for that.
 */
static int await_programs(const struct reading *reading)
{
	LIBBPF_OPTS(bpf_map_create_opts, options, .inner_map_fd = reading->probe->state->fd,
		    .token_fd = object_token(reading->program->object));
	auto_close int outer = -1;
	uint32_t key = 0;

	options.map_flags = options.token_fd ? BPF_F_TOKEN_FD : 0;
	outer = bpf_map_create(BPF_MAP_TYPE_ARRAY_OF_MAPS, "graft.wait", sizeof(key), sizeof(int),
			       1, &options);
	return outer < 0 ? outer : bpf_map_update_elem(outer, &key, &options.inner_map_fd, BPF_ANY);
}

/* Sends further hits to the other generation, and waits until this one has stopped changing. */
static int turn_generation(struct reading *reading)
{
	scoped(query_state_unmap) struct query_state *state =
		query_state_map(reading->probe, reading->diag);
	int err;

	if (!state)
		return reading->diag->code;
	reading->generation = __atomic_fetch_xor(&state->generation, 1, __ATOMIC_SEQ_CST);
	err = await_programs(reading);
	return err ? diag_system(reading->diag, err, "cannot wait for the totals to be still") : 0;
}

/* Adds the hits that the program handed to the library because their user chains were new. */
static int take_handed(struct reading *reading, bool resets)
{
	struct tally *handed = &reading->probe->handed[reading->generation];

	if (unwinder_catch_up(probes_if_any(reading->program->object)->unwinder, reading->diag))
		return reading->diag->code;
	vector_for_each(entry, &handed->entries)
		if (tally_add(&reading->tally, *entry))
			return diag_no_memory(reading->diag);
	if (resets)
		tally_clear(handed);
	return 0;
}

static int read_entries(struct reading *reading)
{
	bool resets = probes_if_any(reading->program->object)->options.reset_totals;
	const struct bpf_map *totals = reading->probe->totals;
	int cpus;

	if (reading->shape->is_unfinished)
		return read_table(reading, reading->probe->spans, 1, take_span);
	cpus = cpus_possible(reading->diag);
	if (cpus < 0 || (resets && turn_generation(reading)) ||
	    read_table(reading, totals, cpus, take_total))
		return reading->diag->code;
	vector_for_each(entry, &reading->tally.entries) {
		int err = resets ? bpf_map_delete_elem(totals->fd, entry->key) : 0;

		if (err)
			return diag_system(reading->diag, err, "cannot reset the totals");
	}
	return take_handed(reading, resets);
}

static struct graft_aggregate scalar_of(const struct query_shape *shape, const struct group *group,
					size_t index)
{
	const struct aggregate *aggregate = &shape->aggregates[index];
	struct graft_aggregate result = { aggregate->value.name, aggregate->kind,
					  shape->formats[index], .number = group->hits };
	bool has_words = group->count && !group->first->aggregate;

	if (aggregate->kind != GRAFT_AGGREGATE_COUNT && aggregate->kind != GRAFT_AGGREGATE_HIST)
		result.number = has_words ? group->first->words[1 + index] ^
						    (aggregate_is_extreme(aggregate)
							     ? extreme_mask(shape, index)
							     : 0)
					  : 0;
	if (aggregate->kind == GRAFT_AGGREGATE_AVG && group->hits)
		result.average =
			(result.format == GRAFT_FORMAT_SIGNED ? (double)(int64_t)result.number
							      : (double)result.number) /
			(double)group->hits;
	return result;
}

static long double rank_of(struct graft_aggregate first)
{
	if (first.kind == GRAFT_AGGREGATE_AVG)
		return first.average;
	return first.format == GRAFT_FORMAT_SIGNED ? (long double)(int64_t)first.number
						   : first.number;
}

static int compare_groups(const void *a, const void *b)
{
	const struct group *left = a, *right = b;

	return COMPARE(left->rank, right->rank) ?: tally_compare_keys(left->first, right->first);
}

/*
 * Groups the entries by key, and sorts the groups. A query without keys always has one group, even
 * with no hits. Returns 0 or -ENOMEM.
 */
static int make_groups(struct reading *reading)
{
	struct group *group = NULL;

	vector_for_each(entry, &reading->tally.entries) {
		if (!group || tally_compare_keys(group->first, entry)) {
			if (vector_push(&reading->groups, (struct group){ .first = entry }))
				return -ENOMEM;
			group = &reading->groups.items[reading->groups.count - 1];
		}
		group->count++;
		group->hits += entry->aggregate == group->first->aggregate ? entry->words[0] : 0;
		group->rank = rank_of(scalar_of(reading->shape, group, 0));
	}
	vector_sort(&reading->groups, compare_groups);
	return group || reading->shape->key_count ? 0
						  : vector_push(&reading->groups, (struct group){});
}

static struct graft_bucket bucket_from(const struct aggregate *histogram,
				       const struct tally_entry *entry, bool is_signed)
{
	struct graft_bucket bucket = { .count = entry->words[0], .has_from = true };
	int64_t number = entry->bucket, bits = number < 0 ? ~number : number;
	uint64_t low = bits && bits <= 64 ? UINT64_C(1) << (bits - 1) : 0,
		 high = bits ? 2 * low : 1;

	if (!histogram->step) {
		bucket.from = number < 0 ? -high : low;
		bucket.to = number < 0 ? -low : high;
		bucket.has_to = number < 64 - is_signed;
		return bucket;
	}
	bucket.from = MIN(histogram->from + number * histogram->step, histogram->to);
	bucket.to = MIN(histogram->from + (number + 1) * histogram->step, histogram->to);
	bucket.has_from = number >= 0;
	bucket.has_to = number < linear_bucket_count(histogram);
	return bucket;
}

static void set_keys(const struct query_shape *shape, const struct row *row,
		     struct graft_total *total)
{
	for (size_t i = 0; i < shape->key_count; i++) {
		const struct graft_value *key = total->keys[i] = &shape->keys[i];
		char *slot = (char *)row + key->slot;

		if (!value_is_data(key))
			memcpy(&total->numbers[i], slot, sizeof(uint64_t));
		total->data[i] = value_is_data(key) ? slot : NULL;
		total->cut |=
			(key->format == GRAFT_FORMAT_STRING ? strnlen(slot, key->size) == key->size
							    : key->exceeds_size)
			<< i;
	}
}

static int report(struct reading *reading, const struct group *group, graft_total_fn visit,
		  void *context)
{
	const struct query_shape *shape = reading->shape;
	struct graft_aggregate aggregates[AGGREGATE_LIMIT];
	struct graft_total total = {
		reading->program,	  group->hits,
		shape->key_count,	  .aggregate_cnt = shape->aggregate_count,
		.aggregates = aggregates, .unfinished = shape->is_unfinished
	};
	struct graft_bucket *next = reading->buckets.items;

	for (size_t i = 0; i < shape->aggregate_count; i++) {
		aggregates[i] = scalar_of(shape, group, i);
		aggregates[i].buckets = next;
		for (size_t j = 0; j < group->count; j++)
			if (group->first[j].aggregate == i + 1)
				*next++ = bucket_from(&shape->aggregates[i], &group->first[j],
						      shape->formats[i] == GRAFT_FORMAT_SIGNED);
		aggregates[i].bucket_cnt = next - aggregates[i].buckets;
	}
	if (group->count)
		set_keys(shape, group->first->key, &total);
	if (shape->process_key < shape->key_count)
		total.pid = total.numbers[shape->process_key];
	return visit(context, &total);
}

bool graft_program__has_totals(const struct bpf_program *prog)
{
	const struct specification *specification = specification_of(prog);

	return specification && specification->aggregate_count;
}

int graft_program__totals(const struct bpf_program *prog, graft_total_fn fn, void *ctx)
{
	DIAG(diag);
	scoped(reading_free) struct reading reading = { prog, .diag = &diag };
	int result = 0;

	if (!fn || !graft_program__has_totals(prog) || program_fd(prog) < 0)
		return report_failure(
			-EINVAL,
			"cannot read totals: that takes a function, and a loaded query with aggregates");
	reading.probe = probe_if_any(prog);
	reading.tally.shape = reading.shape = &reading.probe->shape;
	if (read_entries(&reading))
		return diag_report(&diag);
	tally_sort(&reading.tally);
	if (make_groups(&reading) ||
	    vector_reserve(&reading.buckets, reading.tally.entries.count + 1))
		return diag_result(&diag, diag_no_memory(&diag));
	for (size_t i = 0; !result && i < reading.groups.count; i++)
		result = report(&reading, &reading.groups.items[i], fn, ctx);
	return result;
}
