/* SPDX-License-Identifier: BSD-2-Clause */
/* Loads single programs of a fixture, and makes the events that they count. */
#include "attach/rig.h"

#include <fcntl.h>
#include <sys/prctl.h>

#include "kernel/kallsyms.h"
#include "support/objects.h"

struct bpf_object *object;
volatile struct seen *seen;

struct bpf_program *program(const char *name)
{
	return program_in(object, name);
}

void open_programs(const char *fixture_name, const char *names)
{
	struct bpf_map *globals;
	size_t size;

	object = opened_fixture(formatted("attach/%s", fixture_name), NULL);
	for (char *rest = formatted("%s", names); rest && *rest;)
		bpf_program__set_autoload(program(strsep(&rest, " ")), true);
	globals = bpf_object__find_map_by_name(object, ".bss");
	seen = globals ? bpf_map__initial_value(globals, &size) : NULL;
}

struct bpf_program *load_programs_of(const char *fixture_name, const char *names)
{
	open_programs(fixture_name, names);
	ck_assert_int_eq(bpf_object__load(object), 0);
	return program(formatted("%.*s", (int)strcspn(names, " "), names));
}

bool kernel_has_cookies(void)
{
	return kernel_at_least(5, 15);
}

const char *usdt_tracee(void)
{
	return kernel_has_cookies() ? "attach/tracee" : "attach/tracee.fixed";
}

struct bpf_program *load_hook(const char *names)
{
	struct bpf_program *first =
		load_programs_of(kernel_has_cookies() ? "hooks" : "hooks.cookieless", names);

	seen->process = getpid();
	return first;
}

struct bpf_link *check_link(const char *file, int line, struct bpf_link *link)
{
	if (!link)
		fail_at(file, line, "not attached: %s", strerror(errno));
	return link;
}

__attribute__((noinline)) long user_function(long value)
{
	__asm__ volatile("" : "+r"(value));
	return value + 1;
}

void trigger(void)
{
	long (*volatile call)(long) = user_function;
	int null = open("/dev/null", O_RDONLY);

	lseek(null, 0, SEEK_SET);
	close(null);
	getpgid(getpid());
	prctl(PR_SET_NAME, "tests");
	call(41);
}

long hits_of(struct bpf_link *link)
{
	long hits;

	attached(link);
	seen->hits = seen->cookies = 0;
	trigger();
	hits = seen->hits;
	ck_assert_int_eq(bpf_link__destroy(link), 0);
	trigger();
	ck_assert_int_eq(seen->hits, hits);
	return hits;
}

static int take_if_wanted(const struct kernel_symbol *symbol, void *context)
{
	struct kernel_symbol *wanted = context;

	wanted->address = symbol->address;
	return strcmp(symbol->name, wanted->name) == 0;
}

unsigned long address_of(const char *function)
{
	struct kernel_symbol wanted = { .name = function };
	DIAG(diag);

	ck_assert_int_eq(kallsyms_for_each(KALLSYMS_PATH, take_if_wanted, &wanted, &diag), 1);
	return wanted.address;
}

const char *probe_events(void)
{
	return formatted("%s%s", contents_of("/sys/kernel/tracing/kprobe_events", NULL),
			 contents_of("/sys/kernel/tracing/uprobe_events", NULL));
}
