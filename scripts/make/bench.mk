# SPDX-License-Identifier: BSD-2-Clause
# The benchmarks, which docs/performance.md describes.

PEER ?= $(shell $(CC) -print-file-name=libbpf.so.1)

WORK_SOURCES := $(wildcard selftests/bench/work/*.c)
COMPILE_BENCH = $(CC) $(C_DIALECT) $(WARNINGS) -I$(BUILD)/include $(CPPFLAGS) $(CFLAGS) $(LDFLAGS)

.PHONY: bench build-bench exactness build-exactness

## bench: speed and memory beside libbpf, bpftrace, ply and perf; JOBS= picks, PEER= is a libbpf.so.1
bench:
	$(call with_packages,build bpf guest bench) build-bench
	@CLANG=$(CLANG) PEER='$(PEER)' selftests/bench/run --build=$(BUILD) --peer='$(PEER)' \
		--compiler='$(CLANG) $(BPF_CFLAGS) $(BPF_CPPFLAGS)' $(JOBS)

build-bench: all $(BUILD)/bench/work $(BUILD)/bench/first_event $(BUILD)/bench/hits \
	$(patsubst %,$(BUILD)/selftests/bench/progs/%.bpf.o,producers heavy heavy.maps)

EXACTNESS_COMPILERS = gcc $(CLANG)
EXACTNESS_OBJECTS := $(patsubst %,$(BUILD)/selftests/%.bpf.o,attach/progs/usdt attach/progs/hooks)

## exactness: how many inlined functions give one hit for each call, with each compiler
exactness:
	$(call with_packages,build bpf guest) build-exactness
	@selftests/bench/exactness --build=$(BUILD) --objects='$(EXACTNESS_OBJECTS)' \
		--opened='$(OPENED_LIBRARIES)' $(EXACTNESS_COMPILERS)

# $(call library_for_exactness,NAME,COMPILER,LEVEL)
library_for_exactness = $(MAKE) BUILD=$(BUILD)/exactness/$1 CC=$2 CFLAGS='$3 -g' \
	$(BUILD)/exactness/$1/lib/libbpf.so.1

build-exactness: all $(BUILD)/bench/work $(EXACTNESS_OBJECTS)
	+@$(call library_for_exactness,plain,gcc,-O0)
	+@$(foreach each,$(EXACTNESS_COMPILERS),$(call library_for_exactness,$(each),$(each),-O2) &&) :

# It exports its own syscall(), for the library to call.
$(BUILD)/bench/work: $(WORK_SOURCES) selftests/bench/work/work.h $(TOOLCHAIN) $(PUBLIC_HEADERS) \
		| $(BUILD)/lib/libbpf.so
	$(call step,CC) $(COMPILE_BENCH) $(WORK_SOURCES) -o $@ -rdynamic \
		-L$(BUILD)/lib -Wl,-rpath,'$$ORIGIN/../lib' -lbpf -ldl

$(BUILD)/bench/first_event $(BUILD)/bench/hits: $(BUILD)/bench/%: selftests/bench/%.c $(TOOLCHAIN)
	$(call step,CC) $(COMPILE_BENCH) $< -o $@
