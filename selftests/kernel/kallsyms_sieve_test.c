/* SPDX-License-Identifier: BSD-2-Clause */
/* Filtering the kernel's symbols with a BPF iterator. */
#include <inttypes.h>
#include <linux/bpf.h>

#include "base/text.h"
#include "harness/test.h"
#include "kernel/kallsyms_sieve.h"

static const char *const patterns[] = { "m_show", "dummy_c*", SYSCALL_PREFIX "getp?d" };

static bool is_sought(const char *name)
{
	for (size_t i = 0; i < ARRAY_SIZE(patterns); i++)
		if (*patterns[i] == *name && glob_matches(patterns[i], name))
			return true;
	return false;
}

static int record_all(const struct kernel_symbol *symbol, void *context)
{
	const char **seen = context;

	ck_assert_uint_eq(symbol->name_length, strlen(symbol->name));
	*seen = formatted("%s%" PRIx64 " %s %s\n", *seen, symbol->address, symbol->name,
			  symbol->module ?: "-");
	return 0;
}

static int record_sought(const struct kernel_symbol *symbol, void *context)
{
	return is_sought(symbol->name) ? record_all(symbol, context) : 0;
}

static int sift(const char *const *sought, size_t count, kernel_symbol_visitor visit, void *context)
{
	scoped(kernel_types_release) struct kernel_types types = {};
	DIAG(diag);

	return kallsyms_sift(&(struct symbol_sieve){ sought, count, visit, context }, &types,
			     &diag);
}

KERNEL_TEST(test_the_sieve_finds_what_the_whole_list_has)
{
	const char *sifted = "", *listed = "";
	int descriptors = open_descriptors();
	DIAG(diag);

	need_kernel(6, 0, "iterators over its symbols");
	shell("modprobe dummy");
	ck_assert_int_eq(sift(patterns, ARRAY_SIZE(patterns), record_sought, &sifted), 1);
	ck_assert_int_eq(kallsyms_for_each(KALLSYMS_PATH, record_sought, &listed, &diag), 0);
	assert_text(sifted, listed);
	assert_contains(sifted, " dummy_change_carrier dummy\n");
	assert_descriptors(descriptors);
}

KERNEL_TEST(test_the_first_name_of_an_address_comes_before_its_alias)
{
	const char *first = BY_ARCHITECTURE("__do_sys_getpid", "__mem(cpy|move)");
	const char *alias = BY_ARCHITECTURE("__x64_sys_getpid", "memcpy");
	const char *seen = "";

	need_kernel(6, 0, "iterators over its symbols");
	ck_assert_int_eq(sift(&alias, 1, record_all, &seen), 1);
	assert_matches(seen, formatted("^([0-9a-f]+) %s -\n\\1 %s -$", first, alias));
}

static void let_addresses_show(void *unused maybe_unused)
{
	shell("echo 0 >/proc/sys/kernel/kptr_restrict");
}

KERNEL_TEST(test_the_sieve_shows_no_address_that_the_kernel_hides)
{
	const char *seen = "";

	at_test_end(let_addresses_show, NULL);
	shell("echo 2 >/proc/sys/kernel/kptr_restrict");
	ck_assert_int_eq(sift(patterns, 1, record_all, &seen), 0);
	assert_text(seen, "");
}

KERNEL_TEST(test_the_sieve_stands_back_if_refused_but_not_in_a_shortage)
{
	const char *seen = "";

	need_kernel(6, 0, "iterators over its symbols");
	fail_nth_call("bpf", 3, EPERM);
	ck_assert_int_eq(sift(patterns, 1, record_all, &seen), 0);
	ck_assert_int_eq(bpf_call_count(BPF_PROG_LOAD), 1);
	answer_bpf(BPF_ITER_CREATE, -EMFILE);
	ck_assert_int_eq(sift(patterns, 1, record_all, &seen), -EMFILE);
	assert_text(seen, "");
}

TEST(test_a_pattern_that_starts_with_a_wildcard_is_not_sifted)
{
	const char *seen = "";

	ck_assert_int_eq(sift((const char *[]){ "m_show", "*_show" }, 2, record_all, &seen), 0);
	ck_assert_int_eq(bpf_call_count(BPF_PROG_LOAD), 0);
}
