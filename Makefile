# SPDX-License-Identifier: BSD-2-Clause
# Graft's build: the settings that every job shares. Each job has its rules in scripts/make/.
# `make help` lists the targets.

VERSION := 1.0.0
# The release of libbpf whose interface the library has.
INTERFACE_VERSION := 1.8.0

BUILD ?= build
CFLAGS ?= -O2 -g
PKG_CONFIG ?= pkg-config
OBJCOPY ?= $(shell $(CC) -print-prog-name=objcopy)

# What the code needs, whatever CFLAGS and CPPFLAGS say.
C_DIALECT := -std=gnu11 -D_GNU_SOURCE -D_FILE_OFFSET_BITS=64
WARNINGS := -Wall -Wextra $(if $(WERROR),-Werror)

MAKEFLAGS += --no-builtin-rules --no-print-directory
.DEFAULT_GOAL := all
.DELETE_ON_ERROR:
.SECONDEXPANSION:

include scripts/make/common.mk
include scripts/make/library.mk
include scripts/make/command.mk
include scripts/make/bpf.mk
include scripts/make/samples.mk
include scripts/make/fixtures.mk
include scripts/make/cross.mk
include scripts/make/test.mk
include scripts/make/fuzz.mk
include scripts/make/bench.mk
include scripts/make/lint.mk
include scripts/make/install.mk
include scripts/make/release.mk

.PHONY: all clean help

## all: the libraries, their headers and the command, under build/
all: library command

## clean: remove build/
clean:
	rm -rf $(BUILD)

help:
	@sed -n 's/^## //p' $(MAKEFILE_LIST) | awk -F ': ' '{ printf "make %-14s %s\n", $$1, $$2 }'

-include $(call files_under,$(BUILD),*.d)
