/* SPDX-License-Identifier: BSD-2-Clause */
/* Symbols of the played kernel; the variants each add one that cannot be resolved. */
/* variant misspelt: -DWRONG=1 */
/* variant fewer_parameters: -DWRONG=2 */
/* variant other_parameter: -DWRONG=3 */
/* variant other_variable: -DWRONG=4 */
#include <linux/types.h>
#include <bpf/bpf_helpers.h>

struct task_struct {
	int pid;
};

extern const void table __ksym;
extern const void no_such_address __ksym __weak;
extern const struct task_struct init_task __ksym;
extern const int right_count __ksym;
extern const int no_such_variable __ksym __weak;
extern int bpf_task_wake___old(struct task_struct *) __ksym __weak;
extern int bpf_task_wake___new(struct task_struct *, long) __ksym __weak;
extern int right_call(void) __ksym;
extern int left_call(void) __ksym;
extern int shared_call(void) __ksym;

#define PROGRAM(name, result)                                                                      \
	SEC("raw_tp") long name(void *ctx)                                                         \
	{                                                                                          \
		return (long)(result);                                                             \
	}

PROGRAM(address, &table)
PROGRAM(absent_address, &no_such_address)
PROGRAM(variable, &init_task)
PROGRAM(module_variable, &right_count)
PROGRAM(absent_variable, &no_such_variable)
PROGRAM(call_old, bpf_task_wake___old(ctx))
PROGRAM(call_new, bpf_task_wake___new(ctx, 0))
PROGRAM(call_right, right_call())
PROGRAM(call_left, left_call())
PROGRAM(call_shared, shared_call())

#if WRONG == 1
extern int bpf_task_waek(void) __ksym;
PROGRAM(wrong, bpf_task_waek())
#elif WRONG == 2
extern int bpf_task_wake(void) __ksym;
PROGRAM(wrong, bpf_task_wake())
#elif WRONG == 3
extern int bpf_task_wake(void *, int) __ksym;
PROGRAM(wrong, bpf_task_wake(ctx, 0))
#elif WRONG == 4
extern const struct task_struct cpu_number __ksym __weak;
PROGRAM(wrong, &cpu_number)
#endif
