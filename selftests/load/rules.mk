# SPDX-License-Identifier: BSD-2-Clause
# What the tests of this directory need from the build. scripts/make/test.mk explains the variables.
USES.load := gen
