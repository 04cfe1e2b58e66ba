# The figures. Simulating and drawing are separate steps, so a change of style simulates nothing.

$(eval $(call registry,figure,figures/figure.h,figure,$(call chapter_symbols,figures)))

# figures/ch02/fig_2_1.gp draws the figure named fig-2-1.
DRAWINGS := $(sort $(wildcard figures/ch*/*.gp))
figure_name = $(subst _,-,$(basename $(notdir $(1))))
FIGURES := $(call figure_name,$(DRAWINGS))
figure_outputs = $(foreach ending,$(1),$(FIGURES:%=$(BUILD)/figures/%.$(ending)))
FIGURE_FILES := $(call figure_outputs,svg json)

$(BUILD)/figures/%.json $(BUILD)/figures/%.csv $(BUILD)/figures/_%.qmd: $(MCSA) \
		$(call stamp,figures,$(RANDOM_OPTIONS))
	$(call say,simulate)
	$(Q)$(MCSA) figure $* --out $(@D) --format none $(RANDOM_OPTIONS) >/dev/null

$(BUILD)/figures/%.svg $(BUILD)/figures/%.png $(BUILD)/figures/%.pdf: $(BUILD)/figures/%.json \
		$(BUILD)/figures/%.csv $(wildcard figures/*.gp) | $(call needs,figures)
	$(call say,draw)
	$(Q)$(MCSA) figure $* --out $(@D) --redraw >/dev/null

$(foreach drawing,$(DRAWINGS),$(eval \
	$(addprefix $(BUILD)/figures/$(call figure_name,$(drawing)).,svg png pdf): $(drawing)))

.PHONY: figures reproduce record-hashes
INCLUDES := $(FIGURES:%=$(BUILD)/figures/_%.qmd)
figures: $(call figure_outputs,svg png pdf json csv) $(INCLUDES) ## draw every figure into build/figures/
all: figures

# The hashes are those of the default seed and generator, whatever SEED and RNG say.
REPRODUCE = $(PYTHON) -B -m figures.reproduce $(MCSA) $(BUILD)/reproduce

reproduce: $(MCSA) | $(call needs,figures) $(call needs,python) ## check the figures' data, pictures and captions
	@$(REPRODUCE) $(ONLY)

record-hashes: $(MCSA) | $(call needs,python) ## record the figures' data as it is now
	@$(REPRODUCE) --record
