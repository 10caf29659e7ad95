/* SPDX-License-Identifier: BSD-2-Clause */
/* The handler of docs/probes.md sees the values that it names. */
#include <bpf/graft.h>
#include <fcntl.h>

#include "docs/example.h"
#include "support/objects.h"

static int count_sample(void *count, void *record __attribute__((unused)),
			size_t size __attribute__((unused)))
{
	++*(int *)count;
	return 0;
}

KERNEL_TEST(test_the_handler_gets_the_offset_of_a_seek)
{
	LIBBPF_OPTS(graft_probe_opts, options, .samples = true, .buffer_size = 4096);
	struct bpf_object *object = opened_fixture("docs/seeks", NULL);
	int fd = open("/dev/null", O_RDONLY), samples = 0;
	struct bpf_link *link;
	struct ring_buffer *ring;

	ck_assert_int_eq(graft_object__set_probe_opts(object, &options), 0);
	ck_assert_int_eq(bpf_object__load(object), 0);
	ring = ring_buffer__new(graft_object__sample_fd(object), count_sample, &samples, NULL);
	link = bpf_program__attach(program_in(object, "on_seek"));
	ck_assert(ring && link);

	lseek(fd, 4096, SEEK_SET);
	lseek(fd, 4097, SEEK_SET);
	ring_buffer__consume(ring);
	ck_assert_int_eq(samples, 1);

	bpf_link__destroy(link);
	ring_buffer__free(ring);
	close(fd);
}
