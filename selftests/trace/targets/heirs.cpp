/* SPDX-License-Identifier: BSD-2-Clause */
/* Classes with several bases, of whose functions compilers make variants, thunks and copies. */
/* variant small: -Os */
/* variant clang: clang */
volatile long sink;

struct Base {
	long size = 1;

	virtual ~Base()
	{
		sink = 2;
	}
};

struct Sized {
	virtual void resize(int k) = 0;
	virtual void shrink(int k) = 0;
};

struct Middle : virtual Base {
	explicit Middle(int k);
	~Middle() override;
};

struct Top : Middle, Sized {
	explicit Top(int k);
	~Top() override;
	void resize(int k) override;
	void shrink(int k) override;
};

/* Its destructor really calls itself, for the next in the list. */
struct Link final {
	Link *next;

	~Link()
	{
		delete next;
		sink = 3;
	}
};

Middle::Middle(int k)
{
	sink = k;
}

Middle::~Middle()
{
	sink = 4;
}

Top::Top(int k) : Middle(k)
{
	sink = 5;
}

Top::~Top()
{
	sink = 6;
}

void Top::resize(int k)
{
	sink = k;
}

void Top::shrink(int k)
{
	if (k)
		Top::shrink(k - 1);
	sink = k;
}

/* The symbols of these two differ as those of a constructor's variants do. */
struct ADC2 {
	static void read()
	{
		sink = 7;
	}
};

struct ADC1 {
	__attribute__((noinline)) static void read()
	{
		sink = 8;
		ADC2::read();
	}
};

/* Keeps the compiler from knowing what a pointer points to. */
template <class T> static T *unknown(T *pointer)
{
	T *volatile copy = pointer;

	return copy;
}

extern "C" void run()
{
	Top *top = new Top(1);

	unknown<Sized>(top)->resize(2);
	unknown<Top>(top)->resize(3);
	unknown<Sized>(top)->shrink(0);
	ADC1::read();
	delete unknown<Base>(top);
	delete unknown<Top>(new Top(4));
	delete unknown<Base>(new Middle(5));
	delete unknown(new Link{ new Link{ new Link{} } });
	Top local(6);
}

int main()
{
	run();
}
