USES.threads := load probe reliability
TEST_SOURCES.threads := selftests/reliability/rounds.c
