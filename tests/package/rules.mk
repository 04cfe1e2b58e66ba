.PHONY: distcheck
distcheck: $(TARBALL) | $(call needs,test) ## install from the tarball, delete its sources, and test the copy
	@+sh tests/package/distcheck.sh $<
