/* SPDX-License-Identifier: BSD-2-Clause */
/* Each definition here is one that real kernels refuse, and the message must say what to change. */
#include <bpf/libbpf.h>

#include "harness/test.h"
#include "kernel/names.h"
#include "kernel/version.h"
#include "load/explain_map.h"
#include "support/bare.h"

struct definition {
	enum bpf_map_type type;
	__u32 key_size, value_size, max_entries, flags;
	const char *complaint;
};

#define TYPE(name) BPF_MAP_TYPE_##name

static const char *explanation(int err, const struct definition *map,
			       const struct bpf_map_create_opts *opts, const struct btf *btf)
{
	struct map_definition definition = { map->type, map->key_size, map->value_size,
					     .max_entries = map->max_entries };
	DIAG(diag);

	ck_assert_int_eq(explain_refused_map(&diag, err, "refused", &definition, opts, btf), err);
	return text_of(&diag);
}

static int create(const struct definition *map, struct bpf_map_create_opts *opts)
{
	opts->sz = sizeof(*opts);
	opts->map_flags = map->flags;
	return bpf_map_create(map->type, "refused", map->key_size, map->value_size,
			      map->max_entries, opts);
}

static void assert_refused(struct definition map, struct bpf_map_create_opts opts,
			   const struct btf *btf)
{
	int err = create(&map, &opts);

	ck_assert_msg(err < 0, "accepted: %s", map.complaint);
	if (kernel_version() < map_type_name(map.type).since)
		map.complaint = formatted("lacks the map type %s", map_type_name(map.type).name);
	assert_contains(explanation(err, &map, &opts, btf), map.complaint);
}

#define NO_OPTIONS ((struct bpf_map_create_opts){})
#define OPTIONS(...) ((struct bpf_map_create_opts){ __VA_ARGS__ })
#define MAP(...) ((struct definition){ __VA_ARGS__ })

KERNEL_TEST(test_the_refused_field_is_named_with_what_it_must_be)
{
	/* clang-format off */
	static const struct definition refused[] = {
		{ 0, 4, 4, 1, 0, "type 0 is no map type" },
		{ 99, 4, 4, 1, 0, "type 99 is no map type" },
		{ TYPE(HASH), 4, 4, 0, 0, "a hash map needs a max_entries of at least 1, not 0" },
		{ TYPE(HASH), 0, 0, 1, 0, "key_size of at least 1, not 0; a hash map needs a value_size" },
		{ TYPE(HASH), 3 << 20, 3 << 20, 1, 0, "key_size and value_size to add up to at most" },
		{ TYPE(HASH), 4, 4, 1 << 30, 0, "max_entries of at most 134217728" },
		{ TYPE(HASH), 4, 4, 1, 1 << 30, "stand for no flag: 0x40000000" },
		{ TYPE(HASH), 4, 4, 1, BPF_F_RDONLY | BPF_F_WRONLY, "both BPF_F_RDONLY and BPF_F_WRONLY" },
		{ TYPE(ARRAY), 4, 4, 1, BPF_F_RDONLY_PROG | BPF_F_WRONLY_PROG, "both BPF_F_RDONLY_PROG" },
		{ TYPE(LRU_HASH), 4, 4, 1, BPF_F_NO_COMMON_LRU | BPF_F_NUMA_NODE, "both BPF_F_NO_COMMON" },
		{ TYPE(ARRAY), 8, 4, 1, 0, "an array needs a key_size of 4 (a 32-bit index), not 8" },
		{ TYPE(ARRAY), 4, 1 << 20, 1 << 20, 0, "takes at least 1048580 MiB; make it smaller" },
		{ TYPE(PERCPU_ARRAY), 4, 40000, 1, 0, "value_size of at most 32768" },
		{ TYPE(PERF_EVENT_ARRAY), 4, 24, 1, 0, "value_size of 4 (an event's descriptor" },
		{ TYPE(STACK_TRACE), 4, 12, 1, 0, "value_size that is a multiple of 8" },
		{ TYPE(STACK_TRACE), 4, 1024, 1, 0, "at most 1016, not 1024: kernel.perf_event_max_stack" },
		{ TYPE(STACK_TRACE), 4, 40, 1, BPF_F_STACK_BUILD_ID, "a multiple of 32" },
		{ TYPE(LPM_TRIE), 8, 4, 1, 0, "the kernel refused it (EINVAL): "
					      "an LPM trie needs BPF_F_NO_PREALLOC in map_flags" },
		{ TYPE(LPM_TRIE), 261, 4, 1, BPF_F_NO_PREALLOC, "key_size of at most 260" },
		{ TYPE(DEVMAP), 4, 6, 1, 0, "value_size of 4 or 8" },
		{ TYPE(CPUMAP), 4, 4, 100000, 0, "CONFIG_NR_CPUS" },
		{ TYPE(SOCKHASH), 600, 4, 1, 0, "key_size of at most 512" },
		{ TYPE(RINGBUF), 0, 0, 5000, 0, "power of two and at least 4096, not 5000" },
		{ TYPE(USER_RINGBUF), 0, 0, 0, 0, "power of two" },
		{ TYPE(CGROUP_STORAGE), 4, 4, 0, 0, "key_size of 8 or 16" },
		{ TYPE(CGROUP_STORAGE), 8, 70000, 0, 0, "value_size of at most" },
		{ TYPE(TASK_STORAGE), 4, 4, 0, BPF_F_NO_PREALLOC, "needs BTF: compile with -g" },
		{ TYPE(ARRAY_OF_MAPS), 4, 4, 1, 0, "needs an inner map" },
		{ TYPE(STRUCT_OPS), 4, 4, 1, 0, "SEC(\".struct_ops.link\")" },
		{ TYPE(ARENA), 0, 0, 1, 0, "an arena needs BPF_F_MMAPABLE" },
		{ TYPE(ARENA), 0, 0, 1 << 21, BPF_F_MMAPABLE, "max_entries (its pages) of at most" },
		{ TYPE(RHASH), 4, 4, 1, 0, "a resizable hash map needs BPF_F_NO_PREALLOC" },
		{ TYPE(RHASH), 1 << 16, 4, 1, BPF_F_NO_PREALLOC, "key_size of at most 65535" },
		{ TYPE(INSN_ARRAY), 4, 4, 1, 0, "value_size of 16" },
	};
	/* clang-format on */

	for (size_t i = 0; i < ARRAY_SIZE(refused); i++)
		assert_refused(refused[i], NO_OPTIONS, NULL);
	if (!kernel_at_least(6, 19))
		assert_refused(MAP(TYPE(RINGBUF), 0, 0, 4096, BPF_F_RB_OVERWRITE,
				   "which came with Linux 6.19"),
			       NO_OPTIONS, NULL);
}

KERNEL_TEST(test_the_refused_option_is_named)
{
	int array = bare_map(TYPE(ARRAY), 4, 4, 1), programs = bare_map(TYPE(PROG_ARRAY), 4, 4, 1);
	int outer =
		create(&MAP(TYPE(ARRAY_OF_MAPS), 4, 4, 1, 0, ""), &OPTIONS(.inner_map_fd = array));

	assert_refused(MAP(TYPE(HASH), 4, 4, 1, 0, "map_extra of 0"), OPTIONS(.map_extra = 1),
		       NULL);
	assert_refused(MAP(TYPE(BLOOM_FILTER), 0, 4, 1, 0, "hash functions) of at most 15, not 16"),
		       OPTIONS(.map_extra = 16), NULL);
	assert_refused(
		MAP(TYPE(RHASH), 4, 4, 8, BPF_F_NO_PREALLOC, "first size) of at most 8, not 9"),
		OPTIONS(.map_extra = 9), NULL);
	assert_refused(MAP(TYPE(ARENA), 0, 0, 1, BPF_F_MMAPABLE, "multiple of 4096, not 0x10"),
		       OPTIONS(.map_extra = 16), NULL);
	assert_refused(MAP(TYPE(ARENA), 0, 0, 2, BPF_F_MMAPABLE, "must not cross"),
		       OPTIONS(.map_extra = 0xfffff000), NULL);
	assert_refused(MAP(TYPE(HASH), 4, 4, 1, BPF_F_NUMA_NODE, "numa_node must be a node"),
		       OPTIONS(.numa_node = 500), NULL);
	assert_refused(MAP(TYPE(QUEUE), 0, 4, 1, 0, "ifindex of 0"), OPTIONS(.map_ifindex = 1),
		       NULL);
	assert_refused(MAP(TYPE(HASH), 4, 4, 1, 0, "interface 1 cannot offload it"),
		       OPTIONS(.map_ifindex = 1), NULL);
	assert_refused(
		MAP(TYPE(HASH_OF_MAPS), 4, 4, 1, 0, "an array of maps cannot be an inner map"),
		OPTIONS(.inner_map_fd = outer), NULL);
	assert_refused(
		MAP(TYPE(HASH_OF_MAPS), 4, 4, 1, 0, "a program array cannot be an inner map"),
		OPTIONS(.inner_map_fd = programs), NULL);
	if (!kernel_at_least(6, 18))
		assert_refused(
			MAP(TYPE(HASH), 4, 4, 1, 0, "exclusive maps, which came with Linux 6.18"),
			OPTIONS(.excl_prog_hash = "", .excl_prog_hash_size = 32), NULL);
}

enum { INT = 1, LONG, LOCK, TIMER, LOCKED, TIMED, PAIR };

static struct btf *loaded_types(void)
{
	struct btf *btf = btf__new_empty();

	btf__add_int(btf, "int", 4, BTF_INT_SIGNED);
	btf__add_int(btf, "long", 8, BTF_INT_SIGNED);
	btf__add_struct(btf, "bpf_spin_lock", 4);
	btf__add_field(btf, "val", INT, 0, 0);
	btf__add_struct(btf, "bpf_timer", 16);
	btf__add_field(btf, "opaque", LONG, 0, 0);
	btf__add_struct(btf, "locked", 4);
	btf__add_field(btf, "lock", LOCK, 0, 0);
	btf__add_struct(btf, "timed", 16);
	btf__add_field(btf, "alarm", TIMER, 0, 0);
	btf__add_struct(btf, "pair", 4);
	btf__add_field(btf, "only", INT, 0, 0);
	ck_assert_int_eq(btf__load_into_kernel(btf), 0);
	return btf;
}

KERNEL_TEST(test_the_refused_type_is_named)
{
	/* clang-format off */
	static const struct {
		__u32 key, value;
		struct definition map;
	} refused[] = {
		{ PAIR, INT, { TYPE(TASK_STORAGE), 4, 4, 0, BPF_F_NO_PREALLOC, "a 32-bit integer" } },
		{ LONG, INT, { TYPE(LPM_TRIE), 8, 4, 1, BPF_F_NO_PREALLOC, "a struct as its key" } },
		{ TIMED, INT, { TYPE(CGROUP_STORAGE), 16, 4, 0, 0, "struct bpf_cgroup_storage_key as" } },
		{ INT, INT, { TYPE(DEVMAP), 4, 4, 1, 0, "in place of key and value types" } },
		{ INT, LONG, { TYPE(HASH), 4, 4, 1, 0, "value_size must be 8, the size of its value" } },
		{ INT, 0, { TYPE(HASH), 4, 4, 1, 0, "needs a value type" } },
		{ 0, INT, { TYPE(HASH), 4, 4, 1, 0, "needs a key type" } },
		{ INT, LOCKED, { TYPE(PERCPU_ARRAY), 4, 4, 1, 0, "cannot hold the bpf_spin_lock 'lock'" } },
		{ INT, LOCKED, { TYPE(ARRAY), 4, 4, 1, BPF_F_RDONLY_PROG, "rules out BPF_F_RDONLY_PROG" } },
	};
	/* clang-format on */
	struct btf *btf = loaded_types();

	for (size_t i = 0; i < ARRAY_SIZE(refused); i++)
		assert_refused(refused[i].map,
			       OPTIONS(.btf_fd = btf__fd(btf), .btf_key_type_id = refused[i].key,
				       .btf_value_type_id = refused[i].value),
			       btf);
	if (kernel_at_least(5, 15))
		assert_refused(
			MAP(TYPE(SK_STORAGE), 4, 16, 0, BPF_F_NO_PREALLOC, "the bpf_timer 'alarm'"),
			OPTIONS(.btf_fd = btf__fd(btf), .btf_key_type_id = INT,
				.btf_value_type_id = TIMED),
			btf);
	btf__free(btf);
}

/* The kernel and the table must agree: it refuses a definition exactly if a rule is broken. */
static void compare_with_kernel(struct definition map, struct bpf_map_create_opts opts)
{
	int fd = create(&map, &opts);
	const char *text = explanation(fd < 0 ? fd : -EINVAL, &map, &opts, NULL);
	bool faulted = !strstr(text, "gives no reason");

	ck_assert_msg(faulted == (fd < 0), "%s %u/%u/%u flags %#x gives %d, and: %s",
		      map_type_name(map.type).name, map.key_size, map.value_size, map.max_entries,
		      map.flags, fd, text);
	if (fd >= 0)
		close(fd);
}

static void vary_definition(struct definition valid, struct bpf_map_create_opts opts)
{
	static const __u32 sizes[] = { 0, 2, 4, 8, 16 };
	struct definition map;

	for (size_t i = 0; i < ARRAY_SIZE(sizes) * 3; i++) {
		__u32 *fields[] = { &map.key_size, &map.value_size, &map.max_entries };

		map = valid;
		*fields[i % 3] = sizes[i / 3];
		/* A size that contradicts a type is another test's subject. */
		if (!opts.btf_fd || fields[i % 3] == &map.max_entries)
			compare_with_kernel(map, opts);
	}
	for (__u32 flag = 1; flag <= BPF_F_RB_OVERWRITE; flag <<= 1) {
		map = valid;
		map.flags ^= flag;
		if (flag != BPF_F_TOKEN_FD)
			compare_with_kernel(map, opts);
	}
}

KERNEL_TEST(test_the_rules_of_every_type_agree_with_the_kernel)
{
	int inner = bare_map(TYPE(ARRAY), 4, 4, 1);
	struct btf *btf = loaded_types();

	for (int type = 1; type < __MAX_BPF_MAP_TYPE; type++) {
		const struct map_rules *rules = map_rules_of(type);
		struct definition valid = { type,
					    rules->key.min,
					    rules->value.min,
					    rules->entries.min,
					    rules->required_flags,
					    "" };
		struct bpf_map_create_opts opts = {};

		if (type == TYPE(STRUCT_OPS) || kernel_version() < map_type_name(type).since)
			continue;
		if (type == TYPE(RINGBUF) || type == TYPE(USER_RINGBUF))
			valid.max_entries = getpagesize();
		if (rules->traits & HOLDS_MAPS)
			opts.inner_map_fd = inner;
		if (rules->traits & NEEDS_BTF) {
			opts = OPTIONS(.btf_fd = btf__fd(btf), .btf_key_type_id = INT,
				       .btf_value_type_id = INT);
			valid.value_size = 4;
		}
		vary_definition(valid, opts);
	}
	btf__free(btf);
}

KERNEL_TEST(test_a_denied_map_is_put_down_to_the_capability)
{
	keep_capabilities(KEEP_BPF);
	assert_refused(MAP(TYPE(DEVMAP), 4, 4, 1, 0, "(EPERM): this process lacks CAP_NET_ADMIN"),
		       NO_OPTIONS, NULL);
	assert_refused(MAP(TYPE(HASH), 4, 4, 1, BPF_F_ZERO_SEED, "only BPF_F_ZERO_SEED calls for"),
		       NO_OPTIONS, NULL);
	keep_capabilities(KEEP_NOTHING);
	assert_refused(MAP(TYPE(HASH), 4, 4, 1, 0, "CAP_BPF, and kernel.unprivileged_bpf_disabled"),
		       NO_OPTIONS, NULL);
}

TEST(test_a_shortage_or_a_token_is_not_blamed_on_the_definition)
{
	struct definition map = { TYPE(HASH), 4, 4, 1, 0, "" };

	assert_contains(explanation(-EMFILE, &map, NULL, NULL), "ulimit -n");
	assert_contains(explanation(-ENOMEM, &map, NULL, NULL), "out of memory");
	map.type = TYPE(QUEUE);
	assert_contains(explanation(-EPERM, &map, &OPTIONS(.token_fd = 5), NULL),
			"queue to delegate_maps");
}

TEST(test_a_name_is_blamed_only_if_the_kernel_would_refuse_it)
{
	static const char *const names[][2] = {
		{ "per-cpu", "its name may have only" },
		{ "z\xc3\xa4hler", "its name may have only" },
		{ "nest_2.inner", "gives no reason" },
		{ "cut_off_before_$", "gives no reason" },
	};
	struct map_definition array = { TYPE(ARRAY), 4, 4, .max_entries = 1 };
	DIAG(diag);

	for (size_t i = 0; i < ARRAY_SIZE(names); i++) {
		explain_refused_map(&diag, -EINVAL, names[i][0], &array, NULL, NULL);
		assert_contains(text_of(&diag), names[i][1]);
	}
}
