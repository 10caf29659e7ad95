/* SPDX-License-Identifier: BSD-2-Clause */
/* Raises RLIMIT_MEMLOCK on kernels that charge BPF memory to it. */
#include "kernel/memlock.h"

#include <bpf/bpf.h>
#include <pthread.h>
#include <sys/resource.h>

#include "base/log.h"
#include "kernel/features.h"
#include "kernel/version.h"

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static rlim_t wanted = RLIM_INFINITY;
static bool raised;
static atomic_bool settled;

/*
 * If the feature test could not run, for example because the limit is already used up, go by the
 * version.
 */
static bool applies_given(int accounting)
{
	return accounting < 0 ? kernel_version() < LINUX(5, 11) : !accounting;
}

bool memlock_applies(void)
{
	return applies_given(kernel_has(NULL, FEATURE_MEMCG_ACCOUNTING));
}

/*
 * Returns false if the application has disabled this with libbpf_set_memlock_rlim(0). It may enable
 * it again later.
 */
static bool raise_limit(void)
{
	bool enabled, failed = false;

	pthread_mutex_lock(&lock);
	enabled = wanted != 0;
	if (enabled && !raised) {
		raised = true;
		failed = setrlimit(RLIMIT_MEMLOCK, &(struct rlimit){ wanted, wanted }) != 0;
	}
	pthread_mutex_unlock(&lock);
	if (failed)
		log_debug("cannot raise RLIMIT_MEMLOCK; going on with the present limit");
	return enabled;
}

int memlock_prepare(void)
{
	int accounting;

	if (atomic_load_explicit(&settled, memory_order_acquire))
		return 0;
	accounting = kernel_has(NULL, FEATURE_MEMCG_ACCOUNTING);
	if (is_shortage(accounting))
		return accounting;
	if (!applies_given(accounting) || raise_limit())
		atomic_store_explicit(&settled, true, memory_order_release);
	return 0;
}

int libbpf_set_memlock_rlim(size_t memlock_bytes)
{
	bool too_late;

	pthread_mutex_lock(&lock);
	too_late = raised;
	if (!too_late)
		wanted = memlock_bytes;
	pthread_mutex_unlock(&lock);
	return with_errno(too_late ? -EBUSY : 0);
}
