# SPDX-License-Identifier: BSD-2-Clause
# What the tests of this directory need from the build. scripts/make/test.mk explains the variables.
TEST_FILES.samples := $(SAMPLES) $(SHARED_LIBRARY) $(COMMAND) scripts/demo
GUEST_FILES.samples := /bin/true /etc/ld.so.cache
