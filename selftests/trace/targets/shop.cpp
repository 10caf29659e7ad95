/* SPDX-License-Identifier: BSD-2-Clause */
/* The kinds of name and argument that C++ has. */
/* flags: -std=c++17 */
/* variant bare: -g0 */
/* variant plain: -O0 */
/* variant clang: clang */
/* variant plainclang: clang -O0 -fstandalone-debug */
#include <string>
#include <string_view>

#ifdef __clang__
#define KEEP __attribute__((noinline))
#else
#define KEEP __attribute__((noipa))
#endif

volatile long sink;

namespace shop
{
struct Priced {
	long price = 5;
	virtual ~Priced() = default;
};

struct Counted {
	virtual void count(int k) = 0;
};

struct Cart : Priced, Counted {
	int items = 10;

	~Cart() override;
	void add(int k);
	void add(long k, bool gift) const;
	void count(int k) override;
	void operator()(int k);
	void operator*(int k);
	void operator<<(int k);
};

KEEP Cart::~Cart()
{
	sink = items;
}

KEEP void Cart::add(int k)
{
	sink = items += k;
}

KEEP void Cart::add(long k, bool gift) const
{
	sink = k + gift + items;
}

KEEP void Cart::count(int k)
{
	sink = k + items;
}

KEEP void Cart::operator()(int k)
{
	sink = k + 1;
}

KEEP void Cart::operator*(int k)
{
	sink = k + 2;
}

KEEP void Cart::operator<<(int k)
{
	sink = k + 3;
}

KEEP void add(int k)
{
	sink = k;
}

template <class T> KEEP void twice(T k)
{
	sink = 2 * (long)k;
}

template <class T> struct Box {
	KEEP void put(T k)
	{
		sink = k;
	}
};

struct Shelf : virtual Priced {
	KEEP explicit Shelf(int k)
	{
		sink = k;
	}
};

namespace
{
inline void hidden(int k)
{
	sink = k;
}
} // namespace

KEEP void weigh(const Cart &cart, const int &k, const std::string &label, std::string_view note)
{
	sink = cart.items + k + label.size() + note.size() + note[0];
}

KEEP std::string wrap(std::string label, int k, double rate)
{
	sink = k + (long)rate;
	return label;
}
} // namespace shop

namespace depot
{
static inline void hidden(int k)
{
	sink = -k;
}
} // namespace depot

KEEP void use(shop::Counted *counted, shop::Priced *priced)
{
	counted->count(12);
	delete priced;
}

int main()
{
	auto *cart = new shop::Cart;
	shop::Shelf shelf(6);
	std::string note = "notebook";

	cart->add(1);
	cart->add(2L, true);
	shop::add(3);
	shop::twice(4);
	shop::twice((char *)5);
	shop::Box<short>().put(7);
	(*cart)(8);
	*cart * 9;
	*cart << 10;
	shop::hidden(11);
	depot::hidden(-11);
	shop::weigh(*cart, 13, "a label of some length", std::string_view(note.data(), 4));
	shop::wrap("gift", 14, 0.5);
	use(cart, cart);
}
