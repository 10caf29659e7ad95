/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * Writes the headers that a C file may need into the temporary directory. The library's BPF headers
 * are embedded in the command, so that it works without being installed.
 */
#include "compile/headers.h"

#include <sys/stat.h>

#include <bpf/btf.h>

#include "support/file.h"
#include "support/messages.h"
#include "support/text.h"

#define BPF_HEADERS(X)                                                                             \
	X(core_read, "bpf_core_read.h")                                                            \
	X(endian, "bpf_endian.h")                                                                  \
	X(helper_defs, "bpf_helper_defs.h")                                                        \
	X(helpers, "bpf_helpers.h")                                                                \
	X(tracing, "bpf_tracing.h")                                                                \
	X(usdt, "usdt.bpf.h")

#define EMBED(symbol, file)                                                                        \
	extern const char symbol##_text[] __attribute__((visibility("hidden")));                   \
	__asm__(".pushsection .rodata\n.balign 2\n.globl " #symbol "_text\n.hidden " #symbol       \
		"_text\n" #symbol "_text: .incbin \"" HEADER_FOLDER "/" file "\"\n"                \
		".byte 0\n.popsection");
#define ENTRY(symbol, file) { file, symbol##_text },

BPF_HEADERS(EMBED)

static const struct {
	const char *name, *text;
} headers[] = { BPF_HEADERS(ENTRY) };

int write_bpf_headers(const char *folder)
{
	auto_free char *bpf = format_text("%s/bpf", folder);

	if (mkdir(bpf, 0700))
		return fail("cannot create %s: %m", bpf);
	for (size_t i = 0; i < ARRAY_SIZE(headers); i++) {
		auto_free char *path = format_text("%s/%s", bpf, headers[i].name);

		if (write_file(path, headers[i].text, strlen(headers[i].text)))
			return fail("cannot write %s: %m", path);
	}
	return 0;
}

static void dump_types(const struct btf *btf, FILE *stream)
{
	struct btf_dump *dump = checked(btf_dump__new(btf, print_to_stream, stream, NULL));

	/*
	 * The attribute makes the loader relocate each field access for the kernel that it runs on.
	 */
	fputs("#ifndef __VMLINUX_H__\n#define __VMLINUX_H__\n#ifndef BPF_NO_PRESERVE_ACCESS_INDEX\n"
	      "#pragma clang attribute push(__attribute__((preserve_access_index)), apply_to = record)\n"
	      "#endif\n",
	      stream);
	for (__u32 id = 1; id < btf__type_cnt(btf); id++)
		btf_dump__dump_type(dump, id);
	fputs("#ifndef BPF_NO_PRESERVE_ACCESS_INDEX\n#pragma clang attribute pop\n#endif\n#endif\n",
	      stream);
	btf_dump__free(dump);
}

int write_vmlinux_header(const char *folder)
{
	auto_free char *path = format_text("%s/vmlinux.h", folder);
	struct btf *btf = btf__load_vmlinux_btf();
	FILE *stream = btf ? fopen(path, "we") : NULL;
	bool written = stream;

	if (stream) {
		dump_types(btf, stream);
		written = !(ferror(stream) | fclose(stream));
	}
	if (btf && !written)
		say_failure("cannot write %s: %m", path);
	btf__free(btf);
	return written ? 0 : -1;
}
