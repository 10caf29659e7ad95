/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * Prints a map as a histogram, for --hist. A map from slots to counts is one histogram. A map whose
 * values hold an array of counts has one histogram for each key.
 */
#include "run/histogram.h"

#include <inttypes.h>

#include "support/bars.h"
#include "support/messages.h"
#include "support/output.h"
#include "support/text.h"
#include "types/print.h"

#define LOG2_SUFFIX ":log2"

struct bar {
	uint64_t slot, count;
};

struct histogram {
	const char *name;
	const struct typed *key; /* NULL if the whole map is one histogram */
	bool logarithmic, is_signed;
	VECTOR(struct bar) bars;
};

static bool holds_counts(struct typed value)
{
	return typed_length(value) && !typed_is_text(value) &&
	       typed_is_number(typed_element(value, 0));
}

/*
 * Returns the array of counts, which is the value itself or its first member that is an array of
 * numbers. The result has size 0 if there is none.
 */
static struct typed counts_in(struct typed value)
{
	struct member member;

	for (size_t i = 0; typed_member(value, i, &member); i++)
		if (holds_counts(member.value))
			return member.value;
	return holds_counts(value) ? value : (struct typed){};
}

static bool counts_by_key(const struct run *run, const struct declared_map *declared)
{
	return typed_is_number(map_key(run, declared, NULL)) &&
	       typed_is_number(map_value(run, declared, NULL));
}

int check_histograms(const struct run *run)
{
	vector_for_each(given, &run->session.options->histograms) {
		const char *suffix = strchrnul(*given, ':');
		auto_free char *name = text_before(*given, ":"), *value = NULL;
		const struct declared_map *declared = find_map(run, name, "--hist");

		if (!declared)
			return -1;
		if (*suffix && !text_equal(suffix, LOG2_SUFFIX))
			return fail("--hist takes MAP or MAP" LOG2_SUFFIX ", not '%s'", *given);
		value = checked(calloc(1, map_stride(declared->map) + 1));
		if (!map_is_listable(declared->map) ||
		    (!counts_by_key(run, declared) &&
		     !counts_in(map_value(run, declared, value)).size))
			return fail(
				"--hist: map '%s' holds no counts; it needs integer keys and values, or values with an array of integers",
				name);
	}
	return 0;
}

/*
 * Slot N of a logarithmic histogram counts the values from 2^N to 2^(N+1) - 1. Slot 0 also counts
 * 0.
 */
static void put_label(const struct histogram *histogram, uint64_t slot)
{
	uint64_t low = slot && slot < 64 ? UINT64_C(1) << slot : 0, high = slot ? 2 * low - 1 : 1;

	json_field("slot");
	if (output_is_json() && histogram->is_signed)
		put_signed((int64_t)slot);
	else if (output_is_json())
		put_unsigned(slot);
	if (histogram->logarithmic && slot < 64) {
		json_unsigned("from", low);
		json_unsigned("to", high);
		text_plain("%10" PRIu64 " .. %-10" PRIu64, low, high);
	} else {
		text_plain(histogram->is_signed ? "%10" PRId64 : "%10" PRIu64, slot);
	}
}

static void print_bar(const struct histogram *histogram, struct bar bar, uint64_t highest)
{
	line_begin();
	json_word("histogram", histogram->name);
	if (histogram->key && output_is_json()) {
		field("key");
		put_typed(*histogram->key);
	}
	put_label(histogram, bar.slot);
	json_unsigned("count", bar.count);
	text_bar(bar.count, highest);
	line_end();
}

/* Empty slots between used ones are printed too, unless there are many in a row. */
static void print_histogram(struct histogram *histogram)
{
	enum { WIDEST_GAP = 16 };
	uint64_t highest = 1;

	if (!output_is_json()) {
		line_begin();
		text_plain("histogram ");
		text_heading(histogram->name);
		if (histogram->key) {
			field("key");
			put_typed(*histogram->key);
		}
		line_end();
	}
	vector_for_each(bar, &histogram->bars)
		highest = MAX(highest, bar->count);
	vector_for_each(bar, &histogram->bars) {
		uint64_t gap = bar > histogram->bars.items ? bar->slot - bar[-1].slot - 1 : 0;

		for (; gap && gap <= WIDEST_GAP && !output_is_json(); gap--)
			print_bar(histogram, (struct bar){ bar->slot - gap, 0 }, highest);
		print_bar(histogram, *bar, highest);
	}
	vector_free(&histogram->bars);
}

static void add_bar(struct histogram *histogram, uint64_t slot, uint64_t count)
{
	if (count)
		append(&histogram->bars, (struct bar){ slot, count });
}

static void print_histograms(const struct run *run, const struct declared_map *declared,
			     const element_list *elements, bool logarithmic)
{
	struct histogram histogram = { .name = bpf_map__name(declared->map),
				       .logarithmic = logarithmic };
	bool by_key = counts_by_key(run, declared);

	histogram.is_signed = by_key && typed_is_signed(map_key(run, declared, NULL));
	vector_for_each(element, elements) {
		struct typed value = map_value(run, declared, element->values),
			     counts = counts_in(value);

		if (by_key) {
			add_bar(&histogram, typed_number(element->key),
				sum_over_cpus(declared->map, value));
			continue;
		}
		for (size_t slot = 0; slot < typed_length(counts); slot++)
			add_bar(&histogram, slot,
				sum_over_cpus(declared->map, typed_element(counts, slot)));
		histogram.key = &element->key;
		print_histogram(&histogram);
	}
	if (by_key || !elements->count)
		print_histogram(&histogram);
}

bool print_if_histogram(const struct run *run, const struct declared_map *declared,
			const element_list *elements)
{
	vector_for_each(given, &run->session.options->histograms) {
		const char *suffix = text_after(*given, bpf_map__name(declared->map));

		if (suffix && (!*suffix || text_equal(suffix, LOG2_SUFFIX))) {
			print_histograms(run, declared, elements, *suffix);
			return true;
		}
	}
	return false;
}
