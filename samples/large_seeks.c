/* SPDX-License-Identifier: BSD-2-Clause */
/* Prints the seeks on /dev/null and its kin that go beyond a threshold, while a command runs. */
#include <stdio.h>
#include <stdlib.h>

#include <bpf/graft.h>

#include "large_seeks.skel.h"

static int print_sample(void *object, void *record, size_t size)
{
	LIBBPF_OPTS(graft_sample, sample);
	int err = graft_object__decode_sample(object, record, size, &sample);

	if (!err)
		printf("%s seeks in %s: offset %lld, whence %lld\n", sample.comm,
		       (const char *)sample.data[2], (long long)sample.numbers[0],
		       (long long)sample.numbers[1]);
	return err;
}

/* When a call fails, the library has already said why. */
static bool watch(struct large_seeks_bpf *object, const char *command)
{
	LIBBPF_OPTS(graft_probe_opts, options, .samples = true);
	struct ring_buffer *samples;
	bool done;

	if (graft_object__set_probe_opts(object->obj, &options) || large_seeks_bpf__load(object) ||
	    large_seeks_bpf__attach(object))
		return false;
	samples = ring_buffer__new(graft_object__sample_fd(object->obj), print_sample, object->obj,
				   NULL);
	done = samples && system(command) >= 0 && ring_buffer__consume(samples) >= 0;
	ring_buffer__free(samples);
	return done;
}

int main(int argc, char **argv)
{
	struct large_seeks_bpf *object;
	bool done;

	if (argc != 3) {
		fprintf(stderr, "usage: large_seeks THRESHOLD 'COMMAND'\n");
		return 2;
	}
	object = large_seeks_bpf__open();
	if (!object)
		return 1;
	object->rodata->threshold = atol(argv[1]);
	done = watch(object, argv[2]);
	large_seeks_bpf__destroy(object);
	return !done;
}
