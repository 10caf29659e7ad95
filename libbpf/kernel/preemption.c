/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * The preemption model is chosen when the kernel is built. With PREEMPT_DYNAMIC, the command line
 * and debugfs can override it.
 */
#include "kernel/preemption.h"

#include <sys/utsname.h>

#include "base/file.h"
#include "base/text.h"
#include "kernel/config.h"

enum { COMMAND_LINE_SIZE = 4096 };

int kernel_preempts_fully(struct diag *diag)
{
	char text[COMMAND_LINE_SIZE];
	struct utsname names;
	const char *word;

	if (uname(&names) || !strstr(names.version, " PREEMPT"))
		return 0;
	if (file_read_text("/sys/kernel/debug/sched/preempt", text, sizeof(text)) > 0)
		return strstr(text, "(full)") != NULL;
	word = file_read_text("/proc/cmdline", text, sizeof(text)) > 0 ? strstr(text, "preempt=")
								       : NULL;
	if (word && strstr(names.version, " PREEMPT_DYNAMIC"))
		return text_starts_with(word, "preempt=full");
	return strstr(names.version, " PREEMPT_RT") ? 1
						    : kernel_config_enables("CONFIG_PREEMPT", diag);
}
