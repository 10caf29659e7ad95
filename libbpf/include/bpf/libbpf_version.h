/* SPDX-License-Identifier: BSD-2-Clause */
/* The version of the libbpf interface that these headers describe. */
#ifndef __LIBBPF_VERSION_H
#define __LIBBPF_VERSION_H

#define LIBBPF_MAJOR_VERSION 1
#define LIBBPF_MINOR_VERSION 8

#endif
