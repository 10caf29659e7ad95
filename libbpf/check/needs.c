/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * Finds the oldest Linux version that has every map type, program type and instruction that an
 * object requires. A feature in code that some kernels skip is not required.
 */
#include "check/check.h"
#include "insn/insn.h"
#include "kernel/names.h"
#include "kernel/version.h"
#include "verifier/features.h"

static int need(struct check *check, uint32_t since, struct graft_line line, const char *what)
{
	check->needs = since;
	check->needed_fix = NULL;
	check->needed_at = line;
	check->needed_at.note = what;
	return what ? 0 : -ENOMEM;
}

static int weigh_map(struct check *check, const struct bpf_map *map,
		     const struct map_definition *definition)
{
	struct kernel_name newest = map_type_name(definition->type);
	const char *noun = "the map type ";

	for (uint32_t flag = 1; flag; flag <<= 1) {
		if (definition->map_flags & flag && map_flag_name(flag).since > newest.since) {
			newest = map_flag_name(flag);
			noun = "";
		}
	}
	if (newest.since <= check->needs)
		return 0;
	return need(check, newest.since, (struct graft_line){ .text = "" },
		    arena_printf(&check->object->arena, "%s%s, for '%s'", noun, newest.name,
				 bpf_map__name(map)));
}

/* The maps of global variables do not count, because the loader adapts them to the kernel. */
int weigh_maps(struct check *check)
{
	object_for_each_map(map, check->object) {
		if (!map->autocreate || map_holds_globals(map) || map_origin(map) == MAP_HIDDEN)
			continue;
		if (weigh_map(check, map, &map->definition) ||
		    (map->inner && weigh_map(check, map, &map->inner->definition)))
			return -ENOMEM;
	}
	return 0;
}

static bool is_replaceable(uint32_t helper)
{
	return older_helper((int32_t)helper) != (int32_t)helper;
}

/*
 * Among equally new features, prefer one that the source asks for, since avoiding an implicit one
 * would then gain nothing. After that, prefer one that has a source line to show.
 */
static bool outweighs(const struct check *check, const struct feature *feature)
{
	if (feature->since != check->needs)
		return feature->since > check->needs;
	return !feature->is_implicit && (check->needed_fix || !check->needed_at.file);
}

static int weigh_insn(struct check *check, struct reach *reach, uint32_t at)
{
	const struct listing *listing = reach->listing;
	struct feature feature = feature_at(listing, at);
	bool is_function =
		insn_is_call(&listing->insns[at]) && !insn_is_subprogram_call(&listing->insns[at]);
	int err;

	if (!feature.name || !outweighs(check, &feature) || is_replaceable(feature.helper) ||
	    !(feature.counts_when_dead || must_reach(reach, at)))
		return 0;
	err = need(
		check, feature.since, listing_line(listing, at),
		arena_printf(&check->object->arena, "%s%s", feature.name, is_function ? "()" : ""));
	check->needed_fix = feature.is_implicit ? feature.instead : NULL;
	return err;
}

int weigh_program(struct check *check, const struct load *load, const struct bpf_program *program,
		  const struct listing *listing)
{
	scoped(reach_release) struct reach reach = {};
	struct name name;
	struct feature section = feature_of_section(listing, &name);

	if (section.since > check->needs && need(check, section.since, listing_line(listing, 0),
						 arena_strdup(&check->object->arena, section.name)))
		return -ENOMEM;
	if (reach_of_program(&reach, load, program, listing, ON_ANY_KERNEL))
		return -ENOMEM;
	for (uint32_t at = 0; at < listing->count; at++)
		if (weigh_insn(check, &reach, at))
			return -ENOMEM;
	return 0;
}
