# SPDX-License-Identifier: BSD-2-Clause
# The shared library, the static library and the public headers.

SHARED_LIBRARY := $(BUILD)/lib/libbpf.so.1
STATIC_LIBRARY := $(BUILD)/lib/libbpf.a
LIBRARY_SOURCES := $(call files_under,libbpf,*.c)
LIBRARY_OBJECTS := $(LIBRARY_SOURCES:%.c=$(BUILD)/plain/%.o)
LIBRARY_LIBS := -lelf -lz -ldl -lpthread
PUBLIC_HEADERS := $(patsubst libbpf/%,$(BUILD)/%,$(wildcard libbpf/include/bpf/*.h)) \
	$(BUILD)/include/bpf/bpf_helper_defs.h

# libdw is opened at run time, so only its headers are needed here.
ifndef DWARF
DWARF := $(shell $(CC) $(CPPFLAGS) -E -include elfutils/libdw.h -x c /dev/null >/dev/null 2>&1 \
	&& echo libdw || echo none)
DWARF_NOTICE := $(if $(filter none,$(DWARF)),libdw's headers (libdw-dev) are missing: \
	building without DWARF support)
endif
ifeq ($(filter libdw none,$(DWARF)),)
$(error DWARF must be libdw or none, not '$(DWARF)')
endif

SYSTEM_CALLS := $(BUILD)/system_calls.inc
LIBRARY_CPPFLAGS := -Ilibbpf -Ilibbpf/include -Iinclude/uapi -idirafter $(BUILD) \
	$(if $(filter none,$(DWARF)),-DGRAFT_NO_DWARF)

# A section per function lets the linker drop what a static client never calls.
LIBRARY_CFLAGS := -fPIC -fvisibility=hidden -fno-semantic-interposition \
	-ffunction-sections -fdata-sections

# The library's calls to its own exports are bound at link time: the dynamic loader has less to
# look up, and an application's function of the same name cannot take them over. Its calls to
# others are bound as it is loaded, which leaves no table of addresses writable.
SHARED_LDFLAGS := -shared -Wl,-soname,libbpf.so.1 -Wl,--version-script=libbpf.map -Wl,-z,defs \
	-Wl,-Bsymbolic-functions -Wl,-O1 -Wl,--as-needed -Wl,--gc-sections \
	-Wl,-z,relro,-z,now

COMPILE = $(CC) $(C_DIALECT) $(WARNINGS) $(DEPENDENCY_FLAGS)
JOIN = $(CC) $(filter -m% --target=%,$(CFLAGS)) -r -nostdlib
TOOLCHAIN := $(call setting,toolchain,$(CC) $(CPPFLAGS) $(CFLAGS) $(LDFLAGS) $(DWARF) $(WERROR))
LIBRARY_LIST := $(call setting,library-sources,$(LIBRARY_SOURCES))

.PHONY: library headers docs
library: $(SHARED_LIBRARY) $(BUILD)/lib/libbpf.so $(STATIC_LIBRARY) headers
headers: $(PUBLIC_HEADERS)

$(BUILD)/plain/libbpf/%.o: libbpf/%.c $(TOOLCHAIN)
	$(call step,CC) $(COMPILE) $(LIBRARY_CPPFLAGS) $(LIBRARY_CFLAGS) $(CPPFLAGS) $(CFLAGS) -c $< -o $@

$(SHARED_LIBRARY): $(LIBRARY_OBJECTS) $(LIBRARY_LIST) libbpf.map
	$(if $(DWARF_NOTICE),@echo "$(DWARF_NOTICE)" >&2)
	$(call step,LD) $(CC) $(CFLAGS) $(SHARED_LDFLAGS) $(LDFLAGS) -o $@ $(LIBRARY_OBJECTS) \
		$(LIBRARY_LIBS)

$(BUILD)/lib/libbpf.so: | $(SHARED_LIBRARY)
	$(call step,LN) ln -sf libbpf.so.1 $@

# Hidden visibility means nothing in an archive. Joined into one object, the internal symbols can be
# made local, so that they cannot clash with an application's.
$(BUILD)/plain/libbpf.o: $(LIBRARY_OBJECTS) $(LIBRARY_LIST)
	$(call step,LD) $(JOIN) -o $@ $(LIBRARY_OBJECTS) && $(OBJCOPY) --localize-hidden $@

$(STATIC_LIBRARY): $(BUILD)/plain/libbpf.o
	$(call step,AR) rm -f $@ && $(AR) rcs $@ $<

# The names of this architecture's system calls. Whatever compiles the library waits for one of these.
$(TOOLCHAIN) $(BUILD)/include/bpf/bpf_helper_defs.h: | $(SYSTEM_CALLS)
$(SYSTEM_CALLS):
	$(call step,GEN) $(CC) $(CPPFLAGS) -E -dM -include sys/syscall.h -x c /dev/null | \
		sed -n 's/^.define SYS_\([a-z0-9_]*\) .*/SYSTEM_CALL(\1)/p' | sort >$@

$(BUILD)/include/bpf/%.h: libbpf/include/bpf/%.h
	$(call step,COPY) cp $< $@

$(BUILD)/include/bpf/bpf_helper_defs.h: libbpf/include/helpers.tsv scripts/helper-defs.awk
	$(call step,GEN) awk -f scripts/helper-defs.awk $< >$@

# The stamp stands for $(BUILD)/api/ and $(BUILD)/man3/.
REFERENCE := $(BUILD)/reference.stamp

## docs: the API reference, from the headers' comments, under build/api/ and build/man3/
docs: $(REFERENCE)

$(REFERENCE): scripts/api-reference.py $(wildcard libbpf/include/bpf/*.h)
	$(call step,GEN) rm -rf $(BUILD)/api $(BUILD)/man3 && $< $(BUILD) $(filter %.h,$^) && touch $@
