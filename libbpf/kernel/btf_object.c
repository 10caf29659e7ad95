/* SPDX-License-Identifier: BSD-2-Clause */
/* Opens the kernel's BTF objects by ID, and copies their data out with BPF_OBJ_GET_INFO_BY_FD. */
#include "kernel/btf_object.h"

#include "base/text.h"
#include "btf/open.h"
#include "sys/bpf.h"

/*
 * The kernel gives its own BTF an ID when the first module or program needs it, so it is nearly
 * always 1.
 */
enum { USUAL_VMLINUX_ID = 1 };

int btf_object_open_with_token(uint32_t id, int token_fd)
{
	BPF_REQUEST(request, fd_by_id_token_fd);

	request.attr.btf_id = id;
	request.attr.open_flags = token_fd ? BPF_F_TOKEN_FD : 0;
	request.attr.fd_by_id_token_fd = token_fd;
	return sys_bpf_fd(BPF_BTF_GET_FD_BY_ID, &request);
}

int btf_object_open(uint32_t id)
{
	return btf_object_open_with_token(id, 0);
}

/* Copies at most `*size` bytes, and sets `*size` to the full size. */
static int copy_out(int fd, void *data, uint32_t *size)
{
	struct bpf_btf_info info = { .btf = pointer_to_u64(data), .btf_size = *size };
	uint32_t info_size = sizeof(info);
	int err = sys_bpf_info(fd, &info, &info_size);

	*size = info.btf_size;
	return err;
}

int btf_object_read(int fd, struct btf *base, struct btf **result, struct diag *diag)
{
	auto_free void *data = NULL;
	uint32_t size = 0;
	int err = copy_out(fd, NULL, &size);

	if (!err) {
		data = malloc(size ?: 1);
		err = data ? copy_out(fd, data, &size) : -ENOMEM;
	}
	if (err)
		return diag_system(diag, err, "cannot read its BTF");
	return btf_from_buffer(take(data), size, base, result, diag);
}

int btf_object_copy_vmlinux(void *data, size_t size)
{
	auto_close int fd = btf_object_open(USUAL_VMLINUX_ID);
	char name[sizeof("vmlinux")] = "";
	struct bpf_btf_info info;
	uint32_t info_size = sizeof(info);
	int err;

	memset(&info, 0, sizeof(info));
	info.btf = pointer_to_u64(data);
	info.btf_size = size;
	info.name = pointer_to_u64(name);
	info.name_len = sizeof(name);
	err = fd < 0 ? fd : sys_bpf_info(fd, &info, &info_size);
	if (err)
		return is_shortage(err) ? err : 0;
	return info.kernel_btf && info.btf_size == size && text_equal(name, "vmlinux");
}
