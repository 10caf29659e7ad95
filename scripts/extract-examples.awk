# SPDX-License-Identifier: BSD-2-Clause
# Writes each code block of a Markdown page whose opening fence names a file after the language, as
# "```c count.c" does, to that file in the current folder. Readers of the page do not see the name.

/^```/ {
	file = $2
	next
}

file {
	print >file
}
