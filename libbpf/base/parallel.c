/* SPDX-License-Identifier: BSD-2-Clause */
/* Decides whether threads are safe to use, spreads them over the CPUs, and waits for their exit. */
#include "base/parallel.h"

#include <fcntl.h>
#include <pthread.h>
#include <sched.h>
#include <signal.h>
#include <stdatomic.h>
#include <string.h>
#include <sys/eventfd.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <time.h>

#include "base/compiler.h"
#include "base/file.h"
#include "base/text.h"
#include "base/process.h"
#include "base/scope.h"

enum {
	/* The verifier can take hundreds of megabytes for each program that it works on. */
	MOST_WORKERS = 7,
	/* Mostly for the application's thread-local variables, which glibc puts here. */
	STACK_SIZE = 1536 * 1024,
};

struct worker {
	struct team *team;
	pthread_t thread;
	void *stack;
	_Atomic(pid_t) id; /* 0 until it runs */
};

struct team {
	parallel_job *job;
	void *context;
	atomic_size_t next, end; /* a failure lowers `end` to its own index */
	cpu_set_t cpus; /* the caller's */
	struct worker workers[MOST_WORKERS];
	size_t worker_count;
};

static int read_seccomp_mode(char *line, size_t length maybe_unused, void *filtered)
{
	const char *mode = text_after(line, "Seccomp:\t");

	*(bool *)filtered = mode && *mode != '0';
	return mode != NULL;
}

/*
 * A seccomp filter may kill the process when it calls clone(), and there is no way to ask first.
 * Even prctl(PR_GET_SECCOMP) could be fatal, so read /proc: any loader is allowed to read files.
 */
static bool may_be_filtered(void)
{
	bool filtered = false;

	return file_for_each_line("/proc/thread-self/status", read_seccomp_mode, &filtered) < 0 ||
	       filtered;
}

/*
 * Once threads share the descriptor table, growing it waits for an RCU grace period. So grow it
 * now, by briefly opening a descriptor with a high number.
 */
static void make_room_for_descriptors(size_t count)
{
	auto_close int lowest = eventfd(0, EFD_CLOEXEC);
	int highest = lowest < 0 ? -1 : fcntl(lowest, F_DUPFD_CLOEXEC, lowest + (int)count);

	close_fd(&highest);
}

static void take_jobs(struct team *team)
{
	for (size_t index; (index = team->next++) < team->end;) {
		size_t end;

		if (team->job(index, team->context))
			continue;
		end = team->end;
		while (index < end && !atomic_compare_exchange_weak(&team->end, &end, index))
			;
	}
}

static void *work(void *context)
{
	struct worker *worker = context;

	worker->id = gettid();
	sched_setaffinity(0, sizeof(cpu_set_t), &worker->team->cpus);
	take_jobs(worker->team);
	return NULL;
}

/*
 * The scheduler often starts a thread on its creator's CPU, and moves it only after many
 * milliseconds. So each worker starts bound to its own share of the other CPUs, and work() then
 * lifts that restriction.
 */
static cpu_set_t share_of_cpus(const struct team *team, int own_cpu, size_t shares)
{
	size_t dealt = 0;
	cpu_set_t share;

	CPU_ZERO(&share);
	for (int cpu = 0; cpu < CPU_SETSIZE; cpu++)
		if (cpu != own_cpu && CPU_ISSET(cpu, &team->cpus) &&
		    dealt++ % shares == team->worker_count)
			CPU_SET(cpu, &share);
	return share;
}

/* We allocate the stack, because libc would keep its own mapped after the thread has ended. */
static bool start_worker(struct team *team, const cpu_set_t *cpus)
{
	struct worker *worker = &team->workers[team->worker_count];
	pthread_attr_t attributes;
	bool started = false;

	worker->team = team;
	worker->stack = mmap(NULL, STACK_SIZE, PROT_READ | PROT_WRITE,
			     MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | MAP_STACK, -1, 0);
	if (worker->stack == MAP_FAILED)
		return false;
	if (!pthread_attr_init(&attributes)) {
		started = !pthread_attr_setstack(&attributes, worker->stack, STACK_SIZE) &&
			  !pthread_attr_setaffinity_np(&attributes, sizeof(*cpus), cpus) &&
			  !pthread_create(&worker->thread, &attributes, work, worker);
		pthread_attr_destroy(&attributes);
	}
	if (!started)
		munmap(worker->stack, STACK_SIZE);
	return started;
}

/* The workers inherit a full signal mask, so they never take the application's signals. */
static void start_workers(struct team *team, size_t wanted)
{
	int own_cpu = sched_getcpu();
	sigset_t all, before;

	sigfillset(&all);
	pthread_sigmask(SIG_SETMASK, &all, &before);
	for (; team->worker_count < wanted; team->worker_count++) {
		cpu_set_t share = share_of_cpus(team, own_cpu, wanted);

		if (!start_worker(team, &share))
			break;
	}
	pthread_sigmask(SIG_SETMASK, &before, NULL);
}

/*
 * pthread_join() returns before the kernel has removed the thread. Until it has, unshare() and
 * setns() refuse to change the user or mount namespace. The wait is bounded, because a debugger can
 * keep a dead thread around indefinitely.
 */
static void await_removal(pid_t thread)
{
	enum { YIELDS = 200, PAUSES = 10000, PAUSE_NS = 100000 };
	siginfo_t unused;

	for (int i = 0; i < YIELDS + PAUSES && tgkill(process_id(), thread, 0) == 0; i++) {
		if (i < YIELDS)
			sched_yield();
		else
			nanosleep(&(struct timespec){ .tv_nsec = PAUSE_NS }, NULL);
	}
	/*
	 * The kernel frees the thread's ID before it takes the thread off the process's list, both
	 * under tasklist_lock. waitid() takes that lock, so it waits for the second step. It reaps
	 * nothing.
	 */
	waitid(P_ALL, 0, &unused, WEXITED | WNOHANG | WNOWAIT);
}

static void end_worker(struct worker *worker)
{
	/* The worker has not even started, as its CPUs are busy. Let it run on any. */
	if (!worker->id)
		pthread_setaffinity_np(worker->thread, sizeof(cpu_set_t), &worker->team->cpus);
	pthread_join(worker->thread, NULL);
	await_removal(worker->id);
	munmap(worker->stack, STACK_SIZE);
}

ssize_t parallel_run(size_t count, size_t threads, parallel_job *job, void *context)
{
	struct team team = { .job = job, .context = context, .end = count };
	int cancellation;

	if (may_be_filtered() || sched_getaffinity(0, sizeof(team.cpus), &team.cpus))
		return -1;
	threads = MIN(threads, count);
	threads = MIN(threads, (size_t)CPU_COUNT(&team.cpus));
	if (threads < 2)
		return -1;
	make_room_for_descriptors(count);

	/* The workers use `team` on this stack, so this thread must not be cancelled now. */
	pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &cancellation);
	start_workers(&team, MIN(threads - 1, (size_t)MOST_WORKERS));
	if (team.worker_count)
		take_jobs(&team);
	for (size_t i = 0; i < team.worker_count; i++)
		end_worker(&team.workers[i]);
	pthread_setcancelstate(cancellation, NULL);
	return team.worker_count ? (ssize_t)team.end : -1;
}
