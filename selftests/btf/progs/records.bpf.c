/* SPDX-License-Identifier: BSD-2-Clause */
/* An object with function, line and CO-RE records in two sections. */
/* variant big: -target bpfeb */
/* variant bare: -g0 */

struct packet {
	int length, mark;
} __attribute__((preserve_access_index));

__attribute__((section("first"))) int read_length(struct packet *packet)
{
	return packet->length;
}

__attribute__((section("second"))) int read_mark(struct packet *packet)
{
	return packet->mark;
}
