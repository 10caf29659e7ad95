# SPDX-License-Identifier: BSD-2-Clause
# Writes <bpf/bpf_helper_defs.h> from the table of the kernel's helpers.
#
#	awk -f scripts/helper-defs.awk libbpf/include/helpers.tsv

BEGIN {
	FS = "\t"
	# The kernel inlines these, so a call clobbers no register but r0.
	fastcall["bpf_get_smp_processor_id"] = 1
	# No helper names these, but programs pass them as a "void *" context.
	declare_structs("struct bpf_sk_lookup, struct sk_msg_md, struct xdp_md")
}

function declare_structs(text,    name)
{
	while (match(text, /struct [A-Za-z0-9_]+/)) {
		name = substr(text, RSTART, RLENGTH)
		text = substr(text, RSTART + RLENGTH)
		if (!(name in declared))
			structs = structs name ";\n"
		declared[name] = 1
	}
}

NR > 1 {
	number = $1
	name = $2
	returns = $3 ($3 ~ /\*$/ ? "" : " ")
	parameters = $4
	declare_structs(returns parameters)
	functions = functions sprintf("%s%s(%s) __attribute__((kernel_helper(%d)));\n",
				      returns, name, parameters, number)
	pointers = pointers sprintf("static %s%s(*const %s)(%s) = (%s(*)(%s))%d;\n",
				    name in fastcall ? "__bpf_fastcall " : "", returns, name,
				    parameters, returns, parameters, number)
}

END {
	print "/* SPDX-License-Identifier: BSD-2-Clause */"
	print "/*"
	print " * The kernel's helper functions; bpf-helpers(7) describes them. A call through one of"
	print " * these pointers compiles to a call of the helper with that number. Generated."
	print " */"
	print "#ifndef __BPF_HELPER_DEFS__"
	print "#define __BPF_HELPER_DEFS__\n"
	print structs
	print "#ifndef __bpf_fastcall"
	print "#if __has_attribute(bpf_fastcall)"
	print "#define __bpf_fastcall __attribute__((bpf_fastcall))"
	print "#else"
	print "#define __bpf_fastcall"
	print "#endif"
	print "#endif\n"
	print "/* Before version 14, GCC may keep such a pointer in a register, which it cannot call. */"
	print "#if __has_attribute(kernel_helper) && __GNUC__ < 14"
	print functions "#else"
	print pointers "#endif\n"
	print "#endif"
}
