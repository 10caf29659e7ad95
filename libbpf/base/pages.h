/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * Megabytes that are about to be filled. Faulting them in page by page costs more than the filling.
 */
#pragma once

#include <stddef.h>

/*
 * NULL if memory is short. munmap() frees them, and unlike the heap's they go back to the system.
 */
void *pages_allocate(size_t size);

/* For memory from anywhere. It is only advice, and changes no byte. */
void pages_fault_in(void *start, size_t size);
