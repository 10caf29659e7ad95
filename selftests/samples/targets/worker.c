/* SPDX-License-Identifier: BSD-2-Clause */
/* Does a known amount of what the samples measure: `worker write`, `spin` or `fault`. */
/* flags: -Wl,--build-id=0x0123456789abcdef0123456789abcdef01234567 */
#include <string.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <time.h>
#include <unistd.h>

static int write_seven_times(void)
{
	for (int i = 0; i < 7; i++)
		if (write(STDERR_FILENO, "text\n", 5) != 5)
			return 1;
	return 0;
}

static int spin(void)
{
	clock_t start = clock();

	while (clock() - start < CLOCKS_PER_SEC)
		for (volatile int i = 0; i < 1000000; i++)
			continue;
	return 0;
}

static long times_slept(void)
{
	struct rusage usage;

	getrusage(RUSAGE_SELF, &usage);
	return usage.ru_nvcsw;
}

/* Faults are reported at a task switch, and a short sleep may be over before there is one. */
static void leave_the_cpu(void)
{
	for (long before = times_slept(); times_slept() == before;)
		usleep(1000);
}

static int touch_5000_pages(void)
{
	size_t page = getpagesize(), size = 5000 * page;
	char *pages = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);

	if (pages == MAP_FAILED || madvise(pages, size, MADV_NOHUGEPAGE))
		return 1;
	for (size_t at = 0; at < size; at += page)
		pages[at] = 1;
	leave_the_cpu();
	return 0;
}

int main(int argc, char **argv)
{
	if (argc != 2)
		return 2;
	if (strcmp(argv[1], "write") == 0)
		return write_seven_times();
	return strcmp(argv[1], "spin") == 0 ? spin() : touch_5000_pages();
}
