/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * A USDT semaphore is a counter that the traced program tests before it prepares a probe's
 * arguments. The kernel increments it when a uprobe is attached. It knows the semaphore by its file
 * offset, and uses the first writable mapping of that page. That goes wrong in three cases when a
 * process starts after the probe was attached.
 *
 * 1. lld and mold end the RELRO segment and start the data segment in the same page of the file, so
 * that page is mapped twice. Until the process makes RELRO read-only, the kernel increments a word
 * in the unused end of the wrong mapping.
 *
 * 2. The loader clears a semaphore in .bss after the kernel has incremented it.
 *
 * 3. A site in a page that is mapped twice gets two breakpoints. The kernel increments the
 * semaphore once for them as the process starts, but decrements it twice.
 *
 * So we attach a small BPF program, the raiser, where the file's own code first runs. It sets the
 * real semaphore to the value that the kernel intended. On detaching, the kernel finds the real
 * semaphore and decrements it.
 */
#include "attach/usdt_semaphores.h"

#include "elf/process_view.h"
#include "elf/symbols.h"
#include "insn/insn.h"
#include "insn/registers.h"
#include "kernel/trial.h"

#define NOT_RAISED_LATER "its semaphore cannot be raised in processes that start later: "

/* <elf.h> may lack SHT_RELR. */
enum { PACKED_RELOCATIONS = 19 };

/* A probe has one, or one in each source file that defines it as static. */
enum { SEMAPHORE_LIMIT = 256 };

struct semaphore {
	const struct binary *binary;
	const Elf64_Phdr *segment;
	uint64_t address; /* as linked */
	uint64_t offset; /* in the file */
	uint16_t site_count;
	uint16_t count; /* the kernel adds one for each breakpoint */
};

static uint64_t page_of(uint64_t place)
{
	return place & -(uint64_t)getpagesize();
}

/*
 * Whether the pages that the segment maps include this file offset, even outside the segment
 * itself.
 */
static bool maps_offset(const Elf64_Phdr *segment, uint64_t offset)
{
	return segment->p_type == PT_LOAD && segment->p_filesz &&
	       offset >= page_of(segment->p_offset) &&
	       page_of(offset) < segment->p_offset + segment->p_filesz;
}

static bool has_interpreter(const struct binary *binary)
{
	for (size_t i = 0; i < binary->segment_count; i++)
		if (binary->segments[i].p_type == PT_INTERP)
			return true;
	return false;
}

static bool is_program(const struct binary *binary)
{
	return binary->elf.header.e_type == ET_EXEC ||
	       elf_dynamic_value(&binary->elf, DT_FLAGS_1) & DF_1_PIE ||
	       (has_interpreter(binary) && !*elf_dynamic_string(&binary->elf, DT_SONAME));
}

static bool is_static(const struct binary *binary)
{
	return is_program(binary) && !has_interpreter(binary);
}

/*
 * Counts the breakpoints that a site gets while its file is loaded: one in each read-only mapping
 * of its page. The gaps between a library's segments are such mappings too. They map the file
 * offsets that equal their addresses.
 */
static uint16_t breakpoints_of(const struct binary *binary, const struct usdt_site *site)
{
	uint64_t offset = site->offset - binary->start;
	bool is_in_gap = !is_program(binary);
	uint16_t count = 0;

	for (size_t i = 0; i < binary->segment_count; i++) {
		const Elf64_Phdr *segment = &binary->segments[i];

		count += maps_offset(segment, offset) && !(segment->p_flags & PF_W);
		if (segment->p_type == PT_LOAD && offset >= page_of(segment->p_vaddr) &&
		    page_of(offset) < segment->p_vaddr + segment->p_memsz)
			is_in_gap = false;
	}
	return count + is_in_gap;
}

/* The link-time address at which an earlier writable segment maps the semaphore's bytes, or 0. */
static uint64_t shadow_of(const struct semaphore *semaphore)
{
	uint64_t offset = semaphore->offset - semaphore->binary->start;

	for (const Elf64_Phdr *other = semaphore->binary->segments; other < semaphore->segment;
	     other++)
		if ((other->p_flags & PF_W) && maps_offset(other, offset))
			return other->p_vaddr + offset - other->p_offset;
	return 0;
}

/*
 * Whether RELRO will make the address read-only. It covers only whole pages. A static program has
 * to apply RELRO itself: glibc does, and is recognised by .note.ABI-tag, while musl does not.
 */
static bool becomes_read_only(const struct binary *binary, uint64_t address)
{
	if (is_static(binary) && !elf_section_named(&binary->elf, ".note.ABI-tag"))
		return false;
	for (size_t i = 0; i < binary->segment_count; i++) {
		const Elf64_Phdr *relro = &binary->segments[i];

		if (relro->p_type == PT_GNU_RELRO && address >= page_of(relro->p_vaddr) &&
		    address < page_of(relro->p_vaddr + relro->p_memsz))
			return true;
	}
	return false;
}

static bool is_cleared_by_loader(const struct semaphore *semaphore)
{
	uint64_t end = semaphore->segment->p_vaddr + semaphore->segment->p_filesz;

	return semaphore->address >= end && page_of(semaphore->address) < end;
}

/* Whether any relocation in `table` makes the dynamic linker write to the page. */
static bool relocates_page(const struct elf_file *file, const struct elf_section *table,
			   uint64_t page)
{
	size_t word = elf_word_size(file), words = table->type == SHT_RELA ? 3 : 2;
	struct cursor entries = elf_section_cursor(file, table, 0);
	uint64_t next = 0;

	while (entries.left) {
		uint64_t entry = cursor_word(&entries, word);

		/* In a packed table, an odd entry is a bitmap of the words that follow. */
		if (table->type == PACKED_RELOCATIONS && entry & 1) {
			for (size_t bit = 1; bit < 8 * word; bit++, next += word)
				if (entry >> bit & 1 && page_of(next) == page)
					return true;
			continue;
		}
		if (page_of(entry) == page)
			return true;
		next = entry + word;
		if (table->type != PACKED_RELOCATIONS)
			cursor_take(&entries, (words - 1) * word);
	}
	return false;
}

/*
 * bpf_probe_write_user() can write only to a page that the process has already written to. When a
 * file's own code starts, those are the first page of .bss and the pages that the dynamic linker
 * has relocated.
 */
static bool is_written_early(const struct semaphore *semaphore)
{
	static const uint32_t types[] = { SHT_RELA, SHT_REL, PACKED_RELOCATIONS };
	const struct elf_file *file = &semaphore->binary->elf;
	const struct elf_section *calls = elf_section_named(file, ".rela.plt");
	const Elf64_Phdr *segment = semaphore->segment;
	uint64_t page = page_of(semaphore->address);

	if (segment->p_memsz > segment->p_filesz &&
	    page_of(segment->p_vaddr + segment->p_filesz) == page)
		return true;
	if (is_static(semaphore->binary))
		return false;
	for (size_t i = 0; i < ARRAY_SIZE(types); i++) {
		const struct elf_section *table = elf_section_of_type(file, types[i]);

		if (table && relocates_page(file, table, page))
			return true;
	}
	return calls && relocates_page(file, calls, page);
}

/*
 * Returns 1 if process `pid` is past its start-up, so that it has exactly one writable mapping of
 * the semaphore. Otherwise returns 0, or an error if memory or descriptors ran out.
 */
static int has_started(const struct semaphore *semaphore, pid_t pid, struct diag *diag)
{
	scoped(process_view_close) struct process_view view = {};
	int err = pid < 0 ? -ESRCH : process_view_open(&view, pid, diag);
	size_t count = 0;
	struct stat file;

	if (err || stat(semaphore->binary->location.path, &file))
		return is_shortage(err) ? err : 0;
	vector_for_each(mapping, &view.mappings)
		count += mapping->writable && mapping->inode == file.st_ino &&
			 semaphore->offset - mapping->offset < mapping->end - mapping->start;
	return count == 1;
}

/*
 * Loads the raiser, for a uprobe at the link-time address `place`. The program does `if (*semaphore
 * < count) *semaphore = count;`, and finds the semaphore relative to the program counter.
 */
static int load_raiser(const struct semaphore *semaphore, uint64_t place)
{
	const struct machine_register *pc = register_program_counter(architecture_of_host());
	uint64_t distance = semaphore->address - place;
	const struct bpf_insn code[] = {
		insn_load(sizeof(long) == 8 ? BPF_DW : BPF_W, BPF_REG_6, BPF_REG_1,
			  (int16_t)(pc ? pc->offset : 0)),
		insn_wide_load(BPF_REG_1, 0, (int32_t)distance),
		insn_wide_rest((int32_t)(distance >> 32)),
		insn_alu(BPF_ADD, BPF_REG_6, BPF_REG_1),
		insn_mov(BPF_REG_7, BPF_REG_10),
		insn_alu_imm(BPF_ADD, BPF_REG_7, -8),

		insn_mov(BPF_REG_1, BPF_REG_7),
		insn_mov_imm(BPF_REG_2, sizeof(semaphore->count)),
		insn_mov(BPF_REG_3, BPF_REG_6),
		insn_call_helper(BPF_FUNC_probe_read_user),
		insn_load(BPF_H, BPF_REG_1, BPF_REG_7, 0),
		insn_branch_imm(BPF_JGE, BPF_REG_1, semaphore->count, 5),

		insn_store_imm(BPF_H, BPF_REG_7, 0, semaphore->count),
		insn_mov(BPF_REG_1, BPF_REG_6),
		insn_mov(BPF_REG_2, BPF_REG_7),
		insn_mov_imm(BPF_REG_3, sizeof(semaphore->count)),
		insn_call_helper(BPF_FUNC_probe_write_user),

		insn_mov_imm(BPF_REG_0, 0),
		insn_exit(),
	};
	struct trial_program program = { .type = BPF_PROG_TYPE_KPROBE,
					 .insns = code,
					 .insn_count = ARRAY_SIZE(code),
					 .name = "usdt_semaphore" };

	return pc ? trial_load_program(&program, 0) : -EOPNOTSUPP;
}

/*
 * Returns the address where the file's own code first runs after relocation, or 0. For a library
 * that is .init, because its entry point is not used when it is loaded. For a program it is the
 * entry point, because not every C library runs .init.
 */
static uint64_t starting_place(const struct binary *binary)
{
	const struct elf_section *init = elf_section_named(&binary->elf, ".init");

	if (is_program(binary))
		return binary->elf.header.e_entry;
	return init ? init->address : 0;
}

static int attach_raiser(struct bpf_link *link, struct perf_attachment how,
			 const struct semaphore *semaphore, struct diag *diag)
{
	const struct binary *binary = semaphore->binary;
	struct probe_site point = { .name = binary->location.path, .user = true };
	uint64_t place = starting_place(binary);
	auto_close int program = -1;

	if (!place || !binary_file_offset(binary, place, &point.offset))
		return diag_fail(diag, -ENOENT,
				 NOT_RAISED_LATER "the file has neither an entry point nor .init");
	how.prog_fd = program = load_raiser(semaphore, place);
	if (is_shortage(program))
		return diag_system(diag, program, "cannot load the program that raises it");
	if (program < 0)
		return diag_fail(
			diag, -EPERM,
			NOT_RAISED_LATER
			"this file's layout needs bpf_probe_write_user(), which takes CAP_SYS_ADMIN and no lockdown");
	return link_helpers(link, "raises its semaphore", diag)
		       ? attach_point(link->helpers, &how, &point, diag)
		       : diag->code;
}

static int secure(struct bpf_link *link, struct perf_attachment how, pid_t process,
		  const struct semaphore *semaphore, struct diag *diag)
{
	uint64_t shadow = shadow_of(semaphore);
	bool is_lost = shadow || is_cleared_by_loader(semaphore);
	int started, err;

	if (!is_lost && semaphore->count == semaphore->site_count)
		return 0;
	if (shadow && !becomes_read_only(semaphore->binary, shadow))
		return diag_fail(
			diag, -EOPNOTSUPP,
			"its semaphore cannot be raised: two writable segments share that page of the file; link with -z separate-loadable-segments");
	started = has_started(semaphore, process, diag);
	if (started < 0 || (started && how.pid == process))
		return MIN(started, 0);
	if (shadow && !is_written_early(semaphore))
		err = diag_fail(
			diag, -EOPNOTSUPP,
			NOT_RAISED_LATER
			"two segments share its page of the file, and nothing writes to it early; link with -z separate-loadable-segments");
	else
		err = attach_raiser(link, how, semaphore, diag);
	if (!err || is_shortage(err))
		return err;
	/*
	 * In these cases the semaphore is raised anyway. The raiser would only have prevented a
	 * kernel warning on detaching.
	 */
	if (started || !is_lost)
		return 0;
	return diag_hint(diag, "a process that runs already can be probed by its PID");
}

int usdt_secure_semaphores(struct bpf_link *link, struct perf_attachment how, pid_t process,
			   const struct binary *binary, const usdt_site_list *sites,
			   struct diag *diag)
{
	auto_vector VECTOR(struct semaphore) semaphores = {};

	vector_for_each(site, sites) {
		size_t i = 0;

		if (!site->semaphore)
			continue;
		while (i < semaphores.count && semaphores.items[i].offset != site->semaphore)
			i++;
		if (i == SEMAPHORE_LIMIT)
			return diag_fail(diag, -E2BIG, "it has more than %d semaphores",
					 SEMAPHORE_LIMIT);
		if (i == semaphores.count &&
		    vector_push(&semaphores,
				(struct semaphore){
					binary, binary_segment_at(binary, site->semaphore_address),
					site->semaphore_address, site->semaphore, 0, 0 }))
			return diag_no_memory(diag);
		semaphores.items[i].site_count++;
		semaphores.items[i].count += breakpoints_of(binary, site);
	}
	vector_for_each(semaphore, &semaphores)
		if (secure(link, how, process, semaphore, diag))
			return diag->code;
	return 0;
}
