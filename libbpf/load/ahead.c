/* SPDX-License-Identifier: BSD-2-Clause */
/* Finds runs of maps or programs whose order does not matter, and that are worth a thread. */
#include "load/ahead.h"

#include "base/parallel.h"
#include "insn/insn.h"
#include "kernel/cpus.h"
#include "kernel/memlock.h"
#include "load/create_map.h"

/* Costs are rough guesses at the kernel's time, in microseconds. */
enum {
	/* The least work that repays a thread, which takes about 150 to start and end. */
	WORTH_A_THREAD = 500,
	COST_OF_A_PROGRAM = 50,
	COST_OF_AN_INSTRUCTION = 3,
	BYTES_PER_MICROSECOND = 8192,
	/* What a hash table adds to an element, and the work of linking it, in bytes as dear. */
	ELEMENT_OVERHEAD = 256,
	BUCKET_SIZE = 16,
};

/* A failure discards the rest of its run, so runs are kept short. */
enum { LONGEST_RUN = 256 };

/* One call to the kernel: for a map, or for a variant of a program. */
struct job {
	size_t index; /* of the map or the program */
	int *fd;
	struct variant *variant;
	union {
		struct bpf_map_create_opts map;
		struct bpf_prog_load_opts program;
	} options;
};

struct run {
	struct load *load;
	size_t first, end;
	uint64_t total_cost, largest_cost;
	VECTOR(struct job) jobs;
};

/* What differs between maps and programs. */
struct subject {
	/* Adds its costs to the run, or returns false if it must wait for its turn. */
	bool (*admit)(struct run *run, size_t index);
	/* Adds its jobs, or returns false. */
	bool (*plan)(struct run *run, size_t index);
	parallel_job *submit;
};

static void add_cost(struct run *run, uint64_t cost)
{
	run->total_cost += cost;
	run->largest_cost = MAX(run->largest_cost, cost);
}

static struct job *add_job(struct run *run, size_t index, int *fd)
{
	struct job *job = vector_extend(&run->jobs, 1);

	if (job) {
		job->index = index;
		job->fd = fd;
	}
	return job;
}

/* A failure here only shortens the run: it comes again in its turn, and is reported then. */
static void plan_jobs(struct run *run, const struct subject *subject)
{
	struct diag *diag = run->load->diag;
	DIAG(ignored);

	run->load->diag = &ignored;
	for (size_t index = run->first; index < run->end; index++)
		if (!subject->plan(run, index))
			run->end = index;
	run->load->diag = diag;
}

static size_t submit_jobs(struct run *run, const struct subject *subject, size_t threads)
{
	ssize_t done;

	/* The first map or program would do this, which can log. */
	if (run->jobs.count < 2 || memlock_prepare())
		return run->end;
	done = parallel_run(run->jobs.count, threads, subject->submit, run);
	if (done < 0)
		return SIZE_MAX;
	if ((size_t)done == run->jobs.count)
		return run->end;
	/* What later jobs hold could be what the failed one lacked. */
	for (size_t i = done; i < run->jobs.count; i++)
		close_fd(run->jobs.items[i].fd);
	return run->jobs.items[done].index + 1;
}

static size_t run_ahead(struct load *load, const struct subject *subject, size_t first,
			size_t count)
{
	struct run run = { .load = load, .first = first, .end = first };
	size_t threads, next;

	if (!load->backend->is_thread_safe)
		return SIZE_MAX;
	while (run.end < MIN(count, first + LONGEST_RUN) && subject->admit(&run, run.end))
		run.end++;
	/* The largest job takes its time however many threads there are. */
	threads = 1 + MIN((run.total_cost - run.largest_cost) / WORTH_A_THREAD, LONGEST_RUN);
	if (threads < 2)
		return run.end;
	plan_jobs(&run, subject);
	next = submit_jobs(&run, subject, threads);
	vector_free(&run.jobs);
	return next;
}

/*
 * Maps.
 */

/* The time goes into clearing the memory that a map takes at once. */
static uint64_t cost_of_map(const struct map_definition *definition)
{
	uint64_t element = definition->value_size;
	uint64_t overhead = (uint64_t)definition->key_size + ELEMENT_OVERHEAD;
	DIAG(ignored);

	switch (definition->type) {
	case BPF_MAP_TYPE_RINGBUF:
	case BPF_MAP_TYPE_USER_RINGBUF:
		element = 1;
		break;
	case BPF_MAP_TYPE_PERCPU_ARRAY:
		element *= MAX(cpus_possible(&ignored), 1);
		break;
	case BPF_MAP_TYPE_PERCPU_HASH:
	case BPF_MAP_TYPE_LRU_PERCPU_HASH:
		element = element * MAX(cpus_possible(&ignored), 1) + overhead;
		break;
	case BPF_MAP_TYPE_HASH:
	case BPF_MAP_TYPE_LRU_HASH:
		element += overhead;
		break;
	case BPF_MAP_TYPE_LPM_TRIE:
		return 0;
	default:
		break;
	}
	if (definition->map_flags & BPF_F_NO_PREALLOC)
		element = BUCKET_SIZE;
	return MIN(element, UINT32_MAX) * definition->max_entries / BYTES_PER_MICROSECOND;
}

static bool awaits_creation(const struct bpf_map *map)
{
	return map->autocreate && map->fd < 0;
}

/* Whether one call makes it, which needs no other map and involves no device or subsystem. */
static bool stands_alone(const struct bpf_map *map)
{
	return !map_type_holds_maps(map->definition.type) && !map->exclusive_program &&
	       !map->ifindex && map_origin(map) != MAP_STRUCT_OPS;
}

static bool admit_map(struct run *run, size_t index)
{
	const struct bpf_map *map = object_map_at(run->load->object, index);

	if (!awaits_creation(map))
		return true;
	if (!stands_alone(map) || (map->pin_path && access(map->pin_path, F_OK) == 0))
		return false;
	add_cost(run, cost_of_map(&map->definition));
	return true;
}

static bool plan_map(struct run *run, size_t index)
{
	struct bpf_map *map = object_map_at(run->load->object, index);
	struct job *job;

	if (!awaits_creation(map))
		return true;
	job = count_map_cpus(run->load, map) ? NULL : add_job(run, index, &map->fd);
	if (job)
		set_map_options(run->load, map, &job->options.map);
	return job;
}

static bool submit_map(size_t index, void *context)
{
	const struct run *run = context;
	const struct job *job = &run->jobs.items[index];
	struct backend *backend = run->load->backend;

	return !backend->operations->create_map(
		backend, object_map_at(run->load->object, job->index), &job->options.map);
}

size_t create_maps_ahead(struct load *load, size_t first)
{
	static const struct subject maps = { admit_map, plan_map, submit_map };

	return run_ahead(load, &maps, first, load->object->maps.count);
}

/*
 * Programs.
 */

/* The first program to be loaded with such a map decides which others the kernel lets use it. */
static bool takes_an_owner(const struct bpf_map *map)
{
	switch (map->definition.type) {
	case BPF_MAP_TYPE_PROG_ARRAY:
	case BPF_MAP_TYPE_DEVMAP:
	case BPF_MAP_TYPE_DEVMAP_HASH:
	case BPF_MAP_TYPE_CPUMAP:
		return true;
	default:
		return false;
	}
}

void note_map_owners(const struct load *load, const struct linked_code *code)
{
	vector_for_each(reference, &code->references)
		if (reference->kind == REFERENCE_MAP)
			object_map_at(load->object, reference->target)->has_user = true;
}

/* A descriptor that the caller has written into the code could be that of any map. */
static bool may_become_an_owner(const struct load *load, const struct linked_code *code)
{
	size_t known = 0, loaded = 0;

	vector_for_each(reference, &code->references) {
		const struct bpf_map *map;

		if (reference->kind != REFERENCE_MAP)
			continue;
		map = object_map_at(load->object, reference->target);
		if (takes_an_owner(map) && !map->has_user)
			return true;
		known += map->autocreate;
	}
	vector_for_each(insn, &code->insns)
		loaded += insn_is_wide_load(insn) && insn->src_reg == BPF_PSEUDO_MAP_FD;
	return loaded > known;
}

/*
 * A section's handler may look at the programs before its own, logs may share a buffer, a
 * device's driver sees the programs that are bound to it, and an inspector wants each one's
 * figures.
 */
static bool admit_program(struct run *run, size_t index)
{
	const struct bpf_program *program = &run->load->object->programs.items[index];

	if (!program->autoload)
		return true;
	if (program->handler.prepare_load || program->log.level || program->ifindex ||
	    run->load->inspector)
		return false;
	/* It is about to be refused, with a notice. */
	if (program->type == BPF_PROG_TYPE_STRUCT_OPS && !program->target.btf_id)
		return false;
	vector_for_each(variant, &program->variants)
		if (may_become_an_owner(run->load, &variant->code))
			return false;
	vector_for_each(variant, &program->variants)
		add_cost(run,
			 COST_OF_A_PROGRAM + COST_OF_AN_INSTRUCTION * variant->code.insns.count);
	return true;
}

static bool plan_program(struct run *run, size_t index)
{
	struct bpf_program *program = &run->load->object->programs.items[index];

	if (!program->autoload)
		return true;
	vector_for_each(variant, &program->variants) {
		LIBBPF_OPTS(bpf_prog_load_opts, options);
		struct job *job = default_load_options(run->load, program, variant, &options)
					  ? NULL
					  : add_job(run, index, &variant->fd);

		if (!job)
			return false;
		job->variant = variant;
		memcpy(&job->options.program, &options, sizeof(options));
	}
	return true;
}

static bool submit_program(size_t index, void *context)
{
	const struct run *run = context;
	struct job *job = &run->jobs.items[index];
	struct backend *backend = run->load->backend;

	return !backend->operations->load_program(backend,
						  &run->load->object->programs.items[job->index],
						  job->variant, &job->options.program);
}

size_t load_programs_ahead(struct load *load, size_t first)
{
	static const struct subject programs = { admit_program, plan_program, submit_program };

	return run_ahead(load, &programs, first, load->object->programs.count);
}
