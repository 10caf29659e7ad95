/* SPDX-License-Identifier: BSD-2-Clause */
/* Owns the run's symbolizer, and uses it to name the frames of call chains. */
#include "session/frames.h"

#include "support/cpus.h"
#include "support/messages.h"

static struct graft_symbolizer *symbolizer;
static struct cpu_watch cpus;
static bool wants_lines;

struct graft_symbolizer *frames_symbolizer(void)
{
	return symbolizer = symbolizer ?: checked(graft_symbolizer__new());
}

static int watch_cpu(void *context maybe_unused, int cpu)
{
	mute_library(true);
	graft_symbolizer__watch(frames_symbolizer(), cpu);
	mute_library(false);
	return 0;
}

void frames_start(bool with_lines)
{
	wants_lines = with_lines;
	cpu_watch_start(&cpus, watch_cpu, NULL);
}

void frames_update(void)
{
	cpu_watch_update(&cpus);
	graft_symbolizer__update(frames_symbolizer());
}

void frames_stop(void)
{
	cpu_watch_release(&cpus);
	graft_symbolizer__free(take(symbolizer));
}

struct graft_frame frame_at_address(__u64 address, pid_t pid)
{
	struct bpf_stack_build_id entry = { BPF_STACK_BUILD_ID_IP, .ip = address };
	LIBBPF_OPTS(graft_frame, frame, .offset = address);

	if ((int64_t)address < 0)
		graft_symbolizer__kernel_frame(frames_symbolizer(), address, &frame);
	else
		graft_symbolizer__user_frame(frames_symbolizer(), pid, &entry, &frame);
	return frame;
}

static void add_kernel_frame(__u64 address, bool is_return, frame_list *frames)
{
	LIBBPF_OPTS(graft_frame, frame, .offset = address - is_return);

	graft_symbolizer__kernel_frame(frames_symbolizer(), frame.offset, &frame);
	append(frames, (struct shown_frame){ frame.function, frame.binary,
					     .offset = frame.offset + is_return });
}

static void add_user_frames(pid_t pid, struct bpf_stack_build_id entry, bool is_return,
			    frame_list *frames)
{
	LIBBPF_OPTS(graft_frame, frame, .offset = entry.offset - is_return);
	const struct graft_source *sources;
	struct graft_source own = {};
	int count;

	entry.offset -= is_return;
	graft_symbolizer__user_frame(frames_symbolizer(), pid, &entry, &frame);
	count = graft_symbolizer__user_sources(frames_symbolizer(), pid, &entry, wants_lines,
					       &sources);
	for (int i = 0; i < count - 1; i++)
		append(frames, (struct shown_frame){ sources[i].function, frame.binary, 0,
						     sources[i].file, sources[i].line, true });
	if (count > 0)
		own = sources[count - 1];
	append(frames, (struct shown_frame){ frame.function, frame.binary, frame.offset + is_return,
					     own.file, own.line, false });
}

/*
 * Every frame but the first is a return address, which lies in the next function if the call was
 * its caller's last instruction. So those frames are looked up one byte earlier.
 */
void frames_of(const struct call_chain *chain, frame_list *frames)
{
	for (size_t i = 0; i < chain->count; i++) {
		if (chain->kernel)
			add_kernel_frame(chain->kernel[i], i != 0, frames);
		else
			add_user_frames(chain->pid, chain->user[i], i != 0, frames);
	}
}
