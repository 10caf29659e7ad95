/* SPDX-License-Identifier: BSD-2-Clause */
/* The ways of attaching that kprobes and uprobes have in common. */
#pragma once

#include "trace/kinds/kind.h"

int breakpoint_attach(const struct attachment *work);
int breakpoints_attach_as_event(const struct attachment *work);
int breakpoints_attach_as_link(const struct attachment *work);
