/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * The public btf__add_*() functions, which check their arguments and then append one type, or one
 * member of the last type, through edit.h.
 */
#include "btf/edit.h"

enum { BIT_FIELD_MAX_WIDTH = 0xff, BIT_FIELD_MAX_OFFSET = 0xffffff };

#define NAMED_KINDS                                                                                \
	(BTF_KINDS(BTF_KIND_INT) | BTF_KINDS(BTF_KIND_FLOAT) | BTF_KINDS(BTF_KIND_FWD) |           \
	 BTF_KINDS(BTF_KIND_TYPEDEF) | BTF_KINDS(BTF_KIND_FUNC) | BTF_KINDS(BTF_KIND_VAR) |        \
	 BTF_KINDS(BTF_KIND_DATASEC) | BTF_KINDS(BTF_KIND_DECL_TAG) |                              \
	 BTF_KINDS(BTF_KIND_TYPE_TAG))

/* Logs why a call failed. `what` and `name` identify the call, and `format` the broken rule. */
#define refuse(code, what, name, format, ...)                                                      \
	report_failure(code, "cannot add %s '%s' to BTF: " format, what, (name) ?: "",             \
		       ##__VA_ARGS__)

static bool is_power_of_two_up_to(size_t size, size_t limit)
{
	return size && size <= limit && !(size & (size - 1));
}

/*
 * Only negative IDs are refused, which are errors from earlier calls. An ID may refer to a type
 * that will be added later.
 */
static int refuse_id(const char *what, const char *name, int id)
{
	return refuse(-EINVAL, what, name, "%d is not a type ID", id);
}

static int add(struct btf *btf, const char *name, uint32_t info, uint32_t size_or_type,
	       const void *tail)
{
	uint32_t kind = BTF_INFO_KIND(info);
	DIAG(diag);

	if (BTF_KINDS(kind) & NAMED_KINDS && (!name || !*name))
		return refuse(-EINVAL, btf_kind_name(kind), name, "it needs a name");
	return diag_result(&diag, btf_add_record(btf, name, info, size_or_type, tail, &diag));
}

static int add_sized(struct btf *btf, uint32_t kind, const char *name, uint32_t size)
{
	return add(btf, name, btf_info(kind, 0, false), size, NULL);
}

static int add_referring(struct btf *btf, const char *name, uint32_t info, int target,
			 const void *tail)
{
	if (target < 0)
		return refuse_id(btf_kind_name(BTF_INFO_KIND(info)), name, target);
	return add(btf, name, info, target, tail);
}

static int add_reference(struct btf *btf, uint32_t kind, const char *name, int target)
{
	return add_referring(btf, name, btf_info(kind, 0, false), target, NULL);
}

static const struct btf_type *last_type(const struct btf *btf)
{
	return btf->offsets.count ? btf_own_type(btf, btf_count(btf) - 1) : &btf_void;
}

/* If `flag` is true, this also sets kind_flag in the type that gets the item. */
static int add_item(struct btf *btf, const char *name, const void *item, bool flag)
{
	DIAG(diag);

	if (btf_add_item(btf, name, item, &diag))
		return diag_report(&diag);
	btf_own_type(btf, btf_count(btf) - 1)->info |= btf_info(0, 0, flag);
	return 0;
}

int btf__add_int(struct btf *btf, const char *name, size_t byte_sz, int encoding)
{
	uint32_t format = (uint32_t)encoding << 24 | byte_sz * 8;

	if (!is_power_of_two_up_to(byte_sz, 16))
		return refuse(-EINVAL, "int", name, "its size is %zu, not 1, 2, 4, 8 or 16",
			      byte_sz);
	if (encoding & ~(BTF_INT_SIGNED | BTF_INT_CHAR | BTF_INT_BOOL))
		return refuse(-EINVAL, "int", name, "%#x is not an encoding", encoding);
	return add(btf, name, btf_info(BTF_KIND_INT, 0, false), byte_sz, &format);
}

int btf__add_float(struct btf *btf, const char *name, size_t byte_sz)
{
	if (byte_sz != 12 && (byte_sz < 2 || !is_power_of_two_up_to(byte_sz, 16)))
		return refuse(-EINVAL, "float", name, "its size is %zu, not 2, 4, 8, 12 or 16",
			      byte_sz);
	return add_sized(btf, BTF_KIND_FLOAT, name, byte_sz);
}

int btf__add_ptr(struct btf *btf, int ref_type_id)
{
	return add_reference(btf, BTF_KIND_PTR, NULL, ref_type_id);
}

int btf__add_const(struct btf *btf, int ref_type_id)
{
	return add_reference(btf, BTF_KIND_CONST, NULL, ref_type_id);
}

int btf__add_volatile(struct btf *btf, int ref_type_id)
{
	return add_reference(btf, BTF_KIND_VOLATILE, NULL, ref_type_id);
}

int btf__add_restrict(struct btf *btf, int ref_type_id)
{
	return add_reference(btf, BTF_KIND_RESTRICT, NULL, ref_type_id);
}

int btf__add_typedef(struct btf *btf, const char *name, int ref_type_id)
{
	return add_reference(btf, BTF_KIND_TYPEDEF, name, ref_type_id);
}

int btf__add_type_tag(struct btf *btf, const char *value, int ref_type_id)
{
	return add_reference(btf, BTF_KIND_TYPE_TAG, value, ref_type_id);
}

int btf__add_type_attr(struct btf *btf, const char *value, int ref_type_id)
{
	return add_referring(btf, value, btf_info(BTF_KIND_TYPE_TAG, 0, true), ref_type_id, NULL);
}

int btf__add_array(struct btf *btf, int index_type_id, int elem_type_id, __u32 nr_elems)
{
	DIAG(diag);

	if (index_type_id < 0 || elem_type_id < 0)
		return refuse_id("array", NULL, MIN(index_type_id, elem_type_id));
	return diag_result(&diag, btf_add_array(btf, index_type_id, elem_type_id, nr_elems, &diag));
}

int btf__add_struct(struct btf *btf, const char *name, __u32 sz)
{
	return add_sized(btf, BTF_KIND_STRUCT, name, sz);
}

int btf__add_union(struct btf *btf, const char *name, __u32 sz)
{
	return add_sized(btf, BTF_KIND_UNION, name, sz);
}

int btf__add_field(struct btf *btf, const char *name, int field_type_id, __u32 bit_offset,
		   __u32 bit_size)
{
	struct btf_member member = { .type = field_type_id, .offset = bit_size << 24 | bit_offset };

	if (!btf_is_composite(last_type(btf)))
		return refuse(-EINVAL, "field", name, "the last type is not a struct or union");
	if (field_type_id < 0)
		return refuse_id("field", name, field_type_id);
	if (btf_is_union(last_type(btf)) && bit_offset)
		return refuse(-EINVAL, "field", name, "in a union its offset must be 0");
	if (!bit_size && bit_offset % 8)
		return refuse(-EINVAL, "field", name, "only a bit-field can start at bit %u",
			      bit_offset);
	if (bit_size > BIT_FIELD_MAX_WIDTH || (bit_size && bit_offset > BIT_FIELD_MAX_OFFSET))
		return refuse(-EINVAL, "field", name,
			      "a bit-field has at most %d bits, and starts by bit %d",
			      BIT_FIELD_MAX_WIDTH, BIT_FIELD_MAX_OFFSET);
	return add_item(btf, name, &member, bit_size != 0);
}

static int add_enum(struct btf *btf, uint32_t kind, const char *name, uint32_t size, bool is_signed)
{
	if (!is_power_of_two_up_to(size, 8))
		return refuse(-EINVAL, "enum", name, "its size is %u, not 1, 2, 4 or 8", size);
	return add(btf, name, btf_info(kind, 0, is_signed), size, NULL);
}

int btf__add_enum(struct btf *btf, const char *name, __u32 bytes_sz)
{
	return add_enum(btf, BTF_KIND_ENUM, name, bytes_sz, false);
}

int btf__add_enum64(struct btf *btf, const char *name, __u32 bytes_sz, bool is_signed)
{
	return add_enum(btf, BTF_KIND_ENUM64, name, bytes_sz, is_signed);
}

static int check_enumerator(const struct btf *btf, uint32_t kind, const char *name)
{
	if (btf_kind(last_type(btf)) != kind)
		return refuse(-EINVAL, "enumerator", name, "the last type is not an %s",
			      btf_kind_name(kind));
	return name && *name ? 0 : refuse(-EINVAL, "enumerator", name, "it needs a name");
}

int btf__add_enum_value(struct btf *btf, const char *name, __s64 value)
{
	struct btf_enum enumerator = { .val = (int32_t)value };
	int err = check_enumerator(btf, BTF_KIND_ENUM, name);

	if (err)
		return err;
	if (value < INT32_MIN || value > UINT32_MAX)
		return refuse(-E2BIG, "enumerator", name, "%lld needs an enum64", (long long)value);
	return add_item(btf, name, &enumerator, value < 0);
}

int btf__add_enum64_value(struct btf *btf, const char *name, __u64 value)
{
	struct btf_enum64 enumerator = { .val_lo32 = (uint32_t)value, .val_hi32 = value >> 32 };

	return check_enumerator(btf, BTF_KIND_ENUM64, name)
		       ?: add_item(btf, name, &enumerator, false);
}

int btf__add_fwd(struct btf *btf, const char *name, enum btf_fwd_kind fwd_kind)
{
	if (fwd_kind == BTF_FWD_STRUCT || fwd_kind == BTF_FWD_UNION)
		return add(btf, name, btf_info(BTF_KIND_FWD, 0, fwd_kind == BTF_FWD_UNION), 0,
			   NULL);
	if (fwd_kind != BTF_FWD_ENUM)
		return refuse(-EINVAL, "fwd", name, "%d is not a btf_fwd_kind", (int)fwd_kind);
	if (!name || !*name)
		return refuse(-EINVAL, "fwd", name, "it needs a name");
	/* BTF represents the forward declaration of an enum as an enum without values. */
	return btf__add_enum(btf, name, 4);
}

int btf__add_func(struct btf *btf, const char *name, enum btf_func_linkage linkage,
		  int proto_type_id)
{
	if ((uint32_t)linkage > BTF_FUNC_EXTERN)
		return refuse(-EINVAL, "func", name, "%d is not a linkage", (int)linkage);
	return add_referring(btf, name, btf_info(BTF_KIND_FUNC, linkage, false), proto_type_id,
			     NULL);
}

int btf__add_func_proto(struct btf *btf, int ret_type_id)
{
	return add_reference(btf, BTF_KIND_FUNC_PROTO, NULL, ret_type_id);
}

int btf__add_func_param(struct btf *btf, const char *name, int type_id)
{
	struct btf_param parameter = { .type = type_id };

	if (!btf_is_func_proto(last_type(btf)))
		return refuse(-EINVAL, "parameter", name, "the last type is not a prototype");
	if (type_id < 0)
		return refuse_id("parameter", name, type_id);
	return add_item(btf, name, &parameter, false);
}

int btf__add_var(struct btf *btf, const char *name, int linkage, int type_id)
{
	struct btf_var var = { .linkage = linkage };

	if (var.linkage > BTF_VAR_GLOBAL_EXTERN)
		return refuse(-EINVAL, "var", name, "%d is not a linkage", linkage);
	return add_referring(btf, name, btf_info(BTF_KIND_VAR, 0, false), type_id, &var);
}

int btf__add_datasec(struct btf *btf, const char *name, __u32 byte_sz)
{
	return add_sized(btf, BTF_KIND_DATASEC, name, byte_sz);
}

int btf__add_datasec_var_info(struct btf *btf, int var_type_id, __u32 offset, __u32 byte_sz)
{
	struct btf_var_secinfo entry = { .type = var_type_id, .offset = offset, .size = byte_sz };
	const char *name = btf_name_of(btf, var_type_id);

	if (!btf_is_datasec(last_type(btf)))
		return refuse(-EINVAL, "section entry", name, "the last type is not a datasec");
	if (var_type_id < 0)
		return refuse_id("section entry", name, var_type_id);
	return add_item(btf, NULL, &entry, false);
}

/* The component is a member or parameter, or -1 for the whole. */
static int add_decl_tag(struct btf *btf, const char *value, int target, int component,
			bool is_attribute)
{
	struct btf_decl_tag tag = { .component_idx = component };

	if (component < -1)
		return refuse(-EINVAL, "decl_tag", value, "%d is not a component", component);
	return add_referring(btf, value, btf_info(BTF_KIND_DECL_TAG, 0, is_attribute), target,
			     &tag);
}

int btf__add_decl_tag(struct btf *btf, const char *value, int ref_type_id, int component_idx)
{
	return add_decl_tag(btf, value, ref_type_id, component_idx, false);
}

int btf__add_decl_attr(struct btf *btf, const char *value, int ref_type_id, int component_idx)
{
	return add_decl_tag(btf, value, ref_type_id, component_idx, true);
}
