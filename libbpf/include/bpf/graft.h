/* SPDX-License-Identifier: BSD-2-Clause */
/* What Graft offers beyond libbpf's interface. */
#ifndef GRAFT_GRAFT_H
#define GRAFT_GRAFT_H

#include "libbpf.h"

#ifdef __cplusplus
extern "C" {
#endif

/*
 * The message of the calling thread's last failed call: what failed, why, and the fix where one is
 * known. It is "" before the first failure, and is overwritten by the next.
 */
LIBBPF_API const char *graft_last_error(void);

#ifdef __cplusplus
}
#endif

#endif
