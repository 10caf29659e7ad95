/* SPDX-License-Identifier: BSD-2-Clause */
/* The probes behind kernel/features.h. Each returns 1, 0, or the error that kept it from running.
 */
#pragma once

int probe_names(int token_fd);
int probe_global_data(int token_fd);
int probe_mmapable_arrays(int token_fd);
int probe_expected_attach_type(int token_fd);
int probe_read_kernel_helper(int token_fd);
int probe_bind_map(int token_fd);
int probe_memcg_accounting(int token_fd);
int probe_large_value_offsets(int token_fd);
int probe_arg_ctx_tag(int token_fd);
int probe_module_btf(int token_fd);
int probe_perf_link(int token_fd);
int probe_cookie(int token_fd);
int probe_kprobe_multi(int token_fd);
int probe_uprobe_multi(int token_fd);
int probe_syscall_wrapper(int token_fd);
int probe_uprobe_syscall(int token_fd);
