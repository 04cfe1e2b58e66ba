# The same seed gives the same data, whatever the compiler, its flags or the number of threads.

VARIANTS := unoptimised clang undispatched
VARIANT_unoptimised := CC=gcc CFLAGS=-O0
VARIANT_clang := CC=clang CFLAGS=-O3
VARIANT_undispatched := CC=gcc CFLAGS=-O3 DISPATCH=0

.PHONY: same-bits $(VARIANTS:%=variant-%)
$(VARIANTS:%=variant-%): variant-%: | $(call needs,clang)
	@$(MAKE) -s program reproduce BUILD=$(BUILD)/$* $(VARIANT_$*) say='@mkdir -p $$(@D)'

same-bits: reproduce $(VARIANTS:%=variant-%) ## compare simulated data across compilers, flags and threads
	@sh tests/bits/compare.sh $(MCSA) $(VARIANTS:%=$(BUILD)/%/mcsa)
