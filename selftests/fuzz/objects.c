/* SPDX-License-Identifier: BSD-2-Clause */
/* Targets that take whole objects: opening and loading, the values of externs, and linking. */
#include <bpf/btf.h>
#include <bpf/libbpf.h>
#include <sys/mman.h>

#include "base/file.h"
#include "fuzz/fuzz.h"
#include "support/recording.h"

struct image {
	void *data;
	size_t size;
};

static void read_once(struct image *image, const char *fixture)
{
	if (!image->data)
		require(file_read(fuzz_fixture(fixture), SIZE_MAX / 2, &image->data,
				  &image->size) == 0);
}

static struct btf *played_vmlinux(void)
{
	static struct btf *btf;

	btf = btf ?: btf__parse(fuzz_fixture("load/played_vmlinux"), NULL);
	require(btf);
	return btf;
}

/* Pins and probes would take the input's names to this machine's files. */
static void confine(struct bpf_object *object)
{
	vector_for_each(program, &object->programs)
		if (program->claim)
			bpf_program__set_autoload(program, false);
	object_for_each_map(map, object)
		require(bpf_map__set_pin_path(map, NULL) == 0);
}

/* Loads and closes. The kernel lacks the features whose bits are set. */
static void load(struct bpf_object *object, uint64_t lacking, const char *config)
{
	struct recording recording = { .config = config };

	for (int i = 0; i < FEATURE_COUNT; i++)
		recording.lacks[i] = lacking >> i % 64 & 1;
	confine(object);
	require(recording_start(&recording, object) == 0);
	kernel_types_use(&recording.backend.types, played_vmlinux());
	if (bpf_object__prepare(object) == 0)
		bpf_object__load(object);
	bpf_object__close(object);
	recording_release(&recording);
}

/* The last bytes of a file are its last section's entry size, which loading does not use. */
void fuzz_object(const uint8_t *data, size_t size)
{
	struct bpf_object *object = bpf_object__open_mem(data, size, NULL);
	uint64_t lacking;

	if (!object)
		return;
	memcpy(&lacking, data + size - sizeof(lacking), sizeof(lacking));
	load(object, lacking >> 8, "CONFIG_HZ=250\nCONFIG_TEXT=\"text\"\nCONFIG_BOOL=y\n");
}

/* The text is both the caller's options and the kernel's. */
void fuzz_kconfig(const uint8_t *data, size_t size)
{
	static struct image image;
	auto_free char *text = fuzz_text(data, size);
	LIBBPF_OPTS(bpf_object_open_opts, options, .kconfig = text);
	struct bpf_object *object;

	read_once(&image, "load/kconfig");
	object = bpf_object__open_mem(image.data, image.size, &options);
	require(object);
	load(object, 0, text);
}

/* The input is linked with a sound object that defines some of the seeds' externs. */
void fuzz_linker(const uint8_t *data, size_t size)
{
	static struct image partner;
	auto_close int output = memfd_create("linked", MFD_CLOEXEC);
	struct bpf_linker *linker = bpf_linker__new_fd(output, NULL);

	require(linker);
	read_once(&partner, "linker/second");
	if (bpf_linker__add_buf(linker, (void *)data, size, NULL) == 0) {
		bpf_linker__add_buf(linker, partner.data, partner.size, NULL);
		bpf_linker__finalize(linker);
	}
	bpf_linker__free(linker);
}
