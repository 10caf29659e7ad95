/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * Attaches kprobes, uprobes and USDTs, by converting sites to the arguments that attach/ takes for
 * a perf event, a tracefs event or a multi link.
 */
#include "trace/kinds/breakpoints.h"

#include "attach/multi.h"

/*
 * A kernel site is given by address if that is known, because several functions can have the same
 * name, and a name costs the kernel a search.
 */
static struct probe_site for_kernel(const struct graft_site *site)
{
	struct probe_site result = { .offset = site->address,
				     .semaphore = site->semaphore,
				     .user = site->is_in_process,
				     .on_return = site_is_kretprobe(site) };

	if (site->is_in_process) {
		result.name = site->binary;
	} else if (!site->address) {
		result.name = site->symbol;
		result.offset = site->offset;
	}
	return result;
}

int breakpoint_attach(const struct attachment *work)
{
	struct probe_site site = for_kernel(attachment_site(work, 0));

	return attach_point_tersely(work->link, &work->how, &site, work->diag);
}

int breakpoints_attach_as_event(const struct attachment *work)
{
	auto_free struct probe_site *sites = calloc(work->count, sizeof(*sites));

	if (!sites)
		return diag_no_memory(work->diag);
	for (size_t i = 0; i < work->count; i++)
		sites[i] = for_kernel(attachment_site(work, i));
	return attach_points_as_event(work->link, &work->how, sites, work->count, work->refusals,
				      work->diag);
}

int breakpoints_attach_as_link(const struct attachment *work)
{
	const struct graft_site *first = attachment_site(work, 0);
	auto_free unsigned long *addresses = calloc(2 * work->count, sizeof(*addresses));
	auto_free __u64 *cookies = calloc(work->count, sizeof(*cookies));
	struct multi_attachment how = { work->how.prog_fd, work->count, cookies,
					.on_return = site_is_kretprobe(first) };
	struct uprobe_sites in_file = { first->binary, addresses, .pid = work->how.pid };

	if (!addresses || !cookies)
		return diag_no_memory(work->diag);
	for (size_t i = 0; i < work->count; i++) {
		addresses[i] = attachment_site(work, i)->address;
		addresses[work->count + i] = attachment_site(work, i)->semaphore;
		cookies[i] = work->chosen[i];
	}
	in_file.semaphores = addresses + work->count;
	return first->is_in_process
		       ? attach_uprobe_multi(work->link, &how, &in_file, work->diag)
		       : attach_kprobe_multi(work->link, &how, NULL, addresses, work->diag);
}
