# SPDX-License-Identifier: BSD-2-Clause
# What tests work on: BPF objects from selftests/*/progs/, and programs to probe from
# selftests/*/targets/. Comment lines in a source choose its flags and add variants:
#
#   /* flags: -mcpu=v3 */            for the plain build and every variant
#   /* variant big: -target bpfeb */   builds NAME.big as well

FIXTURE_SOURCES := $(wildcard selftests/*/progs/*.bpf.c)
TARGET_SOURCES := $(wildcard selftests/*/targets/*.c)
TARGET_CFLAGS := -O2 -g -Wall -D_GNU_SOURCE

# $(call builds_of,SOURCES,SUFFIX): BUILD/STEM and BUILD/STEM.VARIANT for each STEM+SUFFIX.
builds_of = $(addprefix $(BUILD)/,$(1:$2=) $(if $1,$(subst $2:,.,$(shell \
	grep -HE '^/\* variant \w+:' $1 | sed -E 's|/\* variant (\w+):.*|\1|'))))

FIXTURES := $(addsuffix .bpf.o,$(call builds_of,$(FIXTURE_SOURCES),.bpf.c))
TARGETS := $(foreach target,$(call builds_of,$(TARGET_SOURCES),.c),\
	$(target)$(if $(filter lib%,$(notdir $(target))),.so))

# In a recipe whose stem is STEM or STEM.VARIANT: the words of the source's comment lines.
chosen_flags = $(shell sed -nE \
	's,^/\* (flags|variant $(patsubst .%,%,$(suffix $*))):(.*)\*/$$,\2,p' $<)

$(FIXTURES): $(BUILD)/%.bpf.o: $$(basename $$*).bpf.c $(BPF_TOOLCHAIN) | $(PUBLIC_HEADERS)
	$(call step,BPF) $(CLANG) $(BPF_CFLAGS) $(BPF_CPPFLAGS) $(DEPENDENCY_FLAGS) $(chosen_flags) \
		-c $< -o $@

$(foreach source,$(call including,vmlinux.h,$(FIXTURE_SOURCES)),\
	$(filter $(BUILD)/$(source:.bpf.c=).%,$(FIXTURES))): $(VMLINUX_H)

# Targets are for this machine, whatever CC is. The word "clang" among the flags chooses that.
target_compiler = $(if $(filter clang,$(chosen_flags)),$(CLANG),gcc) $(TARGET_CFLAGS) $< \
	$(filter-out clang,$(chosen_flags))
compile_target = $(call step,TARGET) $(target_compiler) $(DEPENDENCY_FLAGS) -MF $@.d -o $@

$(filter-out %.so,$(TARGETS)): $(BUILD)/%: $$(basename $$*).c
	$(compile_target)

$(filter %.so,$(TARGETS)): $(BUILD)/%.so: $$(basename $$*).c
	$(compile_target) -shared -fPIC
