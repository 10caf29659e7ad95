/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * The files that traced processes run code from. Each is opened as soon as a frame lies in it, and
 * is kept open, so that it can still be read after it has been replaced or its container has gone.
 */
#pragma once

#include <linux/bpf.h>

#include "elf/go_table.h"
#include "symbols/chains/processes.h"
#include "symbols/dwarf/unwind_table.h"
#include "symbols/image.h"

struct code_file {
	uint32_t index;
	const char *name; /* its path in the first process that ran it */
	dev_t device; /* `device` and `inode` are as the mapping reported them */
	ino_t inode;
	/*
	 * Its build ID, padded with zeros as the kernel does. A file without one gets a made-up ID.
	 */
	unsigned char id[BPF_BUILD_ID_SIZE];

	int fd; /* -1 if the file could not be opened; the fields below are then empty */
	char *path; /* by which it was reached */
	struct stat status;
	struct binary binary;
	const struct frame_layout *layout; /* or NULL */
	struct unwind_table eh_frame, debug_frame;
	struct go_frames *go_frames; /* or NULL */

	/*
	 * The image is opened when a symbol is first needed. Each file has its own catalog, because
	 * a catalog knows images by path, and one path can refer to several files over time.
	 */
	struct catalog catalog;
	struct image *image;
	bool image_was_tried;
	uint64_t debug_time; /* spent on its DWARF, in nanoseconds */
};

/* Zeroed, it is empty. */
struct code_files {
	VECTOR(struct code_file *) all;
	struct hash_table by_id;
};

/* The functions below fail only if memory or descriptors run out. */

/* Sets `mapping->file` for a mapping that `pid` has or had. */
int code_file_find(struct code_files *files, struct processes *processes, pid_t pid,
		   struct code_mapping *mapping, struct diag *diag);

/* Calls code_file_find() for every mapping that the process is known to have had. */
int code_files_find_all(struct code_files *files, struct processes *processes, pid_t pid,
			struct diag *diag);

/* Sets `file->image`, unless the file could not be opened or has been modified since. */
int code_file_open_image(struct code_file *file, struct diag *diag);

/*
 * Returns the first known file with this build ID that can still be read, or else any with that ID,
 * or NULL.
 */
struct code_file *code_file_with_id(const struct code_files *files, const unsigned char *id);

void code_files_free(struct code_files *files);
