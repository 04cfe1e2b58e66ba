# The library and the program.

CFLAGS ?= -O3
DISPATCH ?= 1

# Fused multiply-adds would change the last bits from one machine to the next.
LANGUAGE := -std=c11 -D_GNU_SOURCE -Isrc -I. -DMCSA_VERSION='"$(VERSION)"' \
	-DMCSA_DISPATCH=$(DISPATCH) -ffp-contract=off -fno-math-errno -fno-trapping-math -fopenmp-simd
WARNINGS := -Wall -Wextra -Wconversion
# Clang would confuse two files' kernels of the same name, and object to an enum constant in a formula.
FOR_CLANG := $(if $(findstring clang,$(shell $(CC) --version 2>/dev/null)), \
	-funique-internal-linkage-names -Wno-enum-float-conversion)
FOR_ELF := $(if $(filter Darwin,$(SYSTEM)),,-fPIC -fno-semantic-interposition)
# SLEEF's development branch has no cinz_ functions. See base/sleef_names.h.
NO_CINZ := $(shell echo | $(CC) $(CPPFLAGS) -include sleef.h -E -x c - 2>/dev/null | \
	awk '/Sleef_exp/ { found = 1 } /Sleef_cinz_/ { cinz = 1 } END { if (found && !cinz) print 1 }')
LANGUAGE += $(if $(NO_CINZ),-DMCSA_NO_CINZ)
COMPILE = $(CC) $(LANGUAGE) $(WARNINGS) $(FOR_CLANG) $(FOR_ELF) $(CPPFLAGS) $(CFLAGS)
# Arb is part of FLINT from version 3. Before that it is a library, which Debian renames.
ARB := $(if $(shell $(CC) $(CPPFLAGS) -include flint/arb.h -M -x c /dev/null 2>/dev/null),,$(if \
	$(filter /%,$(shell $(CC) -print-file-name=libflint-arb.so 2>/dev/null)),-lflint-arb,-larb))
LIBRARY_LIBS := -lgsl -lgslcblas -lsleef -ljansson -lcsv $(ARB) -lflint -lgmp -lm -pthread
PROGRAM_LIBS := $(LIBRARY_LIBS)
LINK = $(CC) $(CFLAGS) $(LDFLAGS)

LIBRARY_FOLDERS := base random stats mdp solver sa mc learn io plot formula algebra diagnose check manuscript typed
LIBRARY_SOURCES := $(sort $(shell find $(LIBRARY_FOLDERS:%=src/%) -name '*.c'))
PROGRAM_SOURCES := $(filter-out $(LIBRARY_SOURCES) src/course/support/%, \
	$(sort $(shell find src proofs_checks figures -name '*.c')))
objects = $(patsubst %.c,$(BUILD)/obj/%.o,$(1))
LIBRARY_OBJECTS := $(call objects,$(LIBRARY_SOURCES))
PROGRAM_OBJECTS = $(call objects,$(PROGRAM_SOURCES)) $(REGISTRIES:%=$(BUILD)/registry/%.o)
FLAGS_STAMP := $(call stamp,flags,$(COMPILE) $(LDFLAGS))
SOURCES_STAMP := $(call stamp,sources,$(LIBRARY_SOURCES) $(PROGRAM_SOURCES))

# SLEEF declares its wide functions only to a file compiled for that width.
ifeq ($(DISPATCH)$(findstring x86_64,$(shell $(CC) -dumpmachine 2>/dev/null)),1x86_64)
%/elementary_avx.o: WIDTH := -mavx
%/elementary_avx512.o: WIDTH := -mavx512f
endif

# The hottest loops are so short that their own overhead shows.
$(foreach file,base/% random/% sa/% mc/% formula/passes formula/gather,$(BUILD)/obj/src/$(file).o): UNROLL := -funroll-loops

# $(call needs,GROUP) stops with the names of any missing packages.
needs = $(BUILD)/found/$(1)
$(BUILD)/found/%:
	@CC='$(CC)' CPPFLAGS='$(CPPFLAGS)' sh src/packages.sh check $*
	@mkdir -p $(@D) && touch $@

$(BUILD)/obj/%.o: %.c $(FLAGS_STAMP) | $(call needs,build)
	$(call say,compile)
	$(Q)$(COMPILE) $(WIDTH) $(UNROLL) -MMD -MP -c $< -o $@

# $(call registry,NAME,HEADER,TYPE,SYMBOLS) lists SYMBOLS in the NULL-ended array NAME_registry.
define registry
REGISTRIES += $(1)
$(BUILD)/bin/mcsa: $(BUILD)/registry/$(1).o
$(BUILD)/registry/$(1).c: $(SOURCES_STAMP)
	@mkdir -p $$(@D)
	@{ echo '#include "$(2)"'; \
	  for symbol in $(4); do echo "extern const $(3) $$$$symbol;"; done; \
	  echo 'const $(3) *const $(1)_registry[] = {$(patsubst %,&%$(comma),$(4)) 0};'; } >$$@
endef
comma := ,
# proofs_checks/chNN/name.c exports chNN_name, and so does figures/chNN/name.c.
chapter_symbols = $(subst /,_,$(patsubst $(1)/%.c,%,$(sort $(wildcard $(1)/ch*/*.c))))
COMMANDS := $(basename $(notdir $(sort $(wildcard src/cli/commands/*.c))))
$(eval $(call registry,command,cli/command.h,cli_command,$(COMMANDS:%=%_command)))
$(eval $(call registry,claim,check/claim.h,mcsa_claim_table,$(call chapter_symbols,proofs_checks)))

$(BUILD)/registry/%.o: $(BUILD)/registry/%.c $(FLAGS_STAMP) | $(call needs,build)
	$(Q)$(COMPILE) -c $< -o $@

$(BUILD)/lib/libmcsa.a: $(LIBRARY_OBJECTS) $(SOURCES_STAMP)
	$(call say,archive)
	$(Q)rm -f $@ && $(AR) rcs $@ $(LIBRARY_OBJECTS)

$(BUILD)/bin/mcsa: $(PROGRAM_OBJECTS) $(BUILD)/lib/libmcsa.a
	$(call say,link)
	$(Q)$(LINK) $(filter %.o,$^) $(filter %.a,$^) $(PROGRAM_LIBS) -o $@

# The build folder mirrors an installed tree, so both find their data at ../share/mcsa.
DATA_FOLDERS := chapters figures src/course
$(MCSA): $(BUILD)/bin/mcsa
	@mkdir -p $(BUILD)/share/mcsa
	@top=../../..; [ $(BUILD)/share/mcsa/$$top -ef . ] || top=$$PWD; \
		ln -sf $(DATA_FOLDERS:%="$$top"/%) $(BUILD)/share/mcsa/
	@ln -sf bin/mcsa $@

.PHONY: program
program: $(MCSA) ## build the program alone
all: $(MCSA)

-include $(shell find $(BUILD)/obj -name '*.d' 2>/dev/null)
