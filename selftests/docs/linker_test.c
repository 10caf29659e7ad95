/* SPDX-License-Identifier: BSD-2-Clause */
/* The code and the message of docs/linker.md. */
#include <bpf/graft.h>

#include "docs/example.h"
#include "support/objects.h"

static int link_with(const char *second)
{
	const char *inputs[] = { "a.o", "b.o" };
	int count = 2;

	ck_assert_int_eq(chdir(temp_folder()), 0);
	shell("cp '%s' a.o && cp '%s' b.o", fixture("docs/config"), fixture(second));
#include "docs/examples/link.inc"
	return err;
}

TEST(test_the_linker_joins_two_objects)
{
	struct bpf_object *object;

	ck_assert_int_eq(link_with("docs/config.user"), 0);
	object = bpf_object__open("all.bpf.o");
	ck_assert_ptr_nonnull(bpf_object__find_program_by_name(object, "get_limit"));
	ck_assert_uint_eq(bpf_map__value_size(map_in(object, ".data")), 8);
	bpf_object__close(object);
}

TEST(test_a_disagreement_is_explained_as_on_the_page)
{
	ck_assert_int_eq(link_with("docs/config.other"), -EINVAL);
	assert_text(graft_last_error(), example_message("linker.messages", 0));
}
