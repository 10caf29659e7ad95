# SPDX-License-Identifier: BSD-2-Clause
TEST_FILES.include := $(wildcard include/uapi/linux/*.h)
