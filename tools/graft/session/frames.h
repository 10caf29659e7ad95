/* SPDX-License-Identifier: BSD-2-Clause */
/* Names for the frames of samples. */
#pragma once

#include <bpf/graft.h>

/*
 * Has the kernel report each new mapping of code, so that a file is known even if its process has
 * gone by the time that a frame in it is named. Without the privileges for that, only running
 * processes can be looked at.
 */
void frames_watch_mappings(void);

/* Takes in those reports, which must be done often. */
void frames_update(void);
void frames_stop(void);

/* The kernel's frames come first, as the innermost. The strings last until frames_stop(). */
struct graft_frame frame_at(const struct graft_sample *sample, size_t index);
