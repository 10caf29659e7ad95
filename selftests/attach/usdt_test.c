/* SPDX-License-Identifier: BSD-2-Clause */
/* USDT probes of a real program. */
#include <libgen.h>

#include "attach/rig.h"
#include "attach/usdt_sites.h"
#include "attach/usdt_specs.h"
#include "support/bare.h"

static struct bpf_link *attach_to(const char *tracee, const char *name)
{
	LIBBPF_OPTS(bpf_usdt_opts, options, .usdt_cookie = 1000);

	return bpf_program__attach_usdt(program("anywhere"), -1, target(tracee), "shop", name,
					&options);
}

static const char *totals_of(const char *tracee, struct bpf_link *link)
{
	attached(link);
	*seen = (struct seen){};
	ck_assert_int_eq(run_program(target(tracee))->status, 0);
	ck_assert_int_eq(bpf_link__destroy(link), 0);
	return formatted("%lld hits, cookies %lld, values %lld %lld %lld", seen->hits,
			 seen->cookies, seen->values[0], seen->values[1], seen->values[2]);
}

KERNEL_TEST(test_every_site_gives_its_own_arguments)
{
	const char *tracees[] = { usdt_tracee(), "attach/tracee.fixed" };

	load_programs_of("usdt", "anywhere");
	for (size_t i = 0; i < 2; i++)
		assert_text(totals_of(tracees[i], attach_to(tracees[i], "sale")),
			    "3 hits, cookies 3000, values 201 -20 -3");
	if (kernel_has_cookies())
		ck_assert_uint_eq(last_bpf_attr(BPF_LINK_CREATE)->link_create.attach_type,
				  kernel_at_least(6, 10) ? BPF_TRACE_UPROBE_MULTI : BPF_PERF_EVENT);
	assert_text(totals_of(tracees[0], attach_to(tracees[0], "indexed")),
		    "1 hits, cookies 1000, values -6 0 0");
}

KERNEL_TEST(test_globals_are_read_beside_a_struct_and_a_double)
{
	const char *ledgers[] = { "attach/ledger.fixed", "attach/ledger" };

	load_programs_of("usdt", "anywhere");
	for (int i = 0; i < (kernel_has_cookies() ? 2 : 1); i++) {
		assert_text(totals_of(ledgers[i], attach_to(ledgers[i], "books")),
			    "2 hits, cookies 2000, values 104 126 -14");
		assert_no_warning();
		/* 2.5, as the bits of a double. */
		assert_text(totals_of(ledgers[i], attach_to(ledgers[i], "parcel")),
			    "1 hits, cookies 1000, values 4612811918334230528 0 -90");
		assert_no_warning();
	}
}

static struct bpf_link *attach_to_ledger(const char *program_name, const char *name)
{
	return bpf_program__attach_usdt(program(program_name), -1, target("attach/ledger.fixed"),
					"shop", name, NULL);
}

KERNEL_TEST(test_an_argument_that_cannot_be_read_is_never_taken_for_0)
{
	const char *ledger = "attach/ledger.fixed";

	load_programs_of("usdt", "skips_second uses_second trusts_second trusts_third");
	assert_refused(attach_to_ledger("uses_second", "parcel"), EINVAL, "argument 1",
		       "size of an integer", "leave it unused");
	assert_refused(attach_to_ledger("trusts_second", "parcel"), EINVAL, "argument 1");
	assert_text(totals_of(ledger, attach_to_ledger("skips_second", "parcel")),
		    "1 hits, cookies 0, values 4612811918334230528 0 -90");
	assert_contains(totals_of(ledger, attach_to_ledger("trusts_third", "parcel")), " 0 0 -90");
	assert_contains(totals_of(ledger, attach_to_ledger("uses_second", "books")), " 0 63 0");
	assert_no_warning();
}

KERNEL_TEST(test_a_global_is_trusted_only_where_its_page_can_be_awaited)
{
	load_programs_of("usdt", "uses_second");
	if (kernel_at_least(6, 0))
		ck_assert_int_eq(
			bpf_link__destroy(attached(attach_to_ledger("uses_second", "fixed"))), 0);
	else
		assert_refused(attach_to_ledger("uses_second", "fixed"), EINVAL, "argument 1",
			       "takes Linux 6.0", "test its result");
}

KERNEL_TEST(test_an_argument_is_read_from_a_page_that_is_not_in_memory_yet)
{
	const char *ledger = "attach/ledger.fixed";

	need_kernel(6, 0, "sleepable uprobes");
	load_programs_of("usdt", "anywhere uses_second trusts_second");
	/* This one tests the result, and finds the page absent. */
	assert_contains(totals_of(ledger, attach_to(ledger, "fixed")), " 1 0 0");
	assert_contains(totals_of(ledger, attach_to_ledger("uses_second", "fixed")), " 0 42 0");
	assert_contains(totals_of(ledger, attach_to_ledger("trusts_second", "indexed")), " 0 43 0");
}

KERNEL_TEST(test_a_link_cannot_be_pinned_without_what_pages_its_arguments_in)
{
	struct bpf_link *link;

	need_kernel(6, 0, "sleepable uprobes");
	load_programs_of("usdt", "anywhere uses_second");
	link = attached(attach_to_ledger("uses_second", "fixed"));
	assert_fails(bpf_link__pin(link, "/sys/fs/bpf/paged"), EINVAL);
	assert_warning("pages its arguments in");
	ck_assert_int_eq(bpf_link__destroy(link), 0);
	link = attached(attach_to_ledger("anywhere", "fixed"));
	ck_assert_int_eq(bpf_link__pin(link, "/sys/fs/bpf/paged"), 0);
	ck_assert_int_eq(bpf_link__unpin(link), 0);
	ck_assert_int_eq(bpf_link__destroy(link), 0);
}

KERNEL_TEST(test_an_argument_is_not_trusted_without_the_right_to_page_it_in)
{
	need_kernel(6, 0, "sleepable uprobes");
	load_programs_of("usdt", "uses_second");
	keep_capabilities(KEEP_NOTHING);
	assert_refused(attach_to_ledger("uses_second", "fixed"), EPERM, "CAP_");
}

static bool note_offset(struct system_call *call, void *offset)
{
	const union bpf_attr *attr = (const void *)call->arguments[1];

	if (!strcmp(call->name, "bpf") && call->arguments[0] == BPF_LINK_CREATE &&
	    attr->link_create.attach_type == BPF_TRACE_UPROBE_MULTI)
		*(unsigned long *)offset =
			*(unsigned long *)(uintptr_t)attr->link_create.uprobe_multi.offsets;
	return false;
}

KERNEL_TEST(test_a_long_no_op_is_probed_where_the_kernel_can_make_it_a_call)
{
	unsigned long offset = 0;

	load_programs_of("usdt", "anywhere");
	intercept_calls(note_offset, &offset);
	assert_text(totals_of(usdt_tracee(), attach_to(usdt_tracee(), "roomy")),
		    "1 hits, cookies 1000, values 9 0 0");
	ck_assert_uint_eq(offset % BY_ARCHITECTURE(16, 4),
			  BY_ARCHITECTURE(kernel_at_least(7, 3), 0));
}

KERNEL_TEST(test_the_semaphore_is_raised)
{
	setenv("PATH", dirname(formatted("%s", target("attach/tracee"))), 1);
	assert_text(totals_of("attach/tracee.fixed",
			      bpf_program__attach(load_programs_of("usdt", "guarded_awake"))),
		    "1 hits, cookies 0, values 0 0 0");
	if (!kernel_at_least(6, 0))
		return;
	assert_text(totals_of("attach/tracee",
			      bpf_program__attach(load_programs_of("usdt", "guarded"))),
		    "1 hits, cookies 0, values 0 0 0");
}

KERNEL_TEST(test_specs_are_shared_run_out_and_come_back)
{
	struct bpf_link *first, *second;

	need_kernel(5, 15, "two probes of one object at a USDT");
	load_programs_of("usdt", "anywhere");
	first = attached(attach_to("attach/tracee", "sale"));
	second = attached(attach_to("attach/tracee", "indexed"));
	assert_refused(attach_to("attach/tracee", "sale"), E2BIG, "BPF_USDT_MAX_SPEC_CNT");
	bpf_link__destroy(second);
	second = attached(attach_to("attach/tracee", "sale"));
	bpf_link__destroy(first);
	assert_contains(totals_of("attach/tracee", second), "3 hits");
}

KERNEL_TEST(test_a_usdt_link_may_outlive_its_object)
{
	struct bpf_object *brief = bpf_object__open(fixture("attach/usdt"));
	struct bpf_program *prog = bpf_object__find_program_by_name(brief, "anywhere");
	int descriptors = open_descriptors();
	struct bpf_link *link;

	bpf_program__set_autoload(prog, true);
	ck_assert_int_eq(bpf_object__load(brief), 0);
	link = attached(
		bpf_program__attach_usdt(prog, -1, target(usdt_tracee()), "shop", "sale", NULL));
	bpf_object__close(brief);
	ck_assert_int_eq(bpf_link__destroy(link), 0);
	assert_descriptors(descriptors);
}

KERNEL_TEST(test_a_usdt_that_fails_is_explained)
{
	const char *tracee = target("attach/tracee");
	struct bpf_program *prog = load_programs_of("usdt", "anywhere");

	assert_refused(attach_to("attach/tracee", "sael"), ENOENT, "did you mean 'shop:sale'?");
	assert_refused(bpf_program__attach_usdt(prog, -1, tracee, "mall", "sale", NULL), ENOENT,
		       "did you mean 'shop:sale'?");
	assert_refused(bpf_program__attach_usdt(prog, -1, "/etc/hosts", "a", "b", NULL), EBADF,
		       "/etc/hosts");
	assert_refused(attach_to("attach/tracee", "unheard_of"), ENOENT, "readelf -n");
	assert_refused(bpf_program__attach_usdt(prog, -1, "/proc/self/exe", "a", "b", NULL), ENOENT,
		       "no USDT probes");
	assert_refused(bpf_program__attach_usdt(prog, -1, fixture("attach/usdt"), "a", "b", NULL),
		       EBADF, "neither a program nor a shared library");
	assert_refused(
		bpf_program__attach_usdt(load_hook("probe"), -1, tracee, "shop", "sale", NULL),
		ESRCH, "include <bpf/usdt.bpf.h>");
}

/* Kernels without cookies find a spec by the address at which the site runs. */
KERNEL_TEST(test_sites_are_placed_in_a_running_process)
{
	struct process *tracee = start_program(target("attach/tracee"), "/tmp");
	scoped(binary_close) struct binary binary = {};
	auto_vector usdt_site_list sites = {};
	uint64_t linked, start;
	DIAG(diag);

	await_output(tracee, "/tmp");
	start = strtoull(contents_of(formatted("/proc/%d/maps", tracee->pid), NULL), NULL, 16);
	ck_assert_int_eq(binary_open(&binary, target("attach/tracee"), &diag), 0);
	ck_assert_int_eq(usdt_find_sites(&binary, "shop", "guarded", &sites, &diag), 0);
	linked = sites.items[0].address;
	ck_assert_int_eq(usdt_relocate_sites(&binary, -1, &sites, &diag), -ENOTSUP);
	ck_assert_int_eq(usdt_relocate_sites(&binary, tracee->pid, &sites, &diag), 0);
	ck_assert_uint_eq(sites.items[0].address, start + linked);
	ck_assert_int_eq(usdt_relocate_sites(&binary, 0, &sites, &diag), -ESRCH);
}

KERNEL_TEST(test_an_address_is_bound_once_and_for_as_long_as_its_link)
{
	DIAG(diag);
	struct bpf_link *link = link_new(&diag);
	struct usdt_specs *specs;
	uint64_t address = 0x1234;
	int addresses, index;

	load_programs_of("usdt", "anywhere");
	addresses = bpf_object__find_map_fd_by_name(object, "__bpf_usdt_ip_to_spec_id");
	ck_assert_int_eq(usdt_specs_open(link, object, &specs, &diag), 0);
	ck_assert_int_eq(usdt_specs_bind_address(specs, address, 3, &diag), 0);
	ck_assert_int_eq(usdt_specs_bind_address(specs, address, 2, &diag), -EEXIST);
	ck_assert(bpf_map_lookup_elem(addresses, &address, &index) == 0 && index == 3);
	link_free(link);
	assert_fails(bpf_map_lookup_elem(addresses, &address, &index), ENOENT);
}
