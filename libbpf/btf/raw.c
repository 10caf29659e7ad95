/* SPDX-License-Identifier: BSD-2-Clause */
/* From a handle back to raw BTF, in either byte order. */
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

static uint32_t serialised_size(const struct btf *btf)
{
	return sizeof(struct btf_header) + btf->types.size + btf->strings.size;
}

static void *serialise(const struct btf *btf, bool big_endian)
{
	struct btf_header *header = malloc(serialised_size(btf));
	char *body;

	if (!header)
		return NULL;
	*header = (struct btf_header){
		.magic = BTF_MAGIC,
		.version = BTF_VERSION,
		.flags = btf->header_flags,
		.hdr_len = sizeof(*header),
		.type_len = btf->types.size,
		.str_off = btf->types.size,
		.str_len = btf->strings.size,
	};
	body = (char *)(header + 1);
	if (btf->types.size)
		memcpy(body, btf->types.data, btf->types.size);
	if (btf->strings.size)
		memcpy(body + btf->types.size, btf->strings.data, btf->strings.size);
	if (big_endian != HOST_IS_BIG_ENDIAN) {
		btf_swap_header(header, sizeof(*header));
		btf_swap_words(body, btf->types.size);
	}
	return header;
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
	const void *data = btf_raw((struct btf *)btf, btf->big_endian, size);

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
