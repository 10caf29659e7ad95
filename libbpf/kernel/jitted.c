/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * Asks the kernel about each loaded program in turn, because kallsyms has the addresses of their
 * functions but not the sizes.
 */
#include "kernel/jitted.h"

#include "base/diag.h"
#include "base/scope.h"
#include "sys/bpf.h"

enum { MOST_FUNCTIONS = 256 }; /* the verifier's limit for one program */

static int open_program(uint32_t id)
{
	BPF_REQUEST(request, open_flags);

	request.attr.prog_id = id;
	return sys_bpf_fd(BPF_PROG_GET_FD_BY_ID, &request);
}

static int search_program(uint64_t address, struct jitted_function *function)
{
	uint64_t starts[MOST_FUNCTIONS] = {};
	uint32_t sizes[MOST_FUNCTIONS] = {};
	struct bpf_prog_info info = { .nr_jited_ksyms = MOST_FUNCTIONS,
				      .nr_jited_func_lens = MOST_FUNCTIONS,
				      .jited_ksyms = (uintptr_t)starts,
				      .jited_func_lens = (uintptr_t)sizes };
	auto_close int fd = open_program(function->program);
	int err = fd < 0 ? fd : sys_bpf_describe(fd, &info);

	for (size_t i = 0; !err && i < MOST_FUNCTIONS; i++) {
		function->start = starts[i];
		if (address - starts[i] < sizes[i])
			return 1;
	}
	return is_shortage(err) ? err : 0;
}

int jitted_function_at(uint64_t address, struct jitted_function *function)
{
	int found = 0;

	function->program = 0;
	while (!found && !sys_bpf_next_id(BPF_PROG_GET_NEXT_ID, &function->program))
		found = search_program(address, function);
	return found;
}

uint32_t jitted_newest_program(void)
{
	uint32_t id = 0;

	while (!sys_bpf_next_id(BPF_PROG_GET_NEXT_ID, &id))
		continue;
	return id;
}
