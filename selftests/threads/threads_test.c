/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * Tests that separate objects can be used in separate threads. `make test` runs this directory
 * under TSan too.
 */
#include <bpf/graft.h>
#include <pthread.h>

#include "base/compiler.h"
#include "reliability/rounds.h"
#include "support/played_files.h"

enum { THREADS = 4 };

/* Check's asserts are for the main thread, so a job returns whether all went as it should. */
typedef bool thread_job(int index);

struct worker {
	pthread_t thread;
	thread_job *job;
	int index;
	bool succeeded;
};

static pthread_barrier_t start;

static void *work(void *context)
{
	struct worker *worker = context;

	pthread_barrier_wait(&start);
	worker->succeeded = worker->job(worker->index);
	return NULL;
}

/* The harness's own callback takes a lock, which would order the threads and so hide races. */
static int print_warning(enum libbpf_print_level level, const char *format, va_list arguments)
{
	return level == LIBBPF_WARN ? vdprintf(STDERR_FILENO, format, arguments) : 0;
}

static void run_together(thread_job *job)
{
	struct worker workers[THREADS];

	libbpf_set_print(print_warning);
	ck_assert_int_eq(pthread_barrier_init(&start, NULL, THREADS), 0);
	for (int i = 0; i < THREADS; i++) {
		workers[i] = (struct worker){ .job = job, .index = i };
		ck_assert_int_eq(pthread_create(&workers[i].thread, NULL, work, &workers[i]), 0);
	}
	for (int i = 0; i < THREADS; i++)
		ck_assert_int_eq(pthread_join(workers[i].thread, NULL), 0);
	for (int i = 0; i < THREADS; i++)
		ck_assert_msg(workers[i].succeeded, "thread %d failed", i);
}

static struct played_round rounds[THREADS];

static bool load_alike(int index)
{
	struct played_round *round = &rounds[index];
	uint32_t first;

	if (play_round(round))
		return false;
	first = round->digest;
	for (int i = 0; i < 20; i++)
		if (play_round(round) || round->digest != first || libbpf_num_possible_cpus() <= 0)
			return false;
	return true;
}

TEST(test_threads_load_their_own_objects_at_the_same_time)
{
	static const char *const names[] = { "load/tables", "reliability/everything" };

	for (int i = 0; i < THREADS; i++)
		rounds[i] = played_round_of(names[i % 2]);
	run_together(load_alike);
	for (int i = 0; i < THREADS; i++)
		ck_assert_uint_eq(rounds[i].digest, rounds[i % 2].digest);
}

static bool fail_alone(int index)
{
	char path[32];

	snprintf(path, sizeof(path), "/no/such/%d.o", index);
	for (int i = 0; i < 20; i++) {
		libbpf_set_print(print_warning);
		if (bpf_object__open(path) || errno != ENOENT || !strstr(graft_last_error(), path))
			return false;
	}
	return true;
}

TEST(test_each_thread_has_its_own_last_error)
{
	run_together(fail_alone);
}

static bool handle_a_section(int index)
{
	char section[32];

	snprintf(section, sizeof(section), "thread%d", index);
	for (int i = 0; i < 100; i++) {
		int id = libbpf_register_prog_handler(section, BPF_PROG_TYPE_XDP, index, NULL);
		enum bpf_attach_type attach_type;
		enum bpf_prog_type type;

		if (id < 0 || libbpf_prog_type_by_name(section, &type, &attach_type) ||
		    (int)attach_type != index || libbpf_unregister_prog_handler(id))
			return false;
	}
	return true;
}

TEST(test_threads_register_and_use_section_handlers)
{
	run_together(handle_a_section);
}

static struct btf *shared_types;

/* Repeated lookups make the handle build its index. */
static bool search_types(int index maybe_unused)
{
	for (int i = 0; i < 100; i++)
		if (btf__align_of(shared_types, btf__find_by_name(shared_types, "pump_ops")) != 8 ||
		    btf__find_str(shared_types, "tgid") <= 0)
			return false;
	return true;
}

TEST(test_threads_read_one_btf_together)
{
	shared_types = played_round_of("load/calls").vmlinux;
	run_together(search_types);
}

static const char *specification;
static size_t expected_sites;

static bool resolve(int index maybe_unused)
{
	struct bpf_object *object = graft_object__open_specs(&specification, 1, NULL);
	bool found =
		object && graft_object__resolve(object) == 0 &&
		graft_program__site_cnt(bpf_object__next_program(object, NULL)) == expected_sites;

	bpf_object__close(object);
	return found;
}

/* No thread has opened libdw yet, so they race to do it. */
TEST(test_threads_read_dwarf_together)
{
	specification = formatted("exec=%s;inspect item->colour", target("trace/shapes"));
	expected_sites = 1;
	run_together(resolve);
}

/* BTF that is as small as this is kept, and so shared. */
TEST(test_threads_share_the_kernel_s_types)
{
	play_kernel_files();
	specification = played_kernel_has_values() ? "bpf_task_w* flags" : "bpf_task_w*";
	expected_sites = 1;
	run_together(resolve);
}

static const char *object_path;

static bool load_for_real(int index maybe_unused)
{
	struct bpf_object *object = bpf_object__open(object_path);
	bool loaded = object && bpf_object__load(object) == 0;

	bpf_object__close(object);
	return loaded;
}

/* The threads race to probe the kernel's features and to read its BTF. */
KERNEL_TEST(test_threads_make_a_process_s_first_loads_together)
{
	object_path = fixture("load/co_re");
	run_together(load_for_real);
}
