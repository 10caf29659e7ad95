/* SPDX-License-Identifier: BSD-2-Clause */
/* The debug log has a line for each step of a load. */
#include <bpf/btf.h>

#include "load/played_kernel.h"

TEST(test_the_log_follows_an_object_from_its_file_to_its_programs)
{
	struct played_kernel kernel = play_kernel_for("load/co_re", NULL);

	enable_only(kernel.object, "tgid_offset");
	ck_assert_int_eq(bpf_object__load(kernel.object), 0);
	assert_logged("co_re.bpf.o': opened; programs 8, maps 0, externs 0, CO-RE relocations ");
	assert_logged("libbpf: function 'tgid_offset': instruction 0: CO-RE <byte_off> of tgid in "
		      "task_struct___mine resolved to 28 (compiled as 0)\n");
	assert_logged(
		"libbpf: object 'co_re': its BTF is loaded\n"
		"libbpf: prog 'tgid_offset': loaded; type raw_tracepoint, section 'raw_tp', 2 instructions\n"
		"libbpf: prog 'in_subprogram': not loaded, as autoload is off\n");
	assert_text(logged_notices(), "");
}

TEST(test_the_log_has_each_option_and_map)
{
	LIBBPF_OPTS(bpf_object_open_opts, options, .kconfig = "CONFIG_INT=250", .object_name = "o");
	struct bpf_object *object = opened_fixture("load/kconfig", &options);

	record_loading(object)->config = "";
	ck_assert_int_eq(bpf_object__load(object), 0);
	assert_logged("extern 'CONFIG_INT': resolved to 250\n");
	assert_logged("extern 'LINUX_HAS_BPF_COOKIE': resolved to 0x1\n");
	assert_logged("extern 'CONFIG_PORT': not found, and weak, so it reads as 0\n");
	assert_logged("map 'o.kconfig': created; type array, key 4 bytes, value ");
}
