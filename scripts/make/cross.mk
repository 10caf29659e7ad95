# SPDX-License-Identifier: BSD-2-Clause
# Settings for a make of its own that builds for another architecture. They are for use in a recipe
# whose stem is Debian's name for that architecture.

TRIPLET.arm64 := aarch64-linux-gnu
TRIPLET.armhf := arm-linux-gnueabihf
TRIPLET.s390x := s390x-linux-gnu

SYSROOT = $(or $(shell selftests/guest/sysroot $*),$(error $* has no libraries))
CROSS_LIBRARIES = $(SYSROOT)/usr/lib/$(TRIPLET.$*)

# For the library, the command and the test programs.
CROSS_TOOLCHAIN = CC=$(TRIPLET.$*)-gcc-12 CXX=$(TRIPLET.$*)-g++-12 \
	CPPFLAGS='-isystem $(SYSROOT)/usr/include' \
	LDFLAGS='-L$(CROSS_LIBRARIES) -Wl,-rpath-link,$(CROSS_LIBRARIES)'

# A cross compiler does not look for lld on PATH.
LLD_FOLDER = $(dir $(realpath /usr/bin/ld.lld))

# For the fixtures and targets as well, which a guest needs. It has the architecture's name.
CROSS_FIXTURES = MACHINE=$(firstword $(subst -, ,$(TRIPLET.$*))) VMLINUX_KERNEL=$* \
	MACHINE_HEADERS=/usr/$(TRIPLET.$*)/include TARGET_TRIPLET=$(TRIPLET.$*) GOARCH=$* \
	TARGET_PATHS='-isystem $(SYSROOT)/usr/include/$(TRIPLET.$*) -B$(LLD_FOLDER)'
