/* SPDX-License-Identifier: BSD-2-Clause */
/* The kernels that --kernel names, and what --min-btf writes for them. */
#pragma once

#include "options.h"

/*
 * Appends "VMLINUX[,MODULE]..." for each kernel, and for each file of a directory that may be
 * one. Returns 0, or -1 after printing the error.
 */
int list_kernels(const struct options *options, word_list *kernels);

/* Returns the path of the kernel's vmlinux, which is its name in the output. */
const char *kernel_label(const char *kernel);

/* Returns NULL after printing the error. */
struct graft_kernel *open_kernel(const char *kernel);

/*
 * Writes DIRECTORY/NAME, where NAME is the label's base name. Returns 0, or -1 after printing the
 * error.
 */
int write_min_btf(struct graft_kernel *kernel, const char *label, const char *directory);
