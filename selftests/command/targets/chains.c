/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * Reaches leaf() in the way that its first argument names, as many times as its second says. It is
 * built without frame pointers, as distributions build programs.
 */
/* flags: -fomit-frame-pointer -fno-optimize-sibling-calls -pthread */
/* variant described: -fno-asynchronous-unwind-tables -fno-unwind-tables */
/* variant framed: -fno-asynchronous-unwind-tables -fno-unwind-tables -g0 -fno-omit-frame-pointer */
/* variant clang: clang -Wno-unknown-attributes */
#include <dlfcn.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#define KEPT __attribute__((noinline, noipa))
#define INLINED static inline __attribute__((always_inline))

static volatile long calls, rounds;

KEPT void leaf(void)
{
	calls++;
}

KEPT void repeat(void)
{
	for (long i = 0; i < rounds; i++)
		leaf();
}

INLINED void inner_inlined(void)
{
	repeat(); /* line of the inner call */
}

INLINED void outer_inlined(void)
{
	inner_inlined(); /* line of the outer call */
}

/* Such a frame is left by its frame pointer, and most of its pages are never touched. */
KEPT void with_array(size_t size)
{
	volatile char array[size];

	array[0] = 1;
	repeat();
	calls += array[0];
}

KEPT int compare(const void *a, const void *b)
{
	repeat();
	return *(const int *)a - *(const int *)b;
}

KEPT void *in_thread(void *unused)
{
	repeat();
	return unused;
}

KEPT void on_signal(int number)
{
	repeat();
	calls += number;
}

KEPT void in_children(void)
{
	for (int i = 0; i < 3; i++) {
		if (!fork()) {
			repeat();
			_exit(0);
		}
		wait(NULL);
	}
}

/* Both call their argument. The second keeps no frame pointer. */
#ifdef __aarch64__
static const unsigned int generated[2][16] = {
	{ 0xa9bf7bfd, 0x910003fd, 0xd63f0000, 0xa8c17bfd, 0xd65f03c0 },
	{ 0xf81f0ffe, 0xd63f0000, 0xf84107fe, 0xd65f03c0 },
};
#else
static const unsigned char generated[2][64] = {
	{ 0x55, 0x48, 0x89, 0xe5, 0xff, 0xd7, 0x5d, 0xc3 },
	{ 0x53, 0xff, 0xd7, 0x5b, 0xc3 },
};
#endif

/*
 * The array makes it keep a frame pointer, which a careless unwinder would take for the callee's.
 */
KEPT void run_generated(char *code, size_t size)
{
	volatile char array[size];

	array[0] = 1;
	((void (*)(void (*)(void)))code)(repeat);
	calls += array[0];
}

KEPT void generate(void)
{
	char *code = mmap(NULL, sizeof(generated), PROT_READ | PROT_WRITE | PROT_EXEC,
			  MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
	char path[64];
	FILE *map;

	memcpy(code, generated, sizeof(generated));
	__builtin___clear_cache(code, code + sizeof(generated));
	snprintf(path, sizeof(path), "/tmp/perf-%d.map", getpid());
	map = fopen(path, "w");
	fprintf(map, "%lx 40 JS:*framed a.js:1\n%lx 40 frameless\n", (long)code, (long)code + 64);
	fclose(map);
	run_generated(code, 16);
	run_generated(code + sizeof(generated[0]), 16);
}

/*
 * Calls its argument. Only an expression describes its frame: the CFA is the stack pointer plus 4
 * times a register that the callee preserves (breg, breg, lit4, mul, plus).
 */
void by_expression(void (*callee)(void));
__asm__(".pushsection .text\n.type by_expression, %function\nby_expression:\n.cfi_startproc\n"
#ifdef __aarch64__
	"stp x19, x30, [sp, -16]!\n.cfi_offset 19, -16\n.cfi_offset 30, -8\nmov x19, 4\n"
	".cfi_escape 0x0f, 7, 0x8f, 0, 0x83, 0, 0x34, 0x1e, 0x22\n"
	"blr x0\nldp x19, x30, [sp], 16\n"
#else
	"push %rbx\n.cfi_offset 3, -16\nmov $4, %ebx\n"
	".cfi_escape 0x0f, 7, 0x77, 0, 0x73, 0, 0x34, 0x1e, 0x22\n"
	"call *%rdi\npop %rbx\n"
#endif
	"ret\n.cfi_endproc\n.size by_expression, . - by_expression\n.popsection");

/* The second takes the first one's place, long after the first one's chain has been learnt. */
KEPT void in_plugins(char **paths)
{
	for (; *paths; paths++) {
		void *plugin = dlopen(*paths, RTLD_NOW);

		((void (*)(void (*)(void)))dlsym(plugin, "enter"))(repeat);
		usleep(500 * 1000);
		dlclose(plugin);
	}
}

KEPT void after_signal(void)
{
	sigset_t wanted;

	sigemptyset(&wanted);
	sigaddset(&wanted, SIGUSR1);
	sigprocmask(SIG_BLOCK, &wanted, NULL);
	puts("ready");
	fflush(stdout);
	sigwaitinfo(&wanted, NULL);
	repeat();
}

int main(int count, char **words)
{
	const char *way = words[1];
	pthread_t thread;

	rounds = count > 2 ? atol(words[2]) : 1;
	if (!strcmp(way, "inlined"))
		outer_inlined(); /* line in main */
	if (!strcmp(way, "array"))
		with_array(100 << 10);
	if (!strcmp(way, "libc"))
		qsort((int[]){ 2, 1 }, 2, sizeof(int), compare);
	if (!strcmp(way, "thread") && !pthread_create(&thread, NULL, in_thread, NULL))
		pthread_join(thread, NULL);
	if (!strcmp(way, "signal") && signal(SIGUSR1, on_signal) != SIG_ERR)
		raise(SIGUSR1);
	if (!strcmp(way, "children"))
		in_children();
	if (!strcmp(way, "generated"))
		generate();
	if (!strcmp(way, "expression"))
		by_expression(repeat);
	if (!strcmp(way, "plugins"))
		in_plugins(words + 3);
	if (!strcmp(way, "waiting"))
		after_signal();
	return 0;
}
