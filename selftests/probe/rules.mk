# SPDX-License-Identifier: BSD-2-Clause
# libdw is opened at run time, so nothing else tells the guests that they need it.
GUEST_FILES.probe := $(shell gcc -print-file-name=libdw.so.1 | xargs realpath -s)
