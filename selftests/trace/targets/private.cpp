/* SPDX-License-Identifier: BSD-2-Clause */
/* Inlined functions of which GCC's DWARF says too little. */
#include <cstddef>

volatile long sink;
volatile int one = 1;

namespace shop
{
struct Item {
	long price;
};
} // namespace shop

template <class T> struct Box {
	T content;
};

static inline void put(int number)
{
	sink = number;
}

static inline void put(const size_t size, const char *text)
{
	sink = (long)size + *text;
}

static inline void put(const shop::Item &item)
{
	sink = item.price;
}

static inline void wrap(Box<long> box)
{
	sink = box.content;
}

namespace
{
struct Till {
	void open(short code)
	{
		sink = code;
	}

	void open(long key) const
	{
		sink = -key;
	}
};
} // namespace

inline void always(int k)
{
	sink = k;
}

inline void sometimes(int k)
{
	sink = -k;
}

struct First {
	virtual void first() = 0;
};

struct Second {
	virtual void second(int k) = 0;
};

struct Both : First, Second {
	void first() override
	{
	}

	void second(int k) override;
};

void Both::second(int k)
{
	always(k);
	if (k > 5)
		sometimes(k);
}

void (*volatile clobber)();

/* Its parameter is known only from a register at the entry of each caller. */
static inline void late(long original __attribute__((unused)))
{
	sink = 7;
}

void forget_one(long value)
{
	clobber();
	late(value + 1);
}

void forget_two(long value)
{
	clobber();
	late(value + 2);
	sink = 8;
}

int main()
{
	Both both;
	Second *volatile second = &both;

	put(one);
	put(one, "text");
	put(one, "more");
	put(shop::Item{ one });
	wrap({ one });
	Till().open((short)one);
	static_cast<const Till &>(Till()).open((long)one);
	second->second(one);
}
