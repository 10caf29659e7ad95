/* SPDX-License-Identifier: BSD-2-Clause */
/* What the verifier's complaints mean to the program's author, and what to do about them. */
#include "load/explain_program.h"

#include <bpf/libbpf.h>
#include <stdlib.h>

#include "base/text.h"
#include "kernel/names.h"
#include "kernel/privileges.h"
#include "kernel/version.h"

/* Without both of these, the verifier holds a program to stricter rules. */
enum { FULL_TRUST = NEEDS_BPF | NEEDS_PERFMON };

static bool is_distrusted(const struct refused_program *program)
{
	return !program->opts.token_fd && privileges_lacking(FULL_TRUST);
}

static bool advise_license(const struct refused_program *program, const char *reason)
{
	const char *license = program->license;

	if (!strstr(reason, "GPL compatible"))
		return false;
	if (!license || !license[0])
		return diag_because(program->diag,
				    "it needs a GPL-compatible license, and the object "
				    "has none; add char LICENSE[] SEC(\"license\") = \"GPL\"");
	return diag_because(program->diag,
			    "it needs a GPL-compatible license, and the kernel does "
			    "not count \"%s\" as one; use \"GPL\", \"GPL v2\", \"Dual BSD/GPL\", "
			    "\"Dual MIT/GPL\" or \"Dual MPL/GPL\" in SEC(\"license\")",
			    license);
}

/* The number in "OPENING bpf_name#12", or -1. */
static long helper_after(const char *reason, const char *opening)
{
	const char *found = strstr(reason, opening);
	const char *number = found ? strchr(found, '#') : NULL;

	return number ? strtol(number + 1, NULL, 10) : -1;
}

static bool may_sleep(long helper)
{
	return helper == BPF_FUNC_copy_from_user || helper == BPF_FUNC_copy_from_user_task ||
	       helper == BPF_FUNC_ima_inode_hash || helper == BPF_FUNC_ima_file_hash;
}

static bool reads_kernel_memory(long helper)
{
	return helper == BPF_FUNC_probe_read || helper == BPF_FUNC_probe_read_str ||
	       helper == BPF_FUNC_probe_read_kernel || helper == BPF_FUNC_probe_read_kernel_str;
}

/* Appends the first few types of program that may call the helper here. */
static void list_callers(struct diag *diag, long helper)
{
	enum { SHOWN = 4 };
	int found = 0;

	for (__u32 type = 1; program_type_name(type).name && found <= SHOWN; type++) {
		if (libbpf_probe_bpf_prog_type(type, NULL) != 1 ||
		    libbpf_probe_bpf_helper(type, helper, NULL) != 1)
			continue;
		diag_append(diag, found ? ", " : " (it is for ", "%s",
			    found < SHOWN ? program_type_name(type).name : "...");
		found++;
	}
	if (found)
		diag_append(diag, "", ")");
}

static bool advise_barred_helper(const struct refused_program *program, long helper)
{
	const char *name = helper_name(helper).name;
	struct diag *diag = program->diag;

	if (reads_kernel_memory(helper) && kernel_is_locked_down())
		return diag_because(diag, "lockdown takes %s() away; boot with lockdown=integrity",
				    name);
	if (may_sleep(helper) && !(program->opts.prog_flags & BPF_F_SLEEPABLE))
		return diag_because(diag,
				    "only a sleepable program, such as SEC(\"uprobe.s\"), may "
				    "call %s()",
				    name);
	diag_because(diag, "a program of type %s may not call %s()",
		     program_type_name(program->type).name ?: "unknown", name);
	if (is_distrusted(program)) {
		diag_append(diag, ", ", "at least without privileges");
		return diag_lacking(diag, FULL_TRUST);
	}
	if (helper == BPF_FUNC_override_return)
		return diag_hint(diag, "it takes a kprobe and CONFIG_BPF_KPROBE_OVERRIDE");
	/* Merely asking about these two makes the kernel print a warning or start tracing. */
	if (helper == BPF_FUNC_probe_write_user)
		return diag_hint(diag, "it takes a tracing program, CAP_SYS_ADMIN and no lockdown");
	if (helper != BPF_FUNC_trace_printk && helper != BPF_FUNC_trace_vprintk)
		list_callers(diag, helper);
	return true;
}

static bool advise_helper(const struct refused_program *program, const char *reason)
{
	long absent = helper_after(reason, "invalid func ");
	long barred = MAX(helper_after(reason, "unknown func "),
			  helper_after(reason, "cannot use helper "));
	struct kernel_name about = helper_name(absent);

	if (about.name)
		return diag_kernel_lacks(program->diag, about.since, "%s()", about.name);
	return helper_name(barred).name && advise_barred_helper(program, barred);
}

static bool advise_privileges(const struct refused_program *program, const char *reason)
{
	static const char *const signs[] = {
		"CAP_", "!root", "non-root", "leaks addr", "prohibited", "back-edge",
	};

	for (size_t i = 0; i < ARRAY_SIZE(signs); i++)
		if (strstr(reason, signs[i]) && is_distrusted(program))
			return diag_lacking(program->diag, FULL_TRUST);
	return false;
}

/* Instructions that the compiler emits only for a newer -mcpu, or for newer kernels' features. */
static bool advise_instruction(const struct refused_program *program, const char *reason)
{
	static const struct {
		const char *sign, *feature;
		uint32_t since;
	} newer[] = {
		{ "back-edge", "bounded loops", LINUX(5, 3) },
		{ "BPF_STX uses reserved fields",
		  "atomics beyond plain addition (-mcpu=v2 keeps __sync_fetch_and_add() plain)",
		  LINUX(5, 12) },
		{ "doesn't match number of subprogs", "callbacks", LINUX(5, 13) },
		{ "unknown opcode 81", "the instructions of -mcpu=v4", LINUX(6, 6) },
		{ "unknown opcode 89", "the instructions of -mcpu=v4", LINUX(6, 6) },
		{ "unknown opcode 91", "the instructions of -mcpu=v4", LINUX(6, 6) },
		{ "unknown opcode d7", "the instructions of -mcpu=v4", LINUX(6, 6) },
		{ "unknown opcode 06", "the instructions of -mcpu=v4", LINUX(6, 6) },
		{ "BPF_LDX uses reserved fields", "the instructions of -mcpu=v4", LINUX(6, 6) },
		{ "BPF_MOV uses reserved fields", "the instructions of -mcpu=v4", LINUX(6, 6) },
		{ "BPF_ALU uses reserved fields", "the instructions of -mcpu=v4", LINUX(6, 6) },
		{ "BPF_END uses reserved fields", "the instructions of -mcpu=v4", LINUX(6, 6) },
		{ "unknown opcode e5", "may_goto, behind can_loop and cond_break", LINUX(6, 9) },
		{ "invalid atomic opcode 1", "load-acquire and store-release", LINUX(6, 15) },
		{ "unknown opcode 0d", "indirect jumps, behind jump tables", LINUX(6, 19) },
	};

	for (size_t i = 0; i < ARRAY_SIZE(newer); i++)
		if (strstr(reason, newer[i].sign) && kernel_version() < newer[i].since)
			return diag_kernel_lacks(program->diag, newer[i].since, "%s",
						 newer[i].feature);
	return false;
}

/* A kernel from before a section's kind complains of something else about the program. */
static bool advise_section(const struct refused_program *program, const char *reason)
{
	struct kernel_name attach = attach_type_name(program->opts.expected_attach_type);
	bool on_tracepoint = program->type == BPF_PROG_TYPE_TRACEPOINT ||
			     program->type == BPF_PROG_TYPE_RAW_TRACEPOINT ||
			     program->opts.expected_attach_type == BPF_TRACE_RAW_TP;

	if (program->type == BPF_PROG_TYPE_TRACING && kernel_version() < attach.since &&
	    strstr(reason, "must provide btf_id"))
		return diag_kernel_lacks(program->diag, attach.since, "the attach type %s",
					 attach.name);
	if (on_tracepoint && kernel_version() < LINUX(7, 2) && strstr(reason, "can be sleepable"))
		return diag_kernel_lacks(program->diag, LINUX(7, 2), "sleepable tracepoints");
	return false;
}

#define GLOBAL_FUNCTION_ADVICE                                                                     \
	"a global function is verified apart from its callers, which limits the types in its "     \
	"prototype; make it static"
#define ADDRESS_ADVICE                                                                             \
	"the helper takes an address; copy the value to a local variable, and pass that with &"
#define NUMBER_ADVICE                                                                              \
	"the verifier does not know this value as a pointer; read through it with "                \
	"bpf_probe_read_kernel(), bpf_probe_read_user() or BPF_CORE_READ()"
#define BOUNDS_ADVICE                                                                              \
	"make the index or size unsigned, and compare it with a constant just before its use"

/* The first pattern that matches wins. Before Linux 5.18, the verifier calls a scalar "inv". */
static const char *const advice[][2] = {
	{ "*invalid mem access '*_or_null*", "check the pointer against NULL before using it" },
	{ "*type=*_or_null* expected=*", "check the pointer against NULL before passing it" },
	{ "*Possibly NULL pointer*", "check the pointer against NULL before passing it" },
	{ "*null-check it first*", "check the pointer against NULL before adding to it" },
	{ "*expected=map_ptr*", "pass the address of a map that is declared with SEC(\".maps\")" },
	{ "*type=scalar expected=fp*", ADDRESS_ADVICE },
	{ "*type=inv expected=fp*", ADDRESS_ADVICE },
	{ "*R0 !read_ok*", "return a value on every path" },
	{ "*R? !read_ok*",
	  "it uses an argument that was never passed; a program gets only its context, which "
	  "BPF_PROG() and BPF_KPROBE() unpack" },
	{ "*Caller passes invalid args*", GLOBAL_FUNCTION_ADVICE },
	{ "*Global function*return scalar*", GLOBAL_FUNCTION_ADVICE },
	{ "*Arg#* is not supported yet*", GLOBAL_FUNCTION_ADVICE },
	{ "*unbounded*", BOUNDS_ADVICE },
	{ "*min value is negative*", BOUNDS_ADVICE },
	{ "*zero-sized read*", "check that the size is above 0, and no larger than the buffer" },
	{ "*dereference of modified ctx*",
	  "read each field straight from the context, not through a pointer into it" },
	{ "*doesn't have *-th argument*",
	  "give it no more arguments than the traced function has" },
	{ "*calling kernel function * is not allowed*",
	  "the kernel does not offer this function as a kfunc to this type of program" },
	{ "*frames is too deep*", "calls nest only 8 deep; make some functions __always_inline" },
	{ "*while holding a lock*", "call bpf_spin_unlock() first" },
	{ "*invalid mem access 'scalar'*", NUMBER_ADVICE },
	{ "*invalid mem access 'inv'*", NUMBER_ADVICE },
	{ "*invalid access to packet*", "compare the end of the access with data_end first" },
	{ "*invalid access to map value*", "check the index against the value's size first" },
	{ "*invalid bpf_context access*",
	  "this type of program has no such field, or may not access it so; check that SEC() "
	  "and the type of the argument agree" },
	{ "*read from stack*",
	  "make the variable as large as what is read, such as the map's key, and initialise all "
	  "of it, padding included" },
	{ "*write into map forbidden*", "it writes to a const variable or a read-only map" },
	{ "*Unreleased reference*", "release, submit or discard what it acquires on every path" },
	{ "*stack size*oo large*", "the stack has 512 bytes; keep large data in a per-CPU array" },
	{ "*infinite loop*", "give the loop a constant bound, or use bpf_loop()" },
	{ "*loop*never exits*", "give the loop a constant bound, or use bpf_loop()" },
	{ "*program is too large*",
	  "it has too many paths to verify; shorten its loops, or use bpf_loop() or global "
	  "functions" },
	{ "*is too complex*", "it has too many branches; shorten its loops, or use bpf_loop()" },
	{ "*has to have BTF*",
	  "compile with -g, declare the map with __type(), and use a map type that can hold "
	  "the field" },
	{ "*cannot pass map_type*", "the map's type does not suit this helper" },
	{ "*sleep* in *non-sleepable*", "use a sleepable section, such as SEC(\"lsm.s/...\")" },
	{ "*must be sleepable*", "use a sleepable section, such as SEC(\"lsm.s/...\")" },
	{ "*is not sleepable*", "drop the \".s\" from its section's name" },
	{ "*cannot be sleepable*",
	  "drop the \".s\" from its section's name, or BPF_F_SLEEPABLE from its flags" },
	{ "*At program exit*", "this type of program may return only certain values" },
	{ "*JIT is required*", "set net.core.bpf_jit_enable to 1" },
	{ "*non-JITed programs*", "set net.core.bpf_jit_enable to 1" },
};

static bool advise_code(const struct refused_program *program, const char *reason)
{
	for (size_t i = 0; i < ARRAY_SIZE(advice); i++)
		if (glob_matches(advice[i][0], reason))
			return diag_because(program->diag, "%s", advice[i][1]);
	return false;
}

bool program_advise(const struct refused_program *program, const char *reason)
{
	return advise_license(program, reason) || advise_helper(program, reason) ||
	       advise_instruction(program, reason) || advise_section(program, reason) ||
	       advise_privileges(program, reason) || advise_code(program, reason);
}
