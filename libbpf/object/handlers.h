/* SPDX-License-Identifier: BSD-2-Clause */
/* Section names that the application has registered, beside the built-in ones. */
#pragma once

#include <bpf/libbpf.h>

#include "parse/sections.h"

/* A registered handler. Each program keeps a copy, which outlives the handler's registration. */
struct section_handler {
	int id; /* 0 for none */
	bool is_fallback;
	long cookie;
	libbpf_prog_setup_fn_t setup;
	libbpf_prog_prepare_load_fn_t prepare_load;
	libbpf_prog_attach_fn_t attach;
};

/* What a section name means. At most one of `kind` and `handler` is set, and it gives the types. */
struct section_match {
	const struct section_kind *kind;
	struct section_handler handler;
	enum bpf_prog_type program_type;
	enum bpf_attach_type attach_type;
};

/* Tries registered names in order, then built-in ones, then the fallback handler. */
struct section_match section_match(const char *section_name);
