/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * Reads the BTF of the running kernel and of its modules from sysfs. If it is not there, this looks
 * for an installed vmlinux image. Most loads spend most of their time here.
 */
#include <bpf/libbpf.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/utsname.h>

#include "base/file.h"
#include "base/log.h"
#include "base/pages.h"
#include "btf/find.h"
#include "btf/open.h"
#include "btf/store.h"

#define SYSFS_FOLDER "/sys/kernel/btf"
#define SYSFS_VMLINUX SYSFS_FOLDER "/vmlinux"

/* Where distributions keep a kernel image: the text before and after the release. */
static const struct {
	const char *before, *after;
	bool release_again;
} image_paths[] = {
	{ "/boot/vmlinux-", "", false },
	{ "/lib/modules/", "/vmlinux-", true },
	{ "/lib/modules/", "/build/vmlinux", false },
	{ "/usr/lib/modules/", "/kernel/vmlinux", false },
	{ "/usr/lib/debug/boot/vmlinux-", "", false },
	{ "/usr/lib/debug/boot/vmlinux-", ".debug", false },
	{ "/usr/lib/debug/lib/modules/", "/vmlinux", false },
};

static int read_exactly(int fd, char *data, size_t size)
{
	for (size_t done = 0; done < size;) {
		ssize_t got = read(fd, data + done, size - done);

		if (got > 0)
			done += got;
		else if (!got || errno != EINTR)
			return got ? -errno : -EIO;
	}
	return 0;
}

/* Only vmlinux can be mapped, and only from Linux 6.16. */
static int fetch_image(struct btf *btf, int fd, btf_shortcut *shortcut)
{
	void *data = MAP_FAILED;
	struct stat status;
	int filled;

	if (fstat(fd, &status))
		return -errno;
	if (!S_ISREG(status.st_mode) || status.st_size <= 0 || status.st_size > BTF_STORE_LIMIT)
		return -EINVAL;

	if (!btf->base)
		data = mmap(NULL, status.st_size, PROT_READ, MAP_PRIVATE, fd, 0);
	btf->image.mapped = data != MAP_FAILED;
	btf->image.data = btf->image.mapped ? data : pages_allocate(status.st_size);
	if (!btf->image.data)
		return -ENOMEM;
	btf->image.size = status.st_size;
	btf->image.pages = true;
	if (btf->image.mapped)
		return 0;
	filled = shortcut ? shortcut(btf->image.data, btf->image.size) : 0;
	return filled ? MIN(filled, 0) : read_exactly(fd, btf->image.data, btf->image.size);
}

static int read_sysfs(const char *path, struct btf *base, btf_shortcut *shortcut,
		      struct btf **result, struct diag *diag)
{
	auto_close int fd = file_open(path, O_RDONLY);
	auto_btf struct btf *btf = NULL;
	int err;

	if (fd < 0)
		return diag_system(diag, fd, "cannot open '%s'", path);
	btf = btf_allocate(base);
	err = btf ? fetch_image(btf, fd, shortcut) : -ENOMEM;
	if (err)
		return diag_system(diag, err, "cannot read '%s'", path);
	if (btf_parse_image(btf, diag))
		return diag_within(diag, "BTF file '%s'", path);

	btf->sorted = btf_looks_sorted(btf);
	if (btf->sorted && !base) {
		/* Look `long` up by bisection, since sorting has moved it far from the start. */
		int id = btf_find(btf, "long unsigned int", BTF_KINDS(BTF_KIND_INT));

		btf->pointer_size = id > 0 ? btf_own_type(btf, id)->size : 0;
	}
	*result = take(btf);
	return 0;
}

static int read_installed_image(struct btf **result, struct diag *diag)
{
	struct utsname system;

	if (uname(&system))
		return diag_system(diag, -errno, "cannot learn the kernel's release");
	for (size_t i = 0; i < ARRAY_SIZE(image_paths); i++) {
		char path[PATH_MAX];
		int err;

		snprintf(path, sizeof(path), "%s%s%s%s", image_paths[i].before, system.release,
			 image_paths[i].after, image_paths[i].release_again ? system.release : "");
		err = btf_from_path(path, NULL, result, diag);
		if (!err || is_shortage(err))
			return err;
		if (err != -ENOENT)
			log_debug("%s", diag_message(diag).text);
	}
	return diag_fail(diag, -ESRCH,
			 "the kernel has no BTF: there is no " SYSFS_VMLINUX ", nor a vmlinux "
			 "image of %s; mount sysfs, use a kernel with CONFIG_DEBUG_INFO_BTF=y, or "
			 "for CO-RE set btf_custom_path",
			 system.release);
}

int btf_from_vmlinux(btf_shortcut *shortcut, struct btf **result, struct diag *diag)
{
	int err = read_sysfs(SYSFS_VMLINUX, NULL, shortcut, result, diag);

	return err == -ENOENT ? read_installed_image(result, diag) : err;
}

static int read_module(const char *name, struct btf *vmlinux, struct btf **result,
		       struct diag *diag)
{
	char path[PATH_MAX];
	int err;

	if (!name)
		return diag_fail(diag, -EINVAL, "cannot read a module's BTF: the name is NULL");
	snprintf(path, sizeof(path), SYSFS_FOLDER "/%s", name);
	err = read_sysfs(path, vmlinux, NULL, result, diag);
	if (err == -ENOENT)
		return diag_fail(diag, err,
				 "no BTF for module '%s': it is not loaded, or was built without "
				 "CONFIG_DEBUG_INFO_BTF_MODULES",
				 name);
	return err;
}

struct btf *btf__load_vmlinux_btf(void)
{
	struct btf *btf = NULL;
	DIAG(diag);

	/* No shortcut: a program that only reads types may be forbidden to call bpf(). */
	return btf_from_vmlinux(NULL, &btf, &diag) ? diag_report_null(&diag) : btf;
}

struct btf *libbpf_find_kernel_btf(void)
{
	return btf__load_vmlinux_btf();
}

struct btf *btf__load_module_btf(const char *module_name, struct btf *vmlinux_btf)
{
	struct btf *btf = NULL;
	DIAG(diag);

	/* A missing module is no warning, as callers use this to find out whether one is loaded. */
	if (read_module(module_name, vmlinux_btf, &btf, &diag) == -ENOENT)
		diag_report_quietly(&diag);
	else if (!btf)
		diag_report(&diag);
	return btf;
}
