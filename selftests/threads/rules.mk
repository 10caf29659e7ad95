USES.threads := load trace reliability
# What the tests of this directory need from the build. scripts/make/test.mk explains the variables.
TEST_SOURCES.threads := selftests/reliability/rounds.c
