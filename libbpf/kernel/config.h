/* SPDX-License-Identifier: BSD-2-Clause */
/* The options that the kernel was built with, as a stream of CONFIG_NAME=VALUE lines. */
#pragma once

#include "base/diag.h"

/*
 * The name includes "CONFIG_", and a string value keeps its quotes. Both are valid only during the
 * call. Return 0 to continue. Any other result ends the walk and is returned, and the visitor must
 * record its own failures.
 */
typedef int (*config_visitor)(const char *name, const char *value, void *context);

/* Lines that do not start with "CONFIG_" are skipped; one that has no value gives -EINVAL. */
int config_for_each_in_text(const char *text, config_visitor visit, void *context,
			    struct diag *diag);

/*
 * Reads the first of /boot/config-RELEASE, /proc/config.gz and /lib/modules/RELEASE/config. Having
 * none gives -ENOENT.
 */
int kernel_config_for_each(config_visitor visit, void *context, struct diag *diag);

/*
 * Returns 1 if the option is "y", and 0 if not or if there is no configuration file. Fails only if
 * memory or descriptors run out.
 */
int kernel_config_enables(const char *option, struct diag *diag);
