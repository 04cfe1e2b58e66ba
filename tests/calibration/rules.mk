# Whether the checks, and the generator under them, behave as their derivations say.

SEEDS ?= 200

.PHONY: calibrate dieharder
calibrate: $(MCSA) | $(call needs,python) ## rerun every check on 200 seeds (SEEDS=), and test its p-values
	@$(PYTHON) -B tests/calibration/calibrate.py $(MCSA) $(SEEDS) $(SEED) $(if $(RNG),--rng $(RNG))

dieharder: $(BUILD)/tools/calibration/raw_bits | $(call needs,battery) ## test the generator (about an hour)
	$< | dieharder -a -g 200 | tee $(BUILD)/dieharder.txt
	@grep -q PASSED $(BUILD)/dieharder.txt && ! grep FAILED $(BUILD)/dieharder.txt
