/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * Downloads debug files through libdebuginfod, which is opened on first need. That library keeps
 * downloads and failed lookups in a cache that gdb and perf use too.
 */
#include "elf/debuginfod.h"

#include "base/log.h"
#include "base/optional_library.h"

#define STEP "downloading debug information"

struct client;

static struct {
	struct client *(*begin)(void);
	void (*end)(struct client *client);
	int (*find_debuginfo)(struct client *client, const uint8_t *id, int size, char **path);
	void (*set_progressfn)(struct client *client, int (*tell)(struct client *, long, long));
	void (*set_user_data)(struct client *client, void *data);
	void *(*get_user_data)(struct client *client);
	const char *(*get_url)(struct client *client);
} debuginfod;

struct download {
	const struct progress *progress;
	struct diag *diag;
	size_t total; /* the total that was last reported, or 0 */
	bool is_cancelled;
};

static bool is_wanted(const struct debug_search *search)
{
	const char *servers = secure_getenv("DEBUGINFOD_URLS");

	return servers && servers[strspn(servers, " ")] && search->build_id.size;
}

/*
 * `size` is 0 until a server has sent it. `done` is kept below the total, so that completion is
 * reported only once, by download_file().
 */
static int tell_progress(struct client *client, long done, long size)
{
	struct download *download = debuginfod.get_user_data(client);

	done = size > 0 ? MIN(MAX(done, 0), size - 1) : 0;
	download->total = MAX(size, 1);
	download->is_cancelled |=
		progress_tell(download->progress, STEP, done, download->total, download->diag) != 0;
	return download->is_cancelled;
}

static int explain_failure(int code, struct diag *diag)
{
	if (code == -ENOENT)
		return diag_fail(diag, code, "no server of DEBUGINFOD_URLS has its debug file");
	return diag_system(diag, code, "cannot download its debug file from DEBUGINFOD_URLS");
}

/* The caller frees `*path`. */
static int download_file(const struct build_id *id, const struct progress *progress, char **path,
			 struct diag *diag)
{
	static struct optional_library library = {
		"libdebuginfod.so.1", "use DEBUGINFOD_URLS",
		"libdebuginfod (libdebuginfod1 or elfutils-debuginfod-client)",
		"debuginfod_begin\0debuginfod_end\0debuginfod_find_debuginfo\0"
		"debuginfod_set_progressfn\0debuginfod_set_user_data\0debuginfod_get_user_data\0"
		"debuginfod_get_url\0",
		.table = &debuginfod
	};
	struct download download = { progress, .diag = diag };
	struct client *client;
	auto_close int fd = -1;

	if (optional_library_open(&library, diag))
		return diag->code;
	client = debuginfod.begin();
	if (!client)
		return diag_no_memory(diag);
	debuginfod.set_user_data(client, &download);
	debuginfod.set_progressfn(client, tell_progress);
	fd = debuginfod.find_debuginfo(client, id->bytes, (int)id->size, path);
	if (fd >= 0 && debuginfod.get_url(client))
		log_info("downloaded a debug file to %s", *path);
	debuginfod.end(client);
	if (download.is_cancelled ||
	    (download.total && progress_tell(progress, STEP, download.total, download.total, diag)))
		return diag->code;
	return fd < 0 ? explain_failure(fd, diag) : 0;
}

/*
 * Looks in the cache directly. libdebuginfod has no call that avoids the network, but the layout of
 * its cache is documented.
 */
static int try_downloaded(struct debug_search *search)
{
	const char *chosen = secure_getenv("DEBUGINFOD_CACHE_PATH");
	const char *caches = secure_getenv("XDG_CACHE_HOME");
	char id[BUILD_ID_TEXT_SIZE];

	build_id_text(&search->build_id, id);
	if (chosen)
		return debug_search_try(search, "%s/%s/debuginfo", chosen, id);
	return debug_search_try(search, "%s%s/debuginfod_client/%s/debuginfo",
				caches ?: secure_getenv("HOME") ?: "", caches ? "" : "/.cache", id);
}

int debug_search_try_servers(struct debug_search *search, const struct progress *progress)
{
	auto_free char *path = NULL;
	DIAG(diag);
	int err;

	if (!is_wanted(search))
		return 0;
	if (progress->cannot_wait)
		return try_downloaded(search);
	err = download_file(&search->build_id, progress, &path, &diag);
	return err ? debug_search_note_failure(search, &diag)
		   : debug_search_try(search, "%s", path);
}
