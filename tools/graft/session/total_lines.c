/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * Prints one total. In text it is a row of numbers and then its keys, with call chains and
 * histograms below it:
 *
 *        count        avg
 *            3     1.50us  comm="cat"
 *         [1.02us, 2.05us)          3 |****************************************|
 */
#include "session/total_lines.h"

#include "session/values.h"
#include "support/bars.h"
#include "support/messages.h"
#include "support/text.h"

enum { COLUMN_WIDTH = 12, RANGE_WIDTH = 24 };

void check_aggregate_names(const struct graft_total *total)
{
	const struct graft_aggregate *all = total->aggregates;

	for (size_t i = 1; output_is_json() && i < total->aggregate_cnt; i++)
		for (size_t j = 0; j < i; j++)
			if (text_equal(all[i].name, all[j].name))
				return notice(
					"two aggregates of '%s' have the key '%s'; give one another with NAME=",
					graft_program__event(total->prog), all[i].name);
}

static size_t count_histograms(const struct graft_total *total)
{
	size_t count = 0;

	for (size_t i = 0; i < total->aggregate_cnt; i++)
		count += total->aggregates[i].kind == GRAFT_AGGREGATE_HIST;
	return count;
}

static bool has_columns(const struct graft_total *total)
{
	return count_histograms(total) < total->aggregate_cnt;
}

static int column_width(const struct graft_aggregate *aggregate)
{
	return MAX(COLUMN_WIDTH, (int)strlen(aggregate->name) + 1);
}

void print_column_names(const struct graft_total *total)
{
	if (!has_columns(total))
		return;
	for (size_t i = 0; i < total->aggregate_cnt; i++)
		if (total->aggregates[i].kind != GRAFT_AGGREGATE_HIST)
			text_plain("%*s", column_width(&total->aggregates[i]),
				   total->aggregates[i].name);
	text_plain("\n");
}

/* With no hits, a minimum, maximum or average has no value. */
static bool is_known(const struct graft_total *total, const struct graft_aggregate *aggregate)
{
	return total->count || aggregate->kind == GRAFT_AGGREGATE_COUNT ||
	       aggregate->kind == GRAFT_AGGREGATE_SUM;
}

static struct short_text number_text(enum graft_format format, uint64_t number)
{
	struct short_text result;

	if (format == GRAFT_FORMAT_DURATION)
		return duration_text((double)number);
	snprintf(result.text, sizeof(result.text),
		 format == GRAFT_FORMAT_SIGNED ? "%" PRId64 : "%" PRIu64, number);
	return result;
}

static struct short_text column_text(const struct graft_aggregate *aggregate)
{
	struct short_text result;

	if (aggregate->kind != GRAFT_AGGREGATE_AVG)
		return number_text(aggregate->format, aggregate->number);
	if (aggregate->format == GRAFT_FORMAT_DURATION)
		return duration_text(aggregate->average);
	snprintf(result.text, sizeof(result.text), "%.2f", aggregate->average);
	return result;
}

static void print_bucket(enum graft_format format, struct graft_bucket bucket, uint64_t highest)
{
	struct short_text from = number_text(format, bucket.from);
	struct short_text to = number_text(format, bucket.to);
	auto_free char *range = !bucket.has_from ? format_text("< %s", to.text)
				: !bucket.has_to ? format_text(">= %s", from.text)
						 : format_text("[%s, %s)", from.text, to.text);

	text_plain("%*s", RANGE_WIDTH, range);
	text_bar(bucket.count, highest);
	text_plain("\n");
}

/* A run of empty buckets between two others is printed as one line. */
static void print_histogram(const struct graft_aggregate *aggregate)
{
	const struct graft_bucket *buckets = aggregate->buckets;
	uint64_t highest = 1;

	for (size_t i = 0; i < aggregate->bucket_cnt; i++)
		highest = MAX(highest, (uint64_t)buckets[i].count);
	for (size_t i = 0; i < aggregate->bucket_cnt; i++) {
		if (i && buckets[i - 1].to != buckets[i].from)
			print_bucket(aggregate->format,
				     (struct graft_bucket){ buckets[i - 1].to, buckets[i].from, 0,
							    .has_from = true, .has_to = true },
				     highest);
		print_bucket(aggregate->format, buckets[i], highest);
	}
}

static void print_as_text(const struct graft_total *total, struct row *row)
{
	const struct graft_aggregate *end = total->aggregates + total->aggregate_cnt, *aggregate;
	size_t histograms = count_histograms(total);
	bool has_chains = false;

	for (aggregate = total->aggregates; aggregate < end; aggregate++)
		if (aggregate->kind != GRAFT_AGGREGATE_HIST)
			text_plain(" %*s", column_width(aggregate) - 1,
				   is_known(total, aggregate) ? column_text(aggregate).text : "?");
	if (has_columns(total) || row->count) {
		line_begin();
		has_chains = put_row(row, "key");
		line_end();
	}
	for (aggregate = total->aggregates; aggregate < end; aggregate++) {
		if (aggregate->kind != GRAFT_AGGREGATE_HIST)
			continue;
		if (histograms > 1 || !text_equal(aggregate->name, "hist"))
			text_plain("%*s\n", RANGE_WIDTH, aggregate->name);
		if (!total->count)
			text_plain("%*s\n", RANGE_WIDTH, "no hits");
		print_histogram(aggregate);
	}
	if (has_chains || (histograms && row->count))
		text_plain("\n");
}

static void put_number(enum graft_format format, uint64_t number, bool is_there)
{
	if (!is_there)
		put_null();
	else if (format == GRAFT_FORMAT_SIGNED)
		put_signed((int64_t)number);
	else
		put_unsigned(number);
}

static void put_buckets(const struct graft_aggregate *aggregate)
{
	group_begin(GROUP_ARRAY);
	for (size_t i = 0; i < aggregate->bucket_cnt; i++) {
		const struct graft_bucket *bucket = &aggregate->buckets[i];

		element();
		group_begin(GROUP_STRUCT);
		field("from");
		put_number(aggregate->format, bucket->from, bucket->has_from);
		field("to");
		put_number(aggregate->format, bucket->to, bucket->has_to);
		json_unsigned("count", bucket->count);
		group_end();
	}
	group_end();
}

static void put_aggregates(const struct graft_total *total)
{
	field("values");
	group_begin(GROUP_STRUCT);
	for (size_t i = 0; i < total->aggregate_cnt; i++) {
		const struct graft_aggregate *aggregate = &total->aggregates[i];

		field(aggregate->name);
		if (aggregate->kind == GRAFT_AGGREGATE_HIST)
			put_buckets(aggregate);
		else if (aggregate->kind == GRAFT_AGGREGATE_AVG && total->count)
			put_float(aggregate->average, sizeof(aggregate->average));
		else
			put_number(aggregate->format, aggregate->number,
				   is_known(total, aggregate));
	}
	group_end();
}

void print_total(const struct graft_total *total, uint64_t time_ns)
{
	struct row row;

	row_of_total(&row, total);
	if (!output_is_json())
		return print_as_text(total, &row);
	line_begin();
	json_word("total", graft_program__event(total->prog));
	if (time_ns)
		json_unsigned("time_ns", time_ns);
	put_row(&row, "key");
	put_aggregates(total);
	put_cut_list(&row, (const char *[2]){});
	line_end();
}
