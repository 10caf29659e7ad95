/* SPDX-License-Identifier: BSD-2-Clause */
/* USDT probes whose arguments are global variables, a double and a struct. */
/* variant fixed: -no-pie -fno-pie */
#include <sys/sdt.h>

struct box {
	long width, height, depth;
};

int total;
static struct box shelf;
long debts[4];

/* The kernel maps the pages around one that is touched, so this leaves many on each side. */
long archive[3][16384] = { [1] = { 41, 42 }, [2][8192] = 43 };

static __attribute__((noipa)) void write_up(void)
{
	total = 52;
	shelf.height = 63;
	debts[2] = -7;
}

static __attribute__((noipa)) void audit(long month)
{
	STAP_PROBE3(shop, books, total, shelf.height, debts[month]);
	STAP_PROBE3(shop, books, total, shelf.height, debts[month]);
}

static __attribute__((noipa)) void ship(double weight, struct box box, long cost)
{
	STAP_PROBE3(shop, parcel, weight, box, cost);
}

static __attribute__((noipa)) void look_back(long year)
{
	STAP_PROBE2(shop, fixed, year, archive[1][1]);
}

static __attribute__((noipa)) void look_up(const long *shelves, long year)
{
	STAP_PROBE2(shop, indexed, year, shelves[year]);
}

int main(void)
{
	write_up();
	audit(2);
	look_back(1);
	look_up(archive[2], 8192);
	ship(2.5, (struct box){ 1, 2, 3 }, -90);
	return 0;
}
