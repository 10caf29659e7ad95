# SPDX-License-Identifier: BSD-2-Clause
# What the tests of this directory need from the build. scripts/make/test.mk explains the variables.
TEST_FILES.include := $(wildcard include/uapi/linux/*.h)

# The fixtures that use the headers' macros once more, from the current GCC, as NAME.gcc.bpf.o.
FROM_CURRENT_GCC := $(patsubst %,$(BUILD)/selftests/include/progs/%.gcc.bpf.o,macros questions loops)
TEST_FILES.include += $(FROM_CURRENT_GCC)

$(FROM_CURRENT_GCC): $(BUILD)/%.gcc.bpf.o: %.bpf.c $(PUBLIC_HEADERS)
	$(compile_with_current_gcc)
