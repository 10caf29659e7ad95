/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * The files that processes run. Each is opened as soon as a frame lies in it, and kept open, so it
 * can still be read when it has been replaced or its container has gone.
 */
#pragma once

#include <linux/bpf.h>

#include "elf/go_table.h"
#include "symbols/chains/processes.h"
#include "symbols/image.h"

struct code_file {
	uint32_t index;
	const char *name; /* as the first process to run it knew it */
	dev_t device; /* these two are the mapping's */
	ino_t inode;
	/* Its build ID, padded as the kernel does it. One is made up for a file without. */
	unsigned char id[BPF_BUILD_ID_SIZE];

	int fd; /* -1 if it was out of reach, and then the rest is empty */
	char *path; /* by which it was reached */
	struct stat status;
	struct binary binary;
	const struct frame_layout *layout; /* or NULL */
	struct frame_table frames;
	struct go_frames *go_frames; /* or NULL */

	/* Opened for the first name. A path can stand for several files, so each has a catalog. */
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

/* These fail only for a shortage. */

/* Sets `mapping->file` for a mapping that `pid` has or had. */
int code_file_find(struct code_files *files, struct processes *processes, pid_t pid,
		   struct code_mapping *mapping, struct diag *diag);

/* The same for all that the process is known to have mapped. */
int code_files_find_all(struct code_files *files, struct processes *processes, pid_t pid,
			struct diag *diag);

/* Sets `file->image`, unless the file is out of reach or has been written to since. */
int code_file_open_image(struct code_file *file, struct diag *diag);

/* Of the files that have been found with an ID, the first that can still be read; or NULL. */
struct code_file *code_file_with_id(const struct code_files *files, const unsigned char *id);

void code_files_free(struct code_files *files);
