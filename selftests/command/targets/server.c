/* SPDX-License-Identifier: BSD-2-Clause */
/* Has a USDT, and a function to list. */
/* variant bare: -g0 */
#include <sys/sdt.h>

__attribute__((noipa)) int serve(const char *path, int status)
{
	STAP_PROBE2(server, request, path, status);
	return 0;
}

int main(int argc, char **argv)
{
	return serve(argv[argc - 1], 200);
}
