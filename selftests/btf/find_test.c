/* SPDX-License-Identifier: BSD-2-Clause */
/* Lookups by name, on each of their paths, and reading the kernel's BTF. */
#include <pthread.h>
#include <sys/utsname.h>

#include "base/arena.h"
#include "btf/edit.h"
#include "btf/find.h"
#include "btf/open.h"
#include "listing.h"

#define STRUCTS BTF_KINDS(BTF_KIND_STRUCT)

enum { FILLERS = 600 };

/* In order of name. After the fillers come IDs 601 and up. */
static struct btf *sorted_types(void)
{
	static const char *const names[] = { "a",     "a___1",	   "sock",	   "sock",
					     "sock_", "sock____x", "sock___a___b", "sock___old",
					     "socket" };
	struct btf *btf = empty_btf(NULL);

	for (int i = 0; i < FILLERS; i++)
		btf__add_struct(btf, formatted("F%03d", i), 0);
	for (size_t i = 0; i < ARRAY_SIZE(names); i++)
		(i == 2 ? btf__add_union : btf__add_struct)(btf, names[i], 0);
	return btf;
}

static struct btf *as_kernel(const struct btf *btf)
{
	uint32_t size;
	const void *data = raw_copy(btf, &size);

	redirect_path("/sys/kernel/btf/vmlinux", temp_file("vmlinux", data, size));
	return kept(btf__load_vmlinux_btf());
}

static void assert_answers(const struct btf *btf)
{
	struct btf_query queries[] = {
		{ .name = "sock", .kinds = STRUCTS },
		{ .name = "sock", .kinds = BTF_ANY_KIND },
		{ .name = "sock___new", .kinds = STRUCTS, .any_flavour = true },
		{ .name = "sock", .kinds = STRUCTS, .any_flavour = true },
		{ .name = "sock___old", .kinds = STRUCTS },
		{ .name = "sock___a___c", .kinds = STRUCTS, .any_flavour = true },
		{ .name = "a", .kinds = STRUCTS, .any_flavour = true },
		{ .name = "soc", .kinds = STRUCTS, .any_flavour = true },
		{ .name = "zebra", .kinds = STRUCTS },
		{ .name = "sock" },
	};
	scoped(arena_free) struct arena arena = {};
	const char *text = "";

	ck_assert_int_eq(btf_find_all(btf, queries, ARRAY_SIZE(queries), &arena), 0);
	for (size_t i = 0; i < ARRAY_SIZE(queries); i++) {
		for (uint32_t match = 0; match < queries[i].count; match++)
			text = formatted("%s %u", text, queries[i].ids[match]);
		text = formatted("%s;", text);
	}
	assert_text(text, " 604; 603 604; 604 608; 604 608; 608; 607; 601 602;;;;");

	for (int i = 0; i < FILLERS; i++)
		ck_assert_int_eq(btf__find_by_name(btf, formatted("F%03d", i)), i + 1);
	ck_assert_int_eq(btf__find_by_name(btf, "sock"), 603);
	ck_assert_int_eq(btf__find_by_name_kind(btf, "sock", BTF_KIND_STRUCT), 604);
	assert_fails(btf__find_by_name_kind(btf, "sock", BTF_KIND_ENUM), ENOENT);
	assert_fails(btf__find_by_name_kind(btf, "sock", 32 + BTF_KIND_STRUCT), ENOENT);
	assert_fails(btf__find_by_name(btf, "zebra"), ENOENT);
	assert_no_warning();
}

TEST(test_scans_and_indexes_find_every_match)
{
	assert_answers(sorted_types());
}

TEST(test_bisection_finds_the_same)
{
	struct btf *btf = as_kernel(sorted_types());

	ck_assert(btf->sorted && btf->image.mapped);
	assert_answers(btf);
}

TEST(test_mapped_btf_is_copied_when_it_changes)
{
	struct btf *btf = as_kernel(sorted_types());

	ck_assert_int_eq(add_wrapper(btf, "A", 1), 610);
	btf_edit(btf, 1)->size = 4;
	ck_assert_int_eq(btf__find_by_name(btf, "A"), 610);
	assert_answers(btf);
	ck_assert_uint_eq(btf__type_by_id(kept(btf__load_vmlinux_btf()), 1)->size, 0);
	ck_assert(!as_kernel(empty_btf(NULL))->sorted);
}

TEST(test_a_flavour_needs_other_characters_around_its_mark)
{
	ck_assert_uint_eq(btf_essential_length("a___b"), 1);
	ck_assert_uint_eq(btf_essential_length("a___b___c"), 5);
	ck_assert_uint_eq(btf_essential_length("___a"), 4);
	ck_assert_uint_eq(btf_essential_length("a___"), 4);
	ck_assert_uint_eq(btf_essential_length("a____b"), 6);
}

TEST(test_the_index_keeps_up_with_changes)
{
	struct btf *btf = sorted_types();

	for (int i = 0; i < 3000; i++) {
		int id = btf__add_struct(btf, formatted("new%d", i), 0);

		ck_assert_int_eq(btf_find(btf, formatted("new%d", i), STRUCTS), id);
	}
	((struct btf_type *)btf__type_by_id(btf, 1))->name_off = btf__add_str(btf, "by_client");
	ck_assert_int_eq(btf__find_by_name(btf, "by_client"), 1);
	assert_fails(btf__find_by_name(btf, "F000"), ENOENT);
}

TEST(test_the_base_is_searched_first)
{
	struct btf *split = empty_btf(sorted_types());

	btf__add_struct(split, "socket", 0);
	ck_assert_int_eq(btf__find_by_name(split, "socket"), 609);
	ck_assert_int_eq(btf__find_by_name(split, "void"), 0);
	ck_assert_int_eq(btf__find_by_name_kind(split, "socket", BTF_KIND_UNKN), 0);
}

TEST(test_the_nearest_name_is_suggested)
{
	struct suggestion suggestion = suggestion_for("ockett");

	btf_suggest(sorted_types(), STRUCTS, "s", &suggestion);
	assert_text(suggestion.best, "ocket");
}

static void *search_repeatedly(void *btf)
{
	for (int i = 0; i < 100; i++) {
		if (btf__find_by_name(btf, "socket") != 609 || btf__find_str(btf, "F001") != 6)
			return NULL;
	}
	return btf;
}

TEST(test_threads_may_search_one_handle)
{
	struct btf *btf = reparsed(sorted_types());
	pthread_t threads[4];
	void *result;

	for (size_t i = 0; i < ARRAY_SIZE(threads); i++)
		ck_assert_int_eq(pthread_create(&threads[i], NULL, search_repeatedly, btf), 0);
	for (size_t i = 0; i < ARRAY_SIZE(threads); i++) {
		pthread_join(threads[i], &result);
		ck_assert_ptr_eq(result, btf);
	}
}

TEST(test_an_installed_image_stands_in_for_sysfs)
{
	struct utsname system;

	uname(&system);
	answer_call("open", -ENOENT);
	assert_fails_null(btf__load_vmlinux_btf(), ESRCH);
	assert_warning("CONFIG_DEBUG_INFO_BTF", system.release);

	stop_intercepting();
	redirect_path("/sys/kernel/btf/vmlinux", temp_path("absent"));
	redirect_path(formatted("/boot/vmlinux-%s", system.release), temp_text("junk", "junk"));
	redirect_path(formatted("/lib/modules/%s/vmlinux-%s", system.release, system.release),
		      fixture("btf/records"));
	ck_assert_int_gt(btf__find_by_name(kept(btf__load_vmlinux_btf()), "packet"), 0);
	assert_no_warning();
}

TEST(test_a_module_is_read_on_top_of_vmlinux)
{
	struct btf *vmlinux = sorted_types(), *module = empty_btf(vmlinux);
	const void *data;
	uint32_t size;

	add_wrapper(module, "private", 604);
	data = raw_copy(module, &size);
	temp_file("btf/driver", data, size);
	redirect_path("/sys/kernel/btf", temp_path("btf"));
	assert_same_bytes(kept(btf__load_module_btf("driver", vmlinux)), module);
	assert_fails_null(btf__load_module_btf("absent", vmlinux), ENOENT);
	assert_logged("module 'absent'");
}

KERNEL_TEST(test_the_running_kernel_describes_itself)
{
	struct btf *btf = kept(btf__load_vmlinux_btf());
	int id = btf__find_by_name_kind(btf, "list_head", BTF_KIND_STRUCT);

	ck_assert_uint_eq(btf__pointer_size(btf), sizeof(long));
	ck_assert_int_eq(btf__resolve_size(btf, id), 2 * sizeof(long));
	if (!kernel_at_least(5, 11))
		return;
	shell("modprobe veth");
	btf = kept(btf__load_module_btf("veth", btf));
	ck_assert_int_ge(btf__find_by_name(btf, "veth_priv"), btf->first_id);
}
