/* SPDX-License-Identifier: BSD-2-Clause */
/* graft run: loads an object, attaches all of it, and prints what it emits. */
#include "run.h"

#include <bpf/bpf.h>

#include "compile.h"
#include "counters.h"
#include "messages.h"

const struct declared_map *find_map(const struct run *run, const char *name, const char *option)
{
	struct choices choices = { .wanted = name };

	list_for_each(map, &run->maps) {
		if (text_equal(bpf_map__name(map->map), name))
			return map;
		choices_offer(&choices, bpf_map__name(map->map));
	}
	say_failure("%s: the object has no map '%s'%s", option, name, choices_hint(&choices));
	return NULL;
}

size_t map_copies(const struct bpf_map *map)
{
	enum bpf_map_type type = bpf_map__type(map);
	bool per_cpu = type == BPF_MAP_TYPE_PERCPU_ARRAY || type == BPF_MAP_TYPE_PERCPU_HASH ||
		       type == BPF_MAP_TYPE_LRU_PERCPU_HASH ||
		       type == BPF_MAP_TYPE_PERCPU_CGROUP_STORAGE;

	return per_cpu ? (size_t)MAX(libbpf_num_possible_cpus(), 1) : 1;
}

size_t map_stride(const struct bpf_map *map)
{
	return ((size_t)bpf_map__value_size(map) + 7) / 8 * 8;
}

bool map_is_array(const struct bpf_map *map)
{
	return bpf_map__type(map) == BPF_MAP_TYPE_ARRAY ||
	       bpf_map__type(map) == BPF_MAP_TYPE_PERCPU_ARRAY;
}

bool map_is_buffer(const struct bpf_map *map)
{
	return bpf_map__type(map) == BPF_MAP_TYPE_RINGBUF ||
	       bpf_map__type(map) == BPF_MAP_TYPE_PERF_EVENT_ARRAY;
}

static void note_maps(struct run *run)
{
	struct bpf_map *map;

	bpf_object__for_each_map(map, run->session.object) {
		if (bpf_map__is_internal(map))
			continue;
		list_add(&run->maps, (struct declared_map){ map, bpf_map__btf_key_type_id(map),
							    bpf_map__btf_value_type_id(map) });
		/* __type(value, ...) on a ring buffer names its records, but the kernel wants no
		 * size. */
		if (bpf_map__type(map) == BPF_MAP_TYPE_RINGBUF)
			bpf_map__set_value_size(map, 0);
	}
}

static int attach_sampler(struct run *run, const struct bpf_program *program)
{
	auto_list counter_list counters = {};

	if (open_sampling_clocks(&counters))
		return -1;
	list_for_each(counter, &counters) {
		struct bpf_link *link = bpf_program__attach_perf_event(program, counter->fd);

		if (!link)
			return -1;
		list_add(&run->session.attachments, (struct attachment){ program, link });
	}
	return 0;
}

/* Returns 1 if it is attached, 0 if its section does not say where to, or -1. */
static int attach_by_section(struct run *run, const struct bpf_program *program)
{
	struct bpf_link *link;
	int err;

	mute_library(!graft_program__spec(program));
	link = bpf_program__attach(program);
	err = errno;
	mute_library(false);
	if (link) {
		list_add(&run->session.attachments, (struct attachment){ program, link });
		return 1;
	}
	if (graft_program__spec(program))
		return -1;
	if (err != EOPNOTSUPP)
		return fail("%s", graft_last_error());
	notice("not attached: %s", graft_last_error());
	return 0;
}

static int attach_program(struct run *run, const struct bpf_program *program)
{
	switch (bpf_program__type(program)) {
	case BPF_PROG_TYPE_XDP:
	case BPF_PROG_TYPE_SCHED_CLS:
		return attach_to_interface(run, program);
	case BPF_PROG_TYPE_PERF_EVENT:
		return attach_sampler(run, program) ?: 1;
	case BPF_PROG_TYPE_STRUCT_OPS:
		return 0;
	default:
		return attach_by_section(run, program);
	}
}

static int attach_everything(struct run *run)
{
	struct bpf_program *program;
	int attached = 0;

	bpf_object__for_each_program(program, run->session.object) {
		int result = bpf_program__autoload(program) ? attach_program(run, program) : 0;

		if (result < 0)
			return -1;
		attached += result;
	}
	list_for_each(declared, &run->maps) {
		struct bpf_link *link;

		if (bpf_map__type(declared->map) != BPF_MAP_TYPE_STRUCT_OPS ||
		    !bpf_map__autocreate(declared->map))
			continue;
		link = bpf_map__attach_struct_ops(declared->map);
		if (!link)
			return -1;
		list_add(&run->session.attachments, (struct attachment){ NULL, link });
		attached++;
	}
	return attached ? 0 : fail("nothing is attached, so there is nothing to run");
}

/* A specification's probes count their own hits. The kernel counts others' only on request. */
static void count_other_hits(struct run *run)
{
	struct bpf_program *program;

	bpf_object__for_each_program(program, run->session.object) {
		if (!graft_program__spec(program)) {
			list_add(&run->descriptors, bpf_enable_stats(BPF_STATS_RUN_TIME));
			return;
		}
	}
}

static int open_object(struct run *run)
{
	struct graft_probe_opts probe_options = session_probe_options(&run->session);
	scoped(input_release) struct input input = {};

	run->session.object = input_open(&input, run->session.options);
	if (!run->session.object ||
	    graft_object__set_probe_opts(run->session.object, &probe_options))
		return -1;
	note_maps(run);
	collect_record_types(run, input.object_path);
	return 0;
}

static int set_up(struct run *run)
{
	if (open_object(run) || apply_settings(run, false) || check_histograms(run) ||
	    check_record_types(run) || check_interface(run) ||
	    bpf_object__load(run->session.object))
		return -1;
	count_other_hits(run);
	if (apply_settings(run, true) || session_read_samples(&run->session) || read_records(run) ||
	    read_printk(run))
		return -1;
	return attach_everything(run);
}

/* The kernel's count, for programs that have no link of the library's. */
static void add_interface_hits(struct run *run)
{
	struct bpf_program *program;

	bpf_object__for_each_program(program, run->session.object) {
		struct bpf_prog_info info = {};
		__u32 size = sizeof(info);

		if (is_for_interface(program) &&
		    bpf_prog_get_info_by_fd(bpf_program__fd(program), &info, &size) == 0)
			run->session.hits += info.run_cnt;
	}
}

static void run_release(struct run *run)
{
	detach_from_interface(run);
	session_release(&run->session);
	btf__free(run->record_btf);
	list_free(&run->record_type_ids);
	list_free(&run->maps);
	list_for_each(fd, &run->descriptors)
		close_at(fd);
	list_free(&run->descriptors);
}

int run_main(const struct options *options)
{
	scoped(run_release) struct run run = {};

	if (session_begin(&run.session, options) || set_up(&run) || session_watch(&run.session))
		return session_failure(&run.session);
	detach_from_interface(&run);
	session_detach(&run.session);
	add_interface_hits(&run);
	if (!options->folded)
		print_state(&run);
	return session_summarise(&run.session);
}
