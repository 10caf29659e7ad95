/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * Fetches the parts of a lazy file as they are touched, for a reader that cannot ask first. libdw
 * is one, and a kernel's DWARF is too large to read whole.
 */
#pragma once

#include "base/lazy_file.h"

/*
 * Returns 1, 0 if the system does not allow it, or a shortage. `file->bytes` must be unchanged so
 * far. Afterwards only this process's own code may touch them: no system call, and no forked child.
 */
int pager_start(struct lazy_file *file, struct diag *diag);

/* Fetches a small part that is about to be touched, which spares a fault and its larger fetch. */
void pager_expect(struct lazy_file *file, size_t offset, size_t size);

/* Gives back the memory of what has been fetched, and loses any change to it. */
void pager_drop_pages(const struct lazy_file *file);

/* Takes NULL too. */
void pager_stop(struct pager *pager);
