/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * Reads the stacks that generated code copies to the library, and unwinds them. It then "teaches"
 * that code the rules of each frame, so that the next hit with the same chain needs no copy.
 * codegen/unwinding.h explains the scheme.
 */
#include "trace/runtime/unwinder.h"

#include <bpf/bpf.h>
#include <sched.h>

#include "base/clock.h"
#include "base/log.h"
#include "elf/code.h"
#include "symbols/symbolizer.h"
#include "trace/runtime/mapping_reports.h"

enum { RULE_COUNT = 32768, LESSONS = 1024, RECORDS_AT_ONCE = 1024 };

/*
 * The library keeps this many times as many keys as the kernel's map, because most chains of a
 * profile occur only once, and so are only ever counted here.
 */
enum { HANDED_FACTOR = 16 };

/*
 * When the rules for one chain in one process were last taught. Copies that were made before then
 * need not teach them again.
 */
struct lesson {
	uint64_t subject, time;
};

struct unwinder {
	const struct bpf_object *object;
	struct graft_symbolizer *symbolizer;
	bool owns_symbolizer;
	uint32_t task_offsets[TASK_OFFSETS];
	struct bpf_map *rules, *snapshots;
	struct ring_buffer *ring; /* made on first need */
	struct diag *diag; /* of the call in progress */
	struct chain_store store;
	struct lesson lessons[LESSONS];
};

/*
 * Without the kernel's reports, which take CAP_PERFMON, chains can still be unwound while their
 * processes run.
 */
static int make_own_symbolizer(struct unwinder *unwinder, struct diag *diag)
{
	unwinder->symbolizer = symbolizer_new();
	unwinder->owns_symbolizer = true;
	if (!unwinder->symbolizer)
		return diag_no_memory(diag);
	return is_shortage(watch_mappings(&unwinder->symbolizer->processes, -1, diag)) ? diag->code
										       : 0;
}

DEFINE_SCOPED(unwinder_free_at, struct unwinder, unwinder_free)

static int make_unwinder(struct load *load, struct object_probes *probes)
{
	scoped(unwinder_free_at) struct unwinder *unwinder = calloc(1, sizeof(*unwinder));
	pid_t pid = probes->options.lookup_pid;
	struct graft_symbolizer *symbolizer;
	int found = 0;

	if (!unwinder)
		return diag_no_memory(load->diag);
	if (frame_layout_of_host() && !load->backend->deferred)
		found = task_offsets_find(load, unwinder->task_offsets);
	if (!found) {
		log_info("user call chains have only their first frame: "
			 "unwinding takes x86-64 or arm64, and the kernel's BTF");
		probes->cannot_unwind = true;
	}
	if (found <= 0)
		return found;
	unwinder->symbolizer = probes->options.symbolizer;
	if (!unwinder->symbolizer && make_own_symbolizer(unwinder, load->diag))
		return load->diag->code;
	symbolizer = unwinder->symbolizer;
	/*
	 * Read the process's mappings and open its files now, as it may exit right after its first
	 * hit.
	 */
	if (pid &&
	    (processes_list(&symbolizer->processes, pid, load->diag) ||
	     code_files_find_all(&symbolizer->files, &symbolizer->processes, pid, load->diag)))
		return load->diag->code;
	if (unwind_tables_prepare(load->diag) && !is_shortage(load->diag->code))
		log_info("user call chains end at code without frame pointers: %s",
			 diag_message(load->diag).text);
	unwinder->object = load->object;
	probes->unwinder = take(unwinder);
	return 0;
}

int need_unwinder(struct load *load, struct resolved_probe *probe, struct prologue_recipe *recipe)
{
	struct object_probes *probes = probes_if_any(load->object);
	struct map_definition ring;
	struct unwinder *unwinder;

	if (probes->cannot_unwind ||
	    !(recipe->user_chain || sites_use(&probe->sites) & USES_USER_CHAIN))
		return 0;
	if (!probes->unwinder && make_unwinder(load, probes))
		return load->diag->code;
	unwinder = probes->unwinder;
	if (!unwinder)
		return 0;
	recipe->task_offsets = unwinder->task_offsets;
	ring = ring_of(MAX(probes->options.buffer_size, ring_size_for_cpus(4, true)));
	return need_writers(load, recipe)
		       ?: need_hidden_map(load, &unwinder->snapshots, &recipe->snapshots, "graft.stacks", ring)
		       ?: need_hidden_map(load, &unwinder->rules, &recipe->rules, "graft.unwind",
					  hash_of(BPF_MAP_TYPE_LRU_HASH, RULE_COUNT, sizeof(struct walk_key), sizeof(struct walk_rule)));
}

void unwinder_free(struct unwinder *unwinder)
{
	if (!unwinder)
		return;
	ring_buffer__free(unwinder->ring);
	chain_store_free(&unwinder->store);
	if (unwinder->owns_symbolizer)
		graft_symbolizer__free(unwinder->symbolizer);
	free(unwinder);
}

static void describe_step(const struct unwound_chain *chain, const struct plain_step *plain,
			  struct walk_rule *taught)
{
	taught->cfa_from_frame_pointer = plain->cfa_from_frame_pointer ? UINT64_MAX : 0;
	taught->cfa_offset = plain->cfa_offset;
	taught->return_offset = plain->return_offset;
	taught->frame_pointer_offset = plain->frame_pointer_offset;
	if (plain->return_offset)
		taught->return_from_stack = chain->address_mask;
	else
		taught->return_from_link = chain->address_mask;
	if (plain->frame_pointer_offset)
		taught->frame_pointer_from_stack =
			chain->layout->word_size == 8 ? UINT64_MAX : UINT32_MAX;
	else
		taught->frame_pointer_kept = UINT64_MAX;
}

static void describe_witness(const struct place *place, uint64_t address, struct walk_rule *taught)
{
	enum { NOTE_HEADER_SIZE = 16 };
	const struct binary *binary = place->file ? &place->file->binary : NULL;
	const struct elf_section *note =
		binary ? elf_section_named(&binary->elf, ".note.gnu.build-id") : NULL;
	struct cursor id;

	/*
	 * Without a build ID, nothing is compared, but the code still reads a word at some valid
	 * address.
	 */
	taught->witness_address = address & ~(sizeof(uint64_t) - 1);
	if (!note)
		return;
	id = binary_bytes_at(binary, note->address + NOTE_HEADER_SIZE, sizeof(uint64_t));
	taught->witness = cursor_u64(&id);
	taught->witness_address = address - binary_address_at(binary, place->offset) +
				  note->address + NOTE_HEADER_SIZE;
}

/*
 * Puts a chain's number and its frames' rules into the map. A failure is harmless: programs just go
 * on copying their stacks.
 */
static void teach(struct unwinder *unwinder, const struct stack_snapshot *snapshot,
		  const struct unwound_chain *chain, uint64_t number)
{
	uint64_t subject = number ^ snapshot->space;
	struct lesson *lesson = &unwinder->lessons[hash_number(subject) % LESSONS];
	struct walk_key keys[GRAFT_MAX_FRAMES + 1] = { { .address = number } };
	struct walk_rule rules[GRAFT_MAX_FRAMES + 1] = {};
	uint32_t count = 1;

	if (number == CHAIN_UNKNOWN || chain->ending == CHAIN_IS_LOST ||
	    (lesson->subject == subject && snapshot->time < lesson->time))
		return;
	for (size_t i = 0; i < chain->count; i++, count++) {
		const struct unwound_frame *frame = &chain->frames[i];
		const struct place *place = &unwinder->symbolizer->places.all.items[frame->place];

		keys[count] = (struct walk_key){ snapshot->space, frame->address };
		rules[count].mark = chain_mark(chain, i);
		describe_witness(place, frame->address, &rules[count]);
		if (rules[count].mark >> MARK_ENDING_SHIFT)
			continue;
		if (!place->rule.is_plain)
			return;
		describe_step(chain, &place->rule.plain, &rules[count]);
	}
	bpf_map_update_batch(unwinder->rules->fd, keys, rules, &count, NULL);
	*lesson = (struct lesson){ subject, now_ns() };
}

static int take_snapshot(struct unwinder *unwinder, const struct stack_snapshot *snapshot)
{
	struct stack_copy copy = {
		(pid_t)snapshot->process, snapshot->user,
		snapshot->time,		  snapshot->space,
		snapshot->registers,	  snapshot->base,
		snapshot->start,	  cursor_over(snapshot->stack, snapshot->size, false)
	};
	struct unwound_chain chain;
	uint64_t number;

	if (unwind(unwinder->symbolizer, &copy, &chain, unwinder->diag))
		return unwinder->diag->code;
	if (chain_store_add(&unwinder->store, &chain, copy.pid, snapshot->ticket, &number))
		return diag_no_memory(unwinder->diag);
	teach(unwinder, snapshot, &chain, number);
	return 0;
}

static uint64_t number_for(const struct unwinder *unwinder, uint64_t number)
{
	return chain_store_redeem(&unwinder->store, &number) ? number : CHAIN_UNKNOWN;
}

int unwinder_tally_row(const struct unwinder *unwinder, struct tally *tally, const struct row *row)
{
	const struct query_shape *shape = tally->shape;
	uint64_t copy[ROW_LIMIT / sizeof(uint64_t)];

	memcpy(copy, row, shape->row_size);
	for (size_t i = 0; unwinder && i < shape->key_count; i++) {
		uint64_t *slot = &copy[shape->keys[i].slot / sizeof(uint64_t)];

		if (shape->keys[i].format == GRAFT_FORMAT_USER_STACK)
			*slot = number_for(unwinder, *slot);
	}
	return tally_add_row(tally, (const struct row *)copy);
}

static void take_row(const struct unwinder *unwinder, const struct row *row)
{
	struct resolved_probe *probe =
		probe_if_any(&unwinder->object->programs.items[row->failed - 1]);
	struct tally *handed = &probe->handed[row->tag];

	handed->shape = &probe->shape;
	if (handed->entries.count >= HANDED_FACTOR * table_size_of(unwinder->object) ||
	    unwinder_tally_row(unwinder, handed, row))
		probe->unkept++;
}

static int take_record(void *context, void *record, size_t size maybe_unused)
{
	struct unwinder *unwinder = context;
	const struct row *row = record;

	if (!row->failed)
		return take_snapshot(unwinder, record);
	take_row(unwinder, row);
	return 0;
}

/* Handles up to RECORDS_AT_ONCE records. Returns their number, or a negative errno. */
static int take_records(struct unwinder *unwinder, struct diag *diag)
{
	unwinder->diag = diag;
	if (!unwinder->ring)
		unwinder->ring =
			ring_buffer__new(unwinder->snapshots->fd, take_record, unwinder, NULL);
	if (!unwinder->ring)
		return diag_system(diag, -errno, "cannot read the copies of stacks");
	return ring_buffer__consume_n(unwinder->ring, RECORDS_AT_ONCE);
}

/* A record that a program is still writing blocks those after it, so we yield until it is done. */
int unwinder_catch_up(struct unwinder *unwinder, struct diag *diag)
{
	int count = unwinder ? take_records(unwinder, diag) : 0;
	unsigned long end;
	struct ring *ring;

	if (!unwinder || count < 0)
		return count;
	ring = ring_buffer__ring(unwinder->ring, 0);
	end = ring__producer_pos(ring);
	while (count >= 0 && (long)(end - ring__consumer_pos(ring)) > 0) {
		count = take_records(unwinder, diag);
		if (!count)
			sched_yield();
	}
	return MIN(count, 0);
}

/* Replaces a ticket by its chain's number, and first unwinds its stack if that is still waiting. */
static int settle(struct unwinder *unwinder, uint64_t *number, struct diag *diag)
{
	if (!chain_store_redeem(&unwinder->store, number) && unwinder_catch_up(unwinder, diag))
		return diag->code;
	*number = number_for(unwinder, *number);
	return 0;
}

int unwinder_read_chain(struct unwinder *unwinder, uint64_t number, struct graft_stack *stack,
			struct diag *diag)
{
	if (settle(unwinder, &number, diag))
		return diag->code;
	if (!chain_store_read(&unwinder->store, &unwinder->symbolizer->places, number, stack))
		return diag_system(diag, -ENOENT, "cannot read a call chain");
	return 0;
}

void unwinder_lend_chain(struct unwinder *unwinder, uint64_t number, struct graft_sample *sample)
{
	DIAG(diag);

	if (settle(unwinder, &number, &diag))
		number = CHAIN_UNKNOWN;
	chain_store_lend(&unwinder->store, &unwinder->symbolizer->places, number, sample);
}

static struct unwinder *loaded_unwinder(const struct bpf_object *object)
{
	struct unwinder *unwinder = probes_if_any(object) ? probes_if_any(object)->unwinder : NULL;

	return unwinder && unwinder->snapshots && unwinder->snapshots->fd >= 0 ? unwinder : NULL;
}

int graft_object__unwind_fd(const struct bpf_object *obj)
{
	return loaded_unwinder(obj) ? loaded_unwinder(obj)->snapshots->fd : with_errno(-ENOENT);
}

int graft_object__unwind(const struct bpf_object *obj)
{
	struct unwinder *unwinder = loaded_unwinder(obj);
	DIAG(diag);

	if (!unwinder)
		return 0;
	if (unwinder->owns_symbolizer &&
	    processes_update(&unwinder->symbolizer->processes, LATEST, &diag))
		return diag_report(&diag);
	return diag_result(&diag, take_records(unwinder, &diag));
}
