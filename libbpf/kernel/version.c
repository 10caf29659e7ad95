/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * Works out the running kernel's upstream version, and words the message for a feature that it
 * lacks.
 */
#include "kernel/version.h"

#include <ctype.h>
#include <stdarg.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/utsname.h>

#include "base/file.h"

/* Reads "MAJOR.MINOR.PATCH" from the start of the text. Returns 0 if it is not there. */
static uint32_t parse_version(const char *text)
{
	unsigned long parts[3];
	char *end;

	for (size_t i = 0; i < ARRAY_SIZE(parts); i++) {
		if (!isdigit((unsigned char)*text))
			return 0;
		parts[i] = strtoul(text, &end, 10);
		if (i + 1 < ARRAY_SIZE(parts) && *end != '.')
			return 0;
		text = end + 1;
	}
	return KERNEL_RELEASE(parts[0], parts[1], parts[2]);
}

static const char *next_field(const char *text)
{
	text += strcspn(text, " ");
	return text + strspn(text, " ");
}

uint32_t kernel_version_from(const char *signature, const char *version, const char *release)
{
	const char *debian = strstr(version, "Debian ");
	uint32_t found = signature ? parse_version(next_field(next_field(signature))) : 0;

	if (!found && debian)
		found = parse_version(next_field(debian));
	return found ?: parse_version(release);
}

uint32_t kernel_version(void)
{
	static atomic_uint remembered;
	uint32_t version = atomic_load_explicit(&remembered, memory_order_relaxed);
	struct utsname system;
	char signature[256];
	ssize_t length;

	if (version || uname(&system))
		return version;
	length = file_read_text("/proc/version_signature", signature, sizeof(signature));
	version =
		kernel_version_from(length > 0 ? signature : NULL, system.version, system.release);
	if (length >= 0 || !is_shortage((int)length))
		atomic_store_explicit(&remembered, version, memory_order_relaxed);
	return version;
}

int diag_kernel_lacks(struct diag *diag, uint32_t since, const char *what, ...)
{
	uint32_t running = kernel_version();
	char subject[256];
	va_list arguments;

	va_start(arguments, what);
	vsnprintf(subject, sizeof(subject), what, arguments);
	va_end(arguments);

	diag_because(diag, "this kernel (%u.%u) %s %s", running >> 16, running >> 8 & 0xff,
		     since && running >= since ? "was built without" : "lacks", subject);
	if (!since)
		return diag_negative(diag->code);
	return diag_negative(diag_append(diag, ", ", "which came with Linux %u.%u", since >> 16,
					 since >> 8 & 0xff));
}
