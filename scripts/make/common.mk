# SPDX-License-Identifier: BSD-2-Clause
# Functions that the other fragments share.

# $(call files_under,FOLDERS,GLOB): the matching files, at any depth.
files_under = $(sort $(if $(wildcard $1),$(shell find $(wildcard $1) -type f -name '$2')))

# $(call step,LABEL) starts a recipe line: it makes the target's folder and shows the label, or with
# V=1 the whole command.
SILENT := $(findstring s,$(filter-out -%,$(firstword $(MAKEFLAGS))))
step = $(if $V$(SILENT),,@printf '  %-7s %s\n' $1 $@;) mkdir -p $(@D) &&

# $(call setting,NAME,TEXT): a file that changes when TEXT does. A target that lists it is rebuilt
# after a change of flags or the removal of a source, which timestamps alone would not show.
setting = $(eval setting.$1 := $$2)$(BUILD)/settings/$1
same = $(and $(findstring $1,$2),$(findstring $2,$1))
# GNU make 4.3 now and then leaves the last newline on what it reads, hence the first strip.
is_recorded = $(call same,$(strip $(file <$1)),$(strip = $2))

.PRECIOUS: $(BUILD)/settings/%
$(BUILD)/settings/%: $$(if $$(call is_recorded,$$@,$$(setting.$$*)),,FORCE)
	@mkdir -p $(@D) && printf '%s\n' '= $(subst ','\'',$(strip $(setting.$*)))' >$@

.PHONY: FORCE
FORCE:

DEPENDENCY_FLAGS := -MMD -MP

# $(call with_packages,JOBS) GOAL: installs what the jobs lack, then makes the goal in a make of its
# own, which therefore finds the new tools and headers. That one uses every CPU unless told otherwise.
with_packages = +@scripts/need $1 && $(MAKE) -s $(if $(filter -j%,$(MAKEFLAGS)),,-j$$(nproc))

# $(call newest,PROGRAM): the highest PROGRAM-VERSION on PATH, or else PROGRAM.
newest = $(or $(lastword $(shell printf '%s\n' $(notdir $(wildcard \
	$(addsuffix /$1-[0-9][0-9],$(subst :, ,$(PATH))))) | sort -V)),$1)
