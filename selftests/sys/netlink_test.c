/* SPDX-License-Identifier: BSD-2-Clause */
/* Building netlink requests and reading their replies. */
#include <linux/rtnetlink.h>

#include "base/compiler.h"
#include "harness/test.h"
#include "sys/netlink.h"

static struct netlink_span body_of(const struct netlink_request *request)
{
	return (struct netlink_span){ request->body, request->header.nlmsg_len - NLMSG_HDRLEN };
}

TEST(test_attributes_read_back_as_they_were_put)
{
	struct netlink_request request;
	struct netlink_span attributes;
	uint64_t wide = 1ULL << 40;
	uint32_t fixed = 77;
	uint8_t narrow = 3;
	size_t nest;

	netlink_start(&request, NETLINK_ROUTE, RTM_GETLINK, 0, &fixed, sizeof(fixed));
	netlink_put_string(&request, 1, "eth0");
	nest = netlink_begin_nest(&request, 2);
	netlink_put(&request, 1, &narrow, sizeof(narrow));
	netlink_put(&request, 4, &wide, sizeof(wide));
	netlink_end_nest(&request, nest);
	netlink_put_u32(&request, 3, 1234);

	fixed = 0;
	attributes = netlink_split(body_of(&request), &fixed, sizeof(fixed));
	ck_assert_uint_eq(fixed, 77);
	ck_assert_str_eq(netlink_find(attributes, 1).bytes, "eth0");
	ck_assert_uint_eq(netlink_number(netlink_find(attributes, 2), 1), 3);
	ck_assert_uint_eq(netlink_number(netlink_find(attributes, 2), 4), wide);
	ck_assert_uint_eq(netlink_number(attributes, 3), 1234);
	ck_assert_uint_eq(netlink_number(attributes, 4), 0);
}

TEST(test_an_attribute_with_a_false_length_is_absent)
{
	static const uint16_t lengths[] = { 0, 3, 9, UINT16_MAX };

	for (size_t i = 0; i < sizeof(lengths) / sizeof(lengths[0]); i++) {
		struct nlattr attribute[2] = { { lengths[i], 1 }, { 0, 0 } };
		struct netlink_span span = { (char *)attribute, sizeof(attribute) };

		ck_assert_ptr_null(netlink_find(span, 1).bytes);
	}
}

TEST(test_a_request_that_does_not_fit_is_not_sent)
{
	struct netlink_request request;

	netlink_start(&request, NETLINK_ROUTE, RTM_GETLINK, 0, NULL, 0);
	netlink_put_string(&request, 1, formatted("%*s", NETLINK_BODY_SIZE, ""));
	ck_assert_int_eq(netlink_exchange(&request, NULL, NULL), -EMSGSIZE);
}

static void read_name(struct netlink_span body, void *context)
{
	struct ifinfomsg link;

	*(char **)context = formatted(
		"%s", netlink_find(netlink_split(body, &link, sizeof(link)), IFLA_IFNAME).bytes);
}

static int ask_for_loopback(maybe_unused void *context)
{
	struct ifinfomsg link = { .ifi_index = 1 };
	struct netlink_request request;
	char *name = NULL;
	int err;

	netlink_start(&request, NETLINK_ROUTE, RTM_GETLINK, 0, &link, sizeof(link));
	err = netlink_exchange(&request, read_name, &name);
	if (!err)
		ck_assert_str_eq(name, "lo");
	return err;
}

KERNEL_TEST(test_an_exchange_survives_every_shortage)
{
	ck_assert_int_eq(sweep_allocations(ask_for_loopback, NULL), 2);
	ck_assert_int_ge(sweep_calls(NULL, ENOMEM, ask_for_loopback, NULL), 4);
}

KERNEL_TEST(test_generic_families_are_found_by_name)
{
	ck_assert_int_eq(netlink_family("nlctrl"), NLMSG_MIN_TYPE);
	ck_assert_int_eq(netlink_family("no_such_family"), -ENOENT);
}
