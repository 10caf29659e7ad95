/* SPDX-License-Identifier: BSD-2-Clause */
/* Debug files from a debuginfod server, which each test runs on the loopback interface. */
#include <arpa/inet.h>
#include <pthread.h>
#include <signal.h>

#include <bpf/graft.h>

#include "elf/functions.h"
#include "harness/test.h"
#include "elf/lookups.h"

static struct {
	int socket;
	pthread_t thread;
	_Atomic int requests;
} server;

/* Answers GET /buildid/ID/debuginfo with the test's file ID. */
static void answer(int peer)
{
	char request[4096] = "", id[128] = "", path[PATH_MAX], body[1 << 16];
	size_t size = 0;
	FILE *file;

	while (!strstr(request, "\r\n\r\n") && recv(peer, request + size, 1, 0) == 1)
		size++;
	sscanf(request, "GET /buildid/%127[0-9a-f]/debuginfo", id);
	snprintf(path, sizeof(path), "%s/%s", temp_folder(), id);
	file = fopen(path, "re");
	size = file ? fread(body, 1, sizeof(body), file) : 0;
	server.requests++;
	dprintf(peer, "HTTP/1.0 %s\r\nContent-Length: %zu\r\n\r\n",
		file ? "200 OK" : "404 Not Found", size);
	send(peer, body, size, MSG_NOSIGNAL);
	if (file)
		fclose(file);
}

static void *serve(void *unused)
{
	for (int peer; (peer = accept(server.socket, NULL, NULL)) >= 0; close(peer))
		answer(peer);
	return unused;
}

static void stop_server(void *unused maybe_unused)
{
	shutdown(server.socket, SHUT_RDWR);
	pthread_join(server.thread, NULL);
}

static void start_server(void)
{
	struct sockaddr_in address = { AF_INET, .sin_addr.s_addr = htonl(INADDR_LOOPBACK) };
	socklen_t size = sizeof(address);

	if (is_emulated())
		skip_test("libdebuginfod is this machine's");
	signal(SIGPIPE, SIG_IGN);
	server.socket = socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0);
	ck_assert_int_eq(bind(server.socket, (struct sockaddr *)&address, size), 0);
	ck_assert_int_eq(getsockname(server.socket, (struct sockaddr *)&address, &size), 0);
	ck_assert_int_eq(listen(server.socket, 8), 0);
	setenv("DEBUGINFOD_URLS", formatted("http://127.0.0.1:%d", ntohs(address.sin_port)), 1);
	setenv("DEBUGINFOD_CACHE_PATH", temp_path("cache"), 1);
	setenv("no_proxy", "*", 1);
	ck_assert_int_eq(pthread_create(&server.thread, NULL, serve, NULL), 0);
	at_test_end(stop_server, NULL);
}

/* Where the server looks for the debug file that has this file's build ID. */
static const char *served_path(const char *path)
{
	return temp_path(shell("readelf -n %s | sed -n 's/.*Build ID: //p' | tr -d '\\n'", path));
}

/* Starts the server with the debug file of a program, and returns a stripped copy of that. */
static const char *published(const char *program)
{
	shell("objcopy --only-keep-debug %s %s && objcopy -S %s %s", program, served_path(program),
	      program, temp_path("stripped"));
	start_server();
	return temp_path("stripped");
}

static int find_value(const char *path, graft_progress_fn progress, void *context)
{
	LIBBPF_OPTS(graft_probe_opts, options, .progress = progress, .progress_ctx = context);

	return resolve_spec(formatted("exec=%s;inner pair->second", path), &options);
}

static int count_ends(void *ends, const char *step, size_t done, size_t total)
{
	*(int *)ends += strstr(step, "downloading") && done == total;
	return 0;
}

TEST(test_a_debug_file_is_downloaded_once_with_progress)
{
	const char *path = published(target("elf/pairs"));
	int ends = 0;

	ck_assert_int_eq(find_value(path, count_ends, &ends), 0);
	ck_assert_int_eq(ends, 1);
	assert_contains(logged_notices(), "downloaded a debug file");
	ck_assert_int_eq(find_value(path, NULL, NULL), 0);
	ck_assert_int_eq(find_value(target("elf/pairs"), NULL, NULL), 0);
	ck_assert_int_eq(server.requests, 1);
}

TEST(test_no_server_is_asked_without_the_variable)
{
	const char *path = published(target("elf/pairs"));

	unsetenv("DEBUGINFOD_URLS");
	ck_assert_int_eq(find_value(path, NULL, NULL), -ENOENT);
	ck_assert_int_eq(server.requests, 0);
}

static int find_function(const char *path, const char *name, bool cannot_wait)
{
	scoped(binary_close) struct binary binary = { .debug.progress.cannot_wait = cannot_wait };
	uint64_t offset;
	DIAG(diag);

	return diag_result(&diag,
			   binary_open(&binary, path, &diag)
				   ?: binary_find_functions(&binary, &name, 1, -1, &offset, &diag));
}

TEST(test_a_download_is_made_only_for_a_missing_name_and_then_serves_those_who_cannot_wait)
{
	const char *path = published(target("elf/libmarked.so"));

	ck_assert_int_eq(find_function(path, "exported", false), 0);
	ck_assert_int_eq(find_function(path, "private", true), -ENOENT);
	ck_assert_int_eq(server.requests, 0);
	ck_assert_int_eq(find_function(path, "private", false), 0);
	ck_assert_int_eq(find_function(path, "private", true), 0);
}

TEST(test_a_supplement_is_downloaded_too)
{
	shell("cd %s && cp %s program && cp program twin && dwz -m common program twin",
	      temp_folder(), target("elf/pairs"));
	ck_assert_int_eq(rename(temp_path("common"), served_path(temp_path("common"))), 0);
	ck_assert_int_eq(find_value(published(temp_path("program")), NULL, NULL), 0);
	ck_assert_int_eq(server.requests, 2);
}

static int give_up(void *context maybe_unused, const char *step, size_t done maybe_unused,
		   size_t total maybe_unused)
{
	return strstr(step, "downloading") != NULL;
}

TEST(test_a_download_can_be_given_up)
{
	ck_assert_int_eq(find_value(published(target("elf/pairs")), give_up, NULL), -ECANCELED);
	assert_warning("stopped while downloading");
}

TEST(test_a_server_that_lacks_the_file_or_has_another_is_named_as_the_cause)
{
	const char *path = published(target("elf/libmarked.so"));

	unlink(served_path(path));
	ck_assert_int_eq(find_function(path, "private", false), -ENOENT);
	assert_warning("no server of DEBUGINFOD_URLS has its debug file");

	setenv("DEBUGINFOD_CACHE_PATH", temp_path("second-cache"), 1);
	shell("cp %s %s", target("elf/libmarked.other.so"), served_path(path));
	ck_assert_int_eq(find_function(path, "private", false), -ENOENT);
	assert_warning("from another build");
}
