# SPDX-License-Identifier: BSD-2-Clause
TEST_FILES.samples := $(SAMPLES) $(SHARED_LIBRARY) $(COMMAND) scripts/demo
GUEST_FILES.samples := /bin/true /etc/ld.so.cache
