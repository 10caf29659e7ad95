# SPDX-License-Identifier: BSD-2-Clause
# Functions that the other fragments share.

# $(call files_under,FOLDERS,GLOB): the matching files, at any depth.
files_under = $(sort $(if $(wildcard $1),$(shell find $(wildcard $1) -type f -name '$2')))

# $(call step,LABEL) starts a recipe line: it makes the target's folder and shows the label, or with
# V=1 the whole command.
step = $(if $(V),,@$(if $(findstring s,$(firstword -$(MAKEFLAGS))),,printf '  %-7s %s\n' $1 $@;)) \
	mkdir -p $(@D) &&

# $(call setting,NAME,TEXT): a file that changes when TEXT does. A target that lists it is rebuilt
# after a change of flags or the removal of a source, which timestamps alone would not show.
setting = $(eval setting.$1 := $$2)$(BUILD)/settings/$1
same = $(and $(findstring $1,$2),$(findstring $2,$1))

.PRECIOUS: $(BUILD)/settings/%
$(BUILD)/settings/%: $$(if $$(call same,$$(file <$$@),= $$(strip $$(setting.$$*))),,FORCE)
	@mkdir -p $(@D) && printf '%s\n' '= $(subst ','\'',$(strip $(setting.$*)))' >$@

.PHONY: FORCE
FORCE:

DEPENDENCY_FLAGS := -MMD -MP
