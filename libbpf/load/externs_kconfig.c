/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * Fills the .kconfig map with the values of __kconfig externs. A CONFIG_ value comes from the
 * caller's `kconfig` option or else from the kernel's configuration. A LINUX_ value is computed.
 */
#include <stdlib.h>

#include "base/bytes.h"
#include "base/log.h"
#include "base/text.h"
#include "kernel/version.h"
#include "load/externs.h"
#include "object/map_memory.h"

/* As in enum libbpf_tristate, where n and y are 0 and 1. */
enum { TRISTATE_MODULE = 2 };

struct options {
	struct load *load;
	uint8_t *values; /* the .kconfig map */
	struct name_table names; /* maps each CONFIG_ name to its extern's index */
	/* How many CONFIG_ externs have no value yet, and how many of those are not weak. */
	size_t unset, unset_strong;
};

static void options_free(struct options *options)
{
	name_table_free(&options->names);
}

/* Stores a number in the object's byte order, which for a light skeleton may not be the host's. */
static void store(const struct options *options, const struct extern_description *option,
		  uint64_t number)
{
	store_number(options->values + option->offset, option->size, number,
		     options->load->description->big_endian);
}

static bool fits(const struct extern_description *option, uint64_t number)
{
	unsigned int bits = option->value_type == KCONFIG_BOOL ? 1 : option->size * 8;

	if (bits == 64)
		return true;
	if (option->is_signed)
		number += UINT64_C(1) << (bits - 1);
	return number >> bits == 0;
}

static bool set_letter(const struct options *options, const struct extern_description *option,
		       char letter)
{
	if (option->value_type == KCONFIG_CHAR)
		store(options, option, letter);
	else if (option->value_type == KCONFIG_TRISTATE && letter == 'm')
		store(options, option, TRISTATE_MODULE);
	else if (option->value_type == KCONFIG_TRISTATE ||
		 (option->value_type == KCONFIG_BOOL && letter != 'm'))
		store(options, option, letter == 'y');
	else
		return false;
	return true;
}

static bool set_string(const struct options *options, const struct extern_description *option,
		       const char *quoted)
{
	size_t length = strlen(quoted);
	char *text = (char *)options->values + option->offset;

	if (option->value_type != KCONFIG_STRING || length < 2 || quoted[length - 1] != '"')
		return false;
	length -= 2;
	if (length >= option->size) {
		log_warn("extern '%s': its value is cut to %u characters, as it needs an "
			 "array of %zu",
			 option->name, option->size - 1, length + 1);
		length = option->size - 1;
	}
	memcpy(text, quoted + 1, length);
	text[length] = '\0';
	return true;
}

static bool set_number(const struct options *options, const struct extern_description *option,
		       const char *text)
{
	uint64_t number;
	char *end;

	if (option->value_type != KCONFIG_INTEGER && option->value_type != KCONFIG_CHAR)
		return false;
	errno = 0;
	number = strtoull(text, &end, 0);
	if (errno || *end || !fits(option, number))
		return false;
	store(options, option, number);
	return true;
}

static cold_path int explain_unsuitable(struct diag *diag, const struct extern_description *option,
					const char *value)
{
	static const char *const expectations[] = {
		[KCONFIG_BOOL] = "a bool takes y or n; enum libbpf_tristate takes m too",
		[KCONFIG_TRISTATE] = "enum libbpf_tristate takes y, m or n",
		[KCONFIG_CHAR] = "a char takes y, m, n or a number that fits",
		[KCONFIG_STRING] = "an array takes a string in double quotes",
	};

	diag_fail(diag, -EINVAL, "cannot give it the value %s", value);
	if (option->value_type == KCONFIG_INTEGER)
		diag_because(diag, "it takes a number that fits %u %s bits", option->size * 8,
			     option->is_signed ? "signed" : "unsigned");
	else
		diag_because(diag, "%s", expectations[option->value_type]);
	return diag_within(diag, "extern '%s'", option->name);
}

/* Takes one line of a configuration. Returns 1, which ends the walk, once no value is missing. */
static int visit_option(const char *name, const char *value, void *context)
{
	struct options *options = context;
	struct load *load = options->load;
	const uint32_t *index = name_table_find(&options->names, name);
	const struct extern_description *option;
	bool suits;

	if (!index || load->externs[*index].found)
		return 0;
	option = &load->description->externs.items[*index];
	if (*value == 'y' || *value == 'm' || *value == 'n')
		suits = set_letter(options, option, *value);
	else if (*value == '"')
		suits = set_string(options, option, value);
	else
		suits = set_number(options, option, value);
	if (!suits)
		return explain_unsuitable(load->diag, option, value);
	log_debug("extern '%s': resolved to %s", name, value);
	load->externs[*index].found = true;
	options->unset_strong -= !option->weak;
	return --options->unset == 0;
}

static int read_configuration(struct options *options)
{
	struct load *load = options->load;
	struct backend *backend = load->backend;
	int result = 0;

	if (options->unset && load->object->kconfig)
		result = config_for_each_in_text(load->object->kconfig, visit_option, options,
						 load->diag);
	if (options->unset && result >= 0)
		result = backend->operations->for_each_config(backend, visit_option, options,
							      load->diag);
	if (result >= 0)
		return 0;
	if (result == -ENOENT && !options->unset_strong) {
		log_warn(
			"%s, so the weak CONFIG_ externs read as 0, set or not; mount one of those, or pass the values in the `kconfig` option",
			diag_reason(load->diag).text);
		diag_clear(load->diag);
		return 0;
	}
	if (result == -ENOENT)
		diag_hint(load->diag, "pass the values in the `kconfig` option, or declare the "
				      "CONFIG_ externs __weak");
	return extern_failure(load->diag);
}

/*
 * Returns the value of a LINUX_ extern, or a failure. An unknown one that is weak reads as 0, since
 * a later release of the library may define it.
 */
static int64_t compute(struct load *load, const struct extern_description *option)
{
	if (text_equal(option->name, "LINUX_KERNEL_VERSION"))
		return (int64_t)kernel_version()
			       ?: diag_fail(load->diag, -EINVAL,
					    "cannot tell the kernel's version");
	if (text_equal(option->name, "LINUX_HAS_BPF_COOKIE"))
		return load_has(load, FEATURE_COOKIE);
	if (text_equal(option->name, "LINUX_HAS_SYSCALL_WRAPPER"))
		return load_has(load, FEATURE_SYSCALL_WRAPPER);
	if (option->weak && text_starts_with(option->name, "LINUX_"))
		return 0;
	return diag_fail(load->diag, -EINVAL,
			 "cannot resolve it: a __kconfig extern is a CONFIG_ option, "
			 "LINUX_KERNEL_VERSION, LINUX_HAS_BPF_COOKIE or LINUX_HAS_SYSCALL_WRAPPER");
}

static int set_computed(const struct options *options, const struct extern_description *option)
{
	struct load *load = options->load;
	int64_t value = compute(load, option);

	if (value < 0)
		return (int)value;
	if (option->value_type == KCONFIG_STRING || option->value_type == KCONFIG_TRISTATE)
		return diag_fail(load->diag, -EINVAL, "its type is unsuitable: it is a number");
	if (!fits(option, value))
		return diag_fail(load->diag, -ERANGE, "its type is too narrow: the value is %#x",
				 (unsigned int)value);
	store(options, option, value);
	log_debug("extern '%s': resolved to %#x", option->name, (unsigned int)value);
	extern_value_of(load, option)->found = true;
	return 0;
}

/* Computes a LINUX_ extern now, or notes a CONFIG_ extern for read_configuration(). */
static int take_up(struct options *options, const struct extern_description *option)
{
	struct load *load = options->load;

	if (!text_starts_with(option->name, "CONFIG_"))
		return set_computed(options, option)
			       ? diag_within(load->diag, "extern '%s'", option->name)
			       : 0;
	options->unset++;
	options->unset_strong += !option->weak;
	if (name_table_add(&options->names, option->name,
			   option - load->description->externs.items))
		return diag_no_memory(load->diag);
	return 0;
}

/* Finds the memory of the .kconfig map. Leaves `*values` alone if the object has no such map. */
static int find_values(struct load *load, uint8_t **values)
{
	object_for_each_map(map, load->object) {
		uint32_t size = map->description->definition.value_size;
		void *variables = NULL;
		int err;

		if (map_origin(map) != MAP_KCONFIG)
			continue;
		if (map->definition.value_size < size)
			return diag_fail(load->diag, -EINVAL,
					 "map '%s' was made too small: its externs take %u bytes",
					 map->name, size);
		err = map_variables(map, &variables, load->diag);
		*values = variables;
		return err;
	}
	return 0;
}

int resolve_options(struct load *load)
{
	scoped(options_free) struct options options = { .load = load };
	int err = find_values(load, &options.values);

	if (err || !options.values)
		return err;
	vector_for_each(item, &load->description->externs) {
		err = item->kind == EXTERN_KCONFIG ? take_up(&options, item) : 0;
		if (err)
			return err;
	}
	return read_configuration(&options);
}
