/* SPDX-License-Identifier: BSD-2-Clause */
/* Uprobes and USDT probes in the files of another process, and their semaphores. */
#include <elf.h>
#include <signal.h>

#include "attach/rig.h"
#include "base/compiler.h"

static struct process *customer;
static int calls;

#define start_customer(...) await_customer(start_program(__VA_ARGS__))

static void await_customer(struct process *process)
{
	customer = process;
	calls = 0;
	await_output(customer, "ready\n");
	/* pthread_join() returns a moment before the thread releases its memory. */
	while (strstr(contents_of(formatted("/proc/%d/cmdline", process->pid), NULL), "leaderless"))
		usleep(1000);
}

/* Makes the customer call sell() once, and returns the semaphore that it saw. */
static long buy(void)
{
	const char *start = formatted("call %d: ", ++calls);

	kill(customer->pid, SIGUSR1);
	await_output(customer, start);
	return strtol(strstr(customer->out, start) + strlen(start), NULL, 10);
}

static long hits_of_a_sale(struct bpf_link *link)
{
	attached(link);
	seen->hits = 0;
	buy();
	ck_assert_int_eq(bpf_link__destroy(link), 0);
	return seen->hits;
}

static struct bpf_link *probe(const char *path, const char *function)
{
	LIBBPF_OPTS(bpf_uprobe_opts, options, .func_name = function);

	return bpf_program__attach_uprobe_opts(program("plain"), customer->pid, path, 0, &options);
}

static struct bpf_link *probe_usdt(const char *path, pid_t pid)
{
	return bpf_program__attach_usdt(program("anywhere"), pid, path, "shop", "sold", NULL);
}

static void load(void)
{
	load_programs_of("usdt", "anywhere plain many");
}

static void assert_every_call_reaches(const char *path)
{
	printf("%s\n", path);
	ck_assert_int_eq(hits_of_a_sale(probe(path, "sell")), 1);
	ck_assert_int_eq(hits_of_a_sale(probe_usdt(path, customer->pid)), 2);
	if (kernel_at_least(6, 12))
		ck_assert_int_eq(hits_of_a_sale(bpf_program__attach_uprobe_multi(
					 program("many"), customer->pid, path, "sel?", NULL)),
				 1);
}

/* Copies a build of the library into the test's folder, as a new file. */
static const char *install(const char *build, const char *name)
{
	const char *path = temp_path(name);

	shell("mkdir -p $(dirname %s) && rm -f %s && cp %s %s", path, path,
	      target(formatted("attach/%s", build)), path);
	return path;
}

KERNEL_TEST(test_a_bare_name_is_the_copy_that_the_process_has)
{
	load();
	install("libshop.newer.so", "ours/libshop.so.1");
	setenv("LD_LIBRARY_PATH", temp_path("ours"), 1);
	start_customer(target("attach/customer"), "-l",
		       install("libshop.so", "own/libshop-1.4.so"));
	assert_every_call_reaches("libshop-1.4.so");
	assert_every_call_reaches("libshop.so.1");

	start_customer(target("attach/customer"));
	assert_every_call_reaches("customer");
}

KERNEL_TEST(test_a_library_that_was_upgraded_is_probed_as_it_is_mapped)
{
	const char *old = install("libshop.so", "libshop.so.1.4"),
		   *link = temp_path("libshop.so.1");

	load();
	ck_assert_int_eq(symlink(old, link), 0);
	start_customer(target("attach/customer"), "-l", link);
	install("libshop.newer.so", "libshop.so.1.4");
	assert_every_call_reaches(old);
	ck_assert_int_eq(hits_of_a_sale(probe(link, "sell")), 1);
	assert_refused(probe(old, "refund"), ENOENT, formatted("'refund' in '%s'", old));

	shell("rm %s %s && ln -s %s %s", old, link, install("libshop.newer.so", "libshop.so.1.5"),
	      link);
	ck_assert_int_eq(hits_of_a_sale(probe(link, "sell")), 1);
	ck_assert_int_eq(hits_of_a_sale(probe(old, "sell")), 1);
	ck_assert_int_eq(hits_of_a_sale(probe("libshop.so", "sell")), 1);
	ck_assert_int_eq(hits_of_a_sale(probe(temp_path("libshop.so.1.5"), "refund")), 0);
}

KERNEL_TEST(test_a_path_may_be_inside_a_chroot_or_outside)
{
	const char *outside = install("libshop.so", "root/app/libshop.so");

	load();
	start_customer(target("attach/customer"), "-l", outside, "-r", temp_path("root"));
	assert_every_call_reaches("/app/libshop.so");
	ck_assert_int_eq(hits_of_a_sale(probe("app/libshop.so", "sell")), 1);
	ck_assert_int_eq(hits_of_a_sale(probe(outside, "sell")), 1);
	assert_refused(probe("/app/libshop.so", "refund"), ENOENT, "in '/app/libshop.so'");
	unlink(outside);
	ck_assert_int_eq(hits_of_a_sale(probe("/app/libshop.so", "sell")), 1);
	ck_assert_int_eq(hits_of_a_sale(probe(outside, "sell")), 1);
}

KERNEL_TEST(test_a_path_is_the_container_s_where_both_sides_have_it)
{
	const char *path = install("libshop.newer.so", "app/libshop.so");

	load();
	start_customer("unshare", "-m", "sh", "-c",
		       formatted("mount -t tmpfs own %s && cp %s %s && exec %s -l %s",
				 temp_path("app"), target("attach/libshop.so"), path,
				 target("attach/customer"), path));
	assert_every_call_reaches(path);
}

KERNEL_TEST(test_a_deleted_library_keeps_its_debug_file)
{
	const char *path = install("libshop.stripped.so", "root/libshop.so");

	load();
	install("libshop.so", "root/usr/lib/debug/.build-id/51/095109.debug");
	start_customer(target("attach/customer"), "-l", path, "-r", temp_path("root"));
	unlink(path);
	ck_assert_int_eq(hits_of_a_sale(probe("/libshop.so", "count_sale")), 1);
}

KERNEL_TEST(test_a_pid_stands_for_all_threads_of_the_process)
{
	const char *path = install("libshop.so", "libshop.so");

	load();
	start_customer(target("attach/customer"), "-l", path, "-s");
	assert_every_call_reaches(path);
}

KERNEL_TEST(test_a_process_is_probed_after_its_first_thread_has_exited)
{
	const char *path = install("libshop.so", "libshop.so"),
		   *leaderless = temp_path("leaderless");
	struct process *wanted;
	struct bpf_link *link;

	load();
	ck_assert_int_eq(symlink(target("attach/customer"), leaderless), 0);
	start_customer(leaderless, "-l", path, "-t");
	assert_every_call_reaches(path);

	wanted = customer;
	start_customer(target("attach/customer"), "-l", path);
	link = attached(probe_usdt(path, wanted->pid));
	ck_assert_int_eq(hits_of_a_sale(link), 0);

	start_customer(leaderless, "-l", path, "-t");
	unlink(path);
	assert_every_call_reaches("libshop.so.1");
}

/* Before Linux 5.15, only a file at a fixed address can be probed in every process. */
static void assert_raised_from_the_start(const char *path, struct process *(*start)(const char *))
{
	struct bpf_link *link = probe_usdt(path, -1);

	printf("%s\n", path);
	if (!kernel_at_least(5, 15) && !strstr(path, "fixed")) {
		assert_warning("needs a PID");
		return;
	}
	attached(link);
	await_customer(start(path));
	seen->hits = 0;
	ck_assert_int_gt(buy(), 0);
	ck_assert_int_eq(seen->hits, 2);
	bpf_link__destroy(link);
	ck_assert_int_eq(buy(), 0);
	stop_program(customer, SIGKILL);
	assert_no_warning();
}

static struct process *as_program(const char *path)
{
	return start_program(path);
}

static struct process *as_library(const char *path)
{
	return start_program(target("attach/customer"), "-l", path);
}

KERNEL_TEST(test_a_semaphore_is_raised_in_a_later_process_whatever_the_layout)
{
	load();
	shell("dmesg -c");
	assert_raised_from_the_start(target("attach/customer.lld_fixed"), as_program);
	assert_raised_from_the_start(target("attach/customer.lld"), as_program);
	assert_raised_from_the_start(target("attach/customer.bss"), as_program);
	assert_raised_from_the_start(target("attach/libshop.lld.so"), as_library);
	assert_raised_from_the_start(target("attach/libshop.lld_gaps.so"), as_library);
	/* The kernel logs a warning if it would decrement a semaphore below zero. */
	assert_lacks(shell("dmesg"), "ref_ctr");
}

KERNEL_TEST(test_a_semaphore_that_lld_placed_is_raised_in_a_running_process)
{
	const char *path = target("attach/customer.lld");
	struct bpf_link *link;

	load();
	start_customer(path);
	link = attached(probe_usdt(path, customer->pid));
	ck_assert_int_gt(buy(), 0);
	bpf_link__destroy(link);
	ck_assert_int_eq(buy(), 0);
}

KERNEL_TEST(test_a_semaphore_whose_page_stays_writable_twice_is_refused)
{
	size_t size;
	char *bytes = contents_of(target("attach/customer.lld_fixed"), &size);
	const Elf64_Ehdr *header = (const void *)bytes;
	Elf64_Phdr *segments = (void *)(bytes + header->e_phoff);

	for (size_t i = 0; i < header->e_phnum; i++)
		if (segments[i].p_type == PT_GNU_RELRO)
			segments[i].p_type = PT_NULL;
	load();
	assert_refused(probe_usdt(temp_file("unsealed", bytes, size), -1), EOPNOTSUPP,
		       "two writable segments");
}

static bool deny_raiser(struct system_call *call, void *context maybe_unused)
{
	const union bpf_attr *attr = (const void *)call->arguments[1];

	call->result = -EINVAL;
	return !strcmp(call->name, "bpf") && call->arguments[0] == BPF_PROG_LOAD &&
	       !strcmp(attr->prog_name, "usdt_semaphore");
}

/* Lockdown cannot be undone, so the kernel's refusal is faked. */
KERNEL_TEST(test_a_semaphore_that_could_stay_0_fails_the_attach)
{
	const char *path = target("attach/customer.lld_fixed");

	load();
	start_customer(path);
	intercept_calls(deny_raiser, NULL);
	assert_refused(probe_usdt(path, -1), EPERM, "semaphore cannot be raised",
		       "CAP_SYS_ADMIN and no lockdown");
	ck_assert_int_eq(hits_of_a_sale(probe_usdt(path, customer->pid)), 2);
}
