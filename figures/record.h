/* The two steps of making a figure. The first writes NAME.csv, _NAME.qmd and the record NAME.json;
 * the second draws from the CSV and the record alone. `stem` is the folder and NAME. */
#ifndef FIGURES_RECORD_H
#define FIGURES_RECORD_H

#include "figures/figure.h"

enum { FIGURE_MOST_PANELS = 16, FIGURE_MOST_COLOURS = 6, FIGURE_LONGEST_TITLE = 100 };

/* What an author chooses so that a figure fits their own book. None of it changes the data. */
typedef struct {
    mcsa_canvas canvas;
    bool stacked;
    size_t title_count, colour_count;
    const char *titles[FIGURE_MOST_PANELS]; /* in place of the first panels' headings */
    unsigned colours[FIGURE_MOST_COLOURS];  /* 0xRRGGBB, in place of the first curves' */
    const char *label;                      /* optional: the id of the Quarto include */
} house_style;

/* Gives the next panel this title. */
mcsa_status house_style_add_title(house_style *style, const figure *figure, const char *title);

/* Reads a list such as "#1b9e77,#d95f02". */
mcsa_status house_style_read_colours(house_style *style, const char *list);

mcsa_status house_style_read_label(house_style *style, const char *label);

/* Reads OLD=NEW, such as "Equation 2.9=@eq-mean", and rewords the record's caption. */
mcsa_status house_style_cite(json_t *record, const char *assignment);

/* The variables that layout.gp expects. */
void house_style_write(mcsa_arena *arena, const house_style *style, FILE *script);

/* Runs the figure's simulation. The record lasts as long as the run's arena. */
mcsa_status figure_simulate(figure_run *run, json_t **record);

/* The Quarto include. Quarto would publish it as a page, but for the underscore. */
const char *figure_include_path(mcsa_arena *arena, const char *stem);

/* The include shows the picture in this format. */
mcsa_status figure_save(const figure_run *run, const json_t *record, const house_style *style,
                        const char *stem, const char *format);

mcsa_status figure_load(mcsa_arena *arena, const char *stem, json_t **record);

mcsa_status figure_draw(const figure *figure, json_t *record, const char *stem,
                        const house_style *style, size_t count, const char *const *pictures);

#endif
