# SPDX-License-Identifier: BSD-2-Clause
# The samples, built as an application would be: on the public headers and the shared library.

SAMPLES := $(patsubst %.c,$(BUILD)/%,$(filter-out %.bpf.c,$(wildcard samples/*.c)))
SKELETON_SAMPLES := $(patsubst %.bpf.c,$(BUILD)/%,$(wildcard samples/*.bpf.c))
SAMPLE_CPPFLAGS := -I$(BUILD)/include -isystem $(BUILD)/samples

.PHONY: samples demo run-samples run-demo

## samples: the programs of samples/, under build/samples/
## demo: count a kernel function's calls, and trace another; in a guest unless you are root
samples demo:
	$(call with_packages,build bpf) run-$@

run-samples: $(SAMPLES)

run-demo: $(BUILD)/samples/count_calls $(COMMAND)
	scripts/demo $(BUILD)

$(SKELETON_SAMPLES:=.bpf.o): $(BUILD)/%.o: %.c $(BPF_TOOLCHAIN) | $(PUBLIC_HEADERS)
	$(call step,BPF) $(CLANG) $(BPF_CFLAGS) $(BPF_CPPFLAGS) $(DEPENDENCY_FLAGS) -c $< -o $@

$(SKELETON_SAMPLES): %: %.skel.h

$(SAMPLES): $(BUILD)/%: %.c $(TOOLCHAIN) | $(BUILD)/lib/libbpf.so $(PUBLIC_HEADERS)
	$(call step,CC) $(COMPILE) -MF $@.d $(SAMPLE_CPPFLAGS) $(CPPFLAGS) $(CFLAGS) $< -o $@ \
		-L$(BUILD)/lib -Wl,-rpath,'$$ORIGIN/../lib' $(LDFLAGS) -lbpf
