/* SPDX-License-Identifier: BSD-2-Clause */
/* Loads single programs of a fixture, and makes the events that they count. */
#pragma once

#include <bpf/bpf.h>
#include <bpf/libbpf.h>

#include "attach/progs/seen.h"
#include "harness/test.h"

/* These refer to the object that was loaded last. */
extern struct bpf_object *object;
extern volatile struct seen *seen;

/* Opens "attach/FIXTURE" until the test ends, with the programs in `names` switched on. */
void open_programs(const char *fixture_name, const char *names);

/*
 * Like open_programs(), and also loads it. `names` is separated by spaces. Returns the first
 * program.
 */
struct bpf_program *load_programs_of(const char *fixture_name, const char *names);

/* Loads programs of the fixture "hooks", and makes them count only this process. */
struct bpf_program *load_hook(const char *names);

bool kernel_has_cookies(void);

/* Without cookies, a USDT in a position-independent program can be probed only with a PID. */
const char *usdt_tracee(void);

struct bpf_program *program(const char *name);

/* Fails the test on NULL. */
#define attached(link) check_link(__FILE__, __LINE__, link)
struct bpf_link *check_link(const char *file, int line, struct bpf_link *link);

/* Triggers each hook that the fixture "hooks" names, once. */
void trigger(void);
long user_function(long value);

/* The hits of one trigger(). Destroys the link, and checks that the hits then stop. */
long hits_of(struct bpf_link *link);

unsigned long address_of(const char *kernel_function);

/* The contents of kprobe_events and uprobe_events. */
const char *probe_events(void);

/* The link fails with this code and one warning, which holds each of the strings. */
#define assert_refused(call, code, ...)                                                            \
	do {                                                                                       \
		assert_fails_null(call, code);                                                     \
		assert_warning(__VA_ARGS__);                                                       \
	} while (0)
