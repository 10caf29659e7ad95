/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * The public functions that watch an object's output, and the maps and listeners behind them.
 * output.h describes the scheme.
 */
#include "load/output.h"

#include <bpf/bpf.h>
#include <bpf/graft.h>
#include <inttypes.h>
#include <stdio.h>
#include <sys/random.h>

#include "base/log.h"
#include "kernel/privileges.h"

#define PRINTK_TRACEPOINT "bpf_trace_printk"

enum { DEFAULT_BUFFER_SIZE = 4 << 20 };

static void watch_destroy(void *state)
{
	struct output_watch *watch = state;

	for (int i = 0; i < LISTENERS; i++)
		close_fd(&watch->listeners[i]);
	vector_free(&watch->perf_writers);
	free(watch);
}

int graft_object__watch_output(struct bpf_object *obj, size_t buffer_size)
{
	struct output_watch *watch;

	if (obj->state != OBJECT_OPEN)
		return report_failure(
			-EBUSY, "cannot watch the output of object '%s': it is prepared already",
			obj->name);
	if (buffer_size > UINT32_C(1) << 31)
		return report_failure(-EINVAL, "cannot watch output: `buffer_size` is over 2 GiB");
	watch = output_watch_of(obj) ?: malloc(sizeof(*watch));
	if (!watch)
		return report_failure(-ENOMEM, "out of memory");
	*watch = (struct output_watch){ .buffer_size = buffer_size ?: DEFAULT_BUFFER_SIZE };
	for (int i = 0; i < LISTENERS; i++)
		watch->listeners[i] = -1;
	obj->extensions[EXTENSION_OUTPUT] = (struct extension){ watch, watch_destroy };
	return 0;
}

int output_need_maps(struct bpf_object *object, bool prints)
{
	struct output_watch *watch = output_watch_of(object);
	const struct map_definition ledger = { .type = BPF_MAP_TYPE_ARRAY,
					       .key_size = sizeof(uint32_t),
					       .value_size = sizeof(struct ledger),
					       .max_entries = 1 };
	const struct map_definition held = { .type = BPF_MAP_TYPE_PERCPU_ARRAY,
					     .key_size = sizeof(uint32_t),
					     .value_size = sizeof(struct held_texts),
					     .max_entries = 1 };
	struct map_definition ring = { .type = BPF_MAP_TYPE_RINGBUF };

	ring.max_entries = map_fitting_entries(ring.type, watch->buffer_size);
	watch->ledger = watch->ledger ?: object_add_hidden_map(object, "graft.ledger", &ledger);
	if (prints) {
		watch->held = watch->held ?: object_add_hidden_map(object, "graft.held", &held);
		watch->printed =
			watch->printed ?: object_add_hidden_map(object, "graft.printed", &ring);
	}
	return watch->ledger && (!prints || (watch->held && watch->printed)) ? 0 : -ENOMEM;
}

/* The mark is random so that no text from a traced program can pass for it. */
static int start_listeners(struct load *load, struct output_watch *watch)
{
	auto_free struct ledger *ledger = calloc(1, sizeof(*ledger));
	uint64_t secret;
	int err;

	if (!ledger)
		return -ENOMEM;
	if (getrandom(&secret, sizeof(secret), 0) < 0)
		return -errno;
	snprintf(ledger->mark, sizeof(ledger->mark), "graft: %016" PRIx64, secret);
	err = bpf_map_update_elem(watch->ledger->fd, &(uint32_t){ 0 }, ledger, BPF_ANY);
	for (int i = 0; !err && i < LISTENERS; i++) {
		auto_close int program = load_printk_listener(load, ledger);
		int link =
			program < 0 ? program : bpf_raw_tracepoint_open(PRINTK_TRACEPOINT, program);

		watch->listeners[i] = MAX(link, -1);
		err = MIN(link, 0);
	}
	return err;
}

int listen_to_printk(struct load *load)
{
	struct output_watch *watch = output_watch_of(load->object);
	int err = watch && watch->printed ? start_listeners(load, watch) : 0;

	if (!err)
		return 0;
	/*
	 * Without these privileges the verifier rejects any bpf_printk() that can run. It has
	 * accepted the programs, so there is nothing to listen for.
	 */
	if (!is_shortage(err) && privileges_lacking(NEEDS_PERFMON | NEEDS_NO_LOCKDOWN))
		return 0;
	return diag_system(load->diag, err, "cannot listen to " PRINTK_TRACEPOINT);
}

static int check_watched(const struct bpf_object *object, struct diag *diag)
{
	const struct output_watch *watch = output_watch_of(object);

	if (watch && object->state == OBJECT_LOADED && (!watch->ledger || watch->ledger->fd >= 0))
		return 0;
	return diag_fail(
		diag, -EINVAL,
		"the output of object '%s' is not watched: call graft_object__watch_output(), then load it",
		object->name);
}

int graft_object__printk_fd(const struct bpf_object *obj)
{
	const struct output_watch *watch = output_watch_of(obj);
	DIAG(diag);

	if (check_watched(obj, &diag))
		return diag_result(&diag, diag.code);
	return watch->printed ? watch->printed->fd : with_errno(-ENOENT);
}

static int count_lost(const struct output_watch *watch, __u64 *lost, struct diag *diag)
{
	auto_free struct ledger *ledger = calloc(1, sizeof(*ledger));
	int err = ledger ? 0 : -ENOMEM;

	if (!err && watch->ledger)
		err = bpf_map_lookup_elem(watch->ledger->fd, &(uint32_t){ 0 }, ledger);
	if (err)
		return diag_system(diag, err, "cannot count the lost output");
	*lost = ledger->lost;
	return watch->misses_calls;
}

int graft_object__lost_output(const struct bpf_object *obj, __u64 *lost)
{
	DIAG(diag);

	return diag_result(&diag, check_watched(obj, &diag)
					  ?: count_lost(output_watch_of(obj), lost, &diag));
}

/* The kernel pads a perf record so that, with its 4-byte size, it is a multiple of 8 bytes. */
static uint64_t padded_size(uint32_t size)
{
	return round_up((uint64_t)size + 4, 8) - 4;
}

int graft_map__unpadded_size(const struct bpf_map *map, size_t size)
{
	int unpadded = -ENOENT;
	DIAG(diag);

	if (check_watched(map->object, &diag))
		return diag_result(&diag, diag.code);
	vector_for_each(writer, &output_watch_of(map->object)->perf_writers) {
		if (writer->map != NO_INDEX && writer->map != map->index)
			continue;
		if (writer->size == NO_INDEX)
			return with_errno(-ENOENT);
		if (padded_size(writer->size) != size)
			continue;
		if (unpadded >= 0 && unpadded != (int)writer->size)
			return with_errno(-ENOENT);
		unpadded = (int)writer->size;
	}
	return with_errno(unpadded);
}
