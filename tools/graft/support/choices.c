/* SPDX-License-Identifier: BSD-2-Clause */
/* Finds the name that is nearest to a misspelt one. */
#include "support/choices.h"

#include "support/text.h"

/* Returns how many characters of the two names are not in their longest common subsequence. */
static size_t difference(const char *a, const char *b)
{
	size_t length = strlen(b);
	auto_free size_t *common = checked(calloc(length + 1, sizeof(*common)));

	for (const char *c = a; *c; c++) {
		size_t diagonal = 0;

		for (size_t j = 1; j <= length; j++) {
			size_t above = common[j];

			common[j] = *c == b[j - 1] ? diagonal + 1 : MAX(above, common[j - 1]);
			diagonal = above;
		}
	}
	return strlen(a) + length - 2 * common[length];
}

void choices_offer(struct choices *choices, const char *candidate)
{
	size_t distance = difference(choices->wanted, candidate), used = strlen(choices->listed);
	bool fits = used + strlen(candidate) + sizeof(", , ...") < sizeof(choices->listed);

	if (distance <= MAX(2, strlen(choices->wanted) / 3) &&
	    (!choices->nearest || distance < choices->distance)) {
		choices->nearest = candidate;
		choices->distance = distance;
	}
	if (!strstr(choices->listed, "..."))
		snprintf(choices->listed + used, sizeof(choices->listed) - used, "%s%s",
			 used ? ", " : "", fits ? candidate : "...");
	choices->count++;
}

const char *choices_hint(const struct choices *choices)
{
	if (choices->nearest)
		return lasting_text("; did you mean '%s'?", choices->nearest);
	return choices->count ? lasting_text("; choose from %s", choices->listed)
			      : "; there is none";
}
