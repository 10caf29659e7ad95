/* SPDX-License-Identifier: BSD-2-Clause */
/* The three ways of attaching (see enum delivery) that kprobes, uprobes and USDTs share. */
#pragma once

#include "trace/kinds/kind.h"

int breakpoint_attach(const struct attachment *work);
int breakpoints_attach_as_event(const struct attachment *work);
int breakpoints_attach_as_link(const struct attachment *work);
