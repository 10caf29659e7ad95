/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * graft run: loads an object, attaches all of its programs, and prints what they emit. This file
 * orders the steps, which run.h and the other headers of this directory declare.
 */
#include "run/run.h"

#include <bpf/bpf.h>

#include "compile/compile.h"
#include "run/clsact.h"
#include "run/histogram.h"
#include "run/interface.h"
#include "run/maps.h"
#include "run/record_types.h"
#include "run/struct_ops.h"

/*
 * A specification's probes count their own hits. For any other program, turn on the kernel's BPF
 * statistics.
 */
static void count_other_hits(struct run *run)
{
	struct bpf_program *program;

	bpf_object__for_each_program(program, run->session.object) {
		if (!graft_program__spec(program)) {
			run->statistics_fd = bpf_enable_stats(BPF_STATS_RUN_TIME);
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
	    graft_object__set_probe_opts(run->session.object, &probe_options) ||
	    graft_object__watch_output(run->session.object, run->session.options->buffer_size))
		return -1;
	note_maps(run);
	collect_record_types(run, input.object_path);
	return 0;
}

static int set_up(struct run *run)
{
	clsact_remove_abandoned();
	struct_ops_remove_abandoned();
	if (open_object(run) || apply_settings(run, false) || check_histograms(run) ||
	    check_record_types(run) || check_interface(run) ||
	    bpf_object__load(run->session.object))
		return -1;
	count_other_hits(run);
	if (apply_settings(run, true) || session_prepare_output(&run->session) ||
	    session_read_samples(&run->session) || read_records(run))
		return -1;
	return attach_everything(run) ?: session_follow_cpus(&run->session);
}

/*
 * Adds the kernel's run counts of XDP and TC programs, which have no bpf_link that the session
 * could ask.
 */
static void add_interface_hits(struct run *run)
{
	struct bpf_program *program;

	bpf_object__for_each_program(program, run->session.object) {
		struct bpf_prog_info info = {};
		__u32 size = sizeof(info);

		if (!is_for_interface(program) || !bpf_program__autoload(program))
			continue;
		if (run->statistics_fd < 0 ||
		    bpf_prog_get_info_by_fd(bpf_program__fd(program), &info, &size))
			run->session.hits_known = false;
		run->session.hits += info.run_cnt;
	}
}

static void run_release(struct run *run)
{
	detach_from_interface(run);
	session_release(&run->session);
	vector_for_each(buffer, &run->buffers)
		free(*buffer);
	vector_free(&run->buffers);
	vector_for_each(tag, &run->tags)
		close_fd(tag);
	vector_free(&run->tags);
	btf__free(run->record_btf);
	vector_free(&run->record_types);
	vector_free(&run->maps);
	close_fd(&run->statistics_fd);
}

int run_main(const struct options *options)
{
	scoped(run_release) struct run run = { .statistics_fd = -1 };

	if (session_begin(&run.session, options) || set_up(&run) || session_watch(&run.session))
		return session_failure(&run.session);
	detach_from_interface(&run);
	session_detach(&run.session);
	add_interface_hits(&run);
	count_lost_records(&run.session);
	if (prints_events(options) && !run.session.output_ended)
		print_state(&run);
	return session_summarise(&run.session);
}
