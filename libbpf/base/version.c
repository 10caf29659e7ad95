/* SPDX-License-Identifier: BSD-2-Clause */
/* The public functions that report which release of libbpf's interface this library provides. */
#include <bpf/libbpf.h>

#include "base/compiler.h"

#define SPELL(number) #number
#define VERSION_STRING(major, minor) "v" SPELL(major) "." SPELL(minor)

__u32 libbpf_major_version(void)
{
	return LIBBPF_MAJOR_VERSION;
}

__u32 libbpf_minor_version(void)
{
	return LIBBPF_MINOR_VERSION;
}

const char *libbpf_version_string(void)
{
	return VERSION_STRING(LIBBPF_MAJOR_VERSION, LIBBPF_MINOR_VERSION);
}

/* This does nothing: since libbpf 1.0, all strict modes are always on. */
int libbpf_set_strict_mode(enum libbpf_strict_mode mode maybe_unused)
{
	return 0;
}
