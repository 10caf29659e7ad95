/* SPDX-License-Identifier: BSD-2-Clause */
/* Shows that a target can be C++, with its run-time library. */
#include <cstdio>
#include <stdexcept>

int main()
{
	try {
		throw std::runtime_error("C++");
	} catch (const std::exception &error) {
		puts(error.what());
	}
}
