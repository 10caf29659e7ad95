/* SPDX-License-Identifier: BSD-2-Clause */
/* Which CPUs the machine has. */
#pragma once

#include "base/diag.h"
#include "base/vector.h"

/* CPU numbers in rising order. Free it with vector_free(), or declare it auto_vector. */
typedef VECTOR(int) cpu_list;

/* How many CPUs could ever be online: the number of copies in a per-CPU value. */
int cpus_possible(struct diag *diag);

int cpus_online(cpu_list *cpus, struct diag *diag);

/* Appends the CPUs of a list such as "0-3,8". Returns 0, -EINVAL or -ENOMEM. */
int cpus_parse(const char *text, cpu_list *cpus);
