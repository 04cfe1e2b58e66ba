# Fuzzing. tests/fuzz/fuzz_NAME.c is a libFuzzer target, and seeds/NAME holds its first inputs.
# An input that breaks one is kept in $(BUILD)/fuzz/runs/NAME.

FUZZ_SECONDS ?= 60
FUZZ_TARGETS ?= $(patsubst tests/fuzz/fuzz_%.c,%,$(wildcard tests/fuzz/fuzz_*.c))
FUZZ_FLAGS := -O1 -g -fsanitize=address,undefined,fuzzer-no-link -fno-sanitize-recover=all \
	-Wno-pass-failed -DFUZZING_BUILD_MODE_UNSAFE_FOR_PRODUCTION

.PHONY: fuzz
fuzz: | $(call needs,clang) ## fuzz each parser under ASan and UBSan (FUZZ_SECONDS=, FUZZ_TARGETS=)
	@+$(MAKE) BUILD=$(BUILD)/fuzz CC=clang CFLAGS='$(FUZZ_FLAGS)' DISPATCH=0 \
		$(FUZZ_TARGETS:%=fuzzed-%)

$(BUILD)/fuzzers/%: $(BUILD)/obj/tests/fuzz/fuzz_%.o $(BUILD)/lib/libmcsa.a
	$(call say,link)
	$(Q)$(LINK) -fsanitize=fuzzer $^ $(LIBRARY_LIBS) -o $@

fuzzed-%: $(BUILD)/fuzzers/%
	@mkdir -p $(BUILD)/runs/$*/corpus && cp tests/fuzz/seeds/$*/* $(BUILD)/runs/$*/corpus
	@cd $(BUILD)/runs/$* && if ../../fuzzers/$* -max_total_time=$(FUZZ_SECONDS) -timeout=20 \
		corpus 2>log; then echo "$*: $$(tail -n 1 log)"; else tail -n 60 log; exit 1; fi
