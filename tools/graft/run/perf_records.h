/* SPDX-License-Identifier: BSD-2-Clause */
/* Reads a perf event array, and counts the records that found it full. */
#pragma once

#include "session/session.h"

/* Adds a source to the session, which gives each record to `receive`. */
int read_perf_records(struct session *session, int map_fd, ring_buffer_sample_fn receive,
		      void *context);
