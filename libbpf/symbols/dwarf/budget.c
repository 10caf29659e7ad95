/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * In DWARF, any number of entries can refer to one large table of abbreviations, ranges or lines. A
 * crafted megabyte can therefore cost hours and terabytes, much of that inside libdw. Instead of
 * counting each kind of sharing, this file measures what the thread has really used. The limits are
 * many times what the widest search of a real file takes, even under an emulator.
 */
#ifndef GRAFT_NO_DWARF
#include "symbols/dwarf/budget.h"

#include <stdatomic.h>
#include <sys/resource.h>
#include <time.h>

#include "elf/debug_sections.h"
#include "symbols/dwarf/libdw.h"

enum { BASE_SECONDS = 30, SECONDS_PER_MIB = 5, BASE_MIB = 512, MIB_PER_MIB = 16 };

enum { STEPS_PER_LOOK = 16 };

static _Atomic int64_t open_bytes;

void budget_count_entries(int64_t bytes)
{
	open_bytes += bytes;
}

static int refuse(const char *resource, struct diag *diag)
{
	return diag_fail(diag, -E2BIG,
			 "cannot read DWARF: it takes far more %s than its size explains",
			 resource);
}

static int check_usage(struct budget *budget, struct diag *diag)
{
	int64_t mib = open_bytes >> 20, seconds;
	struct rusage usage;

	if (getrusage(RUSAGE_THREAD, &usage))
		return 0;
	seconds = usage.ru_utime.tv_sec + usage.ru_stime.tv_sec;
	if (!budget->has_start) {
		budget->has_start = true;
		budget->start_seconds = seconds;
		budget->start_kib = usage.ru_maxrss;
	}
	if (seconds - budget->start_seconds > BASE_SECONDS + SECONDS_PER_MIB * mib)
		return refuse("time", diag);
	if ((usage.ru_maxrss - budget->start_kib) >> 10 > BASE_MIB + MIB_PER_MIB * mib)
		return refuse("memory", diag);
	return 0;
}

int budget_step(struct budget *budget, struct diag *diag)
{
	struct timespec now;

	if (++budget->steps % STEPS_PER_LOOK || clock_gettime(CLOCK_MONOTONIC_COARSE, &now) ||
	    now.tv_nsec == budget->last_tick)
		return 0;
	budget->last_tick = now.tv_nsec;
	return check_usage(budget, diag);
}

/* How many bytes of a table of abbreviations come before the one with this code. */
static size_t distance_to(struct cursor table, uint64_t code)
{
	size_t size = table.left;

	for (uint64_t found; (found = cursor_uleb128(&table)) && found != code;) {
		uint64_t attribute, form;

		cursor_uleb128(&table); /* the tag */
		cursor_u8(&table); /* whether it has children */
		do {
			attribute = cursor_uleb128(&table);
			form = cursor_uleb128(&table);
			if (form == DW_FORM_implicit_const)
				cursor_uleb128(&table);
		} while (attribute || form);
	}
	return size - table.left;
}

static int check_units(const struct elf_file *file, const char *entries_name,
		       const char *abbreviations_name, struct diag *diag)
{
	enum { HEAD_SIZE = 40, BASE_BYTES = 32 << 20, FACTOR = 8 };
	struct cursor rest = elf_section_cursor(file, elf_section_named(file, entries_name), 0);
	const struct elf_section *abbreviations = elf_section_named(file, abbreviations_name);
	int64_t left = BASE_BYTES + FACTOR * (int64_t)rest.left;

	while (rest.left && left >= 0) {
		uint8_t buffer[HEAD_SIZE];
		size_t size = MIN(rest.left, sizeof(buffer));
		struct cursor head =
			cursor_over(elf_glance_at(file, rest.at, size, buffer), size, rest.swapped);
		uint64_t length = cursor_u32(&head), offset;
		size_t offset_size = length == UINT32_MAX ? 8 : 4;

		length = offset_size == 8 ? cursor_u64(&head) : length;
		cursor_take(&rest, size - head.left);
		cursor_take(&rest, length);
		if (!length)
			break;
		if (cursor_u16(&head) >= 5)
			continue;
		offset = cursor_word(&head, offset_size);
		cursor_u8(&head); /* the size of an address */
		left -= (int64_t)distance_to(elf_section_cursor(file, abbreviations, offset),
					     cursor_uleb128(&head));
	}
	return left < 0 ? refuse("memory", diag) : 0;
}

int budget_check_units(const struct elf_file *file, struct diag *diag)
{
	return check_units(file, ".debug_info", ".debug_abbrev", diag)
		       ?: check_units(file, ".debug_info.dwo", ".debug_abbrev.dwo", diag);
}
#endif
