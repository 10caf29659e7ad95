/* SPDX-License-Identifier: BSD-2-Clause */
/* An inlined copy that starts with a loop, in code that only an exception reaches. */
/* flags: clang-19 */
volatile int sink;

__attribute__((noinline)) static void raise_error()
{
	if (sink >= 0)
		throw 1;
}

static inline void drain(volatile int *left)
{
	do
		sink = *left;
	while ((*left = *left - 1));
}

static inline __attribute__((always_inline)) void guard()
{
	try {
		raise_error();
	} catch (int) {
		sink = 1;
	}
}

/* Its computed jump is a tail call, and so cannot lead to the handler. */
void guard_and_call(void (*next)())
{
	guard();
	next();
}

int main()
{
	for (volatile int round = 0; round < 3; round = round + 1) {
		volatile int left = 4;

		try {
			raise_error();
		} catch (int) {
			sink = 0;
			drain(&left);
		}
	}
}
