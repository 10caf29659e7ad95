/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * The built-in names of program sections. Each name implies a program type, an attach type, some
 * flags and a way to attach the program automatically.
 */
#pragma once

#include <linux/bpf.h>
#include <stdbool.h>
#include <stdint.h>

#include "base/diag.h"

/*
 * How bpf_program__attach() attaches a program of this section. Session probes use the multi kinds,
 * and differ only in their attach type.
 */
enum attach_kind {
	ATTACH_NONE,
	ATTACH_KPROBE,
	ATTACH_KPROBE_MULTI,
	ATTACH_SYSCALL_PROBE,
	ATTACH_UPROBE,
	ATTACH_UPROBE_MULTI,
	ATTACH_USDT,
	ATTACH_TRACEPOINT,
	ATTACH_RAW_TRACEPOINT,
	ATTACH_TRACING, /* tp_btf, fentry, fexit, fmod_ret, fsession, freplace and lsm */
	ATTACH_TRACING_MULTI,
	ATTACH_ITERATOR,
};

enum section_flag {
	SECTION_TAKES_TARGET = 1 << 0, /* "/TARGET" may follow the name */
	SECTION_RETURN = 1 << 1, /* a probe of the function's return */
	SECTION_SLEEPABLE = 1 << 2,
	SECTION_XDP_FRAGS = 1 << 3,
	SECTION_BTF_TARGET = 1 << 4, /* the target is resolved when the program is loaded */
	SECTION_ATTACHABLE = 1 << 5, /* libbpf_attach_type_by_name() accepts the name */
	SECTION_TYPE_OPTIONAL = 1 << 6, /* the attach type is left out on kernels without one */
};

struct section_kind {
	char name[28];
	uint8_t program_type; /* enum bpf_prog_type */
	uint8_t attach_type; /* enum bpf_attach_type */
	uint8_t flags; /* enum section_flag */
	uint8_t attach; /* enum attach_kind */
};

/* NULL for a name that is not built in. */
const struct section_kind *section_kind_of(const char *section_name);

/* What follows "NAME/" in a section of this kind, or NULL if the name stands alone. */
const char *section_target(const struct section_kind *kind, const char *section_name);

/* Appends the built-in name that an unknown one most likely meant. Returns the recorded code. */
int diag_suggest_section(struct diag *diag, const char *section_name) cold_path;
