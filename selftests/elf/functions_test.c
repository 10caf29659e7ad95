/* SPDX-License-Identifier: BSD-2-Clause */
/* Finding functions in programs and libraries, in their debug files and in archives. */
#include <bpf/libbpf.h>

#include "elf/functions.h"
#include "elf/zip.h"
#include "harness/test.h"
#include "elf/lookups.h"

static struct diag diag;

static const char *library(void)
{
	return target("elf/libmarked.so");
}

/* The label that the file holds where the function is found. */
static const char *label_of(const char *path, const char *name)
{
	uint64_t offset = 0;

	ck_assert_msg(find_offset(path, name, &offset, &diag) == 0, "%s", text_of(&diag));
	return contents_of(formatted("%.*s", (int)strcspn(path, "!"), path), NULL) + offset;
}

static const char *refusal(const char *path, const char *name, int code)
{
	uint64_t offset;

	ck_assert_int_eq(find_offset(path, name, &offset, &diag), -code);
	return text_of(&diag);
}

/* A stripped copy in the test's folder, linked to the debug file DEBUG/libmarked.debug. */
static const char *stripped(const char *original, const char *debug)
{
	shell("cd %s && mkdir -p %s && objcopy --only-keep-debug %s %s/libmarked.debug && "
	      "objcopy -S --add-gnu-debuglink=%s/libmarked.debug %s stripped.so",
	      temp_folder(), debug, original, debug, debug, original);
	return temp_path("stripped.so");
}

TEST(test_a_function_is_found_at_its_file_offset)
{
	assert_text(label_of(library(), "exported"), "exported");
	assert_text(label_of(library(), "private"), "private");
	assert_text(label_of(library(), "reduced.isra.0"), "reduced.isra.0");
}

TEST(test_a_name_with_several_versions_means_the_default)
{
	assert_text(label_of(library(), "evolved"), "evolved_2");
	assert_text(label_of(library(), "evolved@V1"), "evolved_1");
	assert_text(label_of(library(), "evolved@V2"), "evolved_2");
	assert_text(label_of(library(), "evolved@@V2"), "evolved_2");
	assert_contains(refusal(library(), "evolved@V3", ENOENT), "did you mean 'evolved@V2'?");
}

TEST(test_a_list_keeps_its_order_and_may_repeat_names)
{
	const char *names[] = { "private", "evolved@V1", "evolved", "private" };
	const char *labels[] = { "private", "evolved_1", "evolved_2", "private" };
	scoped(binary_close) struct binary binary = {};
	uint64_t offsets[4];

	ck_assert_int_eq(binary_open(&binary, library(), &diag), 0);
	ck_assert_int_eq(binary_find_functions(&binary, names, 4, -1, offsets, &diag), 0);
	for (size_t i = 0; i < 4; i++)
		assert_text((const char *)binary.elf.memory + offsets[i], labels[i]);
}

TEST(test_strong_beats_weak_and_two_strong_ones_clash)
{
	const char *copy = temp_path("copy.so");

	shell("objcopy --add-symbol private=.text:0,function,weak %s %s", library(), copy);
	assert_text(label_of(copy, "private"), "private");
	shell("objcopy --add-symbol private=.text:0,function,local %s %s", library(), copy);
	assert_contains(refusal(copy, "private", LIBBPF_ERRNO__FORMAT),
			"several functions have that name, at offsets 0x");
}

TEST(test_a_pattern_finds_each_place_once)
{
	scoped(binary_close) struct binary binary = {};
	auto_vector offset_list offsets = {};

	ck_assert_int_eq(binary_open(&binary, library(), &diag), 0);
	ck_assert_int_eq(binary_match_functions(&binary, "ex?orted*", &offsets, &diag), 0);
	ck_assert_uint_eq(offsets.count, 2);
	assert_text((const char *)binary.elf.memory + offsets.items[0], "exported");
	assert_text((const char *)binary.elf.memory + offsets.items[1], "exported_too");

	offsets.count = 0;
	ck_assert_int_eq(binary_match_functions(&binary, "nothing*", &offsets, &diag), -ENOENT);
	assert_contains(text_of(&diag), "no function matches");
	ck_assert_int_eq(binary_match_functions(&binary, "choose?", &offsets, &diag), -ENOENT);
	assert_contains(text_of(&diag), "'chooser' in");
	ck_assert_int_eq(binary_match_functions(&binary, "*r", &offsets, &diag), -ENOENT);
	ck_assert_int_eq(binary_match_functions(&binary, "*o*", &offsets, &diag), 0);
	assert_warning("leaves out 'chooser'", "IFUNC");
}

TEST(test_a_pattern_follows_indirect_functions_as_their_names_do)
{
	scoped(binary_close) struct binary binary = {};
	auto_vector offset_list offsets = {};
	uint64_t offset = 0;

	if (is_emulated())
		skip_test("the libraries are this machine's");
	ck_assert_int_eq(find_offset("libc.so.6", "memchr", &offset, &diag), 0);
	clear_log();
	ck_assert_int_eq(binary_open(&binary, "libc.so.6", &diag), 0);
	ck_assert_int_eq(binary_match_functions(&binary, "mem*chr", &offsets, &diag), 0);
	ck_assert_uint_eq(offsets.count, 2); /* memchr and memrchr */
	ck_assert(offsets.items[0] == offset || offsets.items[1] == offset);
	assert_warning("is an indirect function (IFUNC)");
}

TEST(test_a_missing_function_is_explained)
{
	assert_contains(refusal(library(), "exproted", ENOENT), "did you mean 'exported'?");
	assert_contains(refusal(library(), "reduced", ENOENT), "only the clone 'reduced.isra.0'");
	assert_contains(refusal(library(), "area", ENOENT), "did you mean '_ZN5shape4areaEv'?");
	assert_contains(refusal(library(), "table", ENOENT), "not a function");
	assert_contains(refusal(library(), "imported", ENOENT), "the library that defines it");
	assert_contains(refusal(library(), "private@V1", ENOENT), "has no versions");
}

TEST(test_an_indirect_function_of_a_file_that_is_not_loaded_is_refused)
{
	assert_contains(refusal(library(), "chooser", ENOENT), "indirect function (IFUNC)");
}

TEST(test_a_stripped_file_uses_its_debug_link)
{
	const char *anonymous = target("elf/libmarked.anonymous.so");

	assert_text(label_of(stripped(library(), ".debug"), "private"), "private");
	shell("rm -r %s", temp_path(".debug"));
	assert_contains(refusal(temp_path("stripped.so"), "private", ENOENT),
			"stripped, so install its debug symbols (none is installed)");

	/* Without a build ID, the link's checksum decides. */
	assert_text(label_of(stripped(anonymous, "."), "private"), "private");
	shell("echo >>%s", temp_path("libmarked.debug"));
	assert_contains(refusal(temp_path("stripped.so"), "private", ENOENT), "from another build");
}

TEST(test_a_debug_file_is_found_by_build_id_and_must_have_it)
{
	const char *path = stripped(library(), "elsewhere"), *debug;
	const char *id = shell("readelf -n %s | sed -n 's/.*Build ID: //p' | tr -d '\\n'", path);

	debug = temp_text(formatted("debug/.build-id/%.2s/%s.debug", id, id + 2), "");
	redirect_path("/usr/lib/debug", temp_path("debug"));
	assert_contains(refusal(path, "private", ENOENT), "not an ELF file");
	shell("cp %s %s", temp_path("elsewhere/libmarked.debug"), debug);
	assert_text(label_of(path, "private"), "private");
	shell("objcopy --only-keep-debug %s %s", target("elf/libmarked.other.so"), debug);
	assert_contains(refusal(path, "private", ENOENT), "from another build");
}

static const char *archive(void)
{
	shell("cd %s && mkdir lib && cp %s lib/plain.so && cp lib/plain.so lib/packed.so && "
	      "zip -q a.zip lib/packed.so && echo remark | zip -q -0 -z a.zip lib/plain.so",
	      temp_folder(), library());
	return temp_path("a.zip");
}

TEST(test_a_member_of_an_archive_has_offsets_in_the_archive)
{
	const char *zip = archive();

	assert_text(label_of(formatted("%s!/lib/plain.so", zip), "private"), "private");
	assert_contains(
		refusal(formatted("%s!/lib/packed.so", zip), "private", LIBBPF_ERRNO__FORMAT),
		"compressed");
	assert_contains(refusal(formatted("%s!/lib/no.so", zip), "private", ENOENT),
			"no member 'lib/no.so'");
	assert_contains(refusal(formatted("%s!/x", library()), "private", EINVAL), "not a ZIP");
	assert_contains(refusal("/no/such.zip!/x", "private", ENOENT), "/no/such.zip");
}

TEST(test_no_damage_to_an_archive_places_a_member_outside_it)
{
	size_t size;
	char *bytes = contents_of(archive(), &size);
	struct zip_member member;
	int refused = 0;

	for (size_t at = size - 300; at < size; at++) {
		bytes[at] ^= (char)0xff;
		if (zip_find_member(&(struct zip_archive){ bytes, size, NULL }, "lib/plain.so",
				    &member, &diag))
			refused++;
		else
			ck_assert(range_within(member.offset, member.size, size));
		bytes[at] ^= (char)0xff;
	}
	ck_assert_int_ge(refused, 40);
}

static int find_in_debug_file(void *path)
{
	uint64_t offset;

	return find_offset(path, "private", &offset, &diag);
}

TEST(test_a_shortage_is_never_taken_for_a_missing_debug_file)
{
	void *path = (void *)stripped(library(), ".");

	ck_assert_int_ge(sweep_allocations(find_in_debug_file, path), 5);
	ck_assert_int_eq(sweep_calls("open", EMFILE, find_in_debug_file, path), 2);
}
