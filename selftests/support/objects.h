/* SPDX-License-Identifier: BSD-2-Clause */
/* Fixtures as open objects. Each function fails the test unless it succeeds. */
#pragma once

#include <bpf/libbpf.h>

/* The object is closed when the test ends. */
struct bpf_object *opened_fixture(const char *name, const struct bpf_object_open_opts *options);
struct bpf_object *loaded_fixture(const char *name);

struct bpf_program *program_in(const struct bpf_object *object, const char *name);
struct bpf_map *map_in(const struct bpf_object *object, const char *name);

/* Turns autoload on for that program and off for the others. */
struct bpf_program *enable_only(struct bpf_object *object, const char *name);

/* Test-runs a loaded program once, on zeros, and returns what it returns. */
unsigned int result_of(const struct bpf_object *object, const char *program_name);
