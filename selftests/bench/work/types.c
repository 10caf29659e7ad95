/* SPDX-License-Identifier: BSD-2-Clause */
/* Tasks on the running kernel's BTF, and their floor: fetching it and finding its records. */
#include <bpf/bpf.h>
#include <bpf/btf.h>
#include <fcntl.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include "work.h"

enum {
	LOOKUPS = 1000,
	PRIME_STEP = 7919,
	COPIES = 4,
	PREFETCH_DISTANCE = 2048,
	HUGE_PAGE = 2 << 20
};

/* The names are spread evenly, so that a search from the start meets its average case. */
long find_types(char **arguments __attribute__((unused)))
{
	struct btf *btf = must(btf__load_vmlinux_btf());
	__u32 count = btf__type_cnt(btf);
	long sum = 0;

	for (__u32 id = 0, lookups = 0; lookups < LOOKUPS; id = (id + PRIME_STEP) % count) {
		const struct btf_type *type = btf__type_by_id(btf, id);

		if (!type->name_off)
			continue;
		sum += btf__find_by_name_kind(btf, btf__name_by_offset(btf, type->name_off),
					      btf_kind(type));
		lookups++;
	}
	btf__free(btf);
	return sum;
}

static void print_to_file(void *file, const char *format, va_list arguments)
{
	vfprintf(file, format, arguments);
}

/* Releases of libbpf pad structs differently, so the result is not the length of the text. */
long dump_types(char **arguments __attribute__((unused)))
{
	struct btf *btf = must(btf__load_vmlinux_btf());
	FILE *file = must(tmpfile());
	struct btf_dump *dump = must(btf_dump__new(btf, print_to_file, file, NULL));
	__u32 count = btf__type_cnt(btf);

	for (__u32 id = 1; id < count; id++)
		must(!btf_dump__dump_type(dump, id));
	must(ftell(file) > (long)count);
	btf_dump__free(dump);
	btf__free(btf);
	fclose(file);
	return count;
}

long deduplicate_types(char **arguments __attribute__((unused)))
{
	struct btf *kernel = must(btf__load_vmlinux_btf()), *merged = must(btf__new_empty());
	long count;

	for (int i = 0; i < COPIES; i++)
		must(btf__add_btf(merged, kernel) > 0);
	must(!btf__dedup(merged, NULL));
	count = btf__type_cnt(merged);
	btf__free(merged);
	btf__free(kernel);
	return count;
}

/* The quickest way to fetch BTF that cannot be mapped, if vmlinux's is the first that there is. */
static void copy_from_kernel(void *image, size_t size)
{
	struct bpf_btf_info info = { .btf = (uintptr_t)image, .btf_size = size };
	__u32 info_size = sizeof(info);
	int fd = bpf_btf_get_fd_by_id(1);

	must(fd >= 0 && !bpf_obj_get_info_by_fd(fd, &info, &info_size) && info.btf_size == size);
	close(fd);
}

static void *map_or_copy(int fd, size_t size)
{
	void *image = mmap(NULL, size, PROT_READ, MAP_PRIVATE, fd, 0);

	if (image != MAP_FAILED)
		return image;
	must(!posix_memalign(&image, HUGE_PAGE, size));
	madvise(image, size, MADV_HUGEPAGE);
	madvise((char *)image + size - size % HUGE_PAGE, size % HUGE_PAGE, MADV_POPULATE_WRITE);
	copy_from_kernel(image, size);
	return image;
}

/* What follows a record's head: so many bytes, and so many for each of its items. */
static const struct {
	__u8 fixed, each;
} tails[32] = {
	[BTF_KIND_INT] = { sizeof(__u32), 0 },
	[BTF_KIND_ARRAY] = { sizeof(struct btf_array), 0 },
	[BTF_KIND_STRUCT] = { 0, sizeof(struct btf_member) },
	[BTF_KIND_UNION] = { 0, sizeof(struct btf_member) },
	[BTF_KIND_ENUM] = { 0, sizeof(struct btf_enum) },
	[BTF_KIND_FUNC_PROTO] = { 0, sizeof(struct btf_param) },
	[BTF_KIND_VAR] = { sizeof(struct btf_var), 0 },
	[BTF_KIND_DATASEC] = { 0, sizeof(struct btf_var_secinfo) },
	[BTF_KIND_DECL_TAG] = { sizeof(struct btf_decl_tag), 0 },
	[BTF_KIND_ENUM64] = { 0, sizeof(struct btf_enum64) },
};

/* Nothing is checked, and no name is sought. */
long index_kernel_types(char **arguments __attribute__((unused)))
{
	int fd = open("/sys/kernel/btf/vmlinux", O_RDONLY | O_CLOEXEC);
	const struct btf_header *header;
	volatile __u32 *offsets;
	struct stat status;
	const char *types;
	long count = 0;

	must(fd >= 0 && !fstat(fd, &status));
	header = map_or_copy(fd, status.st_size);
	types = (const char *)header + header->hdr_len + header->type_off;
	offsets = must(malloc(header->type_len));
	for (__u32 at = 0; at < header->type_len; at += sizeof(struct btf_type)) {
		const struct btf_type *type = (const void *)(types + at);

		__builtin_prefetch(types + at + PREFETCH_DISTANCE);
		offsets[count++] = at;
		if (!btf_is_func(type))
			at += tails[btf_kind(type)].fixed +
			      tails[btf_kind(type)].each * btf_vlen(type);
	}
	meter_stop();
	free((void *)offsets);
	close(fd);
	return count;
}
