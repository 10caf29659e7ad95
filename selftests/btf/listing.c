/* SPDX-License-Identifier: BSD-2-Clause */
/* Making BTF for a test, and reading it back as text. */
#include "listing.h"

#include "btf/kinds.h"
#include "btf/types.h"

struct btf *empty_btf(struct btf *base)
{
	return kept(btf__new_empty_split(base));
}

struct btf *reparsed(const struct btf *btf)
{
	uint32_t size;
	const void *data = btf__raw_data(btf, &size);

	return kept(btf__new_split(data, size, btf->base));
}

static void print_item(FILE *out, const struct btf *btf, const struct btf_type *type, int index)
{
	const struct btf_shape *shape = &btf_shapes[btf_kind(type)];
	const uint32_t *words =
		(const uint32_t *)type + shape->head_words + (size_t)index * shape->item_words;

	if (btf_is_datasec(type))
		fprintf(out, "%u@%u+%u", words[0], words[1], words[2]);
	else if (btf_is_enum(type))
		fprintf(out, "%s=%d", btf_name(btf, words[0]), (int)words[1]);
	else if (btf_is_enum64(type))
		fprintf(out, "%s=%#x:%x", btf_name(btf, words[0]), words[2], words[1]);
	else
		fprintf(out, "%s:%u", btf_name(btf, words[0]), words[1]);

	if (btf_is_composite(type) && btf_member_bit_offset(type, index))
		fprintf(out, "@%u", btf_member_bit_offset(type, index));
	if (btf_is_composite(type) && btf_member_bitfield_size(type, index))
		fprintf(out, "/%u", btf_member_bitfield_size(type, index));
}

static void print_type(FILE *out, const struct btf *btf, const struct btf_type *type)
{
	const struct btf_shape *shape = &btf_shapes[btf_kind(type)];

	fprintf(out, "%s%s", btf_kind_name(btf_kind(type)), btf_kflag(type) ? "!" : "");
	if (type->name_off)
		fprintf(out, " %s", btf_name(btf, type->name_off));
	if (btf_is_array(type))
		fprintf(out, " ->%u [%u]", btf_array(type)->type, btf_array(type)->nelems);
	else if (!btf_is_fwd(type))
		fprintf(out, shape->head_ids ? " ->%u" : " %u", type->size);
	if (btf_is_func(type) || btf_is_var(type))
		fprintf(out, " linkage %u",
			btf_is_var(type) ? btf_var(type)->linkage : btf_vlen(type));
	if (btf_is_decl_tag(type))
		fprintf(out, " part %d", btf_decl_tag(type)->component_idx);

	for (uint32_t i = 0; shape->item_words && i < btf_vlen(type); i++) {
		fputs(i ? " " : " {", out);
		print_item(out, btf, type, i);
		fputs(i + 1 == btf_vlen(type) ? "}" : "", out);
	}
}

const char *listing(const struct btf *btf)
{
	char *text;
	size_t size;
	FILE *out = open_memstream(&text, &size);

	ck_assert_ptr_nonnull(out);
	for (uint32_t id = btf->first_id; id < btf_count(btf); id++) {
		fprintf(out, "%u ", id);
		print_type(out, btf, btf_own_type(btf, id));
		fputc('\n', out);
	}
	fclose(out);
	return keep_until_end(text);
}

const char *strings_of(const struct btf *btf)
{
	char *text = keep_until_end(calloc(btf->strings.size + 1, 1));

	for (uint32_t i = 0; i < btf->strings.size; i++)
		text[i] = (char)(btf->strings.data[i] ?: '|');
	return text;
}

void *raw_copy(const struct btf *btf, uint32_t *size)
{
	const void *data = btf__raw_data(btf, size);

	ck_assert_ptr_nonnull(data);
	return memcpy(keep_until_end(malloc(*size)), data, *size);
}

void assert_same_bytes(const struct btf *a, const struct btf *b)
{
	uint32_t a_size, b_size;
	const void *a_data = raw_copy(a, &a_size), *b_data = raw_copy(b, &b_size);

	assert_text(listing(a), listing(b));
	ck_assert_uint_eq(a_size, b_size);
	ck_assert_int_eq(memcmp(a_data, b_data, a_size), 0);
}

int add_int(struct btf *btf)
{
	return btf__add_int(btf, "int", 4, BTF_INT_SIGNED);
}

int add_wrapper(struct btf *btf, const char *name, int member_type)
{
	int id = btf__add_struct(btf, name, 8);

	ck_assert_int_eq(btf__add_field(btf, "m", member_type, 0, 0), 0);
	return id;
}
