/* SPDX-License-Identifier: BSD-2-Clause */
/* Prints a single value in each enum graft_format: numbers, addresses, strings and so on. */
#include "types/value.h"

#include <arpa/inet.h>

#include "support/output.h"
#include "types/typed.h"

static uint64_t from_network_order(uint64_t stored, size_t size)
{
	if (size == sizeof(uint16_t))
		return be16toh((uint16_t)stored);
	return size == sizeof(uint32_t)	  ? be32toh((uint32_t)stored)
	       : size == sizeof(uint64_t) ? be64toh(stored)
					  : stored;
}

static long double floating(struct plain_value value)
{
	long double widest;

	if (value.format == GRAFT_FORMAT_FLOAT)
		return value.size == sizeof(float)
			       ? (union floating){ .narrow_bits = value.number }.narrow
			       : (union floating){ .wide_bits = value.number }.wide;
	memcpy(&widest, value.data, sizeof(widest));
	return widest;
}

static void put_strings(const char *text, uint64_t count)
{
	group_begin(GROUP_ARRAY);
	for (; count--; text += strlen(text) + 1) {
		element();
		put_string(text, SIZE_MAX);
	}
	group_end();
}

void put_value(struct plain_value value)
{
	char address[INET6_ADDRSTRLEN];

	if (value.name)
		return put_word(value.name);
	switch (value.format) {
	case GRAFT_FORMAT_UNSIGNED:
		return put_unsigned(value.number);
	case GRAFT_FORMAT_ENUM:
	case GRAFT_FORMAT_SIGNED:
		return put_signed((int64_t)value.number);
	case GRAFT_FORMAT_DURATION:
		return put_duration(value.number);
	case GRAFT_FORMAT_BOOL:
		return put_bool(value.number);
	case GRAFT_FORMAT_BIG_ENDIAN:
		return put_unsigned(from_network_order(value.number, value.size));
	case GRAFT_FORMAT_IPV4:
		return put_word(inet_ntop(AF_INET,
					  value.data ?: &(uint32_t){ (uint32_t)value.number },
					  address, sizeof(address)));
	case GRAFT_FORMAT_IPV6:
		return put_word(inet_ntop(AF_INET6, value.data, address, sizeof(address)));
	case GRAFT_FORMAT_STRING:
		return put_string(value.data, value.size);
	case GRAFT_FORMAT_BYTES:
		return put_bytes(value.data, value.size);
	case GRAFT_FORMAT_BUFFER:
		return put_bytes(value.data, value.number);
	case GRAFT_FORMAT_STRINGS:
		return put_strings(value.data, value.number);
	case GRAFT_FORMAT_FLOAT:
	case GRAFT_FORMAT_LONG_DOUBLE:
		return put_float(floating(value), value.size);
	default:
		return put_hex(value.number);
	}
}
