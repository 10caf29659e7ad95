/* SPDX-License-Identifier: BSD-2-Clause */
/* The options that the kernel was built with, as a stream of CONFIG_NAME=VALUE lines. */
#pragma once

#include "base/diag.h"

/*
 * The name includes "CONFIG_"; a string value keeps its quotes. Both last as long as the visit.
 * 0 goes on. Anything else ends the walk and is returned; a failure is the visitor's to record.
 */
typedef int (*config_visitor)(const char *name, const char *value, void *context);

/* Lines that do not start with "CONFIG_" are skipped; one that has no value gives -EINVAL. */
int config_for_each_in_text(const char *text, config_visitor visit, void *context,
			    struct diag *diag);

/* Reads /boot/config-RELEASE, or else /proc/config.gz. Having neither gives -ENOENT. */
int kernel_config_for_each(config_visitor visit, void *context, struct diag *diag);

/* Whether an option is "y". Returns 1, 0 (also if there is no file) or a shortage. */
int kernel_config_enables(const char *option, struct diag *diag);
