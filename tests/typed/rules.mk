# Typed claims with known answers, over several seeds.

CORPUS ?= $(wildcard tests/typed/corpus/*.md tests/typed/held_out*.md $(SHARED)/claim-examples.md)
CORPUS_SEEDS ?= 3

.PHONY: corpus
corpus: $(MCSA) | $(call needs,python) ## count right, inconclusive and wrong verdicts on typed claims (CORPUS=, CORPUS_SEEDS=)
	@$(PYTHON) -B tests/typed/corpus.py $(MCSA) $(CORPUS_SEEDS) $(CORPUS)

KIND ?= discrete
COUNT ?= 5000

.PHONY: generated
generated: $(MCSA) | $(call needs,python) ## the same for generated claims (KIND=discrete or continuous, COUNT=, SEED=, OPTIONS=)
	@$(PYTHON) -B -m tests.typed.generated $(MCSA) $(KIND) $(COUNT) $(or $(SEED),1) $(OPTIONS)
