# SPDX-License-Identifier: BSD-2-Clause
# The manual's examples are cut out of its pages, for the tests and fixtures here to include or read.

PAGES := README.md $(wildcard docs/*.md)
EXAMPLES := $(BUILD)/selftests/docs/examples
GUIDES := $(BUILD)/selftests/docs/guides
EXTRACT_EXAMPLES = awk -f '$(CURDIR)/scripts/extract-examples.awk' \
	$(patsubst %,'$(CURDIR)/%',$(filter %.md,$^))

# The guides' programs are built by the pages' own commands, which qemu-user cannot follow.
GUIDE_FILES := $(addprefix $(GUIDES)/,count count.c count.bpf.o embedded no_udp.bpf.o fixed/no_udp.bpf.o)
TEST_FILES.docs := $(EXAMPLES) $(COMMAND) docs/errors.md $(if $(EMULATOR),,$(GUIDE_FILES))
GUEST_FILES.docs := /bin/true /etc/ld.so.cache

$(EXAMPLES): $(PAGES) scripts/extract-examples.awk
	$(call step,EXAMPLE) rm -rf $@ && mkdir $@ && cd $@ && $(EXTRACT_EXAMPLES) && \
		sed '/^+/d; s/^.//' catalogue.diff >catalogue.wrong && \
		sed '/^-/d; s/^.//' catalogue.diff >catalogue.fixed

EXAMPLE_FIXTURES := $(filter $(BUILD)/selftests/docs/%,$(FIXTURES))
EXAMPLE_LINT := $(patsubst %,$(BUILD)/lint/%.ok,$(call files_under,selftests/docs,*.c))
EXAMPLE_TESTS := $(foreach flavour,$(FLAVOURS),\
	$(patsubst %.c,$(BUILD)/$(flavour)/%.o,$(wildcard selftests/docs/*.c)))

$(EXAMPLE_FIXTURES) $(EXAMPLE_LINT) $(EXAMPLE_TESTS): $(EXAMPLES)
$(EXAMPLE_FIXTURES) $(EXAMPLE_LINT): private BPF_CPPFLAGS += -I$(BUILD)/selftests

$(BUILD)/selftests/docs/progs/trace.lskel.h: $(BUILD)/selftests/docs/progs/trace.bpf.o
	$(call step,EXAMPLE) cd $(@D) && bpftool() { env $(BPFTOOL) "$$@"; } && \
		. ../examples/light_skeleton.sh

# Follows the guides as a reader would: installs Graft, saves each file and runs each script. Then does
# the same in fixed/, with the guides' corrections applied.
$(GUIDE_FILES) &: docs/first-program.md docs/rejections.md docs/shipping.md $(SHARED_LIBRARY) \
		$(STATIC_LIBRARY) $(PUBLIC_HEADERS) $(COMMAND) $(BUILD)/kernel/5.10.btf \
		$(BUILD)/kernel/6.12.btf | $(BUILD)/lib/libbpf.so
	$(call step,EXAMPLE) rm -rf $(GUIDES) && mkdir -p $(GUIDES)/fixed && cd $(GUIDES) && \
		$(EXTRACT_EXAMPLES)
	$(MAKE) -s install PREFIX='$(abspath $(GUIDES))/prefix' DESTDIR= DROP_IN= INSTALLED_REFERENCE=
	set -e; cd $(GUIDES); export PKG_CONFIG_PATH=$$PWD/prefix/lib/pkgconfig; \
		clang() { command $(CLANG) "$$@" -idirafter $(MACHINE_HEADERS); }; \
		cc() { command $(CC) "$$@" $(LDFLAGS); }; \
		bpftool() { env $(BPFTOOL) "$$@"; }; \
		for folder in . fixed; do ln -s $(abspath $(filter %.btf,$^)) $$folder; done; \
		. ./build.sh; . ./build_embedded.sh; . ./build_no_udp.sh; . ./build_state.sh; \
		patch -s -o fixed/no_udp.bpf.c no_udp.bpf.c no_udp.diff; \
		patch -s -o fixed/state.bpf.c state.bpf.c state.diff; \
		cd fixed; . ../build_no_udp.sh; . ../build_state.sh

.PHONY: flame-graph run-flame-graph

## flame-graph: draw the README's flame graph again, by running its test in the 6.12 guest
flame-graph:
	$(call with_packages,build bpf guest test) DIR=docs T=flame_graph KERNELS=6.12 run-$@

run-flame-graph: guest-files
	@$(RUN_TESTS) --kinds kernel $(call in_guests,plain) --results $(GUIDES)/results
	cp $(GUIDES)/results/6.12/flame.svg docs/flame.svg
