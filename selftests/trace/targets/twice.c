/* SPDX-License-Identifier: BSD-2-Clause */
/* Two C++ units that have outer(). The linker keeps one copy, and both units describe it. */
/* flags: -x c++ selftests/trace/targets/twice.c selftests/trace/targets/twice.c */
#ifdef __cplusplus
extern "C" volatile long sink;

inline void inner(long step)
{
	sink = step;
}

inline __attribute__((noinline)) void outer(long base)
{
	inner(base + sink);
}

__attribute__((constructor)) static void start()
{
	outer(sink);
}
#else
volatile long sink;

int main(void)
{
	return 0;
}
#endif
