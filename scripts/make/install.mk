# SPDX-License-Identifier: BSD-2-Clause
# Installing, and the source tarball. docs/installing.md describes the two layouts.

PREFIX ?= /usr/local
BINDIR ?= $(PREFIX)/bin
LIBDIR ?= $(PREFIX)/lib
INCLUDEDIR ?= $(PREFIX)/include
DATADIR ?= $(PREFIX)/share
MANDIR ?= $(DATADIR)/man

# Unless Graft is to be the system's libbpf, it keeps to folders that nothing searches by default.
IS_DROP_IN := $(filter 1,$(DROP_IN))
PRIVATE := $(if $(IS_DROP_IN),,/graft)
RUN_PATH := $(if $(IS_DROP_IN),,-Wl,-rpath,$${libdir} )

# These are quoted for the shell, and end where a file's name can follow.
TO_BIN = '$(DESTDIR)$(BINDIR)'
TO_LIB = '$(DESTDIR)$(LIBDIR)$(PRIVATE)'
TO_INCLUDE = '$(DESTDIR)$(INCLUDEDIR)$(PRIVATE)'
TO_PKG_CONFIG = '$(DESTDIR)$(LIBDIR)/pkgconfig'
TO_MAN = '$(DESTDIR)$(MANDIR)'
TO_COMPLETION = '$(DESTDIR)$(DATADIR)/bash-completion/completions'

COMMAND_PAGES := $(wildcard tools/graft/*.1)
REAL_NAME := libbpf.so.$(INTERFACE_VERSION)

# Without Python, all is installed but the functions' manual pages.
INSTALLED_REFERENCE = $(shell command -v python3 2>/dev/null)

# $(call with_reference,COMMAND) runs it with those in $pages/man3. They are made outside $(BUILD),
# where root would leave a folder that the user cannot remove.
with_reference = $(if $(INSTALLED_REFERENCE),pages=$$(mktemp -d) && trap 'rm -r "$$pages"' EXIT && \
	scripts/api-reference.py "$$pages" libbpf/include/bpf/*.h && $1)

# $(call write_pkg_config,NAME,VERSION)
write_pkg_config = sed -e 's|@NAME@|$1|; s|@VERSION@|$2|; s|@RUN_PATH@|$(RUN_PATH)|' \
	-e 's|@LIBDIR@|$(LIBDIR)$(PRIVATE)|; s|@INCLUDEDIR@|$(INCLUDEDIR)$(PRIVATE)|' \
	-e '/dir=/s/ /\\ /g' scripts/graft.pc.in | install -Dm644 /dev/stdin $(TO_PKG_CONFIG)/$1.pc

refresh_loader_cache = $(if $(IS_DROP_IN),$(if $(DESTDIR),,[ "$$(id -u)" != 0 ] || ldconfig))

.PHONY: install uninstall dist

## install: beside the system's libbpf, or with DROP_IN=1 as it; PREFIX, LIBDIR, DESTDIR
install: all
	install -Dm644 $(SHARED_LIBRARY) $(TO_LIB)/$(REAL_NAME)
	ln -sf $(REAL_NAME) $(TO_LIB)/libbpf.so.1
	ln -sf libbpf.so.1 $(TO_LIB)/libbpf.so
	install -m644 $(STATIC_LIBRARY) $(TO_LIB)
	install -Dm644 -t $(TO_INCLUDE)/bpf $(PUBLIC_HEADERS)
	$(call write_pkg_config,graft,$(VERSION))
	$(if $(IS_DROP_IN),$(call write_pkg_config,libbpf,$(INTERFACE_VERSION)))
	install -D -t $(TO_BIN) $(COMMAND)
	install -Dm644 tools/graft/graft.bash $(TO_COMPLETION)/graft
	install -Dm644 -t $(TO_MAN)/man1 $(COMMAND_PAGES)
	$(call with_reference,install -Dm644 -t $(TO_MAN)/man3 "$$pages"/man3/*.3)
	$(refresh_loader_cache)

## uninstall: remove what install put there, given the same settings
uninstall:
	rm -f $(foreach name,$(REAL_NAME) libbpf.so.1 libbpf.so libbpf.a,$(TO_LIB)/$(name))
	rm -f $(foreach name,$(notdir $(PUBLIC_HEADERS)),$(TO_INCLUDE)/bpf/$(name))
	rm -f $(TO_PKG_CONFIG)/graft.pc $(if $(IS_DROP_IN),$(TO_PKG_CONFIG)/libbpf.pc)
	rm -f $(TO_BIN)/graft $(TO_COMPLETION)/graft
	rm -f $(foreach name,$(notdir $(COMMAND_PAGES)),$(TO_MAN)/man1/$(name))
	$(call with_reference,for page in "$$pages"/man3/*; do rm -f $(TO_MAN)/man3/"$${page##*/}"; done)
	rmdir $(TO_INCLUDE)/bpf $(if $(PRIVATE),$(TO_INCLUDE) $(TO_LIB)) 2>/dev/null || true
	$(refresh_loader_cache)

TARBALL := $(BUILD)/graft-$(VERSION).tar.gz

## dist: a source tarball of the latest commit, under build/
dist:
	mkdir -p $(BUILD)
	git archive --prefix=graft-$(VERSION)/ -o $(TARBALL) HEAD
