/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * Tests that a load which spreads its programs and maps over threads looks the same to its caller
 * as one that does not.
 */
#include <bpf/bpf.h>
#include <bpf/graft.h>
#include <fcntl.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <pthread.h>
#include <sched.h>
#include <signal.h>
#include <stdatomic.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <sys/wait.h>

#include "base/compiler.h"
#include "base/parallel.h"
#include "harness/test.h"
#include "support/objects.h"

enum { PROGRAMS = 6, TABLES = 4, PATIENCE_MS = 30000 };

/* What the hook has seen of the calls for the fixture's programs, or for its tables. */
struct sightings {
	bool awaits_worker; /* the caller's call is held back until a worker has made one */
	int first_shared; /* calls for lower numbers are not held back */
	atomic_int by_workers;
	atomic_uint numbers_by_workers;
};

static struct sightings programs, tables;
static pid_t caller;
static atomic_bool worker_takes_signals;
static const char *scarce_map; /* the kernel has no memory for it, the first time */

static bool blocks_every_signal(void)
{
	sigset_t blocked;

	pthread_sigmask(SIG_BLOCK, NULL, &blocked);
	for (int number = 1; number <= SIGRTMAX; number++)
		if (number != SIGKILL && number != SIGSTOP &&
		    (number <= SIGSYS || number >= SIGRTMIN) && !sigismember(&blocked, number))
			return false;
	return true;
}

static void sight(struct sightings *seen, int number)
{
	if (gettid() != caller) {
		worker_takes_signals |= !blocks_every_signal();
		seen->numbers_by_workers |= 1U << number;
		seen->by_workers++;
	}
	if (seen->awaits_worker && number >= seen->first_shared)
		for (int i = 0; i < PATIENCE_MS && !seen->by_workers; i++)
			usleep(1000);
}

static bool watch(struct system_call *call, void *context maybe_unused)
{
	const union bpf_attr *attr = (void *)call->arguments[1];
	static atomic_bool refused;

	if (strcmp(call->name, "bpf") != 0)
		return false;
	if (call->arguments[0] == BPF_PROG_LOAD && strncmp(attr->prog_name, "long", 4) == 0)
		sight(&programs, attr->prog_name[4] - '0');
	if (call->arguments[0] != BPF_MAP_CREATE || strncmp(attr->map_name, "table", 5) != 0)
		return false;
	sight(&tables, attr->map_name[5] - '0');
	call->result = -ENOMEM;
	return scarce_map && strcmp(attr->map_name, scarce_map) == 0 &&
	       !atomic_exchange(&refused, true);
}

static struct bpf_object *open_watched(const char *name, bool expects_workers)
{
	struct bpf_object *object = opened_fixture(name, NULL);

	caller = gettid();
	programs = tables = (struct sightings){ .awaits_worker = expects_workers };
	intercept_calls_of_all_threads(watch, NULL);
	return object;
}

static struct bpf_program *program_of(struct bpf_object *object, int number)
{
	return bpf_object__find_program_by_name(object, formatted("long%d", number));
}

static struct bpf_map *table_of(struct bpf_object *object, int number)
{
	return bpf_object__find_map_by_name(object, formatted("table%d", number));
}

static void break_programs(struct bpf_object *object, unsigned int bits)
{
	struct bpf_map *constants = bpf_object__find_map_by_name(object, ".rodata");

	ck_assert_int_eq(bpf_map__set_initial_value(constants, &bits, sizeof(bits)), 0);
}

static void assert_program_runs(struct bpf_object *object, int number)
{
	char packet[64] = {};
	LIBBPF_OPTS(bpf_test_run_opts, run, .data_in = packet, .data_size_in = sizeof(packet));

	ck_assert_int_eq(bpf_prog_test_run_opts(bpf_program__fd(program_of(object, number)), &run),
			 0);
	ck_assert_int_eq(run.retval, number);
}

static struct bpf_map_info info_of(int fd)
{
	struct bpf_map_info info = {};

	ck_assert_int_eq(bpf_map_get_info_by_fd(fd, &info, &(__u32){ sizeof(info) }), 0);
	return info;
}

static void assert_loads(struct bpf_object *object)
{
	ck_assert_int_eq(bpf_object__load(object), 0);
	for (int i = 0; i < PROGRAMS; i++)
		assert_program_runs(object, i);
	for (int i = 0; i < TABLES && table_of(object, i); i++) {
		struct bpf_map_info info = info_of(bpf_map__fd(table_of(object, i)));

		assert_text(info.name, formatted("table%d", i));
		ck_assert_uint_eq(info.max_entries, (1 << 19) + i);
		ck_assert_uint_ne(info.btf_value_type_id, 0);
	}
	assert_no_warning();
}

static void assert_loads_in_turn(struct bpf_object *object)
{
	assert_loads(object);
	ck_assert_int_eq(programs.by_workers + tables.by_workers, 0);
}

KERNEL_TEST(test_workers_share_long_programs_and_large_maps)
{
	int descriptors = open_descriptors();

	assert_loads(open_watched("threads/heavy", true));
	ck_assert_int_gt(programs.by_workers, 0);
	ck_assert_int_gt(tables.by_workers, 0);
	/* .bss, .rodata and the BTF */
	assert_descriptors(descriptors + PROGRAMS + TABLES + 3);
}

KERNEL_TEST(test_little_work_gets_no_thread)
{
	struct bpf_object *object = open_watched("threads/heavy", false);

	for (int i = 0; i < TABLES; i++)
		bpf_map__set_max_entries(table_of(object, i), 100);
	for (int i = 1; i < PROGRAMS; i++)
		bpf_program__set_autoload(program_of(object, i), false);
	ck_assert_int_eq(bpf_object__load(object), 0);
	ck_assert_int_eq(programs.by_workers + tables.by_workers, 0);
}

KERNEL_TEST(test_workers_take_no_signal_and_the_caller_keeps_its_mask_and_cpus)
{
	cpu_set_t cpus_before, cpus_after;
	sigset_t mask;

	sigemptyset(&mask);
	sigaddset(&mask, SIGUSR1);
	pthread_sigmask(SIG_SETMASK, &mask, NULL);
	sched_getaffinity(0, sizeof(cpus_before), &cpus_before);
	assert_loads(open_watched("threads/heavy", true));
	ck_assert_int_gt(programs.by_workers, 0);
	ck_assert(!worker_takes_signals);

	pthread_sigmask(SIG_BLOCK, NULL, &mask);
	for (int number = 1; number <= SIGSYS; number++)
		ck_assert_int_eq(sigismember(&mask, number), number == SIGUSR1);
	sched_getaffinity(0, sizeof(cpus_after), &cpus_after);
	ck_assert(CPU_EQUAL(&cpus_before, &cpus_after));
}

static bool do_nothing(size_t index maybe_unused, void *context maybe_unused)
{
	return true;
}

/* TSan keeps a thread of its own. */
#ifndef __SANITIZE_THREAD__
/* Unsharing memory does nothing, but fails unless the process has one thread. */
KERNEL_TEST(test_no_thread_is_left_when_the_call_returns)
{
	int namespace = open("/proc/self/ns/mnt", O_RDONLY | O_CLOEXEC);
	struct bpf_object *object;

	for (int round = 0; round < 300; round++) {
		ssize_t done = parallel_run(2, 2, do_nothing, NULL);
		int unshared = unshare(CLONE_VM);

		ck_assert_int_eq(done, 2);
		ck_assert_int_eq(unshared, 0);
	}
	object = open_watched("threads/heavy", true);
	ck_assert_int_eq(bpf_object__load(object), 0);
	ck_assert_int_eq(setns(namespace, CLONE_NEWNS), 0);
	ck_assert_int_eq(unshare(CLONE_NEWUSER), 0);
	ck_assert_int_gt(programs.by_workers, 0);
}

KERNEL_TEST(test_a_forked_child_has_workers_of_its_own)
{
	pid_t child;
	int status;

	assert_loads(open_watched("threads/heavy", true));
	child = fork();
	if (!child)
		_exit(parallel_run(2, 2, do_nothing, NULL) != 2 || unshare(CLONE_VM));
	ck_assert_int_eq(waitpid(child, &status, 0), child);
	ck_assert_int_eq(status, 0);
}
#endif

KERNEL_TEST(test_a_child_that_has_exited_is_still_the_caller_s_to_collect)
{
	pid_t child = fork();
	siginfo_t exited;
	int status;

	if (!child)
		_exit(7);
	ck_assert_int_eq(waitid(P_PID, child, &exited, WEXITED | WNOWAIT), 0);
	ck_assert_int_eq(parallel_run(2, 2, do_nothing, NULL), 2);
	ck_assert_int_eq(waitpid(child, &status, 0), child);
	ck_assert_int_eq(WEXITSTATUS(status), 7);
}

static char transcript[1 << 16];
static atomic_bool logged_by_worker;

/* The verifier's log holds times and addresses, so only the start of each message is kept. */
static int transcribe(enum libbpf_print_level level, const char *format, va_list arguments)
{
	size_t length = strlen(transcript);
	char start[48];

	logged_by_worker |= gettid() != caller;
	vsnprintf(start, sizeof(start), format, arguments);
	return snprintf(transcript + length, sizeof(transcript) - length, "%d %s\n", level, start);
}

static const char *transcript_of_failure(bool expects_workers)
{
	struct bpf_object *object = open_watched("threads/heavy", expects_workers);
	int descriptors = open_descriptors();

	break_programs(object, 1 << 2 | 1 << 3 | 1 << 5);
	transcript[0] = '\0';
	libbpf_set_print(transcribe);
	assert_fails(bpf_object__load(object), EACCES);
	start_log_capture();
	ck_assert_int_eq(programs.by_workers > 0, expects_workers);
	for (int i = 0; i < PROGRAMS; i++)
		ck_assert_int_lt(bpf_program__fd(program_of(object, i)), 0);
	/* The BTF stays until close. */
	assert_descriptors(descriptors + 1);
	return formatted("%s", transcript);
}

KERNEL_TEST(test_the_first_error_and_the_log_are_those_of_a_load_in_turn)
{
	const char *side_by_side = transcript_of_failure(true);

	move_to_cpu(0);
	assert_text(side_by_side, transcript_of_failure(false));
	assert_contains(side_by_side, "prog 'long2'");
	assert_lacks(side_by_side, "long3");
	ck_assert(!logged_by_worker);
}

KERNEL_TEST(test_an_optional_program_fails_alone)
{
	struct bpf_object *object = open_watched("threads/heavy", true);

	break_programs(object, 1 << 1);
	graft_program__set_optional(program_of(object, 1), true);
	ck_assert_int_eq(bpf_object__load(object), 0);
	ck_assert_int_lt(bpf_program__fd(program_of(object, 1)), 0);
	for (int i = 0; i < PROGRAMS; i++)
		if (i != 1)
			assert_program_runs(object, i);
}

KERNEL_TEST(test_the_first_map_that_is_refused_is_reported)
{
	struct bpf_object *object = open_watched("threads/heavy", true);

	bpf_map__set_key_size(table_of(object, 1), 3);
	bpf_map__set_key_size(table_of(object, 2), 3);
	assert_fails(bpf_object__load(object), EINVAL);
	assert_warning("map 'table1'");
	for (int i = 0; i < TABLES; i++)
		ck_assert_int_lt(bpf_map__fd(table_of(object, i)), 0);
}

KERNEL_TEST(test_a_shortage_that_comes_of_working_side_by_side_fails_nothing)
{
	scarce_map = "table1";
	assert_loads(open_watched("threads/heavy", true));
}

static const char *warning_with_descriptors(int spare)
{
	struct bpf_object *object = open_watched("threads/heavy", false);
	struct rlimit before, few;
	int lowest;

	ck_assert_int_eq(bpf_object__prepare(object), 0);
	lowest = dup(STDERR_FILENO);
	close(lowest);
	getrlimit(RLIMIT_NOFILE, &before);
	few = (struct rlimit){ lowest + spare, before.rlim_max };
	clear_log();
	setrlimit(RLIMIT_NOFILE, &few);
	assert_fails(bpf_object__load(object), EMFILE);
	setrlimit(RLIMIT_NOFILE, &before);
	return logged_warnings();
}

KERNEL_TEST(test_descriptors_run_out_at_the_same_program)
{
	for (int spare = 1; spare < PROGRAMS; spare += 2)
		assert_contains(warning_with_descriptors(spare), formatted("prog 'long%d'", spare));
}

static void remove_pin(void *path)
{
	unlink(path);
}

KERNEL_TEST(test_maps_that_share_a_new_pin_are_one_map)
{
	struct bpf_object *object = open_watched("threads/heavy", true);
	struct bpf_map *first = table_of(object, 0), *second = table_of(object, 1);
	char *pin = formatted("/sys/fs/bpf/side_by_side_%d", getpid());
	int descriptors = open_descriptors();

	at_test_end(remove_pin, pin);
	bpf_map__set_max_entries(second, 1 << 19);
	bpf_map__set_pin_path(first, pin);
	bpf_map__set_pin_path(second, pin);
	ck_assert_int_eq(bpf_object__load(object), 0);
	ck_assert_uint_eq(info_of(bpf_map__fd(first)).id, info_of(bpf_map__fd(second)).id);
	assert_descriptors(descriptors + PROGRAMS + TABLES + 3);
}

static struct bpf_object *handled_object;
static int handler_calls;

static int check_turn(struct bpf_program *program maybe_unused,
		      struct bpf_prog_load_opts *options maybe_unused, long cookie maybe_unused)
{
	handler_calls++;
	ck_assert_int_eq(gettid(), caller);
	for (int i = 0; i < PROGRAMS - 1; i++)
		assert_program_runs(handled_object, i);
	return 0;
}

KERNEL_TEST(test_a_section_s_handler_runs_on_the_caller_after_the_programs_before)
{
	LIBBPF_OPTS(libbpf_prog_handler_opts, handler, .prog_prepare_load_fn = check_turn);

	ck_assert_int_gt(
		libbpf_register_prog_handler("classifier", BPF_PROG_TYPE_SCHED_CLS, 0, &handler),
		0);
	handled_object = open_watched("threads/heavy", true);
	assert_loads(handled_object);
	ck_assert_int_eq(handler_calls, 1);
	ck_assert_int_gt(programs.by_workers, 0);
}

KERNEL_TEST(test_programs_with_a_log_are_loaded_in_turn)
{
	struct bpf_object *object = open_watched("threads/heavy", false);

	for (int i = 0; i < PROGRAMS; i++)
		bpf_program__set_log_level(program_of(object, i), 4);
	assert_loads(object);
	ck_assert_int_eq(programs.by_workers, 0);
	for (int i = 1; i < PROGRAMS; i++)
		assert_contains(strstr(logged_text(), formatted("prog 'long%d': --", i - 1)),
				formatted("prog 'long%d': --", i));
}

KERNEL_TEST(test_the_first_user_of_a_program_array_goes_first_and_the_rest_side_by_side)
{
	struct bpf_object *object = open_watched("threads/heavy.tails", true);

	programs.first_shared = 1;
	assert_loads(object);
	ck_assert_int_gt(programs.by_workers, 0);
	ck_assert_uint_eq(programs.numbers_by_workers & 1, 0);
}

KERNEL_TEST(test_the_first_user_of_a_program_array_decides_its_type)
{
	struct bpf_object *object = open_watched("threads/heavy.tails", false);

	bpf_program__set_type(program_of(object, 0), BPF_PROG_TYPE_SOCKET_FILTER);
	assert_fails(bpf_object__load(object), EINVAL);
	assert_contains(logged_warnings(), "prog 'long1'");
}

KERNEL_TEST(test_a_caller_on_one_cpu_loads_in_turn)
{
	move_to_cpu(1);
	assert_loads_in_turn(open_watched("threads/heavy", false));
}

KERNEL_TEST(test_a_filter_that_kills_for_a_thread_is_not_provoked)
{
	struct sock_filter rules[] = {
		BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(struct seccomp_data, nr)),
		BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, SYS_clone, 3, 0),
		BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, SYS_clone3, 2, 0),
		BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, SYS_sched_getaffinity, 1, 0),
		BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW),
		BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_KILL_PROCESS),
	};
	struct bpf_object *object = open_watched("threads/heavy", false);
	pid_t child = fork();
	int status;

	/* A sanitizer's check for leaks would trip the filter at exit. */
	if (!child)
		_exit(prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER,
			    &(struct sock_fprog){ ARRAY_SIZE(rules), rules }) ||
		      bpf_object__load(object));
	ck_assert_int_eq(waitpid(child, &status, 0), child);
	ck_assert_int_eq(status, 0);
}

/* Once its children are to have a new PID namespace, the kernel refuses a process any thread. */
KERNEL_TEST(test_a_caller_that_cannot_have_a_thread_loads_in_turn)
{
	struct bpf_object *object = open_watched("threads/heavy", false);
	int own = open("/proc/self/ns/pid", O_RDONLY | O_CLOEXEC);

	/* TSan starts its own thread with the first other one. */
	ck_assert_int_eq(parallel_run(2, 2, do_nothing, NULL), 2);
	ck_assert_int_eq(unshare(CLONE_NEWPID), 0);
	ck_assert_int_eq(parallel_run(2, 2, do_nothing, NULL), -1);
	assert_loads_in_turn(object);
	ck_assert_int_eq(setns(own, CLONE_NEWPID), 0);
}
