/* SPDX-License-Identifier: BSD-2-Clause */
/* The sizes of profile's maps. */
#pragma once

enum { STACK_DEPTH = 16, STACK_COUNT = 1024 };
