/* SPDX-License-Identifier: BSD-2-Clause */
/* Error codes as names and as descriptions. */
#include "base/error_text.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>

#include <bpf/libbpf.h>

#include "base/diag.h"

#define LIBRARY_ERROR(name, description)                                                           \
	[LIBBPF_ERRNO__##name - __LIBBPF_ERRNO__START] = { "LIBBPF_ERRNO__" #name, description }

static const struct library_error {
	char name[ERROR_NAME_SIZE];
	char description[56];
} library_errors[] = {
	LIBRARY_ERROR(LIBELF, "The file cannot be read as ELF"),
	LIBRARY_ERROR(FORMAT, "Not a well-formed BPF object"),
	LIBRARY_ERROR(KVERSION, "The 'version' section is missing or malformed"),
	LIBRARY_ERROR(ENDIAN, "The object has the other byte order"),
	LIBRARY_ERROR(INTERNAL, "Internal error in the BPF library"),
	LIBRARY_ERROR(RELOC, "A reference cannot be relocated"),
	LIBRARY_ERROR(LOAD, "The kernel did not load the program"),
	LIBRARY_ERROR(VERIFY, "The kernel's verifier rejected the program"),
	LIBRARY_ERROR(PROG2BIG, "The program is too large"),
	LIBRARY_ERROR(KVER, "The program is for another kernel version"),
	LIBRARY_ERROR(PROGTYPE, "The kernel does not have this program type"),
	LIBRARY_ERROR(WRNGPID, "A netlink reply is for another process"),
	LIBRARY_ERROR(INVSEQ, "A netlink reply is out of sequence"),
	LIBRARY_ERROR(NLPARSE, "A netlink reply is malformed"),
};

static unsigned int magnitude(int code)
{
	return code < 0 ? -(unsigned int)code : (unsigned int)code;
}

static const struct library_error *library_error(unsigned int number)
{
	unsigned int index = number - __LIBBPF_ERRNO__START;

	return index < ARRAY_SIZE(library_errors) ? &library_errors[index] : NULL;
}

static const char *system_error_name(unsigned int number maybe_unused)
{
#if defined(__GLIBC__) && (__GLIBC__ > 2 || __GLIBC_MINOR__ >= 32)
	return strerrorname_np((int)number);
#else
	return NULL;
#endif
}

const char *error_name(int code, char buffer[ERROR_NAME_SIZE])
{
	unsigned int number = magnitude(code);
	const char *name = system_error_name(number);

	if (library_error(number))
		return library_error(number)->name;
	if (number == KERNEL_ENOTSUPP)
		return "ENOTSUPP";
	if (name)
		return name;
	snprintf(buffer, ERROR_NAME_SIZE, "error %u", number);
	return buffer;
}

int libbpf_strerror(int err, char *buf, size_t size)
{
	unsigned int number = magnitude(err);
	int saved = errno;

	if (!buf || !size)
		return with_errno(-EINVAL);
	if (number < __LIBBPF_ERRNO__START) {
		/* %m is the one form of strerror that is thread-safe in every C library. */
		errno = number == KERNEL_ENOTSUPP ? EOPNOTSUPP : (int)number;
		snprintf(buf, size, "%m");
		errno = saved;
		return 0;
	}
	if (!library_error(number)) {
		snprintf(buf, size, "Unknown libbpf error %u", number);
		return with_errno(-ENOENT);
	}
	if ((size_t)snprintf(buf, size, "%s", library_error(number)->description) >= size)
		return with_errno(-ERANGE);
	return 0;
}

long libbpf_get_error(const void *ptr)
{
	if (!is_null_or_error(ptr))
		return 0;
	if (ptr)
		errno = (int)-(long)ptr;
	return -errno;
}
