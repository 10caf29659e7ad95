/* SPDX-License-Identifier: BSD-2-Clause */
/* What references to the kernel's variables and functions become. */
#include "load/load.h"
#include "load/played_kernel.h"

#define WIDE_LOAD (BPF_LD | BPF_IMM | BPF_DW)
#define CALL (BPF_JMP | BPF_CALL)
#define SYMBOLS "10 T _text\nffffffff00000020 d table.llvm.77\n30 t table.llvm.78\n"

static struct played_kernel with_symbols(const char *name, const char *symbols)
{
	struct played_kernel kernel = play_kernel_for(name, NULL);

	kernel.recording->kallsyms_path = temp_text("kallsyms", symbols);
	return kernel;
}

static void assert_wide_load(const struct played_kernel *kernel, const char *program, int source,
			     uint32_t low, uint32_t high)
{
	const struct bpf_insn *insn = loaded_insn(kernel, program, WIDE_LOAD);

	ck_assert_int_eq(insn[0].src_reg, source);
	ck_assert_uint_eq((uint32_t)insn[0].imm, low);
	ck_assert_uint_eq((uint32_t)insn[1].imm, high);
}

static void assert_kfunc_call(const struct played_kernel *kernel, const char *program, uint32_t id,
			      int module_index)
{
	const struct bpf_insn *insn = loaded_insn(kernel, program, CALL);

	ck_assert_int_eq(insn->src_reg, BPF_PSEUDO_KFUNC_CALL);
	ck_assert_int_eq(insn->imm, id);
	ck_assert_int_eq(insn->off, module_index);
}

TEST(test_variables_become_addresses_or_type_ids_and_absent_ones_zero)
{
	struct played_kernel kernel = with_symbols("load/ksyms", SYMBOLS);
	uint32_t module_variable = id_in(kernel.modules[PLAYED_RIGHT], "right_count");

	ck_assert_int_eq(bpf_object__load(kernel.object), 0);
	assert_wide_load(&kernel, "address", 0, 0x20, 0xffffffff);
	assert_wide_load(&kernel, "variable", BPF_PSEUDO_BTF_ID, id_in(kernel.vmlinux, "init_task"),
			 0);
	assert_wide_load(&kernel, "module_variable", BPF_PSEUDO_BTF_ID, module_variable,
			 kernel.module_fds[PLAYED_RIGHT]);
	assert_wide_load(&kernel, "absent_address", 0, 0, 0);
	assert_wide_load(&kernel, "absent_variable", 0, 0, 0);
	assert_logged("extern 'table': resolved to its address in kallsyms\n");
	assert_logged(
		formatted("extern 'right_count': resolved to type %u in the BTF of a module\n",
			  module_variable));
}

TEST(test_only_the_flavour_of_a_kfunc_that_fits_is_resolved)
{
	struct played_kernel kernel = with_symbols("load/ksyms", SYMBOLS);

	ck_assert_int_eq(bpf_object__load(kernel.object), 0);
	assert_kfunc_call(&kernel, "call_new", id_in(kernel.vmlinux, "bpf_task_wake"), 0);
	/* The second extern by name. */
	ck_assert_int_eq(loaded_insn(&kernel, "call_old", CALL)->imm, 2002000001);
}

TEST(test_each_module_of_a_kfunc_is_passed_once_and_closed_after_loading)
{
	int descriptors = open_descriptors();
	struct played_kernel kernel = with_symbols("load/ksyms", SYMBOLS);
	uint32_t own_call = id_in(kernel.modules[PLAYED_LEFT], "left_call");
	const struct load *load;
	DIAG(diag);

	ck_assert_int_eq(bpf_object__prepare(kernel.object), 0);
	load = load_of(kernel.object, &diag);
	ck_assert_uint_eq(load->module_fds.count, 3);
	ck_assert_mem_eq(load->module_fds.items + 1, kernel.module_fds, sizeof(kernel.module_fds));

	ck_assert_int_eq(bpf_object__load(kernel.object), 0);
	assert_kfunc_call(&kernel, "call_left", own_call, 1);
	assert_kfunc_call(&kernel, "call_shared", own_call + 1, 1);
	assert_kfunc_call(&kernel, "call_right", own_call, 2);
	/* The programs, and their BTF. */
	assert_descriptors(descriptors + (int)kernel.recording->programs.count + 1);
}

TEST(test_an_address_must_exist_and_be_unique)
{
	assert_fails(bpf_object__load(with_symbols("load/ksyms", "10 D tables\n").object), ESRCH);
	assert_warning("extern 'table'", "CONFIG_KALLSYMS_ALL", "did you mean 'tables'?");
	assert_fails(
		bpf_object__load(with_symbols("load/ksyms", "10 d table\n20 b table\n").object),
		EINVAL);
	assert_warning("extern 'table'", "0x10 and 0x20");
	ck_assert_int_eq(
		bpf_object__load(with_symbols("load/ksyms", "10 d table\n10 D table\n").object), 0);
}

TEST(test_a_hidden_address_is_refused_but_a_true_zero_is_not)
{
	assert_fails(bpf_object__load(with_symbols("load/ksyms", "0 d table\n0 T _text\n").object),
		     EPERM);
	assert_warning("extern 'table'", "CAP_SYSLOG");
	ck_assert_int_eq(
		bpf_object__load(with_symbols("load/ksyms", "0 d table\n10 T _text\n").object), 0);
}

TEST(test_a_declaration_that_the_kernel_contradicts_is_told_how)
{
	static const char *const refusals[][2] = {
		{ "misspelt", "no such function; did you mean 'bpf_task_wake'?" },
		{ "fewer_parameters", "parameters is 2 in the kernel, not 0" },
		{ "other_parameter",
		  "parameter 1 is pointer to struct task_struct in the kernel, not "
		  "pointer to void" },
		{ "other_variable", "its type is int in the kernel, not struct task_struct" },
	};

	for (size_t i = 0; i < ARRAY_SIZE(refusals); i++) {
		const char *name = formatted("load/ksyms.%s", refusals[i][0]);

		assert_fails(bpf_object__load(with_symbols(name, SYMBOLS).object), EINVAL);
		assert_warning("extern '", refusals[i][1]);
	}
}

KERNEL_TEST(test_programs_use_the_running_kernel_s_symbols)
{
	const char *line = shell("grep -m1 ' _stext$' /proc/kallsyms");
	struct bpf_object *object;

	need_kernel(5, 14, "syscall programs");
	object = loaded_fixture("load/ksyms_real");
	ck_assert_uint_eq(result_of(object, "text_start"), (uint32_t)strtoull(line, NULL, 16));
	ck_assert_uint_eq(result_of(object, "per_cpu_variable"), 7);
	ck_assert_uint_eq(result_of(object, "optional_kfunc"), kernel_at_least(6, 2) ? 2 : 1);
}
