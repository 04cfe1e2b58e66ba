.PHONY: distcheck
distcheck: $(TARBALL) | $(call needs,test) ## install from the tarball, delete its sources, and test the copy
	@+sh tests/package/distcheck.sh $<

# Zig has macOS's own headers, and the libraries' are this system's. All of glibc's include
# features.h, and Linux's include asm/types.h, so an #error in those two keeps them out.
MACOS := $(BUILD)/macos
MACOS_TARGET ?= aarch64-macos
MACOS_SOURCES := $(LIBRARY_SOURCES) $(PROGRAM_SOURCES) $(UNIT_SOURCES) \
	$(wildcard src/course/support/*.c tests/support/*.c)
LIBRARY_HEADERS = $(filter-out $(realpath $(shell $(CC) -print-file-name=include)), \
	$(realpath $(shell $(CC) $(CPPFLAGS) -E -v -x c /dev/null 2>&1 | \
		sed -n '/<\.\.\.> search starts/,/^End of search/s/^ //p')))

$(MACOS)/include/%.h:
	@mkdir -p $(@D) && echo '#error macOS does not have this header' >$@

$(MACOS)/%.o: %.c $(FLAGS_STAMP) | $(MACOS)/include/features.h $(MACOS)/include/asm/types.h \
		$(call needs,build) $(call needs,unit)
	$(call say,compile)
	$(Q)ZIG_GLOBAL_CACHE_DIR=$(MACOS)/cache $(ZIG) cc -target $(MACOS_TARGET) $(LANGUAGE) \
		-Werror -Wno-parentheses -g0 -fno-sanitize=undefined \
		-I$(MACOS)/include $(LIBRARY_HEADERS:%=-idirafter %) -MMD -MP -MF $(@:.o=.d) -c $< -o $@

.PHONY: macos
macos: $(MACOS_SOURCES:%.c=$(MACOS)/%.o) ## compile every file for macOS, with Zig (ZIG=)
-include $(wildcard $(MACOS_SOURCES:%.c=$(MACOS)/%.d))
