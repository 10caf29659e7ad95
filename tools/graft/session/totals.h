/* SPDX-License-Identifier: BSD-2-Clause */
/* The totals of a session's queries: at its end and, with -i, at intervals. */
#pragma once

#include "session/session.h"

/* Whether any of the object's programs has totals, and whether any has none. */
bool has_totals(const struct bpf_object *object);
bool has_plain_hits(const struct bpf_object *object);

/* With everything attached: adds the source that reads them. It adds up `session->totalled`. */
int session_read_totals(struct session *session);
