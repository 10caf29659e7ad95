/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * Reads another kernel's BTF, and provides the backend (load/backend.h) that prepares an object
 * against it.
 */
#include "check/kernel.h"

#include "base/text.h"
#include "btf/open.h"
#include "kernel/names.h"
#include "kernel/version.h"

static const struct {
	const char *tag;
	struct kernel_name (*name_of)(uint32_t value);
} lists[LIST_COUNT] = {
	[LIST_HELPERS] = { "bpf_func_id", helper_name },
	[LIST_MAP_TYPES] = { "bpf_map_type", map_type_name },
	[LIST_PROGRAM_TYPES] = { "bpf_prog_type", program_type_name },
	[LIST_ATTACH_TYPES] = { "bpf_attach_type", attach_type_name },
};

/*
 * Notes an enum's values. It skips the final count, such as __MAX_BPF_MAP_TYPE, whose name starts
 * with two underscores.
 */
static void read_list(bool has[LIST_LENGTH], const struct btf *btf, const struct btf_type *type)
{
	for (uint32_t i = 0; i < btf_vlen(type); i++)
		if (btf_enumerator_value(type, i) < LIST_LENGTH &&
		    !text_starts_with(btf_name(btf, btf_enumerator_name_off(type, i)), "__"))
			has[btf_enumerator_value(type, i)] = true;
}

static void estimate_age(struct graft_kernel *kernel)
{
	kernel->oldest_absent = UINT32_MAX;
	for (int list = 0; list < LIST_COUNT; list++) {
		for (uint32_t value = 1; value < LIST_LENGTH; value++) {
			uint32_t since = lists[list].name_of(value).since;

			if (kernel->has[list][value])
				kernel->newest_present = MAX(kernel->newest_present, since);
			else if (since)
				kernel->oldest_absent = MIN(kernel->oldest_absent, since);
		}
	}
}

static int read_lists(struct graft_kernel *kernel, const char *path, struct diag *diag)
{
	const struct btf *btf = kernel->parts.items->btf;
	struct btf_query queries[LIST_COUNT];

	for (int list = 0; list < LIST_COUNT; list++)
		queries[list] = (struct btf_query){ .name = lists[list].tag, BTF_ENUM_KINDS };
	if (btf_find_all(btf, queries, LIST_COUNT, &kernel->arena))
		return diag_no_memory(diag);
	for (int list = 0; list < LIST_COUNT; list++) {
		if (!queries[list].count)
			return diag_fail(
				diag, -EINVAL,
				"cannot take '%s' for a kernel: its BTF has no enum %s; give the whole BTF of a kernel with BPF, such as its /sys/kernel/btf/vmlinux",
				path, lists[list].tag);
		for (uint32_t i = 0; i < queries[list].count; i++)
			read_list(kernel->has[list], btf, btf_type_at(btf, queries[list].ids[i]));
	}
	estimate_age(kernel);
	return 0;
}

/* The ELF reader's advice for a file of another format is about BPF objects, so replace it. */
static int advise_on_format(struct diag *diag)
{
	if (diag->code != -LIBBPF_ERRNO__FORMAT)
		return diag->code;
	*diag->fix = '\0';
	return diag_hint(diag, "give raw BTF, as in /sys/kernel/btf, or an ELF file that has BTF");
}

/*
 * Adds vmlinux or a module. The kernel spells a module's name with underscores, even if its file
 * has dashes.
 */
static int add_part(struct graft_kernel *kernel, const char *path, struct diag *diag)
{
	struct btf *base = kernel->parts.count ? kernel->parts.items->btf : NULL;
	struct kernel_part part = {};
	char *name;

	if (!path)
		return diag_fail(diag, -EINVAL, "cannot read a kernel's BTF: a path is NULL");
	name = arena_copy(&kernel->arena, basename(path), strcspn(basename(path), "."));
	if (!name || vector_reserve(&kernel->parts, 1))
		return diag_no_memory(diag);
	for (char *dash = name; (dash = strchr(dash, '-'));)
		*dash = '_';
	part.name = name;
	if (btf_from_path(path, base, &part.btf, diag))
		return advise_on_format(diag);
	kernel->parts.items[kernel->parts.count++] = part;
	return base ? 0 : read_lists(kernel, path, diag);
}

struct graft_kernel *graft_kernel__open(const char *path, const char *const *modules,
					size_t module_cnt)
{
	struct graft_kernel *kernel = calloc(1, sizeof(*kernel));
	DIAG(diag);
	int err = kernel ? add_part(kernel, path, &diag) : diag_no_memory(&diag);

	for (size_t i = 0; !err && i < module_cnt; i++)
		err = add_part(kernel, modules ? modules[i] : NULL, &diag);
	if (!err)
		return kernel;
	graft_kernel__close(kernel);
	return diag_report_null(&diag);
}

void graft_kernel__close(struct graft_kernel *kernel)
{
	if (is_null_or_error(kernel))
		return;
	for (size_t i = kernel->parts.count; i--;)
		btf__free(kernel->parts.items[i].btf);
	vector_free(&kernel->parts);
	arena_free(&kernel->arena);
	free(kernel);
}

/*
 * Any feature that is not listed here counts as present. The loader adapts an object to a kernel
 * without it, so it does not affect the result.
 */
static int has_feature(struct backend *backend, enum kernel_feature feature,
		       struct diag *diag maybe_unused)
{
	const struct graft_kernel *kernel =
		CONTAINER_OF(backend, struct btf_backend, backend)->kernel;

	switch (feature) {
	case FEATURE_PROBE_READ_KERNEL:
		return kernel_lists(kernel, LIST_HELPERS, BPF_FUNC_probe_read_kernel);
	case FEATURE_COOKIE:
		return kernel_lists(kernel, LIST_HELPERS, BPF_FUNC_get_attach_cookie);
	case FEATURE_UPROBE_MULTI:
		return 0;
	case FEATURE_PERCPU_DATA:
		return !kernel_predates(kernel, LINUX(7, 3));
	default:
		return 1;
	}
}

/* The remaining operations find nothing and create nothing, but succeed. */
static int for_each_symbol(struct backend *backend maybe_unused,
			   kernel_symbol_visitor visit maybe_unused, void *context maybe_unused,
			   struct diag *diag maybe_unused)
{
	return 0;
}

static int for_each_config(struct backend *backend maybe_unused, config_visitor visit maybe_unused,
			   void *context maybe_unused, struct diag *diag maybe_unused)
{
	return 0;
}

static int load_btf(struct backend *backend maybe_unused, struct btf *btf maybe_unused,
		    struct bpf_btf_load_opts *options maybe_unused, int *fd)
{
	*fd = -1;
	return 0;
}

static int create_map(struct backend *backend maybe_unused, struct bpf_map *map maybe_unused,
		      const struct bpf_map_create_opts *options maybe_unused)
{
	return 0;
}

static int set_element(struct backend *backend maybe_unused, const struct bpf_map *map maybe_unused,
		       uint32_t key maybe_unused, const void *value maybe_unused)
{
	return 0;
}

static int set_inner_map(struct backend *backend maybe_unused,
			 const struct bpf_map *map maybe_unused, uint32_t key maybe_unused,
			 const struct bpf_map *inner maybe_unused)
{
	return 0;
}

static int freeze(struct backend *backend maybe_unused, const struct bpf_map *map maybe_unused)
{
	return 0;
}

int btf_backend_init(struct btf_backend *backend, const struct graft_kernel *kernel,
		     struct diag *diag)
{
	/* This backend only prepares objects, so it has no operation that loads a program. */
	static const struct backend_operations operations = {
		.has_feature = has_feature,
		.for_each_symbol = for_each_symbol,
		.for_each_config = for_each_config,
		.load_btf = load_btf,
		.create_map = create_map,
		.set_element = set_element,
		.set_inner_map = set_inner_map,
		.freeze = freeze,
	};

	*backend = (struct btf_backend){ .backend.operations = &operations, .kernel = kernel };
	kernel_types_use(&backend->backend.types, kernel->parts.items->btf);
	for (size_t i = 1; i < kernel->parts.count; i++) {
		auto_btf struct btf *copy = NULL;

		if (btf_clone(kernel->parts.items[i].btf, &copy, diag))
			return diag->code;
		if (kernel_types_add_module(&backend->backend.types, kernel->parts.items[i].name,
					    copy, -1))
			return diag_no_memory(diag);
		take(copy);
	}
	return 0;
}
