/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * How the loader calls trace/, which is in a higher layer. trace/plugin.c defines the one `plugin`,
 * so the linker connects the two, also in a static build, and nothing has to be registered.
 *
 * The plugin may claim programs, give any program variants with code before and after its own, add
 * hidden maps to an object, and extend a link. Each call returns 0, or a failure that it has
 * recorded.
 */
#pragma once

#include <bpf/libbpf.h>

#include "base/diag.h"

struct load;

/* Whether the plugin, rather than a section's kind or handler, says where a program goes. */
enum claim { UNCLAIMED, CLAIMED_BY_SECTION, CLAIMED_BY_CALLER };

struct plugin {
	/* Called for a section name that is neither built in nor registered. */
	bool (*claims)(const char *section_name);
	/* Stages of loading: before programs are linked, and after they are loaded. */
	int (*prepare)(struct load *load);
	int (*start)(struct load *load);
	/* Adds the parts of a claimed program. The caller destroys the link on failure. */
	int (*attach)(struct bpf_link *link, const struct bpf_program *prog, struct diag *diag);
	/* Sees every link that was made for a program. */
	int (*adopt)(struct bpf_link *link, const struct bpf_program *prog, struct diag *diag);
};

extern const struct plugin plugin;
