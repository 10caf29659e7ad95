# SPDX-License-Identifier: BSD-2-Clause
# What the samples and the tests' fixtures share: the compiler for BPF, skeletons and vmlinux.h.

ifndef CLANG
CLANG := $(call newest,clang)
endif
BPFTOOL ?= PATH="$$PATH:/usr/sbin" bpftool

# The programs run on this machine or in its guests. Debian has <asm/types.h> by architecture.
MACHINE := $(shell uname -m)
MACHINE_HEADERS := /usr/include/$(MACHINE)-linux-gnu
BPF_CPPFLAGS := -D__TARGET_ARCH_$(subst x86_64,x86,$(subst aarch64,arm64,$(MACHINE:s390x=s390))) \
	-I$(BUILD)/include -I$(BUILD)/kernel -idirafter $(MACHINE_HEADERS)
BPF_TARGET ?= bpf
# No object holds the path of the tree, so the fuzzers have the same seeds in every copy of it.
BPF_CFLAGS := -target $(BPF_TARGET) -O2 -g -fdebug-compilation-dir=. -Wall $(if $(WERROR),-Werror)
BPF_TOOLCHAIN := $(call setting,bpf-toolchain,$(CLANG) $(BPF_CFLAGS))

# $(call including,HEADER,FILES): those of the files that include the header.
including = $(if $2,$(shell grep -l '^.include [<"]$1[>"]' $2))

# $(call skeletons_in,SOURCE): the generated headers that it includes. A test names them from the top
# of selftests/, and a sample from that of samples/.
skeletons_in = $(addprefix $(BUILD)/$(firstword $(subst /, ,$1))/,\
	$(shell sed -n 's/^.include "\(.*skel\.h\)"/\1/p' $1))

.PRECIOUS: $(BUILD)/%.skel.h $(BUILD)/%.subskel.h
$(BUILD)/%.skel.h: $(BUILD)/%.bpf.o
	$(call step,SKEL) $(BPFTOOL) gen skeleton $< >$@

$(BUILD)/%.subskel.h: $(BUILD)/%.bpf.o
	$(call step,SKEL) $(BPFTOOL) gen subskeleton $< >$@

# Types come from a guest's kernel, because the one that runs the build may have no BTF.
.PRECIOUS: $(BUILD)/kernel/%.btf
$(BUILD)/kernel/%.btf:
	$(call step,BTF) cp "$$(selftests/guest/locate $* btf)" $@

VMLINUX_KERNEL := 6.12
VMLINUX_H := $(BUILD)/kernel/vmlinux.h
$(VMLINUX_H): $(BUILD)/kernel/$(VMLINUX_KERNEL).btf
	$(call step,GEN) $(BPFTOOL) btf dump file $< format c >$@
