/* SPDX-License-Identifier: BSD-2-Clause */
/* Targets for what call chains read of other users' files: unwind tables and perf maps. */
#include <stdio.h>
#include <sys/mman.h>

#include "base/file.h"
#include "fuzz/fuzz.h"
#include "symbols/symbolizer.h"

/* No process can have such an ID, so its files are sought among ours. */
enum { GONE = 1 << 23, CODE = 0x10000, STACK = 0x100000, STACK_WORDS = 256, STARTS = 48 };

static void free_symbolizer(struct graft_symbolizer **symbolizer)
{
	graft_symbolizer__free(*symbolizer);
}

/* Every word of the stack is a return address into the code or an address in the stack. */
static void unwind_from(struct graft_symbolizer *symbolizer, uint64_t counter, size_t code_size)
{
	const struct frame_layout *layout = frame_layout_of_host();
	uint64_t stack[STACK_WORDS], registers[64];
	struct stack_copy copy = { GONE, .time = LATEST, .registers = registers, .start = STACK,
				   .bytes = cursor_over(stack, sizeof(stack), false) };
	struct unwound_chain chain;
	DIAG(diag);

	for (size_t i = 0; i < ARRAY_SIZE(stack); i++)
		stack[i] = i % 2 ? CODE + (counter + 37 * i) % code_size : STACK + 8 * (i + 4);
	for (size_t i = 0; i < ARRAY_SIZE(registers); i++)
		registers[i] = STACK;
	registers[register_numbered(architecture_of_host(), layout->program_counter)->offset / 8] =
		counter;
	require(!unwind(symbolizer, &copy, &chain, &diag) && chain.count);
	for (size_t i = 0; i < chain.count; i++) {
		struct bpf_stack_build_id entry =
			place_as_entry(&symbolizer->places.all.items[chain.frames[i].place], false);
		const struct graft_source *sources;
		LIBBPF_OPTS(graft_frame, frame);

		graft_symbolizer__user_frame(symbolizer, GONE, &entry, &frame);
		graft_symbolizer__user_sources(symbolizer, GONE, &entry, true, &sources);
	}
}

/* The input is a program, whose code is the first few KiB. */
void fuzz_unwinding(const uint8_t *data, size_t size)
{
	scoped(free_symbolizer) struct graft_symbolizer *symbolizer = graft_symbolizer__new();
	auto_close int fd = memfd_create("program", MFD_CLOEXEC);
	size_t code_size = MIN(size + 1, (size_t)2048);
	char path[32];

	require(symbolizer && fd >= 0 && !file_write_all(fd, data, size));
	snprintf(path, sizeof(path), "/proc/self/fd/%d", fd);
	require(!graft_symbolizer__add_mapping(symbolizer, GONE, CODE, code_size, 0, path));
	for (size_t i = 0; frame_layout_of_host() && i < STARTS; i++)
		unwind_from(symbolizer, CODE + i * code_size / STARTS, code_size);
}

/* The input is written in two halves, and its own numbers are looked up after each. */
void fuzz_perf_map(const uint8_t *data, size_t size)
{
	scoped(perf_maps_free) struct perf_maps maps = {};
	auto_free char *text = fuzz_text(data, size);
	char path[32];
	FILE *file;
	DIAG(diag);

	snprintf(path, sizeof(path), "/tmp/perf-%d.map", getpid());
	unlink(path);
	file = fopen(path, "wxe");
	require(file);
	for (size_t half = 0; half < 2; half++) {
		fwrite(data + half * (size / 2), 1, size / 2, file);
		fflush(file);
		for (const char *line = text; *line && line < text + 256;
		     line += strcspn(line + 1, "\n") + 1) {
			struct generated_function found = {};
			uint64_t address = strtoull(line, NULL, 16);

			require(!perf_maps_find(&maps, getpid(), address, &found, &diag));
			require(!found.name || (*found.name && address - found.start < found.size));
		}
	}
	fclose(file);
	unlink(path);
}
