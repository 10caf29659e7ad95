/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * CO-RE agrees with the compiler. Pairs of structs get the same fields in unrelated random layouts.
 * One side is relocated against the other, and must select exactly the bits that the compiler sets
 * when it initialises that field. SEED=N picks other pairs.
 */
#include <bpf/btf.h>

#include "base/hash.h"
#include "btf/find.h"
#include "co_re/resolve.h"
#include "elf/reader.h"
#include "harness/test.h"
#include "parse/description.h"

enum { PAIRS = 40, PROBES_PER_PAIR = 5, PROBES = PAIRS * PROBES_PER_PAIR };
enum { FIELDS = 4, DEPTH = 3, SHORTEST_ARRAY = 2 };

enum nature { SCALAR, NESTED, ARRAY_OF_NESTED };

static uint32_t seed;

static uint32_t below(uint32_t *state, uint32_t bound)
{
	*state = *state * 1664525 + 1013904223;
	return (*state >> 16) % bound;
}

/*
 * What both sides share: a struct's `shape` fixes the nature and the shape of each of its fields.
 */
static uint32_t shape_of_field(uint32_t shape, uint32_t field)
{
	return hash_combine(shape, field + 1);
}

static enum nature nature_of(uint32_t shape, int depth)
{
	return depth == DEPTH || shape % 5 > ARRAY_OF_NESTED ? SCALAR : (enum nature)(shape % 5);
}

static void write_scalar(FILE *out, uint32_t *layout, const char *name)
{
	static const char *const types[] = { "char", "short", "int", "long long" };
	uint32_t width = below(layout, ARRAY_SIZE(types));

	fprintf(out, "%s %s %s", below(layout, 2) ? "signed" : "unsigned", types[width], name);
	if (below(layout, 3) == 0)
		fprintf(out, " : %u", 1 + below(layout, 8U << width));
}

static void write_fields(FILE *out, uint32_t *layout, uint32_t shape, int depth)
{
	uint32_t first = below(layout, FIELDS);
	int groups = 0;

	for (uint32_t i = 0; i < FIELDS; i++) {
		uint32_t field = (first + i) % FIELDS, inner = shape_of_field(shape, field);
		enum nature nature = nature_of(inner, depth);

		if (below(layout, 3) == 0)
			fprintf(out, "char padding%u[%u];\n", field, 1 + below(layout, 9));
		for (; below(layout, 4) == 0; groups++)
			fputs(below(layout, 2) ? "struct {\n" : "union {\n", out);
		if (nature == SCALAR) {
			write_scalar(out, layout, (char[]){ 'f', (char)('0' + field), '\0' });
		} else {
			fputs(below(layout, 4) ? "struct {\n" : "union {\n", out);
			write_fields(out, layout, inner, depth + 1);
			fprintf(out, "} f%u", field);
		}
		if (nature == ARRAY_OF_NESTED)
			fprintf(out, "[%u]", SHORTEST_ARRAY + below(layout, 2));
		fputs(";\n", out);
		for (; groups && (i == FIELDS - 1 || below(layout, 2)); groups--)
			fputs("};\n", out);
	}
}

/* Such as "f2[1].f0". */
static const char *path_of(uint32_t probe)
{
	uint32_t shape = hash_combine(seed, probe / PROBES_PER_PAIR);
	uint32_t choice = hash_combine(shape, probe);
	const char *path = "";

	for (int depth = 1;; depth++) {
		uint32_t field = below(&choice, FIELDS);

		shape = shape_of_field(shape, field);
		path = formatted("%sf%u", path, field);
		if (nature_of(shape, depth) == SCALAR)
			return path;
		if (nature_of(shape, depth) == ARRAY_OF_NESTED)
			path = formatted("%s[%u]", path, below(&choice, SHORTEST_ARRAY));
		path = formatted("%s.", path);
	}
}

static void write_relocations(FILE *out, uint32_t probe)
{
	fprintf(out, "void probe%u(struct pair%u *p, volatile int *out) {\n", probe,
		probe / PROBES_PER_PAIR);
	for (int kind = 0; kind <= BPF_CORE_FIELD_RSHIFT_U64; kind++)
		fprintf(out, "*out = __builtin_preserve_field_info(p->%s, %d);\n", path_of(probe),
			kind);
	fputs("}\n", out);
}

static void write_instance(FILE *out, uint32_t probe)
{
	fprintf(out, "struct pair%u v%u __attribute__((section(\"probe%u\"))) = { .%s = -1 };\n",
		probe / PROBES_PER_PAIR, probe, probe, path_of(probe));
}

static const char *compile(const char *name, uint32_t layout, void (*write_probe)(FILE *, uint32_t))
{
	const char *source = temp_path(formatted("%s.c", name));
	FILE *out = fopen(source, "w");

	ck_assert_ptr_nonnull(out);
	for (uint32_t pair = 0; pair < PAIRS; pair++) {
		fprintf(out, "struct pair%u {\n", pair);
		write_fields(out, &layout, hash_combine(seed, pair), 1);
		fputs("};\n", out);
	}
	for (uint32_t probe = 0; probe < PROBES; probe++)
		write_probe(out, probe);
	ck_assert_int_eq(fclose(out), 0);
	shell("${CLANG:-clang} -target %s -O2 -g -w -c %s -o %s",
	      HOST_IS_BIG_ENDIAN ? "bpfeb" : "bpfel", source, temp_path(name));
	return temp_path(name);
}

/* Stores the result of each of the function's relocations under its kind. */
static void relocate(const struct btf *own, const struct function *function,
		     const struct btf *target, uint64_t *results)
{
	ck_assert_uint_eq(function->co_re.count, BPF_CORE_FIELD_RSHIFT_U64 + 1);
	vector_for_each(record, &function->co_re) {
		struct bpf_core_relo relocation = { 0, record->type_id, record->access,
						    record->kind };
		struct co_re_candidate candidate = {
			target, btf_find(target, btf_name_of(own, record->type_id), BTF_ANY_KIND)
		};
		struct co_re_candidates candidates = { &candidate, 1 };
		struct bpf_insn insn = function->insns[record->insn];
		struct co_re_access access;
		struct co_re_patch patch;
		DIAG(diag);

		if (co_re_access_read(&access, own, &relocation, &diag) ||
		    co_re_resolve(&access, &candidates, &patch, &diag) ||
		    co_re_apply(&patch, &insn, 1, &diag))
			fail_test("seed %u, %s: %s", seed, function->name, text_of(&diag));
		results[record->kind] = insn.imm;
	}
}

static bool selects_the_set_bits(const uint64_t *results, const struct elf_section *instance)
{
	uint64_t offset = results[BPF_CORE_FIELD_BYTE_OFFSET], loaded = 0;
	uint64_t size = results[BPF_CORE_FIELD_BYTE_SIZE];
	uint64_t unused_bits = results[BPF_CORE_FIELD_RSHIFT_U64];
	const uint8_t *bytes = instance->data;
	uint64_t set_bits = 0;

	ck_assert_uint_le(offset + size, instance->size);
	for (size_t i = 0; i < instance->size; i++)
		set_bits += __builtin_popcount(bytes[i]);
	for (size_t i = 0; i < size; i++)
		loaded = loaded << 8 | bytes[offset + (HOST_IS_BIG_ENDIAN ? i : size - 1 - i)];
	return set_bits == 64 - unused_bits &&
	       loaded << results[BPF_CORE_FIELD_LSHIFT_U64] >> unused_bits ==
		       UINT64_MAX >> unused_bits;
}

TEST(test_relocated_fields_lie_where_the_compiler_puts_them)
{
	struct elf_file own_file = {}, target_file = {};
	struct description own = {};
	const char *target_path;
	struct btf *target;
	DIAG(diag);

	seed = strtoul(getenv("SEED") ?: "1", NULL, 0);
	target_path = compile("target", seed * 2, write_instance);
	target = btf__parse(target_path, NULL);
	ck_assert_ptr_nonnull(target);
	if (elf_file_open(&target_file, target_path, &diag) ||
	    elf_file_open(&own_file, compile("own", seed * 2 + 1, write_relocations), &diag) ||
	    description_parse(&own, &own_file, false, &diag))
		fail_test("%s", text_of(&diag));

	ck_assert_uint_eq(own.functions.count, PROBES);
	vector_for_each(function, &own.functions) {
		uint64_t results[BPF_CORE_FIELD_RSHIFT_U64 + 1] = {};

		relocate(own.btf, function, target, results);
		if (!selects_the_set_bits(results, elf_section_named(&target_file, function->name)))
			fail_test("seed %u: %s reads other bits", seed, function->name);
	}
	description_free(&own);
	elf_file_close(&own_file);
	elf_file_close(&target_file);
	btf__free(target);
}
