USES.reliability := load

# Some fixtures once more from each compiler, as NAME.COMPILER.bpf.o.
COMPARED := $(BUILD)/selftests/reliability/progs
COMPARED_SOURCES := selftests/load/progs/calls.bpf.c selftests/load/progs/tables.bpf.c \
	selftests/reliability/progs/everything.bpf.c
FROM_CLANG := $(foreach name,$(notdir $(COMPARED_SOURCES:.bpf.c=)),\
	$(foreach version,14 19 22,$(COMPARED)/$(name).clang-$(version).bpf.o))

TEST_FILES.reliability := $(FROM_CLANG)

source_of_compared = $(filter %/$(basename $1).bpf.c,$(COMPARED_SOURCES))

$(FROM_CLANG): $(COMPARED)/%.bpf.o: $$(call source_of_compared,$$*) $(PUBLIC_HEADERS)
	$(call step,BPF) $(subst .,,$(suffix $*)) $(BPF_CFLAGS) $(BPF_CPPFLAGS) $(chosen_flags) -c $< -o $@

# Debian 12's GCC lacks CO-RE's builtins, and its assembler gets references to global symbols wrong.
FROM_GCC := $(COMPARED)/tables.gcc.bpf.o
TEST_FILES.reliability += $(FROM_GCC)

$(FROM_GCC): $(COMPARED)/%.bpf.o: $$(call source_of_compared,$$*) $(PUBLIC_HEADERS)
	$(call step,BPF) bpf-gcc -O2 -gbtf -mco-re $(BPF_CPPFLAGS) -idirafter /usr/include -c $< -o $@
