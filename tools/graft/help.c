/* SPDX-License-Identifier: BSD-2-Clause */
/* The tables of verbs and options, which the parser reads too, and the --help made from them. */
#include "help.h"

#include "support/text.h"

enum {
	TRACE = 1 << VERB_TRACE,
	RUN = 1 << VERB_RUN,
	SITES = 1 << VERB_SITES,
	SHOW = 1 << VERB_SHOW,
	CHECK = 1 << VERB_CHECK,
	ANY = (1 << VERB_COUNT) - 1,
};

/* clang-format off */
const struct flag flags[FLAG_TOTAL] = {
	[FLAG_ALL] = { "--all", 'a', TRACE | RUN, NULL,
		"trace the whole system, not only COMMAND and its children" },
	[FLAG_PID] = { "--pid", 'p', TRACE | RUN, "PID",
		"follow a running process, and end with it" },
	[FLAG_DURATION] = { "--duration", 'd', TRACE | RUN, "SECONDS",
		"stop after this long" },
	[FLAG_COUNT] = { "--count", 'c', TRACE, NULL,
		"count the hits of each point instead of printing them" },
	[FLAG_INTERVAL] = { "--interval", 'i', TRACE, "SECONDS",
		"print and reset the totals this often" },
	[FLAG_TOP] = { "--top", 0, TRACE, "N",
		"print only the N largest totals of each query" },
	[FLAG_TABLE_SIZE] = { "--table-size", 0, TRACE | RUN, "N",
		"how many keys a query's totals can have (16384)" },
	[FLAG_STACKS] = { "--stacks", 'g', TRACE | RUN, NULL,
		"add kernel and user call chains" },
	[FLAG_LINES] = { "--lines", 0, TRACE | RUN, NULL,
		"give user frames their file and line" },
	[FLAG_FOLDED] = { "--folded", 0, TRACE | RUN, NULL,
		"print only the call chains, for flame graph tools" },
	[FLAG_FLAME] = { "--flame", 0, TRACE | RUN, "FILE.svg",
		"draw the call chains as a flame graph" },
	[FLAG_SET] = { "--set", 0, RUN | CHECK, "NAME=VALUE",
		"set GLOBAL, maps.MAP.value[KEY] or maps.MAP.event" },
	[FLAG_HIST] = { "--hist", 0, RUN, "MAP[:log2]",
		"print this map as a histogram" },
	[FLAG_RECORD] = { "--record", 0, RUN, "MAP=TYPE",
		"decode this buffer's records as that type" },
	[FLAG_IFACE] = { "--iface", 0, RUN, "NAME",
		"attach XDP and TC programs to this interface" },
	[FLAG_XDP_MODE] = { "--xdp-mode", 0, RUN, "MODE",
		"generic or native; by default native if the driver has it" },
	[FLAG_PROBE_API] = { "--probe-api", 0, TRACE | RUN, "API",
		"attach through pmu or tracefs; by default the fastest" },
	[FLAG_BUFFER] = { "--buffer", 0, TRACE | RUN, "MIB",
		"the size of the kernel's buffers for events" },
	[FLAG_OFFLINE] = { "--offline", 0, SITES, NULL,
		"use the vmlinux= file, not the running kernel" },
	[FLAG_KERNEL] = { "--kernel", 0, CHECK, "BTF...",
		"check against these kernels; needs no privileges" },
	[FLAG_MIN_BTF] = { "--min-btf", 0, CHECK, "DIRECTORY",
		"write the types that the objects need, for each kernel" },
	[FLAG_CLANG_PATH] = { "--clang-path", 0, RUN | SHOW | CHECK, "PATH",
		"the compiler; else $CLANG, the config's, or the newest on PATH" },
	[FLAG_CLANG_OPT] = { "--clang-opt", 0, RUN | SHOW | CHECK, "ARGUMENT",
		"one more argument for the compiler; may be repeated" },
	[FLAG_JSON] = { "--json", 0, ANY, NULL,
		"print one JSON object per line" },
	[FLAG_VERBOSE] = { "--verbose", 'v', ANY, NULL,
		"show the library's and the verifier's logs" },
	[FLAG_HELP] = { "--help", 'h', ANY, NULL,
		"print this help" },
};

#define SPECIFICATION_SYNTAX                                                                       \
	"SPEC is [SETTING;]... [EVENT=]WHERE [VALUE]... [if EXPRESSION]\n"                         \
	"     or [SETTING;]... [EVENT=]WHERE TOTAL... [by VALUE...] [if EXPRESSION]\n"             \
	"  WHERE    POINT[,POINT]..., or the span POINT[KEY,...] => POINT[KEY,...],\n"             \
	"           each side of which may be such a list too\n"                                   \
	"  POINT    FUNCTION (with * and ?), FUNCTION%return, FUNCTION+OFFSET,\n"                  \
	"           FUNCTION:LINE, FUNCTION@FILE, FILE:LINE, GROUP:TRACEPOINT,\n"                  \
	"           PROVIDER:USDT, profile:99hz or profile:EVENT/PERIOD\n"                         \
	"  VALUE    [NAME=]VARIABLE[->FIELD|.FIELD|[INDEX]]...[:TYPE], (EXPRESSION) in C,\n"       \
	"           %REGISTER, $params, $retval, $latency, $start(EXPRESSION), $1,\n"              \
	"           $pid, $tid, $ppid, $uid, $comm, $cpu, $cgroup, $task, $function,\n"            \
	"           $caller, $kstack or $ustack\n"                                                 \
	"  TOTAL    [NAME=]count(), sum(E), min(E), max(E), avg(E), hist(E)\n"                     \
	"           or hist(E, FROM, TO, STEP)\n"                                                  \
	"  TYPE     u8..u64, s8..s64, x8..x64, string, ustring for user memory,\n"                 \
	"           ustrings, errno, signal, syscall, symbol or bytes(N)\n"                        \
	"  SETTING  exec=PATH, pid=PID, module=NAME, inlines=no, vmlinux=PATH\n"                   \
	"           or unfinished=yes\n\n"

const struct verb_text verbs[VERB_COUNT] = {
	[VERB_TRACE] = { "trace", "SPEC... [-- COMMAND...]",
		"answer a query: print each hit of a probe, or totals of them",
		SPECIFICATION_SYNTAX
		"Examples:\n"
		"  graft trace 'do_sys_openat2 filename:ustring' -- cat /etc/hostname\n"
		"  graft trace 'exec=libc.so.6;write' -- echo hi\n"
		"  graft trace -g 'vfs_write%return $retval' -p 1234\n"
		"  graft trace sock:inet_sock_set_state -a\n"
		"  graft trace --count 'tcp_*' -d 10\n"
		"  graft trace 'vfs_read%return hist($latency) if $retval > 0'\n"
		"  graft trace -i 1 --top 10 'raw_syscalls:sys_enter count() by $comm'\n"
		"  graft trace --flame cpu.svg 'profile:99hz count() by $ustack $kstack'\n" },
	[VERB_RUN] = { "run", "FILE [-- COMMAND...]",
		"load a BPF object or C file, attach it, and print what it emits",
		"Examples:\n"
		"  graft run -a -g ssl.bpf.c\n"
		"  graft run sizes.bpf.o --set minimum=512 --hist sizes:log2 -- make\n"
		"  graft run filter.bpf.o --set 'maps.ports.value[443]=1' --iface eth0\n"
		"  graft run cost.bpf.c --set maps.counters.event=cycles -d 5\n" },
	[VERB_LIST] = { "list", "[PATTERN]...",
		"list what can be probed, with parameters and fields",
		"PATTERN is a function or a tracepoint, with * and ?. After exec=PATH; it is a\n"
		"function or a USDT of that program, and after module=NAME; of that module.\n\n"
		"Examples:\n"
		"  graft list 'vfs_*'\n"
		"  graft list 'sched:*'\n"
		"  graft list 'exec=./server;*:*'\n" },
	[VERB_SITES] = { "sites", "SPEC...",
		"show where a probe would be attached, and how it fetches values",
		SPECIFICATION_SYNTAX
		"Examples:\n"
		"  graft sites 'vfs_llseek offset whence'\n"
		"  graft sites --json 'exec=./server;parse_* $params'\n" },
	[VERB_SHOW] = { "show", "FILE",
		"show an object's programs, maps and globals; needs no privileges",
		"Examples:\n"
		"  graft show filter.bpf.o\n"
		"  graft show --json filter.bpf.c\n" },
	[VERB_CHECK] = { "check", "FILE...",
		"say why the verifier rejects a program, or which kernels load it",
		"BTF is a raw file, an ELF file such as vmlinux, or a directory of those.\n"
		"VMLINUX,MODULE,... adds the BTF of modules.\n\n"
		"Examples:\n"
		"  graft check filter.bpf.c\n"
		"  graft check *.bpf.o --kernel 5.10.btf 6.1.btf\n"
		"  graft check tool.bpf.o --kernel kernels/ --min-btf small/\n" },
};
/* clang-format on */

void print_overview(FILE *stream)
{
	fputs("Usage: graft VERB [OPTION]... OPERAND... [-- COMMAND...]\n"
	      "       graft --help | --version\n\n",
	      stream);
	for (size_t i = 0; i < ARRAY_SIZE(verbs); i++)
		fprintf(stream, "  %-7s%s\n", verbs[i].name, verbs[i].summary);
	fputs("\nExamples:\n"
	      "  graft trace 'do_sys_openat2 filename:ustring' -- cat /etc/hostname\n"
	      "  graft trace 'vfs_read%return hist($latency) by $comm'\n"
	      "  graft run -a -g ssl.bpf.c\n"
	      "  graft list 'vfs_*'\n"
	      "  graft sites 'vfs_llseek offset whence'\n"
	      "  graft show filter.bpf.o\n"
	      "  graft check filter.bpf.c\n"
	      "\n'graft VERB --help' lists a verb's options, and 'man graft' has the rest.\n",
	      stream);
}

void print_verb_help(enum verb verb)
{
	printf("Usage: graft %s [OPTION]... %s\n  %s\n\n", verbs[verb].name, verbs[verb].operands,
	       verbs[verb].summary);
	for (const struct flag *flag = flags; flag < flags + FLAG_TOTAL; flag++) {
		auto_free char *form = format_text("%s %s", flag->name, flag->value ?: "");
		char letter[] = { '-', flag->letter, ',', '\0' };

		if (flag->verbs & 1U << verb)
			printf("  %-3s %-21s%s\n", flag->letter ? letter : "", form, flag->meaning);
	}
	printf("\n%s", verbs[verb].details);
}
