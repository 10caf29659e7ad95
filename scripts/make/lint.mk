# SPDX-License-Identifier: BSD-2-Clause
# Static checks. A source file that has passed leaves a stamp, and is checked again when it or a
# header changes.

# Other versions lay code out differently and know other checks.
CLANG_FORMAT ?= clang-format-14
CLANG_TIDY ?= clang-tidy-14

CODE_FOLDERS := libbpf include tools samples selftests
LINT_FOLDERS = $(if $(DIR),$(wildcard $(foreach folder,$(DIR:/=),\
	$(folder) libbpf/$(folder) selftests/$(folder) tools/$(folder))),$(CODE_FOLDERS))
LINT_FILES = $(foreach suffix,c cpp h,$(call files_under,$(LINT_FOLDERS),*.$(suffix)))
LINT_GO_FILES = $(call files_under,$(LINT_FOLDERS),*.go)

# $(call scripts_for,INTERPRETER): the scripts whose first line names it.
scripts_for = $(shell find .ci debian scripts selftests samples tools -type f -perm -u+x \
	-exec awk 'FNR == 1 && /^.!.*$1$$/ { print FILENAME } { nextfile }' {} + 2>/dev/null)

.PHONY: lint run-lint lint-format lint-layers lint-code lint-scripts lint-abi abi-record

## lint: formatting, clang-tidy, warnings, layers, scripts and the ABI; DIR=FOLDER checks its C only
lint:
	$(call with_packages,build bpf guest test lint) --keep-going run-lint

run-lint: lint-format lint-layers lint-code $(if $(DIR),,lint-scripts lint-abi docs)

lint-format:
	$(CLANG_FORMAT) --dry-run --Werror $(LINT_FILES)
	! gofmt -d $(LINT_GO_FILES) </dev/null 2>&1 | grep .
	! grep -L SPDX-License-Identifier $(LINT_FILES) $(LINT_GO_FILES) | sed 's/$$/: no SPDX line/' | grep .

lint-layers:
	awk -f scripts/check-layers $(filter-out libbpf/include/%,$(filter libbpf/%,$(LINT_FILES))) </dev/null

lint-scripts:
	shellcheck $(call scripts_for,sh) $(call files_under,tools,*.bash)
	for script in $(call scripts_for,python3); do \
		MYPYPATH=selftests/guest:selftests/bench mypy --strict --no-error-summary \
			--cache-dir=$(BUILD)/lint/mypy $$script || exit; \
	done

lint-abi: library
	scripts/check-abi --clang=$(CLANG) $(BUILD)

## abi-record: add new public functions and types to libbpf.abi, the record of what is released
abi-record: library
	scripts/check-abi --clang=$(CLANG) --record $(BUILD)

lint-code: $$(patsubst %,$(BUILD)/lint/%.ok,$$(filter-out %.h,$$(LINT_FILES)))

$(BUILD)/lint/libbpf/%: LINT_FLAGS = $(LIBRARY_CPPFLAGS)
$(BUILD)/lint/tools/%: LINT_FLAGS = $(COMMAND_CPPFLAGS)
$(BUILD)/lint/samples/%: LINT_FLAGS = $(SAMPLE_CPPFLAGS)
$(BUILD)/lint/selftests/%: LINT_FLAGS = $(TEST_CPPFLAGS)
lint_flags = $(if $(filter %.cpp,$<),$(CXX_DIALECT),$(C_DIALECT)) $(LINT_FLAGS) -Wall -Wextra -Werror
STAMP_DEPENDENCIES = $(DEPENDENCY_FLAGS) -MF $@.d -MT $@

# Some of gcc's warnings need its optimiser. The tests, which are the larger part, do without.
$(BUILD)/lint/%.ok: % .clang-tidy $$(call skeletons_in,$$*) | $(PUBLIC_HEADERS)
	$(call step,LINT) gcc $(lint_flags) $(STAMP_DEPENDENCIES) \
		$(if $(filter selftests/%,$<),-O0,-O2) -c $< -o /dev/null
	$(CLANG) $(lint_flags) -fsyntax-only $<
	$(CLANG_TIDY) --quiet --extra-arg=-fno-caret-diagnostics $< -- $(lint_flags)
	touch $@

# A BPF program takes its context whether it needs it or not.
$(BUILD)/lint/%.bpf.c.ok: %.bpf.c $(BUILD)/%.bpf.o
	$(call step,LINT) $(CLANG) $(BPF_CFLAGS) $(BPF_CPPFLAGS) -Wextra -Wno-unused-parameter \
		-Werror $(chosen_flags) -fsyntax-only $< && touch $@

# What is there to be probed is odd on purpose, and has flags of its own.
$(TARGET_SOURCES:%=$(BUILD)/lint/%.ok): $(BUILD)/lint/%.ok: %
	$(call step,LINT) $(target_compiler) -Wextra -Werror -c -o /dev/null \
		-Wno-unused-command-line-argument && touch $@
