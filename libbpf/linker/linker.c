/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * The static linker's public functions. Adding an input reads it (input.h) and fits it into the
 * plan (plan.h); finalizing carries the plan out (output.h). A call that fails changes nothing.
 */
#include <bpf/libbpf.h>
#include <fcntl.h>
#include <stdio.h>

#include "base/file.h"
#include "base/options.h"
#include "btf/open.h"
#include "linker/output.h"

enum { LABEL_SIZE = 64 };

struct bpf_linker {
	char *name; /* of the output */
	int fd;
	bool owns_fd, finalized;
	VECTOR(struct linker_input *) inputs;
	struct linker_plan plan; /* emptied after a failure, and then rebuilt from `inputs` */
};

void bpf_linker__free(struct bpf_linker *linker)
{
	if (!linker)
		return;
	linker_plan_free(&linker->plan);
	vector_for_each(input, &linker->inputs)
		linker_input_free(*input);
	vector_free(&linker->inputs);
	if (linker->owns_fd)
		close_fd(&linker->fd);
	free(linker->name);
	free(linker);
}

/* NULL on failure. */
static struct bpf_linker *create(const char *name, const struct bpf_linker_opts *given,
				 struct diag *diag)
{
	struct bpf_linker_opts options;
	struct bpf_linker *linker;

	if (options_read(&options, given, sz, diag))
		return NULL;
	linker = calloc(1, sizeof(*linker));
	if (linker)
		linker->name = strdup(name);
	if (linker && linker->name)
		return linker;
	free(linker);
	diag_no_memory(diag);
	return NULL;
}

struct bpf_linker *bpf_linker__new(const char *filename, struct bpf_linker_opts *opts)
{
	struct bpf_linker *linker;
	DIAG(diag);

	if (!filename) {
		diag_fail(&diag, -EINVAL, "cannot make a linker: the output has no name");
		return diag_report_null(&diag);
	}
	linker = create(filename, opts, &diag);
	if (!linker)
		return diag_report_null(&diag);
	/* No O_TRUNC: the file keeps its contents until the link has succeeded. */
	linker->fd = file_open(filename, O_WRONLY | O_CREAT);
	if (linker->fd < 0) {
		diag_system(&diag, linker->fd, "cannot create the linker's output '%s'", filename);
		bpf_linker__free(linker);
		return diag_report_null(&diag);
	}
	linker->owns_fd = true;
	return linker;
}

struct bpf_linker *bpf_linker__new_fd(int fd, struct bpf_linker_opts *opts)
{
	struct bpf_linker *linker;
	char label[LABEL_SIZE];
	DIAG(diag);

	if (fd < 0) {
		diag_fail(&diag, -EINVAL, "cannot make a linker: %d is not a descriptor", fd);
		return diag_report_null(&diag);
	}
	snprintf(label, sizeof(label), "descriptor %d", fd);
	linker = create(label, opts, &diag);
	if (!linker)
		return diag_report_null(&diag);
	linker->fd = fd;
	return linker;
}

static int restore_plan(struct bpf_linker *linker, struct diag *diag)
{
	int err;

	if (linker->plan.sections.count)
		return 0;
	err = linker_plan_start(&linker->plan, diag);
	for (size_t i = 0; i < linker->inputs.count && !err; i++)
		err = linker_plan_add(&linker->plan, linker->inputs.items[i], diag);
	if (err)
		linker_plan_free(&linker->plan);
	return err;
}

static int check_open(const struct bpf_linker *linker, struct diag *diag)
{
	if (!linker)
		return diag_fail(diag, -EINVAL, "there is no linker");
	if (linker->finalized)
		return diag_fail(diag, -EINVAL, "too late: '%s' has been finalized", linker->name);
	return 0;
}

static int add_elf(struct bpf_linker *linker, const struct elf_file *file, const char *name,
		   struct diag *diag)
{
	scoped(linker_input_free_at) struct linker_input *input = NULL;

	if (linker_input_read(file, name, &input, diag) || restore_plan(linker, diag))
		return diag->code;
	if (vector_reserve(&linker->inputs, 1))
		return diag_no_memory(diag);
	if (linker_plan_add(&linker->plan, input, diag)) {
		linker_plan_free(&linker->plan);
		return diag->code;
	}
	linker->inputs.items[linker->inputs.count++] = take(input);
	return 0;
}

/* Where an input comes from: the first of these that is set. */
struct source {
	const char *path;
	const void *buffer;
	size_t size;
	int fd;
};

static int open_source(struct elf_file *file, struct source source, struct diag *diag)
{
	if (source.path)
		return elf_file_open_or_pipe(file, source.path, diag);
	if (source.buffer)
		return elf_file_open_memory(file, source.buffer, source.size, diag);
	if (source.fd >= 0)
		return elf_file_open_fd(file, source.fd, diag);
	return diag_fail(diag, -EINVAL, "there is no such input");
}

static int add(struct bpf_linker *linker, struct source source, const char *name,
	       const struct bpf_linker_file_opts *given)
{
	scoped(elf_file_close) struct elf_file file = {};
	struct bpf_linker_file_opts options;
	int err;
	DIAG(diag);

	err = options_read(&options, given, sz, &diag) ?: check_open(linker, &diag);
	if (!err)
		err = open_source(&file, source, &diag) ?: add_elf(linker, &file, name, &diag);
	/* libbpf's linker returns only errno values, never LIBBPF_ERRNO__*. */
	if (err <= -__LIBBPF_ERRNO__START)
		diag_recode(&diag, -EINVAL);
	return diag_result_within(&diag, err, "linking '%s'", name);
}

int bpf_linker__add_file(struct bpf_linker *linker, const char *filename,
			 const struct bpf_linker_file_opts *opts)
{
	return add(linker, (struct source){ .path = filename, .fd = -1 }, filename ?: "", opts);
}

int bpf_linker__add_fd(struct bpf_linker *linker, int fd, const struct bpf_linker_file_opts *opts)
{
	char label[LABEL_SIZE];

	snprintf(label, sizeof(label), "descriptor %d", fd);
	return add(linker, (struct source){ .fd = fd }, label, opts);
}

int bpf_linker__add_buf(struct bpf_linker *linker, void *buf, size_t buf_sz,
			const struct bpf_linker_file_opts *opts)
{
	char label[LABEL_SIZE];

	snprintf(label, sizeof(label), "input %zu", linker ? linker->inputs.count + 1 : 1);
	return add(linker, (struct source){ .buffer = buf, .size = buf_sz, .fd = -1 }, label, opts);
}

static void linker_types_release(struct linker_types *types)
{
	btf_ext__free(types->ext);
	btf__free(types->btf);
}

static struct elf_new_section section_holding(const char *name, const void *data, uint32_t size)
{
	return (struct elf_new_section){
		.header = { .name = name,
			    .type = SHT_PROGBITS,
			    .alignment = 8,
			    .data = data,
			    .size = size },
	};
}

/* Appends .BTF and .BTF.ext, if there is anything to put in them. Returns 0 or -ENOMEM. */
static int add_type_sections(struct elf_new_object *object, struct elf_new_section *sections,
			     const struct linker_types *types)
{
	const void *data;
	uint32_t size;

	if (!types->btf)
		return 0;
	data = btf_raw(types->btf, object->big_endian, &size);
	if (!data)
		return -ENOMEM;
	sections[object->section_count++] = section_holding(".BTF", data, size);
	if (!types->ext)
		return 0;
	data = btf_ext_raw(types->ext, object->big_endian);
	if (!data)
		return -ENOMEM;
	sections[object->section_count++] = section_holding(".BTF.ext", data, types->ext->size);
	return 0;
}

static int write_output(const struct linker_plan *plan, int fd, struct diag *diag)
{
	scoped(linker_types_release) struct linker_types types = {};
	scoped(arena_free) struct arena arena = {};
	struct elf_new_section *sections =
		arena_new(&arena, struct elf_new_section, plan->sections.count + 2);
	struct elf_new_object object = { .big_endian = plan->big_endian,
					 .sections = sections,
					 .section_count = plan->sections.count,
					 .symbols = plan->symbols.items,
					 .symbol_count = plan->symbols.count };

	if (!sections)
		return diag_no_memory(diag);
	if (linker_contents(plan, sections, &arena, diag) || linker_types(plan, &types, diag))
		return diag->code;
	if (add_type_sections(&object, sections, &types))
		return diag_no_memory(diag);
	return elf_write_object(fd, &object, diag);
}

static int finalize(struct bpf_linker *linker, struct diag *diag)
{
	if (check_open(linker, diag))
		return diag->code;
	if (restore_plan(linker, diag) || write_output(&linker->plan, linker->fd, diag))
		return diag_within(diag, "linking into '%s'", linker->name);
	linker->finalized = true;
	if (linker->owns_fd)
		close_fd(&linker->fd);
	return 0;
}

int bpf_linker__finalize(struct bpf_linker *linker)
{
	DIAG(diag);

	return diag_result(&diag, finalize(linker, &diag));
}
