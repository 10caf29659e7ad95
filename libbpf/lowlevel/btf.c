/* SPDX-License-Identifier: BSD-2-Clause */
/* The public calls that load a struct btf into the kernel, or fetch one from it by ID. */
#include "lowlevel/btf.h"

#include <bpf/bpf.h>
#include <string.h>

#include "base/text.h"
#include "btf/open.h"
#include "kernel/btf_object.h"
#include "kernel/privileges.h"
#include "lowlevel/kernel_log.h"

enum { LINE_LIMIT = 300 };

static int line_length(const char *line)
{
	return (int)MIN(strcspn(line, "\n"), LINE_LIMIT);
}

/*
 * Quotes the end of the kernel's log, which lists the types and stops at the bad one. If the last
 * line is an indented member, its type is quoted too.
 */
static int quote_log(struct diag *diag, const char *log, const char *end)
{
	const char *last = text_line_start(log, end), *type = last;

	while (type > log && type[0] == '\t')
		type = text_line_start(log, type - 1);
	if (type == last)
		return diag_because(diag, "%.*s", line_length(last), last);
	return diag_because(diag, "%.*s: %.*s", line_length(type), type, line_length(last + 1),
			    last + 1);
}

int explain_refused_btf(struct diag *diag, int err, const char *log)
{
	size_t length = log ? strlen(log) : 0;

	while (length && log[length - 1] == '\n')
		length--;
	if (is_denial(err)) {
		diag_fail(diag, err, "not allowed to load BTF");
		return diag_privileges(diag, NEEDS_BPF | NEEDS_BPF_CALL);
	}
	if (err == -E2BIG && !length)
		return diag_fail(diag, err, "the kernel refused the BTF: it takes at most 16 MiB");
	if (is_shortage(err) || err == -ENOSPC || !length)
		return diag_system(diag, err, "cannot load BTF");
	diag_fail(diag, err, "the kernel refused the BTF");
	/* The kernel checks special fields after listing the types, and logs nothing about it. */
	if (err == -E2BIG && !strstr(log, "Exceeded max"))
		return diag_because(diag, "a struct has too many special fields; it may hold one "
					  "bpf_spin_lock, one bpf_timer, and about ten in all");
	return quote_log(diag, log, log + length);
}

static int submit(const struct kernel_log *log, void *context)
{
	LIBBPF_OPTS(bpf_btf_load_opts, opts, .log_buf = log->buffer, .log_size = log->size,
		    .log_level = log->level);
	struct btf *btf = context;
	uint32_t size;
	const void *data = btf_raw(btf, HOST_IS_BIG_ENDIAN, &size);
	int fd = data ? bpf_btf_load(data, size, &opts) : -ENOMEM;

	if (fd < 0)
		return fd;
	btf->fd = fd;
	return 0;
}

static int load_into_kernel(struct btf *btf, struct diag *diag)
{
	scoped(kernel_log_release) struct kernel_log log = {};
	int err;

	if (btf->fd >= 0)
		return diag_fail(diag, -EEXIST, "cannot load BTF: it is loaded already");
	err = kernel_log_submit(&log, submit, btf);
	return err ? explain_refused_btf(diag, err, kernel_log_text(&log)) : 0;
}

int btf__load_into_kernel(struct btf *btf)
{
	DIAG(diag);

	return diag_result(&diag, load_into_kernel(btf, &diag));
}

static int fetch(__u32 id, struct btf *base, struct btf **btf, struct diag *diag)
{
	auto_close int fd = btf_object_open(id);

	if (fd >= 0)
		return btf_object_read(fd, base, btf, diag);
	if (!is_denial(fd))
		return diag_system(diag, fd, "cannot open it");
	diag_fail(diag, fd, "not allowed to open it");
	return diag_privileges(diag, NEEDS_SYS_ADMIN | NEEDS_BPF_CALL);
}

struct btf *btf__load_from_kernel_by_id_split(__u32 id, struct btf *base_btf)
{
	struct btf *btf = NULL;
	DIAG(diag);
	int err = fetch(id, base_btf, &btf, &diag);

	if (!err)
		return btf;
	diag_within(&diag, "BTF object %u", id);

	/*
	 * A caller that walks all IDs will meet some that have just gone, so do not warn of those.
	 */
	return null_with_errno(diag_result_expecting(&diag, err, -ENOENT));
}

struct btf *btf__load_from_kernel_by_id(__u32 id)
{
	return btf__load_from_kernel_by_id_split(id, NULL);
}
