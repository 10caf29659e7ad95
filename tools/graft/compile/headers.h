/* SPDX-License-Identifier: BSD-2-Clause */
/* The headers that a BPF program may include without having them installed. */
#pragma once

/* Writes FOLDER/bpf/, with the library's headers for BPF programs. */
int write_bpf_headers(const char *folder);

/* Writes FOLDER/vmlinux.h, from the running kernel's BTF. */
int write_vmlinux_header(const char *folder);
