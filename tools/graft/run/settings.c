/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * Applies --set GLOBAL=VALUE, --set maps.MAP.value[KEY]=VALUE and --set maps.MAP.event=EVENT. It
 * finds the target, and types/assign.h parses the value.
 */
#include "run/run.h"

#include <bpf/bpf.h>

#include "support/choices.h"
#include "support/messages.h"
#include "support/text.h"
#include "run/counters.h"
#include "run/maps.h"
#include "types/assign.h"
#include "types/globals.h"

struct setting {
	struct run *run;
	const char *subject; /* for messages */
	const char *text; /* after the '=' */
	bool loaded;
};

static int set_global(const struct setting *setting, const char *target)
{
	auto_free char *name = text_before(target, ".[");
	const char *path = target + strlen(name);
	struct choices choices = { .wanted = name };
	auto_vector global_list globals = {};

	if (!bpf_object__btf(setting->run->session.object))
		return fail("%s: the object does not name its globals; compile it with -g",
			    setting->subject);
	list_globals(setting->run->session.object, &globals);
	vector_for_each(global, &globals) {
		if (text_equal(global->name, name) && global->value.bytes)
			return assign(global->value, path, setting->text, setting->subject);
		choices_offer(&choices, global->name);
	}
	return fail("%s: the object has no global '%s'%s", setting->subject, name,
		    choices_hint(&choices));
}

/* Sets the same part of each CPU's copy of an element, and keeps the rest of its value. */
static int set_element(const struct setting *setting, const struct declared_map *declared,
		       const void *key, const char *path)
{
	const struct bpf_map *map = declared->map;
	auto_free char *values = checked(calloc(map_copies(map), map_stride(map) + 1));

	if (setting->loaded)
		bpf_map_lookup_elem(bpf_map__fd(map), key, values);
	for (size_t i = 0; i < map_copies(map); i++)
		if (assign(map_value(setting->run, declared, values + i * map_stride(map)), path,
			   setting->text, setting->subject))
			return -1;
	if (!setting->loaded || bpf_map_update_elem(bpf_map__fd(map), key, values, BPF_ANY) == 0)
		return 0;
	if (errno == E2BIG)
		return fail("%s: the map has room for only %u entries", setting->subject,
			    bpf_map__max_entries(map));
	return fail("%s: the kernel refused it: %m", setting->subject);
}

/*
 * `rest` is "[KEY]", which a path into the value may follow. Without a key, every element of an
 * array is set.
 */
static int set_value(const struct setting *setting, const struct declared_map *declared,
		     const char *rest)
{
	const char *end = *rest == '[' ? find_outside_brackets(rest + 1, ']') : "";

	if (*end) {
		auto_free char *key = checked(calloc(1, bpf_map__key_size(declared->map) + 1));
		auto_free char *key_text = checked(strndup(rest + 1, end - rest - 1));

		if (assign(map_key(setting->run, declared, key), "", key_text,
			   lasting_text("%s: key", setting->subject)))
			return -1;
		return set_element(setting, declared, key, end + 1);
	}
	if (*rest == '[' || !map_is_array(declared->map))
		return fail("%s: name the element, as in maps.%s.value[KEY]", setting->subject,
			    bpf_map__name(declared->map));
	for (__u32 index = 0; index < bpf_map__max_entries(declared->map); index++)
		if (set_element(setting, declared, &index, rest))
			return -1;
	return 0;
}

static int set_event(const struct setting *setting, const struct bpf_map *map)
{
	if (bpf_map__type(map) != BPF_MAP_TYPE_PERF_EVENT_ARRAY)
		return fail("%s: only a BPF_MAP_TYPE_PERF_EVENT_ARRAY holds perf events",
			    setting->subject);
	if (!setting->loaded)
		return check_counter_name(setting->text);
	return fill_with_counters(&setting->run->session, map, setting->text);
}

static int set_map(const struct setting *setting, const char *target)
{
	auto_free char *name = text_before(target, ".[");
	const char *path = target + strlen(name);
	const struct declared_map *declared = find_map(setting->run, name, "--set");
	const char *rest = text_after(path, ".value");

	if (!declared)
		return -1;
	if (rest)
		return set_value(setting, declared, rest);
	if (text_equal(path, ".event"))
		return set_event(setting, declared->map);
	return fail("%s: write maps.%s.value[KEY]=VALUE or maps.%s.event=EVENT", setting->subject,
		    name, name);
}

int apply_settings(struct run *run, bool loaded)
{
	vector_for_each(given, &run->session.options->settings) {
		const char *equals = find_outside_brackets(*given, '=');
		auto_free char *target = checked(strndup(*given, equals - *given));
		struct setting setting = { run, lasting_text("--set %s", target), equals + 1,
					   loaded };
		const char *map = text_after(target, "maps.");

		if (!*equals && strchr(target, '='))
			return fail("%s: a bracket is not closed", setting.subject);
		if (!*equals)
			return fail("%s: the value is missing; write %s=VALUE", setting.subject,
				    target);
		if (map ? set_map(&setting, map) : !loaded && set_global(&setting, target))
			return -1;
	}
	return 0;
}
