/* SPDX-License-Identifier: BSD-2-Clause */
/* A property: random structs, compiled, dumped and compiled again, keep their layouts. */
#include "dumping.h"

#include "base/compiler.h"

enum { SEEDS = 8, STRUCTS = 250, MOST_MEMBERS = 7 };

struct generator {
	FILE *source;
	unsigned short state[3];
};

static unsigned int below(struct generator *generator, unsigned int limit)
{
	return nrand48(generator->state) % limit;
}

static void write_member(struct generator *generator, unsigned int owner, unsigned int index)
{
	static const char *const integers[] = { "char", "short", "int", "long" };
	unsigned int rank = below(generator, ARRAY_SIZE(integers));
	unsigned int width = 1 + below(generator, 8U << rank);
	const char *integer = integers[rank];
	FILE *source = generator->source;

	switch (below(generator, 8)) {
	case 0:
		fprintf(source, "%s: %u;", integer, below(generator, 3) ? width : 0);
		break;
	case 1:
	case 2:
		fprintf(source, "%s m%u: %u;", integer, index, width);
		break;
	case 3:
		fprintf(source, "%s m%u __attribute__((aligned(%u)));", integer, index,
			1U << below(generator, 6));
		break;
	case 4:
		fprintf(source, "%s m%u[%u];", integer, index, below(generator, 4));
		break;
	case 5:
		if (owner)
			fprintf(source, "struct s%u m%u;", below(generator, MIN(owner, 40)), index);
		break;
	default:
		fprintf(source, "%s m%u;", integer, index);
	}
}

static const char *random_structs(unsigned short seed)
{
	struct generator generator = { .state = { seed } };
	char *text;
	size_t size;

	generator.source = open_memstream(&text, &size);
	for (unsigned int i = 0; i < STRUCTS; i++) {
		unsigned int count = 1 + below(&generator, MOST_MEMBERS);

		fprintf(generator.source, "struct s%u {", i);
		for (unsigned int member = 0; member < count; member++)
			write_member(&generator, i, member);
		fprintf(generator.source, "} %s;\n",
			below(&generator, 3) ? "" : "__attribute__((packed))");
	}
	fclose(generator.source);
	return keep_until_end(text);
}

/* BTF holds only the types that something uses. */
static struct btf *btf_of_structs(const char *definitions)
{
	const char *uses = "";

	for (int i = 0; i < STRUCTS; i++)
		uses = formatted("%sstruct s%d v%d;\n", uses, i, i);
	return btf_of_source(formatted("%s%s", definitions, uses));
}

static const char *layout_of(const struct btf *btf, const char *name)
{
	const struct btf_type *type = btf__type_by_id(btf, id_in(btf, name));
	const char *text = formatted("%u bytes", type->size);

	for (uint32_t i = 0; i < btf_vlen(type); i++)
		text = formatted("%s, %s at %u:%u", text,
				 btf__name_by_offset(btf, btf_members(type)[i].name_off),
				 btf_member_bit_offset(type, i), btf_member_bitfield_size(type, i));
	return text;
}

TEST(test_dumped_structs_compile_to_the_same_layouts)
{
	for (int seed = 1; seed <= SEEDS; seed++) {
		const struct btf *before = btf_of_structs(random_structs(seed));
		const struct btf *after = btf_of_structs(all_types_as_c(before));

		for (int i = 0; i < STRUCTS; i++) {
			const char *name = formatted("s%d", i);

			if (strcmp(layout_of(before, name), layout_of(after, name)) == 0)
				continue;
			btf_dump__dump_type(collecting_dumper(before), id_in(before, name));
			fail_test("seed %d: %s had %s\nand has %s, as\n%s", seed, name,
				  layout_of(before, name), layout_of(after, name),
				  collected_text());
		}
	}
}

TEST(test_dumped_unions_keep_their_sizes_and_places)
{
	const struct btf *before =
		btf_of_source("union wide { char c; short s; } __attribute__((aligned(32)));"
			      "union tight { char c[5]; int i; } __attribute__((packed));"
			      "struct both { char c; union tight t; union wide w; char last; } v;");
	const struct btf *after =
		btf_of_source(formatted("%s struct both v;", all_types_as_c(before)));

	assert_text(layout_of(after, "tight"), "5 bytes, c at 0:0, i at 0:0");
	assert_matches(layout_of(after, "wide"), "^32 bytes, c at 0:0, s at 0:0");
	assert_text(layout_of(after, "both"), layout_of(before, "both"));
}
