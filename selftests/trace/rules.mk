# SPDX-License-Identifier: BSD-2-Clause
# What the tests of this directory need from the build. scripts/make/test.mk explains the variables.
USES.trace := load attach
TEST_FILES.trace := $(BUILD)/selftests/trace/random_c

$(BUILD)/selftests/trace/random_c: selftests/trace/random_c.awk
	$(call step,CC) awk -f $< | $(CC) -w -fwrapv -x c - -o $@

# These are for x86-64 in every build: Debian has no Rust library for another architecture.
ifeq ($(shell uname -m),x86_64)
RUST_TARGETS := $(addprefix $(BUILD)/selftests/trace/targets/ports,.legacy .v0 .bare)
NARROW_TARGETS := $(addprefix $(BUILD)/selftests/trace/targets/narrow,.O0 .O2)
TEST_FILES.trace += $(RUST_TARGETS) $(NARROW_TARGETS)

RUST_FLAGS.legacy := -g
RUST_FLAGS.v0 := -g -C symbol-mangling-version=v0
RUST_FLAGS.bare := -C strip=debuginfo

# rustc names its temporary files by the output's stem, so each variant needs its own directory.
$(RUST_TARGETS): selftests/trace/targets/ports.rs
	$(call step,RUST) mkdir -p $@.work && \
		MAKEFLAGS= rustc $(RUST_FLAGS$(suffix $@)) $< -o $@.work/ports && mv $@.work/ports $@

$(NARROW_TARGETS): selftests/trace/targets/narrow.c
	$(call step,CC) gcc -m32 -g $(subst .,-,$(suffix $@)) -ffreestanding -nostdlib -static -fno-pie \
		-DWITH_USDT -I/usr/include/x86_64-linux-gnu $< -o $@
endif
