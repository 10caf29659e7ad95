# SPDX-License-Identifier: BSD-2-Clause
# What the tests of this directory need from the build. scripts/make/test.mk explains the variables.
USES.recipes := command
TEST_FILES.recipes := $(COMMAND) docs/recipes.md
GUEST_FILES.recipes := /bin/bash /bin/echo /etc/ld.so.cache
