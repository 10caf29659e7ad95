# SPDX-License-Identifier: BSD-2-Clause
# What tests work on: BPF objects from selftests/*/progs/, and programs to probe (C, C++ or Go)
# from selftests/*/targets/. Comment lines in a source choose its flags and add variants:
#
#   /* flags: -mcpu=v3 */            for the plain build and every variant
#   /* variant big: -target bpfeb */   builds NAME.big as well

FIXTURE_SOURCES := $(wildcard selftests/*/progs/*.bpf.c)
TARGET_SOURCES := $(wildcard selftests/*/targets/*.c selftests/*/targets/*.cpp)
GO_SOURCES := $(wildcard selftests/*/targets/*.go)

# Whatever CC is, targets are for this machine, or for TARGET_TRIPLET if that is set.
TARGET_COMPILER.c := $(if $(TARGET_TRIPLET),$(TARGET_TRIPLET)-gcc-12,gcc)
TARGET_COMPILER.cpp := $(if $(TARGET_TRIPLET),$(TARGET_TRIPLET)-g++-12,g++)
TARGET_CLANG.c := $(CLANG) $(TARGET_TRIPLET:%=--target=%)
TARGET_CLANG.cpp := $(TARGET_CLANG.c) --driver-mode=g++
TARGET_CFLAGS := -O2 -g -Wall -D_GNU_SOURCE $(TARGET_PATHS)
GO := GOCACHE='$(abspath $(BUILD))/go-cache' GOENV=off GOFLAGS= CGO_ENABLED=0 go

# $(call builds_of,SOURCES,SUFFIX): BUILD/STEM and BUILD/STEM.VARIANT for each STEM+SUFFIX.
builds_of = $(addprefix $(BUILD)/,$(1:$2=) $(if $1,$(subst $2:,.,$(shell \
	grep -HE '^/\* variant \w+:' $1 | sed -E 's|/\* variant (\w+):.*|\1|'))))

FIXTURES := $(addsuffix .bpf.o,$(call builds_of,$(FIXTURE_SOURCES),.bpf.c))
C_TARGETS := $(foreach target,$(foreach suffix,.c .cpp,\
	$(call builds_of,$(filter %$(suffix),$(TARGET_SOURCES)),$(suffix))),\
	$(target)$(if $(filter lib%,$(notdir $(target))),.so))
GO_TARGETS := $(call builds_of,$(GO_SOURCES),.go)
TARGETS := $(C_TARGETS) $(GO_TARGETS)

# In a recipe whose stem is STEM or STEM.VARIANT: the words of the source's comment lines.
chosen_flags = $(shell sed -nE \
	's,^/\* (flags|variant $(patsubst .%,%,$(suffix $*))):(.*)\*/$$,\2,p' $<)

$(FIXTURES): $(BUILD)/%.bpf.o: $$(basename $$*).bpf.c $(BPF_TOOLCHAIN) | $(PUBLIC_HEADERS)
	$(call step,BPF) $(CLANG) $(BPF_CFLAGS) $(BPF_CPPFLAGS) $(DEPENDENCY_FLAGS) $(chosen_flags) \
		-c $< -o $@

$(foreach source,$(call including,vmlinux.h,$(FIXTURE_SOURCES)),\
	$(filter $(BUILD)/$(source:.bpf.c=).%,$(FIXTURES))): $(VMLINUX_H)

# $(call fetched,NAME): a compiler that not every Debian has. It is downloaded on first use.
fetched = "$$(selftests/guest/compiler $1)"

# $(call clang_named,clang-VERSION)
clang_named = $(if $(filter clang-14,$1),$(call fetched,$1),$1)

# The word "clang" among the flags chooses that compiler, and "clang-14" that version of it.
target_compiler = $(patsubst $(CLANG),$(call clang_named,$(or $(filter clang-%,$(chosen_flags)),$(CLANG))),\
	$(TARGET_$(if $(filter clang%,$(chosen_flags)),CLANG,COMPILER)$(suffix $<))) \
	$(TARGET_CFLAGS) $< $(filter-out clang%,$(chosen_flags))
compile_target = $(call step,TARGET) $(target_compiler) $(DEPENDENCY_FLAGS) -MF $@.d -o $@
target_source = $(filter $(basename $1).c $(basename $1).cpp,$(TARGET_SOURCES))

$(filter-out %.so,$(C_TARGETS)): $(BUILD)/%: $$(call target_source,$$*)
	$(compile_target)

$(filter %.so,$(C_TARGETS)): $(BUILD)/%.so: $$(call target_source,$$*)
	$(compile_target) -shared -fPIC

$(GO_TARGETS): $(BUILD)/%: $$(basename $$*).go
	$(call step,GO) $(GO) build $(chosen_flags) -o $@ $<

# The recipe for a fixture from Debian's newest GCC for BPF.
compile_with_current_gcc = $(call step,BPF) $(call fetched,current-gcc) -O2 -gbtf -mco-re \
	-Wall $(if $(WERROR),-Werror) $(if $(filter bpfeb,$(BPF_TARGET)),-mbig-endian) $(BPF_CPPFLAGS) \
	-idirafter /usr/include $(DEPENDENCY_FLAGS) -mcpu=v2 -c $< -o $@
