# SPDX-License-Identifier: BSD-2-Clause
# The first program is cut out of the manual, and built by the manual's own commands against an
# installation.

FIRST_PROGRAM := $(BUILD)/selftests/docs/first-program
TEST_FILES.docs := $(FIRST_PROGRAM)/count $(FIRST_PROGRAM)/count.bpf.o

$(FIRST_PROGRAM)/count $(FIRST_PROGRAM)/count.bpf.o &: docs/first-program.md $(SHARED_LIBRARY) \
		$(STATIC_LIBRARY) $(PUBLIC_HEADERS) $(COMMAND) | $(BUILD)/lib/libbpf.so
	$(call step,EXAMPLE) cd $(@D) && awk -f '$(CURDIR)/scripts/extract-examples.awk' '$(CURDIR)/$<'
	$(MAKE) -s install PREFIX='$(abspath $(@D))/prefix' DESTDIR= DROP_IN= INSTALLED_REFERENCE=
	set -e; cd $(@D); clang() { command $(CLANG) "$$@"; }; \
		export PKG_CONFIG_PATH=$$PWD/prefix/lib/pkgconfig; . ./build.sh
