# SPDX-License-Identifier: BSD-2-Clause
USES.load := gen
