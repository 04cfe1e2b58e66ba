# The benchmark. Its peers come from conda-forge, and nothing else uses them.

BENCH_PYTHON ?= $(BUILD)/bench/peers/bin/python

$(BUILD)/obj/tests/bench/peer_gsl.o: private CFLAGS += -fopenmp
$(BUILD)/tools/bench/peer_gsl: private LDFLAGS += -fopenmp
$(BUILD)/lint/tests/bench/peer_gsl.c.ok: WARNINGS += -fopenmp

.PHONY: bench
bench: $(MCSA) $(BUILD)/tools/bench/library $(BUILD)/tools/bench/peer_gsl | $(call needs,figures) ## time mcsa beside its peers (ONLY='GLOB|GLOB')
	@command -v $(BENCH_PYTHON) >/dev/null || { echo "The peers are missing. Run 'make deps bench'," \
		"which needs micromamba, or set BENCH_PYTHON."; exit 2; }
	@$(BENCH_PYTHON) -B tests/bench/run.py $(BUILD) '$(ONLY)'
