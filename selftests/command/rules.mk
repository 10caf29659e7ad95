# SPDX-License-Identifier: BSD-2-Clause
TEST_FILES.command := $(BUILD)/bin/graft
# libdw is opened at run time, so nothing else tells the guests that they need it.
GUEST_FILES.command := /bin/cat /bin/echo $(shell gcc -print-file-name=libdw.so.1 | xargs realpath -s)
GUEST_LARGE_FILES.command = $(CLANG)
