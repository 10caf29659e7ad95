/* SPDX-License-Identifier: BSD-2-Clause */
/* Stores and looks up the facts and marks of a finding. */
#include "verifier/finding.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>

#include "base/text.h"

static size_t index_of(const struct finding *finding, const char *key)
{
	size_t index = 0;

	while (index < finding->fact_count && !text_equal(finding->facts[index].key, key))
		index++;
	return index;
}

void finding_set(struct finding *finding, const char *key, const char *format, ...)
{
	size_t index = index_of(finding, key);
	struct fact fact;
	va_list arguments;

	if (index == FACT_LIMIT)
		return;
	text_copy(fact.key, sizeof(fact.key), key);
	va_start(arguments, format);
	vsnprintf(fact.text, sizeof(fact.text), format, arguments);
	va_end(arguments);
	finding->facts[index] = fact;
	finding->fact_count = MAX(finding->fact_count, index + 1);
}

void finding_set_number(struct finding *finding, const char *key, int64_t number)
{
	finding_set(finding, key, "%" PRId64, number);
}

void finding_set_name(struct finding *finding, const char *key, const char *name)
{
	if (name && *name)
		finding_set(finding, key, "'%s'", name);
	else
		finding_set(finding, key, "%s", "");
}

void finding_set_function(struct finding *finding, const char *key, const char *name)
{
	finding_set(finding, key, "%s%s", name ?: "", name && *name ? "()" : "");
}

const char *finding_fact(const struct finding *finding, const char *key)
{
	size_t index = index_of(finding, key);

	return index < finding->fact_count ? finding->facts[index].text : "";
}

struct mark *finding_mark(struct finding *finding, enum note note, uint32_t insn)
{
	finding->mark_count += finding->mark_count < MARK_LIMIT;
	finding->marks[finding->mark_count - 1] = (struct mark){ .note = note, insn };
	return &finding->marks[finding->mark_count - 1];
}
