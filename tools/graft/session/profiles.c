/* SPDX-License-Identifier: BSD-2-Clause */
/* Extends the profiles of a session to CPUs that come online while it runs. */
#include "session/session.h"

#include "support/cpus.h"

struct profiles {
	struct session *session;
	struct cpu_watch cpus;
	bool is_started;
};

static bool is_profile(const struct bpf_program *program)
{
	return program && graft_program__site_cnt(program) &&
	       graft_site__kind(graft_program__site(program, 0)) == GRAFT_SITE_PROFILE;
}

/* The CPUs that are online at the start have been attached to already. */
static int sample_cpu(void *context, int cpu)
{
	struct profiles *profiles = context;
	struct session *session = profiles->session;

	if (!profiles->is_started)
		return 0;
	/* We cannot know what was missed since the CPU came online. */
	session->lost_unknown = true;
	vector_for_each(attachment, &session->attachments)
		if (is_profile(attachment->program))
			graft_program__add_cpu(attachment->program, attachment->link, cpu);
	return 0;
}

static bool follow_cpus(void *context)
{
	struct profiles *profiles = context;

	cpu_watch_update(&profiles->cpus);
	return false;
}

static void finish(void *context)
{
	struct profiles *profiles = context;

	cpu_watch_update_now(&profiles->cpus);
}

static void release(void *context)
{
	struct profiles *profiles = context;

	cpu_watch_release(&profiles->cpus);
	free(profiles);
}

static int start(struct session *session)
{
	struct profiles *profiles = checked(calloc(1, sizeof(*profiles)));

	profiles->session = session;
	append(&session->sources, (struct source){ -1, follow_cpus, finish, release, profiles });
	if (cpu_watch_start(&profiles->cpus, sample_cpu, profiles))
		return -1;
	profiles->is_started = true;
	return 0;
}

int session_follow_cpus(struct session *session)
{
	vector_for_each(attachment, &session->attachments)
		if (is_profile(attachment->program))
			return start(session);
	return 0;
}
