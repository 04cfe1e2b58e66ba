/* Charts of results, in the style of the figures. Every text is shown as it is, never as markup.
 * The style is one of the data files that io/data_path.h finds. */
#ifndef MCSA_PLOT_CHART_H
#define MCSA_PLOT_CHART_H

#include "plot/gnuplot.h"

MCSA_BEGIN_DECLS

typedef enum {
    MCSA_MARK_LINE,      /* x, y */
    MCSA_MARK_POINTS,    /* x, y, and error bars if low and high are given */
    MCSA_MARK_BAND,      /* x, low, high; a band that follows another is darker */
    MCSA_MARK_PATH,      /* x, y: one thin sample path, which may leave the frame */
    MCSA_MARK_REFERENCE, /* y[0]: a dashed level across the chart */
} mcsa_mark;

/* Points that are not finite, or not positive on a log axis, are left out. A few thousand points
 * are as many as a page can show. */
typedef struct {
    mcsa_mark mark;
    const char *label; /* for the key; NULL to stay out of it */
    unsigned style;    /* 0, 1, 2, ...: a colour with its own dashes and point shape */
    size_t count;
    const double *x; /* NULL for 0, 1, 2, ... */
    const double *y, *low, *high;
} mcsa_series;

typedef struct {
    const char *label;
    bool log;
    double low, high; /* equal, to fit the data */
} mcsa_axis;

/* Later series are drawn over earlier ones. */
typedef struct {
    const char *title; /* optional */
    mcsa_axis x, y;
    size_t series_count;
    const mcsa_series *series;
    size_t category_count; /* optional: names for x = 0, 1, 2, ...; thinned out if crowded */
    const char *const *categories;
} mcsa_chart;

/* Draws the charts one above another, as .svg, .png or .pdf. */
mcsa_status mcsa_charts_save(size_t count, const mcsa_chart *charts, const char *path);

/* The same, this many inches wide instead of a page's width. */
mcsa_status mcsa_charts_save_at_width(size_t count, const mcsa_chart *charts, double width,
                                      const char *path);

/* One chart with no key, as in a book. Each line that has a label is named where it ends. */
mcsa_status mcsa_labelled_chart_save(mcsa_chart chart, mcsa_canvas canvas, const char *path);

/* Draws small charts in a grid that fits a page. They share the x label, and the key of the one
 * whose series have labels. Each line of the title is wrapped, to at most three. */
mcsa_status mcsa_panels_save(const char *title, size_t count, const mcsa_chart *charts,
                             const char *path);

static inline mcsa_status mcsa_chart_save(mcsa_chart chart, const char *path)
{
    return mcsa_charts_save(1, &chart, path);
}

MCSA_END_DECLS

#endif
