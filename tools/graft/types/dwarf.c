/* SPDX-License-Identifier: BSD-2-Clause */
/* Translates the types of local variables from DWARF to BTF, as far as printing them needs. */
#include "types/dwarf.h"

#include "support/libdw.h"
#include "support/text.h"

#ifdef GRAFT_NO_DWARF

void add_types_of_locals(struct btf *btf maybe_unused, const char *object_path maybe_unused,
			 void (*found)(void *context, __u32 type_id) maybe_unused,
			 void *context maybe_unused)
{
}

#else

enum { DEPTH_LIMIT = 24 };

#define for_each_child(child, parent)                                                              \
	for (Dwarf_Die child##_die,                                                                \
	     *child = dw.dwarf_child(parent, &child##_die) ? NULL : &child##_die;                  \
	     child; (child) = dw.dwarf_siblingof(child, child) ? NULL : (child))

static Dwarf_Word number_of(Dwarf_Die *die, unsigned int name, Dwarf_Word otherwise)
{
	Dwarf_Attribute attribute;
	Dwarf_Word number;

	return dw.dwarf_formudata(dw.dwarf_attr_integrate(die, name, &attribute), &number)
		       ? otherwise
		       : number;
}

static bool type_of(Dwarf_Die *die, Dwarf_Die *type)
{
	Dwarf_Attribute attribute;

	return dw.dwarf_formref_die(dw.dwarf_attr_integrate(die, DW_AT_type, &attribute), type);
}

/* These return the new type's ID; 0, which is void, stands for whatever cannot be translated. */
static int translate(struct btf *btf, Dwarf_Die *type, int depth);

static int translate_type_of(struct btf *btf, Dwarf_Die *die, int depth)
{
	Dwarf_Die type;
	int id = depth < DEPTH_LIMIT && type_of(die, &type) ? translate(btf, &type, depth + 1) : 0;

	return MAX(id, 0);
}

static int translate_base(struct btf *btf, Dwarf_Die *type)
{
	Dwarf_Word encoding = number_of(type, DW_AT_encoding, 0);
	bool is_signed = encoding == DW_ATE_signed || encoding == DW_ATE_signed_char;

	if (encoding == DW_ATE_float)
		return btf__add_float(btf, dw.dwarf_diename(type), dw.dwarf_bytesize(type));
	return btf__add_int(btf, dw.dwarf_diename(type), dw.dwarf_bytesize(type),
			    encoding == DW_ATE_boolean ? BTF_INT_BOOL
			    : is_signed		       ? BTF_INT_SIGNED
						       : 0);
}

static int translate_enum(struct btf *btf, Dwarf_Die *type, int depth)
{
	const struct btf_type *base = btf__type_by_id(btf, translate_type_of(btf, type, depth));
	bool is_signed = btf_is_int(base) && (btf_int_encoding(base) & BTF_INT_SIGNED);
	int id = btf__add_enum64(btf, dw.dwarf_diename(type), dw.dwarf_bytesize(type), is_signed);

	for_each_child(child, type)
		if (id > 0)
			btf__add_enum64_value(btf, dw.dwarf_diename(child),
					      number_of(child, DW_AT_const_value, 0));
	return id;
}

static int translate_array(struct btf *btf, Dwarf_Die *type, int depth)
{
	int id = translate_type_of(btf, type, depth);
	auto_vector VECTOR(__u32) lengths = {};

	for_each_child(child, type)
		append(&lengths,
		       number_of(child, DW_AT_count, number_of(child, DW_AT_upper_bound, -1) + 1));
	while (lengths.count && id > 0)
		id = btf__add_array(btf, btf__add_int(btf, "index", sizeof(int), 0), id,
				    lengths.items[--lengths.count]);
	return id;
}

/* An older form counts a bit-field from the most significant bit of its storage. */
static __u32 bit_offset_of(Dwarf_Die *member, __u32 bits)
{
	Dwarf_Word offset = number_of(member, DW_AT_data_bit_offset,
				      8 * number_of(member, DW_AT_data_member_location, 0));
	Dwarf_Word from_top = number_of(member, DW_AT_bit_offset, 0);

	if (!dw.dwarf_hasattr(member, DW_AT_bit_offset))
		return offset;
	if (__BYTE_ORDER__ == __ORDER_BIG_ENDIAN__)
		return offset + from_top;
	return offset + 8 * number_of(member, DW_AT_byte_size, 0) - from_top - bits;
}

static int translate_composite(struct btf *btf, Dwarf_Die *type, int depth)
{
	bool is_union = dw.dwarf_tag(type) == DW_TAG_union_type;
	const char *name = dw.dwarf_diename(type);
	int id = name ? btf__find_by_name_kind(btf, name,
					       is_union ? BTF_KIND_UNION : BTF_KIND_STRUCT)
		      : 0;
	auto_vector VECTOR(int) member_types = {};
	size_t done = 0;

	if (id > 0 || dw.dwarf_bytesize(type) <= 0)
		return id;
	/* A struct's members must follow it at once, so their types go first. */
	for_each_child(child, type)
		if (dw.dwarf_tag(child) == DW_TAG_member)
			append(&member_types, translate_type_of(btf, child, depth));
	id = (is_union ? btf__add_union : btf__add_struct)(btf, name, dw.dwarf_bytesize(type));
	for_each_child(child, type) {
		__u32 bits = number_of(child, DW_AT_bit_size, 0);

		if (id > 0 && dw.dwarf_tag(child) == DW_TAG_member && done < member_types.count)
			btf__add_field(btf, dw.dwarf_diename(child), member_types.items[done++],
				       bit_offset_of(child, bits), bits);
	}
	return id;
}

static int translate_typedef(struct btf *btf, Dwarf_Die *type, int depth)
{
	const char *name = dw.dwarf_diename(type) ?: "unnamed";
	int id = btf__find_by_name_kind(btf, name, BTF_KIND_TYPEDEF);

	return id > 0 ? id : btf__add_typedef(btf, name, translate_type_of(btf, type, depth));
}

static int translate(struct btf *btf, Dwarf_Die *type, int depth)
{
	switch (dw.dwarf_tag(type)) {
	case DW_TAG_base_type:
		return translate_base(btf, type);
	case DW_TAG_pointer_type:
		return btf__add_ptr(btf, 0);
	case DW_TAG_enumeration_type:
		return translate_enum(btf, type, depth);
	case DW_TAG_array_type:
		return translate_array(btf, type, depth);
	case DW_TAG_structure_type:
	case DW_TAG_union_type:
		return translate_composite(btf, type, depth);
	case DW_TAG_typedef:
		return translate_typedef(btf, type, depth);
	default:
		return translate_type_of(btf, type, depth);
	}
}

struct search {
	struct btf *btf;
	void (*found)(void *context, __u32 type_id);
	void *context;
};

/* The kernel's structs are what a program reads, not what it emits. */
static bool is_own(Dwarf_Die *type)
{
	const char *file = dw.dwarf_decl_file(type) ?: "";

	return !text_after(basename(file), "vmlinux") && !text_after(file, "/usr/include/");
}

/* Finds the struct that a variable is or points to, or the typedef that it is known by. */
static bool find_own_struct(Dwarf_Die *variable, Dwarf_Die *found)
{
	Dwarf_Die type = *variable;
	bool has_typedef = false;

	for (int depth = 0; depth < DEPTH_LIMIT && type_of(&type, &type); depth++) {
		int tag = dw.dwarf_tag(&type);

		if (!has_typedef)
			*found = type;
		if (tag == DW_TAG_structure_type)
			return is_own(&type);
		if (tag == DW_TAG_pointer_type || tag == DW_TAG_array_type)
			has_typedef = false;
		has_typedef |= tag == DW_TAG_typedef;
	}
	return false;
}

static void search_scope(const struct search *search, Dwarf_Die *scope, int depth)
{
	for_each_child(child, scope) {
		int tag = dw.dwarf_tag(child);
		Dwarf_Die type;

		if (depth && tag == DW_TAG_variable && find_own_struct(child, &type)) {
			int id = translate(search->btf, &type, 0);

			search->found(search->context, MAX(id, 0));
		} else if (depth < DEPTH_LIMIT &&
			   (tag == DW_TAG_subprogram || tag == DW_TAG_lexical_block)) {
			search_scope(search, child, depth + 1);
		}
	}
}

void add_types_of_locals(struct btf *btf, const char *object_path,
			 void (*found)(void *context, __u32 type_id), void *context)
{
	struct search search = { btf, found, context };
	scoped(module_close) struct module module = module_open(object_path);
	Dwarf_Die *unit = NULL;
	Dwarf_Addr bias;

	while (module.handle && (unit = dw.dwfl_module_nextcu(module.handle, unit, &bias)))
		search_scope(&search, unit, 0);
}

#endif
