/* SPDX-License-Identifier: BSD-2-Clause */
/* graft list: what can be probed, with parameters and fields. */
#include "support/output.h"
#include "options.h"

static void put_parameter(const struct graft_parameter *parameter, bool is_first)
{
	const char *type = parameter->type_name;

	if (output_is_json()) {
		element();
		group_begin(GROUP_STRUCT);
		json_word("name", parameter->name);
		json_word("type", type);
		group_end();
		return;
	}
	text_plain("%s", is_first ? "" : ", ");
	text_name(type, 0);
	text_plain("%s", text_ends_with(type, "*") ? "" : " ");
	text_name(parameter->name, 0);
}

static void put_parameters(const struct graft_point *point)
{
	json_field("parameters");
	if (!point->parameters_known)
		return output_is_json() ? put_null() : (void)0;
	group_begin(output_is_json() ? GROUP_ARRAY : GROUP_SECTION);
	text_plain("(");
	for (size_t i = 0; i < point->parameter_cnt; i++)
		put_parameter(&point->parameters[i], i == 0);
	text_plain(")");
	group_end();
}

static int print_point(void *context, const struct graft_point *point)
{
	const bool *shows_modules = context;

	line_begin();
	json_word("point", point->name);
	json_word("kind", graft_site_kind_str(point->kind));
	json_word("binary", point->binary);
	text_heading(point->name);
	put_parameters(point);
	if (*shows_modules && !text_equal(point->binary, "vmlinux")) {
		text_plain(" [");
		text_name(point->binary, 0);
		text_plain("]");
	}
	line_end();
	return 0;
}

static int list(const char *pattern)
{
	bool shows_modules = !strstr(pattern, "exec=");

	return graft_list_points(pattern, print_point, &shows_modules) ? EXIT_FAILURE
								       : EXIT_SUCCESS;
}

int list_main(const struct options *options)
{
	int status = options->operands.count ? EXIT_SUCCESS : list("*");

	vector_for_each(pattern, &options->operands)
		status = list(*pattern) ?: status;
	return status;
}
