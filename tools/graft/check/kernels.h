/* SPDX-License-Identifier: BSD-2-Clause */
/* The kernels that --kernel names, and what --min-btf writes for them. */
#pragma once

#include "options.h"

/*
 * Appends "VMLINUX[,MODULE]..." for each kernel, and for each file of a directory. Returns 0, or -1
 * after printing the error.
 */
int list_kernels(const struct options *options, word_list *kernels);

/* The path of its vmlinux, by which the output names it. */
const char *kernel_label(const char *kernel);

/* NULL after saying why not. */
struct graft_kernel *open_kernel(const char *kernel);

/* 0, or -1 after saying why not. */
int write_min_btf(struct graft_kernel *kernel, const char *label, const char *directory);
