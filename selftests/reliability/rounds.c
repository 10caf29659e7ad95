/* SPDX-License-Identifier: BSD-2-Clause */
/* Rounds of open, load and close, which keep nothing from one to the next. */
#include "reliability/rounds.h"

#include <fcntl.h>
#include <sys/syscall.h>
#include <zlib.h>

#include "support/objects.h"
#include "support/recording.h"
#include "support/types.h"

struct played_round played_round_of(const char *name)
{
	struct btf *vmlinux = kept(btf__parse(fixture("load/played_vmlinux"), NULL));

	return (struct played_round){ fixture(name), .vmlinux = vmlinux };
}

/* Descriptors differ from round to round, and are left out. */
static uint32_t digest_of(const struct recording *recording)
{
	uLong digest = recording->btf ? btf__type_cnt(recording->btf) : 0;

	vector_for_each(map, &recording->maps) {
		uint32_t facts[] = { map->definition.type, map->definition.value_size,
				     map->options.btf_value_type_id, map->elements.count };

		digest = crc32(digest, (const void *)facts, sizeof(facts));
	}
	vector_for_each(program, &recording->programs)
		for (size_t i = 0; i < program->insn_count; i++) {
			struct bpf_insn insn = program->insns[i];

			if (insn.code == (BPF_LD | BPF_IMM | BPF_DW) && insn.src_reg &&
			    insn.src_reg != BPF_PSEUDO_BTF_ID)
				insn.imm = 0;
			digest = crc32(digest, (const void *)&insn, sizeof(insn));
		}
	return digest;
}

static int add_module(struct kernel_types *types, const struct played_round *round)
{
	struct btf *btf = btf__new_split(round->module, round->module_size, round->vmlinux);
	int err, fd;

	if (!btf)
		return -errno;
	fd = open("/dev/null", O_RDONLY | O_CLOEXEC);
	err = kernel_types_add_module(types, "played", btf, fd);
	if (err) {
		btf__free(btf);
		close(fd);
	}
	return err;
}

int play_round(struct played_round *round)
{
	struct recording recording = { .config = "CONFIG_HZ=250\nCONFIG_TEXT=\"text\"\n",
				       .kallsyms_path = round->kallsyms_path };
	struct bpf_object *object = bpf_object__open(round->path);
	int err;

	if (!object)
		return -errno;
	object_for_each_map(map, object)
		bpf_map__set_pin_path(map, NULL);
	err = recording_start(&recording, object);
	if (!err) {
		kernel_types_use(&recording.backend.types, round->vmlinux);
		err = round->module ? add_module(&recording.backend.types, round) : 0;
	}
	err = err ?: bpf_object__load(object);
	if (!err)
		round->digest = digest_of(&recording);
	bpf_object__close(object);
	recording_release(&recording);
	return err;
}

/* This is the test's own call, which no sweep makes fail. */
static uint32_t run_digits(const struct bpf_object *object)
{
	union bpf_attr attr = { .test.prog_fd = bpf_program__fd(program_in(object, "digits")) };

	ck_assert_int_eq(syscall(SYS_bpf, BPF_PROG_TEST_RUN, &attr, sizeof(attr)), 0);
	return attr.test.retval;
}

int real_round(const char *pin_root)
{
	static const char *path, *types;
	LIBBPF_OPTS(bpf_object_open_opts, options, .pin_root_path = pin_root,
		    .kconfig = "CONFIG_HZ=250");
	const struct bpf_map *map;
	struct bpf_object *object;
	int err;

	path = path ?: fixture("reliability/everything");
	options.btf_custom_path = types = types ?: fixture("load/played_vmlinux");
	object = bpf_object__open_file(path, &options);
	err = object ? bpf_object__load(object) : -errno;
	if (!err) {
		ck_assert_uint_eq(run_digits(object), 2502834);
		bpf_object__for_each_map(map, object)
			if (bpf_map__pin_path(map))
				ck_assert_int_eq(unlink(bpf_map__pin_path(map)), 0);
	}
	bpf_object__close(object);
	return err;
}
