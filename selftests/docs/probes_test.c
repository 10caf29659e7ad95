/* SPDX-License-Identifier: BSD-2-Clause */
/* The handlers of README.md and docs/probes.md see the values that they name. */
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

KERNEL_TEST(test_the_handlers_get_the_offset_of_a_seek)
{
	LIBBPF_OPTS(graft_probe_opts, options, .samples = true, .buffer_size = 4096);
	struct bpf_object *object = opened_fixture("docs/seeks", NULL);
	int fd = open("/dev/null", O_RDONLY), samples = 0;
	struct bpf_link *page, *readme;
	struct ring_buffer *ring;

	ck_assert_int_eq(graft_object__set_probe_opts(object, &options), 0);
	ck_assert_int_eq(bpf_object__load(object), 0);
	ring = ring_buffer__new(graft_object__sample_fd(object), count_sample, &samples, NULL);
	page = bpf_program__attach(program_in(object, "on_seek"));
	readme = bpf_program__attach(program_in(object, "on_readme_seek"));
	ck_assert(ring && page && readme);

	lseek(fd, 4096, SEEK_SET);
	lseek(fd, 4097, SEEK_SET);
	ring_buffer__consume(ring);
	ck_assert_int_eq(samples, 1);
	ck_assert_int_eq(*(long *)bpf_map__initial_value(map_in(object, ".bss"), NULL), 4097);

	bpf_link__destroy(readme);
	bpf_link__destroy(page);
	ring_buffer__free(ring);
	close(fd);
}
