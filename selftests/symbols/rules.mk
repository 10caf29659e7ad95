# SPDX-License-Identifier: BSD-2-Clause
USES.symbols := trace
