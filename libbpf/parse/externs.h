/* SPDX-License-Identifier: BSD-2-Clause */
/* An extern: a name that the object leaves for the running kernel to supply. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

enum extern_kind {
	EXTERN_KCONFIG, /* a value in the .kconfig map */
	EXTERN_ADDRESS, /* a ksym without a type */
	EXTERN_VARIABLE, /* a ksym with one */
	EXTERN_FUNCTION, /* a kfunc */
};

/* The type of a __kconfig extern, which decides the values that it can take. */
enum kconfig_type {
	KCONFIG_BOOL, /* y or n */
	KCONFIG_TRISTATE, /* y, m or n */
	KCONFIG_CHAR, /* any of those letters, or a number */
	KCONFIG_INTEGER,
	KCONFIG_STRING,
};

struct extern_description {
	const char *name;
	enum extern_kind kind;
	bool weak;
	uint32_t type_id; /* as declared: the variable's type, or the function's prototype */

	/* For EXTERN_KCONFIG. */
	enum kconfig_type value_type;
	bool is_signed;
	uint32_t offset, size; /* in the .kconfig map */
};
