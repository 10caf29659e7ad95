/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * bpf_object__gen_loader(), which makes the generator the object's backend. The load that follows
 * then generates the loader, and finish() stores it in the caller's options.
 */
#include "gen/generator.h"

#include <string.h>

#include "base/options.h"
#include "load/load.h"

static int begin(struct backend *backend, struct bpf_object *object, struct diag *diag)
{
	const struct description *description = &object->description;
	struct generator *generator = generator_of(backend);
	struct script *script = &generator->script;
	int err = check_generable(object, diag);

	if (err)
		return err;
	script->big_endian = description->big_endian;
	script->verbose = object->log.level != 0;
	generator->fd_array =
		data_add_descriptors(script, LOADER_MAX_MAPS + description->externs.count);
	generator->license =
		data_add_string(script, description->license, strlen(description->license));
	generator->symbols = calloc(description->externs.count + 1, sizeof(*generator->symbols));
	return generator->symbols && !script_error(script) ? 0 : diag_no_memory(diag);
}

static int finish(struct backend *backend, struct bpf_object *object, struct diag *diag)
{
	struct generator *generator = generator_of(backend);
	struct gen_loader_opts *options = generator->options;
	/* Check again: the caller may have changed programs since the object was prepared. */
	int err = check_generable(object, diag);

	if (err)
		return err;
	err = assemble_loader(generator);
	if (err)
		return diag_system(diag, err, "cannot generate the loader");
	options_write(options, data, (const char *)generator->script.data.items);
	options_write(options, data_sz, generator->script.data.count);
	options_write(options, insns, (const char *)generator->loader.insns.items);
	options_write(options, insns_sz, generator->loader.insns.count * INSN_SIZE);
	return 0;
}

/* Nothing is known of the kernel that will run the loader, so it is taken to be a recent one. */
static int has_feature(struct backend *backend maybe_unused,
		       enum kernel_feature feature maybe_unused, struct diag *diag maybe_unused)
{
	return 1;
}

/* .kconfig is frozen with the values of the machine that generates the loader. */
static int for_each_config(struct backend *backend maybe_unused, config_visitor visit,
			   void *context, struct diag *diag)
{
	return kernel_config_for_each(visit, context, diag);
}

static const struct backend_operations operations = {
	.begin = begin,
	.finish = finish,
	.has_feature = has_feature,
	.for_each_config = for_each_config,
	.load_btf = generate_btf,
	.create_map = generate_map,
	.load_program = generate_program,
	.set_element = generate_element,
	.set_inner_map = generate_inner_map,
	.freeze = generate_freeze,
};

static void generator_free(void *state)
{
	struct generator *generator = state;

	script_free(&generator->script);
	emitter_free(&generator->loader);
	vector_free(&generator->results);
	free(generator->symbols);
	free(generator);
}

static int use_generator(struct bpf_object *object, struct gen_loader_opts *given,
			 struct diag *diag)
{
	struct extension *extension = &object->extensions[EXTENSION_GENERATOR];
	auto_free struct generator *fresh = NULL;
	struct generator *generator = extension->state;
	struct gen_loader_opts options;

	if (!given)
		return diag_fail(
			diag, -EFAULT,
			"cannot generate a loader: the options, which receive it, are NULL");
	if (options_read(&options, given, gen_hash, diag))
		return diag->code;
	if (object->state != OBJECT_OPEN)
		return diag_fail(
			diag, -EINVAL,
			"cannot generate a loader: it is too late once the object is prepared");
	if (!generator) {
		fresh = calloc(1, sizeof(*fresh));
		if (!fresh)
			return diag_no_memory(diag);
		fresh->backend = (struct backend){ .operations = &operations, .deferred = true };
		fresh->object = object;
		if (load_use_backend(object, &fresh->backend, diag))
			return diag->code;
		generator = take(fresh);
		*extension = (struct extension){ generator, generator_free };
	}
	generator->options = given;
	generator->is_signed = options.gen_hash;
	return 0;
}

int bpf_object__gen_loader(struct bpf_object *obj, struct gen_loader_opts *opts)
{
	DIAG(diag);

	if (!obj)
		return report_failure(-EINVAL, "cannot generate a loader: the object is NULL");
	return diag_result_within(&diag, use_generator(obj, opts, &diag), "object '%s'", obj->name);
}
