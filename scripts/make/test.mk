# SPDX-License-Identifier: BSD-2-Clause
# The tests. Each folder of selftests/ becomes one program, in each of these flavours:

FLAVOURS := plain sanitize threads coverage
FLAGS.plain = $(CFLAGS)
FLAGS.sanitize := -O1 -g -fsanitize=address,undefined -fno-sanitize-recover=all \
	-fno-omit-frame-pointer
FLAGS.threads := -O0 -g -fsanitize=thread
FLAGS.coverage := -O0 -g --coverage -fprofile-update=atomic

FLAVOUR ?= plain

# The slowest guests start first. The DWARF tests know what the compiler made of two kernels.
KERNELS ?= $(if $(filter %test-dwarf,$(MAKECMDGOALS)),6.12 6.1,arm64 7.3 6.12 6.1 5.10)
CROSS_GUESTS := $(filter arm64,$(KERNELS))

TEST_SOURCES := $(wildcard selftests/*/*_test.c selftests/*/*_test.cpp)
TEST_FOLDERS := $(sort $(patsubst selftests/%/,%,$(dir $(TEST_SOURCES))))
CHOSEN_FOLDERS := $(or $(patsubst selftests/%,%,$(DIR:/=)),$(TEST_FOLDERS))

SUPPORT_SOURCES := $(filter-out %_test.c,$(wildcard selftests/harness/*.c selftests/support/*.c))
TEST_CPPFLAGS = -Iselftests -I$(BUILD)/selftests $(LIBRARY_CPPFLAGS) -DBUILD_FOLDER='"$(BUILD)"'
TEST_LIBS = $(LIBRARY_LIBS) $(CHECK_LIBS) -pthread -Wl,--wrap=_ck_assert_failed -Wl,--gc-sections
CHECK_LIBS ?= $(shell $(PKG_CONFIG) --libs check)
CXX_DIALECT := -std=gnu++17 -D_FILE_OFFSET_BITS=64 -fno-exceptions -fno-rtti
NM ?= $(shell $(CC) -print-prog-name=nm)

# The library opens these at run time, so nothing else tells a guest that it needs them.
CAPSTONE = libcapstone.so.$(firstword $(subst ., ,$(shell $(PKG_CONFIG) --modversion capstone)))
OPENED_LIBRARIES = libdw.so.1 $(CAPSTONE) liblzma.so.5 libzstd.so.1 libstdc++.so.6

# A folder's rules.mk may add rules, and set these variables with ".FOLDER" after their names:
#   USES               other folders, whose fixtures and targets its tests need
#   TEST_SOURCES       sources from elsewhere to link into its program
#   TEST_LIBS          more for that link
#   TEST_FILES         files or folders that its tests read: built first, and given to guests
#   GUEST_FILES        paths, or names of programs and libraries, given to guests
#   GUEST_LARGE_FILES  the same, for what is big and seldom changes
-include $(wildcard selftests/*/rules.mk)

# $(call of_chosen,VARIABLE): its values for the folders that are being tested.
of_chosen = $(foreach folder,$(CHOSEN_FOLDERS),$($1.$(folder)))
USED_FOLDERS = $(sort $(CHOSEN_FOLDERS) $(call of_chosen,USES))
TEST_INPUTS = $(call of_chosen,TEST_FILES) \
	$(filter $(foreach folder,$(USED_FOLDERS),$(BUILD)/selftests/$(folder)/%),$(FIXTURES) $(TARGETS))

# $(call test_programs,FLAVOURS)
test_programs = $(foreach flavour,$1,$(CHOSEN_FOLDERS:%=$(BUILD)/$(flavour)/selftests/%/tests))

# $(call test_objects,FLAVOUR,FOLDER). Coverage counts the library's lines, and not the tests' own.
test_objects = $(patsubst %,$(BUILD)/$(1:coverage=plain)/%.o,$(basename $(sort $(SUPPORT_SOURCES) \
	$(TEST_SOURCES.$2) $(wildcard selftests/$2/*.c selftests/$2/*.cpp))))

$(foreach source,$(call including,.*skel\.h,$(wildcard selftests/*/*.c selftests/*/*.cpp)),\
	$(eval $(FLAVOURS:%=$(BUILD)/%/$(basename $(source)).o): $(call skeletons_in,$(source))))

define flavour_rules
$(BUILD)/$1/selftests/%.o: selftests/%.c $(TOOLCHAIN)
	$$(call step,CC) $$(COMPILE) $$(TEST_CPPFLAGS) $$(CPPFLAGS) $$(FLAGS.$1) -c $$< -o $$@

$(BUILD)/$1/selftests/%.o: selftests/%.cpp $(TOOLCHAIN)
	$$(call step,CXX) $$(CXX) $$(CXX_DIALECT) $$(WARNINGS) $$(DEPENDENCY_FLAGS) $$(TEST_CPPFLAGS) \
		$$(CPPFLAGS) $$(FLAGS.$1) -c $$< -o $$@

# The library with its internal symbols in reach, and its calls to libc sent to the stand-ins.
$(BUILD)/$1/selftests/library.o: $(BUILD)/$1/selftests/harness/stand_ins.o \
		$(LIBRARY_SOURCES:%.c=$(BUILD)/$1/%.o) $(LIBRARY_LIST)
	$$(call step,LD) $$(JOIN) -o $$@ $$(filter $(BUILD)/$1/libbpf/%,$$^) && $$(OBJCOPY) $$@ \
		$$$$($$(NM) $$< | sed -n 's/.* T stand_in_\(\w*\)$$$$/--redefine-sym \1=stand_in_\1/p')

$(TEST_FOLDERS:%=$(BUILD)/$1/selftests/%/tests): $(BUILD)/$1/selftests/%/tests: \
		$$$$(call test_objects,$1,$$$$*) $(BUILD)/$1/selftests/library.o selftests/%/.
	$$(call step,LD) $$(CC) $$(FLAGS.$1) $$(LDFLAGS) -o $$@ $$(filter %.o,$$^) $$(TEST_LIBS.$$*) \
		$$(TEST_LIBS)
endef

define instrumented_library_rule
$(BUILD)/$1/libbpf/%.o: libbpf/%.c $(TOOLCHAIN)
	$$(call step,CC) $$(COMPILE) $$(LIBRARY_CPPFLAGS) $$(LIBRARY_CFLAGS) $$(CPPFLAGS) $$(FLAGS.$1) \
		-c $$< -o $$@
endef

$(foreach flavour,$(FLAVOURS),$(eval $(call flavour_rules,$(flavour))))
$(foreach flavour,$(filter-out plain,$(FLAVOURS)),\
	$(eval $(call instrumented_library_rule,$(flavour))))

export T
RUN_TESTS = selftests/run --match="$$T" $(if $V,--verbose)

# $(call in_guests,FLAVOUR): the runner's options for the privileged tests.
in_guests = --kernel $(call test_programs,$1) --series $(KERNELS) --build $(BUILD) \
	--files $(TEST_INPUTS) $(OPENED_LIBRARIES) $(call of_chosen,GUEST_FILES) \
	--large-files $(call of_chosen,GUEST_LARGE_FILES)

.PHONY: test test-unit test-kernel test-dwarf run-test run-test-unit run-test-kernel run-test-dwarf
.PHONY: guest-files

## test: every test, here (also under sanitizers) and in five guests; T=REGEX, DIR=FOLDER, V=1
## test-unit: only the unprivileged tests; FLAVOUR=sanitize or threads
## test-kernel: only the tests that run in guests; KERNELS=6.12
## test-dwarf: the tests that need the kernels' debug files, a download of 300 MB each
test test-unit test-kernel test-dwarf:
	$(if $(filter-out $(TEST_FOLDERS),$(CHOSEN_FOLDERS)),$(error DIR must be among: $(TEST_FOLDERS)))
	$(call with_packages,build bpf guest test $(if $(filter-out test-unit,$@),$(CROSS_GUESTS))) \
		run-$@

# A guest of another architecture has a whole build of its own, in a folder of its name.
guest-files: $(call test_programs,$(FLAVOUR)) $(TEST_INPUTS)
guest-files-%:
	$(MAKE) BUILD=$(BUILD)/$* $(CROSS_TOOLCHAIN) $(CROSS_FIXTURES) guest-files

GUEST_BUILDS := $(CROSS_GUESTS:%=guest-files-%) \
	$(if $(filter-out $(CROSS_GUESTS),$(KERNELS)),guest-files)

# TSan runs the one folder that is about threads.
UNIT_PROGRAMS := $(filter %/threads/tests,$(call test_programs,threads)) \
	$(call test_programs,sanitize plain)

# To save time, guests leave out what they would run just as the others do: arm64 the folders that do
# not depend on the architecture, 6.1 the programs that are built on the library, and all but 6.12 the
# recipes.
LEFT_OUT := --leave-out arm64 btf check docs gen linker load lowlevel net object reliability samples skeleton \
	--leave-out 6.1 command samples $(foreach guest,5.10 6.1 7.3 arm64,--leave-out $(guest) recipes)

run-test: $(UNIT_PROGRAMS) $(TEST_INPUTS) $(GUEST_BUILDS)
	@$(RUN_TESTS) --strict --unit $(UNIT_PROGRAMS) $(call in_guests,plain) $(LEFT_OUT)

run-test-unit: $(call test_programs,$(FLAVOUR)) $(TEST_INPUTS)
	@$(RUN_TESTS) --unit $(call test_programs,$(FLAVOUR)) $(if $(EMULATOR),--emulator='$(EMULATOR)')

run-test-kernel run-test-dwarf: run-test-%: $(GUEST_BUILDS)
	@$(RUN_TESTS) --kinds $* $(call in_guests,$(FLAVOUR))
