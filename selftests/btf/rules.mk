# SPDX-License-Identifier: BSD-2-Clause
# What the tests of this directory need from the build. scripts/make/test.mk explains the variables.
TEST_FILES.btf += $(BUILD)/kernel/6.12.btf
