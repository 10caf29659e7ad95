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
};

struct Middle : virtual Base {
	explicit Middle(int k);
	~Middle() override;
};

struct Top : Middle, Sized {
	explicit Top(int k);
	~Top() override;
	void resize(int k) override;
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
