/* SPDX-License-Identifier: BSD-2-Clause */
/* Streaming the kernel's configuration. */
#include <sys/utsname.h>
#include <zlib.h>

#include "harness/test.h"
#include "kernel/config.h"

enum { MANY = 5000 };

static int record_option(const char *name, const char *value, void *context)
{
	const char **seen = context;

	*seen = formatted("%s%s is %s;", *seen, name, value);
	return strcmp(name, "CONFIG_STOP") == 0;
}

static int count_in_order(const char *name, const char *value, void *context)
{
	int *count = context;

	ck_assert_int_eq(strtol(name + strlen("CONFIG_"), NULL, 10), *count);
	ck_assert_int_eq(strtol(value, NULL, 10), -*count);
	++*count;
	return 0;
}

static const char *many_options_compressed(void)
{
	gzFile file = gzopen(temp_path("config.gz"), "w");

	ck_assert_ptr_nonnull(file);
	for (int i = 0; i < MANY; i++)
		gzprintf(file, "%sCONFIG_%d=%d", i ? "\n" : "", i, -i);
	ck_assert_int_eq(gzclose(file), Z_OK);
	return temp_path("config.gz");
}

static const char *boot_config(void)
{
	struct utsname system;

	ck_assert_int_eq(uname(&system), 0);
	return formatted("/boot/config-%s", system.release);
}

TEST(test_only_lines_that_set_an_option_count)
{
	const char *text = "# CONFIG_A is not set\n\nCONFIG_B=y\n CONFIG_C=y\nCONFIG_D=\"a=b\"";
	const char *seen = "";
	DIAG(diag);

	ck_assert_int_eq(config_for_each_in_text(text, record_option, &seen, &diag), 0);
	assert_text(seen, "CONFIG_B is y;CONFIG_D is \"a=b\";");
}

TEST(test_an_option_without_a_value_is_refused_unless_the_walk_has_ended)
{
	const char *seen = "";
	DIAG(diag);

	ck_assert_int_eq(config_for_each_in_text("CONFIG_A=\n", record_option, &seen, &diag),
			 -EINVAL);
	assert_contains(text_of(&diag), "CONFIG_A");
	ck_assert_int_eq(config_for_each_in_text("CONFIG_A", record_option, &seen, &diag), -EINVAL);
	ck_assert_int_eq(
		config_for_each_in_text("CONFIG_STOP=y\nCONFIG_A", record_option, &seen, &diag), 1);
}

TEST(test_the_boot_folder_comes_before_the_kernel_s_own_copy_and_the_modules)
{
	const char *seen = "";
	int count = 0;
	DIAG(diag);

	redirect_path(boot_config(), temp_path("boot"));
	redirect_path("/proc/config.gz", temp_path("config.gz"));
	redirect_path(formatted("/lib/modules/%s", strchr(boot_config(), '-') + 1), temp_folder());
	ck_assert_int_eq(kernel_config_for_each(record_option, &seen, &diag), -ENOENT);
	assert_contains(text_of(&diag), boot_config());

	temp_text("config", "CONFIG_HZ=100\n");
	ck_assert_int_eq(kernel_config_for_each(record_option, &seen, &diag), 0);

	many_options_compressed();
	ck_assert_int_eq(kernel_config_for_each(count_in_order, &count, &diag), 0);
	ck_assert_int_eq(count, MANY);

	temp_text("boot", "CONFIG_HZ=250\n");
	ck_assert_int_eq(kernel_config_for_each(record_option, &seen, &diag), 0);
	assert_text(seen, "CONFIG_HZ is 100;CONFIG_HZ is 250;");
}

TEST(test_a_shortage_does_not_select_the_other_configuration)
{
	const char *seen = "";
	DIAG(diag);

	fail_nth_call("open", 1, EMFILE);
	ck_assert_int_eq(kernel_config_for_each(record_option, &seen, &diag), -EMFILE);
}

static int walk_of(const char *path, struct diag *diag)
{
	int count = 0;

	stop_intercepting();
	redirect_path(boot_config(), path);
	return kernel_config_for_each(count_in_order, &count, diag);
}

TEST(test_a_damaged_configuration_is_refused)
{
	const char *path = many_options_compressed();
	DIAG(diag);

	ck_assert_int_eq(truncate(path, 1000), 0);
	ck_assert_int_eq(walk_of(path, &diag), -EINVAL);
	assert_contains(text_of(&diag), "damaged");
	ck_assert_int_eq(walk_of("/dev/zero", &diag), -EINVAL);
	assert_contains(text_of(&diag), "a line is too long");
	ck_assert_int_eq(walk_of(temp_folder(), &diag), -EISDIR);
}
