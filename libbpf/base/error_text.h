/* SPDX-License-Identifier: BSD-2-Clause */
/* The names of error codes; libbpf_strerror() gives their descriptions. */
#pragma once

enum { ERROR_NAME_SIZE = 32, ERROR_DESCRIPTION_SIZE = 128 };

/* The kernel's internal "not supported", which some BPF code leaks to user space. */
enum { KERNEL_ENOTSUPP = 524 };

/* "EINVAL" or "LIBBPF_ERRNO__FORMAT", for a code of either sign; `buffer` holds an unknown one. */
const char *error_name(int code, char buffer[ERROR_NAME_SIZE]);
