# mcsa: `make help` lists the targets. Each folder keeps its own rules in rules.mk.

VERSION := 0.3.0
BUILD ?= build
SEED ?= 20260725
EFFORT ?= 1
RNG ?=
SYSTEM := $(shell uname)
ifeq ($(SYSTEM),Darwin)
HOMEBREW := $(shell brew --prefix 2>/dev/null)
export C_INCLUDE_PATH ?= $(HOMEBREW)/include
export LIBRARY_PATH ?= $(HOMEBREW)/lib
export PYTHON ?= $(HOMEBREW)/bin/python3
endif
# The one on PATH is often a private copy, which cannot see the packages that apt installs.
export PYTHON ?= /usr/bin/python3
# It brings macOS's headers to `make macos`. Debian has none, so `make deps` asks conda-forge.
ZIG ?= $(or $(shell command -v zig),$(BUILD)/zig/bin/zig)

ifeq ($(filter grouped-target,$(.FEATURES)),)
$(error mcsa needs GNU make 4.3 or later, and this is $(MAKE_VERSION). On a Mac, `brew install make` and run gmake)
endif

.DEFAULT_GOAL := all
.DELETE_ON_ERROR:
.SECONDARY:
.SUFFIXES:
MAKEFLAGS += --no-print-directory
ifeq ($(MAKELEVEL),0)
MAKEFLAGS += -j$(shell nproc 2>/dev/null || getconf _NPROCESSORS_ONLN)
endif

ifneq ($(filter deps,$(MAKECMDGOALS)),)

# The other goals wait for the packages, and run in a make that can see them.
OTHER_GOALS := $(filter-out deps,$(MAKECMDGOALS))
.PHONY: $(MAKECMDGOALS)
deps:
	@sh src/packages.sh install $(or $(OTHER_GOALS),all)
	$(if $(filter bench,$(OTHER_GOALS)),test -d $(BUILD)/bench/peers || micromamba create -y -p \
		./$(BUILD)/bench/peers -c conda-forge --file tests/bench/peers.txt)
	$(if $(filter macos,$(OTHER_GOALS)),test -x $(ZIG) || micromamba create -y -p \
		$(BUILD)/zig -c conda-forge zig)
	$(if $(OTHER_GOALS),@+$(MAKE) $(OTHER_GOALS))
$(OTHER_GOALS): deps
	@:

else

# With `clean` among the goals, their order matters.
ifneq ($(filter clean,$(MAKECMDGOALS)),)
.NOTPARALLEL:
endif

MCSA := $(BUILD)/mcsa
RANDOM_OPTIONS := --seed $(SEED) $(if $(RNG),--rng $(RNG))

# $(call stamp,NAME,TEXT) is a file that is rewritten only when TEXT changes.
same = $(and $(findstring x$(1),x$(2)),$(findstring x$(2),x$(1)))
stamp = $(if $(call same,$(strip $(2)) .,$(strip $(file <$(BUILD)/stamps/$(1)))),,$(shell \
	mkdir -p $(BUILD)/stamps)$(file >$(BUILD)/stamps/$(1),$(strip $(2)) .))$(BUILD)/stamps/$(1)
# After `make clean all` a stamp is gone; the next make writes its text again.
$(BUILD)/stamps/%:
	@mkdir -p $(@D) && touch $@

# $(call say,VERB) prints one short line for a step; V=1 shows the commands instead.
Q := $(if $(V),,@)
say = @mkdir -p $(@D) $(if $(V),,&& printf '  %-8s %s\n' '$(1)' '$@')

.PHONY: all clean help
all: ## build, check every claim, draw every figure, write the book

include src/rules.mk src/install.mk
include $(wildcard src/*/rules.mk proofs_checks/rules.mk figures/rules.mk chapters/rules.mk tests/rules.mk)

clean: ## remove everything that make wrote
	rm -rf $(BUILD)

help: ## show this list
	@printf '  %-14s %s\n' deps 'install the system packages that the goals named with it need'
	@sed -n 's/^\([a-z-]*\):.*## \(.*\)/\1|\2/p' $(filter-out %.d,$(MAKEFILE_LIST)) | \
		awk -F'|' '{ printf "  %-14s %s\n", $$1, $$2 }'
	@echo 'Variables: SEED= EFFORT= RNG= TEXT= STRICT=1 PREFIX= DESTDIR= CC= CFLAGS= PYTHON= DISPATCH=0 BUILD= V=1'

endif
