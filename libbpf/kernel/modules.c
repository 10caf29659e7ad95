/* SPDX-License-Identifier: BSD-2-Clause */
/* Picks the modules' BTF out of all the BTF objects that the kernel holds. */
#include "kernel/modules.h"

#include "base/text.h"
#include "btf/open.h"
#include "kernel/btf_object.h"
#include "kernel/privileges.h"
#include "sys/bpf.h"

/* Returns 1, and the name, for a module's BTF; 0 for any other. */
static int identify(int fd, char name[MODULE_NAME_SIZE])
{
	struct bpf_btf_info info;
	uint32_t size = sizeof(info);
	int err;

	memset(&info, 0, sizeof(info));
	info.name = pointer_to_u64(name);
	info.name_len = MODULE_NAME_SIZE;
	err = sys_bpf_info(fd, &info, &size);
	/* A kernel without module BTF does not know the name field, and rejects it with E2BIG. */
	if (err)
		return err == -E2BIG ? 0 : err;
	return info.kernel_btf && !text_equal(name, "vmlinux");
}

static int add_if_module(struct kernel_modules *modules, uint32_t id, struct btf *vmlinux,
			 struct diag *diag)
{
	char name[MODULE_NAME_SIZE] = "";
	auto_btf struct btf *btf = NULL;
	auto_close int fd = btf_object_open(id);
	int is_module;

	if (fd == -ENOENT)
		return 0; /* gone since it was listed */
	is_module = fd < 0 ? fd : identify(fd, name);
	if (is_module < 0)
		return diag_system(diag, is_module, "cannot examine the kernel's BTF object %u",
				   id);
	if (!is_module)
		return 0;
	if (btf_object_read(fd, vmlinux, &btf, diag))
		return diag_within(diag, "module '%s'", name);
	if (kernel_modules_add(modules, name, btf, fd))
		return diag_no_memory(diag);
	(void)take(btf);
	take_fd(&fd);
	return 0;
}

static int add_all(struct kernel_modules *modules, struct btf *vmlinux, struct diag *diag)
{
	uint32_t id = 0;
	int err;

	while (!(err = sys_bpf_next_id(BPF_BTF_GET_NEXT_ID, &id))) {
		err = add_if_module(modules, id, vmlinux, diag);
		if (err)
			return err;
	}
	modules->hidden = is_denial(err);
	/* ENOENT marks the end of the list. Kernels before 5.4 cannot list BTF objects. */
	if (err == -ENOENT || err == -EINVAL || err == -ENOSYS || modules->hidden)
		return 0;
	return diag_system(diag, err, "cannot list the BTF of the kernel's modules");
}

int kernel_modules_fetch(struct kernel_modules *modules, struct btf *vmlinux, struct diag *diag)
{
	int err = add_all(modules, vmlinux, diag);

	if (err)
		kernel_modules_release(modules);
	return err;
}

int kernel_modules_add(struct kernel_modules *modules, const char *name, struct btf *btf, int fd)
{
	struct kernel_module module = { .btf = btf, .fd = fd };

	text_copy(module.name, sizeof(module.name), name);
	return vector_push(modules, module);
}

void kernel_modules_release(struct kernel_modules *modules)
{
	vector_for_each(module, modules) {
		btf__free(module->btf);
		close_fd(&module->fd);
	}
	vector_free(modules);
}
