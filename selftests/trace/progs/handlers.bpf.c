/* SPDX-License-Identifier: BSD-2-Clause */
/* Handlers that keep what they are given. They need no header, and tests enable one at a time. */
/* variant bare: -g0 -DBARE */
#define SEC(name) __attribute__((section(name), used))

char LICENSE[] SEC("license") = "Dual BSD/GPL";

struct pt_regs;

#ifndef BARE
static long (*const read_kernel_string)(void *to, unsigned int size,
					const void *from) = (void *)115;
static long (*const read_user)(void *to, unsigned int size, const void *from) = (void *)112;

struct {
	long calls, err, values[12];
	char text[256];
} seen;
#endif

SEC("seek=null_lseek file->f_mode offset orig")
int filter(struct pt_regs *ctx, int err, unsigned long f_mode, long offset, int orig)
{
	return err == 0 && (f_mode & 3) == 3 && offset > 4096 && orig == 1;
}

#ifndef BARE
SEC("count=yes; seek = null_lseek file->f_mode offset orig;")
int keep(struct pt_regs *ctx, int err, long a, long b, long c)
{
	seen.calls++;
	seen.err = err;
	seen.values[0] = a;
	seen.values[1] = b;
	seen.values[2] = c;
	return 0;
}

SEC("open=do_sys_openat2 dfd filename:ustring")
int keep_text(struct pt_regs *ctx, int err, long number, const char *text)
{
	seen.err = err;
	seen.values[0] = number;
	for (int i = 0; i < 256; i++)
		seen.text[i] = text[i];
	return 0;
}

SEC("args=array;e=null_lseek $params name=file->f_path.dentry->d_name.name:string")
int keep_array(struct pt_regs *ctx, int err, const long *values)
{
	seen.err = err;
	for (int i = 0; i < 12; i++)
		seen.values[i] = values[i];
	read_kernel_string(seen.text, sizeof(seen.text), (const void *)values[3]);
	return 0;
}

/* It has every register and all of the stack in use, so the prologue can keep nothing there. */
SEC("e=null_lseek offset")
int greedy(struct pt_regs *ctx, int err, long offset)
{
	volatile long stack[64];

	asm volatile("r6 = 0; r7 = 0; r8 = 0; r9 = 0" ::: "r6", "r7", "r8", "r9");
	stack[0] = offset;
	stack[63] = 1;
	return stack[0] + stack[63] == 4243;
}

static __attribute__((noinline)) long twice(long number)
{
	return 2 * number;
}

SEC("null_lseek%return $retval")
int on_return(struct pt_regs *ctx, int err, long result)
{
	seen.calls = twice(result + 21);
	return 0;
}

SEC("e=null_lseek orig offset")
int shifted_by_name(struct pt_regs *ctx, int orig)
{
	return orig;
}

SEC("e=null_lseek offset orig")
int shifted_by_width(struct pt_regs *ctx, long distance, long whence)
{
	return distance > whence;
}

SEC("e=no_such_function_anywhere")
int hopeless(struct pt_regs *ctx)
{
	return 0;
}

/* The helper calls copy_from_user_nofault(), so a probe there is hit inside this one. */
SEC("e=null_lseek")
int nesting(struct pt_regs *ctx)
{
	return read_user(seen.text, 1, 0) == 0;
}

SEC("kprobe/null_lseek")
int plain(struct pt_regs *ctx)
{
	seen.calls++;
	return 1;
}

SEC("kprobe.multi")
int many(struct pt_regs *ctx)
{
	seen.calls++;
	return 0;
}
#endif
