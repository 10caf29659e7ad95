/* SPDX-License-Identifier: BSD-2-Clause */
/* Turns the verifier's complaint about a poisoned call back into what the source referred to. */
#include "load/poison.h"

#include <stdio.h>

#include "base/text.h"
#include "co_re/describe.h"
#include "insn/insn.h"

/* The reason is not the log's last line, because the verifier's statistics follow it. */
enum { LINES_TO_SEARCH = 10 };

/* The lines "12: (85) call unknown#N" and "invalid func unknown#N". */
struct rejection {
	char *start, *end;
	uint32_t insn, helper;
};

static char *line_before(char *log, char *line)
{
	return line > log ? (char *)text_line_start(log, line - 1) : log;
}

static bool find_rejection(char *log, struct rejection *rejection)
{
	char *end = log + strlen(log);

	for (int i = 0; i < LINES_TO_SEARCH && end > log; i++) {
		char *line = line_before(log, end), *rest;
		const char *number = text_after(line, "invalid func unknown#");

		if (number && line > log) {
			rejection->start = line_before(log, line);
			rejection->end = end;
			rejection->helper = strtoul(number, NULL, 10);
			rejection->insn = strtoul(rejection->start, &rest, 10);
			return rest > rejection->start && *rest == ':';
		}
		end = line;
	}
	return false;
}

static const struct co_re_record *co_re_record_at(const struct load *load,
						  const struct linked_code *code, uint32_t insn)
{
	const struct placement *placement = linked_placement_at(code, insn);

	vector_for_each(record, &load->description->functions.items[placement->function].co_re)
		if (placement->start + record->insn == insn)
			return record;
	return NULL;
}

static struct poison identify(const struct load *load, const struct linked_code *code,
			      uint32_t insn, uint32_t helper)
{
	struct poison poison = { .insn = insn };

	if (helper == CO_RE_POISON)
		poison.co_re = co_re_record_at(load, code, insn);
	else if (helper - POISON_KFUNC < load->description->externs.count)
		poison.kfunc = &load->description->externs.items[helper - POISON_KFUNC];
	else
		poison.map = object_map_at(load->object, helper - POISON_MAP);
	return poison;
}

struct poison poison_at(const struct load *load, const struct linked_code *code, uint32_t insn)
{
	const struct bpf_insn *call = &code->insns.items[insn];

	return insn_is_helper_call(call) ? identify(load, code, insn, call->imm)
					 : (struct poison){};
}

/* Programs written for libbpf search the log for these exact words. */
static void word_rejection(struct load *load, const struct poison *poison, uint32_t insn,
			   char *text, size_t size)
{
	char relocation[256];

	if (poison->co_re) {
		co_re_describe(load, poison->co_re, relocation, sizeof(relocation));
		snprintf(text, size,
			 "%u: <invalid CO-RE relocation>\nfailed to resolve CO-RE relocation %s\n",
			 insn, relocation);
	} else if (poison->map) {
		snprintf(
			text, size,
			"%u: <invalid BPF map reference>\nBPF map '%.200s' is referenced but wasn't created\n",
			insn, poison->map->name);
	} else if (poison->kfunc) {
		snprintf(
			text, size,
			"%u: <invalid kfunc call>\nkfunc '%.200s' is referenced but wasn't resolved\n",
			insn, poison->kfunc->name);
	}
}

struct poison poison_mend_log(struct load *load, const struct linked_code *code,
			      const struct kernel_log *log)
{
	struct rejection rejection = {};
	struct poison poison = {};
	char text[400] = "";

	if (kernel_log_text(log) && find_rejection(log->buffer, &rejection))
		poison = identify(load, code, rejection.insn, rejection.helper);
	word_rejection(load, &poison, rejection.insn, text, sizeof(text));
	if (text[0])
		text_splice(rejection.start, log->size - (rejection.start - log->buffer),
			    rejection.end - rejection.start, text);
	return poison;
}

static void explain_map(struct load *load, const struct bpf_map *map, struct diag *diag)
{
	diag_because(diag, "BPF map '%s' is referenced but wasn't created", map->name);
	if (map_is_percpu_data(map) && !load_has(load, FEATURE_PERCPU_DATA))
		diag_hint(diag, "variables in .percpu take Linux 7.3 and its JIT compiler; on this "
				"kernel, use a BPF_MAP_TYPE_PERCPU_ARRAY");
	else
		diag_hint(diag, "turn the map's auto-creation on, or guard its use with a "
				"'const volatile' variable");
}

int poison_explain(struct load *load, const struct poison *poison, struct graft_problem *problem)
{
	struct arena *arena = &load->object->arena;
	char name[CO_RE_TEXT_SIZE];
	DIAG(diag);

	*problem = (struct graft_problem){ .kind = GRAFT_PROBLEM_KERNEL,
					   .insn = (int)poison->insn,
					   .verifier = "" };
	if (poison->co_re) {
		problem->id = co_re_name(load, poison->co_re, name, sizeof(name)) ? "missing-field"
										  : "missing-type";
		co_re_explain(load, poison->co_re, &diag);
		if (!*diag.cause)
			diag_because(&diag, "the kernel has no %s", name);
	} else if (poison->map) {
		problem->id = "missing-map";
		text_copy(name, sizeof(name), bpf_map__name(poison->map));
		explain_map(load, poison->map, &diag);
	} else {
		problem->id = "missing-kfunc";
		text_copy(name, sizeof(name), poison->kfunc->name);
		diag_because(
			&diag,
			"kfunc '%s' is referenced but wasn't resolved: the kernel has none with that prototype; guard the call with bpf_ksym_exists()",
			name);
	}
	problem->name = arena_strdup(arena, name);
	problem->message = arena_strdup(arena, diag.cause);
	problem->fix = arena_strdup(arena, diag.fix);
	return problem->name && problem->message && problem->fix ? 0 : -ENOMEM;
}
