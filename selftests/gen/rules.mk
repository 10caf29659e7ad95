# SPDX-License-Identifier: BSD-2-Clause
# What the tests of this directory need from the build. scripts/make/test.mk explains the variables.
USES.gen := load

# A light skeleton by the system's bpftool, to try <bpf/skel_internal.h> on code that is not ours.
$(BUILD)/%.lskel.h: $(BUILD)/%.bpf.o
	$(call step,SKEL) $(BPFTOOL) gen skeleton -L $< name $(notdir $*) >$@
