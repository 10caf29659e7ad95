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

/*
 * Whether a program belongs to the plugin, which then decides where it is attached, and why: its
 * section name is a probe specification, or the caller has given it one.
 */
enum claim { UNCLAIMED, CLAIMED_BY_SECTION, CLAIMED_BY_CALLER };

struct plugin {
	/* Called for a section name that is neither built in nor registered. */
	bool (*claims)(const char *section_name);
	/* Stages of loading: before programs are linked, and after they are loaded. */
	int (*prepare)(struct load *load);
	int (*start)(struct load *load);
	/*
	 * Attaches a claimed program, as parts of `link`. The caller destroys the link on failure.
	 */
	int (*attach)(struct bpf_link *link, const struct bpf_program *prog, struct diag *diag);
	/* Called for every link that is made for a program, so that the plugin can extend it. */
	int (*adopt)(struct bpf_link *link, const struct bpf_program *prog, struct diag *diag);
};

extern const struct plugin plugin;
