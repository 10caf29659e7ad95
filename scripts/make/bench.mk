# SPDX-License-Identifier: BSD-2-Clause
# The benchmarks, which docs/performance.md describes.

PEER ?= $(shell $(CC) -print-file-name=libbpf.so.1)

WORK_SOURCES := $(wildcard selftests/bench/work/*.c)
COMPILE_BENCH = $(CC) $(C_DIALECT) $(WARNINGS) -I$(BUILD)/include $(CPPFLAGS) $(CFLAGS) $(LDFLAGS)

.PHONY: bench build-bench

## bench: speed and memory beside libbpf, bpftrace, ply and perf; JOBS= picks, PEER= is a libbpf.so.1
bench:
	$(call with_packages,build bpf guest bench) build-bench
	@CLANG=$(CLANG) PEER='$(PEER)' selftests/bench/run --build=$(BUILD) --peer='$(PEER)' \
		--compiler='$(CLANG) $(BPF_CFLAGS) $(BPF_CPPFLAGS)' $(JOBS)

build-bench: all $(BUILD)/bench/work $(BUILD)/bench/first_event $(BUILD)/bench/hits \
	$(patsubst %,$(BUILD)/selftests/bench/progs/%.bpf.o,producers heavy heavy.maps)

# It exports its own syscall(), for the library to call.
$(BUILD)/bench/work: $(WORK_SOURCES) selftests/bench/work/work.h $(TOOLCHAIN) $(PUBLIC_HEADERS) \
		| $(BUILD)/lib/libbpf.so
	$(call step,CC) $(COMPILE_BENCH) $(WORK_SOURCES) -o $@ -rdynamic \
		-L$(BUILD)/lib -Wl,-rpath,'$$ORIGIN/../lib' -lbpf -ldl

$(BUILD)/bench/first_event $(BUILD)/bench/hits: $(BUILD)/bench/%: selftests/bench/%.c $(TOOLCHAIN)
	$(call step,CC) $(COMPILE_BENCH) $< -o $@
