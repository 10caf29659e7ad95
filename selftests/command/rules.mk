# SPDX-License-Identifier: BSD-2-Clause
# What the tests of this directory need from the build. scripts/make/test.mk explains the variables.
TEST_FILES.command := $(BUILD)/bin/graft
GUEST_FILES.command := /bin/cat /bin/echo /bin/gzip selftests/command/targets/chains.c
GUEST_LARGE_FILES.command := clang-19
USES.command := trace
