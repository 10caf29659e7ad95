/* SPDX-License-Identifier: BSD-2-Clause */
/* The same classes in a library, where the variants call each other through stubs. */
/* variant clang: clang -O0 */
/* variant slots: -O0 -fno-plt */
#include "heirs.cpp" // NOLINT(bugprone-suspicious-include)
