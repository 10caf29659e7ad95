/* SPDX-License-Identifier: BSD-2-Clause */
/* Instances of one template, inlined into each other. */
volatile long sink;

static inline void consume(long value)
{
	sink = value;
}

template <int depth> static inline void descend(long number)
{
	consume(number);
	if constexpr (depth > 1)
		descend<depth - 1>(number + 1);
	sink = depth;
}

int main()
{
	descend<3>(sink);
}
