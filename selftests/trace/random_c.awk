# SPDX-License-Identifier: BSD-2-Clause
# Writes a C program of seeded random expressions over the parameters of mix() in targets/asked.c.
# Given those as arguments, the program prints each one's value, size and text. With -fwrapv, C
# defines them all. Operands are often left without parentheses, so that precedence is tested too.

function pick(count) {
	seed = (seed * 16807) % 2147483647
	return seed % count
}

function any(list,    items) {
	return items[1 + pick(split(list, items, ","))]
}

function expression(depth,    left, right, form) {
	if (!depth)
		return any("a,b,c,d,e,f,a,c,e,3,7u,0x80000000,2147483648,'z',5L,017,0xffffffffffffffff")
	left = expression(depth - 1)
	right = expression(pick(depth))
	form = pick(9)
	if (form == 0)
		return any("-,~,!,+,sizeof,(signed char),(unsigned char),(short),(unsigned short)," \
			   "(int),(unsigned),(long),(unsigned long),(_Bool)") " (" left ")"
	if (form == 1)
		return "((" left ") " any("/,%") " ((" right ") % 9 * 4 + 2))"
	if (form == 2)
		return "((" left ") " any("<<,>>") " ((" right ") & 15))"
	if (form == 3)
		return "(" right " ? " left " : " expression(0) ")"
	if (form <= 5)
		return left " " any("+,-,*,&,|,^") " " right
	return "(" left " " any("+,-,*,^,<,<=,>,>=,==,!=,&&,||") " " right ")"
}

BEGIN {
	seed = 1
	print "#include <stdio.h>\n#include <stdlib.h>"
	print "#define SHOW(x) printf(\"%016lx %zu %s\\n\", (long)(x), sizeof(+(x)), #x);"
	print "#define GIVEN(n) strtoul(argv[n], NULL, 0)\nint main(int argc, char **argv) {"
	print "signed char a = GIVEN(1); unsigned short b = GIVEN(2); int c = GIVEN(3);"
	print "unsigned int d = GIVEN(4); long e = GIVEN(5); unsigned long f = GIVEN(6);"
	for (i = 0; i < 200; i++)
		print "SHOW(" expression(1 + i % 5) ")"
	print "}"
}
