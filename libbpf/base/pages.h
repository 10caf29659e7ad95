/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * Memory for megabytes that are about to be filled, where taking one page fault for each page would
 * cost more than the filling.
 */
#pragma once

#include <stddef.h>

/* Returns NULL if memory is short. Free it with munmap(), which returns it to the system. */
void *pages_allocate(size_t size);

/* Faults in a range of any writable memory with one system call. It changes no byte. */
void pages_fault_in(void *start, size_t size);
