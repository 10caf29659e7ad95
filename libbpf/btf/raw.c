/* SPDX-License-Identifier: BSD-2-Clause */
/* Serialises a handle into raw BTF, in either byte order, and has the helpers that swap bytes. */
#include <bpf/libbpf.h>
#include <string.h>

#include "btf/open.h"
#include "btf/store.h"

void btf_swap_words(void *words, size_t size)
{
	uint32_t *word = words;

	for (size_t i = 0; i < size / sizeof(*word); i++)
		word[i] = __builtin_bswap32(word[i]);
}

void btf_swap_header(void *header, size_t size)
{
	uint8_t *bytes = header;
	uint8_t first = bytes[0];

	bytes[0] = bytes[1];
	bytes[1] = first;
	btf_swap_words(bytes + 4, size - 4);
}

void btf_swap_layout(struct btf_layout *layout, size_t count)
{
	for (size_t i = 0; i < count; i++)
		layout[i].flags = __builtin_bswap16(layout[i].flags);
}

static uint32_t layout_size(const struct btf *btf)
{
	return btf->layout.count * sizeof(*btf->layout.items);
}

static uint32_t serialised_size(const struct btf *btf)
{
	return btf->header_size + btf->types.size + layout_size(btf) + btf->strings.size;
}

static void *serialise(const struct btf *btf, bool big_endian)
{
	struct btf_header header = {
		.magic = BTF_MAGIC,
		.version = BTF_VERSION,
		.flags = btf->header_flags,
		.hdr_len = btf->header_size,
		.type_len = btf->types.size,
		.layout_off = btf->layout.count ? btf->types.size : 0,
		.layout_len = layout_size(btf),
		.str_off = btf->types.size + layout_size(btf),
		.str_len = btf->strings.size,
	};
	char *data = calloc(1, serialised_size(btf)), *body;

	if (!data)
		return NULL;
	body = data + header.hdr_len;
	memcpy(data, &header, MIN(header.hdr_len, sizeof(header)));
	if (header.type_len)
		memcpy(body, btf->types.data, header.type_len);
	if (header.layout_len)
		memcpy(body + header.layout_off, btf->layout.items, header.layout_len);
	if (header.str_len)
		memcpy(body + header.str_off, btf->strings.data, header.str_len);
	if (big_endian != HOST_IS_BIG_ENDIAN) {
		btf_swap_header(data, header.hdr_len);
		btf_swap_words(body, header.type_len);
		btf_swap_layout((void *)(body + header.layout_off), btf->layout.count);
	}
	return data;
}

const void *btf_raw(struct btf *btf, bool big_endian, uint32_t *size)
{
	if (btf->image.current && big_endian == HOST_IS_BIG_ENDIAN) {
		*size = btf->image.size;
		return btf->image.data;
	}
	if (!btf->raw[big_endian])
		btf->raw[big_endian] = serialise(btf, big_endian);
	*size = serialised_size(btf);
	return btf->raw[big_endian];
}

void btf_forget_raw(struct btf *btf)
{
	free(take(btf->raw[0]));
	free(take(btf->raw[1]));
}

const void *btf__raw_data(const struct btf *btf, __u32 *size)
{
	const void *data;
	DIAG(diag);

	if (btf->big_endian != HOST_IS_BIG_ENDIAN && btf_check_kinds_known(btf, &diag)) {
		diag_within(&diag, "swapping the bytes of BTF");
		return diag_report_null(&diag);
	}
	data = btf_raw((struct btf *)btf, btf->big_endian, size);
	if (!data)
		report_failure(-ENOMEM, "cannot serialise BTF: out of memory");
	return data;
}

const void *btf__get_raw_data(const struct btf *btf, __u32 *size)
{
	return btf__raw_data(btf, size);
}

int btf_choose_order(bool *big_endian, enum btf_endianness order)
{
	if (order != BTF_LITTLE_ENDIAN && order != BTF_BIG_ENDIAN)
		return report_failure(-EINVAL,
				      "cannot set the byte order: %d is neither BTF_LITTLE_ENDIAN "
				      "nor BTF_BIG_ENDIAN",
				      (int)order);
	*big_endian = order == BTF_BIG_ENDIAN;
	return 0;
}

enum btf_endianness btf__endianness(const struct btf *btf)
{
	return btf->big_endian ? BTF_BIG_ENDIAN : BTF_LITTLE_ENDIAN;
}

int btf__set_endianness(struct btf *btf, enum btf_endianness endian)
{
	return btf_choose_order(&btf->big_endian, endian);
}
