# SPDX-License-Identifier: BSD-2-Clause
USES.trace := load
