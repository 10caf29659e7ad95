/* SPDX-License-Identifier: BSD-2-Clause */
/* The reasons for which a kernel function cannot be probed, on a kernel made of files. */
#include <sys/utsname.h>

#include "harness/test.h"
#include "kernel/explain_function.h"
#include "kernel/features.h"
#include "kernel/kallsyms.h"
#include "kernel/tracepoints.h"

static struct diag diag;

static void pretend(void)
{
	struct utsname system;

	uname(&system);
	redirect_path("/sys", temp_path("sys"));
	redirect_path(formatted("/lib/modules/%s", system.release), temp_folder());
	redirect_path(
		KALLSYMS_PATH,
		temp_text("kallsyms", formatted("0000000000001000 T __pfx_vfs_write\n"
						"0000000000001010 T vfs_write\n"
						"0000000000001100 t finish.isra.0\n"
						"0000000000001180 t lonely.cold\n"
						"0000000000001200 t show\n"
						"0000000000001300 t show\n"
						"0000000000001400 t fault\n"
						"0000000000001500 t quiet\n"
						"0000000000001600 T %sopenat\n"
						"0000000000001700 T __traceiter_sched_switch\n"
						"0000000000002000 T _sinittext\n"
						"0000000000002010 T start_kernel\n"
						"0000000000002100 T _einittext\n"
						"0000000000003000 D jiffies\n"
						"0000000000004000 t tun_open\t[tun]\n",
						kernel_syscall_prefix())));
	temp_text("sys/module/tun/initstate", "live");
	temp_text("sys/kernel/tracing/events/enable", "");
	temp_text("sys/kernel/tracing/available_filter_functions",
		  "vfs_write\nfault\nshow\nshow\n");
	temp_text("sys/kernel/debug/kprobes/blacklist", "0x1400-0x1500\tfault\n");
	temp_text("modules.symbols", "alias symbol:nft_do_chain nf_tables\n");
	temp_text("modules.dep", "kernel/tun.ko.xz:\nkernel/sch_htb.ko.xz: kernel/tun.ko.xz\n"
				 "kernel/dm-crypt.ko.xz:\nkernel/xfs.ko.zst:\n");
}

static const char *why(const char *name)
{
	diag_fail(&diag, -ENOENT, "no");
	return kernel_function_explain(&diag, name) ? text_of(&diag) : "nothing";
}

TEST(test_a_function_that_the_kernel_lacks_is_explained)
{
	pretend();
	assert_text(why("vfs_wirte"),
		    "no (ENOENT): the kernel has no such function; did you mean 'vfs_write'?");
	assert_contains(why("finish"),
			"only the clone 'finish.isra.0'; SEC(\"e=finish\") follows clones");
	assert_contains(why("lonely"), "if it is inlined, SEC(\"e=lonely\")");
	assert_contains(why("jiffies"), "data, not a function");
	assert_contains(why("sys_openat"), "SEC(\"ksyscall/openat\")");
	assert_contains(why("openat"), "SEC(\"ksyscall/openat\")");
}

TEST(test_a_function_of_a_module_that_is_not_loaded_names_the_module)
{
	pretend();
	assert_contains(why("nft_do_chain"), "is in the module 'nf_tables', which is not loaded");
	assert_contains(why("htb_enqueue"), "may be in the module 'sch_htb'");
	assert_contains(why("dm_crypt_map"), "run 'modprobe dm_crypt'");
	assert_contains(why("xfs:anything"), "the module 'xfs' is not loaded");
	assert_contains(why("xfs:tun_open"), "that function is in 'tun', not in 'xfs'");
	assert_lacks(why("tun_opne"), "modprobe");
}

TEST(test_a_function_that_the_kernel_has_is_explained)
{
	const char *names[] = { "vfs_write", "fault", "quiet" };

	pretend();
	assert_text(why("vfs_write"), "nothing");
	assert_contains(why("show"), "2 functions of that name");
	assert_contains(why("show"), "(0x1200, 0x1300)");
	assert_contains(why("fault"), "kprobe blacklist");
	assert_contains(why("quiet"), "notrace");
	assert_contains(why("start_kernel"), "only while the kernel booted");
	assert_text(kernel_function_at_fault(names, 3), "quiet");
	ck_assert_ptr_null(kernel_function_at_fault(names, 2));
}

TEST(test_an_address_is_explained_by_its_function)
{
	pretend();
	diag_fail(&diag, -EINVAL, "no");
	ck_assert(!kernel_address_explain(&diag, 0x1014));
	ck_assert(kernel_address_explain(&diag, 0x1404));
	assert_contains(text_of(&diag), "'fault' is on the kernel's kprobe blacklist");
	ck_assert(kernel_address_explain(&diag, 0x3004));
	assert_contains(text_of(&diag), "no code there");
}

TEST(test_system_calls_and_raw_tracepoints_name_the_nearest)
{
	static const char *const raw[][2] = {
		{ "sched_swich", "did you mean 'sched_switch'?" },
		{ "sched/sched_switch", "no category; did you mean 'sched_switch'?" },
		{ "sys_enter_openat", "share the raw tracepoint 'sys_enter'" },
		{ "xfs_iget_hit", "the module 'xfs'" },
	};

	pretend();
	for (size_t i = 0; i < ARRAY_SIZE(raw); i++) {
		diag_fail(&diag, -ENOENT, "no");
		tracepoint_explain_missing(&diag, NULL, raw[i][0]);
		assert_contains(text_of(&diag), raw[i][1]);
	}
	ck_assert(!kernel_syscall_explain(&diag, kernel_syscall_prefix(), "openat"));
	for (int i = 0; i < 2; i++) {
		diag_fail(&diag, -ENOENT, "no");
		ck_assert(kernel_syscall_explain(&diag, kernel_syscall_prefix(),
						 i ? "opneat" : "sys_openat"));
		assert_contains(text_of(&diag), "no such system call; did you mean 'openat'?");
	}
}
