/* SPDX-License-Identifier: BSD-2-Clause */
/* Implements the helpers of rig.h, which the tests of this folder share. */
#include "trace/rig.h"

#include <arpa/inet.h>
#include <fcntl.h>
#include <signal.h>
#include <sys/wait.h>

static void close_object(void *object)
{
	bpf_object__close(object);
}

static void destroy_link(void *link)
{
	bpf_link__destroy(link);
}

static void free_ring(void *ring)
{
	ring_buffer__free(ring);
}

static struct bpf_object *open_all(const char *const *specs, const struct graft_probe_opts *options)
{
	size_t count = 0;

	while (specs[count])
		count++;
	return graft_object__open_specs(specs, count, options);
}

struct bpf_object *object_of(const char *const *specs, const struct graft_probe_opts *options)
{
	struct bpf_object *object = open_all(specs, options);

	ck_assert_msg(object, "%s", graft_last_error());
	at_test_end(close_object, object);
	return object;
}

const struct bpf_program *resolved(const char *spec, const struct graft_probe_opts *options)
{
	struct bpf_object *object = object_of(SPECS(spec), options);

	ck_assert_int_eq(graft_object__resolve(object), 0);
	return bpf_object__next_program(object, NULL);
}

int try_resolving(const char *const *specs, const struct graft_probe_opts *options)
{
	struct bpf_object *object = open_all(specs, options);
	int err = object ? graft_object__resolve(object) : -errno;

	bpf_object__close(object);
	return err;
}

struct request {
	const char *const *specs;
	const struct graft_probe_opts *options;
};

static int try_request(void *context)
{
	const struct request *request = context;

	return try_resolving(request->specs, request->options);
}

int sweep_resolving(const char *const *specs, const struct graft_probe_opts *options)
{
	return sweep_allocations(try_request, &(struct request){ specs, options });
}

const char *in(const char *program, const char *rest)
{
	return formatted("exec=%s;%s", target(formatted("trace/%s", program)), rest);
}

const char *verdicts_of(const struct bpf_program *program)
{
	const char *text = "";

	for (size_t i = 0; i < graft_program__site_cnt(program); i++) {
		const struct graft_site *site = graft_program__site(program, i);

		text = formatted("%s%s %s\n", text, graft_site__name(site),
				 graft_site__skip_reason(site) ? "skipped" : "probed");
	}
	return text;
}

const char *sites_of(const char *spec)
{
	struct bpf_object *object = object_of(SPECS(spec), NULL);
	const struct bpf_program *program = bpf_object__next_program(object, NULL);
	const char *text = "";

	ck_assert_msg(!graft_object__resolve(object), "%s", graft_last_error());
	for (size_t i = 0; i < graft_program__site_cnt(program); i++) {
		const struct graft_site *site = graft_program__site(program, i);

		text = formatted("%s%s", text, graft_site_kind_str(graft_site__kind(site)));
		if (graft_site__skip_reason(site))
			text = formatted("%s skipped: %s", text, graft_site__skip_reason(site));
		for (size_t j = 0; j < graft_site__value_cnt(site); j++)
			text = formatted("%s %s=%s", text,
					 graft_value__name(graft_site__value(site, j)),
					 graft_value__location(graft_site__value(site, j)));
		text = formatted("%s\n", text);
	}
	return text;
}

const char *caveat_of(const char *spec)
{
	struct bpf_object *object = object_of(SPECS(spec), NULL);

	ck_assert_msg(!graft_object__resolve(object), "%s", graft_last_error());
	return graft_program__caveat(bpf_object__next_program(object, NULL)) ?: "";
}

const char *refusal_of(const char *spec, int code)
{
	struct bpf_object *object;
	int err;

	clear_log();
	object = graft_object__open_specs(&spec, 1, NULL);
	err = object ? graft_object__resolve(object) : -errno;
	bpf_object__close(object);
	ck_assert_msg(err == -code, "\"%s\" gave %d: %s", spec, err, logged_warnings());
	ck_assert_int_eq(logged_warning_count(), 1);
	return formatted("%s", graft_last_error());
}

struct bpf_link *attached(const struct bpf_program *program)
{
	struct bpf_link *link = bpf_program__attach(program);

	ck_assert_msg(link, "%s", graft_last_error());
	at_test_end(destroy_link, link);
	return link;
}

struct bpf_link *counting(const char *spec, enum graft_probe_api api)
{
	LIBBPF_OPTS(graft_probe_opts, options, .api = api, .count = true);
	struct bpf_object *counter = object_of(SPECS(spec), &options);

	ck_assert_msg(!bpf_object__load(counter), "%s", graft_last_error());
	return attached(bpf_object__next_program(counter, NULL));
}

static void print_value(FILE *out, const struct graft_sample *sample, size_t index)
{
	const struct graft_value *value = graft_site__value(sample->site, index);
	enum graft_format format = graft_value__format(value);
	long long number = (long long)sample->numbers[index];
	char address[INET6_ADDRSTRLEN];

	fprintf(out, " %s=", graft_value__name(value));
	if (sample->failed >> index & 1)
		fputs("null", out);
	else if (format == GRAFT_FORMAT_STRING)
		fprintf(out, "\"%s\"", (const char *)sample->data[index]);
	else if (format == GRAFT_FORMAT_IPV4)
		fputs(inet_ntop(AF_INET, &number, address, sizeof(address)), out);
	else if (format == GRAFT_FORMAT_IPV6)
		fputs(inet_ntop(AF_INET6, sample->data[index], address, sizeof(address)), out);
	else if (format == GRAFT_FORMAT_BIG_ENDIAN)
		fprintf(out, "%d", ntohs(number));
	else if (graft_value__enum_name(value, number))
		fputs(graft_value__enum_name(value, number), out);
	else
		fprintf(out, format == GRAFT_FORMAT_HEX ? "%#llx" : "%lld", number);
}

static int print_sample(void *context, void *record, size_t size)
{
	LIBBPF_OPTS(graft_sample, sample);
	struct trace *trace = context;

	if (graft_object__decode_sample(trace->object, record, size, &sample))
		return -errno;
	trace->count++;
	if (trace->inspect)
		trace->inspect(&sample);
	fputs(trace->names_sites ? graft_site__name(sample.site)
				 : graft_program__event(sample.prog),
	      trace->lines);
	for (size_t i = 0; i < graft_site__value_cnt(sample.site); i++)
		print_value(trace->lines, &sample, i);
	fputc('\n', trace->lines);
	return 0;
}

struct trace *trace_object(struct bpf_object *object)
{
	struct trace *trace = keep_until_end(calloc(1, sizeof(*trace)));
	struct bpf_program *program;
	size_t count = 0;

	trace->object = object;
	ck_assert_msg(!bpf_object__load(object), "%s", graft_last_error());
	bpf_object__for_each_program(program, object)
		if (bpf_program__autoload(program))
			trace->links[count++] = attached(program);
	trace->ring = ring_buffer__new(graft_object__sample_fd(object), print_sample, trace, NULL);
	ck_assert_ptr_nonnull(trace->ring);
	at_test_end(free_ring, trace->ring);
	return trace;
}

struct trace *trace_specs(const char *const *specs, enum graft_probe_api api)
{
	LIBBPF_OPTS(graft_probe_opts, options, .api = api, .scope = GRAFT_SCOPE_FOLLOWED,
		    .count = true, .samples = true);

	return trace_object(object_of(specs, &options));
}

static const char *trace_child(struct trace *trace, void (*function)(void), const char *command)
{
	pid_t child = fork();
	char *text = NULL;
	size_t size;
	int status;

	ck_assert_int_ge(child, 0);
	if (!child) {
		raise(SIGSTOP);
		if (function)
			function();
		else
			execlp("sh", "sh", "-c", command, NULL);
		_exit(!function);
	}
	ck_assert_int_eq(waitpid(child, &status, WUNTRACED), child);
	ck_assert_int_eq(graft_object__follow(trace->object, child), 0);
	trace->lines = open_memstream(&text, &size);
	kill(child, SIGCONT);
	while (!waitpid(child, &status, WNOHANG))
		ck_assert_int_ge(ring_buffer__poll(trace->ring, 10), 0);
	ck_assert_int_eq(status, 0);
	ck_assert_int_ge(ring_buffer__consume(trace->ring), 0);
	fclose(trace->lines);
	return keep_until_end(text);
}

const char *trace_call(struct trace *trace, void (*function)(void))
{
	return trace_child(trace, function, NULL);
}

const char *trace_shell(struct trace *trace, const char *command)
{
	return trace_child(trace, NULL, command);
}

const char *trace_here(struct trace *trace, void (*function)(void))
{
	char *text = NULL;
	size_t size;

	function();
	trace->lines = open_memstream(&text, &size);
	ck_assert_int_ge(ring_buffer__consume(trace->ring), 0);
	fclose(trace->lines);
	return keep_until_end(text);
}

struct graft_counts counts_of(const struct bpf_link *link)
{
	LIBBPF_OPTS(graft_counts, counts);

	ck_assert_int_eq(graft_link__counts(link, &counts), 0);
	return counts;
}

void seek_null(void)
{
	int fd = open("/dev/null", O_RDWR);

	lseek(fd, 4242, SEEK_CUR);
	close(fd);
}

int tracefs_probes(void)
{
	return atoi(shell("cat /sys/kernel/tracing/[ku]probe_events | wc -l"));
}
