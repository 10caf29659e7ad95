# SPDX-License-Identifier: BSD-2-Clause
TEST_FILES.check := $(BUILD)/bin/graft
