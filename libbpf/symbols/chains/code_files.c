/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * Opens exactly the file that a process mapped, even if its path now leads to another file.
 * Candidates are checked by device and inode.
 */
#include "symbols/chains/code_files.h"

#include <inttypes.h>
#include <linux/magic.h>
#include <stdio.h>
#include <sys/auxv.h>
#include <sys/mman.h>
#include <sys/vfs.h>
#include <fcntl.h>

#include "base/file.h"
#include "base/log.h"
#include "base/process.h"
#include "base/text.h"
#include "elf/process_view.h"

enum { FILE_LIMIT = 4096, VDSO_LIMIT = 1 << 20 };

/* A file that was reached. */
struct opened {
	int fd;
	struct stat status;
	char path[PATH_MAX];
};

static void opened_close(struct opened *opened)
{
	close_fd(&opened->fd);
}

/*
 * On Btrfs and overlayfs, stat() gives another device number than the mapping has, and overlayfs
 * may also set high bits in the inode number.
 */
static bool is_mapped_file(const struct code_mapping *mapping, const struct opened *opened)
{
	struct statfs system;

	if (!mapping->inode ||
	    (mapping->inode == opened->status.st_ino && mapping->device == opened->status.st_dev))
		return true;
	return (uint32_t)mapping->inode == (uint32_t)opened->status.st_ino &&
	       !fstatfs(opened->fd, &system) &&
	       ((uint32_t)system.f_type == BTRFS_SUPER_MAGIC ||
		system.f_type == OVERLAYFS_SUPER_MAGIC);
}

/*
 * Returns 1 if the path leads to the mapped file, 0 if not, or an error if memory or descriptors
 * ran out.
 */
static printf_like(4, 5) int try_path(const struct code_mapping *mapping, struct opened *opened,
				      struct diag *diag, const char *format, ...)
{
	va_list arguments;

	va_start(arguments, format);
	vsnprintf(opened->path, sizeof(opened->path), format, arguments);
	va_end(arguments);
	opened->fd = input_open(opened->path, INPUT_FILE, &opened->status, diag);
	if (is_shortage(opened->fd))
		return opened->fd;
	if (opened->fd >= 0 && is_mapped_file(mapping, opened))
		return 1;
	close_fd(&opened->fd);
	return 0;
}

/*
 * Tries the process's root and map_files. If the process has exited, its root was probably its
 * parent's, or else ours. Returns as try_path() does.
 */
static int reach_file(const struct code_mapping *mapping, pid_t pid, pid_t parent,
		      struct opened *opened, struct diag *diag)
{
	const char *path = mapping->path;
	int found = 0;
	struct stat own;

	if (proc_is_ours() && mapping->inode) {
		pid_t thread = process_live_thread(pid);

		found = try_path(mapping, opened, diag, "/proc/%d/root%s", thread, path)
				?: try_path(mapping, opened, diag, "/proc/%d/map_files/%" PRIx64 "-%" PRIx64, thread, mapping->start, mapping->end)
				?: try_path(mapping, opened, diag, "/proc/%d/root%s", parent, path);
	}
	/*
	 * Prefer a path in our own file system: it outlives the process, and the debug file is
	 * searched for beside it.
	 */
	if (found > 0 && !stat(path, &own) && is_same_file(&own, &opened->status))
		text_copy(opened->path, sizeof(opened->path), path);
	return found ?: try_path(mapping, opened, diag, "%s", path);
}

/*
 * The vDSO has no file, so copy it from memory into a memfd. All 64-bit processes have the same
 * vDSO as we do. Returns as try_path() does.
 */
static int reach_vdso(const struct code_mapping *mapping, pid_t pid, struct opened *opened,
		      struct diag *diag)
{
	bool is_like_ours = mapping->start > UINT32_MAX;
	size_t size = MIN(mapping->end - mapping->start, (uint64_t)VDSO_LIMIT);
	auto_free void *bytes = malloc(size);
	auto_close int memory = -1;
	int err;

	snprintf(opened->path, sizeof(opened->path), "/proc/%d/mem", pid);
	memory = file_open(is_like_ours ? "/proc/self/mem" : opened->path, O_RDONLY);
	err = bytes ? MIN(memory, 0) : -ENOMEM;
	err = err
		      ?: file_read_at(memory,
				      is_like_ours ? getauxval(AT_SYSINFO_EHDR) : mapping->start,
				      bytes, size);
	opened->fd = err ? err : memfd_create(VDSO, MFD_CLOEXEC);
	err = err ?: opened->fd < 0 ? -errno : file_write_all(opened->fd, bytes, size);
	if (!err && !fstat(opened->fd, &opened->status))
		return 1;
	close_fd(&opened->fd);
	return is_shortage(err) ? diag_system(diag, err, "cannot copy the vDSO") : 0;
}

static bool is_unchanged(const struct stat *then, const struct stat *now)
{
	return is_same_file(then, now) && then->st_size == now->st_size &&
	       then->st_mtim.tv_sec == now->st_mtim.tv_sec &&
	       then->st_mtim.tv_nsec == now->st_mtim.tv_nsec;
}

/*
 * Gives a path that opens the file now. Returns false if it could not be opened or has been
 * modified.
 */
static bool present_path(const struct code_file *file, char path[PATH_MAX])
{
	struct stat now;

	if (file->fd < 0)
		return false;
	text_copy(path, PATH_MAX, file->path);
	if (!stat(path, &now) && is_same_file(&file->status, &now))
		return is_unchanged(&file->status, &now);
	snprintf(path, PATH_MAX, "/proc/self/fd/%d", file->fd);
	return !fstat(file->fd, &now) && is_unchanged(&file->status, &now);
}

static void code_file_free(struct code_file *file)
{
	catalog_release(&file->catalog);
	unwind_table_close(&file->eh_frame);
	unwind_table_close(&file->debug_frame);
	binary_close(&file->binary);
	close_fd(&file->fd);
	free(file->path);
	free(file);
}

DEFINE_SCOPED(code_file_free_at, struct code_file, code_file_free)

/* Returns 1, 0 if it is not an ELF file, or an error if memory or descriptors ran out. */
static int read_headers(struct code_file *file, struct opened *opened, struct diag *diag)
{
	const struct elf_file *elf = &file->binary.elf;
	struct build_id id;
	int err;

	file->fd = take_fd(&opened->fd);
	file->status = opened->status;
	file->path = strdup(opened->path);
	if (!file->path)
		return diag_no_memory(diag);
	if (!present_path(file, file->binary.location.path))
		return 0;
	err = binary_open_located(&file->binary, diag)
		      ?: go_frames_open(&file->binary, &file->go_frames, diag);
	if (err)
		return is_shortage(err) ? err : 0;
	file->layout = frame_layout_of(elf->header.e_machine, elf->is_64_bit);
	id = elf_build_id(elf);
	if (id.size) {
		memset(file->id, 0, sizeof(file->id));
		memcpy(file->id, id.bytes, MIN(id.size, sizeof(file->id)));
	}
	return 1;
}

/*
 * Gives the file an ID in case it has no build ID. Every symbolizer makes up the same one, so any
 * of them can name the frames that another has unwound.
 */
static void make_up_id(struct code_file *file, const struct opened *opened)
{
	const struct stat *status = &opened->status;
	const uint64_t version[] = { status->st_dev, status->st_size, status->st_mtim.tv_sec,
				     status->st_mtim.tv_nsec };
	uint64_t inode = opened->fd >= 0 ? status->st_ino : file->inode;
	uint32_t hash =
		opened->fd >= 0 ? hash_bytes(version, sizeof(version)) : hash_string(file->name);
	void *rest = mempcpy(file->id, "graft:", sizeof("graft:"));

	memcpy(mempcpy(rest, &inode, sizeof(inode)), &hash, sizeof(hash));
}

static int add_file(struct code_files *files, struct code_mapping *mapping, struct opened *opened,
		    struct diag *diag)
{
	scoped(code_file_free_at) struct code_file *file = calloc(1, sizeof(*file));
	int is_elf = 1;

	if (!file)
		return diag_no_memory(diag);
	*file = (struct code_file){ files->all.count, mapping->path, mapping->device,
				    mapping->inode, .fd = -1 };
	make_up_id(file, opened);
	if (opened->fd >= 0)
		is_elf = read_headers(file, opened, diag);
	if (is_elf <= 0)
		return is_elf;
	if (vector_reserve(&files->all, 1) ||
	    hash_table_add(&files->by_id, hash_bytes(file->id, sizeof(file->id)), file->index))
		return diag_no_memory(diag);
	mapping->file = files->all.items[files->all.count++] = take(file);
	if (files->all.count == FILE_LIMIT)
		log_info(
			"call chains have passed through %d files; those of further files end there",
			FILE_LIMIT);
	return 0;
}

/*
 * Returns the newest known file that is the mapping's, or NULL. If the file could not be opened, it
 * is identified by the mapping's path, device and inode.
 */
static struct code_file *known_file(const struct code_files *files,
				    const struct code_mapping *mapping, const struct opened *opened)
{
	for (size_t i = files->all.count; i--;) {
		struct code_file *file = files->all.items[i];

		if (opened->fd >= 0
			    ? file->fd >= 0 && is_unchanged(&file->status, &opened->status)
			    : file->name == mapping->path && file->inode == mapping->inode &&
				      file->device == mapping->device)
			return file;
	}
	return NULL;
}

int code_file_find(struct code_files *files, struct processes *processes, pid_t pid,
		   struct code_mapping *mapping, struct diag *diag)
{
	scoped(opened_close) struct opened opened = { .fd = -1 };
	int err = 0;

	if (mapping->was_sought || !mapping->path)
		return 0;
	if (text_equal(mapping->path, VDSO)) {
		/*
		 * A made-up inode number tells the vDSO of 64-bit processes from that of 32-bit
		 * ones.
		 */
		mapping->inode = mapping->start > UINT32_MAX;
		mapping->file = known_file(files, mapping, &opened);
		if (!mapping->file || mapping->file->fd < 0)
			err = reach_vdso(mapping, pid, &opened, diag);
	} else {
		err = reach_file(mapping, pid, processes_parent(processes, pid), &opened, diag);
	}
	if (err < 0)
		return err;
	mapping->file = known_file(files, mapping, &opened);
	if (!mapping->file && files->all.count < FILE_LIMIT &&
	    add_file(files, mapping, &opened, diag))
		return diag->code;
	/*
	 * Containers have copies of the same file. Use one of them for all, so that their frames
	 * are equal.
	 */
	if (mapping->file)
		mapping->file = code_file_with_id(files, mapping->file->id);
	mapping->was_sought = true;
	return 0;
}

int code_files_find_all(struct code_files *files, struct processes *processes, pid_t pid,
			struct diag *diag)
{
	struct process_history *history = processes_history(processes, pid);

	for (size_t i = 0; history && i < history->events.count; i++)
		if (code_file_find(files, processes, pid, &history->events.items[i].mapping, diag))
			return diag->code;
	return 0;
}

int code_file_open_image(struct code_file *file, struct diag *diag)
{
	struct image key = { IMAGE_USER, .wants_debug = true };
	char path[PATH_MAX];
	int err;

	file->catalog.diag = diag;
	file->catalog.progress.cannot_wait = true;
	if (file->image_was_tried || !present_path(file, path))
		return 0;
	key.name = arena_strdup(&file->catalog.arena, path);
	err = key.name ? image_get(&file->catalog, &key, &file->image) : diag_no_memory(diag);
	file->image_was_tried = !is_shortage(err);
	return is_shortage(err) ? err : 0;
}

struct code_file *code_file_with_id(const struct code_files *files, const unsigned char *id)
{
	struct code_file *first = NULL, *any = NULL;
	char path[PATH_MAX];

	hash_table_for_each(match, &files->by_id, hash_bytes(id, BPF_BUILD_ID_SIZE)) {
		struct code_file *file = files->all.items[match.value];

		if (memcmp(file->id, id, BPF_BUILD_ID_SIZE) != 0)
			continue;
		any = file;
		if ((!first || file->index < first->index) &&
		    (file->image || present_path(file, path)))
			first = file;
	}
	return first ?: any;
}

void code_files_free(struct code_files *files)
{
	vector_for_each(file, &files->all)
		code_file_free(*file);
	vector_free(&files->all);
	hash_table_free(&files->by_id);
}
