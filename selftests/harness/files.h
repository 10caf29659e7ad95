/* SPDX-License-Identifier: BSD-2-Clause */
/* The files that tests read and write. Paths are absolute. Any trouble fails the test. */
#pragma once

#include <stddef.h>

/* "folder/NAME" or "folder/NAME.VARIANT": the object made of selftests/folder/progs/NAME.bpf.c. */
const char *fixture(const char *name);

/*
 * "folder/NAME" or "folder/NAME.VARIANT": the program made of selftests/folder/targets/NAME.c.
 * A library is "folder/libNAME.so" or "folder/libNAME.VARIANT.so".
 */
const char *target(const char *name);

/*
 * A file that the build made. Under an emulator, "bin/graft" is a script that starts the command.
 */
const char *build_path(const char *relative);

/* A file of the source tree. A guest has only those that the folder's rules.mk lists. */
const char *source_path(const char *relative);

/* An empty folder, the same throughout the test, that is removed afterwards. */
const char *temp_folder(void);

/* A path in that folder. Nothing is created. */
const char *temp_path(const char *relative);

/* Writes a file in that folder, with the folders that lead to it, and returns its path. */
const char *temp_file(const char *relative, const void *bytes, size_t size);
const char *temp_text(const char *relative, const char *text);

/* A writable copy of a file's bytes, followed by a NUL. `size` may be NULL. */
char *contents_of(const char *path, size_t *size);

/* The same, for what is left to read from a descriptor. */
char *contents_of_fd(int fd, size_t *size);
