/* SPDX-License-Identifier: BSD-2-Clause */
/* Fetching the BTF of modules, from a kernel that the test fakes. */
#include <bpf/btf.h>
#include <fcntl.h>
#include <linux/bpf.h>

#include "btf/open.h"
#include "harness/test.h"
#include "kernel/modules.h"

enum { VMLINUX = 1, OF_A_PROCESS, UNLOADED_MEANWHILE, MODULE, LAST = MODULE };

struct played {
	struct btf *vmlinux;
	const void *module_data;
	uint32_t module_size;
	uint32_t opened;
};

static void describe(const struct played *played, struct bpf_btf_info *info)
{
	info->kernel_btf = played->opened != OF_A_PROCESS;
	if (info->name)
		snprintf((char *)(uintptr_t)info->name, info->name_len, "%s",
			 played->opened == VMLINUX ? "vmlinux" : "pump");
	if (info->btf)
		memcpy((void *)(uintptr_t)info->btf, played->module_data,
		       MIN(info->btf_size, played->module_size));
	info->btf_size = played->module_size;
}

static bool play(struct system_call *call, void *context)
{
	union bpf_attr *attr = (union bpf_attr *)call->arguments[1];
	struct played *played = context;

	if (strcmp(call->name, "bpf") != 0)
		return false;
	call->result = 0;
	if (call->arguments[0] == BPF_BTF_GET_NEXT_ID) {
		attr->next_id = attr->start_id + 1;
		call->result = attr->next_id > LAST ? -ENOENT : 0;
	} else if (call->arguments[0] == BPF_BTF_GET_FD_BY_ID) {
		played->opened = attr->btf_id;
		call->result = attr->btf_id == UNLOADED_MEANWHILE
				       ? -ENOENT
				       : open("/dev/null", O_RDONLY | O_CLOEXEC);
	} else {
		describe(played, (struct bpf_btf_info *)(uintptr_t)attr->info.info);
	}
	return true;
}

static int fetch(void *context)
{
	scoped(kernel_modules_release) struct kernel_modules modules = {};
	struct played *played = context;
	DIAG(diag);
	int err;

	intercept_calls(play, played);
	err = kernel_modules_fetch(&modules, played->vmlinux, &diag);
	ck_assert_uint_eq(modules.count, err ? 0 : 1);
	if (!err) {
		assert_text(modules.items[0].name, "pump");
		assert_text(btf_name_of(modules.items[0].btf, 1), "valve");
	}
	return err;
}

TEST(test_only_modules_are_fetched_and_a_shortage_leaves_none)
{
	auto_btf struct btf *vmlinux = btf__new_empty();
	auto_btf struct btf *module = btf__new_empty_split(vmlinux);
	struct played played = { .vmlinux = vmlinux };

	ck_assert_int_eq(btf__add_struct(module, "valve", 0), 1);
	played.module_data = btf__raw_data(module, &played.module_size);
	ck_assert_int_gt(sweep_allocations(fetch, &played), 0);
	ck_assert_int_gt(sweep_calls("bpf", EMFILE, fetch, &played), 0);
}
