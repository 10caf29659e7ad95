/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * Prints a value for people, in the style that resolve/styles.c chose: struct members, slices,
 * socket addresses, flags, device numbers and error pointers. See graft_value__text().
 */
#include <arpa/inet.h>
#include <inttypes.h>
#include <sys/un.h>

#include "base/error_text.h"
#include "base/text.h"
#include "trace/resolve/site.h"

enum { HIGHEST_ERRNO = 4095, MINOR_BITS = 20 };

static void put_address(struct text_writer *text, int family, const void *bytes)
{
	char address[INET6_ADDRSTRLEN];

	text_put(text, "%s", inet_ntop(family, bytes, address, sizeof(address)));
}

static bool put_socket_address(struct text_writer *text, const void *data, size_t size)
{
	union {
		sa_family_t family;
		struct sockaddr_in inet;
		struct sockaddr_in6 inet6;
		struct sockaddr_un local;
	} address = {};
	bool is_abstract;

	memcpy(&address, data, MIN(size, sizeof(address)));
	is_abstract = !address.local.sun_path[0];
	if (address.family == AF_INET && size >= offsetof(struct sockaddr_in, sin_zero)) {
		put_address(text, AF_INET, &address.inet.sin_addr);
		text_put(text, ":%u", ntohs(address.inet.sin_port));
	} else if (address.family == AF_INET6 &&
		   size >= offsetof(struct sockaddr_in6, sin6_scope_id)) {
		text_put(text, "[");
		put_address(text, AF_INET6, &address.inet6.sin6_addr);
		text_put(text, "]:%u", ntohs(address.inet6.sin6_port));
	} else if (address.family == AF_UNIX && size >= sizeof(address.local)) {
		text_put(text, "unix:%s%.*s", is_abstract ? "@" : "",
			 (int)sizeof(address.local.sun_path) - is_abstract,
			 address.local.sun_path + is_abstract);
	} else {
		return false;
	}
	return true;
}

/* Prints flags as the kernel does: each name whose bits are all set, then any other bits in hex. */
static void put_flags(struct text_writer *text, const struct graft_value *value, uint64_t left)
{
	const char *separator = "";

	for (const struct enumerator *flag = value->enumerators;
	     flag < value->enumerators + value->enumerator_count; flag++) {
		if (!flag->number || (left & flag->number) != flag->number)
			continue;
		text_put(text, "%s%s", separator, flag->name);
		left &= ~flag->number;
		separator = "|";
	}
	if (left || !*separator)
		text_put(text, "%s%#" PRIx64, separator, left);
}

static void put_number(struct text_writer *text, const struct graft_value *value, uint64_t number)
{
	if (graft_value__enum_name(value, number))
		text_put(text, "%s", graft_value__enum_name(value, number));
	else if (value->format == GRAFT_FORMAT_IPV4)
		put_address(text, AF_INET, &number);
	else if (value->format == GRAFT_FORMAT_BIG_ENDIAN)
		text_put(text, "%" PRIu64, __builtin_bswap64(number) >> (64 - 8 * value->size));
	else if (value->format == GRAFT_FORMAT_FLOAT && value->size == sizeof(float))
		text_put(text, "%.9g",
			 (union {
				 uint32_t bits;
				 float number;
			 }){ (uint32_t)number }
				 .number);
	else if (value->format == GRAFT_FORMAT_FLOAT)
		text_put(text, "%.17g",
			 (union {
				 uint64_t bits;
				 double number;
			 }){ number }
				 .number);
	else if (value->format == GRAFT_FORMAT_SIGNED || value->format == GRAFT_FORMAT_ENUM)
		text_put(text, "%" PRId64, (int64_t)number);
	else
		text_put(text, value->format == GRAFT_FORMAT_HEX ? "%#" PRIx64 : "%" PRIu64,
			 number);
}

static void put_members(struct text_writer *text, const struct graft_value *whole,
			const uint8_t *bytes, size_t size);

/* This assumes little-endian data, as values are fetched only on such machines. */
static void put_member(struct text_writer *text, const struct member *member, const uint8_t *bytes,
		       size_t left)
{
	const struct graft_value *value = &member->value;
	unsigned int first = member->bit_offset % 8, bits = member->bit_size ?: 8 * value->size;
	size_t size = MIN(left, value->size - (value->format == GRAFT_FORMAT_STRING));
	uint64_t number = 0;

	if (value->member_count) {
		put_members(text, value, bytes, size);
	} else if (value->format == GRAFT_FORMAT_STRING) {
		text_put(text, "\"%.*s\"", (int)size, bytes);
	} else if (value->format == GRAFT_FORMAT_IPV6 && size == value->size) {
		put_address(text, AF_INET6, bytes);
	} else if (value_is_data(value)) {
		for (size_t i = 0; i < size; i++)
			text_put(text, "%s%02x%s", i ? "" : "<", bytes[i], i + 1 < size ? "" : ">");
	} else if (!bits || first + bits > MIN(8 * left, 64)) {
		text_put(text, "?");
	} else {
		memcpy(&number, bytes, MIN(left, sizeof(number)));
		number <<= 64 - first - bits;
		put_number(text, value,
			   member->is_signed ? (uint64_t)((int64_t)number >> (64 - bits))
					     : number >> (64 - bits));
	}
}

static void put_members(struct text_writer *text, const struct graft_value *whole,
			const uint8_t *bytes, size_t size)
{
	if (whole->style == STYLE_SOCKET_ADDRESS && put_socket_address(text, bytes, size))
		return;
	text_put(text, "{");
	for (const struct member *member = whole->members;
	     member < whole->members + whole->member_count; member++) {
		uint64_t offset = member->bit_offset / 8;

		if (offset >= size)
			break;
		text_put(text, "%s%s%s", member > whole->members ? ", " : "", member->value.name,
			 *member->value.name ? "=" : "");
		put_member(text, member, bytes + offset, size - offset);
	}
	text_put(text, "}");
}

static void put_elements(struct text_writer *text, const struct member *element,
			 const uint8_t *bytes, size_t size)
{
	text_put(text, "[");
	for (size_t at = 0; at + element->value.size <= size; at += element->value.size) {
		text_put(text, "%s", at ? ", " : "");
		put_member(text, element, bytes + at, element->value.size);
	}
	text_put(text, "]");
}

size_t graft_value__text(const struct graft_value *value, __u64 number, const void *data, char *buf,
			 size_t size)
{
	struct text_writer text = { buf, size };
	char name[ERROR_NAME_SIZE];

	if (!size)
		return 0;
	*buf = '\0';
	if (value->may_be_error && number && -number <= HIGHEST_ERRNO)
		text_put(&text, "ERR_PTR(-%s)", error_name((int)-number, name));
	else if (value->member_count && (data || !value_is_data(value)))
		put_members(&text, value, value_is_data(value) ? data : (const void *)&number,
			    value->size);
	else if (value->style == STYLE_ELEMENTS && data)
		put_elements(&text, value->members, data, MIN(number, value->size));
	else if (value->style == STYLE_SOCKET_ADDRESS && data)
		put_socket_address(&text, data, value->detail_size);
	else if (value->style == STYLE_FLAGS)
		put_flags(&text, value,
			  value->size < 8 ? number & ((UINT64_C(1) << 8 * value->size) - 1)
					  : number);
	else if (value->style == STYLE_DEVICE)
		text_put(&text, "%u,%u", (uint32_t)number >> MINOR_BITS,
			 (uint32_t)number & ((1U << MINOR_BITS) - 1));
	return strlen(buf);
}

enum graft_format graft_value__human_format(const struct graft_value *value)
{
	return value->style == STYLE_STRING   ? GRAFT_FORMAT_STRING
	       : value->style == STYLE_SYMBOL ? GRAFT_FORMAT_SYMBOL
					      : value->format;
}
