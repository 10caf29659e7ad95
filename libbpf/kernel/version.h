/* SPDX-License-Identifier: BSD-2-Clause */
/* The running kernel's version, packed as LINUX_VERSION_CODE is. */
#pragma once

#include <stdint.h>

#include "base/diag.h"

/* The patch level saturates, as it does in the kernel. */
#define KERNEL_RELEASE(major, minor, patch) (((major) << 16) + ((minor) << 8) + MIN(patch, 255))
#define LINUX(major, minor) (((major) << 16) + ((minor) << 8))

/* The upstream version, which Ubuntu and Debian keep out of the release string. 0 if unknown. */
uint32_t kernel_version(void);

/*
 * Like kernel_version(), from the text of /proc/version_signature (or NULL) and uname's version and
 * release.
 */
uint32_t kernel_version_from(const char *signature, const char *version, const char *release);

/*
 * Appends ": this kernel (6.1) lacks WHAT, which came with Linux 6.6". A kernel that is new enough
 * is said to be built without it. `since` is a LINUX() value, or 0 if unknown.
 */
int diag_kernel_lacks(struct diag *diag, uint32_t since, const char *what, ...) printf_like(3, 4)
	cold_path;
