/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * Reads the pages of a lazy file when they are first touched, for code that cannot call
 * lazy_file_fetch(). libdw is such code, and a kernel's DWARF is too large to read whole.
 */
#pragma once

#include "base/lazy_file.h"

/*
 * Returns 1, or 0 if the system does not allow userfaultfd, or a shortage's error. `file->bytes`
 * must not have been modified. From now on only this process's own code may touch those bytes: a
 * system call or a forked child would not be served.
 */
int pager_start(struct lazy_file *file, struct diag *diag);

/* Fetches a small part that is about to be touched, which spares a fault and its larger fetch. */
void pager_expect(struct lazy_file *file, size_t offset, size_t size);

/* Gives back the memory of what has been fetched, and loses any change to it. */
void pager_drop_pages(const struct lazy_file *file);

/* Accepts NULL. */
void pager_stop(struct pager *pager);
