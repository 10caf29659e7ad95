/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * Times attaching to every function that matches a glob, and detaching again.
 *
 *   many_probes OBJECT GLOB            as one specification, open and load included
 *   many_probes OBJECT GLOB LIBRARY    as a link each, with that libbpf.so.1; load excluded
 */
#include <dlfcn.h>
#include <fnmatch.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <time.h>

#include <bpf/graft.h>

enum { MOST = 8192 };

static double seconds(void)
{
	struct timespec now;

	clock_gettime(CLOCK_MONOTONIC, &now);
	return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}

static void report(const char *who, size_t count, double start, double loaded, double attached)
{
	double end = seconds();

	printf("%-7s %zu probes: load %.2f s, attach %.2f s, detach %.2f s, in all %.2f s\n", who,
	       count, loaded - start, attached - loaded, end - attached, end - start);
}

static int as_specification(const char *object_path, const char *glob)
{
	double start = seconds(), loaded, attached;
	struct bpf_object *object = bpf_object__open(object_path);
	struct bpf_program *program = object ? bpf_object__next_program(object, NULL) : NULL;
	struct bpf_link *link;
	size_t count = 0;

	if (!program || graft_program__set_spec(program, glob) || bpf_object__load(object))
		return 1;
	loaded = seconds();
	link = bpf_program__attach(program);
	attached = seconds();
	for (size_t i = 0; i < graft_program__site_cnt(program); i++)
		count += !graft_site__skip_reason(graft_program__site(program, i));
	bpf_link__destroy(link);
	bpf_object__close(object);
	report("graft", count, start, loaded, attached);
	return !link;
}

/* Both libraries have one name, so the other is opened in a namespace of its own. */
#define OTHER(function) ((__typeof__(function) *)dlsym(library, #function))

static int as_links(const char *object_path, const char *glob, const char *library_path)
{
	void *library = dlmopen(LM_ID_NEWLM, library_path, RTLD_NOW);
	FILE *list = fopen("/sys/kernel/tracing/available_filter_functions", "r");
	static struct bpf_link *links[MOST];
	static char names[MOST][128];
	size_t wanted = 0, count = 0;
	struct bpf_object *object;
	double start, attached;

	if (!library || !list)
		return 1;
	while (wanted < MOST && fscanf(list, "%127s%*[^\n]", names[wanted]) == 1)
		wanted += !fnmatch(glob, names[wanted], 0);
	fclose(list);
	setrlimit(RLIMIT_NOFILE, &(struct rlimit){ 3UL * MOST, 3UL * MOST });
	OTHER(libbpf_set_print)(NULL);
	object = OTHER(bpf_object__open)(object_path);
	if (!object || OTHER(bpf_object__load)(object))
		return 1;
	start = seconds();
	for (size_t i = 0; i < wanted; i++) {
		links[count] = OTHER(bpf_program__attach_kprobe)(
			OTHER(bpf_object__next_program)(object, NULL), false, names[i]);
		count += links[count] != NULL;
	}
	attached = seconds();
	for (size_t i = 0; i < count; i++)
		OTHER(bpf_link__destroy)(links[i]);
	report("libbpf", count, start, start, attached);
	return 0;
}

int main(int argc, char **argv)
{
	if (argc == 3)
		return as_specification(argv[1], argv[2]);
	if (argc == 4)
		return as_links(argv[1], argv[2], argv[3]);
	fprintf(stderr, "usage: many_probes OBJECT GLOB [LIBRARY]\n");
	return 2;
}
