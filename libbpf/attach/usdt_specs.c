/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * Encodes specs in the layout that <bpf/usdt.bpf.h> reads, and allocates entries of an object's
 * spec map to its links.
 */
#include "attach/usdt_specs.h"

#include <bpf/bpf.h>
#include <string.h>

#include "object/object.h"

/*
 * Tracks the free entries of the spec map. It is shared by an object and its USDT links, and counts
 * its users because they can be destroyed in any order.
 */
struct usdt_pool {
	unsigned int users;
	const struct bpf_map *specs, *addresses; /* NULL once the object is closed */
	uint32_t next_index;
	VECTOR(uint32_t) returned; /* freed indices; room is reserved so that freeing cannot fail */
};

struct usdt_specs {
	struct link_extension extension;
	struct usdt_pool *pool;
	VECTOR(uint32_t) indices;
	VECTOR(uint64_t) addresses;
};

static void leave_pool(struct usdt_pool *pool)
{
	if (--pool->users)
		return;
	vector_free(&pool->returned);
	free(pool);
}

static void object_closed(void *state)
{
	struct usdt_pool *pool = state;

	pool->specs = pool->addresses = NULL;
	leave_pool(pool);
}

static int make_pool(struct bpf_object *object, struct diag *diag)
{
	const struct bpf_map *specs = bpf_object__find_map_by_name(object, "__bpf_usdt_specs");
	const struct bpf_map *addresses =
		bpf_object__find_map_by_name(object, "__bpf_usdt_ip_to_spec_id");
	struct usdt_pool *pool;

	if (!specs || !addresses)
		return diag_fail(
			diag, -ESRCH,
			"the object lacks the maps for USDT: include <bpf/usdt.bpf.h> in its source");
	if (specs->definition.value_size != USDT_SPEC_SIZE &&
	    specs->definition.value_size != USDT_OLD_SPEC_SIZE)
		return diag_fail(
			diag, -EINVAL,
			"the object's USDT specs have an unknown size of %u: compile it with this library's <bpf/usdt.bpf.h>",
			specs->definition.value_size);
	pool = malloc(sizeof(*pool));
	if (!pool)
		return diag_no_memory(diag);
	*pool = (struct usdt_pool){ .users = 1, .specs = specs, .addresses = addresses };
	object->extensions[EXTENSION_USDT] = (struct extension){ pool, object_closed };
	return 0;
}

static void release(struct link_extension *extension, bool detached)
{
	struct usdt_specs *specs = CONTAINER_OF(extension, struct usdt_specs, extension);
	struct usdt_pool *pool = specs->pool;

	if (detached && pool->specs) {
		vector_for_each(index, &specs->indices)
			pool->returned.items[pool->returned.count++] = *index;
		vector_for_each(address, &specs->addresses)
			bpf_map_delete_elem(pool->addresses->fd, address);
	}
	leave_pool(pool);
	vector_free(&specs->indices);
	vector_free(&specs->addresses);
	free(specs);
}

int usdt_specs_open(struct bpf_link *link, struct bpf_object *object, struct usdt_specs **specs,
		    struct diag *diag)
{
	struct extension *shared = &object->extensions[EXTENSION_USDT];

	if (!shared->state && make_pool(object, diag))
		return diag->code;
	*specs = malloc(sizeof(**specs));
	if (!*specs)
		return diag_no_memory(diag);
	**specs = (struct usdt_specs){ .extension.release = release, .pool = shared->state };
	(*specs)->pool->users++;
	link->extensions[LINK_OF_USDT] = &(*specs)->extension;
	return 0;
}

static int take_index(struct usdt_specs *specs, struct diag *diag)
{
	struct usdt_pool *pool = specs->pool;
	uint32_t index;

	if (vector_reserve(&specs->indices, 1) ||
	    (!pool->returned.count && vector_reserve(&pool->returned, pool->next_index + 1)))
		return diag_no_memory(diag);
	if (pool->returned.count)
		index = pool->returned.items[--pool->returned.count];
	else if (pool->next_index < pool->specs->definition.max_entries)
		index = pool->next_index++;
	else
		return diag_fail(
			diag, -E2BIG,
			"the object's %u USDT specs are all in use: define BPF_USDT_MAX_SPEC_CNT higher before including <bpf/usdt.bpf.h>",
			pool->next_index);
	specs->indices.items[specs->indices.count++] = index;
	return (int)index;
}

struct old_argument_record {
	uint64_t value;
	uint32_t operand;
	uint16_t base;
	uint8_t is_signed, shift;
};

struct argument_record {
	uint64_t value;
	uint8_t operand, unused;
	uint16_t index : 12, scale_shift : 4;
	uint16_t reserved, base;
	uint8_t is_signed, shift;
	uint8_t padding[6];
};

/* A spec ends with the user's cookie and the number of arguments. */
enum { SPEC_TAIL_SIZE = 16 };

/* <bpf/usdt.bpf.h> gives -EINVAL for a kind of operand that it does not know. */
enum { UNREADABLE = 0x7f };

const char *usdt_spec_obstacle(const struct usdt_argument *argument)
{
	if (argument->obstacle || usdt_is_scalar(argument))
		return argument->obstacle;
	return "it does not have the size of an integer";
}

int usdt_encode_spec(const struct usdt_arguments *arguments, uint64_t cookie, void *spec,
		     size_t size, struct diag *diag)
{
	char *bytes = memset(spec, 0, size), *tail = bytes + size - SPEC_TAIL_SIZE;
	uint16_t count = arguments->count;

	for (size_t i = 0; i < count; i++) {
		const struct usdt_argument *argument = &arguments->items[i];
		uint8_t operand = usdt_spec_obstacle(argument) ? UNREADABLE : argument->operand;
		uint8_t shift = 64 - 8 * (usdt_is_scalar(argument) ? argument->size : 0);
		struct old_argument_record old = { argument->value, operand, argument->base,
						   argument->is_signed, shift };
		struct argument_record record = {
			.value = argument->value,
			.operand = operand,
			.index = argument->index,
			.scale_shift = argument->scale_shift,
			.base = argument->base,
			.is_signed = argument->is_signed,
			.shift = shift,
		};

		if (size == USDT_SPEC_SIZE)
			memcpy(bytes + i * sizeof(record), &record, sizeof(record));
		else if (operand != USDT_INDEXED)
			memcpy(bytes + i * sizeof(old), &old, sizeof(old));
		else
			return diag_fail(
				diag, -EINVAL,
				"argument %zu has an index register: compile the object with a newer <bpf/usdt.bpf.h>",
				i + 1);
	}
	memcpy(tail, &cookie, sizeof(cookie));
	memcpy(tail + sizeof(cookie), &count, sizeof(count));
	return 0;
}

int usdt_specs_add(struct usdt_specs *specs, const struct usdt_arguments *arguments,
		   uint64_t cookie, struct diag *diag)
{
	const struct bpf_map *map = specs->pool->specs;
	char spec[USDT_SPEC_SIZE];
	int index, err;

	if (usdt_encode_spec(arguments, cookie, spec, map->definition.value_size, diag))
		return diag->code;
	index = take_index(specs, diag);
	if (index < 0)
		return index;
	err = bpf_map_update_elem(map->fd, &index, spec, BPF_ANY);
	return err ? diag_system(diag, err, "cannot store a USDT spec") : index;
}

int usdt_specs_bind_address(struct usdt_specs *specs, uint64_t address, uint32_t index,
			    struct diag *diag)
{
	int err;

	if (vector_reserve(&specs->addresses, 1))
		return diag_no_memory(diag);
	err = bpf_map_update_elem(specs->pool->addresses->fd, &address, &index, BPF_NOEXIST);
	if (err == -EEXIST)
		return diag_fail(
			diag, err,
			"the object has a probe at %#llx already: before Linux 5.15 it can have only one",
			(unsigned long long)address);
	if (err)
		return diag_system(diag, err, "cannot store the address of a USDT site");
	specs->addresses.items[specs->addresses.count++] = address;
	return 0;
}
