/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * Finds the file that a name refers to in one process. A uprobe is attached to an inode, so a probe
 * on any other file, even an identical copy, would get no hits.
 *
 * The name is first resolved both in our file system and in the process's. If the process has code
 * mapped from either file, that file is the answer. Otherwise it may have mapped a private copy, or
 * a file that has since been replaced, so its mappings are searched by name. If that fails too, it
 * has not loaded the file yet.
 */
#include <ctype.h>
#include <stdio.h>

#include "base/file.h"
#include "base/text.h"
#include "elf/search.h"
#include "elf/symbols.h"

/* The file that the name resolves to, either for us or for the process. */
struct candidate {
	char path[PATH_MAX]; /* empty if the search failed */
	struct stat file;
	bool exists;
};

struct mapped_search {
	struct process_view *view;
	const char *name;
	struct candidate ours, theirs;
	char our_real_path[PATH_MAX];
	struct diag *diag;
};

/* How well a mapped file's name fits, from worst to best. */
enum fit { FIT_NONE, FIT_VERSIONED, FIT_SONAME, FIT_NAME, FIT_PATH };

/*
 * Calls stat() on a candidate. `result` is the outcome of the search that wrote its path. Fails
 * only if memory or descriptors ran out.
 */
static int examine(struct candidate *candidate, int result, struct diag *diag)
{
	if (result) {
		candidate->path[0] = '\0';
		return is_shortage(result) ? result : 0;
	}
	candidate->exists = stat(candidate->path, &candidate->file) == 0;
	if (!candidate->exists && is_shortage(-errno))
		return diag_system(diag, -errno, "cannot look at '%s'", candidate->path);
	return 0;
}

static bool is_mapped(const struct process_view *view, const struct candidate *candidate)
{
	vector_for_each(mapping, &view->mappings)
		if (candidate->exists && mapping->executable &&
		    mapping_is_of(mapping, &candidate->file))
			return true;
	return false;
}

/* As realpath(), but the file itself need not exist any more. */
static void find_real_path(const char *path, char real[PATH_MAX])
{
	const char *name = basename(path);
	char folder[PATH_MAX];

	if (realpath(path, real))
		return;
	text_copy_n(folder, sizeof(folder), path, name - path);
	if (realpath(folder, real))
		snprintf(real + strlen(real), PATH_MAX - strlen(real), "/%s", name);
	else
		text_copy(real, PATH_MAX, path);
}

static bool share_folder(const char *a, const char *b)
{
	size_t length = basename(a) - a;

	return length == (size_t)(basename(b) - b) && memcmp(a, b, length) == 0;
}

static int has_soname(const struct mapped_search *search, const struct mapping *mapping,
		      const char *name)
{
	scoped(elf_file_close) struct elf_file file = {};
	char path[PATH_MAX];
	int err;

	if (!strstr(name, ".so"))
		return false;
	mapping_locate(search->view, mapping, path);
	err = elf_file_open(&file, path, search->diag);
	if (err)
		return is_shortage(err) ? err : false;
	return text_equal(elf_dynamic_string(&file, DT_SONAME), name);
}

/* Returns an enum fit, or a failure. */
static int fit_of(const struct mapped_search *search, const struct mapping *mapping)
{
	const char *theirs = search->theirs.path + path_root_length(search->theirs.path);
	const char *within = mapping_path_within(search->view, mapping);
	const char *name = basename(search->name);
	const char *version = text_after(basename(within), name);
	bool may_have_moved =
		mapping->deleted || !search->theirs.exists || !text_equal(basename(theirs), name);
	bool is_nearby =
		share_folder(within, theirs) || share_folder(mapping->path, search->our_real_path);
	int by_soname;

	if (text_equal(within, theirs) || text_equal(mapping->path, search->our_real_path))
		return FIT_PATH;
	/*
	 * A name with a slash can match a file at another path only if that is in the same
	 * directory, and an upgrade may have replaced it or redirected a link.
	 */
	if (name != search->name && !(may_have_moved && is_nearby))
		return FIT_NONE;
	if (version && !*version)
		return FIT_NAME;
	by_soname = has_soname(search, mapping, name);
	if (by_soname)
		return by_soname < 0 ? by_soname : FIT_SONAME;
	return version && *version == '.' && isdigit((unsigned char)version[1]) ? FIT_VERSIONED
										: FIT_NONE;
}

/* Returns 1 with the path, 0 if no mapping fits, or a failure. */
static int search_mappings(const struct mapped_search *search, char path[PATH_MAX])
{
	const struct mapping *best = NULL;
	int best_fit = FIT_NONE;

	vector_for_each(mapping, &search->view->mappings) {
		int fit = mapping->executable ? fit_of(search, mapping) : FIT_NONE;

		if (fit < 0)
			return fit;
		if (fit > best_fit) {
			best = mapping;
			best_fit = fit;
		}
	}
	if (!best)
		return 0;
	if (best->deleted && !best->reachable)
		return diag_fail(
			search->diag, -EPERM,
			"cannot open '%s' as the process has it: it was replaced or deleted, and reaching the old file takes CAP_SYS_ADMIN",
			search->name);
	mapping_locate(search->view, best, path);
	return 1;
}

/*
 * Chooses a candidate for a file that is not mapped yet. Returns NULL if there is none, and the
 * search in the process has already recorded why.
 */
static const struct candidate *likelier(const struct mapped_search *search)
{
	const struct candidate *ours = &search->ours, *theirs = &search->theirs;
	bool is_relative = search->name[0] != '/' && strchr(search->name, '/');

	if (ours->exists && (is_relative || !theirs->exists))
		return ours;
	if (theirs->exists)
		return theirs;
	return theirs->path[0] ? ours : NULL;
}

static int look_on_both_sides(struct mapped_search *search)
{
	struct candidate *ours = &search->ours, *theirs = &search->theirs;
	const char *within = search->name + path_root_length(search->name);
	struct diag *diag = search->diag;

	return examine(ours, path_search(search->name, ours->path, diag), diag)
		       ?: examine(theirs,
				  path_search_in_view(within, search->view, theirs->path, diag),
				  diag);
}

/*
 * If both paths lead to the same file, prefer ours, which is shorter. But keep theirs if the
 * process has its own root, since the debug files may be under that.
 */
static const char *path_of(const struct mapped_search *search, const struct candidate *chosen)
{
	const struct candidate *ours = &search->ours, *theirs = &search->theirs;

	if (ours->exists && theirs->exists && is_same_file(&ours->file, &theirs->file))
		return search->view->has_own_root ? theirs->path : ours->path;
	return chosen->path;
}

static int find_file(struct mapped_search *search, char path[PATH_MAX])
{
	const struct candidate *chosen;
	int found = look_on_both_sides(search);

	if (found)
		return found;
	if (is_mapped(search->view, &search->ours)) {
		chosen = &search->ours;
	} else if (is_mapped(search->view, &search->theirs)) {
		chosen = &search->theirs;
	} else {
		struct diag absence = *search->diag;

		find_real_path(search->ours.path, search->our_real_path);
		found = search_mappings(search, path);
		if (found)
			return MIN(found, 0);
		chosen = likelier(search);
		*search->diag = absence;
	}
	if (!chosen)
		return search->diag->code;
	text_copy(path, PATH_MAX, path_of(search, chosen));
	return 0;
}

bool path_is_settled(const char *name)
{
	return text_starts_with(name, "/proc/") && !path_root_length(name);
}

int path_search_mapped(const char *name, struct process_view *view, char path[PATH_MAX],
		       struct diag *diag)
{
	const char *member = strstr(name, "!/") ?: name + strlen(name);
	char file[PATH_MAX];
	struct mapped_search search = { .view = view, .name = file, .diag = diag };
	size_t length;

	if (strlen(name) >= PATH_MAX || path_is_settled(name) ||
	    (path_root_length(name) && !text_starts_with(name, view->root)))
		return path_search(name, path, diag);
	snprintf(file, sizeof(file), "%s%.*s", *member && *name != '/' ? "./" : "",
		 (int)(member - name), name);
	if (find_file(&search, path))
		return diag->code;
	length = strlen(path);
	text_copy(path + length, PATH_MAX - length, member);
	return 0;
}

int path_search_in_process(const char *name, pid_t pid, char path[PATH_MAX], struct diag *diag)
{
	scoped(process_view_close) struct process_view view = {};

	return process_view_open(&view, pid, diag) ?: path_search_mapped(name, &view, path, diag);
}
