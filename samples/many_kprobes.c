/* SPDX-License-Identifier: BSD-2-Clause */
/* Attaches many kprobes in one call, by name and by address, and prints how long that takes. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <time.h>

#include <bpf/graft.h>

#include "many_kprobes.skel.h"

enum { MOST = 4096 };

static const char *names[MOST];
static unsigned long addresses[MOST];
static size_t count;

static const struct {
	const char *name;
	enum graft_probe_api api;
} ways[] = {
	{ "batch", GRAFT_PROBE_API_AUTO },
	{ "tracefs", GRAFT_PROBE_API_TRACEFS },
	{ "pmu", GRAFT_PROBE_API_PMU },
};

static double seconds(void)
{
	struct timespec now;

	clock_gettime(CLOCK_MONOTONIC, &now);
	return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}

static bool is_unique(const struct bpf_program *program, const struct graft_site *site)
{
	size_t namesakes = 0;

	for (size_t i = 0; i < graft_program__site_cnt(program); i++)
		namesakes += !strcmp(graft_site__function(graft_program__site(program, i)),
				     graft_site__function(site));
	return namesakes == 1;
}

/*
 * Uses specifications to find functions that can be probed. The names are valid until the returned
 * object is closed.
 */
static struct bpf_object *choose_functions(size_t wanted)
{
	const char *specs[] = { "inlines=no;__*_sys_*", "inlines=no;tcp_*", "inlines=no;xfrm_*" };
	struct bpf_object *list = graft_object__open_specs(specs, 3, NULL);
	struct bpf_program *program;

	if (!list || graft_object__resolve(list))
		return list;
	bpf_object__for_each_program(program, list) {
		for (size_t i = 0; i < graft_program__site_cnt(program) && count < wanted; i++) {
			const struct graft_site *site = graft_program__site(program, i);

			if (graft_site__kind(site) != GRAFT_SITE_FUNCTION ||
			    graft_site__skip_reason(site) || !is_unique(program, site))
				continue;
			names[count] = graft_site__function(site);
			addresses[count++] = graft_site__address(site);
		}
	}
	return list;
}

static bool measure(struct many_kprobes_bpf *object, size_t way, bool by_name)
{
	LIBBPF_OPTS(graft_functions_opts, options, .api = ways[way].api,
		    .addrs = by_name ? NULL : addresses);
	const struct bpf_program *program = way ? object->progs.single : object->progs.batch;
	double start = seconds(), attached;
	struct bpf_link *link;

	object->bss->hits = 0;
	link = graft_program__attach_functions(program, by_name ? names : NULL, count, &options);
	if (!link)
		return false;
	attached = seconds();
	bpf_link__destroy(link);
	printf("%-8s %-8s %6zu %8.2f s %8.2f s %8lu\n", ways[way].name,
	       by_name ? "name" : "address", count, attached - start, seconds() - attached,
	       object->bss->hits);
	return true;
}

/* Each probe takes two descriptors, one for its perf event and one for its link. */
static void raise_descriptor_limit(void)
{
	struct rlimit limit;

	if (!getrlimit(RLIMIT_NOFILE, &limit))
		setrlimit(RLIMIT_NOFILE, &(struct rlimit){ limit.rlim_max, limit.rlim_max });
}

int main(int argc, char **argv)
{
	size_t wanted = argc > 2 ? strtoul(argv[2], NULL, 10) : 1000, way = 0;
	struct many_kprobes_bpf *object;
	struct bpf_object *list;
	bool done;

	while (argc > 1 && way < 3 && strcmp(argv[1], ways[way].name) != 0)
		way++;
	if (argc > 3 || way == 3 || !wanted || wanted > MOST) {
		fprintf(stderr, "usage: many_kprobes [batch|tracefs|pmu [COUNT]]\n");
		return 2;
	}
	if (ways[way].api == GRAFT_PROBE_API_PMU)
		raise_descriptor_limit();
	list = choose_functions(wanted);
	object = count ? many_kprobes_bpf__open_and_load() : NULL;
	if (object)
		printf("%-8s %-8s %6s %10s %10s %8s\n", "WAY", "BY", "PROBES", "ATTACH", "DETACH",
		       "HITS");
	done = object && measure(object, way, true) && measure(object, way, false);
	many_kprobes_bpf__destroy(object);
	bpf_object__close(list);
	return !done;
}
