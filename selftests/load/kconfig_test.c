/* SPDX-License-Identifier: BSD-2-Clause */
/* The values that __kconfig externs get. */
#include "load/played_kernel.h"

/* The .kconfig map of progs/kconfig.bpf.c. */
struct options {
	uint64_t wide;
	uint32_t driver;
	int32_t integer;
	uint16_t port;
	bool flag;
	char letter;
	bool has_cookie, has_wrapper, of_the_future;
	char text[5];
};

static struct recording *recording;

static struct bpf_object *configured(const char *name, const char *option, const char *kernel)
{
	LIBBPF_OPTS(bpf_object_open_opts, options, .kconfig = option, .object_name = "o");
	struct bpf_object *object = opened_fixture(name, &options);

	recording = record_loading(object);
	recording->config = kernel;
	recording->lacks[FEATURE_SYSCALL_WRAPPER] = true;
	return object;
}

static struct options values_for(const char *option, const char *kernel)
{
	struct options values = {};

	ck_assert_int_eq(bpf_object__load(configured("load/kconfig", option, kernel)), 0);
	memcpy(&values, recorded_map(recording, "o.kconfig")->elements.items[0].value,
	       FIELD_END(struct options, text));
	return values;
}

TEST(test_options_of_each_type_get_their_values)
{
	struct options values =
		values_for(NULL, "CONFIG_WIDE=0xffffffffffffffff\nCONFIG_DRIVER=m\n"
				 "CONFIG_INT=-2147483648\nCONFIG_PORT=0177777\n"
				 "CONFIG_BOOL=y\nCONFIG_CHAR=m\nCONFIG_TEXT=\"abcd\"");

	ck_assert_uint_eq(values.wide, UINT64_MAX);
	ck_assert_uint_eq(values.driver, 2);
	ck_assert_int_eq(values.integer, INT32_MIN);
	ck_assert_uint_eq(values.port, UINT16_MAX);
	ck_assert(values.flag && values.letter == 'm');
	assert_text(values.text, "abcd");
	ck_assert(values.has_cookie && !values.has_wrapper && !values.of_the_future);
	assert_no_warning();
}

TEST(test_the_first_value_wins_and_the_caller_s_come_first)
{
	struct options values = values_for("CONFIG_INT=1\nCONFIG_INT=2",
					   "CONFIG_INT=3\nCONFIG_PORT=4\nCONFIG_PORT=5\n");

	ck_assert_int_eq(values.integer, 1);
	ck_assert_uint_eq(values.port, 4);
}

TEST(test_a_long_string_is_cut_with_a_warning)
{
	struct options values = values_for("CONFIG_TEXT=\"abcde\"", "");

	assert_text(values.text, "abcd");
	assert_warning("CONFIG_TEXT", "an array of 6");
}

TEST(test_a_value_must_suit_the_declared_type)
{
	static const char *const refusals[][2] = {
		{ "CONFIG_BOOL=m", "libbpf_tristate" },
		{ "CONFIG_BOOL=1", "y or n" },
		{ "CONFIG_DRIVER=1", "y, m or n" },
		{ "CONFIG_CHAR=128", "a number that fits" },
		{ "CONFIG_INT=2147483648", "32 signed bits" },
		{ "CONFIG_INT=12ab", "a number" },
		{ "CONFIG_INT=y", "a number" },
		{ "CONFIG_PORT=-1", "16 unsigned bits" },
		{ "CONFIG_WIDE=0x10000000000000000", "64 unsigned bits" },
		{ "CONFIG_WIDE=\"1\"", "a number" },
		{ "CONFIG_TEXT=\"", "double quotes" },
		{ "CONFIG_TEXT=", "no value" },
	};

	for (size_t i = 0; i < ARRAY_SIZE(refusals); i++) {
		assert_fails(bpf_object__load(configured("load/kconfig", refusals[i][0], "")),
			     EINVAL);
		assert_warning("CONFIG_", refusals[i][1]);
	}
}

TEST(test_only_a_strong_option_needs_the_kernel_s_configuration)
{
	ck_assert_int_eq(values_for(NULL, NULL).integer, 0);
	assert_warning("read as 0, set or not", "`kconfig` option");
	ck_assert_int_eq(bpf_object__load(configured("load/kconfig.strong", "CONFIG_HZ=1", NULL)),
			 0);
	assert_warning("read as 0, set or not");
	assert_fails(bpf_object__load(configured("load/kconfig.strong", NULL, NULL)), EINVAL);
	assert_warning("`kconfig` option", "__weak");
}

TEST(test_a_strong_option_that_is_not_set_is_named_with_the_nearest)
{
	assert_fails(bpf_object__load(configured("load/kconfig.strong", NULL,
						 "# CONFIG_HZ is not set\nCONFIG_HZ_=y\n")),
		     ESRCH);
	assert_warning("extern 'CONFIG_HZ'", "__weak", "did you mean 'CONFIG_HZ_'?");
}

TEST(test_a_computed_value_must_be_known_and_fit)
{
	assert_fails(bpf_object__load(configured("load/kconfig.unknown", NULL, "")), EINVAL);
	assert_warning("extern 'LINUX_FLAVOUR'", "LINUX_KERNEL_VERSION");
	assert_fails(bpf_object__load(configured("load/kconfig.narrow", NULL, "")), ERANGE);
	assert_warning("extern 'LINUX_KERNEL_VERSION'", "too narrow");
}

TEST(test_the_map_of_options_cannot_be_made_too_small_for_them)
{
	struct bpf_object *object = configured("load/kconfig", NULL, "");

	ck_assert_int_eq(bpf_map__set_value_size(map_in(object, ".kconfig"), 8), 0);
	clear_log();
	assert_fails(bpf_object__load(object), EINVAL);
	assert_warning("map 'o.kconfig'", "take 28 bytes");
}

KERNEL_TEST(test_a_program_reads_the_running_kernel_s_options)
{
	const char *hz = shell("sed -n 's/^CONFIG_HZ=//p' /boot/config-$(uname -r)");

	/* The kernel has system call wrappers, and may have cookies. */
	ck_assert_int_eq(result_of(loaded_fixture("load/kconfig.strong"), "sum"),
			 strtol(hz, NULL, 10) + 1 + kernel_at_least(5, 15));
}
