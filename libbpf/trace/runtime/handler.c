/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * Detects a handler that leaves out its second parameter, the error bits, and so would find each
 * value in the wrong parameter. The types in its BTF cannot always show that, so the names of the
 * parameters are compared with those of the values too.
 */
#include <string.h>

#include "base/text.h"
#include "btf/types.h"
#include "trace/runtime/state.h"

static const struct btf_type *prototype_of(const struct load *load, const struct function *function)
{
	const struct bpf_func_info *record = function->records[FUNCTION_RECORDS].items;
	const struct btf *btf = load->description->btf;
	const struct btf_type *type;

	if (!btf || !function->records[FUNCTION_RECORDS].count)
		return NULL;
	type = btf_type_at(btf, record->type_id);
	type = type && btf_is_func(type) ? btf_type_at(btf, type->type) : NULL;
	return type && btf_is_func_proto(type) ? type : NULL;
}

/* If values are passed from parameter `first` on, whether any lands in a parameter of its name. */
static bool names_agree(const struct btf *btf, const struct btf_type *prototype,
			const struct graft_site *site, size_t first)
{
	for (size_t i = 0; i < site->value_count && first + i < btf_vlen(prototype); i++)
		if (text_equal(btf_name(btf, btf_params(prototype)[first + i].name_off),
			       site->values[i].name))
			return true;
	return false;
}

static bool omits_error_bits(const struct btf *btf, const struct btf_type *prototype,
			     const struct graft_site *site)
{
	const struct btf_param *second = &btf_params(prototype)[1];
	const struct btf_type *type = btf_skip(btf, second->type, NULL);
	const char *name = btf_name(btf, second->name_off);

	if (!btf_is_int(type))
		return true;
	if (names_agree(btf, prototype, site, 2) || strcasestr(name, "err") ||
	    strcasestr(name, "fail"))
		return false;
	return names_agree(btf, prototype, site, 1) ||
	       (type->size != sizeof(int) && btf_vlen(prototype) == 1 + site->value_count);
}

int check_handler_parameters(struct load *load, const struct bpf_program *program)
{
	const struct btf_type *prototype = prototype_of(load, program->function);
	const struct btf *btf = load->description->btf;

	if (!prototype || btf_vlen(prototype) < 2)
		return 0;
	vector_for_each(site, &probe_if_any(program)->sites)
		if (site->role == SITE_REPORTS && site->value_count &&
		    omits_error_bits(btf, prototype, site))
			return diag_fail(
				load->diag, -EINVAL,
				"the handler's second parameter is '%s': it would get the error bits, "
				"and not '%s'; put 'int err' before it",
				btf_name(btf, btf_params(prototype)[1].name_off),
				site->values->name);
	return 0;
}
