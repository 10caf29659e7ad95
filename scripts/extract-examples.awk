# SPDX-License-Identifier: BSD-2-Clause
# Writes each code block of a Markdown page whose first line is a comment that names a file, such
# as "/* count.c */" or "# build.sh", to that file in the current folder.

/^```/ {
	at_start = inside = !inside
	file = ""
	next
}

at_start && /^(\/\*|#) [a-z_.]+\.[a-z]+( \*\/)?$/ {
	file = $2
}

{
	at_start = 0
}

file {
	print >file
}
