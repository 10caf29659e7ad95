/* SPDX-License-Identifier: BSD-2-Clause */
/* The kernel's tracepoints: their IDs, their list and the layout of their records. */
#include "kernel/tracepoints.h"

#include <ctype.h>
#include <fcntl.h>
#include <stdio.h>

#include "base/scope.h"
#include "base/text.h"
#include "kernel/tracefs.h"

enum { FORMAT_SIZE_LIMIT = 1 << 20 };

static bool is_one_folder(const char *name)
{
	return *name && *name != '.' && !strchr(name, '/');
}

/* The caller frees `*text`. */
static int read_event_file(const char *group, const char *name, const char *leaf, char **text,
			   struct diag *diag)
{
	char file[TRACEFS_PATH_SIZE];
	auto_close int fd = -ENOENT;
	size_t size;
	int err;

	if (is_one_folder(group) && is_one_folder(name)) {
		snprintf(file, sizeof(file), "events/%s/%s/%s", group, name, leaf);
		fd = tracefs_open(file, O_RDONLY, diag);
	}
	if (fd == -ENOENT || fd == -ENOTDIR) {
		if (tracefs_path(file, "events", diag))
			return diag_negative(diag->code);
		diag_fail(diag, fd, "cannot attach to tracepoint '%s/%s'", group, name);
		return diag_negative(tracepoint_explain_missing(diag, group, name));
	}
	if (fd < 0)
		return fd;
	err = file_read_fd(fd, FORMAT_SIZE_LIMIT, (void **)text, &size);
	return err ? diag_system(diag, err, "cannot read %s in tracefs", file) : 0;
}

int tracepoint_id(const char *group, const char *name, struct diag *diag)
{
	auto_free char *text = NULL;
	int err = read_event_file(group, name, "id", &text, diag);
	long id;

	if (err)
		return err;
	id = strtol(text, NULL, 10);
	if (id <= 0 || id > UINT16_MAX)
		return diag_fail(diag, -EINVAL, "tracepoint '%s/%s' has no valid ID", group, name);
	return (int)id;
}

struct tracepoint_walk {
	tracepoint_visitor visit;
	void *context;
	int result;
};

static int visit_event(char *line, size_t length maybe_unused, void *context)
{
	struct tracepoint_walk *walk = context;
	const char *group = strsep(&line, ":");

	walk->result = line ? walk->visit(group, line, walk->context) : 0;
	return walk->result != 0;
}

int tracepoint_for_each(tracepoint_visitor visit, void *context, struct diag *diag)
{
	struct tracepoint_walk walk = { visit, context, 0 };
	int result = tracefs_for_each_line("available_events", visit_event, &walk, diag);

	return result < 0 ? result : walk.result;
}

static bool number_after(const char *text, const char *label, uint32_t *number)
{
	const char *found = strstr(text, label);

	if (!found || !isdigit((unsigned char)found[strlen(label)]))
		return false;
	*number = strtoul(found + strlen(label), NULL, 10);
	return true;
}

static void trim_end(char *text, const char *characters)
{
	for (size_t length = strlen(text); length && strchr(characters, text[length - 1]);)
		text[--length] = '\0';
}

/* "char comm[16]", "const char * filename" or "__data_loc char[] name". */
static bool parse_declaration(char *declaration, struct tracepoint_field *field)
{
	char *name;

	if (text_ends_with(declaration, "]")) {
		*strchrnul(declaration, '[') = '\0';
		field->storage = TRACEPOINT_ARRAY;
	}
	name = strrchr(declaration, ' ');
	if (!name)
		return false;
	*name++ = '\0';
	trim_end(declaration, " []");
	field->name = name + strspn(name, "*");
	field->is_common = text_starts_with(field->name, "common_");
	if ((field->type = text_after(declaration, "__data_loc ")))
		field->storage = TRACEPOINT_DATA_LOC;
	else if ((field->type = text_after(declaration, "__rel_loc ")))
		field->storage = TRACEPOINT_REL_LOC;
	else
		field->type = declaration;
	return true;
}

/* "DECLARATION; offset:8; size:4; signed:1;" */
static bool parse_field(char *line, struct tracepoint_field *field)
{
	char *declaration = strsep(&line, ";");

	if (!line || !number_after(line, "offset:", &field->offset) ||
	    !number_after(line, "size:", &field->size))
		return false;
	field->is_signed = strstr(line, "signed:1") != NULL;
	return parse_declaration(declaration, field);
}

int tracepoint_format_parse(const char *text, struct arena *arena, struct tracepoint_format *format,
			    struct diag *diag)
{
	static const char label[] = "\tfield:";
	char *rest = arena_strdup(arena, text), *line;
	size_t most = 0;

	for (const char *at = text; (at = strstr(at, label)); at++)
		most++;
	*format = (struct tracepoint_format){
		.fields = arena_new(arena, struct tracepoint_field, most),
	};
	format->print = arena_strdup(arena, strstr(text, "print fmt:") ?: "");
	if (!rest || !format->fields || !format->print)
		return diag_no_memory(diag);
	if (!number_after(text, "\nID: ", &format->id))
		return diag_fail(diag, -EINVAL, "the tracepoint's format has no ID");
	while ((line = strsep(&rest, "\n")))
		if (text_starts_with(line, label) &&
		    !parse_field(line + strlen(label), &format->fields[format->field_count++]))
			return diag_fail(diag, -EINVAL,
					 "cannot understand field %zu of the tracepoint",
					 format->field_count);
	return 0;
}

int tracepoint_format_read(const char *group, const char *name, struct arena *arena,
			   struct tracepoint_format *format, struct diag *diag)
{
	auto_free char *text = NULL;
	int err = read_event_file(group, name, "format", &text, diag);

	return err ?: tracepoint_format_parse(text, arena, format, diag);
}
