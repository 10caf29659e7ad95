/* SPDX-License-Identifier: BSD-2-Clause */
/* What the programs of first.bpf.c and second.bpf.c report. */
#pragma once

struct results {
	int from_call, choice, setting, count, has_pid;
};
