/* SPDX-License-Identifier: BSD-2-Clause */
/* include/uapi against the running kernel's BTF. An older kernel has a part of it, unchanged. */
#include <bpf/btf.h>

#include "harness/test.h"

/* The value of "NAME = 7,", "NAME = 0xff," or "NAME = 1U << 3," in the headers. */
static bool find_enumerator(const char *headers, const char *name, long long *value)
{
	char pattern[256];
	const char *line;
	char *end;

	snprintf(pattern, sizeof(pattern), "\t%s = ", name);
	line = strstr(headers, pattern);
	if (!line)
		return false;
	*value = strtoll(line + strlen(pattern), &end, 0);
	if (strncmp(end, "U << ", 5) == 0)
		*value <<= strtol(end + 5, NULL, 10);
	return true;
}

static bool is_count(const char *name)
{
	return strstr(name, "MAX") || strstr(name, "NR_");
}

KERNEL_TEST(test_enumerators_have_the_kernels_values)
{
	const char *headers =
		formatted("%s%s%s", contents_of(source_path("include/uapi/linux/bpf.h"), NULL),
			  contents_of(source_path("include/uapi/linux/btf.h"), NULL),
			  contents_of(source_path("include/uapi/linux/netdev.h"), NULL));
	struct btf *kernel = btf__load_vmlinux_btf();
	int compared = 0;

	ck_assert_ptr_nonnull(kernel);
	for (__u32 id = 1; id < btf__type_cnt(kernel); id++) {
		const struct btf_type *type = btf__type_by_id(kernel, id);

		for (uint32_t i = 0; btf_is_enum(type) && i < btf_vlen(type); i++) {
			const struct btf_enum *theirs = &btf_enum(type)[i];
			const char *name = btf__name_by_offset(kernel, theirs->name_off);
			bool related = strstr(name, "BPF_") || strstr(name, "BTF_") ||
				       strstr(name, "XDP_") || strstr(name, "NETDEV_");
			long long ours;

			if (!related || is_count(name) || !find_enumerator(headers, name, &ours))
				continue;
			ck_assert_msg((int)ours == theirs->val, "%s is %lld, not %d", name, ours,
				      theirs->val);
			compared++;
		}
	}
	ck_assert_int_gt(compared, 400);
	btf__free(kernel);
}

struct type {
	const struct btf *btf;
	const struct btf_type *record;
	__u32 id, bit_offset;
};

static struct type type_at(const struct btf *btf, __u32 id, __u32 bit_offset)
{
	id = btf__resolve_type(btf, id);
	return (struct type){ btf, btf__type_by_id(btf, id), id, bit_offset };
}

static struct type member_at(struct type outer, int index, const char **name)
{
	const struct btf_member *member = &btf_members(outer.record)[index];

	*name = btf__name_by_offset(outer.btf, member->name_off);
	return type_at(outer.btf, member->type,
		       outer.bit_offset + btf_member_bit_offset(outer.record, index));
}

/* NOLINTNEXTLINE(misc-no-recursion) */
static bool find_member(struct type outer, const char *wanted, struct type *found)
{
	for (uint32_t i = 0; btf_is_composite(outer.record) && i < btf_vlen(outer.record); i++) {
		const char *name;

		*found = member_at(outer, i, &name);
		if (*name ? strcmp(name, wanted) == 0 : find_member(*found, wanted, found))
			return true;
	}
	return false;
}

/* Returns how many fields it compared. NOLINTNEXTLINE(misc-no-recursion) */
static int compare_members(struct type theirs, struct type ours, const char *path)
{
	int compared = 0;

	for (uint32_t i = 0; btf_is_composite(theirs.record) && i < btf_vlen(theirs.record); i++) {
		const char *name;
		struct type member = member_at(theirs, i, &name), own = ours;

		if (*name && !find_member(ours, name, &own)) {
			/* The headers are those of Linux 7.3, and later kernels add fields. */
			ck_assert_msg(kernel_at_least(7, 4), "%s lacks %s", path, name);
			continue;
		}
		if (btf_is_composite(member.record)) {
			compared += compare_members(member, own, formatted("%s.%s", path, name));
		} else if (*name) {
			ck_assert_msg(own.bit_offset == member.bit_offset &&
					      btf__resolve_size(own.btf, own.id) ==
						      btf__resolve_size(member.btf, member.id),
				      "%s.%s differs", path, name);
			compared++;
		}
	}
	return compared;
}

KERNEL_TEST(test_structs_have_every_field_where_the_kernel_does)
{
	struct btf *ours = btf__parse(fixture("include/uapi"), NULL);
	struct btf *kernel = btf__load_vmlinux_btf();
	int compared = 0;

	ck_assert(ours && kernel);
	for (__u32 id = 1; id < btf__type_cnt(ours); id++) {
		const struct btf_type *type = btf__type_by_id(ours, id);
		const char *name = btf__name_by_offset(ours, type->name_off);
		int theirs = btf_is_composite(type) && *name
				     ? btf__find_by_name_kind(kernel, name, btf_kind(type))
				     : 0;

		if (theirs > 0)
			compared += compare_members(type_at(kernel, theirs, 0),
						    type_at(ours, id, 0), name);
	}
	ck_assert_int_gt(compared, 200);
	btf__free(kernel);
	btf__free(ours);
}
