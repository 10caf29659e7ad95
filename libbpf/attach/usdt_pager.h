/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * An argument of a USDT may lie in a page that is not in memory, such as that of a global which the
 * process has not touched yet. An ordinary program cannot wait for the page, and would take the
 * argument for 0. So a sleepable program, the pager, reads it just before. That takes Linux 6.0.
 */
#pragma once

#include <linux/bpf.h>

#include "attach/usdt_arguments.h"
#include "base/vector.h"

/* A zeroed pager has nothing to read. */
struct usdt_pager {
	VECTOR(struct bpf_insn) code;
	VECTOR(uint32_t) specs; /* those that it has code for */
};

void usdt_pager_release(struct usdt_pager *pager);

/* Has it read an argument at the sites whose cookie is `spec`. Returns 0 or -ENOMEM. */
int usdt_pager_add(struct usdt_pager *pager, uint32_t spec, const struct usdt_argument *argument);

bool usdt_pager_serves(const struct usdt_pager *pager, uint32_t spec);

/* Returns the program's descriptor, or a negative errno. */
int usdt_pager_load(struct usdt_pager *pager, enum bpf_attach_type attach_type, int token_fd);
