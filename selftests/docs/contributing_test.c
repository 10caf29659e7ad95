/* SPDX-License-Identifier: BSD-2-Clause */
/* The tests that docs/contributing.md shows. */
#include <bpf/bpf.h>

#include "docs/examples/whole_test.inc"

TEST(test_a_test_can_play_the_kernel)
{
#include "docs/examples/play_the_kernel.inc"
}
