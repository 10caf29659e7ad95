/* SPDX-License-Identifier: BSD-2-Clause */
/* Looking names up in the BTF of the kernel and its modules. */
#include <bpf/btf.h>
#include <linux/bpf.h>

#include "harness/test.h"
#include "kernel/explain_type.h"

#define STRUCTS BTF_KINDS(BTF_KIND_STRUCT)

static struct kernel_types types;
static struct btf *given_vmlinux;
static struct diag diag;

static void release_types(void *unused maybe_unused)
{
	kernel_types_release(&types);
	btf__free(given_vmlinux);
}

static struct btf *with_structs(struct btf *btf, const char *const *names)
{
	ck_assert_ptr_nonnull(btf);
	for (; *names; names++)
		ck_assert_int_gt(btf__add_struct(btf, *names, 0), 0);
	return btf;
}

#define NAMES(...) ((const char *const[]){ __VA_ARGS__, NULL })

static void add_module(const char *name, const char *const *structs)
{
	struct btf *btf = with_structs(btf__new_empty_split(given_vmlinux), structs);

	ck_assert_int_eq(kernel_types_add_module(&types, name, btf, -1), 0);
}

static void make_kernel(void)
{
	given_vmlinux = with_structs(btf__new_empty(), NAMES("sock", "sock___2", "socket"));
	at_test_end(release_types, NULL);
	kernel_types_use(&types, given_vmlinux);
	add_module("nf", NAMES("table", "sock"));
	add_module("nf_nat", NAMES("range", "table___old", "table"));
}

static const char *spelt(const struct kernel_type *type)
{
	return formatted("%s:%u", type->module ? type->module->name : "vmlinux", type->id);
}

static const char *find(const char *module, const char *name, unsigned int kind)
{
	struct kernel_type type;
	int found = kernel_types_find(&types, module, name, kind, &type, &diag);

	ck_assert_msg(found >= 0, "%s", text_of(&diag));
	return found ? spelt(&type) : "none";
}

static const char *candidates_for(const char *name)
{
	auto_vector struct kernel_type_list list = {};
	const char *text = "";

	ck_assert_int_eq(kernel_types_candidates(&types, name, STRUCTS, &list, &diag), 0);
	vector_for_each(type, &list)
		text = formatted("%s%s ", text, spelt(type));
	return text;
}

static const char *why_missing(const char *module, const char *name, unsigned int kind)
{
	struct sought_type sought = { module, "", name, BTF_KINDS(kind) };

	assert_text(find(module, name, kind), "none");
	diag_record(&diag, -ESRCH, "missing");
	return kernel_type_explain(&diag, &types, &sought) ? text_of(&diag) : "unexplained";
}

TEST(test_vmlinux_is_searched_before_the_modules)
{
	make_kernel();
	assert_text(find(NULL, "sock", BTF_KIND_STRUCT), "vmlinux:1");
	assert_text(find(NULL, "table", BTF_KIND_STRUCT), "nf:4");
	assert_text(find(NULL, "range", BTF_KIND_STRUCT), "nf_nat:4");
	assert_text(find(NULL, "sock", BTF_KIND_FUNC), "none");
}

TEST(test_a_module_s_whole_name_narrows_the_search)
{
	make_kernel();
	ck_assert_int_eq(kernel_types_expect(&types, "sock", BTF_KIND_STRUCT), 0);
	assert_text(find("nf_nat", "table", BTF_KIND_STRUCT), "nf_nat:6");
	assert_text(find("nf", "sock", BTF_KIND_STRUCT), "nf:5");
	assert_text(find("nf", "range", BTF_KIND_STRUCT), "none");
	assert_text(find("vmlinux", "table", BTF_KIND_STRUCT), "none");
	assert_text(find("vmlinux", "sock", BTF_KIND_STRUCT), "vmlinux:1");
}

TEST(test_candidates_come_from_modules_only_if_vmlinux_has_none)
{
	make_kernel();
	ck_assert_int_eq(kernel_types_expect_candidates(&types, "table___mine", STRUCTS), 0);
	assert_text(candidates_for("sock___mine"), "vmlinux:1 vmlinux:2 ");
	assert_text(candidates_for("table___mine"), "nf:4 nf_nat:5 nf_nat:6 ");
	assert_text(candidates_for("soc"), "");
}

TEST(test_a_misspelt_type_gets_the_nearest_one_of_any_module)
{
	make_kernel();
	assert_contains(why_missing(NULL, "ragne", BTF_KIND_STRUCT), "did you mean 'range'?");
	assert_text(why_missing(NULL, "xyzzy", BTF_KIND_STRUCT), "unexplained");
}

static int look_up_in_modules(void *unused maybe_unused)
{
	auto_vector struct kernel_type_list list = {};
	int err = kernel_types_candidates(&types, "table", STRUCTS, &list, &diag);

	ck_assert_uint_eq(list.count, err ? 0 : 3);
	return err;
}

TEST(test_a_lookup_can_be_repeated_after_memory_ran_out)
{
	make_kernel();
	ck_assert_int_gt(sweep_allocations(look_up_in_modules, NULL), 0);
}

/* Fakes a running kernel that has one struct, these symbols, and modules that we may not list. */
static void play_running_kernel(const char *symbols)
{
	struct btf *btf = with_structs(btf__new_empty(), NAMES("sock"));
	uint32_t size;
	const void *raw = btf__raw_data(btf, &size);

	redirect_path("/sys/kernel/btf/vmlinux", temp_file("vmlinux", raw, size));
	redirect_path("/proc/kallsyms", temp_text("kallsyms", symbols));
	btf__free(btf);
	answer_bpf(BPF_BTF_GET_NEXT_ID, -EPERM);
	at_test_end(release_types, NULL);
}

TEST(test_modules_are_listed_only_for_a_name_that_vmlinux_lacks)
{
	play_running_kernel("");
	assert_text(find(NULL, "sock", BTF_KIND_STRUCT), "vmlinux:1");
	ck_assert_int_eq(bpf_call_count(BPF_BTF_GET_NEXT_ID), 0);
	assert_contains(why_missing(NULL, "table", BTF_KIND_STRUCT), "takes CAP_SYS_ADMIN");
	assert_text(find(NULL, "range", BTF_KIND_STRUCT), "none");
	ck_assert_int_eq(bpf_call_count(BPF_BTF_GET_NEXT_ID), 1);
}

TEST(test_small_kernel_btf_is_read_once_for_all_loads)
{
	play_running_kernel("");
	assert_text(find(NULL, "sock", BTF_KIND_STRUCT), "vmlinux:1");
	kernel_types_release(&types);
	answer_call("open", -EIO);
	assert_text(find(NULL, "sock", BTF_KIND_STRUCT), "vmlinux:1");
}

TEST(test_kallsyms_tells_why_btf_lacks_a_name)
{
	play_running_kernel("10 t finish.cold\n20 t finish.isra.0\n30 T in_assembly\n40 D jiffies\n"
			    "50 t dummy_xmit\t[dummy]\n");
	assert_contains(why_missing(NULL, "finish", BTF_KIND_FUNC),
			"only the clone 'finish.isra.0'");
	assert_contains(why_missing(NULL, "in_assembly", BTF_KIND_FUNC), "a kprobe needs none");
	assert_contains(why_missing(NULL, "jiffies", BTF_KIND_FUNC), "is a variable");
	assert_contains(why_missing(NULL, "jiffies", BTF_KIND_VAR), "extern const void");
	assert_contains(why_missing(NULL, "dummy_xmit", BTF_KIND_FUNC), "takes CAP_SYS_ADMIN");
	assert_contains(why_missing("vmlinux", "dummy_xmit", BTF_KIND_FUNC), "it is in 'dummy'");
	assert_contains(why_missing("imaginary", "xmit", BTF_KIND_FUNC), "no module 'imaginary'");
}

static const struct btf *fetch_vmlinux(void)
{
	struct kernel_type found;

	ck_assert_int_eq(kernel_types_find(&types, NULL, "int", BTF_KIND_INT, &found, &diag), 1);
	return found.btf;
}

static void assert_types_match_sysfs(void)
{
	struct btf *from_sysfs = btf__parse_raw("/sys/kernel/btf/vmlinux");
	const void *bytes, *expected;
	uint32_t size, expected_size;

	ck_assert_ptr_nonnull(from_sysfs);
	bytes = btf__raw_data(fetch_vmlinux(), &size);
	expected = btf__raw_data(from_sysfs, &expected_size);
	ck_assert_uint_eq(size, expected_size);
	ck_assert(!memcmp(bytes, expected, size));
	btf__free(from_sysfs);
	kernel_types_release(&types);
}

KERNEL_TEST(test_btf_that_cannot_be_mapped_is_copied_in_one_call)
{
	need_kernel(5, 11, "its own BTF as an object with an ID");
	answer_call("read", -EIO);
	fetch_vmlinux();
	stop_intercepting();
	assert_types_match_sysfs();
}

KERNEL_TEST(test_btf_is_read_from_sysfs_when_the_kernel_will_not_copy_it)
{
	answer_bpf(BPF_BTF_GET_FD_BY_ID, -EPERM);
	assert_types_match_sysfs();
	stop_intercepting();
	/* As if the first BTF object were a program's. */
	answer_bpf(BPF_OBJ_GET_INFO_BY_FD, 0);
	assert_types_match_sysfs();
}

KERNEL_TEST(test_each_load_sees_the_modules_of_its_time)
{
	int descriptors = open_descriptors();

	need_kernel(5, 11, "the BTF of modules");
	at_test_end(release_types, NULL);
	shell("rmmod ifb 2>/dev/null || true");
	assert_contains(why_missing("ifb", "ifb_xmit", BTF_KIND_FUNC), "modprobe ifb");
	kernel_types_release(&types);

	shell("modprobe ifb numifbs=0");
	assert_matches(find(NULL, "ifb_xmit", BTF_KIND_FUNC), "^ifb:[0-9]+$");
	kernel_types_release(&types);
	assert_descriptors(descriptors);
	shell("rmmod ifb");
}
