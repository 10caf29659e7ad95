/* SPDX-License-Identifier: BSD-2-Clause */
/* Catches its own exceptions, also through a tail call. It exits with 0 if it caught them all. */
#include <stdexcept>

extern "C" __attribute__((noipa)) int parse(int digit)
{
	if (digit % 2)
		throw std::invalid_argument("odd");
	return 100 + digit;
}

extern "C" __attribute__((noipa)) int forward(int digit)
{
	return parse(digit);
}

int main()
{
	int caught = 0;

	for (int i = 0; i < 4; i++) {
		try {
			forward(i);
		} catch (const std::exception &) {
			caught++;
			parse(50);
		}
	}
	return caught != 2;
}
