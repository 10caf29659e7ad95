/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * Attaches a program to a USDT probe. The probe has one or more sites in a file (usdt_sites.h), and
 * each gets a uprobe. Each site also gets a spec (usdt_specs.h), which tells bpf_usdt_arg() where
 * the arguments are. Sites with the same argument text share a spec.
 */
#include "attach/hooks.h"
#include "attach/kinds.h"
#include "attach/multi.h"
#include "attach/perf.h"
#include "attach/usdt_globals.h"
#include "attach/usdt_pager.h"
#include "attach/usdt_semaphores.h"
#include "attach/usdt_specs.h"
#include "base/options.h"
#include "base/text.h"
#include "insn/calls.h"
#include "kernel/privileges.h"
#include "object/object.h"

struct usdt_attachment {
	struct bpf_link *link;
	const struct bpf_program *prog;
	struct usdt_name probe;
	pid_t pid;
	uint64_t user_cookie;
	struct diag *diag;

	struct binary binary;
	usdt_site_list sites;
	struct usdt_globals globals;
	struct usdt_specs *specs; /* owned by the link */
	struct name_table specs_by_text;
	VECTOR(__u64) cookies; /* one for each site */
	struct usdt_pager pager;
};

static void usdt_attachment_release(struct usdt_attachment *usdt)
{
	usdt_pager_release(&usdt->pager);
	vector_free(&usdt->cookies);
	name_table_free(&usdt->specs_by_text);
	usdt_globals_release(&usdt->globals);
	vector_free(&usdt->sites);
	binary_close(&usdt->binary);
}

static int has(const struct usdt_attachment *usdt, enum kernel_feature feature)
{
	return kernel_check(&usdt->prog->object->features, feature, usdt->diag);
}

/*
 * A site may have a long NOP right after its one-byte NOP. A kernel with the uprobe system call can
 * replace the long one with a call, which is faster than a trap, so the probe is moved there.
 */
static int prefer_long_nops(struct usdt_attachment *usdt)
{
	vector_for_each(site, &usdt->sites) {
		int faster = usdt_site_has_long_nop(&usdt->binary, site)
				     ? has(usdt, FEATURE_UPROBE_SYSCALL)
				     : 0;

		if (faster < 0)
			return faster;
		site->address += faster;
		site->offset += faster;
	}
	return 0;
}

/* Whether the call takes the value of this argument, and would not notice that it is unreadable. */
static bool trusts_argument(const struct bpf_program *prog, struct call_site call, size_t argument)
{
	const struct placement *placement = linked_placement_at(
		&prog->variants.items[0].code, call.at + 1 + call.insns[call.at].imm);
	const char *callee = prog->object->description.functions.items[placement->function].name;
	uint64_t wanted;

	if (!text_equal(callee, "__bpf_usdt_value") &&
	    !(text_equal(callee, "bpf_usdt_arg") && call_result_is_ignored(call)))
		return false;
	return !call_argument_is_constant(call, BPF_REG_2, &wanted) || wanted == argument;
}

static bool relies_on_argument(const struct bpf_program *prog, size_t argument)
{
	struct call_site call = { bpf_program__insns(prog), bpf_program__insn_cnt(prog), 0 };

	for (; call.at < call.count; call.at++)
		if (insn_is_subprogram_call(&call.insns[call.at]) &&
		    trusts_argument(prog, call, argument))
			return true;
	return false;
}

static int refuse_argument(const struct usdt_attachment *usdt, size_t index, const char *obstacle)
{
	diag_fail(usdt->diag, -EINVAL, "cannot read argument %zu (from 0): %s", index, obstacle);
	return diag_hint(usdt->diag, "leave it unused, or call bpf_usdt_arg() and test its result");
}

/*
 * Before Linux 6.0 nothing can wait for a page. That of a global is often absent, so a global is
 * refused there. Other memory is read as libbpf reads it, since most real probes have some.
 */
static int page_in(struct usdt_attachment *usdt, uint32_t spec,
		   const struct usdt_arguments *arguments, size_t index)
{
	const struct usdt_argument *argument = &arguments->items[index];
	int can_sleep = has(usdt, FEATURE_SLEEPABLE_UPROBES);

	if (can_sleep > 0)
		return usdt_pager_add(&usdt->pager, spec, argument) ? diag_no_memory(usdt->diag)
								    : 0;
	if (can_sleep < 0 || !argument->reference)
		return can_sleep;
	return refuse_argument(usdt, index,
			       "it is a global variable, and waiting for its page takes Linux 6.0");
}

/* An argument that cannot be read comes out as 0, which the program must not take for its value. */
static int secure_arguments(struct usdt_attachment *usdt, uint32_t spec,
			    const struct usdt_arguments *arguments)
{
	for (size_t i = 0; i < arguments->count; i++) {
		const char *obstacle = usdt_spec_obstacle(&arguments->items[i]);

		if ((!obstacle && !usdt_is_in_memory(&arguments->items[i])) ||
		    !relies_on_argument(usdt->prog, i))
			continue;
		if (obstacle ? refuse_argument(usdt, i, obstacle)
			     : page_in(usdt, spec, arguments, i))
			return usdt->diag->code;
	}
	return 0;
}

/* A global is read relative to the site's own address, so such a spec cannot be shared. */
static bool depend_on_site(const struct usdt_arguments *arguments)
{
	for (size_t i = 0; i < arguments->count; i++)
		if (arguments->items[i].reference)
			return true;
	return false;
}

/* Returns the index of the site's spec, and stores the spec if it is new. */
static int spec_for(struct usdt_attachment *usdt, const struct usdt_site *site)
{
	const uint32_t *known = name_table_find(&usdt->specs_by_text, site->arguments);
	struct usdt_arguments arguments;
	int index;

	if (known)
		return (int)*known;
	if (usdt_site_arguments(&usdt->globals, site, &arguments, usdt->diag))
		return usdt->diag->code;
	index = usdt_specs_add(usdt->specs, &arguments, usdt->user_cookie, usdt->diag);
	if (index < 0 || secure_arguments(usdt, index, &arguments))
		return usdt->diag->code;
	if (!depend_on_site(&arguments) &&
	    name_table_add(&usdt->specs_by_text, site->arguments, index))
		return diag_no_memory(usdt->diag);
	return index;
}

/*
 * Stores all specs before any site is attached, so that the first hit finds its spec. The program
 * gets the spec's index from the BPF cookie, or by the site's address if the kernel has no cookies.
 */
static int store_specs(struct usdt_attachment *usdt)
{
	int has_cookies = has(usdt, FEATURE_COOKIE);
	struct diag *diag = usdt->diag;

	if (has_cookies < 0 ||
	    (!has_cookies && usdt_relocate_sites(&usdt->binary, usdt->pid, &usdt->sites, diag)))
		return diag->code;
	vector_for_each(site, &usdt->sites) {
		int index = spec_for(usdt, site);

		if (index < 0 || (!has_cookies &&
				  usdt_specs_bind_address(usdt->specs, site->address, index, diag)))
			return diag->code;
		if (vector_push(&usdt->cookies, has_cookies ? index : 0))
			return diag_no_memory(diag);
	}
	return 0;
}

static int secure_semaphores(const struct usdt_attachment *usdt)
{
	struct perf_attachment how = perf_attachment_for(usdt->prog, 0);

	how.pid = usdt->pid;
	return usdt_secure_semaphores(usdt->link, how, usdt->pid, &usdt->binary, &usdt->sites,
				      usdt->diag);
}

static int attach_together(const struct usdt_attachment *usdt, struct bpf_link *link, int prog_fd)
{
	size_t count = usdt->sites.count;
	auto_free unsigned long *offsets = calloc(2 * count, sizeof(*offsets));
	struct multi_attachment how = { .prog_fd = prog_fd,
					.count = count,
					.cookies = usdt->cookies.items };
	struct uprobe_sites places = { .path = usdt->binary.location.path, .pid = usdt->pid };

	if (!offsets)
		return diag_no_memory(usdt->diag);
	for (size_t i = 0; i < count; i++) {
		offsets[i] = usdt->sites.items[i].offset;
		offsets[count + i] = usdt->sites.items[i].semaphore;
	}
	places.offsets = offsets;
	places.semaphores = offsets + count;
	return attach_uprobe_multi(link, &how, &places, usdt->diag);
}

static int attach_one_by_one(const struct usdt_attachment *usdt, struct bpf_link *link, int prog_fd)
{
	for (size_t i = 0; i < usdt->sites.count; i++) {
		struct perf_attachment how =
			perf_attachment_for(usdt->prog, usdt->cookies.items[i]);
		struct probe_site point = { .name = usdt->binary.location.path,
					    .offset = usdt->sites.items[i].offset,
					    .semaphore = usdt->sites.items[i].semaphore,
					    .user = true };

		how.pid = usdt->pid;
		how.prog_fd = prog_fd;
		if (attach_point(link, &how, &point, usdt->diag))
			return usdt->diag->code;
	}
	return 0;
}

static int attach_sites(const struct usdt_attachment *usdt, struct bpf_link *link, int prog_fd)
{
	/* The loader chose this attach type if the kernel has multi-uprobe links. */
	return usdt->prog->expected_attach_type == BPF_TRACE_UPROBE_MULTI
		       ? attach_together(usdt, link, prog_fd)
		       : attach_one_by_one(usdt, link, prog_fd);
}

static void keep_paged_sites(struct usdt_attachment *usdt)
{
	size_t count = 0;

	for (size_t i = 0; i < usdt->sites.count; i++) {
		usdt->sites.items[count] = usdt->sites.items[i];
		usdt->cookies.items[count] = usdt->cookies.items[i];
		count += usdt_pager_serves(&usdt->pager, usdt->cookies.items[i]);
	}
	usdt->sites.count = usdt->cookies.count = count;
}

/* This comes last, because the kernel runs the newest program of a site first. */
static int attach_pager(struct usdt_attachment *usdt)
{
	auto_close int pager = -1;

	if (!usdt->pager.specs.count)
		return 0;
	pager = usdt_pager_load(&usdt->pager, usdt->prog->expected_attach_type,
				usdt->prog->object->features.token_fd);
	if (pager < 0) {
		diag_system(usdt->diag, pager, "cannot load the program that pages arguments in");
		return diag_privileges(usdt->diag, privileges_for_program(BPF_PROG_TYPE_KPROBE));
	}
	keep_paged_sites(usdt);
	if (!link_helpers(usdt->link, "pages its arguments in", usdt->diag))
		return usdt->diag->code;
	return attach_sites(usdt, usdt->link->helpers, pager);
}

int attach_usdt(struct bpf_link *link, const struct bpf_program *prog, struct user_target target,
		struct usdt_name probe, const struct bpf_usdt_opts *opts, struct diag *diag)
{
	scoped(usdt_attachment_release) struct usdt_attachment usdt = { .link = link,
									.prog = prog,
									.probe = probe,
									.globals.binary =
										&usdt.binary,
									.pid = target.pid,
									.diag = diag };
	struct bpf_usdt_opts options;
	int err;

	if (options_read(&options, opts, usdt_cookie, diag))
		return diag->code;
	if (!target.path || !probe.provider || !probe.name)
		return diag_fail(diag, -EINVAL,
				 "cannot attach: give a path, a provider and a name");
	usdt.user_cookie = options.usdt_cookie;
	if (usdt_specs_open(link, prog->object, &usdt.specs, diag))
		return diag->code;
	err = binary_locate_in_process(&usdt.binary.location, target.path, target.pid, diag)
		      ?: binary_open_located(&usdt.binary, diag);
	if (err)
		return err == -LIBBPF_ERRNO__FORMAT ? diag_recode(diag, -EBADF) : err;
	if (usdt_find_sites(&usdt.binary, probe.provider, probe.name, &usdt.sites, diag) ||
	    prefer_long_nops(&usdt) || store_specs(&usdt) || secure_semaphores(&usdt) ||
	    elf_file_check(&usdt.binary.elf, diag))
		return diag_within(diag, "USDT '%s:%s' in '%s'", probe.provider, probe.name,
				   usdt.binary.location.name);
	err = attach_sites(&usdt, link, program_fd(prog));
	return hook_blame_program(HOOK_USDT, prog, err, diag) ?: attach_pager(&usdt);
}

struct bpf_link *bpf_program__attach_usdt(const struct bpf_program *prog, pid_t pid,
					  const char *binary_path, const char *usdt_provider,
					  const char *usdt_name, const struct bpf_usdt_opts *opts)
{
	struct usdt_name probe = { usdt_provider, usdt_name };
	struct user_target target = { binary_path, pid };

	return NEW_LINK(attach_usdt, prog, target, probe, opts);
}
