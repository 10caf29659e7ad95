# SPDX-License-Identifier: BSD-2-Clause
TEST_FILES.samples := $(SAMPLES) $(SHARED_LIBRARY) $(COMMAND) scripts/demo
