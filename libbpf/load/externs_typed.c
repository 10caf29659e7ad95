/* SPDX-License-Identifier: BSD-2-Clause */
/* Finds kfuncs and typed ksyms in the BTF of the kernel and its modules. */
#include <stdio.h>

#include "base/log.h"
#include "base/text.h"
#include "btf/kinds.h"
#include "co_re/compare.h"
#include "kernel/explain_type.h"
#include "load/externs.h"

static bool is_typed(const struct extern_description *item)
{
	return item->kind == EXTERN_VARIABLE || item->kind == EXTERN_FUNCTION;
}

static unsigned int kind_of(const struct extern_description *item)
{
	return item->kind == EXTERN_FUNCTION ? BTF_KIND_FUNC : BTF_KIND_VAR;
}

/*
 * Returns an extern's name in the kernel. A kfunc may have a "___suffix", which lets an object
 * declare it once for each prototype that it has had.
 */
static const char *kernel_name(const struct extern_description *item, char buffer[KERNEL_NAME_SIZE])
{
	size_t length = btf_essential_length(item->name);

	if (item->kind != EXTERN_FUNCTION || !item->name[length])
		return item->name;
	text_copy_n(buffer, KERNEL_NAME_SIZE, item->name, length);
	return buffer;
}

int expect_externs(struct load *load)
{
	char buffer[KERNEL_NAME_SIZE];

	if (load->backend->deferred)
		return 0;
	vector_for_each(item, &load->description->externs)
		if (is_typed(item) && kernel_types_expect(&load->backend->types,
							  kernel_name(item, buffer), kind_of(item)))
			return diag_no_memory(load->diag);
	return 0;
}

static cold_path int explain_missing(struct load *load, const struct extern_description *item,
				     const char *name)
{
	struct sought_type sought = { .prefix = "",
				      .name = name,
				      .kinds = BTF_KINDS(kind_of(item)) };
	bool is_function = item->kind == EXTERN_FUNCTION;

	/* Programs written for libbpf recognise a missing kfunc by this exact format string. */
	if (is_function)
		log_debug("extern (func ksym) '%s': not found in kernel or module BTFs",
			  item->name);
	diag_fail(load->diag, -EINVAL, "cannot resolve it: the kernel's BTF has no such %s",
		  is_function ? "function" : "variable");
	if (!kernel_type_explain(load->diag, &load->backend->types, &sought))
		diag_hint(load->diag, "if only some kernels have it, declare it __weak and test "
				      "bpf_ksym_exists()");
	return diag_negative(load->diag->code);
}

/* Writes as much of a type as compatibility depends on, such as "pointer to struct sock". */
static void spell_type(const struct btf *btf, uint32_t id, char *text, size_t size)
{
	const struct btf_type *type = btf_skip(btf, id, NULL);
	struct text_writer writer = { text, size };
	const char *name;

	for (; btf_is_ptr(type) && writer.room > size / 2; type = btf_skip(btf, type->type, NULL))
		text_put(&writer, "pointer to ");
	name = btf_name(btf, type->name_off);
	if (btf_is_int(type))
		text_put(&writer, "%s", name);
	else
		text_put(&writer, "%s%s%s%s", btf_is_fwd(type) ? "incomplete " : "",
			 btf_kind_name(btf_declared_kind(type)), *name ? " " : "", name);
}

/* Adds to the diagnostic how two types differ. Returns false if they are compatible. */
static bool explain_part(struct load *load, const char *part, uint32_t own_id,
			 const struct btf *btf, uint32_t id)
{
	char ours[128], theirs[128];
	DIAG(ignored);

	if (co_re_types_compatible(load->description->btf, own_id, btf, id, &ignored) > 0)
		return false;
	spell_type(load->description->btf, own_id, ours, sizeof(ours));
	spell_type(btf, id, theirs, sizeof(theirs));
	diag_because(load->diag, "%s is %s in the kernel, not %s", part, theirs, ours);
	return true;
}

static cold_path int explain_mismatch(struct load *load, const struct extern_description *item,
				      const struct btf *btf, uint32_t id)
{
	const struct btf_type *own = btf_skip(load->description->btf, item->type_id, NULL);
	const struct btf_type *real = btf_skip(btf, id, NULL);
	bool told = false;

	diag_fail(load->diag, -EINVAL, "its declaration does not fit the kernel's");
	if (!btf_is_func_proto(own) || !btf_is_func_proto(real)) {
		explain_part(load, "its type", item->type_id, btf, id);
		return diag_negative(load->diag->code);
	}
	if (btf_vlen(own) != btf_vlen(real))
		return diag_because(load->diag,
				    "the number of parameters is %u in the kernel, not %u",
				    btf_vlen(real), btf_vlen(own));
	for (uint32_t i = 0; !told && i < btf_vlen(own); i++) {
		char part[32];

		snprintf(part, sizeof(part), "parameter %u", i + 1);
		told = explain_part(load, part, btf_params(own)[i].type, btf,
				    btf_params(real)[i].type);
	}
	if (!told)
		explain_part(load, "the result", own->type, btf, real->type);
	return diag_negative(load->diag->code);
}

/*
 * Returns the index of a module's BTF in the programs' fd_array, and adds it there if need be. A
 * kfunc call names its module by that index, and 0 stands for vmlinux.
 */
static int index_module(struct load *load, int fd)
{
	if (!load->module_fds.count && vector_push(&load->module_fds, 0))
		return diag_no_memory(load->diag);
	for (size_t i = 1; i < load->module_fds.count; i++)
		if (load->module_fds.items[i] == fd)
			return (int)i;
	if (vector_push(&load->module_fds, fd))
		return diag_no_memory(load->diag);
	return (int)load->module_fds.count - 1;
}

static int resolve_one(struct load *load, const struct extern_description *item)
{
	char buffer[KERNEL_NAME_SIZE];
	const char *name = kernel_name(item, buffer);
	struct kernel_type symbol;
	int found = kernel_types_find(&load->backend->types, NULL, name, kind_of(item), &symbol,
				      load->diag);
	int compatible, fd_index = 0;
	uint32_t type_id;

	if (found <= 0)
		return found || item->weak ? found : explain_missing(load, item, name);
	type_id = btf_type_at(symbol.btf, symbol.id)->type;
	compatible = co_re_types_compatible(load->description->btf, item->type_id, symbol.btf,
					    type_id, load->diag);
	if (compatible <= 0 && item->weak && item->kind == EXTERN_FUNCTION)
		return 0;
	if (compatible <= 0)
		return compatible ?: explain_mismatch(load, item, symbol.btf, type_id);
	if (item->kind == EXTERN_FUNCTION && symbol.module)
		fd_index = index_module(load, symbol.module->fd);
	if (fd_index < 0)
		return fd_index;
	*extern_value_of(load, item) = (struct extern_value){
		.found = true,
		.btf_id = symbol.id,
		.btf_fd = kernel_type_btf_fd(&symbol),
		.fd_index = (int16_t)fd_index,
	};
	return 0;
}

int resolve_typed_symbols(struct load *load)
{
	vector_for_each(item, &load->description->externs)
		if (is_typed(item) && resolve_one(load, item) && load_settle_extern(load, item))
			return load->diag->code;
	return 0;
}
