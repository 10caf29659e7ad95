/* SPDX-License-Identifier: BSD-2-Clause */
/* Prints what an object's maps and globals hold when the run ends. */
#include <bpf/bpf.h>

#include "support/messages.h"
#include "support/output.h"
#include "support/signals.h"
#include "run/histogram.h"
#include "types/globals.h"
#include "types/print.h"

/*
 * A per-CPU number is printed as its sum. Any other per-CPU value is printed as an array, by CPU.
 */
static void put_values(const struct run *run, const struct declared_map *declared, char *values)
{
	const struct bpf_map *map = declared->map;
	struct typed first = map_value(run, declared, values);

	if (map_copies(map) == 1)
		return put_typed(first);
	if (typed_is_number(first) && typed_is_signed(first))
		return put_signed((int64_t)sum_over_cpus(map, first));
	if (typed_is_number(first))
		return put_unsigned(sum_over_cpus(map, first));
	group_begin(GROUP_ARRAY);
	for (size_t cpu = 0; cpu < map_copies(map); cpu++) {
		element();
		put_typed(map_value(run, declared, values + cpu * map_stride(map)));
	}
	group_end();
}

/* Returns false if the user interrupts it. */
static bool print_map(const struct run *run, const struct declared_map *declared)
{
	scoped(free_elements) element_list elements = {};
	const char *name = bpf_map__name(declared->map);

	if (!read_elements(run, declared, &elements))
		return false;
	if (print_if_histogram(run, declared, &elements))
		return true;
	vector_for_each(entry, &elements) {
		if (interrupted_by_user(run->session.signal_fd))
			return false;
		line_begin();
		json_word("map", name);
		text_heading(name);
		text_plain("[");
		json_field("key");
		put_typed(entry->key);
		text_plain("] = ");
		json_field("value");
		put_values(run, declared, entry->values);
		line_end();
	}
	return true;
}

static void print_global(struct global global)
{
	auto_free char *copy = NULL;

	/* A section with only static variables is not mapped into memory, so look its value up. */
	if (!global.value.bytes) {
		copy = checked(malloc(bpf_map__value_size(global.map)));
		if (bpf_map_lookup_elem(bpf_map__fd(global.map), &(__u32){ 0 }, copy))
			return;
		global.value.bytes = copy + global.offset;
	}
	line_begin();
	json_word("global", global.name);
	text_heading(global.name);
	text_plain(" = ");
	json_field("value");
	put_typed(global.value);
	line_end();
}

void print_state(const struct run *run)
{
	auto_vector global_list globals = {};

	vector_for_each(declared, &run->maps) {
		if (map_is_listable(declared->map) && bpf_map__fd(declared->map) >= 0 &&
		    !print_map(run, declared)) {
			notice("interrupted: not all maps and globals are printed");
			return;
		}
	}
	list_globals(run->session.object, &globals);
	vector_for_each(global, &globals)
		print_global(*global);
}
