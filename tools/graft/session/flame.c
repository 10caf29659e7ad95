/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * Draws a flame graph as SVG. Each box is a function, and stands on its caller's box. Its width is
 * the weight of the chains that pass through it. Its tooltip has the whole name and the figures.
 */
#include "session/flame.h"

#include <fcntl.h>
#include <sys/stat.h>

#include "support/messages.h"
#include "support/output.h"
#include "support/text.h"

/* Sizes in pixels. A box narrower than NARROWEST is not drawn. */
enum { WIDTH = 1200, MARGIN = 10, HEADER = 56, BOX_HEIGHT = 17, FONT_SIZE = 12, PADDING = 3 };
#define LETTER_WIDTH (0.61 * FONT_SIZE)
#define NARROWEST 0.1

/* One frame of the chains that agree up to and including that frame. */
struct box {
	const struct folded_chain *chain; /* the first of those chains */
	const char *name;
	size_t length, depth; /* the root, which stands for all, has depth 0 */
	double start, weight;
};

struct drawing {
	const struct flame_graph *graph;
	FILE *file;
	VECTOR(struct box) boxes;
	double total;
	size_t depth; /* that of the deepest box */
};

static double pixels(const struct drawing *drawing, double weight)
{
	return drawing->total ? weight / drawing->total * (WIDTH - 2 * MARGIN) : 0;
}

static bool has_part(const struct folded_chain *chain, size_t offset, const struct box *box)
{
	return strcspn(chain->text + offset, ";") == box->length &&
	       memcmp(chain->text + offset, box->name, box->length) == 0;
}

/*
 * Adds the boxes that stand on `below`, recursively. The chains from `next` up to `end` pass
 * through `below`, so their first `offset` bytes are the same.
 */
static void stack_boxes(struct drawing *drawing, const struct folded_chain *const *next,
			const struct folded_chain *const *end, size_t offset, struct box below)
{
	double start = below.start;

	/* A chain that ends at `below` has no box above it. It sorts first. */
	if (offset && !(*next)->text[offset - 1])
		next++;
	while (next < end) {
		const struct folded_chain *const *first = next;
		const char *name = (*first)->text + offset;
		struct box box = { *first, name, strcspn(name, ";"), below.depth + 1, start, 0 };

		for (; next < end && has_part(*next, offset, &box); next++)
			box.weight += (double)(*next)->weight;
		start += box.weight;
		if (pixels(drawing, box.weight) < NARROWEST)
			continue;
		append(&drawing->boxes, box);
		drawing->depth = MAX(drawing->depth, box.depth);
		stack_boxes(drawing, first, next, offset + box.length + 1, box);
	}
}

static void lay_out(struct drawing *drawing)
{
	struct box root = { .name = "all", .length = strlen("all") };
	auto_vector chain_list all = {}, drawn = {};
	size_t negative = 0;

	chains_list(&drawing->graph->chains, &all);
	vector_for_each(chain, &all) {
		negative += (*chain)->weight < 0;
		if ((*chain)->weight <= 0)
			continue;
		append(&drawn, *chain);
		root.weight += (double)(*chain)->weight;
	}
	if (negative)
		notice("the flame graph leaves out the call chains whose sum is negative: %zu",
		       negative);
	drawing->total = root.weight;
	if (!drawn.count)
		return;
	append(&drawing->boxes, root);
	stack_boxes(drawing, drawn.items, drawn.items + drawn.count, 0, root);
}

static bool starts_character(char byte)
{
	return (byte & 0xc0) != 0x80;
}

/*
 * Escapes text for XML. It is already printable UTF-8, of which XML forbids only U+FFFE and U+FFFF.
 */
static void put_text(FILE *file, const char *text, size_t length)
{
	for (const char *at = text; at < text + length; at++) {
		if (strchr("<>&\"'", *at))
			fprintf(file, "&#%d;", *at);
		else if (at - text >= 2 && memcmp(at - 2, "\xef\xbf", 2) == 0 &&
			 (*at & 0xfe) == 0xbe)
			fputc(0xbd, file); /* U+FFFD, the replacement character */
		else
			fputc(*at, file);
	}
}

/* Writes at most `room` characters, with ".." in place of those that do not fit. */
static void put_label(FILE *file, const char *text, size_t length, size_t room)
{
	size_t letters = 0, kept = 0;

	for (size_t i = 0; i < length; i++)
		if (starts_character(text[i]) && ++letters + 1 == room)
			kept = i;
	put_text(file, text, letters <= room ? length : kept);
	fputs(letters <= room ? "" : "..", file);
}

/*
 * The shade is a hash of the name, so a function has the same colour everywhere. It is written as
 * RGB, because not every viewer supports hsl().
 */
static void put_colour(FILE *file, const struct box *box)
{
	unsigned int shade = 0;

	for (size_t i = 0; i < box->length; i++)
		shade = (shade * 31 + (unsigned char)box->name[i]) % 61;
	if (!box->depth || box->depth <= box->chain->user_from)
		fputs("#d0d0d0", file);
	else if (box->depth <= box->chain->kernel_from)
		fprintf(file, "#fa%02x%02x", 150 + shade, 90 + shade / 2);
	else
		fprintf(file, "#%02x%02xf0", 120 + shade / 2, 170 + shade * 2 / 3);
}

static void put_weight(const struct drawing *drawing, double weight)
{
	if (drawing->graph->weighs_time)
		fputs(duration_text(weight).text, drawing->file);
	else
		fprintf(drawing->file, "%.0f", weight);
}

static void draw_box(const struct drawing *drawing, const struct box *box)
{
	double x = MARGIN + pixels(drawing, box->start), width = pixels(drawing, box->weight);
	double room = (width - 2 * PADDING) / LETTER_WIDTH;
	size_t y = HEADER + (drawing->depth - box->depth) * BOX_HEIGHT;
	FILE *file = drawing->file;

	fputs("<g><title>", file);
	put_text(file, box->name, box->length);
	fputs(" (", file);
	put_weight(drawing, box->weight);
	fprintf(file, ", %.2f%%)</title>", 100 * box->weight / drawing->total);
	fprintf(file, "<rect x=\"%.1f\" y=\"%zu\" width=\"%.1f\" height=\"%d\" fill=\"", x, y,
		width > 2 ? width - 0.5 : width, BOX_HEIGHT - 1);
	put_colour(file, box);
	fputs("\"/>", file);
	if (room >= 3) {
		fprintf(file, "<text x=\"%.1f\" y=\"%zu\">", x + PADDING, y + FONT_SIZE);
		put_label(file, box->name, box->length, (size_t)room);
		fputs("</text>", file);
	}
	fputs("</g>\n", file);
}

static void draw(const struct drawing *drawing)
{
	size_t height = HEADER + (drawing->depth + 1) * BOX_HEIGHT + MARGIN;
	auto_free char *title = printable_text(drawing->graph->title);
	FILE *file = drawing->file;

	fprintf(file,
		"<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n"
		"<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"%d\" height=\"%zu\" "
		"viewBox=\"0 0 %d %zu\" font-family=\"monospace\" font-size=\"%d\">\n"
		"<style>g:hover rect { stroke: black }</style>\n"
		"<rect width=\"100%%\" height=\"100%%\" fill=\"white\"/>\n"
		"<text x=\"%d\" y=\"22\" font-weight=\"bold\">",
		WIDTH, height, WIDTH, height, FONT_SIZE, MARGIN);
	put_label(file, title, strlen(title), (size_t)((WIDTH - 2 * MARGIN) / LETTER_WIDTH));
	fprintf(file, "</text>\n<text x=\"%d\" y=\"40\" fill=\"#555\">", MARGIN);
	put_weight(drawing, drawing->total);
	fputs(" in all. Callers are below. User code is orange, and the kernel blue.</text>\n",
	      file);
	vector_for_each(box, &drawing->boxes)
		draw_box(drawing, box);
	fputs("</svg>\n", file);
}

/* A FIFO without a reader is refused, rather than waited for. */
int flame_open(struct flame_graph *graph)
{
	graph->fd = open(graph->path, O_WRONLY | O_CREAT | O_CLOEXEC | O_NONBLOCK | O_NOCTTY, 0666);
	if (graph->fd < 0 || fcntl(graph->fd, F_SETFL, 0))
		return fail("cannot write the flame graph to '%s': %m", graph->path);
	return 0;
}

int flame_write(struct flame_graph *graph)
{
	struct drawing drawing = { graph, .file = checked(fdopen(graph->fd, "w")) };
	struct stat status;
	bool failed =
		fstat(graph->fd, &status) || (S_ISREG(status.st_mode) && ftruncate(graph->fd, 0));

	graph->fd = -1;
	lay_out(&drawing);
	draw(&drawing);
	vector_free(&drawing.boxes);
	failed |= ferror(drawing.file);
	if (fclose(drawing.file) || failed)
		return fail("cannot write the flame graph to '%s': %m", graph->path);
	return 0;
}

void flame_release(struct flame_graph *graph)
{
	close_fd(&graph->fd);
	chains_clear(&graph->chains);
}
