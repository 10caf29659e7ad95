/* SPDX-License-Identifier: BSD-2-Clause */
/* Gets memory from the kernel in few steps: huge pages where it has them, and few faults. */
#include "base/pages.h"

#include <stdint.h>
#include <sys/mman.h>
#include <unistd.h>

#include "base/compiler.h"

#ifndef MADV_POPULATE_WRITE
#define MADV_POPULATE_WRITE 23
#endif

/* The size on systems with 4 KiB pages. Elsewhere this alignment is useless but harmless. */
enum { HUGE_PAGE_SIZE = 2 << 20 };

void *pages_allocate(size_t size)
{
	size_t length = round_up(size, (size_t)getpagesize()), before, huge;
	char *room = mmap(NULL, length + HUGE_PAGE_SIZE, PROT_READ | PROT_WRITE,
			  MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
	char *pages;

	if (room == MAP_FAILED)
		return NULL;
	/* Huge pages must be aligned to their size, so map extra and unmap both ends. */
	before = -(uintptr_t)room % HUGE_PAGE_SIZE;
	pages = room + before;
	if (before)
		munmap(room, before);
	munmap(pages + length, HUGE_PAGE_SIZE - before);
	/* A huge page costs only one fault, so only the rest is worth faulting in now. */
	huge = madvise(pages, length, MADV_HUGEPAGE) ? 0 : length - length % HUGE_PAGE_SIZE;
	pages_fault_in(pages + huge, length - huge);
	return pages;
}

void pages_fault_in(void *start, size_t size)
{
	size_t page = getpagesize(), skipped = -(uintptr_t)start % page;

	if (size > skipped + page)
		madvise((char *)start + skipped, size - skipped - page, MADV_POPULATE_WRITE);
}
