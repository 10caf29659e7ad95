/* SPDX-License-Identifier: BSD-2-Clause */
/* Prints the totals of a session's queries when it ends and, with -i, at intervals. */
#pragma once

#include "session/session.h"

/* Whether any of the object's programs has totals, and whether any has none. */
bool has_totals(const struct bpf_object *object);
bool has_plain_hits(const struct bpf_object *object);

/*
 * Adds the source that reads the totals and keeps `session->totalled`. Call it once everything is
 * attached.
 */
int session_read_totals(struct session *session);
