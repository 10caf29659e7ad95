/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * The kernel accepts BTF only if its names are valid in C. Other languages emit names such as
 * `Option<u32>`, name their pointers, and leave parameters unnamed. A single such name would make
 * the kernel refuse all of an object's BTF, so this file finds and repairs them.
 */
#include <string.h>

#include "btf/adapt.h"
#include "btf/edit.h"
#include "btf/store.h"

enum {
	LONGEST_NAME = 512, /* from Linux 6.1 */
	LONGEST_OLD_NAME = 128, /* before that */
	LONGEST_MENDED_NAME = 127, /* suits every kernel */
	MOST_PARAMETERS = 256, /* far beyond BPF's; many functions may share one huge prototype */
};

enum rule {
	ANYTHING,
	NO_NAME,
	OPTIONAL_IDENTIFIER,
	IDENTIFIER,
	PRINTABLE,
};

/* For each kind, the rule for the type's own name and the rule for the names of its items. */
static const struct {
	uint8_t own, items;
} rules[BTF_KIND_SLOTS] = {
	[BTF_KIND_PTR] = { NO_NAME, ANYTHING },
	[BTF_KIND_ARRAY] = { NO_NAME, ANYTHING },
	[BTF_KIND_STRUCT] = { OPTIONAL_IDENTIFIER, OPTIONAL_IDENTIFIER },
	[BTF_KIND_UNION] = { OPTIONAL_IDENTIFIER, OPTIONAL_IDENTIFIER },
	[BTF_KIND_ENUM] = { OPTIONAL_IDENTIFIER, IDENTIFIER },
	[BTF_KIND_FWD] = { IDENTIFIER, ANYTHING },
	[BTF_KIND_TYPEDEF] = { IDENTIFIER, ANYTHING },
	[BTF_KIND_VOLATILE] = { NO_NAME, ANYTHING },
	[BTF_KIND_CONST] = { NO_NAME, ANYTHING },
	[BTF_KIND_RESTRICT] = { NO_NAME, ANYTHING },
	[BTF_KIND_FUNC] = { IDENTIFIER, ANYTHING },
	[BTF_KIND_FUNC_PROTO] = { NO_NAME, OPTIONAL_IDENTIFIER },
	[BTF_KIND_VAR] = { IDENTIFIER, ANYTHING },
	[BTF_KIND_DATASEC] = { PRINTABLE, ANYTHING },
	[BTF_KIND_ENUM64] = { OPTIONAL_IDENTIFIER, IDENTIFIER },
};

/* This avoids <ctype.h>, whose answers depend on the locale. */
static bool is_allowed(char c, size_t position, enum rule rule)
{
	if (rule == PRINTABLE)
		return c >= ' ' && c <= '~';
	return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || c == '_' || c == '.' ||
	       (position && c >= '0' && c <= '9');
}

static bool obeys(const struct btf *btf, uint32_t offset, enum rule rule)
{
	const char *name = btf_name(btf, offset);
	size_t length = 0;

	if (rule == ANYTHING)
		return true;
	if (!offset || rule == NO_NAME)
		return !offset && (rule == NO_NAME || rule == OPTIONAL_IDENTIFIER);
	while (length < LONGEST_NAME && is_allowed(name[length], length, rule))
		length++;
	return length && !name[length];
}

/*
 * Adds the nearest name that obeys the rule, and returns its offset. It need not be unique, because
 * the kernel identifies types by ID.
 */
static int mended_name(struct btf *btf, uint32_t offset, enum rule rule, struct diag *diag)
{
	const char *name = btf_name(btf, offset);
	char mended[LONGEST_MENDED_NAME + 1];
	size_t length = 0;

	if (rule == NO_NAME || (rule == OPTIONAL_IDENTIFIER && !*name))
		return 0;
	if (!is_allowed(*name, 0, rule) && (!*name || is_allowed(*name, 1, rule)))
		mended[length++] = '_';
	for (; *name && length < LONGEST_MENDED_NAME; name++, length++)
		mended[length] = (char)(is_allowed(*name, length, rule) ? *name : '_');
	mended[length] = '\0';
	return btf_add_string(btf, mended, diag);
}

/*
 * Mends one name. With a NULL `diag` it changes nothing, and returns 1 if the name needs mending.
 */
static int enforce(struct btf *btf, uint32_t *field, enum rule rule, struct diag *diag)
{
	int offset;

	if (obeys(btf, *field, rule))
		return 0;
	if (!diag)
		return 1;
	offset = mended_name(btf, *field, rule, diag);
	if (offset < 0)
		return offset;
	*field = offset;
	return 0;
}

/* A prototype may leave its parameters unnamed, unless it is a function's. */
static int enforce_parameters(struct btf *btf, uint32_t id, struct diag *diag)
{
	const struct btf_type *prototype = btf_type_at(btf, id);
	int result = 0;

	if (id < btf->first_id || !prototype || !btf_is_func_proto(prototype))
		return 0;
	for (uint32_t i = 0; !result && i < MIN(btf_vlen(prototype), MOST_PARAMETERS); i++) {
		struct btf_param *parameter = &btf_params(prototype)[i];

		if (parameter->type)
			result = enforce(btf, &parameter->name_off, IDENTIFIER, diag);
	}
	return result;
}

/* GCC 12 sets both BTF_INT_SIGNED and BTF_INT_CHAR on a char, but the kernel allows only one. */
static int enforce_encoding(struct btf_type *integer, struct diag *diag)
{
	if (btf_int_encoding(integer) != (BTF_INT_SIGNED | BTF_INT_CHAR))
		return 0;
	if (diag)
		*(uint32_t *)(integer + 1) &= ~(BTF_INT_CHAR << 24);
	return !diag;
}

static int enforce_all(struct btf *btf, struct diag *diag)
{
	for (uint32_t id = btf->first_id; id < btf_count(btf); id++) {
		struct btf_type *type = btf_own_type(btf, id);
		enum rule rule = rules[btf_kind(type)].own;
		int result = 0;

		if (btf_is_func(type))
			result = enforce_parameters(btf, type->type, diag);
		else if (btf_is_int(type))
			result = enforce_encoding(type, diag);
		btf_for_each_string(field, type) {
			result = result ?: enforce(btf, field, rule, diag);
			rule = rules[btf_kind(type)].items;
		}
		if (result)
			return result;
	}
	return 0;
}

bool btf_has_foreign_names(const struct btf *btf)
{
	return enforce_all((struct btf *)btf, NULL) != 0;
}

int btf_mend_names(struct btf *btf, struct diag *diag)
{
	btf_forget_names(btf);
	return btf_make_writable(btf, diag) ?: enforce_all(btf, diag);
}

int btf_shorten_names(struct btf *btf, struct diag *diag)
{
	int count = 0;

	btf_forget_names(btf);
	if (btf_make_writable(btf, diag))
		return diag->code;
	for (uint32_t id = btf->first_id; id < btf_count(btf); id++) {
		struct btf_type *type = btf_own_type(btf, id);
		enum rule rule = rules[btf_kind(type)].own;

		btf_for_each_string(field, type) {
			size_t length = strnlen(btf_name(btf, *field), LONGEST_OLD_NAME + 1);

			if (rule != ANYTHING && length > LONGEST_OLD_NAME) {
				int offset = mended_name(btf, *field, rule, diag);

				if (offset < 0)
					return offset;
				*field = offset;
				count++;
			}
			rule = rules[btf_kind(type)].items;
		}
	}
	return count;
}
