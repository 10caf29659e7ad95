/* SPDX-License-Identifier: BSD-2-Clause */
/* Tells about the kernel that a test runs on, and adjusts the test's process. */
#include <dirent.h>
#include <linux/capability.h>
#include <sched.h>
#include <sys/prctl.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/utsname.h>

#include "harness/runner.h"
#include "harness/test.h"

static const char *kernel_release(void)
{
	struct utsname system;

	ck_assert_int_eq(uname(&system), 0);
	return formatted("%s", system.release);
}

bool kernel_at_least(int major, int minor)
{
	return strverscmp(kernel_release(), formatted("%d.%d", major, minor)) >= 0;
}

const char *this_kernel(void)
{
	char *rest;
	long major = strtol(kernel_release(), &rest, 10);

	return formatted("this kernel (%ld.%ld)", major, strtol(rest + 1, NULL, 10));
}

bool kernel_has_option(const char *option)
{
	return strstr(contents_of(formatted("/boot/config-%s", kernel_release()), NULL),
		      formatted("\nCONFIG_%s=", option)) != NULL;
}

bool is_emulated(void)
{
	return getenv("TEST_EMULATOR") != NULL;
}

void move_to_cpu(int cpu)
{
	cpu_set_t only;

	CPU_ZERO(&only);
	CPU_SET(cpu, &only);
	ck_assert_int_eq(sched_setaffinity(0, sizeof(only), &only), 0);
}

int open_descriptors(void)
{
	DIR *folder = opendir("/proc/self/fd");
	const struct dirent *entry;
	int count = 0;

	if (!folder)
		fail_test("cannot list the open descriptors: %m");
	while ((entry = readdir(folder)))
		count += entry->d_name[0] != '.';
	closedir(folder);
	return count - 1; /* One is the folder's own. */
}

/* Root needs a capability to enter another user's checkout, as it must after `sudo make test`. */
static uint32_t capabilities_to_keep(void)
{
	struct stat checkout;

	if (geteuid() == 0 && stat(test_run.source_folder, &checkout) == 0 && checkout.st_uid != 0)
		return 1U << CAP_DAC_OVERRIDE;
	return 0;
}

void drop_capabilities(void)
{
	struct __user_cap_header_struct header = { .version = _LINUX_CAPABILITY_VERSION_3 };
	struct __user_cap_data_struct sets[_LINUX_CAPABILITY_U32S_3] = {};

	sets[0].effective = sets[0].permitted = capabilities_to_keep();
	if (syscall(SYS_capset, &header, sets))
		fail_test("cannot drop capabilities: %m");
	/* Root would otherwise get them all back at its next execve(). */
	if (prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0))
		fail_test("cannot give up new privileges: %m");
}

/*
 * Works around a fault in ASan. If the thread-local data of a library that was opened with dlopen()
 * happens to lie 16 bytes into a page, ASan mistakes the bytes before it for its bounds, and the
 * leak check then crashes. The fuzzers link this file too.
 */
__attribute__((visibility("default"))) const char *__asan_default_options(void);
const char *__asan_default_options(void)
{
	return "intercept_tls_get_addr=0";
}
