/* Runs gnuplot with no shell, and believes it only when the picture is whole.
 *
 * A script starts with figures/style.gp loaded and the terminal chosen, so one script draws every
 * format. */
#ifndef MCSA_PLOT_GNUPLOT_H
#define MCSA_PLOT_GNUPLOT_H

#include <stdio.h>

#include "base/arena.h"

MCSA_BEGIN_DECLS

/* In inches. The narrow one suits a phone or a column. */
#define MCSA_PAGE_WIDTH 6.6
#define MCSA_NARROW_WIDTH 4.0

typedef struct {
    double width, height; /* in inches */
    const char *font;     /* NULL for the style's own */
} mcsa_canvas;

/* "svg", "png" or "pdf", by the end of the name. */
mcsa_status mcsa_picture_format(const char *path, const char **format);

/* Refuses a draft that was cut short. Otherwise replaces it with one that states its size on the
 * page. */
mcsa_status mcsa_picture_finish(mcsa_arena *arena, const char *path, mcsa_canvas canvas,
                                FILE **draft);

/* Call this before long work: the name ends in .svg, .png or .pdf, its folder can be written to,
 * and gnuplot runs. NULL, for no picture, is accepted. */
mcsa_status mcsa_plot_check(const char *path);

/* The font is installed, and its name can stand in an SVG file. */
mcsa_status mcsa_font_check(const char *font);

/* Draws the script into each of the files at once. None is touched unless all were drawn. */
mcsa_status mcsa_gnuplot_draw(FILE *script, mcsa_canvas canvas, size_t count,
                              const char *const *paths);

/* A gnuplot string that holds exactly these bytes, whatever they are. */
const char *mcsa_gnuplot_string(mcsa_arena *arena, const char *bytes);

/* The same for a user's words, on one line and cut to `most` characters. Show it `noenhanced`. */
const char *mcsa_gnuplot_label(mcsa_arena *arena, const char *text, size_t most);

MCSA_END_DECLS

#endif
