.PHONY: mutants
mutants: $(MCSA) | $(call needs,python) ## plant a bug in each recursion, and see that verify finds it
	@$(PYTHON) -B tests/mutants/mutants.py $(BUILD) $(SEED) '$(ONLY)'
