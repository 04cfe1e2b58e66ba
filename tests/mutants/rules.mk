# Planted bugs, and the coverage that tells which tests could notice each. They need GCC and Linux.

# Folders, which stand for their C files, or single files. A drawing (.gp) may be named too.
MUTATE ?= src/sa src/mc src/mdp src/stats src/random \
	$(addprefix src/check/,statistical.c exact.c verdict.c rare_events.c) \
	src/typed/exact src/typed/theorems src/algebra figures
MUTANTS ?= 200
# The seconds of testing after which a bug is counted as having survived.
PATIENCE ?= 60
# Besides every claim and figure. test_rules.py runs make, and so would not see the bug.
mirrors = $(if $(filter $(1) $(1:=/%),$(MUTATE)),$(2))
MUTANT_TESTS ?= $(filter-out %/test_rules.py,$(UNIT_SOURCES) \
	$(call mirrors,src/typed src/algebra,$(wildcard tests/typed/test_*.py tests/typed/*/*.md)) \
	$(call mirrors,figures,$(wildcard tests/figures/test_*.py) tests/cli/test_figure.py))

FENCE := $(call objects,tests/mutants/fence.c)
MUTATION_TARGETS := mutants listed-mutants coverage
.PHONY: $(MUTATION_TARGETS)
$(MUTATION_TARGETS): $(MCSA) $(FENCE) $(patsubst %.c,$(BUILD)/%,$(filter %.c,$(MUTANT_TESTS))) \
	$(BUILD)/lib/libprogram.a | $(call needs,python) $(call needs,figures)
quoted = '$(subst ','\'',$(1))'
LIBRARIES = $(FENCE) -Wl,--wrap=mcsa_alloc,--wrap=mcsa_take_memory $(BUILD)/lib/libprogram.a \
	$(BUILD)/lib/libmcsa.a $(PROGRAM_LIBS)
MUTATION = $(foreach name,BUILD SEED MUTATE ONLY PATIENCE FIGURES COMPILE LINK LIBRARIES, \
	$(name)=$(call quoted,$($(name)))) TESTS='$(MUTANT_TESTS)' \
	TEST_SUPPORT='$(SUPPORT_OBJECTS) $(TEST_LIBS)' $(PYTHON) -B -m tests.mutants

mutants: ## plant bugs made from SEED, and count those noticed (MUTANTS=, MUTATE=, ONLY=REGEX)
	@$(MUTATION).mutants $(MUTANTS)
listed-mutants: ## plant bugs that begin late or in one lane, each of which verify must catch
	@$(MUTATION).mutants listed
coverage: ## list the branches in MUTATE that no test takes
	@$(MUTATION).coverage
