# SPDX-License-Identifier: BSD-2-Clause
# The fuzzers: one program that holds a target for each parser. libFuzzer steers by counters that
# only clang inserts, so the library is compiled once more.

# Each version of clang has libFuzzer in a package of its own; scripts/packages.txt names this one's.
FUZZ_CC ?= clang-19
FUZZ_SECONDS ?= 600
FUZZ_FLAGS := -O1 -gline-tables-only -fsanitize=address,undefined,fuzzer-no-link \
	-fno-sanitize-recover=all -fno-omit-frame-pointer

FUZZER := $(BUILD)/fuzz/fuzzer
FUZZ_SOURCES := $(LIBRARY_SOURCES) $(wildcard selftests/fuzz/*.c) selftests/support/recording.c \
	selftests/harness/files.c selftests/harness/lifetime.c selftests/harness/system.c
FUZZ_TOOLCHAIN := $(call setting,fuzz-toolchain,$(FUZZ_CC) $(FUZZ_FLAGS) $(DWARF))
FUZZ_SEEDS := $(filter $(foreach folder,parse load object linker btf co_re,\
	$(BUILD)/selftests/$(folder)/%),$(FIXTURES)) $(filter %/globals.gcc.bpf.o,$(FROM_GCC))

$(BUILD)/fuzz/%.o: %.c $(FUZZ_TOOLCHAIN)
	$(call step,CC) $(FUZZ_CC) $(C_DIALECT) $(WARNINGS) $(DEPENDENCY_FLAGS) $(TEST_CPPFLAGS) \
		$(LIBRARY_CFLAGS) $(FUZZ_FLAGS) -c $< -o $@

$(FUZZER): $(FUZZ_SOURCES:%.c=$(BUILD)/fuzz/%.o) $(LIBRARY_LIST)
	$(call step,LD) $(FUZZ_CC) $(FUZZ_FLAGS) -fsanitize=fuzzer -o $@ \
		$(filter %.o,$^) $(LIBRARY_LIBS) $(CHECK_LIBS)

.PHONY: fuzz fuzz-short run-fuzz run-fuzz-short

## fuzz: each parser under libFuzzer for ten minutes; FUZZ=NAME, FUZZ_SECONDS=60
## fuzz-short: a few seconds of each, from the seeds alone and with a fixed random seed
fuzz fuzz-short:
	$(call with_packages,build bpf fuzz) run-$@

run-fuzz: $(FUZZER) $(FUZZ_SEEDS)
	@selftests/fuzz/run $(BUILD) $(FUZZ_SECONDS) $(FUZZ)

run-fuzz-short: $(FUZZER) $(FUZZ_SEEDS)
	@selftests/fuzz/run $(BUILD) short $(FUZZ)
