# SPDX-License-Identifier: BSD-2-Clause
USES.recipes := command
TEST_FILES.recipes := $(COMMAND) docs/recipes.md
GUEST_FILES.recipes := /bin/bash /bin/echo /etc/ld.so.cache
