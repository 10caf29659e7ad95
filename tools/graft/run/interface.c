/* SPDX-License-Identifier: BSD-2-Clause */
/* Attaches XDP and TC programs to the interface that --iface names. */
#include "run/interface.h"

#include <net/if.h>

#include <bpf/bpf.h>

#include "support/choices.h"
#include "support/messages.h"
#include "run/clsact.h"

struct network_hook {
	enum bpf_prog_type type;
	int fd; /* the link or, on a kernel without tcx, the claim on a classic filter */
	bool is_classic;
};

static int find_interface(const char *name)
{
	struct choices choices = { .wanted = name };
	int index = (int)if_nametoindex(name);
	struct if_nameindex *all;

	if (index)
		return index;
	all = checked(if_nameindex());
	for (const struct if_nameindex *interface = all; interface->if_name; interface++)
		choices_offer(&choices, interface->if_name);
	say_failure("--iface: there is no interface '%s'%s", name, choices_hint(&choices));
	if_freenameindex(all);
	return -1;
}

int check_interface(const struct run *run)
{
	const char *name = run->session.options->interface;
	struct bpf_program *program;

	if (!name)
		return 0;
	bpf_object__for_each_program(program, run->session.object)
		if (is_for_interface(program))
			return find_interface(name) < 0 ? -1 : 0;
	return fail("--iface %s: the object has no XDP or TC program; leave the option out", name);
}

static int attach_xdp(const struct options *options, const struct bpf_program *program, int index,
		      struct network_hook *hook)
{
	LIBBPF_OPTS(bpf_link_create_opts, link_options, .flags = options->xdp_flags);
	const char *fix = "";

	hook->fd = bpf_link_create(bpf_program__fd(program), index, BPF_XDP, &link_options);
	if (hook->fd >= 0)
		return 1;
	if (errno == EBUSY || errno == EEXIST)
		fix = "; it has an XDP program already, which 'ip link' shows";
	else if (errno == EOPNOTSUPP || errno == EINVAL || errno == ERANGE)
		fix = "; if its driver cannot run XDP, use --xdp-mode generic";
	return fail("cannot attach '%s' to %s: %m%s", bpf_program__name(program),
		    options->interface, fix);
}

static int attach_tc(const struct bpf_program *program, int index, struct network_hook *hook)
{
	bool egress = bpf_program__expected_attach_type(program) == BPF_TCX_EGRESS;

	hook->fd = bpf_link_create(bpf_program__fd(program), index,
				   egress ? BPF_TCX_EGRESS : BPF_TCX_INGRESS, NULL);
	if (hook->fd >= 0)
		return 1;
	hook->is_classic = true;
	hook->fd = clsact_attach(index, egress ? BPF_TC_EGRESS : BPF_TC_INGRESS,
				 bpf_program__fd(program));
	return hook->fd < 0 ? -1 : 1;
}

static bool has_xdp_hook(const struct run *run)
{
	vector_for_each(hook, &run->hooks)
		if ((*hook)->type == BPF_PROG_TYPE_XDP)
			return true;
	return false;
}

int attach_to_interface(struct run *run, const struct bpf_program *program)
{
	const struct options *options = run->session.options;
	bool is_xdp = bpf_program__type(program) == BPF_PROG_TYPE_XDP;
	struct network_hook *hook;
	int index;

	/* A program for a devmap or a cpumap is not attached to an interface. */
	if (is_xdp && bpf_program__expected_attach_type(program) != BPF_XDP)
		return 0;
	if (!options->interface || (is_xdp && has_xdp_hook(run))) {
		notice("'%s' is not attached: %s", bpf_program__name(program),
		       options->interface ? "an interface takes one XDP program"
					  : "name an interface for it with --iface");
		return 0;
	}
	index = find_interface(options->interface);
	if (index < 0)
		return -1;
	hook = checked(calloc(1, sizeof(*hook)));
	hook->type = bpf_program__type(program);
	append(&run->hooks, hook);
	return is_xdp ? attach_xdp(options, program, index, hook) : attach_tc(program, index, hook);
}

void detach_from_interface(struct run *run)
{
	bool has_filters = false;

	vector_for_each(hook, &run->hooks) {
		has_filters |= (*hook)->is_classic;
		close_fd(&(*hook)->fd);
		free(*hook);
	}
	vector_free(&run->hooks);
	if (has_filters)
		clsact_remove_abandoned();
}
