/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * The program that tracers are measured on, and the judge of what they printed.
 *
 *   hits call | syscall   calls hit() or getsid() in bursts, and notes the nanoseconds of one
 *   hits rates            calls getsid() at rising rates, and notes each rate that it reached
 *   hits printed FILE     prints the last note up to which the tracer's output has every hit, or 0
 *   hits counted FILE     prints the note if the output has the number of hits, or 0
 *   hits bucketed FILE    prints the note if a histogram's bars add up to the hits, or 0
 *   hits untraced FILE    prints the note
 *
 * The last four print as `work` does, with the note in place of the time. Each step runs under a
 * name of its own, by which its hits are told apart.
 */
#include <err.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <time.h>
#include <unistd.h>

#define NOTES "/tmp/hits.notes"

/* A burst fits every tracer's buffer and the pause lets that drain, since a lost hit is cheaper. */
enum { BURSTS = 150, BURST_SIZE = 30, PAUSE_US = 15000 };
enum { FIRST_RATE = 2500, LAST_RATE = 320000, STEP_SECONDS = 2 };

struct step {
	char name[16];
	long hits;
	double note;
};

static double seconds(void)
{
	struct timespec now;

	clock_gettime(CLOCK_MONOTONIC, &now);
	return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}

__attribute__((noinline)) void hit(void)
{
	static volatile int calls;

	calls++;
}

static void enter_kernel(void)
{
	getsid(0);
}

static struct step begin_step(int number)
{
	struct step step = {};

	snprintf(step.name, sizeof(step.name), "step_%c", 'a' + number);
	prctl(PR_SET_NAME, step.name);
	return step;
}

static int compare_times(const void *a, const void *b)
{
	return (*(const double *)a > *(const double *)b) -
	       (*(const double *)a < *(const double *)b);
}

/* A burst among the quickest tenth is one that nothing else has disturbed. */
static void make_bursts(void (*make_hit)(void), FILE *notes)
{
	struct step step = begin_step(0);
	double times[BURSTS];

	for (int burst = 0; burst < BURSTS; burst++) {
		double start = seconds();

		for (int i = 0; i < BURST_SIZE; i++, step.hits++)
			make_hit();
		times[burst] = seconds() - start;
		usleep(PAUSE_US);
	}
	qsort(times, BURSTS, sizeof(*times), compare_times);
	step.note = times[BURSTS / 10] / BURST_SIZE * 1e9;
	fwrite(&step, sizeof(step), 1, notes);
}

static void make_rates(FILE *notes)
{
	for (int rate = FIRST_RATE, number = 0; rate <= LAST_RATE; rate *= 2, number++) {
		struct step step = begin_step(number);
		double start = seconds(), elapsed;

		while ((elapsed = seconds() - start) < STEP_SECONDS)
			for (int i = 0; i < BURST_SIZE && (double)step.hits < elapsed * rate; i++) {
				enter_kernel();
				step.hits++;
			}
		step.note = (double)step.hits / elapsed;
		fwrite(&step, sizeof(step), 1, notes);
	}
}

static long occurrences(const char *text, const char *word)
{
	long count = 0;

	for (; (text = strstr(text, word)); text++)
		count++;
	return count;
}

/* Each bar follows its count and a '|'. */
static long sum_of_bars(const char *text)
{
	long sum = 0;

	for (const char *bar; (bar = strstr(text, " |")); text = strchrnul(bar, '\n')) {
		const char *count = bar;

		while (count > text && count[-1] != ' ')
			count--;
		sum += strtol(count, NULL, 10);
	}
	return sum;
}

static int has_hits(const char *output, const struct step *step, const char *how)
{
	char total[24];

	if (strcmp(how, "printed") == 0)
		return occurrences(output, step->name) == step->hits;
	if (strcmp(how, "bucketed") == 0)
		return sum_of_bars(output) == step->hits;
	snprintf(total, sizeof(total), "%ld", step->hits);
	return strcmp(how, "untraced") == 0 || strstr(output, total);
}

static int judge(const char *how, const char *path)
{
	FILE *notes = fopen(NOTES, "re"), *file = fopen(path, "re");
	char *output = NULL;
	struct step step;
	double best = 0;
	size_t size;
	const char *text;

	if (!notes || !file)
		errx(1, "the tracer has not run its command");
	text = getdelim(&output, &size, '\0', file) < 0 ? "" : output;
	unlink(NOTES);
	while (fread(&step, sizeof(step), 1, notes) && has_hits(text, &step, how))
		best = step.note > best ? step.note : best;
	printf("%.0f 0 0 1\n", best);
	free(output);
	return 0;
}

int main(int argc, char **argv)
{
	FILE *notes;

	if (argc == 3)
		return judge(argv[1], argv[2]);
	if (argc != 2)
		errx(2, "usage: hits call | syscall | rates | JUDGEMENT FILE");
	notes = fopen(NOTES, "we");
	if (!notes)
		err(1, NOTES);
	if (strcmp(argv[1], "rates") == 0)
		make_rates(notes);
	else
		make_bursts(strcmp(argv[1], "call") == 0 ? hit : enter_kernel, notes);
	return fclose(notes) != 0;
}
