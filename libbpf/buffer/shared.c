/* SPDX-License-Identifier: BSD-2-Clause */
/* Checks a buffer's map, maps its memory and sets up epoll, for ring.c, user_ring.c and perf.c. */
#include "buffer/shared.h"

#include <sys/mman.h>

#include "base/file.h"
#include "kernel/names.h"
#include "sys/bpf.h"

int mapping_open(struct mapping *mapping, int fd, uint64_t offset, uint64_t size, int protection,
		 struct diag *diag)
{
	void *start;

	if (size > SIZE_MAX)
		return diag_fail(diag, -E2BIG, "cannot map it: it exceeds the address space");
	start = mmap(NULL, size, protection, MAP_SHARED, fd, (off_t)offset);
	if (start == MAP_FAILED)
		return diag_system(diag, -errno, "cannot map %llu bytes", (unsigned long long)size);
	*mapping = (struct mapping){ start, size };
	return 0;
}

void mapping_close(struct mapping *mapping)
{
	if (mapping->start)
		munmap(mapping->start, mapping->size);
	*mapping = (struct mapping){};
}

int buffer_examine_map(int map_fd, enum bpf_map_type type, struct bpf_map_info *info,
		       struct diag *diag)
{
	__u32 size = sizeof(*info);
	int err;

	memset(info, 0, sizeof(*info));
	err = sys_bpf_info(map_fd, info, &size);
	if (err) {
		diag_system(diag, err, "cannot examine descriptor %d as a map", map_fd);
		return map_fd < 0 ? diag_hint(diag, "load the object first") : err;
	}
	if (info->type != type)
		return diag_fail(diag, -EINVAL, "cannot use map '%.*s': its type is %s, not %s",
				 (int)sizeof(info->name), info->name,
				 map_type_name(info->type).name ?: "unknown",
				 map_type_name(type).name);
	return 0;
}

int buffer_create_epoll(struct diag *diag)
{
	int fd = epoll_create1(EPOLL_CLOEXEC);

	fd = fd < 0 ? -errno : fd_above_stdio(fd);
	return fd < 0 ? diag_system(diag, fd, "cannot create an epoll instance") : fd;
}

int buffer_watch(int epoll_fd, int fd, uint32_t events, void *owner, struct diag *diag)
{
	struct epoll_event event = { .events = events, .data.ptr = owner };

	if (epoll_ctl(epoll_fd, EPOLL_CTL_ADD, fd, &event) == 0)
		return 0;
	if (errno == EEXIST)
		return diag_fail(diag, -EEXIST, "cannot add descriptor %d: it was added before",
				 fd);
	return diag_system(diag, -errno, "cannot wait for descriptor %d", fd);
}

int ring_memory_open(struct ring_memory *memory, int map_fd, enum bpf_map_type type,
		     struct diag *diag)
{
	int consumer_access = type == BPF_MAP_TYPE_RINGBUF ? PROT_READ | PROT_WRITE : PROT_READ;
	int producer_access = type == BPF_MAP_TYPE_RINGBUF ? PROT_READ : PROT_READ | PROT_WRITE;
	uint64_t page = getpagesize(), copies = type == BPF_MAP_TYPE_RINGBUF ? 1 : 2;
	struct bpf_map_info info;

	if (buffer_examine_map(map_fd, type, &info, diag) ||
	    mapping_open(&memory->consumer_part, map_fd, 0, page, consumer_access, diag) ||
	    mapping_open(&memory->producer_part, map_fd, page, page + copies * info.max_entries,
			 producer_access, diag))
		return diag_negative(diag->code);
	memory->consumer = memory->consumer_part.start;
	memory->producer = memory->producer_part.start;
	memory->data = (char *)memory->producer_part.start + page;
	memory->mask = info.max_entries - 1;
	return 0;
}

void ring_memory_close(struct ring_memory *memory)
{
	mapping_close(&memory->consumer_part);
	mapping_close(&memory->producer_part);
}
