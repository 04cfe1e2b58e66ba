# Typed claims with known answers. OPTIONS go to `mcsa check`.

CORPUS ?= $(wildcard tests/typed/corpus/*.md $(SHARED)/claim-examples.md)
CORPUS_SEEDS ?= 3
KIND ?= limits
COUNT ?= 5000

.PHONY: corpus generated proofs
corpus: $(MCSA) | $(call needs,python) ## count right, inconclusive and wrong verdicts on typed claims (CORPUS=, CORPUS_SEEDS=, OPTIONS=)
	@$(PYTHON) -B -m tests.typed.corpus $(MCSA) $(CORPUS_SEEDS) $(CORPUS) -- $(OPTIONS)
generated: $(MCSA) | $(call needs,python) ## the same on generated claims (KIND=limits, hard, both, discrete or continuous; COUNT=, SEED=, OPTIONS=)
	@$(PYTHON) -B -m tests.typed.generated $(MCSA) $(KIND) $(COUNT) $(or $(SEED),1) $(OPTIONS)
proofs: $(BUILD)/tests/typed/test_proofs ## rewrite the arguments recorded under typed claims with known answers (PROOFS=FILES)
	@REWRITE=1 $< $(PROOFS)
