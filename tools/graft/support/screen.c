/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * Redraws the totals of -i in place on a terminal. Between pictures, the cursor rests on an empty
 * line above the last one. So if something else writes to the terminal, such as the traced command,
 * its text stays, and the next picture is drawn below it.
 */
#include "support/screen.h"

#include <sys/ioctl.h>

#define ERASE_BELOW "\r\033[J"
#define WRAP_OFF "\033[?7l"
#define WRAP_ON "\033[?7h"

enum { USUAL_ROWS = 24 };

static char *shown;

/*
 * Two rows are reserved: the cursor rests on one above the picture, and reaches one below it while
 * drawing.
 */
size_t screen_height(void)
{
	struct winsize size = {};

	ioctl(STDOUT_FILENO, TIOCGWINSZ, &size);
	return MAX((size.ws_row ?: USUAL_ROWS) - 2, 1);
}

void screen_draw(const char *lines)
{
	size_t height = screen_height(), count = 0;
	const char *end = lines;

	for (; *end && count < height; end++)
		count += *end == '\n';
	/* Wrapping is turned off, since a wrapped line would make the cursor go up too few rows. */
	printf(ERASE_BELOW WRAP_OFF "\n%.*s" WRAP_ON "\033[%zuA", (int)(end - lines), lines,
	       count + 1);
	free(shown);
	shown = checked(strdup(lines));
}

void screen_leave(void)
{
	if (shown)
		printf(ERASE_BELOW "%s", shown);
	free(take(shown));
}
