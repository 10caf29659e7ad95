# SPDX-License-Identifier: BSD-2-Clause
# The slower checks, for before a release: packages, installation, other builds, and coverage.

.PHONY: deb test-install test-cross coverage run-deb run-test-install run-test-cross run-coverage

PACKAGE_FOLDER := $(BUILD)/deb

## deb: Debian packages of the latest commit, under build/deb/, checked by lintian
deb:
	$(call with_packages,build deb) run-$@

# The package's build must not inherit this make's settings.
run-deb: dist
	rm -rf $(PACKAGE_FOLDER) && mkdir $(PACKAGE_FOLDER)
	tar -x -C $(PACKAGE_FOLDER) -f $(TARBALL)
	cd $(PACKAGE_FOLDER)/graft-$(VERSION) && env -u MAKEFLAGS -u MAKELEVEL -u BUILD \
		dpkg-buildpackage --no-sign >../build.log 2>&1 || { tail -n 30 ../build.log; exit 1; }
	lintian --allow-root --fail-on error,warning $(PACKAGE_FOLDER)/*.changes

## test-install: install the packages, and a clone, in a guest, and build and run a program there
test-install:
	$(call with_packages,build bpf guest test deb) run-$@

run-test-install: run-deb $(BUILD)/samples/count_calls.skel.h $(BUILD)/samples/xdp_count.bpf.o
	selftests/install/run $(BUILD)

## test-cross: build with clang, without DWARF, and for ARCHES; test under qemu-user
test-cross:
	$(call with_packages,build bpf guest test cross) --keep-going run-$@

ARCHES ?= arm64 armhf s390x

UNIT_FOLDERS = $(or $(DIR),$(sort $(shell grep -l '^TEST\b' $(TEST_SOURCES) | cut -d / -f 2)))
OTHER_BUILD = BUILD=$(BUILD)/other/$* WERROR=1 DIR='$(UNIT_FOLDERS)'

run-test-cross: $(addprefix other-build-,clang no-dwarf) $(addprefix cross-build-,$(ARCHES))

SETTINGS.clang = CC=$(CLANG)
SETTINGS.no-dwarf := DWARF=none

other-build-%:
	$(MAKE) $(OTHER_BUILD) $(SETTINGS.$*) all && echo "$*: built without warnings"

QEMU = /usr/bin/qemu-$(firstword $(subst -, ,$(TRIPLET.$*))) -L $(SYSROOT)

# bpftool makes skeletons only of objects in its own byte order.
SETTINGS.s390x = BPF_TARGET=bpfeb BPFTOOL='$(QEMU) $(SYSROOT)/usr/sbin/bpftool'

cross-build-%:
	$(MAKE) $(OTHER_BUILD) $(SETTINGS.$*) $(CROSS_TOOLCHAIN) EMULATOR='$(QEMU)' all run-test-unit

## coverage: the share of the library's lines that the tests run, guests included
coverage:
	$(call with_packages,build bpf guest test coverage) run-$@

COVERAGE := $(BUILD)/coverage
COVERAGE_GOAL := 90

run-coverage: KERNELS := $(filter-out $(CROSS_GUESTS),$(KERNELS))
run-coverage: $(call test_programs,coverage) $(TEST_INPUTS)
	find $(COVERAGE) -name '*.gcda' -delete && rm -rf $(COVERAGE)/guests
	status=0; $(RUN_TESTS) --unit $(call test_programs,coverage) $(call in_guests,coverage) \
		--results $(COVERAGE)/guests || status=$$?; \
	scripts/report-coverage $(COVERAGE) $(COVERAGE_GOAL) && exit $$status
