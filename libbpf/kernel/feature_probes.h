/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * The tests behind kernel/features.h, one for each feature. Each returns 1 if the kernel has the
 * feature, 0 if not, or the error that kept it from finding out. They are defined in
 * feature_probes.c and syscalls.c.
 */
#pragma once

int detect_names(int token_fd);
int detect_global_data(int token_fd);
int detect_mmapable_arrays(int token_fd);
int detect_expected_attach_type(int token_fd);
int detect_read_kernel_helper(int token_fd);
int detect_memcg_accounting(int token_fd);
int detect_large_value_offsets(int token_fd);
int detect_arg_ctx_tag(int token_fd);
int detect_percpu_data(int token_fd);
int detect_common_attributes(int token_fd);
int detect_perf_link(int token_fd);
int detect_cookie(int token_fd);
int detect_kprobe_multi(int token_fd);
int detect_uprobe_multi(int token_fd);
int detect_tracing_multi(int token_fd);
int detect_syscall_wrapper(int token_fd);
int detect_uprobe_syscall(int token_fd);
int detect_sleepable_uprobes(int token_fd);
