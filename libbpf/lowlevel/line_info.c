/* SPDX-License-Identifier: BSD-2-Clause */
/* bpf_prog_linfo__*(): finds the source line of an instruction, or of an address in JITed code. */
#include <bpf/libbpf.h>
#include <string.h>

#include "base/arena.h"
#include "base/diag.h"
#include "base/scope.h"
#include "base/vector.h"

struct bpf_prog_linfo {
	struct arena arena;
	const char *records; /* struct bpf_line_info, of the kernel's size */
	size_t record_size;
	__u32 count;

	/* Where each record's code starts: as an instruction index and, if JITed, as an address. */
	__u64 *instructions, *addresses;
	__u32 *first_records; /* each function's first record, and then `count` */
	__u32 function_count;
};

static const void *pointer_from(__u64 value)
{
	return (const void *)(uintptr_t)value;
}

static int copy_records(struct bpf_prog_linfo *lines, const struct bpf_prog_info *info)
{
	char *records = arena_alloc(&lines->arena, info->nr_line_info, info->line_info_rec_size);

	lines->count = info->nr_line_info;
	lines->record_size = info->line_info_rec_size;
	lines->instructions = arena_new(&lines->arena, __u64, lines->count);
	if (!records || !lines->instructions)
		return -ENOMEM;
	lines->records =
		memcpy(records, pointer_from(info->line_info), lines->count * lines->record_size);
	for (size_t i = 0; i < lines->count; i++) {
		__u32 instruction;

		memcpy(&instruction, records + i * lines->record_size, sizeof(instruction));
		lines->instructions[i] = instruction;
	}
	return 0;
}

/* The kernel withholds addresses from the unprivileged, and the caller may not have asked. */
static bool has_addresses(const struct bpf_prog_info *info)
{
	return info->jited_line_info && info->nr_jited_line_info == info->nr_line_info &&
	       info->jited_line_info_rec_size >= sizeof(__u64) && info->jited_ksyms &&
	       info->jited_func_lens && info->nr_jited_ksyms &&
	       info->nr_jited_func_lens == info->nr_jited_ksyms;
}

/* A function's first record is at its start, and its others follow in rising order within it. */
static int copy_addresses(struct bpf_prog_linfo *lines, const struct bpf_prog_info *info)
{
	const char *addresses = pointer_from(info->jited_line_info);
	const __u64 *starts = pointer_from(info->jited_ksyms);
	const __u32 *lengths = pointer_from(info->jited_func_lens);
	__u32 found = 0;

	lines->addresses = arena_new(&lines->arena, __u64, lines->count);
	lines->first_records = arena_new(&lines->arena, __u32, (size_t)info->nr_jited_ksyms + 1);
	if (!lines->addresses || !lines->first_records)
		return -ENOMEM;
	for (size_t i = 0; i < lines->count; i++) {
		__u64 address;

		memcpy(&address, addresses + i * info->jited_line_info_rec_size, sizeof(address));
		if (found < info->nr_jited_ksyms && address == starts[found])
			lines->first_records[found++] = i;
		else if (!found || address <= lines->addresses[i - 1] ||
			 address - starts[found - 1] >= lengths[found - 1])
			return -EINVAL;
		lines->addresses[i] = address;
	}
	lines->first_records[found] = lines->count;
	lines->function_count = found;
	return found == info->nr_jited_ksyms ? 0 : -EINVAL;
}

void bpf_prog_linfo__free(struct bpf_prog_linfo *prog_linfo)
{
	if (!prog_linfo)
		return;
	arena_free(&prog_linfo->arena);
	free(prog_linfo);
}

DEFINE_SCOPED(lines_free_at, struct bpf_prog_linfo, bpf_prog_linfo__free)

struct bpf_prog_linfo *bpf_prog_linfo__new(const struct bpf_prog_info *info)
{
	scoped(lines_free_at) struct bpf_prog_linfo *lines = NULL;
	int err;

	if (!info->nr_line_info || !info->line_info ||
	    info->line_info_rec_size < FIELD_END(struct bpf_line_info, insn_off))
		return null_with_errno(-EINVAL);
	lines = calloc(1, sizeof(*lines));
	err = lines ? copy_records(lines, info) : -ENOMEM;
	if (!err && has_addresses(info))
		err = copy_addresses(lines, info);
	return err ? null_with_errno(err) : take(lines);
}

/* The last record from `first` to below `end` whose code starts at or before `place`. */
static const struct bpf_line_info *covering(const struct bpf_prog_linfo *lines, const __u64 *starts,
					    __u64 first, __u64 end, __u64 place)
{
	size_t started;

	if (first >= end || place < starts[first])
		return null_with_errno(-ENOENT);
	started = PARTITION_POINT(i, end - first, starts[first + i] <= place);
	return (const void *)(lines->records + (first + started - 1) * lines->record_size);
}

const struct bpf_line_info *bpf_prog_linfo__lfind(const struct bpf_prog_linfo *prog_linfo,
						  __u32 insn_off, __u32 nr_skip)
{
	return covering(prog_linfo, prog_linfo->instructions, nr_skip, prog_linfo->count, insn_off);
}

const struct bpf_line_info *bpf_prog_linfo__lfind_addr_func(const struct bpf_prog_linfo *prog_linfo,
							    __u64 addr, __u32 func_idx,
							    __u32 nr_skip)
{
	if (func_idx >= prog_linfo->function_count)
		return null_with_errno(-ENOENT);
	return covering(prog_linfo, prog_linfo->addresses,
			(__u64)prog_linfo->first_records[func_idx] + nr_skip,
			prog_linfo->first_records[func_idx + 1], addr);
}
