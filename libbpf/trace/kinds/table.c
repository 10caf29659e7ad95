/* SPDX-License-Identifier: BSD-2-Clause */
/* The list of all kinds of probe. Order matters: the first that claims a specification gets it. */
#include "trace/kinds/kind.h"

extern const struct probe_kind usdt_kind, tracepoint_kind, profile_kind, uprobe_kind, kprobe_kind,
	fentry_kind;

const struct probe_kind *const probe_kinds[] = {
	&usdt_kind,    &tracepoint_kind,
	&profile_kind, &uprobe_kind,
	&kprobe_kind, /* claims whatever is left */
	&fentry_kind,  NULL,
};

const struct probe_kind *kind_of(const struct specification *specification)
{
	static const struct probe_kind none;

	for (const struct probe_kind *const *kind = probe_kinds; specification && *kind; kind++)
		if ((*kind)->claims && (*kind)->claims(specification))
			return *kind;
	return &none;
}
