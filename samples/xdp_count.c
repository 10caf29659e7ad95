/* SPDX-License-Identifier: BSD-2-Clause */
/* Counts the packets that an interface receives. Generic XDP works with any driver. */
#include <linux/if_link.h>
#include <net/if.h>
#include <unistd.h>

#include <bpf/libbpf.h>

#include "interrupt.h"
#include "xdp_count.skel.h"

static bool count(const struct xdp_count_bpf *object, int interface)
{
	int program = bpf_program__fd(object->progs.count_packet);

	if (bpf_xdp_attach(interface, program, XDP_FLAGS_SKB_MODE | XDP_FLAGS_UPDATE_IF_NOEXIST,
			   NULL))
		return false;
	run_until_interrupted();
	while (!interrupted)
		sleep(1);

	printf("%8s %10s\n", "PROTOCOL", "PACKETS");
	for (int protocol = 0; protocol < 256; protocol++)
		if (object->bss->packets[protocol])
			printf("%8d %10llu\n", protocol, object->bss->packets[protocol]);

	/* Unlike a link, this kind of attachment would outlive the process. */
	return bpf_xdp_detach(interface, XDP_FLAGS_SKB_MODE, NULL) == 0;
}

int main(int argc, char **argv)
{
	int interface = argc == 2 ? if_nametoindex(argv[1]) : 0;
	struct xdp_count_bpf *object;
	bool done;

	if (!interface) {
		fprintf(stderr, "usage: xdp_count INTERFACE, one that `ip link` lists\n");
		return 2;
	}
	object = xdp_count_bpf__open_and_load();
	done = object && count(object, interface);
	xdp_count_bpf__destroy(object);
	return !done;
}
