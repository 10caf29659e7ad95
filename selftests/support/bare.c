/* SPDX-License-Identifier: BSD-2-Clause */
/* Programs and maps that are made without an object, and a process with fewer privileges. */
#include "support/bare.h"

#include <linux/capability.h>
#include <sys/resource.h>
#include <sys/syscall.h>

#include "harness/test.h"

int bare_program(enum bpf_prog_type type, const struct bpf_insn *insns, size_t count)
{
	char log[4096] = "";
	LIBBPF_OPTS(bpf_prog_load_opts, opts, .log_buf = log, .log_size = sizeof(log));
	int fd = bpf_prog_load(type, "bare", "GPL", insns, count, &opts);

	if (fd < 0)
		fail_test("cannot load a program: %m\n%s", log);
	return fd;
}

int bare_program_returning(enum bpf_prog_type type, int value)
{
	const struct bpf_insn insns[] = { insn_mov_imm(BPF_REG_0, value), insn_exit() };

	return bare_program(type, insns, 2);
}

int bare_map(enum bpf_map_type type, __u32 key_size, __u32 value_size, __u32 max_entries)
{
	int fd = bpf_map_create(type, "bare", key_size, value_size, max_entries, NULL);

	if (fd < 0)
		fail_test("cannot create a map: %m");
	return fd;
}

__u32 bare_run(int program_fd, int repeat)
{
	char packet[64] = "";
	LIBBPF_OPTS(bpf_test_run_opts, opts, .data_in = packet, .data_size_in = sizeof(packet),
		    .repeat = repeat);

	if (bpf_prog_test_run_opts(program_fd, &opts))
		fail_test("cannot run a program: %m");
	return opts.retval;
}

__u32 bare_program_id(int program_fd)
{
	struct bpf_prog_info info;
	__u32 size = sizeof(info);

	memset(&info, 0, sizeof(info));
	ck_assert_int_eq(bpf_prog_get_info_by_fd(program_fd, &info, &size), 0);
	return info.id;
}

void keep_capabilities(unsigned int kept)
{
	struct __user_cap_header_struct header = { .version = _LINUX_CAPABILITY_VERSION_3 };
	struct __user_cap_data_struct sets[_LINUX_CAPABILITY_U32S_3] = {};

	/* Before Linux 5.11, what earlier tests have not yet freed counts against this. */
	ck_assert_int_eq(
		setrlimit(RLIMIT_MEMLOCK, &(struct rlimit){ RLIM_INFINITY, RLIM_INFINITY }), 0);
	if (kept & KEEP_BPF)
		sets[CAP_TO_INDEX(CAP_BPF)].effective |= CAP_TO_MASK(CAP_BPF);
	if (kept & KEEP_PERFMON)
		sets[CAP_TO_INDEX(CAP_PERFMON)].effective |= CAP_TO_MASK(CAP_PERFMON);
	if (kept & KEEP_NET_ADMIN)
		sets[CAP_TO_INDEX(CAP_NET_ADMIN)].effective |= CAP_TO_MASK(CAP_NET_ADMIN);
	sets[0].permitted = sets[0].effective;
	sets[1].permitted = sets[1].effective;
	ck_assert_int_eq(syscall(SYS_capset, &header, sets), 0);
}

void pretend_kernel_release(const char *release)
{
	redirect_path("/proc/version_signature",
		      temp_text("version_signature", formatted("Ubuntu generic %s\n", release)));
}
