USES.reliability := load
# What the tests of this directory need from the build. scripts/make/test.mk explains the variables.

# Some fixtures once more from each compiler, as NAME.COMPILER.bpf.o.
COMPARED := $(BUILD)/selftests/reliability/progs
COMPARED_RUNNING := load/calls load/tables reliability/globals reliability/everything \
	reliability/statics

# GCC 12 has neither CO-RE's builtins nor BTF for externs, and misplaces most globals. Of the fixtures
# that it gets right, the tests compare what these declare.
COMPARED_DECLARING := attach/hooks attach/network load/targets
USES.reliability += $(subst /,,$(dir $(COMPARED_DECLARING)))

FROM_CLANG := $(foreach version,14 19 22,\
	$(patsubst %,$(COMPARED)/%.clang-$(version).bpf.o,$(notdir $(COMPARED_RUNNING))))
FROM_GCC := $(patsubst %,$(COMPARED)/%.gcc.bpf.o,\
	globals statics $(notdir $(COMPARED_DECLARING)))
RUNNING_FROM_GCC := $(patsubst %,$(COMPARED)/%.current-gcc.bpf.o,$(notdir $(COMPARED_RUNNING)))
TEST_FILES.reliability := $(FROM_CLANG) $(FROM_GCC) $(RUNNING_FROM_GCC)

source_of_compared = $(patsubst %,selftests/%.bpf.c,$(subst /,/progs/,\
	$(filter %/$(basename $1),$(COMPARED_RUNNING) $(COMPARED_DECLARING))))

$(FROM_CLANG): $(COMPARED)/%.bpf.o: $$(call source_of_compared,$$*) $(PUBLIC_HEADERS)
	$(call step,BPF) $(call clang_named,$(subst .,,$(suffix $*))) $(BPF_CFLAGS) $(BPF_CPPFLAGS) \
		$(chosen_flags) -c $< -o $@

$(RUNNING_FROM_GCC): $(COMPARED)/%.bpf.o: $$(call source_of_compared,$$*) $(PUBLIC_HEADERS)
	$(compile_with_current_gcc)

$(FROM_GCC): $(COMPARED)/%.bpf.o: $$(call source_of_compared,$$*) $(PUBLIC_HEADERS)
	$(call step,BPF) $(call fetched,gcc-12) -O2 -gbtf -mco-re -w \
		$(if $(filter bpfeb,$(BPF_TARGET)),-mbig-endian) $(BPF_CPPFLAGS) -idirafter /usr/include \
		$(DEPENDENCY_FLAGS) $(chosen_flags) -c $< -o $@
