# SPDX-License-Identifier: BSD-2-Clause
USES.trace := load attach
TEST_FILES.trace := $(BUILD)/selftests/trace/random_c

$(BUILD)/selftests/trace/random_c: selftests/trace/random_c.awk
	$(call step,CC) awk -f $< | $(CC) -w -fwrapv -x c - -o $@
