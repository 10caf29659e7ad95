/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * The load stage that loads the object's BTF. Whatever this kernel does not understand is first
 * rewritten, in a copy (see btf/adapt.h). Only struct_ops maps make a failure here fatal. Other
 * objects get a warning, and are loaded without BTF.
 */
#include "load/load.h"

#include "base/error_text.h"
#include "base/log.h"
#include "btf/adapt.h"
#include "btf/edit.h"
#include "btf/open.h"
#include "load/tags.h"
#include "lowlevel/btf.h"
#include "lowlevel/kernel_log.h"

/*
 * The kernel feature that each part of the BTF format needs. The newest come first, because a
 * kernel that has one has the older ones too, which saves probing for them.
 */
static const struct {
	enum btf_feature used;
	enum kernel_feature feature;
} features[] = {
	{ BTF_HAS_LAYOUT, FEATURE_BTF_LAYOUT },
	{ BTF_HAS_QUESTION_MARK, FEATURE_BTF_QMARK_DATASEC },
	{ BTF_HAS_ENUM64, FEATURE_BTF_ENUM64 },
	{ BTF_HAS_TYPE_TAG, FEATURE_BTF_TYPE_TAG },
	{ BTF_HAS_DECL_TAG, FEATURE_BTF_DECL_TAG },
	{ BTF_HAS_FLOAT, FEATURE_BTF_FLOAT },
	{ BTF_HAS_GLOBAL_FUNC, FEATURE_BTF_GLOBAL_FUNC },
	{ BTF_HAS_DATASEC, FEATURE_BTF_DATASEC },
	{ BTF_HAS_FUNC, FEATURE_BTF_FUNC },
};

/* Returns the mask of `enum btf_feature` that the BTF uses and the kernel lacks, or a failure. */
static int missing_features(struct load *load)
{
	uint32_t used = btf_features_used(load->description->btf);
	int missing = 0;

	for (size_t i = 0; i < ARRAY_SIZE(features); i++) {
		int present = used & features[i].used ? load_has(load, features[i].feature) : 1;

		if (present < 0)
			return present;
		if (!present)
			missing |= (int)features[i].used;
	}
	return missing;
}

/*
 * The verifier checks a static function at each call, with what it knows of the arguments there. A
 * __hidden function asks for that, although it is global to the linker.
 */
static void make_hidden_functions_static(const struct description *description)
{
	vector_for_each(function, &description->functions) {
		struct btf_type *type;

		if (!function->is_hidden || function->is_program)
			continue;
		type = btf_edit(description->btf, function_type_id(function));
		if (type && btf_is_func(type))
			type->info = btf_info(BTF_KIND_FUNC, BTF_FUNC_STATIC, false);
	}
}

struct submission {
	struct load *load;
	struct btf *btf; /* the object's own, or `copy` */
	struct btf *copy;
	struct kernel_log log;
};

static void submission_release(struct submission *submission)
{
	btf__free(submission->copy);
	kernel_log_release(&submission->log);
}

/* Changes are made to a copy, so that callers keep seeing the BTF as it was compiled. */
static int switch_to_copy(struct submission *submission)
{
	if (!submission->copy &&
	    btf_clone(submission->btf, &submission->copy, submission->load->diag))
		return submission->load->diag->code;
	submission->btf = submission->copy;
	return 0;
}

static int submit_once(const struct kernel_log *log, void *context)
{
	const struct submission *submission = context;
	struct load *load = submission->load;
	int token_fd = object_token(load->object);
	LIBBPF_OPTS(bpf_btf_load_opts, options, .log_buf = log->buffer, .log_size = log->size,
		    .log_level = log->level, .token_fd = token_fd,
		    .btf_flags = token_fd ? BPF_F_TOKEN_FD : 0);

	return load->backend->operations->load_btf(load->backend, submission->btf, &options,
						   &load->description->btf->fd);
}

static int submit(struct submission *submission)
{
	const struct log_settings *wanted = &submission->load->object->log;
	struct kernel_log *log = &submission->log;
	int err;

	kernel_log_release(log);
	*log = (struct kernel_log){ wanted->buffer, wanted->size, .level = wanted->level != 0 };
	err = kernel_log_submit(log, submit_once, submission);
	return err ? explain_refused_btf(submission->load->diag, err, kernel_log_text(log)) : 0;
}

static bool may_be_due_to_names(int err)
{
	return err == -EINVAL || err == -KERNEL_ENOTSUPP;
}

/* The last resort after `refusal`, since a newer kernel should get long names as they are. */
static int submit_with_short_names(struct submission *submission, int refusal)
{
	int shortened = switch_to_copy(submission)
				?: btf_shorten_names(submission->btf, submission->load->diag);

	return shortened > 0 ? submit(submission) : shortened ?: refusal;
}

static int adapt_and_submit(struct submission *submission)
{
	struct load *load = submission->load;
	int missing = missing_features(load), err;

	if (missing < 0)
		return missing;
	if (missing &&
	    (switch_to_copy(submission) || btf_downgrade(submission->btf, missing, load->diag)))
		return load->diag->code;
	/*
	 * Finding names that the kernel rejects means reading every name, so try the BTF as it is
	 * first. A deferred backend cannot try.
	 */
	if (!load->backend->deferred) {
		err = submit(submission);
		if (!may_be_due_to_names(err))
			return err;
		if (!btf_has_foreign_names(submission->btf))
			return submit_with_short_names(submission, err);
	}
	if (switch_to_copy(submission) || btf_mend_names(submission->btf, load->diag))
		return load->diag->code;
	err = submit(submission);
	return may_be_due_to_names(err) ? submit_with_short_names(submission, err) : err;
}

static bool has_struct_ops(const struct bpf_object *object)
{
	object_for_each_map(map, object)
		if (map_origin(map) == MAP_STRUCT_OPS)
			return true;
	return false;
}

static int load_if_supported(struct load *load)
{
	scoped(submission_release) struct submission submission = { .load = load,
								    .btf = load->description->btf };
	int err = load_has(load, FEATURE_BTF);

	if (err < 0 || (!err && !has_struct_ops(load->object)))
		return err;
	if (!err)
		return diag_fail(load->diag, -EOPNOTSUPP,
				 "cannot load BTF: the kernel lacks it, or this "
				 "process lacks CAP_BPF; struct_ops need it");
	make_hidden_functions_static(load->description);
	err = adapt_and_submit(&submission);
	if (err && submission.log.own && kernel_log_text(&submission.log))
		log_debug("-- BEGIN BTF LOAD LOG ---\n%s-- END BTF LOAD LOG --",
			  submission.log.buffer);
	if (!err && !load->backend->deferred)
		log_debug("object '%s': its BTF is loaded", load->object->name);
	load->btf_loaded = !err;
	return err;
}

int load_btf(struct load *load)
{
	int err;

	/* The caller may have loaded it through bpf_object__btf(). */
	load->btf_loaded = object_btf_fd(load->object) >= 0;
	err = load->description->btf && !load->btf_loaded ? load_if_supported(load) : 0;
	if (!err)
		return 0;
	diag_within(load->diag, "object '%s'", load->object->name);
	if (is_shortage(err) || has_struct_ops(load->object))
		return err;
	log_warn("%s; going on without types and source lines", diag_message(load->diag).text);
	return 0;
}
