/* SPDX-License-Identifier: BSD-2-Clause */
/* Mistakes that show when an object is opened, one to a variant. */
/* variant no_btf: -g0 */
/* variant misspelt: -DMISSPELT */
/* variant declared: -DDECLARED */
/* variant sizes: -DSIZES */
/* variant pinning: -DPINNING */
/* variant values: -DVALUES */
/* variant plain: -DPLAIN */
/* variant typeless: -DTYPELESS */
/* variant dotless: -DDOTLESS */
/* variant sixth: -DSIXTH */
/* variant static: -DSTATIC_PROGRAM */
/* variant calls_program: -DCALLS_PROGRAM */
/* variant own_section: -DOWN_SECTION */
/* variant version: -DLONG_VERSION */
/* variant nested: -DNESTED */
/* variant arenas: -DARENAS */
/* variant near_section: -DNEAR_SECTION */
/* variant sizeless: -DSIZELESS */
/* variant harmless: -DHARMLESS */
#include <linux/bpf.h>

#include <bpf/bpf_helpers.h>

typedef struct connection opaque;

struct definition {
#ifndef TYPELESS
	__uint(type, BPF_MAP_TYPE_ARRAY);
#endif
	__type(key, __u32);
#ifdef PLAIN
	int max_entries;
#endif
#if defined(MISSPELT)
	__uint(max_entires, 1);
#elif defined(DECLARED)
	__type(value, opaque);
#elif defined(SIZES)
	__uint(key_size, 8);
#elif defined(PINNING)
	__uint(pinning, 2);
#elif defined(VALUES)
	__array(values, int);
#endif
};

#ifdef DOTLESS
struct definition table SEC("maps");
#else
struct definition table SEC(".maps");
#endif

#ifdef SIXTH
__u32 shared[7] SEC("maps") = { BPF_MAP_TYPE_ARRAY, 4, 4, 1, [6] = 2 };
#endif

#ifdef NESTED
struct middle {
	__uint(type, BPF_MAP_TYPE_ARRAY_OF_MAPS);
	__array(values, struct definition);
} middle SEC(".maps");

struct {
	__uint(type, BPF_MAP_TYPE_ARRAY_OF_MAPS);
	__array(values, struct middle);
} outer SEC(".maps");
#endif

#ifdef ARENAS
struct {
	__uint(type, 33);
} left SEC(".maps"), right SEC(".maps");
#endif

#ifdef LONG_VERSION
__u64 VERSION SEC("version") = 1;
#endif

#ifdef OWN_SECTION
volatile int counter SEC("counters") = 1;
#elif defined(NEAR_SECTION)
volatile int counter SEC(".dtaa") = 1;
#else
volatile int counter;
#endif

#ifdef SIZELESS
char nothing[0] SEC(".data.nothing");
#endif

#ifdef HARMLESS
const char remark[] SEC(".comment") = "for people";
const char note[] SEC(".note.mine") = "for tools";
char BRITISH[] SEC("licence") = "GPL";
const char *POINTER SEC("license") = "GPL";
#endif

#ifdef STATIC_PROGRAM
static
#endif
	SEC("tc") __noinline int other(void *ctx)
{
	return counter;
}

SEC("xdp")
int entry(void *ctx)
{
#ifdef CALLS_PROGRAM
	return other(ctx) + 1;
#else
	return 0;
#endif
}
