/* SPDX-License-Identifier: BSD-2-Clause */
/* Attaches each program of an object for `graft run`, in the way that its type needs. */
#include "run/run.h"

#include "support/messages.h"
#include "run/counters.h"
#include "run/interface.h"
#include "run/struct_ops.h"

/* Returns 1 if the program was attached, 0 if it has nowhere to attach, or -1. */
static int attach_by_section(struct run *run, const struct bpf_program *program)
{
	struct bpf_link *link;
	int err;

	mute_library(!graft_program__spec(program));
	link = bpf_program__attach(program);
	err = errno;
	mute_library(false);
	if (link) {
		append(&run->session.attachments, (struct attachment){ program, link });
		return 1;
	}
	if (graft_program__spec(program))
		return is_unprobeable(program) ? 0 : -1;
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
		return attach_sampler(&run->session, program) ?: 1;
	case BPF_PROG_TYPE_STRUCT_OPS:
		return 0;
	default:
		return attach_by_section(run, program);
	}
}

int attach_everything(struct run *run)
{
	struct bpf_program *program;
	int attached = 0, maps;

	bpf_object__for_each_program(program, run->session.object) {
		int result = bpf_program__autoload(program) ? attach_program(run, program) : 0;

		if (result < 0)
			return -1;
		attached += result;
	}
	maps = struct_ops_attach(run);
	if (maps < 0)
		return -1;
	return attached + maps ? 0 : fail("nothing is attached, so there is nothing to run");
}
