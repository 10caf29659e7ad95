USES.threads := load trace reliability
TEST_SOURCES.threads := selftests/reliability/rounds.c
