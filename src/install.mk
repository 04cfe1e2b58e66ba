# The package: the shared library, the installed tree and the tarballs.

PREFIX ?= /usr/local
ROOT = $(DESTDIR)$(PREFIX)
ifeq ($(SYSTEM),Darwin)
SONAME := libmcsa.0.dylib
LINK_NAME := libmcsa.dylib
SHARED_FLAGS := -dynamiclib -install_name @rpath/$(SONAME)
RPATH := -Wl,-rpath,$${prefix}/lib
TAR_FLAGS := --uid 0 --gid 0 -s ',^,mcsa-$(VERSION)/,'
else
SONAME := libmcsa.so.0
LINK_NAME := libmcsa.so
SHARED_FLAGS := -shared -Wl,-soname,$(SONAME)
TAR_FLAGS := --owner=0 --group=0 --transform 's,^,mcsa-$(VERSION)/,'
endif

PUBLIC_HEADERS = $(sort $(filter src/%,$(shell $(CC) -Isrc $(CPPFLAGS) -MM src/mcsa.h)))
files_under = $(sort $(shell find $(wildcard $(1)) -type f ! -name '*.pyc'))
DATA_FILES := $(call files_under,chapters/pandoc/mcsa.lua chapters/*/errata chapters/*/passages.json chapters/*/models chapters/*/assignments figures/*.gp figures/*/*.gp)
COURSE_FILES := $(filter %.py %.md %.html %.sh %.txt %.csv src/course/support/%,$(call files_under,src/course))
BUILD_FILES := $(call files_under,Makefile LICENSE src proofs_checks figures chapters)
DIST_FILES = $(BUILD_FILES) $(call files_under,*.md environment.yml docs tests .ci .clang-* .flake8 .gitignore)
pack = tar -czf $@ $(TAR_FLAGS) $(1)

$(BUILD)/lib/$(SONAME): $(LIBRARY_OBJECTS) $(SOURCES_STAMP)
	$(call say,link)
	$(Q)$(LINK) $(SHARED_FLAGS) $(LIBRARY_OBJECTS) $(LIBRARY_LIBS) -o $@

$(BUILD)/share/man/man1/mcsa.1: $(MCSA)
	$(call say,write)
	$(Q)$(MCSA) --manual >$@

$(BUILD)/lib/mcsa.pc: src/mcsa.pc.in $(call stamp,pc,$(VERSION) $(LIBRARY_LIBS))
	@mkdir -p $(@D)
	$(Q)sed 's|@VERSION@|$(VERSION)|; s|@LIBS@|$(LIBRARY_LIBS)|; s|@RPATH@|$(RPATH)|' $< >$@

# An autograder builds mcsa from this. It leaves out tests/, which holds solutions.
SOURCE_COPY := $(BUILD)/share/mcsa/mcsa-source.tar.gz
$(SOURCE_COPY): $(BUILD_FILES)
	@mkdir -p $(@D)
	$(Q)$(call pack,$^)
$(MCSA): | $(SOURCE_COPY)

PACKAGE := $(MCSA) $(BUILD)/lib/libmcsa.a $(BUILD)/lib/$(SONAME) $(BUILD)/share/man/man1/mcsa.1

# $(call put,MODE,FOLDER,FILES) copies files, and $(call put_tree,FOLDER,FILES,FILTER) keeps their paths.
put = $(Q)umask 022 && mkdir -p '$(ROOT)/$(2)' && install -m $(1) $(3) '$(ROOT)/$(2)'
put_tree = $(Q)umask 022 && for file in $(2); do to='$(ROOT)/$(1)/'$${file\#src/}; \
	mkdir -p "$${to%/*}" && $(3) <$$file >"$$to" || exit; done

.PHONY: install uninstall dist
install: $(PACKAGE) $(BUILD)/lib/mcsa.pc ## install the program, the library and the manual under PREFIX
	$(Q)rm -rf '$(ROOT)/share/mcsa' '$(ROOT)/include/mcsa'
	$(call put,755,bin,$(BUILD)/bin/mcsa)
	$(call put,644,lib,$(BUILD)/lib/libmcsa.a $(BUILD)/lib/$(SONAME))
	$(Q)ln -sf $(SONAME) '$(ROOT)/lib/$(LINK_NAME)'
	$(call put,644,lib/pkgconfig,$(BUILD)/lib/mcsa.pc)
	$(call put,644,share/man/man1,$(BUILD)/share/man/man1/mcsa.1)
	$(call put,644,share/doc/mcsa,LICENSE $(wildcard docs/*.md))
	$(call put,644,share/mcsa,$(SOURCE_COPY))
	$(call put_tree,share/mcsa,$(DATA_FILES) $(COURSE_FILES),cat)
	$(call put_tree,include/mcsa,$(PUBLIC_HEADERS),sed 's|^#include "\(.*\)"|#include <mcsa/\1>|')
	@echo 'Installed under $(ROOT)'

uninstall: ## remove what install put under PREFIX
	rm -rf $(foreach path,bin/mcsa lib/libmcsa.a lib/$(LINK_NAME) lib/$(SONAME) lib/pkgconfig/mcsa.pc \
		include/mcsa share/mcsa share/doc/mcsa share/man/man1/mcsa.1,'$(ROOT)/$(path)')

TARBALL := $(BUILD)/mcsa-$(VERSION).tar.gz
dist: $(TARBALL) ## pack the sources into a tarball
$(TARBALL): $(DIST_FILES)
	$(call say,pack)
	$(Q)$(call pack,$^)
