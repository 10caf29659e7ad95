/* SPDX-License-Identifier: BSD-2-Clause */
/* What holds for every page of the manual. Each script prints what is wrong. */
#include "docs/example.h"

#define PAGES "README.md docs/*.md"

static const char *in_sources(const char *script)
{
	return shell("cd '%s' && %s", source_path("."), script);
}

TEST(test_every_program_and_session_has_a_name)
{
	assert_text(in_sources("awk '/^```(c|console)$/ { print FILENAME \":\" FNR }' " PAGES), "");
}

/* A guide's source files are used by the guide's own scripts. */
TEST(test_every_named_example_is_used_by_a_test)
{
	assert_text(in_sources("for name in $(awk '/^```/ { print $2 }' " PAGES "); do"
			       "  sed -n '/^```sh build/,/^```$/p' docs/*.md |"
			       "    grep -rqF $name - selftests/docs || echo $name;"
			       "done"),
		    "");
}

TEST(test_every_make_target_in_the_manual_exists)
{
	assert_text(
		in_sources(
			"for goal in $(grep -ohE '(^|`|sudo )make [a-z][a-z-]+( [A-Z]|  |`|$)' " PAGES
			" | sed -E 's/.*make ([a-z-]+).*/\\1/' | sort -u); do"
			"  grep -qE \"^(## )?$goal:\" Makefile scripts/make/*.mk selftests/*/*.mk || echo $goal;"
			"done"),
		"");
}

TEST(test_every_function_in_the_manual_is_declared)
{
	assert_text(
		in_sources(
			"for name in $(grep -ohE '\\<(bpf|btf|graft|ring)[a-z_]*__[a-z_]+' " PAGES
			" | sort -u); do"
			"  grep -qF $name libbpf/include/bpf/*.h || echo $name;"
			"done"),
		"");
}

TEST(test_every_link_between_pages_leads_to_a_file)
{
	assert_text(in_sources("grep -oE ']\\([^#:)]+[#)]' " PAGES
			       " | sed 's/[^/:]*:](//; s/.$//' |"
			       "while read -r path; do [ -e $path ] || echo $path; done"),
		    "");
}

/* A heading's anchor is its words in lower case, with hyphens between them. */
TEST(test_every_link_to_a_heading_leads_to_one)
{
	assert_text(
		in_sources("grep -oE ']\\([^#:)]*#[^)]+' CHANGELOG.md " PAGES
			   " | sed -E 's/:]\\(#/ /; s/[^/:]*:]\\(//; s/#/ /' |"
			   "while read -r path anchor; do"
			   "  sed -n 's/^#* //p' $path | tr 'A-Z ' a-z- | tr -cd 'a-z0-9_\\n-' |"
			   "    grep -qx -- $anchor || echo $path#$anchor;"
			   "done"),
		"");
}

/* A path with capitals, as in NAME.c, is one that the reader is to write. */
TEST(test_every_source_file_in_the_manual_exists)
{
	assert_text(
		in_sources(
			"grep -ohE '`(libbpf|selftests|tools|scripts|samples|docs)/[a-z0-9_/.-]*`' " PAGES
			" | tr -d '`' | while read -r path; do [ -e $path ] || echo $path; done"),
		"");
}

TEST(test_every_built_in_value_is_in_the_reference_the_help_and_the_man_page)
{
	assert_text(in_sources(formatted(
			    "%s trace --help >%s; "
			    "sed -n 's/^\\t{ \"\\([a-z_]*\\)\", GRAFT_FORMAT.*/$\\1/p' "
			    "libbpf/trace/resolve/builtins.c | tee %s | while read -r name; do "
			    "grep -LF \"$name\" docs/queries.md tools/graft/graft.1 %s | "
			    "sed \"s/$/ lacks $name/\"; done",
			    build_path("bin/graft"), temp_path("help"), temp_path("names"),
			    temp_path("help"))),
		    "");
	assert_contains(contents_of(temp_path("names"), NULL), "$comm\n");
}

/* The names in a README are relative to its directory, and may have a '*'. */
TEST(test_every_directory_of_the_library_has_a_readme_whose_files_exist)
{
	assert_text(
		in_sources("for at in $(find libbpf -type d ! -name bpf) tools/graft selftests; do"
			   "  for name in $(grep -oE '`[a-z_./*]+(\\.[ch]|/)`' $at/README.md |"
			   "      tr -d '`') README.md; do"
			   "    ls -d $at/$name >/dev/null || echo $at/$name;"
			   "  done;"
			   "done"),
		"");
}
