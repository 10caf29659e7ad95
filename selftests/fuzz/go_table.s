# SPDX-License-Identifier: BSD-2-Clause
# A seed: the function table of Go 1.20, with a function and its wrapper. Real ones are too large.
	.text
code:	.zero 32

	.section .gopclntab, "aw"
table:	.long 0xfffffff1
	.byte 0, 0, 1, 8
	.quad 2, 0, code, names - table, 0, 0, 0, index - table
names:	.asciz "inner"
index:	.long 0, first - index, 16, second - index, 32
first:	.long 0, 0
	.zero 32
	.byte 0, 4, 0, 0
second:	.long 16, 0
	.zero 32
	.byte 21, 0, 0, 0

# The two fields by which a goroutine's type is known.
	.section .go.type, "aw"
	.quad goid, 0, 152, link, 0, 160
goid:	.ascii "\0\4goid"
link:	.ascii "\0\11schedlink"
