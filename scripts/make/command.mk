# SPDX-License-Identifier: BSD-2-Clause
# The graft command. It sees the public headers and a few helpers of libbpf/base/.
# It carries its own copy of the library, so that it runs wherever it is put.

COMMAND_SOURCES := $(call files_under,tools/graft,*.c)
COMMAND_OBJECTS := $(patsubst %.c,$(BUILD)/plain/%.o,$(COMMAND_SOURCES) libbpf/base/vector.c \
	libbpf/base/text.c libbpf/base/file.c libbpf/base/perf_names.c)
COMMAND := $(if $(COMMAND_SOURCES),$(BUILD)/bin/graft)
COMMAND_CPPFLAGS := -Itools/graft -I$(BUILD)/include -Iinclude/uapi -Ilibbpf \
	-DGRAFT_VERSION='"$(VERSION)"' \
	-DHEADER_FOLDER='"$(BUILD)/include/bpf"'

.PHONY: command
command: $(COMMAND)

$(BUILD)/plain/tools/%.o: tools/%.c $(TOOLCHAIN) | $(PUBLIC_HEADERS)
	$(call step,CC) $(COMPILE) $(COMMAND_CPPFLAGS) $(CPPFLAGS) $(CFLAGS) -c $< -o $@

# The assembler includes these, so the compiler does not list them.
$(BUILD)/plain/tools/graft/compile/headers.o: $(PUBLIC_HEADERS)

$(BUILD)/bin/graft: $(COMMAND_OBJECTS) $(STATIC_LIBRARY)
	$(call step,LD) $(CC) $(CFLAGS) -Wl,--gc-sections $(LDFLAGS) -o $@ $^ $(LIBRARY_LIBS)
