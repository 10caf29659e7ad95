# SPDX-License-Identifier: BSD-2-Clause
USES.skeleton := attach
