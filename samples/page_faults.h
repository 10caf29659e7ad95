/* SPDX-License-Identifier: BSD-2-Clause */
/* The record that page_faults sends through its perf buffer: one task's turn on a CPU. */
#pragma once

struct turn {
	char command[16];
	unsigned int pid;
	unsigned int faults;
};
