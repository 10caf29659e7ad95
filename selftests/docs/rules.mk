# SPDX-License-Identifier: BSD-2-Clause
# The manual's examples are cut out of its pages, for the tests and fixtures here to include or read.

PAGES := README.md $(wildcard docs/*.md)
EXAMPLES := $(BUILD)/selftests/docs/examples
FIRST_PROGRAM := $(BUILD)/selftests/docs/first-program
EXTRACT_EXAMPLES = awk -f '$(CURDIR)/scripts/extract-examples.awk' \
	$(patsubst %,'$(CURDIR)/%',$(filter %.md,$^))

# The first program is built by the page's own commands, which qemu-user cannot follow.
TEST_FILES.docs := $(EXAMPLES) $(COMMAND) docs/errors.md \
	$(if $(EMULATOR),,$(FIRST_PROGRAM)/count $(FIRST_PROGRAM)/count.bpf.o)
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

$(FIRST_PROGRAM)/count $(FIRST_PROGRAM)/count.bpf.o &: docs/first-program.md $(SHARED_LIBRARY) \
		$(STATIC_LIBRARY) $(PUBLIC_HEADERS) $(COMMAND) | $(BUILD)/lib/libbpf.so
	$(call step,EXAMPLE) cd $(@D) && $(EXTRACT_EXAMPLES)
	$(MAKE) -s install PREFIX='$(abspath $(@D))/prefix' DESTDIR= DROP_IN= INSTALLED_REFERENCE=
	set -e; cd $(@D); clang() { command $(CLANG) "$$@" -idirafter $(MACHINE_HEADERS); }; \
		cc() { command $(CC) "$$@" $(LDFLAGS); }; \
		export PKG_CONFIG_PATH=$$PWD/prefix/lib/pkgconfig; . ./build.sh
