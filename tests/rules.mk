# Tests. tests/FOLDER/test_NAME.c is a cmocka program; tests/FOLDER/test_NAME.py drives the
# program, or make itself, as a user would. Set SHARED to the folder of outside data to add its cases.

UNIT_SOURCES := $(sort $(wildcard tests/*/test_*.c))
UNIT_PROGRAMS := $(UNIT_SOURCES:%.c=$(BUILD)/%)
SUPPORT_OBJECTS := $(call objects,$(wildcard tests/support/*.c))
TEST_LIBS := -lcmocka $(if $(filter Darwin,$(SYSTEM)),,-Wl$(comma)--wrap=calloc)

# The program without its main, so that a test can reach the checks, figures and grader.
$(BUILD)/lib/libprogram.a: $(filter-out %/cli/main.o,$(PROGRAM_OBJECTS)) $(SOURCES_STAMP)
	$(call say,archive)
	$(Q)rm -f $@ && $(AR) rcs $@ $(filter %.o,$^)

$(call objects,$(UNIT_SOURCES)) $(SUPPORT_OBJECTS): | $(call needs,unit)
$(BUILD)/tests/%: $(BUILD)/obj/tests/%.o $(SUPPORT_OBJECTS) $(BUILD)/lib/libprogram.a \
		$(BUILD)/lib/libmcsa.a
	$(call say,link)
	$(Q)$(LINK) $^ $(TEST_LIBS) $(PROGRAM_LIBS) -o $@

# A program of its own on top of the library.
$(BUILD)/tools/%: $(BUILD)/obj/tests/%.o $(BUILD)/lib/libmcsa.a
	$(call say,link)
	$(Q)$(LINK) $^ $(LIBRARY_LIBS) -o $@

.PHONY: test test-unit test-cli sanitize
test: $(UNIT_PROGRAMS) $(PACKAGE) | $(foreach group,figures book python test,$(call needs,$(group))) ## run the tests
	@$(PYTHON) -B tests/run.py $(MCSA) $(UNIT_PROGRAMS) \
		$(filter-out $(LEAVE_OUT),$(wildcard tests/*/test_*.py))
test-unit: $(UNIT_PROGRAMS) $(MCSA) | $(call needs,python)
	@$(PYTHON) -B tests/run.py $(MCSA) $(UNIT_PROGRAMS)
test-cli: $(MCSA) | $(call needs,python)
	@$(PYTHON) -B tests/run.py $(MCSA) $(wildcard tests/cli/test_*.py)

# tests/package links users' programs against the library, so it needs an ordinary build.
# The differential test repeats the same few commands hundreds of times, which takes minutes here.
SANITIZERS := -fsanitize=address,undefined -fno-sanitize-recover=all
sanitize: ## run the tests under ASan and UBSan
	@ASAN_OPTIONS=exitcode=99 UBSAN_OPTIONS=exitcode=99:print_stacktrace=1 $(MAKE) test \
		BUILD=$(BUILD)/sanitize DISPATCH=0 CFLAGS='-O2 -g1 $(SANITIZERS)' \
		LEAVE_OUT='tests/package/% tests/book/% tests/diagnose/test_differential.py'

include $(wildcard tests/*/rules.mk)
