/* SPDX-License-Identifier: BSD-2-Clause */
/* Creates, copies and frees a struct btf, and has its simplest public getters. */
#include <string.h>
#include <sys/mman.h>

#include "base/options.h"
#include "btf/kinds.h"
#include "btf/open.h"
#include "btf/store.h"

const struct btf_type btf_void;

int btf_store_reserve(struct btf_store *store, size_t more, struct diag *diag)
{
	size_t capacity;
	char *data;

	if (store->capacity && store->capacity - store->size >= more)
		return 0;
	if (more > BTF_STORE_LIMIT - store->size)
		return diag_fail(diag, -E2BIG, "BTF cannot hold over 2 GiB of types or strings");

	capacity = MAX(store->size + more, (size_t)store->size + store->size / 2 + 256);
	capacity = MIN(capacity, BTF_STORE_LIMIT);
	data = realloc(store->capacity ? store->data : NULL, capacity);
	if (!data)
		return diag_no_memory(diag);
	if (!store->capacity && store->size)
		memcpy(data, store->data, store->size);
	store->data = data;
	store->capacity = capacity;
	return 0;
}

void btf_store_free(struct btf_store *store)
{
	if (store->capacity)
		free(store->data);
	*store = (struct btf_store){};
}

struct btf *btf_allocate(struct btf *base)
{
	struct btf *btf = calloc(1, sizeof(*btf));

	if (!btf)
		return NULL;
	btf->base = base;
	btf->first_id = base ? btf_count(base) : 1;
	btf->first_string = base ? base->first_string + base->strings.size : 0;
	btf->big_endian = base ? base->big_endian : HOST_IS_BIG_ENDIAN;
	btf->header_size = sizeof(struct btf_header);
	btf->fd = -1;
	return btf;
}

int btf_create(struct btf *base, struct btf **result, struct diag *diag)
{
	auto_btf struct btf *btf = btf_allocate(base);

	if (!btf)
		return diag_no_memory(diag);
	if (!base) {
		if (btf_store_reserve(&btf->strings, 1, diag))
			return diag->code;
		btf->strings.data[btf->strings.size++] = '\0';
	}
	btf->pointer_size = sizeof(void *);
	*result = take(btf);
	return 0;
}

int btf_clone(const struct btf *btf, struct btf **result, struct diag *diag)
{
	auto_btf struct btf *copy = btf_allocate(btf->base);

	if (!copy)
		return diag_no_memory(diag);
	copy->first_id = btf->first_id;
	copy->first_string = btf->first_string;
	copy->pointer_size = __atomic_load_n(&btf->pointer_size, __ATOMIC_RELAXED);
	copy->header_flags = btf->header_flags;
	copy->header_size = btf->header_size;
	copy->has_unknown_kinds = btf->has_unknown_kinds;
	copy->big_endian = btf->big_endian;
	copy->types = (struct btf_store){ .data = btf->types.data, .size = btf->types.size };
	copy->strings = (struct btf_store){ .data = btf->strings.data, .size = btf->strings.size };
	if (btf_store_reserve(&copy->types, 0, diag) || btf_store_reserve(&copy->strings, 0, diag))
		return diag->code;
	if (btf->offsets.count &&
	    vector_append(&copy->offsets, btf->offsets.items, btf->offsets.count))
		return diag_no_memory(diag);
	if (btf->layout.count && vector_append(&copy->layout, btf->layout.items, btf->layout.count))
		return diag_no_memory(diag);
	*result = take(copy);
	return 0;
}

int btf_check_changeable(const struct btf *btf, struct diag *diag)
{
	if (!btf->has_unknown_header)
		return 0;
	return diag_fail(diag, -EOPNOTSUPP,
			 "cannot change the BTF: its header has fields of a later format");
}

int btf_check_kinds_known(const struct btf *btf, struct diag *diag)
{
	for (uint32_t id = btf->first_id; btf->has_unknown_kinds && id < btf_count(btf); id++)
		if (!btf_record_size(btf_own_type(btf, id)))
			return diag_fail(diag, -EINVAL, "type %u is of kind %u, which is unknown",
					 id, btf_kind(btf_own_type(btf, id)));
	return 0;
}

int btf_make_writable(struct btf *btf, struct diag *diag)
{
	if (btf_is_read_only(btf)) {
		if (btf_store_reserve(&btf->types, 0, diag))
			return diag->code;
		btf->image.current = false;
	}
	btf_forget_raw(btf);
	return 0;
}

size_t btf_heap_size(const struct btf *btf)
{
	const struct hash_table *strings = __atomic_load_n(&btf->string_index, __ATOMIC_ACQUIRE);
	size_t per_type = sizeof(uint32_t) * btf->offsets.count;
	size_t size = sizeof(*btf) + per_type + btf->types.capacity + btf->strings.capacity;

	if (!btf->image.mapped)
		size += btf->image.size;
	if (__atomic_load_n(&btf->name_index, __ATOMIC_ACQUIRE))
		size += 2 * per_type;
	if (strings)
		size += strings->capacity * sizeof(*strings->slots);
	return size;
}

void btf__free(struct btf *btf)
{
	while (!is_null_or_error(btf)) {
		struct btf *next = btf->owns_base ? btf->base : NULL;

		close_fd(&btf->fd);
		btf_forget_raw(btf);
		btf_forget_names(btf);
		btf_forget_strings(btf);
		btf_store_free(&btf->types);
		btf_store_free(&btf->strings);
		vector_free(&btf->offsets);
		vector_free(&btf->layout);
		if (btf->image.pages)
			munmap(btf->image.data, btf->image.size);
		else
			free(btf->image.data);
		free(btf);
		btf = next;
	}
}

static int add_layout(struct btf *btf, struct diag *diag)
{
	struct btf_layout *layout = vector_extend(&btf->layout, NR_BTF_KINDS);

	if (!layout)
		return diag_no_memory(diag);
	for (int kind = BTF_KIND_INT; kind < NR_BTF_KINDS; kind++) {
		layout[kind].info_sz =
			btf_shapes[kind].head_words * sizeof(uint32_t) - sizeof(struct btf_type);
		layout[kind].elem_sz = btf_shapes[kind].item_words * sizeof(uint32_t);
	}
	return 0;
}

struct btf *btf__new_empty_opts(struct btf_new_opts *opts)
{
	auto_btf struct btf *btf = NULL;
	struct btf_new_opts options;
	DIAG(diag);

	if (options_read(&options, opts, add_layout, &diag) ||
	    btf_create(options.base_btf, &btf, &diag) ||
	    (options.add_layout && add_layout(btf, &diag)))
		return diag_report_null(&diag);
	return take(btf);
}

struct btf *btf__new_empty_split(struct btf *base_btf)
{
	LIBBPF_OPTS(btf_new_opts, options, .base_btf = base_btf);

	return btf__new_empty_opts(&options);
}

struct btf *btf__new_empty(void)
{
	return btf__new_empty_split(NULL);
}

__u32 btf__type_cnt(const struct btf *btf)
{
	return btf_count(btf);
}

const struct btf *btf__base_btf(const struct btf *btf)
{
	return btf->base;
}

const struct btf_type *btf__type_by_id(const struct btf *btf, __u32 id)
{
	return btf_type_at(btf, id) ?: null_with_errno(-EINVAL);
}

const char *btf__str_by_offset(const struct btf *btf, __u32 offset)
{
	return btf_string_at(btf, offset) ?: null_with_errno(-EINVAL);
}

const char *btf__name_by_offset(const struct btf *btf, __u32 offset)
{
	return btf__str_by_offset(btf, offset);
}

int btf__fd(const struct btf *btf)
{
	return btf->fd;
}

void btf__set_fd(struct btf *btf, int fd)
{
	btf->fd = fd;
}
