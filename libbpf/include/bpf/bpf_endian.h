/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * Conversions between the program's byte order and the network's, for BPF programs and host code.
 *
 * Given a constant, each macro yields a constant, so it can be used in a case label or an
 * initialiser.
 */
#ifndef __BPF_ENDIAN__
#define __BPF_ENDIAN__

#define ___bpf_swab16(x) ((unsigned short)__builtin_bswap16((unsigned short)(x)))
#define ___bpf_swab32(x) ((unsigned int)__builtin_bswap32((unsigned int)(x)))
#define ___bpf_swab64(x) ((unsigned long long)__builtin_bswap64((unsigned long long)(x)))

/* The compiler's macros describe the target. Those of <endian.h> would describe the host. */
#if __BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__
#define __bpf_big_endian16(x) ___bpf_swab16(x)
#define __bpf_big_endian32(x) ___bpf_swab32(x)
#define __bpf_big_endian64(x) ___bpf_swab64(x)
#else
#define __bpf_big_endian16(x) ((unsigned short)(x))
#define __bpf_big_endian32(x) ((unsigned int)(x))
#define __bpf_big_endian64(x) ((unsigned long long)(x))
#endif

/** Converts 16 bits to, or from, network byte order. */
#define bpf_htons(x) __bpf_big_endian16(x)
#define bpf_ntohs(x) __bpf_big_endian16(x)

/** Converts 32 bits to, or from, network byte order. */
#define bpf_htonl(x) __bpf_big_endian32(x)
#define bpf_ntohl(x) __bpf_big_endian32(x)

/** Converts 64 bits to, or from, network byte order. */
#define bpf_cpu_to_be64(x) __bpf_big_endian64(x)
#define bpf_be64_to_cpu(x) __bpf_big_endian64(x)

/* Other spellings of the same. */
#define __bpf_htons(x) __bpf_big_endian16(x)
#define __bpf_constant_htons(x) __bpf_big_endian16(x)
#define __bpf_ntohs(x) __bpf_big_endian16(x)
#define __bpf_constant_ntohs(x) __bpf_big_endian16(x)
#define __bpf_htonl(x) __bpf_big_endian32(x)
#define __bpf_constant_htonl(x) __bpf_big_endian32(x)
#define __bpf_ntohl(x) __bpf_big_endian32(x)
#define __bpf_constant_ntohl(x) __bpf_big_endian32(x)
#define __bpf_cpu_to_be64(x) __bpf_big_endian64(x)
#define __bpf_constant_cpu_to_be64(x) __bpf_big_endian64(x)
#define __bpf_be64_to_cpu(x) __bpf_big_endian64(x)
#define __bpf_constant_be64_to_cpu(x) __bpf_big_endian64(x)

#endif
