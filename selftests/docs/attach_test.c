/* SPDX-License-Identifier: BSD-2-Clause */
/* The program and the messages of docs/sections.md. */
#include <bpf/graft.h>
#include <fcntl.h>
#include <net/if.h>

#include "docs/example.h"
#include "support/objects.h"

KERNEL_TEST(test_a_program_attaches_to_what_its_section_names)
{
	struct bpf_object *object = loaded_fixture("docs/hooks");
	volatile long *writes = bpf_map__initial_value(map_in(object, ".bss"), NULL);
	struct bpf_link *link = bpf_program__attach(program_in(object, "count_writes"));
	int fd = open("/dev/null", O_WRONLY);

	ck_assert_ptr_nonnull(link);
	for (int i = 0; i < 100; i++)
		ck_assert_int_eq(write(fd, "", 1), 1);
	ck_assert_int_ge(*writes, 100);
	bpf_link__destroy(link);
	close(fd);
}

KERNEL_TEST(test_attaching_fails_in_the_words_of_the_page)
{
	struct bpf_object *object = loaded_fixture("docs/hooks");
	struct bpf_program *count = program_in(object, "count");

	assert_fails_null(bpf_program__attach_kprobe(count, false, "vfs_wirte"), ENOENT);
	assert_text(graft_last_error(), example_message("attach.messages", 0));
	assert_fails_null(bpf_program__attach_kprobe(count, false, "nft_do_chain"), ENOENT);
	assert_text(graft_last_error(), example_message("attach.messages", 1));
	if (!strstr(example_message("attach.messages", 2), this_kernel()))
		return;
	assert_fails_null(
		bpf_program__attach_tcx(program_in(object, "drop"), if_nametoindex("lo"), NULL),
		EINVAL);
	assert_text(graft_last_error(), example_message("attach.messages", 2));
}
