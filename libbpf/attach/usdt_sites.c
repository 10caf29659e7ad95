/* SPDX-License-Identifier: BSD-2-Clause */
/* Reads the sites of a USDT probe from the notes in .note.stapsdt. */
#include "attach/usdt_sites.h"

#include <inttypes.h>
#include <stdio.h>

#include "base/suggest.h"
#include "base/text.h"
#include "elf/process_view.h"
#include "insn/registers.h"

enum { NT_STAPSDT = 3 };

struct usdt_note {
	uint64_t address, base, semaphore;
	const char *provider, *name, *arguments;
};

static bool can_run_here(const struct elf_file *file)
{
	return !file->swapped && (file->is_64_bit == (sizeof(long) == 8) ||
				  architecture_runs_here(architecture_of_program(
					  file->header.e_machine, file->is_64_bit)));
}

/* Reads the next USDT note into `probe`. Returns 1, 0 at the end, or -EINVAL. */
static int next_probe(const struct elf_file *file, struct elf_notes *notes, struct usdt_note *probe)
{
	size_t word_size = elf_word_size(file);
	struct elf_note note;

	do {
		if (!elf_notes_next(notes, &note))
			return notes->rest.overrun ? -EINVAL : 0;
	} while (note.type != NT_STAPSDT || !text_equal(note.owner, "stapsdt"));
	probe->address = cursor_word(&note.body, word_size);
	probe->base = cursor_word(&note.body, word_size);
	probe->semaphore = cursor_word(&note.body, word_size);
	probe->provider = cursor_string(&note.body);
	probe->name = cursor_string(&note.body);
	probe->arguments = cursor_string(&note.body);
	return note.body.overrun ? -EINVAL : 1;
}

static int add_site(const struct binary *binary, const struct usdt_note *probe,
		    const struct elf_section *base, usdt_site_list *sites, struct diag *diag)
{
	/*
	 * Prelinking moves sections without updating notes. The note records the original address
	 * of .stapsdt.base, which shows how far they moved.
	 */
	uint64_t moved = base && probe->base ? base->address - probe->base : 0;
	struct usdt_site site = { .address = probe->address + moved,
				  .arguments = probe->arguments };
	const Elf64_Phdr *code = binary_segment_at(binary, site.address);
	const Elf64_Phdr *data = binary_segment_at(binary, probe->semaphore + moved);

	if (!code || !(code->p_flags & PF_X) ||
	    !binary_file_offset(binary, site.address, &site.offset))
		return diag_fail(diag, -ESRCH, "its site at %#" PRIx64 " is not in the file's code",
				 site.address);
	if (probe->semaphore) {
		if (!data || data->p_flags & PF_X)
			return diag_fail(diag, -ESRCH, "its semaphore is not in the file's data");
		site.semaphore_address = probe->semaphore + moved;
		site.semaphore =
			binary->start + data->p_offset + site.semaphore_address - data->p_vaddr;
	}
	return vector_push(sites, site) ? diag_no_memory(diag) : 0;
}

static cold_path int explain_missing(const struct elf_file *file, struct elf_notes notes,
				     const char *provider, const char *name, struct diag *diag)
{
	char wanted[SUGGESTION_SIZE], candidate[SUGGESTION_SIZE] = "";
	struct suggestion nearest;
	struct usdt_note probe;

	snprintf(wanted, sizeof(wanted), "%s:%s", provider, name);
	nearest = suggestion_for(wanted);
	diag_fail(diag, -ENOENT, "the file has no such probe");
	while (next_probe(file, &notes, &probe) > 0) {
		snprintf(candidate, sizeof(candidate), "%s:%s", probe.provider, probe.name);
		if (text_equal(probe.name, name))
			return diag_hint(diag, "did you mean '%s'?", candidate);
		suggestion_consider(&nearest, candidate);
	}
	if (nearest.best[0] || !candidate[0])
		return diag_suggest(diag, &nearest);
	return diag_hint(diag, "'readelf -n' lists those that it has, such as '%s'", candidate);
}

int usdt_find_sites(const struct binary *binary, const char *provider, const char *name,
		    usdt_site_list *sites, struct diag *diag)
{
	const struct elf_file *file = &binary->elf;
	const struct elf_section *section = elf_section_named(file, ".note.stapsdt");
	const struct elf_section *base = elf_section_named(file, ".stapsdt.base");
	struct usdt_note probe;
	struct elf_notes notes;
	int found;

	if (file->header.e_type != ET_EXEC && file->header.e_type != ET_DYN)
		return diag_fail(diag, -EBADF,
				 "the file is neither a program nor a shared library");
	if (!can_run_here(file))
		return diag_fail(diag, -EBADF, "the file has another word size or byte order");
	if (!section)
		return diag_fail(diag, -ENOENT,
				 "the file has no USDT probes: it has no .note.stapsdt");
	notes = elf_notes_of(file, section);
	if (elf_file_check(file, diag))
		return diag->code;
	while ((found = next_probe(file, &notes, &probe)) > 0)
		if (text_equal(probe.provider, provider) && text_equal(probe.name, name) &&
		    add_site(binary, &probe, base, sites, diag))
			return diag->code;
	if (found < 0)
		return diag_fail(diag, found, "the file's .note.stapsdt is damaged");
	return sites->count
		       ? 0
		       : explain_missing(file, elf_notes_of(file, section), provider, name, diag);
}

int usdt_for_each_probe(const struct binary *binary, usdt_visitor visit, void *context,
			struct diag *diag)
{
	const struct elf_file *file = &binary->elf;
	const struct elf_section *section = elf_section_named(file, ".note.stapsdt");
	struct usdt_note probe;
	struct elf_notes notes;
	int found;

	if (!section || !can_run_here(file))
		return 0;
	notes = elf_notes_of(file, section);
	while ((found = next_probe(file, &notes, &probe)) > 0)
		if (visit(probe.provider, probe.name, probe.arguments, context))
			return diag->code;
	return found ? diag_fail(diag, found, "the file's .note.stapsdt is damaged") : 0;
}

bool usdt_site_has_long_nop(const struct binary *binary, const struct usdt_site *site)
{
	static const uint8_t nops[] = { 0x90, 0x66, 0x2e, 0x0f, 0x1f, 0x84, 0, 0, 0, 0, 0 };
	enum { X86_PAGE = 4096, LONG_NOP = sizeof(nops) - 1 };
	struct cursor code = elf_bytes(&binary->elf, site->offset - binary->start, sizeof(nops));

	/* The kernel rewrites an instruction only within one page. */
	if ((site->offset + 1) % X86_PAGE + LONG_NOP > X86_PAGE)
		return false;
	return binary->elf.header.e_machine == EM_X86_64 && code.left == sizeof(nops) &&
	       memcmp(code.at, nops, sizeof(nops)) == 0;
}

/* Returns the address at which the process runs that byte of the file, or 0. */
static uint64_t address_in(const struct process_view *view, const struct stat *file,
			   uint64_t offset)
{
	vector_for_each(mapping, &view->mappings)
		if (mapping->executable && mapping_is_of(mapping, file) &&
		    offset - mapping->offset < mapping->end - mapping->start)
			return mapping->start + offset - mapping->offset;
	return 0;
}

int usdt_relocate_sites(const struct binary *binary, pid_t pid, usdt_site_list *sites,
			struct diag *diag)
{
	scoped(process_view_close) struct process_view view = {};
	struct stat file;

	if (binary->elf.header.e_type == ET_EXEC)
		return 0;
	if (pid < 0)
		return diag_fail(
			diag, -ENOTSUP,
			"the file is position-independent: before Linux 5.15 that needs a PID");
	if (stat(binary->location.path, &file))
		return diag_system(diag, -errno, "cannot look at the file");
	if (process_view_open(&view, pid, diag))
		return diag->code;
	vector_for_each(site, sites) {
		site->address = address_in(&view, &file, site->offset);
		if (!site->address)
			return diag_fail(diag, -ESRCH, "process %d has not loaded the file", pid);
	}
	return 0;
}
