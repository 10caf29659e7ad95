/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * Filters a kernel function's calls by their arguments. The section names the function and the
 * values as the kernel's source does, and the program gets those values as parameters. Returning
 * non-zero asks for a sample.
 */
#include <linux/bpf.h>
#include <bpf/bpf_helpers.h>

char LICENSE[] SEC("license") = "Dual BSD/GPL";

const volatile long threshold;

SEC("seek=null_lseek offset whence=orig file->f_path.dentry->d_name.name:string")
int on_seek(void *context, int err, long offset, int whence, const char *name)
{
	return err == 0 && offset > threshold;
}
